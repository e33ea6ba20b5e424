"""Turn plain references into links, and notice those whose target is not in this edition."""

import re
from collections.abc import Mapping
from pathlib import Path

from nbformat import NotebookNode

from lecturelib.publish.book import (
    NUMBERED,
    REFERENCE,
    Book,
    chapter_name,
    chapter_number,
    split_title,
    tags,
)

_LIST = r"(?:(?:,\s|,?\sand\s|\sor\s|\sto\s|–){0})*"
_RESULTS = rf"(?P<kind>{NUMBERED}|Corollarie)(?:\s\d+\.\d+|s\s\d+\.\d+{_LIST.format(r'[0-9]+[.][0-9]+')})\b"
_CHAPTERS = rf"(?P<unit>[Cc]hapter|Deck)(?:\s\d+|s\s\d+{_LIST.format('[0-9]+')})\b(?!\.\d)"
# Text in which a reference must be left alone comes first, so that it wins the match.
_LINKABLE = re.compile(
    r"\[(?P<text>[^\]]+)\]\((?P<file>\w+\.(?:ipynb|md))(?:#(?P<place>[\w-]*))?\)"
    r"|(?P<skip>^#.*?$|```.*?```|`[^`]*`|\$\$.*?\$\$|\$[^$]*\$|\[[^\]]*\]\([^)]*\)|<!--.*?-->)"
    rf"|\b{_RESULTS}|\b{_CHAPTERS}",
    re.DOTALL | re.MULTILINE,
)


def anchor(title: str) -> str:
    """theorem-5-2 for a title that starts with Theorem 5.2, and "" for one without a number."""
    match = REFERENCE.match(title)
    return f"{match['kind'].lower()}-{match['chapter']}-{match['number']}" if match else ""


def cell_anchor(path: Path, cell_id: str) -> str:
    """The anchor of a cell that some page links to by its id."""
    return f"{chapter_name(path)}-{cell_id}".replace("_", "-").lower()


class Links:
    """What can be linked to. `lost` collects the references that could not be, by source."""

    def __init__(self, book: Book, chapters: Mapping[Path, NotebookNode]) -> None:
        self.book, self.lost = book, dict[str, set[str]]()
        self.numbers = {chapter_number(path): path for path in chapters}
        self.cells = {
            path.name: {cell.id for cell in each.cells} for path, each in chapters.items()
        }
        self.pages = {path.name for path in book.pages if path.suffix == ".md"} | set(self.cells)
        texts = (path.read_text("utf-8") for path in book.pages)
        self.targets = set(re.findall(r"\((\w+\.ipynb)#([\w-]+)\)", "".join(texts)))
        self.results = {
            anchor(split_title(cell.source)[0]): path
            for path, notebook in chapters.items()
            for cell in notebook.cells
            if tags(cell) & {"definition", "theorem", "exercise"}
        }

    def apply(self, text: str, source: str, form: str = "myst", prefix: str = "") -> str:
        """Link what `text` cites: in MyST, or in Markdown or HTML to pages under `prefix`."""

        def link(words: str, file: str | None, place: str = "", name: str = "") -> str:
            if file is None:
                self.lost.setdefault(source, set()).add(name or words)
                return words
            if form == "myst":
                words = re.sub(r"^(\w+) (?=[\d.]+$)", "\\1\N{NO-BREAK SPACE}", words)
                return f"[{words}]({'#' + place if place else file})"
            url = f"{prefix}{Path(file).stem}.html{'#' * bool(place)}{place}"
            return f'<a href="{url}">{words}</a>' if form == "html" else f"[{words}]({url})"

        def one(match: re.Match[str], words: str, number: str) -> str:
            if match["kind"]:
                name = f"{match['kind'].replace('rie', 'ry')} {number}"
                path = self.results.get(anchor(name))
                return link(words, path.name if path else None, anchor(name), name)
            path = self.numbers.get(int(number))
            if path and match["unit"] == "Deck":
                return f'<a href="../slides/{path.stem}.html">{words}</a>'
            return link(words, path.name if path else None, name=f"Chapter {number}")

        def replace(match: re.Match[str]) -> str:
            if match["skip"]:
                return match[0]
            if file := match["file"]:
                place = match["place"] or ""
                if place in self.cells.get(file, ()):
                    return link(match["text"], file, cell_anchor(Path(file), place))
                if file in self.pages and form != "myst":
                    return link(match["text"], file, place)
                # A link to a page that never existed is a mistake, which Sphinx will report.
                left_out = file.endswith(".ipynb") or (self.book.root / "chapters" / file).exists()
                return (
                    link(match["text"], None, name=file)
                    if file not in self.pages and left_out
                    else match[0]
                )
            numbers = re.findall(r"\d+(?:\.\d+)?", match[0])
            if len(numbers) == 1:
                return one(match, match[0], numbers[0])
            return re.sub(
                r"\d+(?:\.\d+)?", lambda number: one(match, number[0], number[0]), match[0]
            )

        return _LINKABLE.sub(replace, text)
