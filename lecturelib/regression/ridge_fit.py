"""What ridge has in closed form beside its coefficients, all from one SVD."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from lecturelib._inputs import Array
from lecturelib.regression.penalised import Path, PenalisedFit, Scaled, scaled, singular_values


def hat_statistics(data: Scaled, lams: Array) -> tuple[Array, Array, Array]:
    """tr H, the leave-one-out errors and GCV for each λ. H includes the intercept's 1/n."""
    n = len(data.y)
    U, d, _ = singular_values(data.X)
    kept = d**2 / (d**2 + lams[:, None])
    residuals = data.y - (kept * (data.y @ U)) @ U.T
    df = 1 + kept.sum(axis=1)
    errors = residuals / (1 - 1 / n - kept @ (U**2).T)
    return df, errors, np.mean(residuals**2, axis=1) / (1 - df / n) ** 2


@dataclass(frozen=True, repr=False, eq=False)
class RidgeFit(PenalisedFit):
    """The result of `ridge`, and of any elastic net with α = 0."""

    @property
    def effective_df(self) -> float:
        r"""The degrees of freedom used, :math:`\operatorname{tr} H`, counting the intercept.

        H maps y to the fitted values. Its trace is :math:`1 + \sum_j d_j^2/(d_j^2 + \lambda)`, for
        the singular values :math:`d_j` of X after centring and any scaling.
        """
        return float(self._hat[0][0])

    @property
    def loo_errors(self) -> pd.Series:
        r"""Each row's error when it is left out of the fit, :math:`\hat u_i/(1 - H_{ii})`.

        This is exact for refits that keep λ and the full sample's scaling of X.
        `elastic_net_cv` instead rescales inside each fold.
        """
        return pd.Series(self._hat[1][0], index=self._design.index, name="leave-one-out error")

    @property
    def gcv(self) -> float:
        r"""Generalised cross-validation, :math:`n\,\mathrm{RSS}/(n - \operatorname{tr} H)^2`."""
        return float(self._hat[2][0])

    @cached_property
    def _hat(self) -> tuple[Array, Array, Array]:
        return hat_statistics(
            scaled(self._design.values[:, 1:], self._y, self.standardize), np.array([self.lam])
        )

    def _caption(self) -> str:
        return f"Ridge, λ = {self.lam:.4g}, n = {len(self._y)}, {self.effective_df:.2f} effective degrees of freedom"


@dataclass(frozen=True, repr=False, eq=False)
class RidgePath(Path):
    """The result of `ridge_path`."""

    #: The degrees of freedom at each λ, counting the intercept.
    effective_df: pd.Series
    #: The mean squared leave-one-out error at each λ.
    loo: pd.Series
    #: Generalised cross-validation at each λ.
    gcv: pd.Series

    def _caption(self) -> str:
        return (
            f"{super()._caption()}; leave-one-out, with the full sample's scaling, "
            f"chooses λ = {self.loo.idxmin():.4g}"
        )
