"""The calls that choose their own penalty, on all cores, beside the first edition's."""

import json
import os
import subprocess
import sys
import tarfile
import tempfile

from benchmarks.harness import ALL_CORES

FIRST_EDITION = "ac00ebd"
# Assets, window, step. The last two were not used in designing the search.
PANELS = {
    "452 stocks, 250 days": ("R", 250, 63),
    "300 stocks, 120 days": ("R.iloc[:, 150:450]", 120, 126),
    "320 stocks, 500 days": ("R.iloc[:, :320]", 500, 126),
    "340 stocks, 180 days": ("R.iloc[17:, np.arange(452) % 4 > 0]", 180, 100),
    "452 stocks, 750 days": ("R", 750, 126),
}
_BACKTEST = """
import json, time, numpy as np, lecturelib as ll
R = ll.load_stocks()
ll.{rule}(R.iloc[:99, :90])
start = time.perf_counter()
run = ll.backtest({assets}, ll.{rule}, window={window}, step={step})
print(json.dumps([(time.perf_counter() - start) / len(run.weights), run.returns.std()]))
"""
# Python hears Ctrl-C when it hears any signal, so a timer's signals find the longest wait in a call.
_INTERRUPTED = """
import signal, time, numpy as np, lecturelib as ll
from benchmarks.harness import regression, stock_returns
from lecturelib.estimators import ElasticNetCV
R, (X, y) = stock_returns(3000), regression(3000, 1500)
ll.sparse_hedge(R.iloc[:, :9]), ll.graphical_lasso(R.iloc[:, :9]), ll.lasso(X[:, :9], y, 1)
heard = [time.perf_counter()]
signal.signal(signal.SIGALRM, lambda *_: heard.append(time.perf_counter()))
signal.setitimer(signal.ITIMER_REAL, 0.01, 0.01)
{call}
signal.setitimer(signal.ITIMER_REAL, 0)
print(np.diff([*heard, time.perf_counter()]).max())
"""


def _backtest(folder, rule, assets, window, step):
    script = _BACKTEST.format(rule=rule, assets=assets, window=window, step=step)
    command = [sys.executable, "-c", script]
    return json.loads(subprocess.check_output(command, cwd=folder, env=ALL_CORES))


def tuning():
    with tempfile.TemporaryDirectory() as old:
        git = subprocess.Popen(["git", "archive", FIRST_EDITION], stdout=subprocess.PIPE)
        with git, tarfile.open(fileobj=git.stdout, mode="r|") as archive:
            archive.extractall(old, filter="data")
        for rule in ("sparse_hedge", "graphical_lasso"):
            for name, panel in PANELS.items():
                before, after = (_backtest(folder, rule, *panel) for folder in (old, os.getcwd()))
                yield {
                    "job": f"{rule}, {name}",
                    "ms a window": 1000 * after[0],
                    "times as fast": before[0] / after[0],
                    "volatility ratio": after[1] / before[1],
                }


def interrupts():
    for call in [
        "ll.sparse_hedge(R)",
        "ll.graphical_lasso(R, 0.1)",
        "ll.constrained_minimum_variance(R, max_leverage=1.6)",
        "ll.low_risk(R)",
        "ll.elastic_net_cv(X, y, 1)",
        "ll.ridge_path(X, y)",
        "ElasticNetCV().fit(X, y)",
    ]:
        command = [sys.executable, "-c", _INTERRUPTED.format(call=call)]
        wait = subprocess.check_output(command, env=ALL_CORES).split()[-1]
        yield {"call": call, "longest wait, seconds": float(wait)}
