"""One class, from the hand-out to the marks, each of which was worked out beforehand."""

import csv
import io
import zipfile

import nbformat
import pytest

from lecturelib._course import COURSE
from lecturelib.cli import main
from lecturelib.homework.sets import load_set
from lecturelib.publish.book import read_notebook

# A student's own methods, which are not those of the set's file.
RIGHT = {
    "def omitted_shares": "def omitted_shares(x, Z, y):\n"
    "    long = ll.ols(np.c_[x, Z], y).coef.to_numpy()[2:]\n"
    "    return [b * np.polyfit(x, z, 1)[0] for b, z in zip(long, Z.T)]",
    "two_betas =": "x, Z, y = data.iloc[:, 0].values, data.iloc[:, 1:4].values, data.iloc[:, 4].values\n"
    "two_betas = dict(zip(['size_share', 'value_share'], omitted_shares(x, Z, y)))\n"
    "two_betas |= {'short': np.polyfit(x, y, 1)[0], 'long': ll.ols(np.c_[x, Z], y).coef['x1']}",
    "def entry_order": "def entry_order(X, y):\n    order, fits = [], []\n    while len(order) < X.shape[1]:\n"
    "        r2, j = max((ll.ols(X[:, order + [j]], y).r2, j) for j in set(range(X.shape[1])) - set(order))\n"
    "        order.append(j), fits.append(r2)\n    return order, fits",
    "fits =": "fits = dict(zip(['after_two', 'after_four'], entry_order(np.c_[x, Z], y)[1][1::2]))",
    "def rolling_slopes": "def rolling_slopes(x, y, window):\n    x, y = pd.Series(x).rolling(window), pd.Series(y)\n"
    "    return (x.cov(y) / x.var()).dropna().to_numpy()",
    "hedges =": "b = rolling_slopes(x, y, 36)\nhedges = {'lowest': b.min(), 'highest': b.max(),\n"
    "    'rolling_risk': (y[36:] - b[:-1] * x[36:]).std(), 'unit_risk': (y - x)[36:].std()}",
    "**Your answer": "**Your answer to question 7.** Use the <b>short</b> one.",
}
QUESTIONS = ["omitted_shares", "two_betas", "entry_order", "fits", "rolling_slopes", "hedges"]
FULL, NONE = [3, 4, 4, 2, 3, 4], [0] * 6


def submit(blank, folder, name, identifier, changes=()):
    notebook = read_notebook(blank)
    answers = (
        RIGHT
        | {"STUDENT_ID": f'STUDENT_ID = "{identifier}"\nSTUDENT_NAME = "={name}"'}
        | dict(changes)
    )
    for cell in notebook.cells:
        cell.source = next(
            (new for old, new in answers.items() if cell.source.startswith(old)), cell.source
        )
    nbformat.write(notebook, folder / f"{name}.ipynb")


def read_marks(folder):
    text = (folder / "marks.csv").read_text("utf-8-sig")
    return {row["file"].removesuffix(".ipynb"): row for row in csv.DictReader(io.StringIO(text))}


@pytest.fixture(scope="module")
def handed_out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("set")
    assert main(["assign", "1", str(folder), "--seed", "7", "--source", str(COURSE)]) == 0
    return folder


def test_the_autograder_has_gradescopes_form_and_its_wheel_no_answers(handed_out):
    with zipfile.ZipFile(handed_out / "autograder/1_betas.zip") as archive:
        assert {"setup.sh", "run_autograder", "tests/hedges.py"} <= set(archive.namelist())
        (name,) = [name for name in archive.namelist() if name.endswith(".whl")]
        assert f"/autograder/source/{name}" in archive.read("environment.yml").decode()
        with zipfile.ZipFile(archive.open(name)) as wheel:
            assert not [
                member for member in wheel.namelist() if b"omitted_shares" in wheel.read(member)
            ]


def test_the_public_checks_see_only_the_form(handed_out, tmp_path, capsys):
    changes = {
        "fits =": "fits = {'after_two': 9, 'after_four': ...}",
        "def omitted_shares": "def omitted_shares(x, Z, y): return Z[0]",
    }
    submit(handed_out / "student/1_betas.ipynb", tmp_path, "ada", "a1", changes)
    exec(
        "\n".join(
            c.source for c in read_notebook(tmp_path / "ada.ipynb").cells if c.cell_type == "code"
        ),
        {},
    )
    lines = capsys.readouterr().out.splitlines()
    assert lines.pop(3) == "Give a number for 'after_four'."
    assert len(lines) == 5 and all(line.startswith("The form is right") for line in lines)


def test_a_whole_class(handed_out, tmp_path, capsys):
    blank, problems = (
        handed_out / "student/1_betas.ipynb",
        load_set(COURSE / "assignments/1_betas.py"),
    )
    adas = problems.data("a1", 7)
    copied = {}
    for question in problems.questions[1:6:2]:
        study = question.check.given(adas)
        numbers = {key: float(part.solution(study)) for key, part in question.check.parts.items()}
        copied[f"{question.name} ="] = f"{question.name} = {numbers}"
    negated = RIGHT["def omitted_shares"].replace("[b *", "[-b *")
    peeking = RIGHT["hedges ="].replace("b[:-1]", "b[1:]")
    expected = {
        "ada": (("a1", {}), FULL, "ok"),
        # Her wrong function costs its own three points, but not the numbers that she found with it.
        "slips": (
            ("s2", {"def omitted_shares": negated, "hedges =": peeking}),
            [0, 4, 4, 2, 3, 3],
            "ok",
        ),
        "copier": (("c3", copied), [3, 0, 4, 0, 3, 0], "ok"),
        "loop": (("l4", {"fits =": "while True: pass"}), [3, 4, 4, 0, 3, 4], "endless loop"),
        "greedy": (("g5", {"fits =": "fits = np.ones(10**10)"}), [3, 4, 4, 0, 3, 4], "memory"),
        "crash": (("x6", {"fits =": "import os; os._exit(1)"}), NONE, "crashed"),
        "nameless": (("", {}), [3, 0, 4, 0, 3, 0], "missing identifier"),
        "twin": (("T 8", {}), FULL, "repeated identifier"),
        "twin again": (("t8", {}), FULL, "repeated identifier"),
        "other set": (("o9", {"import numpy": 'PROBLEM_SET = "precision"'}), NONE, "wrong set"),
        "corrupt": (None, NONE, "corrupt"),
        "empty": (None, NONE, "empty"),
    }
    for name, (work, _, _) in expected.items():
        if work:
            submit(blank, tmp_path, name, *work)
    (tmp_path / "corrupt.ipynb").write_bytes(blank.read_bytes()[:500])
    (tmp_path / "empty.ipynb").touch()
    before = {path: path.read_bytes() for path in tmp_path.glob("*")}

    command = ["grade", "betas", str(tmp_path), "--source", str(COURSE), "--seconds", "8"]
    assert main(command) == 0
    marks = read_marks(tmp_path)
    assert {name: [float(row[q]) for q in QUESTIONS] for name, row in marks.items()} == {
        n: e[1] for n, e in expected.items()
    }
    assert not [row for name, row in marks.items() if expected[name][2] not in row["status"]]
    assert (marks["ada"]["name"], marks["ada"]["advice"], marks["ada"]["total"]) == (
        "'=ada",
        "",
        "20",
    )
    feedback = (tmp_path / "feedback/slips.txt").read_text("utf-8")
    assert (
        "long slope less the short" in feedback and "includes the month that it hedges" in feedback
    )
    assert "Use the &lt;b&gt;short" in (tmp_path / "written.html").read_text("utf-8")
    assert all(path.read_bytes() == content for path, content in before.items())

    # A mark that cannot be meant is refused, and the sheet stays as it was typed.
    sheet = tmp_path / "marks.csv"
    as_marked = sheet.read_bytes()
    for slip in (b"45", b"-1", b"4/5", b"nan"):
        sheet.write_bytes(typed := as_marked.replace(b",,20", b"," + slip + b",20", 1))
        assert main(command) == 1 and sheet.read_bytes() == typed
        assert f"ada.ipynb the mark {slip.decode()!r} for advice" in capsys.readouterr().err

    # The lecturer types marks and a note, and her spreadsheet saves with semicolons.
    marks["ada"] |= {"advice": "4,5", "note": "see me"}
    marks["slips"]["omitted_shares"] = "1"
    marks["loop"]["advice"] = "2"
    with (tmp_path / "marks.csv").open("w", newline="", encoding="utf-8") as stream:
        writer = csv.DictWriter(stream, list(marks["ada"]), delimiter=";")
        writer.writeheader()
        writer.writerows(marks.values())
    for name in ("loop", "greedy", "crash"):
        (tmp_path / f"{name}.ipynb").unlink()
    assert main(command) == 0
    again = read_marks(tmp_path)
    assert (again["ada"]["total"], again["ada"]["note"], again["slips"]["total"]) == (
        "24.5",
        "see me",
        "17",
    )
    assert again["loop"]["advice"] == "2" and "greedy" not in again
