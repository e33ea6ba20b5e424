"""The student's notebook: writing it, and reading what comes back."""

import ast
import inspect
import json
import re
from dataclasses import dataclass

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from lecturelib.homework.sets import Code, Numbers, ProblemSet, Written
from lecturelib.homework.student import normalised, shapes
from lecturelib.marking.marker import decode

_RULES = """\
**How to hand in.** This notebook needs `lecturelib`, so open it where you run the book's notebooks. \
The download on the book's home page installs it. Type your identifier below, \
exactly as your lecturer has it: your data are drawn \
from it, so your numbers will differ from everyone else's. Replace each `...`, run the whole notebook \
once more from the top, and hand in this file alone. It is marked by running it, and a cell is stopped \
after {seconds} seconds.

Functions take numpy arrays and are marked on inputs of our own, so any right method earns full marks. \
Compute each number in its cell, using your functions where they apply, or give {digits} significant \
digits. If a function is wrong, the numbers that you computed with it are marked again with ours. \
The checks here test only the form of an answer."""
_PROMPT = "**Your answer to question {}.**"
_PLACEHOLDER = "Replace this sentence with it."
CELL_SECONDS = 20


def _form(question: Code | Numbers) -> dict[str, object]:
    if isinstance(question, Numbers):
        return {"keys": list(question.check.parts)}
    record = question.check.record(seed=1)  # not an input that is marked
    return {"input": record["inputs"][0], "shapes": shapes(decode(record["right"][0]))}


def _answer_cells(number: int, question: Code | Numbers | Written) -> list[NotebookNode]:
    if isinstance(question, Written):
        return [new_markdown_cell(f"{_PROMPT.format(number)} {_PLACEHOLDER}")]
    if isinstance(question, Code):
        parameters = inspect.signature(question.check.solution).parameters.values()
        arguments = ", ".join(p.name for p in parameters if p.default is p.empty)
        starter = f"def {question.name}({arguments}):\n    return ..."
    else:
        lines = (
            f'    "{key}": ...,  # {part.label}\n' for key, part in question.check.parts.items()
        )
        starter = f"{question.name} = {{\n{''.join(lines)}}}"
    check = f'check_form({question.name}, FORMS["{question.name}"])'
    return [new_code_cell(starter), new_code_cell(check, metadata={"tags": ["otter_ignore"]})]


def student_notebook(problems: ProblemSet, seed: int) -> NotebookNode:
    """The questions, the code that draws the data, and checks of form."""
    marked = [q for q in problems.questions if not isinstance(q, Written)]
    digits = max([q.check.digits for q in marked if isinstance(q, Numbers)], default=4)
    total = sum(question.points for question in problems.questions)
    forms = json.loads(json.dumps({question.name: _form(question) for question in marked}))
    cells = [
        new_markdown_cell(
            f"# {problems.title}\n\n{inspect.cleandoc(problems.introduction)}\n\nThere are {total:g} points."
        ),
        new_markdown_cell(_RULES.format(seconds=CELL_SECONDS, digits=digits)),
        new_code_cell('STUDENT_ID = ""\nSTUDENT_NAME = ""'),
        new_code_cell(
            "import numpy as np\nimport pandas as pd\n\nimport lecturelib as ll\n"
            "from lecturelib.homework import check_form, student_rng\n\n"
            f'PROBLEM_SET = "{problems.name}"\nSEED = {seed}\n\n\n{inspect.getsource(problems.draw)}\n\n'
            f"data = {problems.draw.__name__}(student_rng(STUDENT_ID, PROBLEM_SET, SEED))\ndata"
        ),
        new_code_cell(
            f"# What the checks of form expect.\nFORMS = {forms!r}",
            metadata={"jupyter": {"source_hidden": True}, "tags": ["otter_ignore"]},
        ),
    ]
    for number, question in enumerate(problems.questions, 1):
        heading = f"## Question {number} ({question.points:g} points)"
        cells += [
            new_markdown_cell(f"{heading}\n\n{inspect.cleandoc(question.text)}"),
            *_answer_cells(number, question),
        ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel})


@dataclass(frozen=True)
class Header:
    """What a submission says of itself."""

    identifier: str
    name: str
    problem_set: str
    seed: str


def read_header(notebook: NotebookNode) -> Header:
    """Read from the text of the cells, without running them."""
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")

    def value(name: str) -> str:
        written = re.findall(rf"""(?m)^{name}\s*=\s*("[^"\n]*"|'[^'\n]*'|\d+\b)""", code) or ['""']
        try:
            return str(ast.literal_eval(written[-1]))
        except (SyntaxError, ValueError):  # such as 007, without quotes
            return written[-1].strip("\"'")

    return Header(
        normalised(value("STUDENT_ID")),
        value("STUDENT_NAME").strip(),
        value("PROBLEM_SET"),
        value("SEED"),
    )


def written_answer(notebook: NotebookNode, number: int) -> str:
    """All that stands between a question and the next."""
    inside, texts = False, []
    for cell in notebook.cells:
        if heading := re.match(r"## Question (\d+) ", cell.source):
            inside = int(heading[1]) == number
        elif inside or cell.source.startswith(_PROMPT.format(number)):
            texts.append(
                cell.source.replace(_PROMPT.format(number), "").replace(_PLACEHOLDER, "").strip()
            )
    return "\n\n".join(filter(None, texts))
