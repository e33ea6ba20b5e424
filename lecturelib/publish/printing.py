"""What the PDF does differently from the site: no folds or forms, and the answers at the back."""

import re
from html import unescape
from itertools import groupby
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from lecturelib.publish.book import BOXES, FOLDED_CODE, tags
from lecturelib.publish.links import Links
from lecturelib.publish.pages import fold_name, quiz_of, shown_cells, with_cells

# A box with more characters than this may run over a page break.
_SHORT_BOX = 1100
_FRAME = re.compile(r'base64,([^"]+)"[^>]*?(Shown for [^"]+)"[^>]*?display:(\w+)')


def raw_latex(command: str) -> str:
    """A MyST block that only the PDF sees."""
    return f"\n\n```{{raw}} latex\n{command}\n```\n\n"


def for_print(text: str) -> str:
    """A Markdown page without what stands between <!-- web --> and <!-- /web -->."""
    return re.sub(r"<!-- web -->.*?<!-- /web -->", "", text, flags=re.DOTALL)


def _rubrics(text: str) -> str:
    return re.sub(r"^## (.*)", r"```{rubric} \1\n```", text, flags=re.MULTILINE)


def as_preface(home: str) -> str:
    """The home page for print, where each of its sections would otherwise become a chapter."""
    title, _, body = home.partition("\n")
    return title + raw_latex(r"\chapter{Preface}") + _rubrics(body)


def printed_home(home: NotebookNode) -> NotebookNode:
    """The home page's notebook as a preface."""
    cells: list[NotebookNode] = []
    for cell in home.cells:
        if cell.cell_type == "markdown":
            cell.source = for_print(_rubrics(cell.source) if cells else as_preface(cell.source))
        cells += _figure_alone(cell) if cell.cell_type == "code" else [cell]
    return with_cells(home, cells)


def _unbroken(text: str, settings: str = "") -> str:
    opening = r"\par\noindent\begin{minipage}{\linewidth}\parskip=0.5\baselineskip\relax" + settings
    return raw_latex(opening) + text + raw_latex(r"\end{minipage}\par")


def _typeset(cell: NotebookNode) -> NotebookNode:
    """The cell with its tables in LaTeX, and its box kept from breaking in a bad place."""
    for output in cell.get("outputs", []):
        if r"\begin{tabular}" in output.get("data", {}).get("text/latex", ""):
            output.data = NotebookNode({"text/markdown": raw_latex(output.data["text/latex"])})
    if cell.cell_type == "markdown" and tags(cell) & set(BOXES):
        whole = len(cell.source) < _SHORT_BOX or "\n|" in cell.source
        room = raw_latex(r"\Needspace{9\baselineskip}")
        cell.source = _unbroken(cell.source) if whole else room + cell.source
    return cell


def _labelled(number: str, fold: str, cells: list[NotebookNode]) -> list[NotebookNode]:
    """A hint or a solution that opens with its name, even where its code comes first."""
    for cell in cells:
        cell.source = cell.source.removeprefix(f"**{fold}.**")
    if cells[0].cell_type == "code":
        cells = [new_markdown_cell(""), *cells]
    cells[0].source = f"**{number}, {fold.lower()}.**{cells[0].source}"
    return cells


def printed_chapter(
    notebook: NotebookNode, path: Path, links: Links, checks: dict[str, Any]
) -> tuple[NotebookNode, list[NotebookNode]]:
    """The chapter without plotting code, and the cells of its answers, which go at the back."""
    quiz, number = quiz_of(path, checks), ""
    body: list[NotebookNode] = []
    # All hints come before the first solution, so that looking one up gives nothing away.
    parts: dict[str, list[NotebookNode]] = {"Hint": [], "Quiz": [], "Solution": []}
    cells = shown_cells(notebook, path, links, {"verify", "check", "starter", "slide-only"})
    for fold, group in groupby(map(_typeset, cells), fold_name):
        if fold:
            parts[fold] += _labelled(number, fold, list(group))
            continue
        for cell in group:
            if "exercise" in tags(cell):
                number = re.findall(r"\{admonition\} (\w+ [\d.]+)|$", cell.source)[0]
            if "quiz" in tags(cell) and quiz.questions:
                questions = (links.apply(question, path.name) for question in quiz.asked())
                asked = (_unbroken(text, r"\medskip\def\labelitemi{}") for text in questions)
                body.append(new_markdown_cell("".join(asked)))
                parts["Quiz"].append(new_markdown_cell(links.apply(quiz.answered(), path.name)))
            else:
                body += _figure_alone(cell) if tags(cell) & FOLDED_CODE else [cell]
    back = [cell for part in parts.values() for cell in part]
    heading = new_markdown_cell("#" + notebook.cells[0].source.partition("\n")[0])
    return with_cells(notebook, body), [heading, *back] if back else []


def _figure_alone(cell: NotebookNode) -> list[NotebookNode]:
    """A plotting cell without its code. A slider becomes its opening frame and its furthest one."""
    cell.metadata.tags = ["remove-input"]
    html = "".join(output.get("data", {}).get("text/html", "") for output in cell.outputs)
    if not (frames := _FRAME.findall(html)):
        return [cell]
    first = [display for *_, display in frames].index("block")
    cells = []
    for position in sorted({first, 0 if 2 * first >= len(frames) else len(frames) - 1}):
        png, value, _ = frames[position]
        still = new_code_cell(cell.source, metadata=cell.metadata)
        still.outputs = [new_output("display_data", {"image/png": png})]
        still.outputs[0].metadata = cell.outputs[-1].metadata
        caption = raw_latex(r"\nopagebreak") + f"*{unescape(value)}*"
        cells += [still, new_markdown_cell(caption)]
    return cells
