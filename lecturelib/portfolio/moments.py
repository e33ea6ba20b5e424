"""Sample moments of checked returns, always with divisor T."""

from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.linalg import cho_solve, lapack

from lecturelib._inputs import (
    Array,
    Table,
    listing,
    require_varying,
)
from lecturelib._workers import LARGE_MATRIX, apart
from lecturelib.regression.design import require_full_rank, triangular_factor


class Moments(NamedTuple):
    """Standard deviations and correlations of T returns."""

    T: int
    scale: Array
    correlation: Array

    @property
    def covariance(self) -> Array:
        """S, with divisor T."""
        return self.correlation * np.outer(self.scale, self.scale)


def sample_moments(values: Array) -> Moments:
    """The moments of a T × N array whose columns vary."""
    centred = values - np.ones(len(values)) @ values / len(values)
    lengths = np.sqrt(np.einsum("ti,ti->i", centred, centred))
    centred /= lengths
    return Moments(len(values), lengths / np.sqrt(len(values)), centred.T @ centred)


def checked_moments(returns: Table) -> Moments:
    """The moments, after refusing a constant asset and an asset that repeats another."""
    require_varying(returns)
    moments = sample_moments(returns.values)
    twins = moments.correlation > 1 - 1e-12
    if np.count_nonzero(twins) > len(twins):
        pair = returns.columns[np.argwhere(np.triu(twins, 1))[0]]
        raise ValueError(
            f"{listing(pair)} are perfectly correlated over these {moments.T} dates, so one "
            "duplicates the other. Drop one of them."
        )
    return moments


def covariance_factor(returns: Table) -> Array:
    """The upper triangular U with U′U = S. Refuses a singular S, and says why it is singular."""
    T, N = returns.values.shape
    if T <= N:
        raise ValueError(
            f"S is singular with T = {T} dates for N = {N} assets: inverting it needs T > N. "
            "Use more dates, fewer assets, or a penalty (sparse_hedge, ledoit_wolf)."
        )
    require_varying(returns)
    factor = triangular_factor(returns.values - returns.values.mean(axis=0))
    require_full_rank(factor, returns.columns, tolerance=1e-9)
    return factor / np.sqrt(T)


def solve_covariance(returns: Table, vector: Array) -> Array:
    """S⁻¹ times a vector or matrix."""
    factor, large = covariance_factor(returns), vector.size > LARGE_MATRIX**2
    return apart(partial(cho_solve, check_finite=False), (factor, False), vector, large=large)


def _inverse(matrix: Array) -> Array:
    factor, failed = lapack.dpotrf(matrix)
    if failed:
        raise np.linalg.LinAlgError("The matrix is not positive definite.")
    upper = lapack.dpotri(factor, overwrite_c=True)[0]
    whole = upper + upper.T
    np.fill_diagonal(whole, upper.diagonal())
    return whole


def inverse(matrix: Array) -> Array:
    """The inverse of a pd matrix. Raises LinAlgError for any other."""
    return apart(_inverse, matrix, large=len(matrix) > LARGE_MATRIX)


def by_asset(values: Array, returns: Table, name: str = "weight") -> pd.Series:
    """Label one number for each asset."""
    return pd.Series(values, index=returns.columns, name=name)


def by_pair(values: Array, returns: Table) -> pd.DataFrame:
    """Label one number for each pair of assets."""
    return pd.DataFrame(values, index=returns.columns, columns=returns.columns, copy=False)
