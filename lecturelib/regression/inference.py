"""Robust covariances, and t and F tests of linear restrictions."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from lecturelib._inputs import Array
from lecturelib._results import Result

# HC0 keeps the squared residuals; HC2 and HC3 divide them by this power of 1 − h.
LEVERAGE_POWER = {"HC0": 0, "HC1": 0, "HC2": 1, "HC3": 2}
ERRORS = ("classical", *LEVERAGE_POWER, "HAC", "cluster")


@dataclass(frozen=True, repr=False)
class TTest(Result):
    r"""A two-sided test on one `estimate`, such as :math:`w'\hat\beta`, with its `stderr`."""

    #: The quantity that is tested.
    estimate: float
    #: Its standard error.
    stderr: float
    #: The t statistic.
    statistic: float
    #: The degrees of freedom.
    df: int
    #: The two-sided p-value.
    pvalue: float

    def summary(self) -> pd.DataFrame:
        """The estimate, its standard error, t and the p-value."""
        row = {"estimate": self.estimate, "stderr": self.stderr, "t": self.statistic}
        return pd.DataFrame(row | {"p-value": self.pvalue}, index=["tested"])

    def _caption(self) -> str:
        return f"Two-sided t test with {self.df} degrees of freedom"


@dataclass(frozen=True, repr=False)
class FTest(Result):
    """A joint test of several restrictions."""

    #: The F statistic.
    statistic: float
    #: The degrees of freedom, a pair of the number of restrictions and the fit's `test_df`.
    df: tuple[int, int]
    #: The p-value.
    pvalue: float

    def summary(self) -> pd.DataFrame:
        """F and the p-value."""
        return pd.DataFrame({"F": self.statistic, "p-value": self.pvalue}, index=["restrictions"])

    def _caption(self) -> str:
        return f"F test with {self.df[0]} and {self.df[1]} degrees of freedom"


def two_sided_pvalue(t: Array | float, df: int) -> Array:
    """Pr(|T| > |t|) for T ~ t(df)."""
    from scipy.special import stdtr

    return 2 * stdtr(df, -np.abs(t))


def wald_test(gaps: Array, covariance: Array, df: int) -> FTest:
    """F = gaps′ covariance⁻¹ gaps / q, for the q amounts by which the restrictions fail."""
    from scipy.special import fdtrc

    q = len(gaps)
    if np.isnan(covariance).any():
        return FTest(np.nan, (q, df), np.nan)
    statistic = float(gaps @ np.linalg.solve(covariance, gaps)) / q
    return FTest(statistic, (q, df), float(fdtrc(q, df, statistic)))


def default_lags(n: int) -> int:
    """The usual rule of thumb for Newey–West, ⌊4(n/100)^(2/9)⌋."""
    return int(4 * (n / 100) ** (2 / 9))


def long_run_sum(scores: Array, lags: int) -> Array:
    """Γ₀ + Σ (1 − l/(L + 1))(Γ_l + Γ_l′), where Γ_l sums products of rows l apart."""
    total = scores.T @ scores
    for lag in range(1, lags + 1):
        gamma = scores[lag:].T @ scores[:-lag]
        total += (1 - lag / (lags + 1)) * (gamma + gamma.T)
    return total
