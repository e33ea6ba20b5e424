"""Hand-outs lack the solutions and verify cells, and must run all the same.

The site's build runs each chapter in a fresh kernel and renders its figures, so here they share one
kernel, and their figures are made but not rendered.
"""

import json

import pytest
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.util import run_sync
from nbformat.v4 import new_code_cell

from lecturelib._course import COURSE
from lecturelib.publish.book import Book, chapter_name, tags
from lecturelib.publish.execute import printed_warnings
from lecturelib.publish.handouts import handout, recorded_checks

AFRESH = """\
import os
import matplotlib.pyplot as plt
from lecturelib.teaching import sliders, style

os.chdir({folder!r})
style.render = sliders.render = lambda drawing, dpi, close=plt.close: (close(drawing.figure) or "AAAA", 1)
%reset -f
"""


@pytest.fixture(scope="module")
def kernel():
    manager = AsyncKernelManager(kernel_name="python3")
    yield manager
    run_sync(manager.shutdown_kernel)(now=True)


@pytest.mark.parametrize("path", Book(COURSE).notebooks, ids=lambda path: path.stem)
def test_runs_in_a_folder_of_hand_outs(path, tmp_path, kernel):
    (tmp_path / "checks").mkdir()
    (tmp_path / "checks" / f"{chapter_name(path)}.json").write_text(
        json.dumps(recorded_checks(Book(COURSE), path))
    )
    notebook = handout(path, solutions=False)
    notebook.cells.insert(0, new_code_cell(AFRESH.format(folder=str(tmp_path))))
    client = NotebookClient(notebook, km=kernel, timeout=300)
    cells = client.execute().cells
    client.kc.stop_channels()

    assert not [text for cell in cells if (text := printed_warnings(cell.get("outputs", [])))]
    assert not any(tags(cell) & {"solution", "verify"} for cell in cells)
    assert all(
        "not attempted yet" in cell.outputs[0].data["text/plain"]
        for cell in cells
        if "check" in tags(cell)
    )
