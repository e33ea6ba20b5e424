"""Walk a strategy through history, showing it only the past."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import numpy as np
import pandas as pd

from lecturelib._calendar import infer_periods_per_year
from lecturelib._inputs import (
    Array,
    Data,
    Table,
    as_count,
    as_number,
    as_vector,
    label,
)
from lecturelib._progress import progress
from lecturelib._returns import as_history
from lecturelib._workers import one_thread
from lecturelib.portfolio.eligibility import eligibility
from lecturelib.portfolio.riskless import as_rates
from lecturelib.portfolio.track_record import Backtest

Strategy = Callable[[pd.DataFrame], Any]


class StrategyError(ValueError):
    """A strategy failed, or gave unusable weights, on the date that the message names."""


def backtest(
    returns: Data,
    strategy: Strategy,
    *,
    window: int,
    step: int = 1,
    cost: float = 0.0,
    risk_free: float | pd.Series = 0.0,
    periods_per_year: int | None = None,
    n_jobs: int = 1,
) -> Backtest:
    """Rebalance every `step` periods to the weights that `strategy` picks from the last `window`.

    Between rebalancings the weights drift with the returns. An asset is offered to the strategy
    only when it has a full window, and the result's display names those that were left out. A held
    asset with no return counts as cash until the next rebalancing, which flatters a strategy if the
    asset in fact became worthless: give such an asset a last return of −1. After a loss of 100% or
    more the period returns carry on from the last chosen weights, but wealth and the next turnover
    are withheld, and that trade is charged as a purchase from cash.

    Parameters
    ----------
    returns : DataFrame, T × N
        Simple returns in decimals, with NaN where an asset is not trading.
    strategy : callable
        From a window of returns to a Series of weights, or to a result that has `weights`.
        Weights go by name, and need not sum to one: the rest is cash.
    window, step : int
        How many past rows the strategy sees, and how many pass between rebalancings.
    cost : float
        The cost of trading one unit of wealth; 0.001 is 10 basis points.
    risk_free : float or Series
        What cash earns in one period, in decimals. Monthly rates are matched by month. The Sharpe
        ratio is in excess of it.
    periods_per_year : int, optional
        For annualising; inferred from the dates by default.
    n_jobs : int
        How many processes share the windows; −1 uses every core. Each then keeps to one thread.
        With 1, a rule on many assets uses all cores itself.

    Returns
    -------
    Backtest

    Raises
    ------
    ValueError
        If `returns` look like prices or percentages, `risk_free` looks like a yearly rate, or the
        strategy fails on some date. Also if gaps would decide the result: they leave some date with
        no asset, or take most of the assets' turns; or gaps of a few days, which `read_returns`
        mends, bar a quarter of the assets at once or a twentieth throughout.

    Examples
    --------
    >>> import lecturelib as ll
    >>> returns = ll.load_industries()
    >>> run = ll.backtest(returns, ll.ledoit_wolf, window=120, step=12, cost=0.001)
    >>> run.statistics[["volatility", "turnover"]].round(3).to_dict()
    {'volatility': 0.122, 'turnover': 0.537}
    """
    table = as_history(returns, decimals=True)
    window, step = as_count(window, "window"), as_count(step, "step")
    cost = as_number(cost, "cost (a fraction: 0.001 is 10 basis points)", high=0.2)
    if window >= len(table.index):
        raise ValueError(
            f"window = {window} leaves none of the {len(table.index)} dates to test on. Shorten it."
        )
    if not callable(strategy):
        raise ValueError(
            "strategy must be a function of a window of returns. Pass it without calling it."
        )
    if periods_per_year is not None:
        periods_per_year = as_count(periods_per_year, "periods_per_year")
    future = Table(table.values[window:], table.index[window:], table.columns)
    year = periods_per_year or infer_periods_per_year(table.index)
    offered, left_out = eligibility(table, window, step)
    rates = as_rates(risk_free, table, window, year)

    targets = _choose_weights(table, strategy, window, step, offered, n_jobs)
    holdings, gross, traded, missing = _hold(future, targets, step, rates)
    net = gross.copy()
    net[::step] -= cost * np.where(np.isnan(traded), np.abs(targets).sum(axis=1), traded)
    dates = future.index
    return Backtest(
        returns=pd.Series(net, dates, name="return"),
        gross_returns=pd.Series(gross, dates, name="gross return"),
        excess_returns=pd.Series(net - rates, dates, name="excess return"),
        weights=pd.DataFrame(targets, dates[::step], table.columns),
        holdings=pd.DataFrame(holdings, dates, table.columns, copy=False),
        turnover=pd.Series(traded, dates[::step], name="turnover"),
        opened=dates[0],
        missing=pd.DataFrame(missing, columns=["date", "asset", "weight"]),
        left_out=pd.DataFrame(left_out, dates[::step], table.columns),
        never_offered=table.columns[~offered.any(axis=0)],
        ruined=dates[net <= -1],
        periods_per_year=year,
    )


def _decide(strategy: Strategy, past: pd.DataFrame, date: Any, parallel: bool) -> Array:
    assets = past.columns
    try:
        with one_thread() if parallel else nullcontext():
            answer = strategy(past)
        weights = answer if isinstance(answer, pd.Series) else getattr(answer, "weights", answer)
        return as_vector(weights, assets, "Its answer")
    except Exception as error:
        raise StrategyError(
            f"The strategy failed when choosing weights for {label(date)}: {error}"
        ) from error


def _choose_weights(
    table: Table, strategy: Strategy, window: int, step: int, offered: Array, n_jobs: int
) -> Array:
    from joblib import Parallel, delayed, effective_n_jobs

    def past(end: int, assets: Array) -> pd.DataFrame:
        rows = slice(end - window, end)
        # Selecting columns copies them, so a strategy can neither alter nor see the rest.
        return pd.DataFrame(
            table.values[rows][:, assets], table.index[rows], table.columns[assets], copy=False
        )

    parallel = effective_n_jobs(n_jobs) > 1
    jobs = (
        delayed(_decide)(strategy, past(end, assets), table.index[end], parallel)
        for end, assets in zip(range(window, len(table.index), step), offered, strict=True)
    )
    decisions = Parallel(n_jobs, return_as="generator")(jobs)
    targets = np.zeros(offered.shape)
    for row, weights in enumerate(progress(decisions, "Backtest", len(offered))):
        targets[row, offered[row]] = weights
    return targets


def _hold(
    future: Table, targets: Array, step: int, rates: Array
) -> tuple[Array, Array, Array, list[tuple[Any, ...]]]:
    """Each period's holdings and gross return, each rebalancing's turnover, and the gaps met."""
    absent, earned = np.isnan(future.values), np.nan_to_num(future.values)
    holdings, gross, traded = np.empty_like(earned), np.empty(len(earned)), np.empty(len(targets))
    missing: list[tuple[Any, ...]] = []
    weights, ruined = np.zeros(earned.shape[1]), False
    for t in range(len(earned)):
        target = targets[t // step]
        if t % step == 0:
            traded[t // step] = np.nan if ruined else np.abs(target - weights).sum()
            weights, ruined = target.copy(), False
        for j in np.flatnonzero(absent[t] & (weights != 0)):
            missing.append((future.index[t], future.columns[j], weights[j]))
            weights[j] = 0.0
        holdings[t] = weights
        gross[t] = weights @ earned[t] + (1 - weights.sum()) * rates[t]
        if gross[t] > -1:
            weights = weights * (1 + earned[t]) / (1 + gross[t])
        else:
            weights, ruined = np.where(weights == 0, 0.0, target), True
    return holdings, gross, traded, missing
