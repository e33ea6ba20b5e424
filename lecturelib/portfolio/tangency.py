"""The tangency portfolio as a regression of ones on excess returns (Britten-Jones, 1999)."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lecturelib._inputs import Data, is_labelled, listing
from lecturelib._results import Result
from lecturelib._returns import as_returns, factor_returns
from lecturelib._workers import interruptible
from lecturelib.portfolio.moments import covariance_factor
from lecturelib.regression.inference import FTest
from lecturelib.regression.least_squares import OLSFit, fit_design


@dataclass(frozen=True, repr=False, eq=False)
class BrittenJones(Result):
    """The result of `britten_jones`."""

    #: The regression itself, an `OLSFit`.
    fit: OLSFit
    #: The coefficients :math:`\hat b`, which are the tangency weights before scaling.
    coef: pd.Series
    #: The t statistics for the hypothesis that an asset's tangency weight is zero.
    tvalues: pd.Series
    #: Their p-values, which are exact with iid normal returns.
    pvalues: pd.Series

    @property
    def weights(self) -> pd.Series:
        r"""The tangency portfolio :math:`\hat b/\mathbf 1'\hat b`.

        Raises ValueError unless :math:`\mathbf 1'\hat b > 0`.
        """
        if not self._has_tangency:
            raise ValueError(
                f"The coefficients sum to {self.coef.sum():.4g}, which is not above zero. Scaling "
                "them to sum to one would reverse every position and lose money on average. "
                "Use coef, or mean_variance, which holds the rest in cash."
            )
        return (self.coef / self.coef.sum()).rename("weight")

    @property
    def uncentred_r2(self) -> float:
        r""":math:`1 - \mathrm{RSS}/T = \hat\theta^2/(1 + \hat\theta^2)`."""
        return self.fit.r2

    @property
    def sharpe(self) -> float:
        r""":math:`\hat\theta`, the highest Sharpe ratio in the sample, for one period."""
        return float(np.sqrt(max(self.uncentred_r2, 0) / (1 - self.uncentred_r2)))

    def f_test(self, assets: str | Sequence[Hashable]) -> FTest:
        """The exact `FTest` that all these assets have zero weight (Gibbons–Ross–Shanken)."""
        names = [assets] if np.isscalar(assets) else assets
        return self.fit.f_test([{name: 1.0} for name in names])

    def suffices(self, assets: str | Sequence[Hashable]) -> FTest:
        """The exact `FTest` that these assets alone reach the highest Sharpe ratio."""
        kept = pd.Index([assets] if np.isscalar(assets) else assets)
        if not kept.isin(self.coef.index).all():
            raise ValueError(f"assets must be among {listing(self.coef.index)}; got {assets!r}.")
        return self.f_test(self.coef.index.drop(kept))

    def summary(self) -> pd.DataFrame:
        """Coefficients and their tests, and the weights when they exist."""
        table = self.fit.summary()
        return table.assign(weight=self.weights) if self._has_tangency else table

    @property
    def _has_tangency(self) -> bool:
        return bool(self.coef.sum() > 1e-12 * self.coef.abs().sum())

    def _caption(self) -> str:
        N = len(self.coef)
        return (
            f"Britten-Jones regression, T = {self.fit.df + N}, N = {N}, "
            f"uncentred R² = {self.uncentred_r2:.6g}, Sharpe ratio {self.sharpe:.3f} a period"
        )


@interruptible
def britten_jones(returns: Data) -> BrittenJones:
    """Regress a vector of ones on excess returns, with no intercept.

    Parameters
    ----------
    returns : DataFrame or array, T × N
        Excess returns, with T > N.

    Returns
    -------
    BrittenJones

    Raises
    ------
    ValueError
        If S is singular.

    Examples
    --------
    >>> import lecturelib as ll
    >>> excess = ll.load_industries(excess=True)
    >>> round(ll.britten_jones(excess).sharpe, 3)
    0.234
    """
    table = as_returns(returns)
    # R can have full rank while S is singular: a riskless column would fit the ones exactly.
    covariance_factor(table)
    fit = fit_design(table._replace(values=table.values.copy()), np.ones(len(table.values)))
    return BrittenJones(fit, fit.coef, fit.tvalues, fit.pvalues)


def grs_test(returns: Data, factors: Data) -> FTest:
    """Test that every asset's alpha on the factors is zero (Gibbons, Ross and Shanken, 1989).

    The hypothesis is that the factors alone make the tangency portfolio. With iid normal returns
    the statistic is exactly :math:`F(N, T - N - K)`.

    Parameters
    ----------
    returns : DataFrame or array, T × N
        Excess returns.
    factors : DataFrame or Series
        Excess returns of K traded factors. Only the dates of `returns` are used.

    Returns
    -------
    FTest

    Examples
    --------
    >>> import lecturelib as ll
    >>> ll.grs_test(ll.load_portfolios(excess=True), ll.load_factors()["Mkt-RF"]).df
    (25, 598)
    """
    table = as_returns(returns)
    common = factor_returns(factors, table, is_labelled(returns))
    both = pd.DataFrame(np.hstack([table.values, common.values]))
    names = [f"asset {name}" for name in table.columns] + [
        f"factor {name}" for name in common.columns
    ]
    return britten_jones(both.set_axis(names, axis=1)).f_test(names[: len(table.columns)])
