"""Lay out the folder that Sphinx builds: the chapters with their outputs, rewritten for one medium."""

import shutil
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat
import yaml
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from sphinx.util.texescape import escape, init

from lecturelib.publish import pages, printing
from lecturelib.publish.book import Book, PublishError, chapter_number
from lecturelib.publish.execute import run_all
from lecturelib.publish.handouts import recorded_checks
from lecturelib.publish.links import Links


@dataclass(frozen=True)
class Edition:
    """The chapters that are being published, freshly run, with their recorded checks."""

    book: Book
    chapters: dict[Path, NotebookNode]
    checks: dict[Path, dict[str, Any]]
    links: Links
    home: NotebookNode | None  # if the home page is a notebook


def run_edition(book: Book, only: Collection[int]) -> Edition:
    """Run the chapters in `only`, or all. No result is ever reused."""
    numbered = {chapter_number(path): path for path in book.notebooks}
    if unknown := set(only) - set(numbered):
        raise PublishError(f"_toc.yml lists no chapter {min(unknown)}. It has {sorted(numbered)}.")
    paths = [path for number, path in numbered.items() if not only or number in only]
    checks = {path: recorded_checks(book, path) for path in paths}
    home = [path for path in book.pages[:1] if path.suffix == ".ipynb"]
    done = run_all(home + paths)
    chapters = {path: done[path] for path in paths}
    return Edition(book, chapters, checks, Links(book, chapters), done[home[0]] if home else None)


def stage(edition: Edition, folder: Path, *, web: bool) -> None:
    """Write the pages, the settings and the table of contents."""
    book, links, target = edition.book, edition.links, folder / "chapters"
    skipped = shutil.ignore_patterns("*.ipynb", "*.md", ".*", "checks", "editions")
    shutil.copytree(book.root / "chapters", target, ignore=skipped)
    config, toc = book.settings(), book.settings("_toc.yml")
    left_out = {f"chapters/{path.stem}" for path in book.notebooks if path not in edition.chapters}
    for part in toc["parts"]:
        part["chapters"] = [page for page in part["chapters"] or [] if page["file"] not in left_out]
    toc["parts"] = [part for part in toc["parts"] if part["chapters"]]
    endings = {} if web else _part_pages(toc)

    answers: list[NotebookNode] = []
    for path in book.pages:
        ending, is_home = endings.get(f"chapters/{path.stem}", ""), path == book.pages[0]
        if path in edition.chapters:
            arguments = (edition.chapters[path], path, links, edition.checks[path])
            page, back = (
                (pages.web_page(*arguments), []) if web else printing.printed_chapter(*arguments)
            )
            page.cells.append(new_markdown_cell(ending))
            nbformat.write(page, target / path.name)
            answers += back
        elif is_home and edition.home:
            home = pages.home_page(edition.home, links)
            home.cells.append(new_markdown_cell(ending))
            nbformat.write(home if web else printing.printed_home(home), target / path.name)
        elif path.suffix == ".md":
            text = links.apply(path.read_text("utf-8"), path.name)
            if not web:
                text = printing.for_print(printing.as_preface(text) if is_home else text)
            (target / path.name).write_text(text + ending, "utf-8")
    if answers:
        cells = [new_markdown_cell("# Answers and solutions"), *answers]
        for number, cell in enumerate(cells):
            cell.id = f"answer-{number}"
        nbformat.write(NotebookNode(page | {"cells": cells}), target / "answers.ipynb")
        toc["parts"][-1]["chapters"].append({"file": "chapters/answers"})

    config["execute"] = {"execute_notebooks": "off"}
    config["launch_buttons"] = {"binderhub_url": "", "colab_url": ""}
    config.setdefault("html", {})["use_repository_button"] = bool(book.repository)
    for name, content in (("_config.yml", config), ("_toc.yml", toc)):
        (folder / name).write_text(yaml.safe_dump(content), "utf-8")


def _part_pages(toc: dict[str, Any]) -> dict[str, str]:
    """For the last page before each part, the printed title page of that part."""
    init()
    previous = [toc["root"], *(part["chapters"][-1]["file"] for part in toc["parts"])]
    return {
        file: printing.raw_latex(rf"\part{{{escape(part['caption'])}}}")
        for file, part in zip(previous, toc["parts"], strict=False)
    }
