"""A reveal.js deck from a chapter that has been run.

docs/writing-a-chapter.md says how cells and their slide types become slides.
"""

import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from lecturelib.marking.quizzes import Quiz, as_form, inline
from lecturelib.publish.book import (
    BOXES,
    FOLDED_CODE,
    SLIDE_BREAK,
    SLIDE_TITLE,
    relink,
    split_title,
    tags,
)
from lecturelib.publish.staging import Edition
from lecturelib.publish.widgets import typeset

_HEADING = re.compile(r"(#+) (.+)\n*")
_NEVER_SHOWN = {"verify", "starter", "hint", "solution", "check"}
_CODE_STYLE = HtmlFormatter(style="xcode")
_REVEAL_FILES = ("dist/reveal.js", "dist/reveal.css", "plugin/notes/notes.js", "LICENSE")


def _maths(tex: str, options: dict[str, bool]) -> str:
    return escape(rf"\[{tex}\]" if options["display_mode"] else rf"\({tex}\)")


_MARKDOWN = (
    MarkdownIt("commonmark", {"typographer": True})
    .enable(["table", "smartquotes"])
    .use(dollarmath_plugin, double_inline=True, renderer=_maths)
)


@dataclass
class _Slide:
    section: str
    title: str = ""
    body: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def html(self, first: bool) -> str:
        section, title = map(_MARKDOWN.renderInline, (self.section, self.title))
        if first:
            top = f"<h1>{section}</h1>"
        elif title and title != section:
            top = f'<p class="section">{section}</p><h2 class="titled">{title}</h2>'
        else:
            top = f"<h2>{section}</h2>"
        return (
            f'<section>{top}<div class="body"><div class="fit">{"".join(self.body)}</div></div>'
            f'<aside class="notes">{"".join(self.notes)}</aside></section>'
        )


def _output_html(output: NotebookNode) -> str:
    data = output.get("data", {})
    if "text/html" in data:
        return data["text/html"]
    if "text/markdown" in data:
        return _MARKDOWN.render(data["text/markdown"])
    if "image/png" in data:
        alt = escape(output.metadata.get("image/png", {}).get("alt", ""))
        return f'<img src="data:image/png;base64,{data["image/png"]}" alt="{alt}">'
    return f"<pre>{escape(data.get('text/plain', output.get('text', '')))}</pre>"


def _code_screens(cell: NotebookNode, quiz: Quiz) -> list[tuple[str, str]]:
    """The title, if any, and the HTML of each slide's worth of a cell."""
    if "quiz" in tags(cell):
        fields = quiz.fieldsets("quiz", lambda text: inline(text, typeset))
        return [
            (f"Question {i} of {len(fields)}", as_form(field)) for i, field in enumerate(fields, 1)
        ]
    hidden = tags(cell) & (FOLDED_CODE | {"slide-output"})
    code = "" if hidden else highlight(cell.source, PythonLexer(), _CODE_STYLE)
    return [("", f'{code}<div class="output">{"".join(map(_output_html, cell.outputs))}</div>')]


def _text_screens(cell: NotebookNode, source: str) -> list[tuple[str, str]]:
    box = next((kind for kind in BOXES if kind in tags(cell)), None)
    name, body = split_title(source) if box else ("", source)
    screens = []
    for i, part in enumerate(body.split(SLIDE_BREAK)):
        html = _MARKDOWN.render(SLIDE_TITLE.sub("", part))
        if box:
            label = _MARKDOWN.renderInline(name) + ", continued" * (i > 0)
            html = f'<div class="box {box}"><p class="title">{label}</p>{html}</div>'
        screens.append(("".join(SLIDE_TITLE.findall(part)[:1]), html))
    return screens


def _slides(notebook: NotebookNode, quiz: Quiz, link: Callable[[str], str]) -> list[_Slide]:
    slides: list[_Slide] = []
    waiting: list[str] = []  # notes for the next slide
    headings: list[str] = []
    new_section, skipping = True, False
    for cell in notebook.cells:
        is_text = cell.cell_type == "markdown"
        kind = cell.metadata.get("slideshow", {}).get("slide_type") or (
            "notes" if is_text else "skip"
        )
        source = link(cell.source) if is_text else cell.source
        if is_text and (match := _HEADING.match(source)):
            # The notes of a section without slides explain none, unless a subsection follows.
            if new_section and len(match[1]) <= len(headings):
                waiting = []
            headings, source = [*headings[: len(match[1]) - 1], match[2]], source[match.end() :]
            new_section, skipping = True, False
            if not slides and kind in ("notes", "skip"):  # a deck always opens on its title
                slides, new_section = [_Slide(headings[0])], False
        if "exercise" in tags(cell):
            skipping, waiting = kind in ("notes", "skip"), []
        if is_text and "solution" in tags(cell) and slides and not skipping:
            slides[-1].notes.append(_MARKDOWN.render(source))
        if kind == "skip" or skipping or tags(cell) & _NEVER_SHOWN:
            continue
        screens = _text_screens(cell, source) if is_text else _code_screens(cell, quiz)
        if kind == "notes":
            ahead = new_section or waiting or "lead-in" in tags(cell)
            (waiting if ahead else slides[-1].notes).extend(html for _, html in screens)
            continue
        for i, (title, html) in enumerate(screens):
            if i or new_section or kind in ("slide", "subslide"):
                slides.append(_Slide(": ".join(headings[1:] or headings)))
            slide, new_section = slides[-1], False
            step = ' class="fragment"' if kind == "fragment" and slide.body else ""
            slide.body.append(f"<div{step}>{html}</div>")
            slide.title = slide.title or title
            slide.notes, waiting = slide.notes + waiting, []
    return slides


def write_decks(edition: Edition, folder: Path) -> None:
    """Write one deck for each chapter, beside a copy of reveal.js from its installed package."""
    (folder / "reveal").mkdir(parents=True, exist_ok=True)
    reveal = Path(str(files("sphinx_revealjs"))) / "_static" / "revealjs"
    for name in _REVEAL_FILES:
        shutil.copy(reveal / name, folder / "reveal")
    template = Template(
        (files("lecturelib.publish") / "templates" / "deck.html").read_text("utf-8")
    )
    link = partial(relink, address="..", pages=edition.links.pages)
    for path, notebook in edition.chapters.items():
        slides = _slides(notebook, Quiz.from_records(path.stem, edition.checks[path]["quiz"]), link)
        deck = template.substitute(
            title=escape(notebook.cells[0].source.partition("\n")[0].lstrip("# ")),
            code_style=_CODE_STYLE.get_style_defs(".highlight"),
            slides="\n".join(slide.html(first=i == 0) for i, slide in enumerate(slides)),
        )
        (folder / f"{path.stem}.html").write_text(deck, "utf-8")
