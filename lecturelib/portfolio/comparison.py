"""Several backtests side by side, with tests of their differences."""

from collections.abc import Mapping
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from lecturelib import _tables
from lecturelib._calendar import comparable
from lecturelib._inputs import listing
from lecturelib._spreadsheets import write_workbook
from lecturelib.portfolio.performance import alpha_test, mean_test, sharpe_test, volatility_test
from lecturelib.portfolio.track_record import Backtest, varies

_TESTS = (
    "volatility ratio",
    "ratio stderr",
    "ratio p-value",
    "Sharpe gap",
    "gap stderr",
    "gap p-value",
    "return gap",
    "return stderr",
    "beta",
    "alpha",
    "alpha stderr",
)
_CAVEATS = ("periods in cash", "assets left out")
_IN_PERCENT = {
    "mean return",
    "volatility",
    "worst drawdown",
    "return gap",
    "return stderr",
    "alpha",
    "alpha stderr",
}
_SHORT = (
    "mean return",
    "volatility",
    "Sharpe ratio",
    "leverage",
    "turnover",
    "volatility ratio",
    "ratio p-value",
)


class Comparison(pd.DataFrame):
    """The result of `compare`: a DataFrame of every figure, which displays only the main ones.

    Selecting from it gives a plain DataFrame.
    """

    def summary(self, columns: Any = None) -> pd.DataFrame:
        """The main columns, or those named, rounded for reading and with returns in percent."""
        chosen = (
            [name for name in (*_SHORT, *_CAVEATS) if name in self] if columns is None else columns
        )
        table = pd.DataFrame(index=self.index)
        for name in chosen:
            if name in _IN_PERCENT:
                table[f"{name}, %"] = (100 * self[name]).round(2)
            else:
                table[name] = self[name].round(
                    4 if "p-value" in name else 3 if name in _TESTS[:2] else 2
                )
        return table

    def to_latex(self, buf: Any = None, *, columns: Any = None, **options: Any) -> str | None:
        """`summary` as a booktabs table, returned or written to `buf`. `caption` and `label` are passed on."""
        escaped = _tables.plain_latex
        with pd.option_context("display.max_rows", None, "display.max_columns", None):
            text = _tables.spelt(self.summary(columns))
        text = text.map(escaped).rename(index=escaped, columns=escaped)
        return text.to_latex(buf, **{"column_format": "l" + "r" * text.shape[1]} | options)

    def to_excel(self, path: str | PathLike[str], *, columns: Any = None, **options: Any) -> None:
        """Every column, or those named, as a workbook with the digits of `summary`. Names stay text."""
        table = self.summary(self.columns if columns is None else columns)
        write_workbook(table, path, **{"sheet_name": "comparison"} | options)

    def __repr__(self) -> str:
        return _tables.as_text(self.summary())

    def _repr_html_(self) -> str:
        return _tables.as_html(self.summary())

    def _repr_latex_(self) -> str:
        return _tables.as_latex(self.summary())


def _differences(run: Backtest, base: Backtest) -> dict[str, float]:
    year = base.periods_per_year or 1
    risk = volatility_test(run.returns, base.returns)
    reward = sharpe_test(run.excess_returns, base.excess_returns)
    mean = mean_test(run.returns, base.returns)
    beta, alpha = alpha_test(run.excess_returns, base.excess_returns)
    ratio = np.exp(risk.estimate)
    figures = (
        *(ratio, ratio * risk.stderr, risk.pvalue),
        *(np.sqrt(year) * reward.estimate, np.sqrt(year) * reward.stderr, reward.pvalue),
        *(year * mean.estimate, year * mean.stderr),
        *(beta, year * alpha.estimate, year * alpha.stderr),
    )
    return dict(zip(_TESTS, figures, strict=True))


def compare(backtests: Mapping[str, Backtest], *, benchmark: str | None = None) -> Comparison:
    """One row for each strategy, with tests of its differences from a benchmark.

    The p-values make no allowance for the number of strategies tried.

    Parameters
    ----------
    backtests : mapping
        From names to results of `backtest` on the same dates.
    benchmark : str, optional
        The name of one of them; the first by default.

    Returns
    -------
    Comparison
        The `statistics` of each Backtest, then, against the benchmark and annualised:
        "volatility ratio", "ratio stderr" and "ratio p-value" from `volatility_test`;
        "Sharpe gap", "gap stderr" and "gap p-value" from `sharpe_test`; "return gap" and
        "return stderr"; and "beta", "alpha" and "alpha stderr" from regressing excess returns on the
        benchmark's. If any run sat wholly in cash or left assets out, "periods in cash" and
        "assets left out" come last.

    Examples
    --------
    >>> import lecturelib as ll
    >>> R = ll.load_industries()
    >>> rules = {"1/N": ll.equal_weight, "GMV": ll.minimum_variance}
    >>> runs = {name: ll.backtest(R, rules[name], window=120) for name in rules}
    >>> table = ll.compare(runs)
    >>> bool(table.loc["GMV", "volatility ratio"] < 1)
    True
    >>> latex = table.to_latex()
    """
    benchmark = next(iter(backtests), "") if benchmark is None else benchmark
    if benchmark not in backtests:
        raise ValueError(
            f"benchmark must be one of the backtests ({listing(backtests)}); got {benchmark!r}."
        )
    base, rows = backtests[benchmark], []
    for name, run in backtests.items():
        ours, theirs = comparable(run.returns.index, base.returns.index)
        if not ours.equals(theirs):
            raise ValueError(
                f"{name!r} and {benchmark!r} cover different dates, so their figures are not "
                "comparable. Run them on the same returns with the same window."
            )
        # A strategy that never leaves cash has no volatility to test.
        series = (run.returns, base.returns, run.excess_returns, base.excess_returns)
        tested = name != benchmark and all(map(varies, series))
        waiting = run.never_offered.union(run.left_out.columns[run.left_out.any()], sort=False)
        rows.append(
            run.statistics.to_dict()
            | (_differences(run, base) if tested else dict.fromkeys(_TESTS, np.nan))
            | dict(zip(_CAVEATS, (len(run.in_cash), len(waiting)), strict=True))
        )
    table = pd.DataFrame(rows, index=list(backtests))
    return Comparison(table.drop(columns=[name for name in _CAVEATS if not table[name].any()]))
