"""Find an exercise or a quiz by its name: in checks/ beside the notebook, else in the installed book.

An author's folder holds NAME.py and NAME.toml for each chapter. A student's holds NAME.json, which
is their recording.
"""

import json
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lecturelib._course import COURSE
from lecturelib.marking.marker import Feedback, Record, mark
from lecturelib.marking.quizzes import Quiz

FORMAT = 1
UPDATE = (
    "This notebook is from an earlier edition, whose numbers have changed. Close it, and run "
    "`lecturelib notebooks FOLDER` on its folder: that updates it and keeps your answers."
)
# What a notebook that was downloaded alone has fetched from its site.
_fetched: dict[str, Record] = {}


def load_checks(path: Path) -> dict[str, Any]:
    """What a checks file defines. It is run afresh, so an author's edit counts at once."""
    namespace: dict[str, Any] = {"__name__": __name__, "__file__": str(path)}
    exec(compile(path.read_text("utf-8"), str(path), "exec"), namespace)
    return namespace


def _questions(path: Path) -> list[Record]:
    try:
        entries = tomllib.loads(path.read_text("utf-8"))["question"]
        Quiz.from_records(path.stem, entries)
    except (KeyError, TypeError, ValueError) as error:
        raise ValueError(
            f"{path.name} is not a quiz ({type(error).__name__}: {error}). Write each question as "
            "[[question]] with a text, then each [[question.option]] with a text and a why, and one "
            "of them with right = true."
        ) from None
    return entries


def record_chapter(folder: Path, name: str) -> Record:
    """A chapter's checks and quiz as plain data. Either may be absent."""
    checks, questions = folder / f"{name}.py", folder / f"{name}.toml"
    exercises = load_checks(checks)["EXERCISES"] if checks.exists() else {}
    return {
        "format": FORMAT,
        "exercises": {key: exercise.record() for key, exercise in exercises.items()},
        "quiz": _questions(questions) if questions.exists() else [],
    }


def _recorded(text: str) -> Record:
    chapter = json.loads(text)
    if chapter["format"] > FORMAT:
        raise ValueError("These checks were made by a newer lecturelib. Install that one.")
    return chapter


def fetch_checks(name: str, url: str) -> None:
    """Use the site's checks for a chapter, unless its folder has its own."""
    from urllib.request import urlopen

    if not any(Path("checks").glob(f"{name}.*")):
        try:
            with urlopen(url, timeout=10) as response:
                _fetched[name] = _recorded(response.read().decode())
        except OSError:
            print("The book's site cannot be reached, so the installed checks will be used.")


def _exercises(folder: Path, name: str) -> Iterator[Record]:
    for path in sorted([*folder.glob("*.py"), *folder.glob("*.json")]):
        text = path.read_text("utf-8")
        if not re.search(rf"""["']{re.escape(name)}["']""", text):
            continue
        if path.suffix == ".json":
            yield from filter(None, [_recorded(text)["exercises"].get(name)])
        elif exercise := load_checks(path)["EXERCISES"].get(name):
            yield exercise.record()


def _find_exercise(name: str) -> Iterator[Record]:
    yield from (c["exercises"][name] for c in _fetched.values() if name in c["exercises"])
    yield from _exercises(Path("checks"), name)
    yield from _exercises(COURSE / "chapters" / "checks", name)


def check(name: str, answer: Any) -> Feedback:
    """Mark a function, or a dictionary of numbers, and say what is wrong with it.

    A function is called on several inputs and judged by what it returns. A wrong or failing
    answer gets feedback, never a traceback.

    Returns
    -------
    Feedback

    Examples
    --------
    >>> from lecturelib.teaching import check
    >>> check("ridge_coefficients", lambda X, y, lam: ...)
    ridge_coefficients: not attempted yet. Replace the ... with your answer.
    """
    if re.fullmatch(r"[\d.]+", str(name)):
        return Feedback(str(name), "outdated", UPDATE)
    record = next(_find_exercise(str(name)), None)
    if record is None:
        raise ValueError(
            f"Exercise {name!r} has no check. Keep the notebook beside the folder checks/ that came "
            "with it, and run its first cell."
        )
    return mark(name, record, answer)


def quiz(name: str) -> Quiz:
    """The quiz of a chapter. Choosing an option shows why it is right or wrong.

    Returns
    -------
    Quiz

    Examples
    --------
    >>> from lecturelib.teaching import quiz
    >>> len(quiz("ridge").questions) >= 4
    True
    """
    if str(name).isdigit():
        return Quiz(str(name), (), UPDATE)
    if name in _fetched:
        return Quiz.from_records(name, _fetched[name]["quiz"])
    for folder in (Path("checks"), COURSE / "chapters" / "checks"):
        if (path := folder / f"{name}.toml").exists():
            return Quiz.from_records(name, _questions(path))
        if (path := folder / f"{name}.json").exists():
            return Quiz.from_records(name, _recorded(path.read_text("utf-8"))["quiz"])
    raise ValueError(
        f'There is no quiz {name!r}. Name a chapter without its number, as in quiz("ridge").'
    )
