"""The minimum-variance portfolio built from N hedging regressions, exact or penalised."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from lecturelib._inputs import Array, Data, Table, as_number, listing
from lecturelib._returns import as_returns
from lecturelib._workers import cores, each, interruptible, job, own_threads
from lecturelib.portfolio.moments import (
    Moments,
    by_asset,
    by_pair,
    checked_moments,
    inverse,
    solve_covariance,
)
from lecturelib.portfolio.rules import Portfolio
from lecturelib.portfolio.tuning import WIDE, choose_penalty, require_tunable
from lecturelib.regression.penalised import require_converged, split_penalty

# How many hedges a thread takes at a time.
_BLOCK = 50
# To rank penalties on a wide panel, a gradient may pass its bound by this fraction.
_ROUGH = 0.05


@dataclass(frozen=True, repr=False, eq=False)
class HedgedPortfolio(Portfolio):
    """The result of `sparse_hedge` and `hedging_regressions`."""

    #: Row i holds asset i's slopes :math:`b_{ij}` on the others, in the returns' own units.
    hedges: pd.DataFrame
    #: The variance that each hedge leaves, :math:`v_i = \mathrm{RSS}_i/T`.
    residual_variance: pd.Series
    #: The penalty λ, given or chosen.
    lam: float
    #: The mix α, from 0 (ridge) to 1 (lasso).
    alpha: float
    #: The held-out volatility, for one period, at each λ that was tried, or None if λ was given.
    validation: pd.Series | None

    @property
    def precision(self) -> pd.DataFrame:
        """The implied inverse covariance matrix, which is :math:`S^{-1}` at λ = 0.

        Row i holds :math:`1/v_i` on the diagonal and :math:`-b_{ij}/v_i` elsewhere. With a penalty
        it need not be symmetric.
        """
        return (np.eye(len(self.hedges)) - self.hedges).div(self.residual_variance, axis=0)

    @property
    def zero_hedges(self) -> float:
        """The share of the N(N − 1) possible hedging positions that are zero."""
        N = len(self.hedges)
        return 1 - np.count_nonzero(self.hedges) / max(N * (N - 1), 1)

    def summary(self) -> pd.DataFrame:
        """For each asset: its weight, how many assets hedge it, their sum, and the risk left."""
        columns = {
            "weight": self.weights,
            "hedges": (self.hedges != 0).sum(axis=1),
            "sum of hedges": self.hedges.sum(axis=1),
            "residual variance": self.residual_variance,
        }
        return pd.DataFrame(columns)

    def _caption(self) -> str:
        return (
            f"{super()._caption()}; {self.zero_hedges:.0%} of the hedges and "
            f"{self.zero_weights:.0%} of the weights are zero"
        )


def _from_inverse(precision: Array) -> Array:
    """Stevens's identity read backwards: b_ij = −Θ_ij/Θ_ii."""
    hedges = -precision / precision.diagonal()[:, None]
    np.fill_diagonal(hedges, 0.0)
    return hedges


class _Hedger:
    """The N regressions on one window, at one penalty after another, each starting from the last."""

    def __init__(self, moments: Moments, alpha: float, standardize: bool) -> None:
        self.T, self.alpha = moments.T, alpha
        self.gram = moments.correlation if standardize else moments.covariance
        self.scale = moments.scale if standardize else np.ones(len(self.gram))
        self.slopes = np.zeros(self.gram.shape)
        self.left = self.gram.diagonal()

    def scores(self, lam_per_date: float, rough: bool = False) -> Array:
        """Refit with λ = T·lam_per_date, and return z_i = (1 − Σ_j b_ij)/v_i."""
        l1, l2 = map(float, split_penalty(lam_per_date, self.alpha))
        if l1 > 0:
            from lecturelib.solver import kernel

            N = len(self.gram)
            tolerance = _ROUGH * l1 / self.gram.diagonal().mean() if rough else kernel.TOLERANCE

            block = _BLOCK if N > WIDE and cores() > 1 else N

            def solve(first: int) -> Array:
                rows = first, min(first + block, N)
                return kernel.solve_hedges(
                    self.gram, l1, l2, self.slopes, *rows, tolerance, job.stop
                )

            self.left = np.concatenate(each(solve, range(0, N, block), large=True))
            require_converged(self.left)
        else:
            identity = np.eye(len(self.gram))
            l2 = max(l2, 1e-13 * self.gram.diagonal().max())  # less would be lost in rounding
            self.slopes = _from_inverse(inverse(self.gram + l2 * identity))
            positions = identity - self.slopes
            self.left = np.einsum("ij,ij->i", positions @ self.gram, positions)
        return (1 - self.scale * (self.slopes @ (1 / self.scale))) / np.maximum(
            self.variances, 1e-300
        )

    @property
    def variances(self) -> Array:
        return self.left * self.scale**2

    @property
    def vanished(self) -> Array:
        """Which hedges fit so closely that their residual variance means nothing."""
        return self.left < (1e-6 if self.T <= len(self.gram) else 1e-12) * self.gram.diagonal()


def hedging_regressions(returns: Data) -> HedgedPortfolio:
    """Regress each asset by OLS on a constant and all the others. Needs T > N.

    By Stevens's identity the result's `precision` is :math:`S^{-1}`, and its `weights` are those of
    `minimum_variance`.

    Returns
    -------
    HedgedPortfolio

    Examples
    --------
    >>> import lecturelib as ll
    >>> returns = ll.load_industries().iloc[-120:]
    >>> ll.hedging_regressions(returns).hedges.loc["Shops"].nlargest(2).round(2).to_dict()
    {'Other': 0.34, 'NoDur': 0.31}
    """
    return sparse_hedge(returns, lam=0)


def _exact_hedges(table: Table) -> tuple[Array, Array, Array]:
    precision = solve_covariance(table, np.eye(len(table.columns)))
    return precision.sum(axis=1), _from_inverse(precision), 1 / precision.diagonal()


def _penalised_hedges(table: Table, hedger: _Hedger, lam: float) -> tuple[Array, Array, Array]:
    T, N = table.values.shape
    scores = hedger.scores(lam / T)
    if hedger.vanished.any():
        raise ValueError(
            f"With T = {T}, N = {N} and λ = {lam:g}, the residuals of "
            f"{listing(table.columns[hedger.vanished], 3)} vanish, so the weights would be "
            "arbitrary. Raise lam, or leave it out to have it chosen."
        )
    if scores.sum() <= 0:
        raise ValueError(
            f"With λ = {lam:g} the scores sum to {scores.sum():.3g}, which is not above zero, so "
            "they cannot be scaled to weights. Raise lam, or leave it out to have it chosen."
        )
    hedges = hedger.slopes
    hedges *= hedger.scale[:, None]
    hedges /= hedger.scale
    return scores, hedges, hedger.variances


def _choose_lam(table: Table, whole: _Hedger, standardize: bool) -> tuple[float, pd.Series]:
    def on_fold(fold: Moments) -> Callable[[float], Array]:
        hedger = _Hedger(fold, whole.alpha, standardize)
        return partial(hedger.scores, rough=len(fold.scale) > WIDE)

    # Lasso hedges are all zero from 2/α on; ridge hedges only fade.
    heaviest = 2 / max(whole.alpha, 0.02) * whole.gram.diagonal().mean()
    per_date, curve = choose_penalty(table, on_fold, heaviest)
    return per_date * whole.T, curve.set_axis(pd.Index(curve.index * whole.T, name="lam"))


@interruptible
def sparse_hedge(
    returns: Data, lam: float | None = None, alpha: float = 0.5, *, standardize: bool = True
) -> HedgedPortfolio:
    r"""Hedge each asset with an elastic net on the others, and hold :math:`w_i \propto (1 - \sum_j b_{ij})/v_i`.

    Hedge i minimises the objective of `elastic_net`, with asset i as the response and the others as
    regressors. Its slopes are :math:`b_{ij}`, and :math:`v_i = \mathrm{RSS}_i/T`.
    λ = 0 gives `minimum_variance`, and a huge λ gives inverse-variance weights.

    Parameters
    ----------
    returns : DataFrame or array, T × N
        One row for each date, with N up to 10,000. N may exceed T.
    lam : float, optional
        λ. By default it is chosen from `returns` alone, by the variance of the resulting
        portfolio on held-out blocks of dates, which needs T ≥ 10 and N ≤ 5,000.
    alpha : float
        The mix, from 0 (ridge) to 1 (lasso).
    standardize : bool
        Whether the penalty applies to returns scaled to variance one, the hedged asset included.
        The weights then do not depend on units, and no lasso hedge survives :math:`\lambda\alpha \ge 2T`.

    Returns
    -------
    HedgedPortfolio

    Raises
    ------
    ValueError
        If an asset is constant, duplicated or has gaps, or λ is so light that residuals vanish.

    Examples
    --------
    >>> import lecturelib as ll
    >>> portfolio = ll.sparse_hedge(ll.load_industries(47).iloc[-120:])
    >>> round(portfolio.lam, 1), round(float(portfolio.zero_hedges), 2)
    (21.2, 0.65)
    """
    table, alpha = as_returns(returns), as_number(alpha, "alpha", high=1)
    validation = None
    if lam is not None and as_number(lam, "lam") == 0:
        scores, hedges, variances = _exact_hedges(table)
    else:
        require_tunable(table, lam)
        with own_threads(lam is None or len(table.columns) > WIDE):
            hedger = _Hedger(checked_moments(table), alpha, standardize)
            if lam is None:
                lam, validation = _choose_lam(table, hedger, standardize)
            scores, hedges, variances = _penalised_hedges(table, hedger, lam)
    return HedgedPortfolio(
        rule=f"Sparse hedging with λ = {lam:.4g}, α = {alpha:g}" if lam else "Exact hedges",
        weights=by_asset(scores / scores.sum(), table),
        hedges=by_pair(hedges, table),
        residual_variance=by_asset(variances, table, "residual variance"),
        lam=float(lam),
        alpha=alpha,
        validation=validation,
    )
