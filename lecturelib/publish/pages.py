"""A tagged notebook rewritten in MyST, with boxes, folds and links, for the site. printing.py builds on it."""

import copy
from itertools import groupby
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from lecturelib.marking.quizzes import Quiz
from lecturelib.publish import widgets
from lecturelib.publish.book import (
    BOXES,
    FOLDED_CODE,
    chapter_name,
    exercises,
    split_title,
    tags,
    without_slide_marks,
)
from lecturelib.publish.links import Links, anchor, cell_anchor


def _boxed(cell: NotebookNode, path: Path, links: Links) -> NotebookNode:
    if cell.cell_type == "markdown":
        source = without_slide_marks(cell.source)
        box = next((kind for kind in BOXES if kind in tags(cell)), None)
        title, body = split_title(source) if box else ("", source)
        body = links.apply(body, path.name)
        if box:
            target = f"({anchor(title)})=\n" if anchor(title) else ""
            body = f"{target}`````{{admonition}} {title}\n:class: ll-{box}\n\n{body}\n`````"
        cell.source = body
    for output in cell.get("outputs", []):
        if alt := output.get("metadata", {}).get("image/png", {}).get("alt"):
            cell.metadata["mystnb"] = {"image": {"alt": alt}}
    return cell


def shown_cells(
    notebook: NotebookNode, path: Path, links: Links, hidden: set[str]
) -> list[NotebookNode]:
    """The cells that a reader sees, with an anchor before each that some page links to."""
    cells: list[NotebookNode] = []
    for cell in copy.deepcopy(notebook.cells):
        if not tags(cell) & hidden:
            if (path.name, cell.id) in links.targets and not fold_name(cell) and cells:
                cells.append(new_markdown_cell(f"({cell_anchor(path, cell.id)})="))
            cells.append(_boxed(cell, path, links))
    return cells


def fold_name(cell: NotebookNode) -> str:
    """Hint or Solution for a cell of one, and otherwise nothing."""
    return "Hint" if "hint" in tags(cell) else "Solution" if "solution" in tags(cell) else ""


def with_cells(notebook: NotebookNode, cells: list[NotebookNode]) -> NotebookNode:
    """The notebook with other cells."""
    return NotebookNode(notebook | {"cells": cells})


def quiz_of(path: Path, checks: dict[str, Any]) -> Quiz:
    """The chapter's quiz."""
    return Quiz.from_records(chapter_name(path), checks["quiz"])


def web_page(
    notebook: NotebookNode, path: Path, links: Links, checks: dict[str, Any]
) -> NotebookNode:
    """The chapter with folded plotting code, hints and solutions, and with forms to work."""
    name = chapter_name(path)
    forms = {
        cell.id: widgets.task_form(task, checks["exercises"][task.name], name)
        for task in exercises(notebook)
        for cell in task.cells
        if task.name and "starter" in tags(cell)
    }
    cells = []
    for cell in shown_cells(notebook, path, links, {"verify", "check", "slide-only"}):
        if cell.id in forms:
            cell = new_markdown_cell(forms[cell.id])
        elif "quiz" in tags(cell) and checks["quiz"]:
            cell = new_markdown_cell(widgets.quiz_form(quiz_of(path, checks), links, path.name))
        elif tags(cell) & FOLDED_CODE:
            cell.metadata.tags = ["hide-input"]
        elif cell.source.startswith("## Exercises"):
            cell.source += "\n\n" + widgets.PROGRESS.format(name)
        cells.append(cell)
    title, _, rest = cells[0].source.partition("\n")
    cells[0].source = f"{title}\n\n{widgets.downloads(links.book, path)}\n\n{rest}"

    folded = []
    for fold, group in groupby(cells, fold_name):
        members = list(group)
        if fold:
            for cell in members:
                cell.source = cell.source.removeprefix(f"**{fold}.**").lstrip()
            opening = f'<details class="ll-fold"><summary>{fold}</summary>'
            members = [new_markdown_cell(opening), *members, new_markdown_cell("</details>")]
        folded += members
    return with_cells(notebook, folded)


def home_page(notebook: NotebookNode, links: Links) -> NotebookNode:
    """A home page that is a notebook: its prose and its figures, without the code."""
    cells = shown_cells(notebook, links.book.pages[0], links, {"verify"})
    for cell in cells:
        if cell.cell_type == "code":
            cell.metadata.tags = ["remove-input"]
    return with_cells(notebook, cells)
