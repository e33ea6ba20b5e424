"""Minimum variance on a structured or shrunk covariance matrix."""

from dataclasses import dataclass
from numbers import Integral

import numpy as np
import pandas as pd
from scipy.linalg import cho_solve

from lecturelib._inputs import (
    Array,
    Data,
    Table,
    as_count,
    is_labelled,
    listing,
)
from lecturelib._returns import as_returns, factor_returns
from lecturelib._workers import interruptible
from lecturelib.portfolio.moments import Moments, by_asset, by_pair, checked_moments
from lecturelib.portfolio.rules import Portfolio
from lecturelib.regression.design import require_full_rank

TARGETS = ("identity", "market")


@dataclass(frozen=True, repr=False, eq=False)
class CovariancePortfolio(Portfolio):
    """The minimum-variance portfolio of an estimated `covariance` matrix."""

    #: The estimated covariance matrix, for one period and in the returns' own units.
    covariance: pd.DataFrame

    @property
    def precision(self) -> pd.DataFrame:
        """The inverse of `covariance`."""
        return pd.DataFrame(np.linalg.inv(self.covariance), *self.covariance.axes)


@dataclass(frozen=True, repr=False, eq=False)
class ShrunkPortfolio(CovariancePortfolio):
    """The result of `ledoit_wolf`."""

    #: The weight :math:`s` on the target, from 0 to 1.
    shrinkage: float


@dataclass(frozen=True, repr=False, eq=False)
class FactorPortfolio(CovariancePortfolio):
    """The result of `factor_model`."""

    #: The slopes B, with a row for each asset, and a column for each factor.
    loadings: pd.DataFrame
    #: The variance of each asset that the factors leave, the diagonal of D.
    residual_variance: pd.Series


def least_variance(covariance: Array, table: Table) -> tuple[pd.Series, pd.DataFrame]:
    """The weights Σ̂⁻¹1/1′Σ̂⁻¹1, and Σ̂ with its labels."""
    try:
        scores = cho_solve((np.linalg.cholesky(covariance), True), np.ones(len(covariance)))
    except np.linalg.LinAlgError:
        raise ValueError(
            f"The estimated covariance matrix is singular with these {len(table.index)} dates. Use "
            "more dates, or drop an asset that is a combination of the others."
        ) from None
    return by_asset(scores / scores.sum(), table), by_pair(covariance, table)


def _moments(table: Table, least: int) -> Moments:
    if len(table.values) < least:
        raise ValueError(
            f"Estimating the shrinkage needs {least} or more dates; T = {len(table.values)}."
        )
    return checked_moments(table)


def _towards_market(Z: Array, S: Array) -> tuple[Array, float]:
    """The one-factor target F, and Ledoit and Wolf's (2003) s = (π − ρ)/(Tγ), for demeaned Z."""
    T, market = len(Z), Z.mean(axis=1)
    variance = market @ market / T
    if variance <= 1e-20 * S.diagonal().mean():
        raise ValueError(
            "The assets' mean return never varies, so it is no market. Use target='identity'."
        )
    beta = market @ Z / (T * variance)
    F = variance * np.outer(beta, beta)
    np.fill_diagonal(F, S.diagonal())
    squares, exposure = Z**2, Z @ beta
    noise = np.mean(squares.sum(axis=1) ** 2) - np.sum(S**2)
    # Each date's influence on the entries of F off the diagonal, times its influence on those of S.
    shared = 2 * market * (squares.sum(axis=1) * exposure - Z**3 @ beta)
    shared -= market**2 * (exposure**2 - squares @ beta**2)
    covaried = shared.mean() + np.mean(np.sum(squares**2, axis=1)) - np.sum(F * S)
    distance = np.sum((F - S) ** 2)
    return F, float(np.clip((noise - covaried) / (T * distance), 0, 1)) if distance else 0.0


@interruptible
def ledoit_wolf(returns: Data, *, target: str = "identity") -> ShrunkPortfolio:
    """Minimum variance on :math:`(1 - s)S + sF`, with s estimated to minimise the matrix's squared error.

    Parameters
    ----------
    returns : DataFrame or array, T × N
        One row for each date, in any units. N may exceed T.
    target : {"identity", "market"}
        F is either the mean variance times I (Ledoit and Wolf, 2004), or the covariance matrix of
        `factor_model` with the assets' mean return as its one factor (Ledoit and Wolf, 2003).

    Returns
    -------
    ShrunkPortfolio

    Examples
    --------
    >>> import lecturelib as ll
    >>> returns = ll.load_industries(47).iloc[-60:]
    >>> round(ll.ledoit_wolf(returns, target="market").shrinkage, 2)
    0.35
    """
    if target not in TARGETS:
        raise ValueError(f"target must be one of {listing(TARGETS)}; got {target!r}.")
    table = as_returns(returns)
    S = _moments(table, 3).covariance
    T, Z = len(table.values), table.values - table.values.mean(axis=0)
    if target == "market":
        F, s = _towards_market(Z, S)
    else:
        F = S.diagonal().mean() * np.eye(len(S))
        noise = (np.mean(np.einsum("ti,ti->t", Z, Z) ** 2) - np.sum(S**2)) / T
        distance = np.sum((F - S) ** 2)
        s = float(np.clip(noise / distance, 0, 1)) if distance else 0.0
    name = f"Ledoit–Wolf{' towards the market' * (target == 'market')} with s = {s:.3f}"
    return ShrunkPortfolio(name, *least_variance((1 - s) * S + s * F, table), s)


def shrunk_eigenvalues(sample: Array, n: int) -> Array:
    """Quadratic-inverse shrinkage of rising eigenvalues, from a sample with n degrees of freedom."""
    N = len(sample)
    c, rank = N / n, min(int(np.sum(sample > 1e-10 * sample[-1])), n)
    x = 1 / sample[N - rank :]
    width = (min(c, 1 / c) ** 2 / N) ** 0.35
    # The real part draws each inverse eigenvalue towards its neighbours; the other is their density.
    attraction = np.mean(x / (x * (1 - 1j * width) - x[:, None]), axis=1)
    shrunk = 1 / (x * np.abs(max(1 - c, 0) + min(c, 1) * attraction) ** 2)
    # With T ≤ N the sample says nothing of some directions. Otherwise they are exact dependence.
    null = 1 / ((c - 1) * x.mean()) if c > 1 else shrunk.min()
    shrunk = np.r_[np.full(N - rank, null), shrunk]
    return shrunk * sample.sum() / shrunk.sum()


def nonlinear_covariance(table: Table) -> Array:
    """S, with the eigenvalues of its correlation matrix shrunk."""
    moments = _moments(table, 10)
    sample, directions = np.linalg.eigh(moments.correlation)
    root = directions * np.sqrt(shrunk_eigenvalues(sample, moments.T - 1)) * moments.scale[:, None]
    return root @ root.T


@interruptible
def nonlinear_shrinkage(returns: Data) -> CovariancePortfolio:
    """Minimum variance after moving each eigenvalue of the correlation matrix by its own amount.

    This is the quadratic-inverse shrinkage of Ledoit and Wolf (2022). It keeps the eigenvectors
    and the trace, and has nothing to tune.

    Parameters
    ----------
    returns : DataFrame or array, T × N
        One row for each of 10 or more dates, in any units. N may exceed T.

    Returns
    -------
    CovariancePortfolio

    Examples
    --------
    >>> import lecturelib as ll
    >>> ll.nonlinear_shrinkage(ll.load_industries(47).iloc[-60:]).covariance.shape
    (47, 47)
    """
    table = as_returns(returns)
    return CovariancePortfolio(
        "Non-linear shrinkage", *least_variance(nonlinear_covariance(table), table)
    )


def _factors(factors: Data | int | None, table: Table, labelled: bool) -> Table:
    T, N = table.values.shape
    if factors is None:
        return Table(table.values.mean(axis=1, keepdims=True), table.index, pd.Index(["market"]))
    if isinstance(factors, Integral):
        if (count := as_count(factors, "factors")) >= min(N, T - 1):
            raise ValueError(
                f"{count} components leave no residual risk with T = {T}, N = {N}. Use fewer."
            )
        Z = table.values - table.values.mean(axis=0)
        directions = np.linalg.svd(Z, full_matrices=False)[2][:count]
        directions *= np.where(directions.sum(axis=1, keepdims=True) < 0, -1, 1)
        return Table(
            Z @ directions.T, table.index, pd.Index([f"component {k + 1}" for k in range(count)])
        )
    return factor_returns(factors, table, labelled)


@interruptible
def factor_model(returns: Data, factors: Data | int | None = None) -> FactorPortfolio:
    r"""Minimum variance on :math:`B\Omega B' + D`, from regressing each asset on a few factors.

    B holds the slopes, Ω is the factors' covariance matrix, and the diagonal D holds the residual
    variances, all with divisor T.

    Parameters
    ----------
    returns : DataFrame or array, T × N
        One row for each date. N may exceed T.
    factors : DataFrame, Series or int, optional
        The factors' returns, of which only the dates of `returns` are used; or a number of
        principal components. By default the one factor is the assets' mean return.

    Returns
    -------
    FactorPortfolio

    Examples
    --------
    >>> import lecturelib as ll
    >>> three = ll.load_factors()[["Mkt-RF", "SMB", "HML"]]
    >>> ll.factor_model(ll.load_industries().iloc[-60:], three).loadings.shape
    (12, 3)
    """
    table = as_returns(returns)
    variances, common = (
        checked_moments(table).scale ** 2,
        _factors(factors, table, is_labelled(returns)),
    )
    T, K = common.values.shape
    if T <= K + 1:
        raise ValueError(f"{K} factors need more than {K + 1} dates; T = {T}. Use fewer factors.")
    basis, triangle = np.linalg.qr(common.values - common.values.mean(axis=0))
    require_full_rank(triangle, common.columns, tolerance=1e-9)
    explained = basis.T @ (table.values - table.values.mean(axis=0))
    left = np.maximum(variances - np.sum(explained**2, axis=0) / T, 0)
    loadings = pd.DataFrame(np.linalg.solve(triangle, explained).T, table.columns, common.columns)
    return FactorPortfolio(
        f"Factor model on {listing(common.columns, 3)}",
        *least_variance(explained.T @ explained / T + np.diag(left), table),
        loadings,
        by_asset(left, table, "residual variance"),
    )
