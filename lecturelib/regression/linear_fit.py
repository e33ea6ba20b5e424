"""What every linear fit can do: name its coefficients and predict."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from lecturelib._inputs import Array, Data, Table, as_table, listing
from lecturelib._results import Result


@dataclass(frozen=True, repr=False, eq=False)
class LinearFit(Result):
    """Coefficients of a linear model, with the data that they were fitted to."""

    _design: Table
    _y: Array
    _beta: Array
    _intercept: bool

    @property
    def coef(self) -> pd.Series:
        """The coefficients in X's own units, ``"intercept"`` first."""
        return self._by_regressor(self._beta, "coef")

    @property
    def residuals(self) -> pd.Series:
        r""":math:`\hat u = y - X\hat\beta`, one for each row."""
        return pd.Series(self._residuals, index=self._design.index, name="residual")

    @property
    def rss(self) -> float:
        r"""The residual sum of squares, :math:`\mathrm{RSS} = \hat u'\hat u`."""
        return float(self._residuals @ self._residuals)

    def predict(self, X: Data | None = None) -> pd.Series:
        """Predictions for the rows of X, or the fitted values.

        The columns of a DataFrame are matched by name, and those of an array by position.
        """
        if X is None:
            return pd.Series(self._y - self._residuals, index=self._design.index, name="prediction")
        first = int(self._intercept)
        names = self._design.columns[first:]
        if isinstance(X, pd.DataFrame):
            absent = names.difference(X.columns, sort=False)
            if len(absent):
                raise ValueError(f"X lacks {listing(absent)}. Pass the columns used in the fit.")
            X = X[names]
        new = as_table(X, "X")
        if new.values.shape[1] != len(names):
            raise ValueError(
                f"X has {new.values.shape[1]} columns, but the fit has {len(names)} regressors. "
                "Pass one row for each prediction, with the columns used in the fit."
            )
        values = new.values @ self._beta[first:] + np.sum(self._beta[:first])
        return pd.Series(values, index=new.index, name="prediction")

    @cached_property
    def _residuals(self) -> Array:
        return self._y - self._design.values @ self._beta

    def _by_regressor(self, values: Array, name: str) -> pd.Series:
        return pd.Series(values, index=self._design.columns, name=name)
