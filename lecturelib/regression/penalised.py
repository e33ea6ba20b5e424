"""What ridge, the lasso and the elastic net share: scaling, solving, and their results."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.linalg import lapack

from lecturelib._inputs import Array, Data, Table, as_regression, require_varying
from lecturelib._results import Result
from lecturelib._workers import job
from lecturelib.regression.design import RANK_TOLERANCE, design_matrix
from lecturelib.regression.least_squares import fit_design
from lecturelib.regression.linear_fit import LinearFit
from lecturelib.solver import KKT_TOLERANCE, ConvergenceError

# The solver holds the k × k Gram matrix.
MAX_REGRESSORS = 10_000
# The usual SVD loses the short columns' digits when lengths differ by more than this.
_UNEVEN = 1e5
# How many of many columns to fit at first.
_FIRST_TRY = 40


class Scaled(NamedTuple):
    """A regression as the penalty sees it: centred, and with X's columns divided by `scale`."""

    centred: Array
    y: Array
    x_mean: Array
    y_mean: float
    scale: Array
    spread: Array

    @property
    def X(self) -> Array:
        """The scaled regressors."""
        return self.centred / self.scale

    def restore(self, slopes: Array) -> Array:
        """Rows of slopes on the scaled data, as rows of (intercept, slopes) in the original units."""
        slopes = slopes / self.scale
        return np.column_stack([self.y_mean - slopes @ self.x_mean, slopes])


def require_width(k: int) -> None:
    """Refuse more regressors than the solver can hold."""
    if not 0 < k <= MAX_REGRESSORS:
        raise ValueError(f"X has {k:,} columns. Pass between 1 and {MAX_REGRESSORS:,}.")


def as_penalised(X: Data, y: Data) -> tuple[Table, Array]:
    """Check the data of a penalised regression. Dependent columns are welcome here."""
    regressors, response = as_regression(X, y)
    require_width(len(regressors.columns))
    require_varying(regressors)
    return regressors, response


def as_lams(lams: Data) -> Array:
    """Check a list of penalties."""
    grid = np.array(lams, dtype=float).ravel()
    if not (len(grid) and np.isfinite(grid).all() and grid.min() >= 0):
        raise ValueError("lams must hold one or more finite penalties, each at least 0.")
    return grid


def scaled(X: Array, y: Array, standardize: bool) -> Scaled:
    """Centre the data and, if `standardize`, give each column of X variance one (divisor n)."""
    x_mean, y_mean = np.ones(len(X)) @ X / len(X), float(y.mean())
    centred = X - x_mean
    spread = np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(X))
    # A rare dummy can be constant within one fold or window. It then has nothing to say.
    constant = spread <= 1e-13 * np.abs(x_mean)
    centred[:, constant] = 0.0
    scale = np.where(constant | (not standardize), 1.0, spread)
    return Scaled(centred, y - y_mean, x_mean, y_mean, scale, spread)


def singular_values(X: Array) -> tuple[Array, Array, Array]:
    """U, d and V′ in X = U diag(d) V′, without the directions in which X is zero."""
    lengths = np.sqrt(np.einsum("ij,ij->j", X, X))
    if lengths.max() <= _UNEVEN * lengths[lengths > 0].min(initial=np.inf):
        U, d, Vt = np.linalg.svd(X, full_matrices=False)
    elif len(X) >= X.shape[1]:
        U, d, Vt = _jacobi_svd(X)
    else:
        V, d, Ut = _jacobi_svd(X.T)
        U, Vt = Ut.T, V.T
    # A direction is zero if its columns cancel, however short they are beside the others.
    keep = d > RANK_TOLERANCE * np.linalg.norm(Vt * lengths, axis=1)
    return U[:, keep], d[keep], Vt[keep]


def _jacobi_svd(X: Array) -> tuple[Array, Array, Array]:
    """Slower than the usual SVD, but as accurate for a ratio as for the dollars beside it."""
    d, U, V, scale, _, _ = lapack.dgejsv(X, joba=2, jobr=0, jobp=0)
    return U, d * scale[0] / scale[1], V.T


def split_penalty(lam: Array | float, alpha: float) -> tuple[Array, Array]:
    """The kernel's l1 = λα/2 and l2 = λ(1 − α)."""
    return np.multiply(lam, alpha / 2), np.multiply(lam, 1 - alpha)


def require_converged(values: Array | float) -> None:
    """Raise if the kernel reported a failure."""
    if np.isnan(values).any():
        raise ConvergenceError(
            f"No solution meets the optimality conditions to {KKT_TOLERANCE:g}: the penalty is too "
            "light for columns this close to dependent. Raise it, or drop near-duplicate columns."
        )


def solve_slopes(data: Scaled, lams: Array, alpha: float) -> Array:
    """The slopes on the scaled data, a row for each positive λ."""
    if alpha == 0:
        U, d, Vt = singular_values(data.X)
        return (d / (d**2 + lams[:, None]) * (data.y @ U)) @ Vt
    (n, k), target = data.centred.shape, data.y @ data.centred / data.scale
    if k > 2 * _FIRST_TRY and (len(lams) == 1 or k > 2 * n):
        return _solve_on_few(data, target, lams, alpha)
    return _solve_on(data, slice(None), target, lams, alpha)


def _solve_on(data: Scaled, columns: Any, target: Array, lams: Array, alpha: float) -> Array:
    X, shrink = data.centred[:, columns], 1 / data.scale[columns]
    gram = X.T @ X
    gram *= shrink
    gram *= shrink[:, None]
    return solve_gram(gram, target[columns], np.sqrt(data.y @ data.y), lams, alpha)


def _solve_on_few(data: Scaled, target: Array, lams: Array, alpha: float) -> Array:
    """Fit only the likeliest columns, again and again, until none left out breaks its KKT bound.

    Where most slopes stay zero, this saves forming most of X′X.
    """
    slopes, l1s = np.zeros((len(lams), len(target))), split_penalty(lams, alpha)[0]
    unsolved, promise, count = np.arange(len(lams)), np.abs(target), _FIRST_TRY
    while 2 * count < len(target):
        columns = np.sort(np.argpartition(-promise, count)[:count])
        found = _solve_on(data, columns, target, lams[unsolved], alpha)
        residuals = data.y - (found / data.scale[columns]) @ data.centred[:, columns].T
        ratios = np.abs(residuals @ data.centred)
        ratios /= data.scale
        ratios /= l1s[unsolved, None]
        promise = ratios.max(axis=0)
        ratios[:, columns] = 0
        solved = ratios.max(axis=1) <= 1
        slopes[np.ix_(unsolved[solved], columns)] = found[solved]
        if solved.all():
            return slopes
        unsolved, used = unsolved[~solved], columns[found[~solved].any(axis=0)]
        promise[used] = np.inf
        count = int(max(2.5 * len(used), 1.3 * count))
    slopes[unsolved] = _solve_on(data, slice(None), target, lams[unsolved], alpha)
    return slopes


def solve_gram(gram: Array, target: Array, norm_y: float, lams: Array, alpha: float) -> Array:
    """The slopes from X′X, X′y and ‖y‖ alone, a row for each positive λ."""
    from lecturelib.solver import kernel

    order = np.argsort(-lams)
    l1s, l2s = split_penalty(lams[order], alpha)
    slopes = np.empty((len(lams), len(gram)))
    slopes[order] = kernel.solve_path(gram, target, norm_y, l1s, l2s, job.stop)
    require_converged(slopes)
    return slopes


def solve_coefs(regressors: Table, y: Array, data: Scaled, lams: Array, alpha: float) -> Array:
    """The intercept and slopes in the original units, a row for each λ. λ = 0 is OLS."""
    if lams.all():
        return data.restore(solve_slopes(data, lams, alpha))
    coefs = np.tile(fit_design(design_matrix(regressors, True), y).coef, (len(lams), 1))
    if lams.any():
        coefs[lams > 0] = data.restore(solve_slopes(data, lams[lams > 0], alpha))
    return coefs


def default_lams(data: Scaled, alpha: float) -> Array:
    """100 penalties, evenly spaced in logs, from one that leaves no slope down to nearly OLS."""
    n, k = data.centred.shape
    if alpha == 0:
        return n * np.sum((data.spread / data.scale) ** 2) / k * np.geomspace(1e3, 1e-5, 100)
    lasso_max = 2 * np.abs(data.y @ data.centred / data.scale).max() or 1.0
    return np.geomspace(lasso_max / alpha, lasso_max * (1e-4 if n > k + 1 else 1e-2), 100)


def method_name(alpha: float) -> str:
    """What the penalty with this mix is called."""
    return {0.0: "Ridge", 1.0: "Lasso"}.get(alpha, f"Elastic net (α = {alpha:g})")


@dataclass(frozen=True, repr=False, eq=False)
class PenalisedFit(LinearFit):
    """The result of `lasso` and `elastic_net`."""

    #: The penalty λ.
    lam: float
    #: The mix α, from 0 (ridge) to 1 (lasso).
    alpha: float
    #: Whether the penalty applied to standardised columns.
    standardize: bool

    @property
    def active(self) -> pd.Index:
        """The regressors whose coefficients are not zero."""
        return self._design.columns[1:][self._beta[1:] != 0]

    @property
    def effective_df(self) -> float:
        """The degrees of freedom used, counting the intercept. For the lasso, 1 + the active slopes."""
        data = scaled(self._design.values[:, 1:], self._y, self.standardize)
        active = data.X[:, self._beta[1:] != 0]
        squares = singular_values(active)[1] ** 2 if active.size else np.empty(0)
        return 1 + float(np.sum(squares / (squares + self.lam * (1 - self.alpha))))

    def summary(self) -> pd.DataFrame:
        """The coefficients, and the effect of one standard deviation of each regressor."""
        effect = self._beta * self._design.values.std(axis=0)
        effect[0] = np.nan
        return pd.DataFrame({"coef": self.coef, "per standard deviation": effect})

    def _caption(self) -> str:
        return (
            f"{method_name(self.alpha)}, λ = {self.lam:.4g}, n = {len(self._y)}, "
            f"{len(self.active)} of {len(self._beta) - 1} slopes active"
        )


@dataclass(frozen=True, repr=False, eq=False)
class Path(Result):
    """The result of `elastic_net_path`."""

    #: The penalties.
    lams: Array
    #: A row of coefficients for each penalty, in X's own units.
    coefs: pd.DataFrame
    #: The mix α, from 0 (ridge) to 1 (lasso).
    alpha: float
    #: The standard deviation of each regressor.
    scales: Array

    @property
    def active(self) -> pd.Series:
        """The number of non-zero slopes at each λ."""
        return (self.coefs.iloc[:, 1:] != 0).sum(axis=1).rename("active")

    def summary(self) -> pd.DataFrame:
        """The coefficients at about ten of the penalties."""
        return self.coefs.iloc[:: max(len(self.lams) // 9, 1)]

    def _caption(self) -> str:
        return f"{method_name(self.alpha)} path, {len(self.lams)} values of λ"
