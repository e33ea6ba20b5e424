"""The graphical lasso: one penalised estimate of the whole precision matrix."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lecturelib._inputs import Array, Data, as_number
from lecturelib._returns import as_returns
from lecturelib._workers import interruptible, job, own_threads
from lecturelib.portfolio.moments import (
    Moments,
    by_asset,
    by_pair,
    checked_moments,
    inverse,
    solve_covariance,
)
from lecturelib.portfolio.rules import Portfolio
from lecturelib.portfolio.tuning import choose_penalty, require_tunable
from lecturelib.regression.penalised import require_converged
from lecturelib.solver import KKT_TOLERANCE, ConvergenceError

MAX_SWEEPS = 2000
# Ranking penalties needs far less accuracy than the final fit.
_TUNING_TOLERANCE = 1e-3
# Near the solution, moving each row further than its lasso says saves about 40% of the sweeps.
_NEAR, _STRETCH = 0.02, 1.3


@dataclass(frozen=True, repr=False, eq=False)
class GraphicalPortfolio(Portfolio):
    """The result of `graphical_lasso`."""

    #: The estimated inverse covariance matrix, in the returns' own units.
    precision: pd.DataFrame
    #: The penalty ρ, given or chosen.
    rho: float
    #: The held-out volatility, for one period, at each ρ that was tried, or None if ρ was given.
    validation: pd.Series | None

    @property
    def covariance(self) -> pd.DataFrame:
        """The inverse of `precision`."""
        return pd.DataFrame(np.linalg.inv(self.precision), *self.precision.axes)


class _Graph:
    """The estimate on one window, at one penalty after another, each starting from the last."""

    def __init__(self, moments: Moments, standardize: bool) -> None:
        self.sample = moments.correlation if standardize else moments.covariance
        self.scale = moments.scale if standardize else np.ones(len(self.sample))
        self.stretch = _STRETCH
        self._restart()

    def _restart(self) -> None:
        self.estimate = np.diag(self.sample.diagonal())
        self.slopes = np.zeros(self.sample.shape)
        self.rho = float(np.abs(self.sample - self.estimate).max())

    def _converge(self, rho: float, tolerance: float) -> Array:
        """Sweep until the covariance estimate settles, and return its inverse."""
        from lecturelib.solver import kernel

        if rho < self.rho:
            # A mixture of the last estimate and S is pd and within ρ of S, as a start must be.
            self.estimate = self.sample + rho / self.rho * (self.estimate - self.sample)
            self.rho = rho
        change = np.inf
        for _ in range(MAX_SWEEPS):
            stretch = self.stretch if change < _NEAR else 1.0
            change = kernel.sweep_graphical(
                self.sample, rho, self.estimate, self.slopes, stretch, job.stop
            )
            if (
                np.isnan(change) and self.stretch > 1
            ):  # overshooting can leave a nearly singular estimate indefinite
                self.stretch = 1.0
                self._restart()
                return self._converge(rho, tolerance)
            require_converged(change)
            if change <= tolerance:
                break
        left = self.estimate.diagonal() - np.einsum("ij,ij->i", self.estimate, self.slopes)
        precision = (np.eye(len(left)) - self.slopes) / left[:, None]
        return (precision + precision.T) / 2

    def _kkt_gap(self, precision: Array, rho: float) -> float:
        try:
            gap = inverse(precision) - self.sample
        except np.linalg.LinAlgError:
            return np.inf
        signs = np.sign(precision) - np.eye(len(gap))
        misses = np.where(precision == 0, np.abs(gap) - rho, np.abs(gap - rho * signs))
        spread = np.sqrt(self.sample.diagonal())
        return float((misses / np.outer(spread, spread)).max())

    def scores(self, rho: float) -> Array:
        """Roughly Θ̂1."""
        return self._converge(rho, _TUNING_TOLERANCE) @ (1 / self.scale) / self.scale

    def precision(self, rho: float) -> Array:
        """Θ̂ in the returns' units, after checking its KKT conditions."""
        tolerance = KKT_TOLERANCE / 20
        for _ in range(5):
            precision = self._converge(rho, tolerance)
            if self._kkt_gap(precision, rho) <= KKT_TOLERANCE:
                return precision / np.outer(self.scale, self.scale)
            tolerance /= 10
        raise ConvergenceError(
            f"The graphical lasso cannot meet its optimality conditions to {KKT_TOLERANCE:g} at "
            f"ρ = {rho:g}: the estimate is nearly singular. Raise rho."
        )


@interruptible
def graphical_lasso(
    returns: Data, rho: float | None = None, *, standardize: bool = True
) -> GraphicalPortfolio:
    r"""Maximise :math:`\log\det\Theta - \operatorname{tr} S\Theta - \rho\sum_{i \ne
    j}\lvert\Theta_{ij}\rvert`, and hold :math:`w \propto \hat\Theta\mathbf 1`.

    The maximiser :math:`\hat\Theta` is a sparse estimate of the inverse covariance matrix.

    Parameters
    ----------
    returns : DataFrame or array, T × N
        One row for each date, with N up to 10,000. N may exceed T.
    rho : float, optional
        ρ. By default it is chosen from `returns` alone, as λ is in `sparse_hedge`.
    standardize : bool
        Whether ρ applies to the correlations, so that ρ ≥ 1 leaves :math:`\hat\Theta` diagonal,
        or to S itself.

    Returns
    -------
    GraphicalPortfolio

    Raises
    ------
    ValueError
        If an asset is constant, duplicated or has gaps, or the optimality conditions cannot be met
        to :math:`10^{-8}`.

    Examples
    --------
    >>> import lecturelib as ll
    >>> portfolio = ll.graphical_lasso(ll.load_industries(47).iloc[-120:])
    >>> round(portfolio.rho, 3), round(portfolio.leverage, 1)
    (0.177, 2.0)
    """
    table, validation = as_returns(returns), None
    if rho is not None and as_number(rho, "rho") == 0:
        precision = solve_covariance(table, np.eye(len(table.columns)))
    else:
        require_tunable(table, rho)
        with own_threads(rho is None):
            graph = _Graph(checked_moments(table), standardize)
            if rho is None:
                heaviest = graph.sample.diagonal().mean()
                rho, validation = choose_penalty(
                    table, lambda fold: _Graph(fold, standardize).scores, heaviest
                )
                validation = validation.rename_axis("rho")
            precision = graph.precision(float(rho))
    weights = by_asset(precision.sum(axis=1) / precision.sum(), table)
    return GraphicalPortfolio(
        f"Graphical lasso with ρ = {rho:.4g}",
        weights,
        by_pair(precision, table),
        float(rho),
        validation,
    )


def sparse_precision(S: Array, rho: float) -> Array:
    """The graphical lasso's Θ̂ for any covariance matrix, without scaling."""
    scale = np.sqrt(S.diagonal())
    moments = Moments(0, scale, S / np.outer(scale, scale))
    return _Graph(moments, standardize=False).precision(rho) if rho else np.linalg.inv(S)
