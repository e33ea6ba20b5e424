"""Weighted least squares for portfolios: turbulent and old dates count for less."""

import numpy as np
import pandas as pd

from lecturelib._calendar import time_order
from lecturelib._inputs import Array, Data, Table, as_number, require_varying
from lecturelib._returns import as_returns
from lecturelib._workers import interruptible
from lecturelib.portfolio.covariances import (
    CovariancePortfolio,
    least_variance,
    nonlinear_covariance,
)


def _calm(values: Array) -> Array:
    """About the inverse of each date's squared Mahalanobis distance, under shrunk correlations."""
    (T, N), weights = values.shape, np.ones(len(values))
    shrinkage = N / (N + T)
    for _ in range(2):
        Z = values - weights @ values / T
        Z /= np.sqrt(weights @ Z**2 / T)
        if N <= T:
            correlation = (1 - shrinkage) * (Z.T * weights) @ Z / T + shrinkage * np.eye(N)
            distance = np.einsum("ti,it->t", Z, np.linalg.solve(correlation, Z.T))
        else:  # the same, by Woodbury's identity, in T × T
            products = Z @ Z.T
            inner = products + np.diag(shrinkage * T / ((1 - shrinkage) * weights))
            distance = products.diagonal() - np.einsum(
                "st,st->t", products, np.linalg.solve(inner, products)
            )
        # The floor keeps a date on which nothing moved from taking all the weight.
        weights = 1 / (distance / distance.mean() + 0.1)
        weights /= weights.mean()
    return weights


def _recency(table: Table, half_life: float) -> Array:
    ages = np.empty(len(table.index))
    ages[time_order(table.index)] = np.arange(len(ages))[::-1]
    return 0.5 ** (ages / half_life)


def _reweighted(values: Array, weights: Array) -> Array:
    weights = weights / weights.mean()
    mean = weights @ values / len(values)
    rows = (values - mean) * np.sqrt(weights)[:, None]
    # A reflection gives the rows a mean of zero and keeps their products, so that any rule which
    # demeans them finds exactly the weighted moments.
    axis = np.sqrt(weights) + 1
    return mean + rows - np.outer(axis, 2 * axis @ rows / (axis @ axis))


@interruptible
def date_weights(returns: Data, *, half_life: float | None = None) -> pd.Series:
    """How much each date should count: less if it was turbulent, and less if it is old.

    A date's weight is proportional to :math:`1/(d + 0.1)`, and halves with every `half_life` rows
    of age. Here d is its squared Mahalanobis distance over the mean one, under correlations shrunk
    by :math:`N/(N + T)` and estimated twice, the second time with the first weights.

    Parameters
    ----------
    returns : DataFrame or array, T × N
        One row for each date. Rows without dates are taken to be oldest first.
    half_life : float, optional
        In rows; T/2 by default.

    Returns
    -------
    Series
        Weights that average one.

    Examples
    --------
    >>> import lecturelib as ll
    >>> weights = ll.date_weights(ll.load_industries().loc["2007":"2010"])
    >>> bool(weights["2008-10-31"] < 0.5)
    True
    """
    table = as_returns(returns)
    require_varying(table)
    life = len(table.index) / 2 if half_life is None else as_number(half_life, "half_life", low=1)
    weights = _calm(table.values) * _recency(table, life)
    return pd.Series(weights / weights.mean(), table.index, name="weight")


def weight_dates(returns: Data, *, half_life: float | None = None) -> pd.DataFrame:
    """Returns rescaled so that their plain mean and covariance are the weighted ones.

    Each demeaned row is multiplied by the root of its `date_weights`, as in weighted least squares.
    The rows are then adjusted so that both moments match exactly.
    Any rule can take the result. It is an input for estimation, and not what anyone earned.

    Parameters
    ----------
    returns, half_life
        As for `date_weights`.

    Returns
    -------
    DataFrame, T × N
        The rescaled returns, with the same labels.

    Examples
    --------
    >>> import lecturelib as ll
    >>> def rule(past):
    ...     return ll.sparse_hedge(ll.weight_dates(past))
    >>> ll.backtest(ll.load_industries(), rule, window=120, step=60).weights.shape
    (12, 12)
    """
    table, weights = as_returns(returns), date_weights(returns, half_life=half_life)
    return pd.DataFrame(_reweighted(table.values, weights.to_numpy()), table.index, table.columns)


@interruptible
def low_risk(returns: Data) -> CovariancePortfolio:
    """The library's calmest rule, with nothing to tune.

    It is `nonlinear_shrinkage` on `weight_dates`. It then adds, to each asset's variance, half of
    the variance that its hedge has left lately (with a half-life of T/10), because hedges drift
    and an asset's own risk is persistent.

    Parameters
    ----------
    returns : DataFrame or array, T × N
        One row for each of 10 or more dates, in any units. N may exceed T.

    Returns
    -------
    CovariancePortfolio
        Its `covariance` is for choosing weights. It leans on calm dates, so it is no forecast of
        the level of risk.

    Examples
    --------
    >>> import lecturelib as ll
    >>> round(float(ll.low_risk(ll.load_industries(47).iloc[-120:]).weights.sum()), 6)
    1.0
    """
    table = as_returns(returns)
    require_varying(table)
    calm, T = _calm(table.values), len(table.index)
    long, short = _recency(table, T / 2), _recency(table, T / 10)
    covariance = nonlinear_covariance(table._replace(values=_reweighted(table.values, calm * long)))
    precision = np.linalg.inv(covariance)
    # Row i of the precision matrix is asset i's hedged position, over the variance that it leaves.
    errors = calm[:, None] * ((table.values - calm @ table.values / T) @ precision) ** 2
    lately = np.average(errors, 0, short) / np.average(errors, 0, long)
    covariance[np.diag_indices_from(covariance)] += 0.5 * lately / precision.diagonal()
    return CovariancePortfolio("Low risk", *least_variance(covariance, table))
