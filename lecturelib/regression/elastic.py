"""The lasso and the elastic net."""

import numpy as np
import pandas as pd

from lecturelib._inputs import Data, as_number
from lecturelib._workers import interruptible
from lecturelib.regression.design import coefficient_names, design_matrix
from lecturelib.regression.penalised import (
    Path,
    PenalisedFit,
    as_lams,
    as_penalised,
    default_lams,
    scaled,
    solve_coefs,
)
from lecturelib.regression.ridge_fit import RidgeFit, RidgePath, hat_statistics


@interruptible
def elastic_net(
    X: Data, y: Data, lam: float, alpha: float, *, standardize: bool = True
) -> PenalisedFit:
    r"""Minimise :math:`\lVert y - a - X\beta\rVert^2 + \lambda\alpha\lVert\beta\rVert_1 + \lambda(1
    - \alpha)\lVert\beta\rVert_2^2`.

    The intercept a is not penalised.

    Parameters
    ----------
    X, y
        As for `ols`. X may have dependent columns, and more columns than rows (up to 10,000).
    lam : float
        λ ≥ 0. There is no ½ or 1/n in the objective; see `to_sklearn` for other conventions.
    alpha : float
        The mix, from 0 (ridge) to 1 (lasso).
    standardize : bool
        Whether the penalty applies to columns of X scaled to variance one (divisor n). y is never
        scaled, and the coefficients come back in X's own units either way.

    Returns
    -------
    PenalisedFit
        A RidgeFit if α = 0.

    Raises
    ------
    ValueError
        If a value is missing, a column is constant, or the optimality conditions cannot be met to
        :math:`10^{-8}`.

    Examples
    --------
    >>> import lecturelib as ll
    >>> data = ll.load_diabetes()
    >>> X, y = data.drop(columns="target"), data["target"]
    >>> fit = ll.elastic_net(X, y, lam=500, alpha=0.5)
    >>> fit.predict(X.head(2)).round(1).tolist()
    [188.2, 84.2]
    """
    regressors, response = as_penalised(X, y)
    lam, alpha = as_number(lam, "lam"), as_number(alpha, "alpha", high=1)
    data = scaled(regressors.values, response, standardize)
    (coef,) = solve_coefs(regressors, response, data, np.array([lam]), alpha)
    return (PenalisedFit if alpha else RidgeFit)(
        design_matrix(regressors, True), response.copy(), coef, True, lam, alpha, standardize
    )


def lasso(X: Data, y: Data, lam: float, *, standardize: bool = True) -> PenalisedFit:
    r"""Minimise :math:`\lVert y - a - X\beta\rVert^2 + \lambda\lVert\beta\rVert_1`. This is
    `elastic_net` with α = 1.

    Returns
    -------
    PenalisedFit

    Examples
    --------
    >>> import lecturelib as ll
    >>> data = ll.load_diabetes()
    >>> X, y = data.drop(columns="target"), data["target"]
    >>> list(ll.lasso(X, y, lam=10_000).active)
    ['bmi', 'bp', 's3', 's5']
    """
    return elastic_net(X, y, lam, 1.0, standardize=standardize)


@interruptible
def elastic_net_path(
    X: Data, y: Data, alpha: float, *, lams: Data | None = None, standardize: bool = True
) -> Path:
    """`elastic_net` at each of the penalties `lams`, in the order given.

    By default there are 100, from the lightest at which every slope is zero, downwards.
    With α = 0 they are those of `ridge_path`.

    Returns
    -------
    Path
        A RidgePath if α = 0.

    Examples
    --------
    >>> import lecturelib as ll
    >>> data = ll.load_diabetes()
    >>> X, y = data.drop(columns="target"), data["target"]
    >>> ll.elastic_net_path(X, y, alpha=1).active.iloc[::20].tolist()
    [0, 4, 7, 10, 10]
    """
    regressors, response = as_penalised(X, y)
    alpha = as_number(alpha, "alpha", high=1)
    data = scaled(regressors.values, response, standardize)
    grid = default_lams(data, alpha) if lams is None else as_lams(lams)
    coefs = solve_coefs(regressors, response, data, grid, alpha)
    table = pd.DataFrame(
        coefs, pd.Index(grid, name="lam"), coefficient_names(regressors.columns), copy=False
    )
    if alpha:
        return Path(grid, table, alpha, data.spread)
    df, errors, gcv = hat_statistics(data, grid)
    curves = {"effective_df": df, "loo": np.mean(errors**2, axis=1), "gcv": gcv}
    series = (pd.Series(values, table.index, name=name) for name, values in curves.items())
    return RidgePath(grid, table, alpha, data.spread, *series)
