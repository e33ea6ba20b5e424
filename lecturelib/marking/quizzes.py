"""Quizzes that explain every option. They are radio buttons and CSS, and need no kernel."""

import hashlib
import re
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from string import ascii_lowercase
from typing import Any

# JupyterLab strips this sheet from a notebook that it does not trust, so the answers are hidden
# by their own style, and only revealed here.
_CSS = """<style>
.ll-quiz fieldset {border:1px solid #8886; border-radius:6px; margin:0 0 1em; padding:.7em 1em;
  min-width:0; text-align:left}
.ll-quiz legend {float:left; width:100%; font-size:1em; font-weight:600; margin:0 0 .4em}
.ll-option {clear:both; display:grid; grid-template-columns:auto minmax(0,1fr); gap:0 .6em;
  align-items:baseline}
.ll-option label {cursor:pointer; margin:0; padding:.25em 0}
.ll-untrusted {display:none}
.ll-quiz math {font-size:1.08em}
.ll-why {padding:.4em .7em; margin:.1em 0 .4em;
  border-left:4px solid #D55E00; background:#D55E0018}
.ll-why.ll-right {border-color:#009E73; background:#009E7318}
.ll-option input:checked ~ div > .ll-why {display:block !important}
</style>"""
# JupyterLab would use the arrow keys to move between cells.
_OWN_ARROWS = "event.key.startsWith('Arrow') && event.stopPropagation()"


@dataclass(frozen=True)
class Option:
    """One answer, and why it is right or wrong."""

    text: str
    why: str
    right: bool = False

    @property
    def verdict(self) -> str:
        """The word that opens the explanation."""
        return "Right." if self.right else "No."


@dataclass(frozen=True)
class Question:
    """A question with exactly one right option."""

    text: str
    options: tuple[Option, ...]

    def __post_init__(self) -> None:
        if sum(option.right for option in self.options) != 1:
            raise ValueError(f"Mark exactly one option as right in the question {self.text!r}.")

    @property
    def key(self) -> str:
        """What a reader's choice is stored under. It survives the reordering of questions."""
        return _digest(self.text)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def _mathml(tex: str) -> str:
    """Browsers typeset MathML themselves, and so does VS Code, which leaves TeX in HTML raw."""
    from latex2mathml.converter import convert

    return convert(tex)


def inline(text: str, maths: Callable[[str], str] = _mathml) -> str:
    """Escape text, and mark its $mathematics$ and `code`."""
    pieces = re.split(r"\$(.+?)\$", text)
    return "".join(
        maths(piece)
        if i % 2
        else re.sub(r"`(.+?)`", r"<code>\1</code>", escape(piece, quote=False))
        for i, piece in enumerate(pieces)
    )


@dataclass(frozen=True, repr=False)
class Quiz:
    """A chapter's `questions`. It shows as a form, and never gives an answer away unasked."""

    name: str
    questions: tuple[Question, ...]
    notice: str = ""

    @classmethod
    def from_records(cls, name: str, entries: list[dict[str, Any]]) -> "Quiz":
        """The quiz that a TOML file's `question` tables describe."""
        return cls(
            name,
            tuple(Question(q["text"], tuple(Option(**o) for o in q["option"])) for q in entries),
        )

    def fieldsets(self, prefix: str, render: Callable[[str], str] = inline) -> list[str]:
        """The HTML of each question. Radio groups are global to a page, so `prefix` must be unique."""
        return [
            _fieldset(question, number, f"{prefix}-{question.key}", render)
            for number, question in enumerate(self.questions, 1)
        ]

    def asked(self) -> list[str]:
        """Each question with its options, in Markdown."""
        return [
            f"**Question {number}.** {question.text}\n\n"
            + "\n".join(
                f"- ({ascii_lowercase[i]}) {o.text}" for i, o in enumerate(question.options)
            )
            for number, question in enumerate(self.questions, 1)
        ]

    def answered(self) -> str:
        """Why each option is right or wrong, in Markdown."""
        return "\n\n".join(
            f"**Question {number}.** "
            + " ".join(
                f"({ascii_lowercase[i]}) *{o.verdict}* {o.why}"
                for i, o in enumerate(question.options)
            )
            for number, question in enumerate(self.questions, 1)
        )

    def __repr__(self) -> str:
        return self.notice or f"A quiz of {len(self.questions)} questions"

    def _repr_html_(self) -> str:
        if self.notice:
            return f"<p>{inline(self.notice)}</p>"
        note = '<p class="ll-untrusted"><b>Run this cell again to answer the quiz.</b></p>'
        return as_form(note + "".join(self.fieldsets(f"q{uuid.uuid4().hex[:8]}")))


def as_form(fields: str) -> str:
    """Questions with their style sheet."""
    return f'{_CSS}<div class="ll-quiz tex2jax_process" onkeydown="{_OWN_ARROWS}">{fields}</div>'


def _fieldset(question: Question, number: int, group: str, render: Callable[[str], str]) -> str:
    options = "".join(
        f'<div class="ll-option"><input type="radio" name="{group}" id="{group}-{i}" '
        f'value="{_digest(option.text)}">'
        f'<label for="{group}-{i}">({ascii_lowercase[i]}) {render(option.text)}</label>'
        f'<div aria-live="polite" style="grid-column:2">'
        f'<div class="ll-why{" ll-right" * option.right}" style="display:none">'
        f"<b>{option.verdict}</b> {render(option.why)}</div></div></div>"
        for i, option in enumerate(question.options)
    )
    return f"<fieldset><legend>{number}. {render(question.text)}</legend>{options}</fieldset>"
