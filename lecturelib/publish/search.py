"""Index the site with Pagefind, one entry for each section, box and function, so that a hit lands there."""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from html import escape, unescape
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup
from latex2mathml.converter import convert

from lecturelib.publish.book import PublishError

# Code and tables make poor snippets, and the rest would give answers away.
_LEFT_OUT = (
    ".cell, .highlight, .ll-fold, .ll-stored-quiz, .ll-task, .ll-downloads, .headerlink, div.math"
)
_ENTRIES = "section[id], div.admonition[id], dl.py"


def _readable(tex: str) -> str:
    """A formula as plain characters."""
    tex = re.sub(r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}", r"\1/\2", tex.strip()[2:-2])
    text = unescape(re.sub(r"<[^>]+>", "", convert(tex).replace("<msqrt>", "√")))
    return text.replace("^", "\u0302").replace("~", "\u0303").replace("¯", "\u0304")


def _entries(page: Path) -> Iterator[tuple[str, str, str, str]]:
    """The link, title, page title and text of each entry. Inner ones are cut out of outer ones."""
    html = page.read_text("utf-8")
    article = BeautifulSoup(html[html.find("<article") : html.rfind("</article>")], "html.parser")
    for node in article.select(_LEFT_OUT):
        node.extract()
    for node in article.select("span.math"):
        node.replace_with(_readable(node.get_text()))
    heading = article.select("h1")[0].get_text()
    # A term of the glossary leads to the place where it is taught.
    for term in article.select("dl.myst > dt"):
        meaning: Any = term.find_next_sibling("dd")
        if taught := meaning.select_one("a.internal"):
            text = " ".join(meaning.extract().get_text().split())
            yield taught["href"], term.extract().get_text(), heading, text
    for entry in reversed(article.select(_ENTRIES)):
        title: Any = entry.select_one("h1, h2, h3, h4, .admonition-title, dt").extract()  # type: ignore[union-attr]
        place = str(entry.get("id") or title.get("id") or "")
        # A field is named with its class.
        name = re.sub(r"^([a-z]+\.)+", "", place) if entry.name == "dl" else title.get_text()
        yield f"{page.name}#{place}", name, heading, " ".join(entry.extract().get_text().split())


def write_index(site: Path) -> None:
    """Write site/pagefind/."""
    (site / "searchindex.js").write_text("")  # the theme loads Sphinx's own index on every page
    with tempfile.TemporaryDirectory() as folder:
        for page in sorted(site.glob("chapters/*.html")):
            for number, (link, title, heading, text) in enumerate(_entries(page)):
                meta = {"title": title, "page": heading, "link": f"chapters/{link}"}
                tags = "".join(
                    f'<meta data-pagefind-meta="{k}[content]" content="{escape(v)}">'
                    for k, v in meta.items()
                )
                Path(folder, f"{page.stem}-{number}.html").write_text(
                    f'<html lang="en"><head>{tags}</head>'
                    f"<body><h1>{escape(title)}</h1><p>{escape(text)}</p></body></html>",
                    "utf-8",
                )
        command = [
            sys.executable,
            "-m",
            "pagefind",
            "--site",
            folder,
            "--output-path",
            str(site / "pagefind"),
        ]
        done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise PublishError(f"The search index could not be made:\n{done.stderr}")
