"""Student and solved notebooks, with the recorded checks that go beside them."""

import copy
import hashlib
import json
import re
from dataclasses import dataclass
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from lecturelib.marking.finding import record_chapter
from lecturelib.publish.book import (
    FOLDED_CODE,
    Book,
    PublishError,
    chapter_name,
    exercises,
    read_notebook,
    relink,
    split_title,
    tags,
    without_slide_marks,
)

FORMAT = 2
_HOW_TO_WORK = (
    "\n\nWhere an exercise has a check, replace each `...`, run your cell, and then run the check. "
    "In a terminal, `lecturelib progress FOLDER` lists what you have passed in all your notebooks."
)


@dataclass(frozen=True)
class Handouts:
    """Notebooks by file name, and the text of each file in checks/."""

    notebooks: dict[str, NotebookNode]
    checks: dict[str, str]

    def write(self, folder: Path) -> None:
        """Write them into a folder that holds nobody's work."""
        (folder / "checks").mkdir(parents=True)
        for name, notebook in self.notebooks.items():
            nbformat.write(notebook, folder / name)
        for name, text in self.checks.items():
            (folder / "checks" / name).write_text(text, "utf-8")


def solved_name(name: str) -> str:
    """The file name of a chapter's solved notebook."""
    return f"{Path(name).stem}_solved.ipynb"


def digest(source: str) -> str:
    """A cell's fingerprint. Links and spacing do not count, since they vary with the site and editor."""
    return hashlib.sha256(re.sub(r"\]\([^)]*\)|[\[\s]", "", source).encode()).hexdigest()[:8]


def recorded_checks(book: Book, path: Path) -> dict[str, Any]:
    """A chapter's checks and quiz as plain data, after making sure that it has all that it calls."""
    name = chapter_name(path)
    try:
        checks = record_chapter(book.checks, name)
    except Exception as error:
        raise PublishError(
            f"The checks of {path.name} fail. {type(error).__name__}: {error}"
        ) from None
    for task in exercises(read_notebook(path)):
        if task.name and task.name not in checks["exercises"]:
            raise PublishError(
                f"{path.name} checks {task.name!r}. Add it to EXERCISES in checks/{name}.py."
            )
    return checks


def _opening(path: Path, address: str, solutions: bool) -> list[NotebookNode]:
    page = (
        f"[on the chapter's page]({address}/chapters/{path.stem}.html)"
        if address
        else "on the book's site"
    )
    where = (
        "This copy includes the solutions."
        if solutions
        else f"The solutions are {page}, and in the notebooks that `lecturelib notebooks FOLDER --solutions` writes."
    )
    code = Template(
        (files("lecturelib.publish") / "templates" / "first_cell.txt").read_text("utf-8")
    )
    needed = tuple(map(int, version("lecturelib").split(".")[:2]))
    first = new_code_cell(
        code.substitute(site=json.dumps(address), needed=needed, name=chapter_name(path)).strip(),
        metadata={"tags": ["install"], "jupyter": {"source_hidden": True}},
    )
    advice = new_markdown_cell(
        f"**Run the first code cell, just below, before any other.** {where}"
    )
    advice.id, first.id = "how-to-start", "install"
    return [advice, first]


def handout(
    path: Path, *, solutions: bool, address: str = "", pages: frozenset[str] = frozenset()
) -> NotebookNode:
    """A chapter without its verify cells, with folded hints, and with starters or solutions."""
    notebook = read_notebook(path)
    for task in exercises(notebook):
        for cell in task.cells:
            if "starter" in tags(cell):
                cell.metadata["lecturelib"] = {"exercise": task.name}
    dropped = {"verify", "slide-only", "starter" if solutions else "solution"}
    cells = [cell for cell in notebook.cells if not tags(cell) & dropped]
    for i in range(len(cells) - 1):
        # A student goes straight from an answer to its check.
        if "hint" in tags(cells[i]) and "check" in tags(cells[i + 1]):
            cells[i : i + 2] = cells[i + 1], cells[i]
    for cell in cells:
        if cell.cell_type == "markdown":
            cell.source = relink(without_slide_marks(cell.source), address, pages)
            cell.source += _HOW_TO_WORK * (cell.source.startswith("## Exercises") and not solutions)
        elif cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
        if "hint" in tags(cell):
            body = split_title(cell.source)[1]
            cell.source = f"<details>\n<summary>Hint</summary>\n\n{body}\n\n</details>"
        if tags(cell) & FOLDED_CODE:
            cell.metadata["jupyter"] = {"source_hidden": True}
    notebook.cells = [*cells[:1], *_opening(path, address, solutions), *cells[1:]]
    notebook.metadata["lecturelib"] = {
        "format": FORMAT,
        "chapter": chapter_name(path),
        "file": solved_name(path.name) if solutions else path.name,
        "solved": solutions,
        "cells": {cell.id: digest(cell.source) for cell in notebook.cells},
    }
    return notebook


def from_book(book: Book, checks: dict[Path, dict[str, Any]], *, solutions: bool) -> Handouts:
    """The hand-outs of the chapters whose `checks` are given."""
    pages = frozenset(path.name for path in book.pages)
    notebooks = [
        handout(path, solutions=solutions, address=book.address, pages=pages) for path in checks
    ]
    return Handouts(
        {notebook.metadata.lecturelib.file: notebook for notebook in notebooks},
        {
            f"{chapter_name(path)}.json": json.dumps(record, allow_nan=False)
            for path, record in checks.items()
        },
    )


def from_folder(folder: Path, *, solutions: bool) -> Handouts:
    """The hand-outs in a folder that a lecturer wrote and passed on."""
    notebooks = {
        path.name: copy.deepcopy(notebook)
        for path in sorted(folder.glob("*.ipynb"))
        if (notebook := read_notebook(path)).metadata.get("lecturelib", {}).get("solved")
        is solutions
    }
    if not notebooks:
        raise PublishError(
            f"Cannot read a book in {folder}: it has neither _toc.yml nor such hand-outs."
        )
    return Handouts(notebooks, {p.name: p.read_text("utf-8") for p in folder.glob("checks/*.json")})
