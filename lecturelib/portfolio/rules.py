"""Allocation rules that need no penalty. Each maps a window of returns to weights."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lecturelib._inputs import Data, as_number
from lecturelib._results import Result
from lecturelib._returns import as_returns
from lecturelib._workers import interruptible
from lecturelib.portfolio.moments import by_asset, checked_moments, solve_covariance


@dataclass(frozen=True, repr=False, eq=False)
class Portfolio(Result):
    """The `weights` that a `rule` chose, as fractions of wealth."""

    #: The rule's name, with its settings.
    rule: str
    #: Fractions of wealth, by asset.
    weights: pd.Series

    @property
    def leverage(self) -> float:
        """Longs plus shorts for each unit of wealth, the sum of the absolute weights."""
        return float(self.weights.abs().sum())

    @property
    def zero_weights(self) -> float:
        """The share of the assets that the portfolio does not hold."""
        return float((self.weights == 0).mean())

    def summary(self) -> pd.DataFrame:
        """The weights."""
        return self.weights.to_frame()

    def _caption(self) -> str:
        return f"{self.rule}, {len(self.weights)} assets, leverage {self.leverage:.2f}"


def equal_weight(returns: Data) -> Portfolio:
    """Hold 1/N of each of the N columns of `returns`.

    Returns
    -------
    Portfolio

    Examples
    --------
    >>> import lecturelib as ll
    >>> round(ll.equal_weight(ll.load_industries()).leverage, 6)
    1.0
    """
    table = as_returns(returns)
    N = len(table.columns)
    return Portfolio("Equal weights", by_asset(np.full(N, 1 / N), table))


@interruptible
def minimum_variance(returns: Data) -> Portfolio:
    r"""Minimise :math:`w'Sw` subject to :math:`w'\mathbf 1 = 1`, which gives :math:`w \propto S^{-1}\mathbf 1`.

    Parameters
    ----------
    returns : DataFrame or array, T × N
        One row for each date, in any units.

    Returns
    -------
    Portfolio

    Raises
    ------
    ValueError
        If S is singular: T ≤ N, or an asset is constant or a combination of others.

    Examples
    --------
    >>> import lecturelib as ll
    >>> returns = ll.load_industries().iloc[-120:]
    >>> ll.minimum_variance(returns).weights.nlargest(2).round(2).to_dict()
    {'Shops': 0.7, 'Chems': 0.38}
    """
    table = as_returns(returns)
    scores = solve_covariance(table, np.ones(len(table.columns)))
    return Portfolio("Minimum variance", by_asset(scores / scores.sum(), table))


@interruptible
def mean_variance(returns: Data, *, risk_aversion: float = 3.0) -> Portfolio:
    r"""Maximise :math:`w'\hat\mu - \gamma w'Sw/2`, which gives :math:`w = S^{-1}\hat\mu/\gamma`.

    :math:`\hat\mu` holds the sample means. The weights need not sum to one: the rest is in the
    riskless asset.

    Parameters
    ----------
    returns : DataFrame or array, T × N
        Excess returns in decimals.
    risk_aversion : float
        γ, above zero.

    Returns
    -------
    Portfolio

    Examples
    --------
    >>> import lecturelib as ll
    >>> excess = ll.load_industries(excess=True)
    >>> round(ll.mean_variance(excess, risk_aversion=5).leverage, 2)
    4.15
    """
    table = as_returns(returns, decimals=True)
    gamma = as_number(risk_aversion, "risk_aversion", low=1e-12)
    weights = solve_covariance(table, table.values.mean(axis=0)) / gamma
    return Portfolio(f"Mean–variance with γ = {gamma:g}", by_asset(weights, table))


@interruptible
def long_only_minimum_variance(returns: Data) -> Portfolio:
    r"""Minimise :math:`w'Sw` subject to :math:`w'\mathbf 1 = 1` and :math:`w \ge 0`. N may exceed T.

    Returns
    -------
    Portfolio

    Raises
    ------
    ValueError
        If the dates are so few that some long-only portfolio has no variance over them.

    Examples
    --------
    >>> import lecturelib as ll
    >>> returns = ll.load_industries().iloc[-120:]
    >>> ll.long_only_minimum_variance(returns).weights.nlargest(2).round(2).to_dict()
    {'NoDur': 0.42, 'Utils': 0.34}
    """
    from scipy.optimize import nnls

    table = as_returns(returns)
    T, N = table.values.shape
    size = np.sqrt(T) * checked_moments(table).scale.min()
    centred = (table.values - table.values.mean(axis=0)) / size
    # For z = c·w, the loss ‖centred z‖² + (1′z − 1)² rises with w′Sw whatever c is.
    scores, loss = nnls(np.vstack([centred, np.ones(N)]), np.r_[np.zeros(T), 1.0], maxiter=30 * N)
    if loss < 1e-7:
        raise ValueError(
            f"With T = {T} dates for N = {N} assets, a long-only portfolio has no variance at all "
            "in the sample, so the weights would be arbitrary. Use more dates."
        )
    return Portfolio("Long-only minimum variance", by_asset(scores / scores.sum(), table))
