"""Run one submission through otter, in a process and a folder of its own."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

import nbformat
import psutil
from nbformat import NotebookNode

from lecturelib.homework.assigning import MEGABYTES, WHOLE_RUN
from lecturelib.publish.book import tags

_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MPLBACKEND": "Agg",
    "TQDM_DISABLE": "1",
}
# How many cells' worth of time a whole submission gets, after a minute to start.
_CELLS = 6


@dataclass
class Outcome:
    """Otter's points for each question, the feedback on each part that lost some, and any fault."""

    points: dict[str, float] = field(default_factory=dict)
    feedback: dict[str, list[str]] = field(default_factory=dict)
    fault: str = ""


def _wait(process: psutil.Popen, seconds: float) -> str:
    """Wait for the process, and end it and all that it started. Returns the limit that it broke, if any."""
    deadline, family = time.monotonic() + seconds, {process}
    try:
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                living = process.children(recursive=True)
                family |= set(living)
                if sum(child.memory_info().rss for child in living) > MEGABYTES * 2**20:
                    return f"stopped for using over {MEGABYTES} MB of memory"
            if time.monotonic() > deadline:
                return f"stopped after {seconds:g} seconds, perhaps in an endless loop"
            time.sleep(0.1)
        return ""
    finally:
        for member in family:
            with contextlib.suppress(psutil.Error):
                member.kill()
        process.wait()


def run_submission(
    notebook: NotebookNode, autograder: Path, seconds: float, tries: int = 2
) -> Outcome:
    """Otter's verdict on a copy of the notebook."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        cells = [
            nbformat.v4.new_code_cell(c.source, metadata={"tags": [*tags(c) & {"otter_ignore"}]})
            for c in notebook.cells
            if c.cell_type == "code"
        ]
        nbformat.write(nbformat.v4.new_notebook(cells=cells), folder / "submission.ipynb")
        # Otter's kernel imports nbformat before any code of ours, unless IPython is told otherwise.
        startup = folder / "profile_default" / "startup"
        startup.mkdir(parents=True)
        (startup / "first.py").write_text("__import__('lecturelib.publish')")
        process = psutil.Popen(
            [sys.executable, "-m", __name__, str(autograder)],
            cwd=folder,
            env=os.environ | _ENVIRONMENT | dict.fromkeys(["TMPDIR", "TEMP", "IPYTHONDIR"], name),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        if fault := _wait(process, 60 + _CELLS * seconds):
            return Outcome(fault=fault)
        if (folder / "outcome.json").exists():
            return Outcome(**json.loads((folder / "outcome.json").read_text("utf-8")))
    # Two kernels that start together can pick the same port, which is not the student's fault.
    if tries > 1:
        return run_submission(notebook, autograder, seconds, tries - 1)
    return Outcome(fault="Python crashed while running it")


def _grade_here(autograder: str) -> None:
    from otter.api import grade_submission

    outcome = Outcome()
    for name, test in grade_submission("submission.ipynb", autograder, quiet=True).results.items():
        failed = [case for case in test.test_case_results if not case.passed]
        texts = [
            (case.test_case.name, case.message.partition("AssertionError: ")[2] or case.message)
            for case in failed
        ]
        if name == WHOLE_RUN:
            outcome.fault = "".join(text for _, text in texts)
        else:
            outcome.points[name] = test.score
            outcome.feedback[name] = [
                text if part == name else f"{part}: {text}" for part, text in texts
            ]
    if outcome.points:
        Path("outcome.json").write_text(json.dumps(vars(outcome)), "utf-8")


if __name__ == "__main__":
    _grade_here(sys.argv[1])
