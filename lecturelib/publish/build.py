"""Build the site or the PDF: run the chapters, stage them with their outputs, and call Sphinx."""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from pathlib import Path

from lecturelib.publish import output as placing
from lecturelib.publish.assets import write_assets
from lecturelib.publish.book import Book, PublishError
from lecturelib.publish.downloads import write_contents, write_downloads
from lecturelib.publish.execute import plain
from lecturelib.publish.search import write_index
from lecturelib.publish.slides import write_decks
from lecturelib.publish.staging import run_edition, stage


def build_site(book: Book, output: Path, only: Collection[int] = ()) -> Path:
    """Write the site to output/html, or a preview to output/preview. A failure leaves the last one whole."""
    target = output / ("preview" if only else "html")
    placing.require_ours(target)
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor(1) as background:
        folder = Path(name)
        extras = folder / "_extras"
        write_assets(extras / "_static")
        edition = run_edition(book, only)
        stage(edition, folder / "book", web=True)
        pages = background.submit(_sphinx, folder / "book", "html")
        write_decks(edition, extras / "slides")
        write_downloads(edition, extras)
        write_contents(edition, extras)
        site = shutil.copytree(extras, pages.result(), dirs_exist_ok=True)
        write_index(site)
        if edition.links.lost and not only:
            print("These references have no target in _toc.yml, and are now plain text:")
            for source, names in edition.links.lost.items():
                print(f"  {source}: {', '.join(sorted(names))}")
        return placing.install(site, target)


def build_pdf(book: Book, output: Path, only: Collection[int] = ()) -> Path:
    """Write the whole book to output/book.pdf."""
    missing = [tool for tool in ("xelatex", "latexmk") if not shutil.which(tool)]
    if missing:
        raise PublishError(
            f"The PDF needs TeX, and {' and '.join(missing)} cannot be found. Install TeX Live or "
            "MiKTeX. On Debian or Ubuntu: apt-get install texlive-xetex texlive-latex-extra "
            "texlive-fonts-recommended tex-gyre latexmk fonts-freefont-otf"
        )
    with tempfile.TemporaryDirectory() as folder:
        stage(run_edition(book, only), Path(folder), web=False)
        latex = _sphinx(Path(folder), "latex")
        # TeX's usual code font is too faint, and matplotlib ships a darker one.
        for font in Path(str(files("matplotlib"))).glob("mpl-data/fonts/ttf/DejaVuSansMono*.ttf"):
            shutil.copy(font, latex)
        print("Typesetting", flush=True)
        log = _run(
            ["latexmk", "-xelatex", "-halt-on-error", "-interaction=nonstopmode", "book.tex"], latex
        )
        if absent := {line for line in log.splitlines() if line.startswith("Missing character")}:
            raise PublishError("The PDF's fonts lack characters:\n" + "\n".join(sorted(absent)))
        output.mkdir(parents=True, exist_ok=True)
        return Path(
            shutil.copy(latex / "book.pdf", output / ("preview.pdf" if only else "book.pdf"))
        )


def _sphinx(folder: Path, builder: str) -> Path:
    print("Building pages", flush=True)
    script = "import lecturelib.publish; from jupyter_book.cli.main import main; main()"
    jupyter_book = [sys.executable, "-c", script]
    _run(
        [*jupyter_book, "build", ".", "-W", "-n", "--keep-going", "-q", "--builder", builder],
        folder,
    )
    return folder / "_build" / builder


def _run(command: list[str], folder: Path) -> str:
    done = subprocess.run(
        command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace"
    )
    log = plain(done.stdout + done.stderr).replace(f"{folder}/", "")
    if done.returncode:
        lines = log.splitlines()
        marks = [
            i
            for i, line in enumerate(lines)
            if "WARNING" in line or "ERROR" in line or line.startswith("! ")
        ]
        raise PublishError(
            "The build stopped:\n" + "\n".join(lines[marks[0] :][:40] if marks else lines[-40:])
        )
    return log
