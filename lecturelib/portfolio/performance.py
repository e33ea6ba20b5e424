"""Tests of whether two strategies differ in volatility, Sharpe ratio or mean.

Each difference is, to first order, the mean of one term for each date. The variance of that mean
comes from the terms' projections on the ν slowest cosine waves, and the statistic is then t(ν)
(Lazarus, Lewis, Stock and Watson, 2018). Fewer waves allow for more persistence, and cost power.
"""

import numpy as np

from lecturelib._calendar import time_order
from lecturelib._inputs import (
    Array,
    Data,
    as_count,
    as_table,
    is_labelled,
    match_rows,
    require_varying,
)
from lecturelib._returns import require_returns
from lecturelib.regression.inference import TTest, long_run_sum, two_sided_pvalue


def _paired(first: Data, second: Data) -> tuple[Array, Array]:
    """Two checked series on the same dates, oldest first."""
    a, b = as_table(first, "first"), as_table(second, "second")
    both = is_labelled(first) and is_labelled(second)
    other = match_rows(b, a.index, "second", "first") if both else b.values
    if a.values.shape[1] != 1 or other.shape != a.values.shape:
        raise ValueError(
            f"Pass two series on the same dates; got shapes {a.values.shape} and {other.shape}."
        )
    for table in (a, b):
        require_varying(table)
        require_returns(table)
    order = time_order(a.index if is_labelled(first) else b.index)
    return a.values[order, 0], other[order, 0]


def _test(estimate: float, terms: Array, lags: int | None, waves: float | None = None) -> TTest:
    """The test of an estimate whose error is the mean of `terms`."""
    from scipy.fft import dct

    T = len(terms)
    if lags is None:
        df = min(max(round(waves or 0.4 * T ** (2 / 3)), 4), T - 1)
        variance = np.mean(dct(terms, norm="ortho")[1 : df + 1] ** 2) / T
    else:
        df = T - 1
        variance = long_run_sum(terms[:, None], as_count(lags, "lags", low=0)).item() / T**2
    stderr = float(np.sqrt(variance))
    t = estimate / max(stderr, 1e-300) if abs(estimate) > 1e-12 else 0.0
    return TTest(float(estimate), stderr, float(t), df, float(two_sided_pvalue(t, df)))


def _sharpe(r: Array) -> tuple[float, Array]:
    """The ratio, and each date's influence on it."""
    z = (r - r.mean()) / r.std()
    ratio = r.mean() / r.std(ddof=1)
    return ratio, z - ratio * (z**2 - 1) / 2


def sharpe_test(first: Data, second: Data, *, lags: int | None = None) -> TTest:
    r"""Test whether two series of excess returns have the same Sharpe ratio.

    The `estimate` is the first's ratio less the second's, for one period. Its standard error
    (Ledoit and Wolf, 2008) allows fat tails, volatility clustering and autocorrelation. It comes from
    projections on the :math:`0.4\,T^{2/3}` slowest cosine waves, whose number is the result's `df`,
    or from Newey–West with `lags` lags if that is given. The series must cover the same T dates.

    Returns
    -------
    TTest

    Examples
    --------
    >>> import lecturelib as ll
    >>> excess = ll.load_industries(excess=True)
    >>> round(ll.sharpe_test(excess["Hlth"], excess["Durbl"]).pvalue, 2)
    0.18
    """
    (ratio_a, influence_a), (ratio_b, influence_b) = map(_sharpe, _paired(first, second))
    return _test(ratio_a - ratio_b, influence_a - influence_b, lags)


def volatility_test(first: Data, second: Data, *, lags: int | None = None) -> TTest:
    r"""Test whether two series of returns have the same volatility.

    The `estimate` is the log of the first's volatility over the second's. The test is of the mean
    difference between the squared demeaned returns, and `stderr` is the estimate over that t
    statistic. Calm and wild spells last long, so it uses fewer cosine waves than `sharpe_test`:
    :math:`0.6\,T^{1/3}`, and at least 4. With `lags` it uses the delta method and Newey–West, which
    reject too often when volatility clusters.

    Returns
    -------
    TTest

    Examples
    --------
    >>> import lecturelib as ll
    >>> returns = ll.load_industries().iloc[-120:]
    >>> round(ll.volatility_test(returns["Durbl"], returns["Utils"]).estimate, 2)
    0.77
    """
    from scipy.special import exprel

    a, b = ((r - r.mean()) ** 2 for r in _paired(first, second))
    estimate = np.log(a.mean() / b.mean()) / 2
    if lags is not None:
        return _test(estimate, (a / a.mean() - b / b.mean()) / 2, lags)
    # The gap between the variances, over this, is the estimate.
    scale = 2 * b.mean() * exprel(2 * estimate)
    return _test(estimate, (a - b) / scale - estimate, lags, 0.6 * len(a) ** (1 / 3))


def mean_test(first: Data, second: Data, *, lags: int | None = None) -> TTest:
    """Test whether two series of returns have the same mean, as `sharpe_test` does.

    Returns
    -------
    TTest
        Its estimate is the first's mean less the second's, for one period.

    Examples
    --------
    >>> import lecturelib as ll
    >>> excess = ll.load_industries(excess=True)
    >>> round(ll.mean_test(excess["Hlth"], excess["Durbl"]).pvalue, 2)
    0.49
    """
    gaps = np.subtract(*_paired(first, second))
    return _test(gaps.mean(), gaps - gaps.mean(), lags)


def alpha_test(first: Data, second: Data) -> tuple[float, TTest]:
    """The slope of one series of excess returns on another, and the test that the intercept is zero."""
    a, b = _paired(first, second)
    moves = b - b.mean()
    beta = float(moves @ a / (moves @ moves))
    hedged = a - beta * b
    return beta, _test(
        hedged.mean(), (hedged - hedged.mean()) * (1 - b.mean() * moves / b.var()), None
    )
