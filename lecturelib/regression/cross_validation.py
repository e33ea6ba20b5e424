"""Choosing λ by the error on held-out rows."""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from lecturelib._calendar import time_order
from lecturelib._inputs import Array, Data, Table, as_count, as_number
from lecturelib._results import Result
from lecturelib._workers import each, interruptible
from lecturelib.regression.elastic import elastic_net
from lecturelib.regression.penalised import (
    PenalisedFit,
    as_lams,
    as_penalised,
    default_lams,
    method_name,
    scaled,
    solve_coefs,
)

# From this many entries of X on, the folds are worth a thread each.
LARGE_DESIGN = 50_000


@dataclass(frozen=True, repr=False, eq=False)
class CrossValidation(Result):
    """The result of `elastic_net_cv`."""

    #: The penalty with the smallest error.
    lam: float
    #: The held-out mean squared error at each λ.
    errors: pd.Series
    #: Its standard error across folds.
    stderr: pd.Series
    #: The refit on all rows at `lam`, a `PenalisedFit`.
    fit: PenalisedFit

    @property
    def lam_1se(self) -> float:
        """The heaviest λ whose error is within one standard error of the smallest."""
        best = self.errors.argmin()
        return float(
            self.errors.index[
                self.errors <= self.errors.iloc[best] + self.stderr.fillna(0).iloc[best]
            ].max()
        )

    @property
    def coef(self) -> pd.Series:
        """The refit's coefficients."""
        return self.fit.coef

    def predict(self, X: Data | None = None) -> pd.Series:
        """The refit's predictions."""
        return self.fit.predict(X)

    def summary(self) -> pd.DataFrame:
        """The refit's coefficients."""
        return self.fit.summary()

    def _caption(self) -> str:
        return (
            f"{method_name(self.fit.alpha)}, cross-validated λ = {self.lam:.4g}, "
            f"held-out mean squared error {self.errors.min():.4g}"
        )


def contiguous_folds(n: int, count: int) -> list[tuple[Array, Array]]:
    """(training rows, held-out rows) for `count` blocks of neighbouring rows."""
    rows = np.arange(n)
    return [(np.delete(rows, held), held) for held in np.array_split(rows, count)]


def squared_errors(coefs: Array, X: Array, y: Array) -> Array:
    """The mean squared error of each row of (intercept, slopes)."""
    errors = coefs[:, 1:] @ X.T
    errors += coefs[:, :1]
    errors -= y
    return np.einsum("li,li->l", errors, errors) / len(y)


def _folds(cv: Any, X: Table, y: Array) -> list[tuple[Array, Array]]:
    rows = np.arange(len(y))
    if isinstance(cv, Integral) or hasattr(cv, "split"):
        rows = rows[time_order(X.index)]
    if isinstance(cv, Integral):
        if as_count(cv, "cv", low=2) > len(y):
            raise ValueError(
                f"cv = {cv} folds need at least {cv} rows; there are {len(y)}. Lower cv."
            )
        cv = contiguous_folds(len(y), int(cv))
    if isinstance(cv, str) or not (hasattr(cv, "split") or isinstance(cv, Iterable)):
        raise ValueError(
            f"cv must be a number of folds, a splitter, or (train, test) pairs; got {cv!r}."
        )
    folds = [
        (rows[train], rows[held])
        for train, held in (cv.split(X.values[rows], y[rows]) if hasattr(cv, "split") else cv)
    ]
    if not folds or any(len(train) < 2 or len(held) < 1 for train, held in folds):
        raise ValueError(
            "cv must give folds, each with two or more training rows and a held-out row."
        )
    return folds


@interruptible
def elastic_net_cv(
    X: Data,
    y: Data,
    alpha: float,
    *,
    cv: Any = 10,
    lams: Data | None = None,
    standardize: bool = True,
) -> CrossValidation:
    r"""Choose λ for `elastic_net` by cross-validation, and refit.

    Centring and scaling happen inside each fold. RSS grows with the number of rows, so a fold
    with m of the n rows is fitted with :math:`\lambda m/n`, so that :math:`\lambda/n` is what stays fixed.

    Parameters
    ----------
    X, y, alpha, standardize
        As for `elastic_net`.
    cv : int, scikit-learn splitter, or (train, test) pairs of row positions
        A number means that many blocks of neighbouring rows, unshuffled. To judge forecasts of a
        time series, pass scikit-learn's ``TimeSeriesSplit()``. Both take dated rows oldest first.
    lams : sequence, optional
        The penalties to try; those of `elastic_net_path` by default.

    Returns
    -------
    CrossValidation

    Examples
    --------
    >>> import lecturelib as ll
    >>> data = ll.load_diabetes()
    >>> X, y = data.drop(columns="target"), data["target"]
    >>> tuned = ll.elastic_net_cv(X, y, alpha=1)
    >>> list(ll.lasso(X, y, tuned.lam_1se).active)
    ['bmi', 'bp', 's3', 's5']
    """
    regressors, response = as_penalised(X, y)
    alpha, values = as_number(alpha, "alpha", high=1), regressors.values
    grid = (
        default_lams(scaled(values, response, standardize), alpha)
        if lams is None
        else as_lams(lams)
    )
    folds = _folds(cv, regressors, response)

    def held_out_errors(fold: tuple[Array, Array]) -> Array:
        train, held = fold
        rows = Table(values[train], pd.RangeIndex(len(train)), regressors.columns)
        data = scaled(rows.values, response[train], standardize)
        coefs = solve_coefs(rows, response[train], data, grid * len(train) / len(response), alpha)
        return squared_errors(coefs, values[held], response[held])

    fold_errors = np.array(each(held_out_errors, folds, large=values.size > LARGE_DESIGN))
    index = pd.Index(grid, name="lam")
    errors = pd.Series(
        np.average(fold_errors, axis=0, weights=[len(held) for _, held in folds]),
        index,
        name="error",
    )
    stderr = pd.DataFrame(fold_errors, columns=index).sem().rename("stderr")
    lam = float(errors.idxmin())
    return CrossValidation(
        lam, errors, stderr, elastic_net(X, y, lam, alpha, standardize=standardize)
    )
