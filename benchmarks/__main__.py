import os
import sys

# One thread for everyone. This must come before numpy loads.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", TQDM_DISABLE="1")

import pandas as pd

from benchmarks import classroom, costs, defaults, peers, risk, size

SUITES = {
    "hedge": peers.sparse_hedge,
    "graphical": peers.graphical_lasso,
    "glassofast": peers.glassofast,
    "tuning": defaults.tuning,
    "lasso": peers.lasso,
    "estimators": peers.drop_in,
    "ols": peers.least_squares,
    "backtest": peers.backtest,
    "reader": peers.reader,
    "startup": costs.startup,
    "functions": costs.functions,
    "interrupts": defaults.interrupts,
    "site": classroom.site,
    "homework": classroom.homework,
    "risk": risk.against_ledoit_wolf,
    "size": size.false_alarms,
}


def progress(row: dict) -> dict:
    print(
        *(f"{v:.3g}" if isinstance(v, float) else v for v in row.values()),
        sep=" | ",
        file=sys.stderr,
    )
    return row


def main(names: list[str]) -> None:
    if unknown := set(names) - set(SUITES):
        sys.exit(f"No benchmark is called {min(unknown)}. There are: {', '.join(SUITES)}.")
    for name in names or SUITES:
        table = pd.DataFrame(list(map(progress, SUITES[name]())))
        print(f"\n## {name}\n\n{table.to_markdown(index=False, floatfmt='.4g')}", flush=True)


main(sys.argv[1:])
