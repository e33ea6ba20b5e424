"""Ridge regression, and its exact moments."""

from dataclasses import dataclass
from typing import cast

import numpy as np
import pandas as pd

from lecturelib._inputs import Data, as_number, as_table, as_vector
from lecturelib._results import Result
from lecturelib._workers import interruptible
from lecturelib.regression.elastic import elastic_net, elastic_net_path
from lecturelib.regression.penalised import (
    singular_values,
)
from lecturelib.regression.ridge_fit import RidgeFit, RidgePath


@dataclass(frozen=True, repr=False, eq=False)
class RidgeMoments(Result):
    """The result of `ridge_moments`."""

    #: The bias of each coefficient.
    bias: pd.Series
    #: Their covariance matrix.
    cov: pd.DataFrame

    @property
    def mse(self) -> float:
        r""":math:`\mathrm E\lVert\hat\beta - \beta\rVert^2`, the squared bias plus the trace of the covariance."""
        return float(self.bias @ self.bias + np.trace(self.cov))

    def summary(self) -> pd.DataFrame:
        """The bias and variance of each coefficient."""
        return pd.DataFrame({"bias": self.bias, "variance": np.diag(self.cov)})

    def _caption(self) -> str:
        return f"Exact moments of ridge given X, total mean squared error {self.mse:.4g}"


def ridge(X: Data, y: Data, lam: float, *, standardize: bool = True) -> RidgeFit:
    r"""Minimise :math:`\lVert y - a - X\beta\rVert^2 + \lambda\lVert\beta\rVert_2^2`. The arguments
    are those of `elastic_net`.

    Returns
    -------
    RidgeFit

    Examples
    --------
    >>> import lecturelib as ll
    >>> data = ll.load_diabetes()
    >>> X, y = data.drop(columns="target"), data["target"]
    >>> round(ll.ridge(X, y, lam=100).effective_df, 2)
    7.59
    """
    return cast(RidgeFit, elastic_net(X, y, lam, 0.0, standardize=standardize))


def ridge_path(
    X: Data, y: Data, *, lams: Data | None = None, standardize: bool = True
) -> RidgePath:
    """`ridge` at many penalties, with effective degrees of freedom, leave-one-out error and GCV.

    `lams` lists the penalties. By default there are 100, from :math:`10^3 n` down to
    :math:`10^{-5} n`, times the columns' mean variance if they are not standardised.
    The leave-one-out shortcut keeps λ and one scaling of X, the full sample's, for all n refits.

    Returns
    -------
    RidgePath

    Examples
    --------
    >>> import lecturelib as ll
    >>> data = ll.load_diabetes()
    >>> X, y = data.drop(columns="target"), data["target"]
    >>> round(float(ll.ridge_path(X, y).loo.min()))
    3000
    """
    return cast(RidgePath, elastic_net_path(X, y, 0.0, lams=lams, standardize=standardize))


@interruptible
def ridge_moments(X: Data, beta: Data, lam: float, *, sigma2: float = 1.0) -> RidgeMoments:
    r"""The exact bias :math:`-\lambda A\beta` and covariance :math:`\sigma^2 AX'XA` of ridge, where
    :math:`A = (X'X + \lambda I)^{-1}`.

    `beta` holds the true coefficients, and `sigma2` is the variance of the errors. X is taken as
    given: it is not centred or scaled, and no constant is added.

    Returns
    -------
    RidgeMoments

    Examples
    --------
    >>> import lecturelib as ll
    >>> moments = ll.ridge_moments([-1, -1, 1, 1], beta=[2], lam=4)
    >>> moments.bias.round(4).tolist(), round(moments.mse, 4)
    ([-1.0], 1.0625)
    """
    table, lam = as_table(X, "X"), as_number(lam, "lam")
    truth = as_vector(beta, table.columns, "beta")
    _, d, Vt = singular_values(table.values)
    if lam == 0 and len(d) < len(truth):
        raise ValueError("X′X is singular, so λ = 0 has no unique estimate. Use a positive lam.")
    bias = (d**2 / (d**2 + lam) * (Vt @ truth)) @ Vt - truth
    cov = as_number(sigma2, "sigma2") * (Vt.T * (d / (d**2 + lam)) ** 2) @ Vt
    return RidgeMoments(
        pd.Series(bias, table.columns, name="bias"), pd.DataFrame(cov, table.columns, table.columns)
    )
