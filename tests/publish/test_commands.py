import re
import shutil
import subprocess
import sys

import nbformat
import pytest

from lecturelib._course import COURSE
from lecturelib.cli import main
from tests.small_book import cell, edit


def build(root, *options):
    return main(["build", "--source", str(root), "--output", str(root / "_build"), *options])


def test_a_good_build_then_a_broken_library(small_book, tmp_path, monkeypatch, capsys):
    (tmp_path / "library.py").write_text("answer = 6 * 7")
    root = small_book(
        code=f"import runpy\nprint(runpy.run_path({str(tmp_path / 'library.py')!r})['answer'])",
        more=[
            cell("further", "## Going further\n\nA caveat."),
            cell("deeper", "### Deeper\n\nTry it.", slide="slide"),
            cell("set", "**Exercise 1.4 (Judge).** Why?", "exercise", slide="-"),
            cell("answer", "**Solution.** Because.", "solution"),
        ],
    )
    notebook = nbformat.read(root / "chapters/01_small.ipynb", 4)
    del notebook.cells[0].metadata["slideshow"]
    nbformat.write(notebook, root / "chapters/01_small.ipynb")
    page = root / "_build/html/chapters/01_small.html"
    assert build(root) == 0
    html = page.read_text("utf-8")
    assert (
        ">42\n" in html
        and "ll-theorem" in html
        and "hidden claim" not in html
        and "for the room" not in html
    )
    assert "01_small.html#theorem-1-1" in page.with_name("index.html").read_text("utf-8")

    deck = (root / "_build/html/slides/01_small.html").read_text("utf-8")
    slide, notes = deck.rpartition("<section>")[2].split('<aside class="notes">')
    assert "Going further: Deeper" in slide and "Because" not in slide and "Secret" not in deck
    assert "<h1>1. Small</h1>" in deck and ">Its point</h2>" in deck
    assert "A caveat" in notes and "Because" in notes

    (tmp_path / "library.py").write_text("answer = 1 / 0")
    assert build(root) == 1
    assert "01_small.ipynb failed" in capsys.readouterr().err
    assert page.read_text("utf-8") == html


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"code": "import warnings; warnings.warn('careful')"}, "01_small.ipynb printed a warning"),
        ({"text": "See [nothing](absent.md)."}, "absent.md"),
    ],
)
def test_a_warning_or_broken_link_fails_the_build(small_book, capsys, fault, message):
    assert build(small_book(**fault)) == 1
    assert message in capsys.readouterr().err


def test_a_warning_fails_under_nbval_too(small_book):
    root = small_book(code="import warnings; warnings.warn('careful')")
    shutil.copy(COURSE / "conftest.py", root)
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "--nbval-lax", "--nbval-current-env", "chapters"],
        cwd=root,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1 and "The cell printed a warning" in done.stdout


def test_a_build_removes_only_its_own_files_and_a_preview_none(small_book, capsys):
    root = small_book()
    site = root / "_build/html"
    (site / ".git").mkdir(parents=True)
    (site / ".buildinfo").write_text("another project's")
    assert build(root) == 1 and "did not write" in capsys.readouterr().err
    (site / ".buildinfo").rename(site / "CNAME")

    # A second chapter that the table of contents leaves out, and a page that it later drops.
    (root / "chapters/index.md").write_text(
        "# Home\n\nTheorems 1.1 and 2.1, Deck 2, [more](02_more.ipynb), [it](old.md)."
    )
    (root / "chapters/old.md").write_text("# Old")
    edit(
        root / "_toc.yml",
        "  - file: chapters/01_small",
        "  - file: chapters/01_small\n  - file: chapters/old",
    )
    assert build(root) == 0 and (site / "chapters/old.html").exists()
    (site / "chapters/syllabus.pdf").touch()
    edit(root / "_toc.yml", "\n  - file: chapters/old", "")
    assert build(root) == 0
    assert "index.md: 02_more.ipynb, Chapter 2, Theorem 2.1, old.md" in capsys.readouterr().out
    assert not (site / "chapters/old.html").exists() and "2.1, Deck 2, more, it." in (
        site / "chapters/index.html"
    ).read_text("utf-8")
    assert all((site / name).exists() for name in (".git", "CNAME", "chapters/syllabus.pdf"))

    page = (site / "chapters/01_small.html").read_bytes()
    assert build(small_book(code="print(1)"), "--only", "1") == 0
    assert (site / "chapters/01_small.html").read_bytes() == page
    assert (root / "_build/preview/chapters/01_small.html").read_bytes() != page


def test_failures_are_plain_messages(small_book, tmp_path, monkeypatch, capsys):
    root = small_book()
    monkeypatch.setenv("PATH", "")
    assert build(tmp_path / "nowhere") == build(root, "--only", "9") == build(root, "--pdf") == 1
    messages = capsys.readouterr().err
    assert "Cannot read" in messages and "no chapter 9" in messages and "needs TeX" in messages


@pytest.mark.parametrize(
    ("old", "new"), [("[[question", "[[questions"), ("why =", "reason ="), ("right = true", "")]
)
def test_a_faulty_quiz_is_named_with_the_form_that_it_needs(small_book, capsys, old, new):
    root = small_book()
    edit(root / "chapters/checks/small.toml", old, new)
    assert build(root) == 1
    message = capsys.readouterr().err
    assert "small.toml is not a quiz" in message and "[[question.option]]" in message


@pytest.mark.skipif(
    not (shutil.which("latexmk") and shutil.which("pdftotext")), reason="needs TeX and pdftotext"
)
def test_the_pdf_has_typeset_tables_and_its_answers_at_the_back(small_book):
    code = (
        "import pandas as pd, lecturelib.teaching as t\nt.use_style()\n"
        "pd.DataFrame({'x_1': [5, 1.25, None]}, ['[a]', r'\\b & 5%', '*']).rename_axis(columns='Da' + 'ys')"
    )
    draw = "lambda n: __import__('matplotlib.pyplot').pyplot.subplots()[0]"
    slider = f"t.slider({draw}, range(5), label='n', alt='Axes.', start=3)"
    late_words = [
        cell("moving", slider, "interactive", code=True),
        cell("set", "**Exercise 1.4 (Data).** Count.", "exercise"),
        cell("first", "print('Counted')", "solution", code=True),
        cell("then", "**Solution.** Afterwards.", "solution"),
    ]
    assert build(root := small_book(code, more=late_words), "--pdf") == 0
    text = subprocess.check_output(["pdftotext", root / "_build/book.pdf", "-"], text=True)
    chapter, _, back = text.partition("Exercise 1.3 (Code)")
    assert all(words in chapter for words in ("Theorem 1.1 (Small)", "Question 1.", "5.00", "Days"))
    assert chapter.count(r"\b & 5%") == 2  # in the code and in the table
    assert not [
        words for words in ("Secret", "Hidden feedback", "NaN", "for the room") if words in chapter
    ]
    assert "Exercise 1.2, solution. Secret" in back and "Hidden feedback" in back
    assert re.findall(r"Shown for n = (\d)", text) == ["0", "3"]
    images = subprocess.check_output(["pdfimages", "-list", root / "_build/book.pdf"], text=True)
    assert len(images.splitlines()[2:]) == 2
    assert back.rindex("Nudge") < back.index("Secret")
    assert back.index("Exercise 1.4, solution.") < back.index("Counted") < back.index("Afterwards")
