"""Standard errors, intervals and tests, for any fit that can estimate its coefficients' covariance."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from lecturelib._inputs import Array, Data, as_number, as_vector
from lecturelib.regression import inference
from lecturelib.regression.inference import FTest, TTest
from lecturelib.regression.linear_fit import LinearFit

Restriction = Mapping[Any, float] | Data


@dataclass(frozen=True, repr=False, eq=False)
class TestableFit(LinearFit):
    """What the results of `ols`, `gls` and `fwl` share."""

    @property
    @abstractmethod
    def df(self) -> int:
        """The residual degrees of freedom, n − k."""

    @property
    def test_df(self) -> int:
        """The degrees of freedom of tests and intervals, n − k or G − 1 for G clusters."""
        return self.df

    @property
    @abstractmethod
    def _cov(self) -> Array: ...

    @property
    @abstractmethod
    def _test_cov(self) -> Array: ...

    @property
    def cov(self) -> pd.DataFrame:
        r"""The estimated covariance matrix of :math:`\hat\beta`."""
        return pd.DataFrame(self._cov, index=self._design.columns, columns=self._design.columns)

    @property
    def stderr(self) -> pd.Series:
        """The square roots of the diagonal of `cov`."""
        return self._by_regressor(np.sqrt(self._cov.diagonal()), "stderr")

    @property
    def tvalues(self) -> pd.Series:
        """Each coefficient over its standard error; NaN after an exact fit, which leaves no noise."""
        return self._by_regressor(self._beta / np.sqrt(self._test_cov.diagonal()), "t")

    @property
    def pvalues(self) -> pd.Series:
        """Two-sided p-values of the `tvalues`. With robust errors they hold in large samples only."""
        return self._by_regressor(inference.two_sided_pvalue(self.tvalues, self.test_df), "p-value")

    def confidence_intervals(self, level: float = 0.95) -> pd.DataFrame:
        """A DataFrame of each coefficient's `lower` and `upper` limit, with coverage `level`."""
        from scipy.special import stdtrit

        if not 0 < level < 1:
            raise ValueError(f"level must lie between 0 and 1, such as 0.95; got {level!r}.")
        margin = stdtrit(self.test_df, (1 + level) / 2) * self.stderr
        return pd.DataFrame({"lower": self.coef - margin, "upper": self.coef + margin})

    def t_test(self, w: Restriction, value: float = 0.0) -> TTest:
        r"""The `TTest` of whether :math:`w'\beta` equals `value`.

        Give w by name, as in ``{"x1": 3, "x2": -2}``, or as k numbers.
        """
        (row,) = self._restrictions([w])
        estimate, stderr = row @ self._beta, np.sqrt(row @ self._test_cov @ row)
        t = float((estimate - as_number(value, "value", low=-np.inf)) / stderr)
        pvalue = float(inference.two_sided_pvalue(t, self.test_df))
        return TTest(float(estimate), float(stderr), t, self.test_df, pvalue)

    def f_test(self, restrictions: Sequence[Any], values: Data = 0.0) -> FTest:
        """The `FTest` of several restrictions at once.

        Each is a w as in `t_test`, or the name of one coefficient. `values` holds their right-hand
        sides: one number for all, or one for each. Labelled values go with restrictions of the
        same name: that of the coefficient, or of the row in a DataFrame.
        """
        rows = self._restrictions(restrictions)
        if self.test_df < min(len(rows), self.df):
            raise ValueError(
                f"{self.test_df + 1} groups cannot test {len(rows)} restrictions at once."
            )
        if isinstance(values, Real):
            values = [values] * len(rows)
        gaps = rows @ self._beta - as_vector(values, _names(restrictions, len(rows)), "values")
        return inference.wald_test(gaps, rows @ self._test_cov @ rows.T, self.test_df)

    def summary(self) -> pd.DataFrame:
        """Coefficients with their standard errors, t statistics and p-values."""
        return pd.concat([self.coef, self.stderr, self.tvalues, self.pvalues], axis=1)

    def _restrictions(self, restrictions: Any) -> Array:
        if isinstance(restrictions, str | Mapping) or (
            isinstance(restrictions, pd.Series) and restrictions.dtype.kind in "fi"
        ):
            restrictions = [restrictions]
        elif isinstance(restrictions, pd.DataFrame):
            restrictions = [row for _, row in restrictions.iterrows()]
        elif len(restrictions) == len(self._beta) and all(
            isinstance(w, Real) for w in restrictions
        ):
            restrictions = [restrictions]
        named = [{w: 1.0} if np.isscalar(w) else w for w in restrictions]
        rows = np.array([as_vector(w, self._design.columns, "A restriction") for w in named])
        if len(rows) == 0 or np.linalg.matrix_rank(rows) < len(rows):
            raise ValueError("A restriction is empty or follows from the others. Remove it.")
        return rows


def _names(restrictions: Any, count: int) -> pd.Index:
    """What labelled right-hand sides may call these restrictions."""
    if isinstance(restrictions, pd.DataFrame):
        return restrictions.index
    names = [restrictions] if isinstance(restrictions, str) else list(restrictions)
    named = len(names) == count and all(map(np.isscalar, names))
    return pd.Index(names) if named else pd.RangeIndex(count)
