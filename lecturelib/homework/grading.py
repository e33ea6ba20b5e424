"""`lecturelib grade`: a folder of submissions to marks, feedback and a page of written answers."""

import hashlib
import inspect
import json
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from html import escape
from importlib.metadata import version
from pathlib import Path

from joblib import cpu_count
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode
from tqdm import tqdm

from lecturelib.homework import marksheet
from lecturelib.homework.assigning import write_autograder
from lecturelib.homework.notebook import CELL_SECONDS, Header, read_header, written_answer
from lecturelib.homework.running import Outcome, run_submission
from lecturelib.homework.sets import ProblemSet, Written, load_set
from lecturelib.publish.book import PublishError, read_notebook

MAX_BYTES = 50 * 10**6
_FEEDBACK, _WRITTEN, _OUTCOMES = "feedback", "written.html", ".outcomes.json"
# For the set's own text. A student's is shown as it was typed.
_MARKDOWN = MarkdownIt("js-default").use(dollarmath_plugin, renderer=lambda tex, _: convert(tex))


@dataclass
class Submission:
    """One file. `notebook` is None if it cannot be run."""

    file: str
    notebook: NotebookNode | None = None
    header: Header = Header("", "", "", "")
    faults: list[str] = field(default_factory=list)
    outcome: Outcome = field(default_factory=Outcome)


def _open(folder: Path, path: Path, problems: ProblemSet) -> Submission:
    file = path.relative_to(folder).as_posix()
    try:
        if not 0 < (size := path.stat().st_size) <= MAX_BYTES:
            return Submission(
                file, faults=[f"over {MAX_BYTES // 10**6} MB" if size else "empty file"]
            )
        notebook = read_notebook(path)
        header = read_header(notebook)
    except (PublishError, OSError, AttributeError, TypeError):
        return Submission(file, faults=["corrupt, or not a notebook"])
    if not any(cell.source.strip() for cell in notebook.cells):
        return Submission(file, faults=["empty notebook"])
    if header.problem_set != problems.name:
        return Submission(
            file, None, header, [f"wrong set: it says {header.problem_set or 'nothing'!r}"]
        )
    return Submission(file, notebook, header, ["missing identifier"] * (not header.identifier))


def _gather(folder: Path, problems: ProblemSet) -> list[Submission]:
    def is_handed_in(path: Path) -> bool:
        parts = path.relative_to(folder).parts
        return (
            path.is_file()
            and parts[0] not in (_FEEDBACK, _WRITTEN, marksheet.SHEET)
            and not any(p.startswith((".", "~$", "__MACOSX")) for p in parts)
        )

    submissions = [
        _open(folder, path, problems) for path in sorted(folder.rglob("*")) if is_handed_in(path)
    ]
    if not submissions:
        raise PublishError(f"{folder} holds no submissions.")
    counts = Counter(each.header.identifier for each in submissions if each.notebook)
    for each in submissions:
        if each.notebook and each.header.identifier and counts[each.header.identifier] > 1:
            each.faults.append("repeated identifier")
    return submissions


def _run_all(
    submissions: list[Submission], path: Path, folder: Path, seed: int, seconds: float
) -> None:
    """Mark each notebook, unless the same one ran cleanly against the same set before."""
    store = folder / _OUTCOMES
    known = json.loads(store.read_text("utf-8")) if store.exists() else {}
    terms = f"{path.read_text('utf-8')}{seed}{version('lecturelib')}"
    with tempfile.TemporaryDirectory() as scratch:
        autograder = Path(scratch, "autograder.zip")
        write_autograder(path, seed, autograder, wheel=False, seconds=seconds)

        def run(each: Submission) -> None:
            if each.notebook is not None:
                key = hashlib.sha256(
                    json.dumps([terms, *(c.source for c in each.notebook.cells)]).encode()
                ).hexdigest()
                each.outcome = (
                    Outcome(**known[key])
                    if key in known
                    else run_submission(each.notebook, autograder, seconds)
                )
                each.faults += filter(None, [each.outcome.fault])
                known.update({} if each.outcome.fault else {key: vars(each.outcome)})

        pool = ThreadPoolExecutor(cpu_count())
        try:
            list(tqdm(pool.map(run, submissions), "Marking", len(submissions), unit="submission"))
        finally:
            pool.shutdown(cancel_futures=True)
            store.write_text(json.dumps(known), "utf-8")


def _feedback(each: Submission, problems: ProblemSet, row: dict[str, str]) -> str:
    lines = [
        problems.title,
        f"{each.header.name} ({each.header.identifier or 'no identifier'})",
        *map("Note: {}.".format, each.faults),
        "",
    ]
    for number, question in enumerate(problems.questions, 1):
        mark = (
            f"{row[question.name]} of {question.points:g}"
            if row[question.name]
            else "not marked yet"
        )
        lines.append(f"Question {number}, {question.name}: {mark}")
        lines += [f"    {text}" for text in each.outcome.feedback.get(question.name, [])]
    total = sum(question.points for question in problems.questions)
    return "\n".join([*lines, "", f"Total: {row['total']} of {total:g}", ""])


def _written_page(submissions: list[Submission], problems: ProblemSet) -> str:
    blocks = [f"<h1>Written answers</h1><p>{escape(problems.title)}</p>"]
    for number, question in enumerate(problems.questions, 1):
        if isinstance(question, Written):
            blocks += [
                f"<h2>Question {number}: {question.points:g} points, in column {escape(question.name)}</h2>",
                _MARKDOWN.render(inspect.cleandoc(question.text)),
                "<h3>Marking guide</h3>" + _MARKDOWN.render(inspect.cleandoc(question.guide)),
            ]
            blocks += [
                f"<h3>{escape(each.file)} ({escape(each.header.identifier)})</h3>"
                f"<pre>{escape(written_answer(each.notebook, number) or '(No answer.)')}</pre>"
                for each in submissions
                if each.notebook
            ]
    style = "body {font: 17px/1.5 sans-serif; max-width: 46em; margin: auto} pre {font: inherit; white-space: pre-wrap}"
    head = f'<!doctype html><html lang="en"><meta charset="utf-8"><title>Written answers</title><style>{style}</style>'
    return "\n".join([head, *blocks])


def grade(
    path: Path, folder: Path, seed: int | None = None, seconds: float = CELL_SECONDS
) -> list[str]:
    """Mark every file in the folder, and report. By default the seed is the one that most notebooks carry."""
    problems = load_set(path)
    points = {question.name: question.points for question in problems.questions}
    marksheet.typed_cells(folder, points)  # refuses a faulty sheet before the long part
    submissions = _gather(folder, problems)
    seeds = Counter(
        int(each.header.seed)
        for each in submissions
        if each.notebook and each.header.seed.isdigit()
    )
    seed = seed if seed is not None else next(iter(seeds.most_common(1)), (0, 0))[0]
    for each in submissions:
        each.faults += ["its SEED is not the class's"] * bool(
            each.notebook and each.header.seed != str(seed)
        )
    _run_all(submissions, path, folder, seed, seconds)

    automatic = {
        each.file: {
            "identifier": each.header.identifier,
            "name": each.header.name,
            "status": "; ".join(each.faults) or "ok",
        }
        | {
            q.name: ""
            if isinstance(q, Written)
            else f"{round(each.outcome.points.get(q.name, 0), 2):g}"
            for q in problems.questions
        }
        for each in submissions
    }
    rows = marksheet.write_marks(folder, automatic, points)
    for each in submissions:
        target = folder / _FEEDBACK / f"{each.file.removesuffix('.ipynb')}.txt"
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(_feedback(each, problems, rows[each.file]), "utf-8", "replace")
    (folder / _WRITTEN).write_text(_written_page(submissions, problems), "utf-8", "replace")
    unmarked = sum(
        not rows[each.file][name] for each in submissions if each.notebook for name in points
    )
    reminder = (
        f"Written answers without a mark: {unmarked}. Read {_WRITTEN}, type their marks into "
        f"{marksheet.SHEET}, and grade again."
    )
    return [
        *(f"{each.file}: {'; '.join(each.faults)}" for each in submissions if each.faults),
        f"Marked {len(submissions)} submissions with seed {seed}: see {marksheet.SHEET} and {_FEEDBACK}/ in {folder}.",
        *[reminder] * bool(unmarked),
    ]
