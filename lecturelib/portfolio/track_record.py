"""What a backtest leaves behind."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from lecturelib._inputs import label, listing
from lecturelib._results import Result


@dataclass(frozen=True, repr=False, eq=False)
class Backtest(Result):
    """The result of `backtest`."""

    #: Each period's return after costs.
    returns: pd.Series
    #: The same before costs.
    gross_returns: pd.Series
    #: After costs and the risk-free rate.
    excess_returns: pd.Series
    #: The weights bought at each rebalancing, under the first date on which they are held.
    weights: pd.DataFrame
    #: The weights at the start of every period, as they drift.
    holdings: pd.DataFrame
    #: The sum of absolute trades at each rebalancing. That of the date `opened` is the purchase from cash.
    turnover: pd.Series
    #: The first date of the whole backtest, which `between` keeps.
    opened: Any
    #: The date, asset and weight of each holding that had no return, and so became cash.
    missing: pd.DataFrame
    #: At each rebalancing, whether an asset was trading but lacked a full window.
    left_out: pd.DataFrame
    #: The assets that had a full window at no rebalancing.
    never_offered: pd.Index
    #: The dates on which the strategy lost 100% or more.
    ruined: pd.Index
    #: How many rows make a year. None if that is unknown; figures are then for one period.
    periods_per_year: int | None

    @property
    def wealth(self) -> pd.Series:
        """What one dollar grew to, after costs. It is NaN from a loss of 100% or more onwards."""
        solvent = ~self.returns.index.isin(self.ruined).cumsum().astype(bool)
        return (1 + self.returns).cumprod().where(solvent).rename("wealth")

    @property
    def drawdown(self) -> pd.Series:
        """How far wealth stands below its highest value so far, as a fraction of that."""
        return (1 - self.wealth / self.wealth.cummax().clip(lower=1)).rename("drawdown")

    def between(self, start: Any = None, end: Any = None) -> "Backtest":
        """The `Backtest` cut to the dates from `start` to `end` inclusive, such as "2000" to "2009"."""
        dates = self.returns.loc[start:end].index
        if len(dates) < 2:
            raise ValueError(
                f"The backtest has under two dates from {start} to {end}. Widen the span."
            )
        dated = {
            name: value.loc[dates[0] : dates[-1]]
            for name, value in vars(self).items()
            if isinstance(value, pd.Series | pd.DataFrame) and name != "missing"
        }
        missing = self.missing[self.missing["date"].isin(dates)]
        return replace(self, **dated, missing=missing, ruined=self.ruined.intersection(dates))

    @property
    def in_cash(self) -> pd.Index:
        """The dates on which nothing was held."""
        return self.holdings.index[~self.holdings.to_numpy().any(axis=1)]

    @property
    def statistics(self) -> pd.Series:
        """A Series of the main figures, after costs and in decimals.

        "mean return", "volatility" and "Sharpe ratio" are annualised. "leverage" and "turnover" are
        means over the rebalancings, and turnover leaves out the purchase from cash. "final wealth",
        "worst drawdown" and "periods a year" follow.
        """
        year, spread = self.periods_per_year or 1, self.excess_returns.std()
        figures = {
            "mean return": year * self.returns.mean(),
            "volatility": np.sqrt(year) * self.returns.std(),
            "Sharpe ratio": np.sqrt(year) * self.excess_returns.mean() / spread
            if varies(self.excess_returns)
            else np.nan,
            "leverage": self.weights.abs().sum(axis=1).mean(),
            "turnover": self.turnover.drop([self.opened], errors="ignore").mean(),
            "final wealth": self.wealth.iloc[-1],
            "worst drawdown": self.drawdown.max(skipna=False),
            "periods a year": self.periods_per_year or np.nan,
        }
        return pd.Series(figures, dtype=float)

    def summary(self) -> pd.DataFrame:
        """`statistics`, then a row for each total loss and for the first holdings with no return."""
        events = {f"lost 100% or more in {label(date)}": self.returns[date] for date in self.ruined}
        for date, asset, weight in self.missing.head(10).itertuples(index=False):
            events[f"weight of {asset} moved to cash, no return in {label(date)}"] = weight
        return pd.Series(self.statistics.to_dict() | events, dtype=float).to_frame("value")

    def _caption(self) -> str:
        dates = self.returns.index
        scale = (
            f"annualised at {self.periods_per_year} periods a year"
            if self.periods_per_year
            else "per period"
        )
        count, waits = len(self.weights), self.left_out.any()
        lines = [
            f"Backtest, {label(dates[0])} to {label(dates[-1])}, {count} rebalancings, {scale}"
        ]
        if len(cash := self.in_cash):
            lines.append(
                f"All in cash in {len(cash)} of {len(dates)} periods, first {label(cash[0])}"
            )
        if waits.any():
            lines.append(
                f"Left out for want of a full window, at {self.left_out.any(axis=1).sum()} of the "
                f"rebalancings: {listing(waits.index[waits])} (see left_out)"
            )
        if len(self.never_offered):
            lines.append(f"Never offered to the strategy: {listing(self.never_offered)}")
        if len(self.missing):
            lines.append(
                f"Held without a return, and so moved to cash: "
                f"{listing(self.missing['asset'].unique())} (see missing)"
            )
        return "\n".join(lines)


def varies(returns: pd.Series) -> bool:
    """Whether returns differ by more than the rounding error in 1 + r."""
    return bool(returns.std() > 1e-14)
