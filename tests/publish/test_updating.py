"""Edit, hand out, solve, edit again, update, mark."""

import gzip
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from lecturelib._course import COURSE
from lecturelib.cli import main
from lecturelib.marking import check, quiz
from lecturelib.publish.book import exercises, read_notebook
from tests.small_book import QUIZ, edit, function


@pytest.fixture
def run(capsys):
    def command(*words):
        assert main(list(map(str, words))) == 0
        return capsys.readouterr().out

    return command


def rewrite(path, changes=(), additions=()):
    notebook = read_notebook(path)
    for old, new in dict(changes).items():
        next(cell for cell in notebook.cells if cell.source.startswith(old)).source = new
    for after, added in dict(additions).items():
        place = next(i for i, cell in enumerate(notebook.cells) if cell.source.startswith(after))
        notebook.cells.insert(place + 1, added)
    nbformat.write(notebook, path)


def sources(path):
    return [cell.source for cell in read_notebook(path).cells]


def test_the_round_trip(small_book, tmp_path, run, monkeypatch):
    root, mine = small_book(), tmp_path / "mine"
    notebook = mine / "01_small.ipynb"
    monkeypatch.chdir(root / "chapters")
    assert run("notebooks", mine) == "wrote      01_small.ipynb\n"
    text = notebook.read_text("utf-8")
    assert text.index("doubled-check") < text.index("Nudge")
    assert "Run the first code cell" in text and "<summary>Hint</summary>" in text
    assert not [word for word in ("Secret", "hidden claim", "for the room") if word in text]

    right, wrong = "def doubled(x):\n    return twice * x", "def quadrupled(x):\n    return 3 * x"
    rewrite(
        notebook,
        {
            "def doubled": right,
            "def quadrupled": wrong,
            "print(6": "print(6 * 8)",
            "# 1. Small": "# My title",
        },
        {"**Exercise 1.1": new_code_cell("twice = 2"), "**Theorem": new_markdown_cell("My note")},
    )
    started = notebook.read_bytes()
    assert run("notebooks", mine) == "unchanged  01_small.ipynb\n"
    assert notebook.read_bytes() == started and not (mine / "backup").exists()

    small_book(text="New words.", more=function(4, "negated", "-x"))
    edit(
        root / "chapters/checks/small.py",
        "EXERCISES = {",
        'EXERCISES = {"negated": Exercise(np.negative, draw),',
    )
    (root / "chapters/checks/small.toml").write_text(QUIZ + QUIZ.replace("positive", "real"))
    run("notebooks", tmp_path / "handed out")
    monkeypatch.chdir(mine)
    report = run("notebooks", mine, "--source", tmp_path / "handed out")
    assert "4 new, 1 revised" in report and "2 answers" in report and "checks/small.json" in report
    now = sources(notebook)
    assert now[:2] == ["# 1. Small\n\nNew words.", "# My title"]
    assert (
        now[now.index("My note") - 1].startswith("**Theorem")
        and now[now.index(right) - 1] == "twice = 2"
    )
    assert wrong in now and "print(6 * 8)" in now and "print(6 * 7)" not in now
    assert next(mine.glob("backup/*/01_small.ipynb")).read_bytes() == started
    nbformat.validate(read_notebook(notebook))

    assert check("negated", lambda x: -x).passed and len(quiz("small").questions) == 2
    progress = run("progress", mine)
    assert "passed    Exercise 1.1" in progress and "0.75 times the right one" in progress
    assert progress.endswith("In all: 1 passed, 1 wrong, 2 untouched\n")

    small_book()
    rewrite(notebook, {"def negated": "def negated(x):\n    return 0 - x"})
    assert "now at the end" in run("notebooks", mine, "--source", root)
    assert sources(notebook)[-1] == "def negated(x):\n    return 0 - x" and right in sources(
        notebook
    )


def test_progress_survives_a_loop_and_finds_the_chapters_own_names(
    small_book, tmp_path, run, monkeypatch
):
    monkeypatch.setattr("lecturelib.publish.progress.ANSWER_SECONDS", 0.3)
    run("notebooks", tmp_path, "--source", small_book(code="two = 2"))
    answers = {
        "def doubled": "def doubled(x):\n    return two * x",
        "def quadrupled": "def quadrupled(x):\n    while True: x",
    }
    rewrite(tmp_path / "01_small.ipynb", answers)
    progress = run("progress", tmp_path)
    assert "1 passed, 1 wrong, 1 untouched" in progress and "Look for a loop" in progress


def test_solved_and_foreign_files_cost_no_work(small_book, tmp_path, run):
    command = ["notebooks", tmp_path / "mine", "--source", small_book()]
    mine = tmp_path / "mine" / "01_small.ipynb"
    run(*command)
    run(*command, "--solutions")
    assert "Secret" in mine.with_stem("01_small_solved").read_text("utf-8")
    assert "Secret" not in mine.read_text("utf-8")
    mine.write_text("not even a notebook")
    assert "not this chapter's notebook" in run(*command)
    assert next(mine.parent.glob("backup/*/*")).read_text() == "not even a notebook"


def test_notebooks_of_the_first_edition_migrate(tmp_path, run):
    for packed in (Path(__file__).parent / "first_edition").glob("*.gz"):
        (tmp_path / packed.stem).write_bytes(gzip.decompress(packed.read_bytes()))
    answers = {
        "07_ridge": ("ridge_coefficients", "08_ridge"),
        "04_precision": ("hc3_errors", "07_inference"),
        "12_sparse_hedging": ("turnover", "13_backtests"),
    }
    for old, (name, _) in answers.items():
        rewrite(tmp_path / f"{old}.ipynb", {f"def {name}": f"def {name}(*mine): 1"})
    rewrite(
        tmp_path / "07_ridge.ipynb",
        additions={"quiz(7)": new_code_cell('check("7.3", print)  # again')},
    )
    assert "earlier edition" in run("progress", tmp_path)

    assert "08_ridge.ipynb (was 07_ridge.ipynb)" in run("notebooks", tmp_path, "--source", COURSE)
    for old, (name, new) in answers.items():
        (task,) = [t for t in exercises(read_notebook(tmp_path / f"{new}.ipynb")) if t.name == name]
        assert task.code("starter") == f"def {name}(*mine): 1"
        assert next(tmp_path.glob(f"backup/*/{old}.ipynb"))
    ridge = read_notebook(tmp_path / "08_ridge.ipynb")
    own = [cell.source for cell in ridge.cells if cell.id not in ridge.metadata.lecturelib.cells]
    assert own == ['check("ridge_coefficients", print)  # again']
    assert not (tmp_path / "07_ridge.ipynb").exists()
    assert "**Solution.**" in (tmp_path / "01_least_squares_solved.ipynb").read_text("utf-8")
    assert "**Solution.**" not in (tmp_path / "01_least_squares.ipynb").read_text("utf-8")
    assert {
        line.split()[0] for line in run("notebooks", tmp_path, "--source", COURSE).splitlines()
    } == {"unchanged"}


def test_until_then_their_checks_and_quizzes_say_how_to_update():
    for shown in (check("7.3", print), quiz(7)):
        assert (
            "lecturelib notebooks" in repr(shown) and "lecturelib notebooks" in shown._repr_html_()
        )
    assert not check("7.3", print).passed and not quiz(7).questions
