"""Generalised least squares: whiten, then run OLS."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.linalg import solve_triangular

from lecturelib._inputs import (
    Array,
    Data,
    as_regression,
    as_square,
    as_table,
    is_labelled,
    match_rows,
)
from lecturelib._workers import interruptible
from lecturelib.regression.design import design_matrix
from lecturelib.regression.least_squares import OLSFit, fit_design
from lecturelib.regression.testable import TestableFit


@dataclass(frozen=True, repr=False, eq=False)
class GLSFit(TestableFit):
    """The result of `gls`. Residuals are in y's units; `whitened` is the OLS fit behind its tests."""

    #: The `OLSFit` of :math:`L^{-1}y` on :math:`L^{-1}X`, where :math:`LL' = \Omega`.
    whitened: OLSFit

    @property
    def df(self) -> int:
        """The residual degrees of freedom, n − k."""
        return self.whitened.df

    @property
    def sigma2(self) -> float:
        r"""The unbiased estimate of :math:`\sigma^2` in the errors' covariance :math:`\sigma^2\Omega`."""
        return self.whitened.sigma2

    @property
    def _cov(self) -> Array:
        return self.whitened._cov

    @property
    def _test_cov(self) -> Array:
        return self.whitened._test_cov

    def _caption(self) -> str:
        return f"GLS, n = {len(self._y)}, k = {len(self._beta)}, s² = {self.sigma2:.4g}"


@interruptible
def gls(X: Data, y: Data, omega: Data, *, intercept: bool = True) -> GLSFit:
    r"""Minimise :math:`(y - X\beta)'\Omega^{-1}(y - X\beta)`, which gives the best linear unbiased
    estimate when the errors have covariance :math:`\sigma^2\Omega`.

    Parameters
    ----------
    X, y, intercept
        As for `ols`.
    omega : n × n matrix, or n variances
        Ω, known up to scale. A vector is its diagonal, which gives weighted least squares.

    Returns
    -------
    GLSFit

    Examples
    --------
    >>> import lecturelib as ll
    >>> firms = ll.load_firms().dropna()
    >>> fit = ll.gls(firms[["sales"]], firms["profits"], omega=firms["assets"])
    >>> fit.coef.round(3).to_dict()
    {'intercept': 0.103, 'sales': 0.021}
    """
    regressors, response = as_regression(X, y)
    design = design_matrix(regressors, intercept)
    matrix = _as_omega(omega, design.index, by_label=is_labelled(X) or is_labelled(y))
    white = _whiten(np.column_stack([design.values, response]), matrix)
    fit = fit_design(design._replace(values=white[:, :-1]), white[:, -1])
    beta = fit.coef.to_numpy()
    return GLSFit(design, response.copy(), beta, intercept, fit)


def _as_omega(omega: Data, index: pd.Index, by_label: bool) -> Array:
    table, n = as_table(omega, "omega", prefix="omega"), len(index)
    if table.values.shape not in ((n, 1), (n, n)):
        raise ValueError(f"omega has shape {table.values.shape}. Pass {n} variances or {n} × {n}.")
    if not (by_label and is_labelled(omega)):
        return table.values
    if table.values.shape[1] == 1:
        return match_rows(table, index, "omega", "X")
    return as_square(omega, index, "omega", "X")


def _whiten(data: Array, omega: Array) -> Array:
    refusal = "omega must be symmetric and positive definite, with every variance above zero."
    if omega.shape[1] == 1:
        if omega.min() <= 0:
            raise ValueError(refusal)
        return data / np.sqrt(omega)
    if np.abs(omega - omega.T).max() > 1e-10 * np.abs(omega).max():
        raise ValueError(refusal)
    try:
        return solve_triangular(np.linalg.cholesky(omega), data, lower=True)
    except np.linalg.LinAlgError:
        raise ValueError(refusal) from None
