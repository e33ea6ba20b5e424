"""The predictive elastic net: walk forward, one regression for each date."""

from dataclasses import dataclass
from functools import partial
from numbers import Real

import numpy as np
import pandas as pd

from lecturelib._calendar import comparable
from lecturelib._inputs import (
    Array,
    Data,
    Table,
    as_count,
    as_number,
    as_table,
    is_labelled,
    label,
    require_unique,
)
from lecturelib._progress import progress
from lecturelib._results import Result
from lecturelib._returns import as_history, require_returns
from lecturelib.portfolio import candidates
from lecturelib.portfolio.backtesting import Strategy
from lecturelib.portfolio.forecast_rules import forecast_weights
from lecturelib.portfolio.predictors import as_predictors
from lecturelib.regression.penalised import as_lams, method_name

# Candidate values of λ/n for returns of variance one. At 2/α and above no slope survives.
_GRID = np.geomspace(2, 0.005, 14)
# Pooling has many more rows, so it can use fainter signals.
_POOLED_GRID = np.geomspace(0.4, 0.001, 14)
# Until the candidates have this many dates of track record, the forecast is the past mean.
BURN_IN = 12


@dataclass(frozen=True, repr=False, eq=False)
class Forecasts(Result):
    """The result of `predictive_elastic_net`. Each table has a column for each asset."""

    #: Under each date, the forecast made at the date before.
    forecasts: pd.DataFrame
    #: The mean return over the window, which is the forecast to beat, dated likewise.
    past_mean: pd.DataFrame
    #: The returns that came.
    realised: pd.DataFrame
    #: How many predictors each forecast used.
    active: pd.DataFrame
    #: For each predictor, the share of the forecasts that used it.
    selected: pd.Series
    #: The λ/n in force at each date; infinite when the past mean was chosen.
    penalty: pd.Series
    #: The forecasts under the date on which they were made. The last row looks past the data.
    made_on: pd.DataFrame
    #: The mix α, from 0 (ridge) to 1 (lasso).
    alpha: float

    @property
    def r2(self) -> float:
        """Out-of-sample R² against the past mean, over all assets and dates."""
        return out_of_sample_r2(self.realised, self.forecasts, self.past_mean)

    @property
    def relative_r2(self) -> float:
        """Out-of-sample R² for returns less their date's mean, which is the part that ranks the assets."""
        scored = self.forecasts.notna() & self.realised.notna()
        tables = (table.where(scored) for table in (self.realised, self.forecasts))
        realised, forecasts = (table.sub(table.mean(axis=1), axis=0) for table in tables)
        return out_of_sample_r2(realised, forecasts, 0.0)

    def strategy(self, rule: str = "top", *, fraction: float = 0.25) -> Strategy:
        """A strategy for `backtest` that trades these forecasts by a rule of `forecast_weights`.

        Give the backtest a window at least one row longer than that of the forecasts.
        """
        return partial(_trade, self.made_on, rule, fraction)

    def summary(self) -> pd.DataFrame:
        """R², how many predictors were active, and the hit rate beside that of always going long.

        The hit rate is the share of forecasts that have the right sign.
        """
        scored = (self.forecasts.notna() & self.realised.notna()).to_numpy()
        up, active = self.realised.to_numpy()[scored] > 0, self.active.to_numpy()[scored]
        figures = {
            "out-of-sample R²": self.r2,
            "active predictors": active.mean(),
            "share of forecasts with none": np.mean(active == 0),
            "hit rate": np.mean((self.forecasts.to_numpy()[scored] > 0) == up),
            "always-long hit rate": up.mean(),
        }
        return pd.Series(figures).to_frame("value")

    def _caption(self) -> str:
        dates = self.forecasts.index
        return (
            f"{method_name(self.alpha)} forecasts of {self.forecasts.shape[1]} assets from "
            f"{len(self.selected)} predictors, {label(dates[0])} to {label(dates[-1])}"
        )


def _trade(made_on: pd.DataFrame, rule: str, fraction: float, past: pd.DataFrame) -> pd.Series:
    made, seen = comparable(made_on.index, past.index)
    if seen[-1] not in made:
        raise ValueError(
            f"No forecast was made on {label(past.index[-1])}; the first is from "
            f"{label(made_on.index[0])}. Backtest the returns that were forecast, with a window one "
            "longer than the forecasts'."
        )
    forecast = made_on.iloc[made.get_loc(seen[-1])].reindex(past.columns).dropna()
    return (
        forecast_weights(forecast, rule, fraction=fraction, returns=past)
        if len(forecast)
        else forecast
    )


def _beside(guess: Data, name: str, realised: Table, by_label: bool) -> Array:
    """Forecasts in the places of the returns that they forecast, and NaN where there is none."""
    values, index, columns = as_table(guess, name, gaps=True)
    if by_label and is_labelled(guess):
        if not index.equals(realised.index):
            require_unique(index, f"The labels of {name}")
        wanted, given = comparable(realised.index, index)
        table = pd.DataFrame(values, given, columns).reindex(wanted)
        if len(columns) > 1:
            table = table.reindex(columns=realised.columns)
        values = table.to_numpy()
    if values.shape != realised.values.shape:
        raise ValueError(
            f"{name} has shape {values.shape} and realised has {realised.values.shape}. Give one "
            "forecast for each return."
        )
    return values


def out_of_sample_r2(realised: Data, forecasts: Data, past_mean: Data) -> float:
    r""":math:`1 - \sum (r - \hat r)^2 / \sum (r - \bar r_{\text{past}})^2`, over the entries where
    the realised return, the forecast and the past mean are all known.

    Tables and Series are matched by label, and arrays must have one shape. A single number
    stands for the same forecast throughout.

    Returns
    -------
    float
        Above zero if the forecasts beat the past mean.

    Examples
    --------
    >>> import lecturelib as ll
    >>> ll.out_of_sample_r2([1, -1], [0.5, -0.5], past_mean=[0, 0])
    0.75
    """
    table = as_table(realised, "realised", prefix="asset", gaps=True)
    require_returns(table)
    guesses = [
        guess if isinstance(guess, Real) else _beside(guess, name, table, is_labelled(realised))
        for name, guess in (("forecasts", forecasts), ("past_mean", past_mean))
    ]
    model, naive = (np.square(table.values - guess) for guess in guesses)
    scored = ~np.isnan(model + naive)
    if not naive[scored].sum() > 0:
        raise ValueError(
            "There is nothing to score: no date has a return and both forecasts, or the mean never errs."
        )
    return float(1 - model[scored].sum() / naive[scored].sum())


def predictive_elastic_net(
    returns: pd.DataFrame,
    predictors: pd.DataFrame,
    *,
    window: int = 120,
    alpha: float = 0.5,
    penalty: float | None = None,
    pooled: bool = False,
) -> Forecasts:
    r"""Forecast each asset's next return from today's predictors, at every date.

    At date t, asset i's last `window` returns are regressed on the predictors of the date before
    each, with both rescaled inside the window. The fit is applied to the predictors of date t.
    Every candidate penalty, the past mean among them, forecasts at every date, and the one used is
    that with the smallest squared error so far over all assets. So nothing after t enters.
    Until 12 dates have been scored, the forecast is the past mean.

    An asset needs half a window of returns. A predictor with a gap in the window sits that fit out.

    Parameters
    ----------
    returns : DataFrame, T × N
        Returns by date, with NaN where an asset is not trading.
    predictors : DataFrame
        Dated when they become known; do not lag them yourself. Either factors common to all
        assets, indexed by date, or a long table with columns ticker, date and the characteristics.
        Its column named "return", if any, is not a predictor. Monthly tables are matched by
        month; daily and weekly returns take the latest value dated on or before them.
    alpha : float
        The mix of `elastic_net`, from 0 (ridge) to 1 (lasso).
    penalty : float, optional
        A fixed :math:`\lambda/n`, above zero, in place of the tuning. It applies to a fit's n rows
        of rescaled data.
    pooled : bool
        Whether to fit one regression across all assets. Each characteristic is then standardised
        across the assets of its date, where a missing one counts as average, and explains returns
        less their date's mean. The past mean is that of all the assets together.

    Returns
    -------
    Forecasts

    Examples
    --------
    >>> import lecturelib as ll
    >>> panel = ll.load_industry_characteristics()
    >>> returns = panel.pivot(index="date", columns="ticker", values="return")
    >>> result = ll.predictive_elastic_net(returns, panel, window=240, pooled=True)
    >>> round(result.relative_r2, 3)
    0.004
    """
    table, alpha = as_history(returns), as_number(alpha, "alpha", high=1)
    values, names = as_predictors(predictors, table)
    window, (T, N) = as_count(window, "window", low=4), table.values.shape
    if window + 2 > T:
        raise ValueError(
            f"window = {window} and one lag leave none of the {T} dates to forecast. Shorten it."
        )
    grid = (
        (_POOLED_GRID if pooled else _GRID) / max(alpha, 0.05)
        if penalty is None
        else as_lams(as_number(penalty, "penalty", low=1e-12))
    )

    made, mean, counts = (np.full((T - window, N), np.nan) for _ in range(3))
    used, chosen, losses = np.zeros(len(names)), np.empty(T - window), np.zeros(len(grid) + 1)
    record = 0
    fits = (candidates.pooled if pooled else candidates.separate)(
        table.values, values, window, grid, alpha
    )
    for row, (trials, active) in enumerate(progress(fits, "Forecasting", T - window)):
        t = window + row
        choice = 1 if penalty is not None else int(losses.argmin()) if record >= BURN_IN else 0
        chosen[row] = grid[choice - 1] if choice else np.inf
        counts[row] = np.where(np.isnan(trials[:, 0]), np.nan, active[:, choice].sum(axis=1))
        used += active[:, choice].sum(axis=0)
        made[row], mean[row] = trials[:, choice], trials[:, 0]
        if t + 1 < T:
            errors = (table.values[t + 1, :, None] - trials) ** 2
            losses += np.nansum(errors, axis=0)
            record += int(np.isfinite(errors).any())
    if record == 0:
        raise ValueError(
            f"No asset has {window // 2} returns with lagged predictors in one window. Shorten it."
        )

    dates = table.index[window + 1 :]
    by_target = partial(pd.DataFrame, index=dates, columns=table.columns)
    return Forecasts(
        forecasts=by_target(made[:-1]),
        past_mean=by_target(mean[:-1]),
        realised=by_target(table.values[window + 1 :]),
        active=by_target(counts[:-1]),
        selected=pd.Series(used / np.isfinite(made).sum(), names, name="share of forecasts"),
        penalty=pd.Series(chosen[:-1], dates, name="penalty"),
        made_on=pd.DataFrame(made, table.index[window:], table.columns),
        alpha=alpha,
    )
