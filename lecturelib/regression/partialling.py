"""The Frisch–Waugh–Lovell theorem as a computation."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lecturelib._inputs import Data, as_regression, listing
from lecturelib.regression.design import design_matrix
from lecturelib.regression.least_squares import OLSFit, fit_design


@dataclass(frozen=True, repr=False, eq=False)
class PartialFit(OLSFit):
    """The result of `fwl`: the regression of the cleared `y` on the cleared `X`.

    `r2` and `leverage` belong to this regression, and not to the full model.
    """

    _controls: int = 0

    @property
    def df(self) -> int:
        """The full model's residual degrees of freedom, n − k."""
        return super().df - self._controls

    @property
    def X(self) -> pd.DataFrame:
        """The kept regressors, cleared of the others."""
        return pd.DataFrame(*self._design)

    @property
    def y(self) -> pd.Series:
        """The response, cleared of the other regressors."""
        return pd.Series(self._y, self._design.index, name="y")

    def _caption(self) -> str:
        return "Partialled-out regression, with the full model's degrees of freedom"


def fwl(X: Data, y: Data, keep: str | Sequence[Hashable], *, intercept: bool = True) -> PartialFit:
    """Clear y and the columns in `keep` of all the other regressors, then regress.

    To clear a variable is to take its residuals on them. The other arguments are those of `ols`.
    The coefficients, residuals and classical standard errors equal those of ``ols(X, y)``.
    Plotting the result's `y` against its `X` gives the added-variable plot.

    Returns
    -------
    PartialFit

    Examples
    --------
    >>> import lecturelib as ll
    >>> data = ll.load_diabetes()
    >>> X, y = data.drop(columns="target"), data["target"]
    >>> ll.fwl(X, y, keep="bmi").coef.round(2).to_dict()
    {'bmi': 5.6}
    """
    regressors, response = as_regression(X, y)
    design = design_matrix(regressors, intercept)
    names = pd.Index([keep] if np.isscalar(keep) else keep)
    if names.empty or not names.isin(design.columns).all():
        raise ValueError(f"keep must name some of {listing(design.columns)}; got {keep!r}.")
    df = fit_design(design, response).df

    controls, _ = np.linalg.qr(design.values[:, ~design.columns.isin(names)])
    raw = np.column_stack([design.values[:, design.columns.get_indexer(names)], response])
    cleared = raw - controls @ (controls.T @ raw)
    fit = fit_design(design._replace(values=cleared[:, :-1], columns=names), cleared[:, -1])
    return PartialFit(**vars(fit), _controls=fit.df - df)
