"""`ElasticNet` and `ElasticNetCV`, with scikit-learn's parameter names and scaling."""

from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.model_selection import check_cv
from sklearn.utils.validation import check_is_fitted, validate_data

from lecturelib._inputs import Array, as_count, as_number
from lecturelib._workers import each, interruptible
from lecturelib.regression import from_sklearn
from lecturelib.regression.cross_validation import LARGE_DESIGN, squared_errors
from lecturelib.regression.penalised import Scaled, require_width, scaled, solve_slopes


def _centred(X: Array, y: Array, intercept: bool) -> Scaled:
    k = X.shape[1]
    return (
        scaled(X, y, standardize=False)
        if intercept
        else Scaled(X, y, np.zeros(k), 0.0, np.ones(k), np.ones(k))
    )


def _coefs(data: Scaled, alphas: Array, l1_ratio: float) -> Array:
    """The intercept and slopes at each of scikit-learn's alphas."""
    lam, mix = from_sklearn(1.0, as_number(l1_ratio, "l1_ratio", high=1), len(data.y))
    return data.restore(solve_slopes(data, lam * alphas, mix if alphas.any() else 0.0))


class _Linear(RegressorMixin, BaseEstimator):
    fit_intercept: bool
    intercept_: float
    coef_: Array

    def _checked(self, X: Any, y: Any) -> tuple[Array, Array]:
        X, y = validate_data(self, X, y, dtype=np.float64, y_numeric=True)
        require_width(X.shape[1])
        return X, y.astype(float, copy=False)

    def _refit(self, X: Array, y: Array, alpha: float, l1_ratio: float) -> Self:
        (coefs,) = _coefs(_centred(X, y, self.fit_intercept), np.array([alpha]), l1_ratio)
        self.intercept_, self.coef_, self.n_iter_ = float(coefs[0]), coefs[1:], 1
        return self

    def predict(self, X: Any) -> Array:
        """The predictions for the rows of X."""
        check_is_fitted(self)
        return validate_data(self, X, reset=False, dtype=np.float64) @ self.coef_ + self.intercept_


class ElasticNet(_Linear):
    r"""Minimise :math:`\lVert y - a - X\beta\rVert^2/(2n)` plus
    :math:`cr\lVert\beta\rVert_1 + c(1 - r)\lVert\beta\rVert_2^2/2`, exactly, where c is `alpha` and
    r is `l1_ratio`. Without `fit_intercept`, a is zero.

    It stands in for scikit-learn's class on one dense response, without `positive` or sample
    weights. `max_iter`, `tol`, `selection` and `random_state` are accepted, and an exact solver has
    no use for them. After `fit` it has `coef_` and `intercept_`.

    Examples
    --------
    >>> from lecturelib.estimators import ElasticNet
    >>> X, y = [[-1], [-1], [1], [1]], [0, 2, 4, 6]
    >>> ElasticNet(alpha=0.5, l1_ratio=1).fit(X, y).coef_.tolist()
    [1.5]
    """

    def __init__(
        self,
        alpha: float = 1.0,
        *,
        l1_ratio: float = 0.5,
        fit_intercept: bool = True,
        max_iter: int = 1000,
        tol: float = 1e-4,
        selection: str = "cyclic",
        random_state: Any = None,
    ) -> None:
        self.alpha, self.l1_ratio, self.fit_intercept = alpha, l1_ratio, fit_intercept
        self.max_iter, self.tol, self.selection, self.random_state = (
            max_iter,
            tol,
            selection,
            random_state,
        )

    @interruptible
    def fit(self, X: Any, y: Any) -> Self:
        """Fit, and return the estimator."""
        return self._refit(*self._checked(X, y), as_number(self.alpha, "alpha"), self.l1_ratio)


class ElasticNetCV(_Linear):
    """`ElasticNet` with `alpha`, and `l1_ratio` if it is a list, chosen by cross-validation.

    The grid, the folds and the choice are scikit-learn's. `alphas` lists the penalties, or counts
    those of a grid whose lightest is `eps` times its heaviest. `cv` is a number of folds, 5 by
    default, or a splitter. `n_jobs` is accepted and ignored.

    After `fit` it has `alpha_`, `l1_ratio_`,
    `alphas_`, `mse_path_`, `coef_` and `intercept_`.

    Examples
    --------
    >>> import lecturelib as ll
    >>> from lecturelib.estimators import ElasticNetCV
    >>> data = ll.load_diabetes()
    >>> X, y = data.drop(columns="target"), data["target"]
    >>> ElasticNetCV(l1_ratio=[0.5, 1]).fit(X, y).l1_ratio_
    1
    """

    def __init__(
        self,
        *,
        l1_ratio: Any = 0.5,
        eps: float = 1e-3,
        alphas: Any = 100,
        fit_intercept: bool = True,
        cv: Any = None,
        max_iter: int = 1000,
        tol: float = 1e-4,
        n_jobs: int | None = None,
        selection: str = "cyclic",
        random_state: Any = None,
    ) -> None:
        self.l1_ratio, self.eps, self.alphas, self.fit_intercept, self.cv = (
            l1_ratio,
            eps,
            alphas,
            fit_intercept,
            cv,
        )
        self.max_iter, self.tol, self.n_jobs = max_iter, tol, n_jobs
        self.selection, self.random_state = selection, random_state

    def _grid(self, data: Scaled, l1_ratio: float) -> Array:
        if self.alphas is not None and not isinstance(self.alphas, Integral):
            return np.array(
                sorted((as_number(alpha, "alphas") for alpha in self.alphas), reverse=True)
            )
        if l1_ratio == 0:
            raise ValueError("No grid can be made for l1_ratio=0. Pass a list as alphas.")
        heaviest = max(np.abs(data.y @ data.X).max() / (len(data.y) * l1_ratio), 1e-15)
        return np.geomspace(heaviest, heaviest * self.eps, as_count(self.alphas or 100, "alphas"))

    @interruptible
    def fit(self, X: Any, y: Any) -> Self:
        """Choose the penalty, refit on all rows, and return the estimator."""
        X, y = self._checked(X, y)
        ratios = list(self.l1_ratio) if np.ndim(self.l1_ratio) else [self.l1_ratio]
        whole, folds = _centred(X, y, self.fit_intercept), list(check_cv(self.cv).split(X, y))
        grids = np.array([self._grid(whole, ratio) for ratio in ratios])

        def held_out_errors(fold: tuple[Array, Array]) -> list[Array]:
            train, held = fold
            data = _centred(X[train], y[train], self.fit_intercept)
            fits = (_coefs(data, grid, ratio) for grid, ratio in zip(grids, ratios, strict=True))
            return [squared_errors(coefs, X[held], y[held]) for coefs in fits]

        errors = np.stack(each(held_out_errors, folds, large=X.size > LARGE_DESIGN), axis=2)
        i, j = divmod(int(errors.mean(axis=2).argmin()), grids.shape[1])
        self.l1_ratio_, self.alpha_, self.mse_path_ = (
            ratios[i],
            float(grids[i, j]),
            errors.squeeze(),
        )
        self.alphas_ = grids if len(ratios) > 1 and not np.ndim(self.alphas) else grids[0]
        return self._refit(X, y, self.alpha_, self.l1_ratio_)
