"""Ordinary least squares, by QR."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.linalg import lapack, solve_triangular

from lecturelib._calendar import as_dates, time_order
from lecturelib._inputs import (
    Array,
    Data,
    Table,
    as_count,
    as_regression,
    as_table,
    is_labelled,
    label,
    listing,
    match_rows,
    require_unique,
)
from lecturelib._workers import interruptible
from lecturelib.regression import inference
from lecturelib.regression.design import design_matrix, require_full_rank, triangular_factor
from lecturelib.regression.testable import TestableFit

# A difference this small, relative to the terms that made it, is rounding error.
_ROUNDING = 1e-14


@dataclass(frozen=True, repr=False, eq=False)
class OLSFit(TestableFit):
    """The result of `ols`. Each statistic is computed when it is first asked for."""

    _factor: Array
    #: The kind of standard errors, as named in `ols`.
    errors: str
    #: The lags of HAC errors, and otherwise 0.
    lags: int
    _groups: Array | None = None

    @property
    def df(self) -> int:
        """The residual degrees of freedom, n − k."""
        return len(self._y) - len(self._beta)

    @property
    def test_df(self) -> int:
        """The degrees of freedom of tests and intervals, n − k or G − 1 for G clusters."""
        return self.df if self._groups is None else int(self._groups.max())

    @property
    def sigma2(self) -> float:
        r"""The unbiased estimate of the error variance, :math:`s^2 = \mathrm{RSS}/(n - k)`."""
        return self.rss / self.df

    @property
    def leverage(self) -> pd.Series:
        """The diagonal of the projection :math:`X(X'X)^{-1}X'`; it averages :math:`k/n`."""
        return pd.Series((self._basis**2).sum(axis=1), index=self._design.index, name="leverage")

    @cached_property
    def centred(self) -> bool:
        """Whether the columns of X can form a constant, so that `r2` is the usual centred one."""
        if self._intercept:
            return True
        return bool(np.allclose(self._basis @ self._basis.sum(axis=0), 1, rtol=0, atol=1e-7))

    @property
    def r2(self) -> float:
        r""":math:`R^2 = 1 - \mathrm{RSS}/\mathrm{TSS}`, where TSS sums the squares of y less its mean.

        Without a constant TSS is :math:`y'y`, which gives the uncentred :math:`R^2`.
        It is NaN when y leaves nothing to explain.
        """
        total = float(np.sum((self._y - self._y.mean() * self.centred) ** 2))
        return 1 - self.rss / total if total > _ROUNDING**2 * (self._y @ self._y) else np.nan

    @property
    def adjusted_r2(self) -> float:
        """:math:`1 - (1 - R^2)(n - 1)/(n - k)`, which charges for each regressor.

        Without a constant, n replaces n − 1.
        """
        return 1 - (1 - self.r2) * (len(self._y) - self.centred) / self.df

    @cached_property
    def _basis(self) -> Array:
        """Q in X = QR: orthonormal columns that span the same space as X."""
        return solve_triangular(self._factor, self._design.values.T, trans="T").T

    @cached_property
    def _test_cov(self) -> Array:
        """`cov`, or NaN if the residuals are only rounding error."""
        terms = np.sqrt(np.einsum("ij,ij->j", self._factor, self._factor)) @ np.abs(self._beta)
        return self._cov if self.rss > (_ROUNDING * terms) ** 2 else self._cov * np.nan

    @cached_property
    def _cov(self) -> Array:
        # X = QR turns the sandwich into R⁻¹ B R⁻ᵀ with B built from Q, so X′X is never formed.
        inverse = lapack.dtrtri(self._factor)[0]
        if self.errors == "classical":
            return self.sigma2 * inverse @ inverse.T
        scores = self._basis * self._adjusted_residuals()[:, None]
        if self._groups is not None:
            G, n = self.test_df + 1, len(self._y)
            scores = pd.DataFrame(scores).groupby(self._groups).sum().to_numpy()
            scores = scores * np.sqrt(G / (G - 1) * (n - 1) / self.df)
        scores = scores[time_order(self._design.index)] if self.lags else scores
        return inverse @ inference.long_run_sum(scores, self.lags) @ inverse.T

    def _adjusted_residuals(self) -> Array:
        if self.errors == "HC1":
            return self._residuals * np.sqrt(len(self._y) / self.df)
        power = inference.LEVERAGE_POWER.get(self.errors, 0)
        if not power:
            return self._residuals
        room = 1 - self.leverage
        if room.min() < 1e-10:
            raise ValueError(
                f"Row {label(room.idxmin())} has leverage 1, so {self.errors} divides by zero. "
                "Drop the row and the dummy that singles it out, or use errors='HC1'."
            )
        return self._residuals / room.to_numpy() ** (power / 2)

    def _caption(self) -> str:
        errors = {
            "HAC": f"HAC errors with {self.lags} lags",
            "cluster": f"errors clustered in {self.test_df + 1} groups",
        }.get(self.errors, f"{self.errors} errors")
        r2 = "R²" if self.centred else "uncentred R²"
        return (
            f"OLS, n = {len(self._y)}, k = {len(self._beta)}, {r2} = {self.r2:.4f}, "
            f"s² = {self.sigma2:.4g}, {errors}"
        )


def fit_design(
    design: Table, y: Array, *, intercept: bool = False, errors: str = "classical", lags: int = 0
) -> OLSFit:
    """Least squares on a checked design matrix, which already holds its constant if it has one."""
    n, k = design.values.shape
    if n <= k:
        raise ValueError(
            f"There are n = {n} rows for the k = {k} coefficients {listing(design.columns)}, so "
            "no degrees of freedom are left for s². Add rows, drop columns, or use ridge."
        )
    # Factoring [X y] leaves R in the first k columns and Q′y in the last.
    joint = triangular_factor(design.values, y[:, None])
    factor = joint[:k, :k]
    require_full_rank(factor, design.columns)
    beta = lapack.dtrtrs(factor, joint[:k, k])[0]
    return OLSFit(design, y.copy(), beta, intercept, factor, errors, lags)


@interruptible
def ols(
    X: Data,
    y: Data,
    *,
    intercept: bool = True,
    errors: str = "classical",
    lags: int | None = None,
    groups: Data | None = None,
) -> OLSFit:
    r"""Minimise :math:`\lVert y - X\beta\rVert^2`.

    Parameters
    ----------
    X : DataFrame or array, n rows
        The regressors, without a constant. An array's columns are named x1, x2, ….
    y : Series or array, n
        The response. When X and y both have row labels, rows are matched by label.
    intercept : bool
        Whether to add a constant.
    errors : {"classical", "HC0", "HC1", "HC2", "HC3", "HAC", "cluster"}
        How to estimate the covariance of :math:`\hat\beta`. The HC kinds allow heteroskedasticity.
        HAC (Newey–West) also allows autocorrelation, and takes the rows in the order of their
        dates, or else as given. "cluster" allows any correlation within each of `groups`.
    lags : int, optional
        Lags for HAC errors; :math:`\lfloor 4(n/100)^{2/9}\rfloor` by default.
    groups : Series or array, n, optional
        A label for each row, for clustered errors. With G groups the covariance is scaled by
        :math:`\frac{G}{G - 1}\cdot\frac{n - 1}{n - k}`, and tests have G − 1 degrees of freedom.

    Returns
    -------
    OLSFit

    Raises
    ------
    ValueError
        If a value is missing, the columns are dependent, or n ≤ k.

    Examples
    --------
    >>> import lecturelib as ll
    >>> data = ll.load_diabetes()
    >>> X, y = data.drop(columns="target"), data["target"]
    >>> fit = ll.ols(X[["bmi", "bp"]], y, errors="HC3")
    >>> fit.summary()[["coef", "stderr"]].round(2)
                 coef  stderr
    intercept -203.62   18.16
    bmi          8.52    0.72
    bp           1.38    0.24
    """
    regressors, response = as_regression(X, y)
    if errors not in inference.ERRORS:
        raise ValueError(f"errors must be one of {listing(inference.ERRORS)}; got {errors!r}.")
    if lags is None:
        lags = inference.default_lags(len(response)) if errors == "HAC" else 0
    elif errors != "HAC":
        raise ValueError("lags applies to HAC errors only. Pass errors='HAC' or leave lags out.")
    elif as_count(lags, "lags", low=0) >= len(response):
        raise ValueError(f"lags = {lags} reaches past the {len(response)} rows. Use fewer lags.")
    if lags and as_dates(regressors.index) is not None:
        require_unique(
            regressors.index,
            "HAC errors need one time series (for a panel, use errors='cluster'), but the dates",
        )
    design = design_matrix(regressors, intercept)
    if (errors == "cluster") != (groups is not None):
        raise ValueError("errors='cluster' and groups go together. Pass both or neither.")
    fit = fit_design(design, response, intercept=intercept, errors=errors, lags=lags)
    if groups is None:
        return fit
    return replace(
        fit, _groups=_group_numbers(groups, design.index, is_labelled(X) or is_labelled(y))
    )


def _group_numbers(groups: Data, index: pd.Index, by_label: bool) -> Array:
    if np.shape(groups) != (len(index),):
        raise ValueError(f"groups must hold one label for each of the {len(index)} rows.")
    labels = pd.Series(groups)
    codes = pd.factorize(labels)[0]
    if codes.min() < 0:
        raise ValueError(
            f"groups is missing in row {label(labels.index[codes.argmin()])}. Drop the row."
        )
    if codes.max() == 0:
        raise ValueError("groups holds one label only. Clustered errors need many groups.")
    if by_label and isinstance(groups, pd.Series):
        return match_rows(Table(codes, labels.index, index[:0]), index, "groups", "X")
    return codes


def leverage(X: Data, *, intercept: bool = True) -> pd.Series:
    """The diagonal of the projection :math:`X(X'X)^{-1}X'`, with a constant added if `intercept`.

    Returns
    -------
    Series
        One value for each row of X.

    Examples
    --------
    >>> import lecturelib as ll
    >>> data = ll.load_diabetes()
    >>> X, y = data.drop(columns="target"), data["target"]
    >>> ll.leverage(X).nlargest(2).round(3).to_dict()
    {322: 0.128, 353: 0.118}
    """
    design = design_matrix(as_table(X, "X"), intercept)
    return fit_design(design, np.zeros(len(design.values))).leverage
