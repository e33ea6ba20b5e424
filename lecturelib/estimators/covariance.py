"""`GraphicalLasso`, with scikit-learn's parameter names and scaling."""

from typing import Any, Self

import numpy as np
from sklearn.covariance import EmpiricalCovariance, empirical_covariance
from sklearn.utils.validation import validate_data

from lecturelib._inputs import as_number
from lecturelib._workers import interruptible
from lecturelib.portfolio.graphical import sparse_precision


class GraphicalLasso(EmpiricalCovariance):
    r"""Maximise :math:`\log\det\Theta - \operatorname{tr} S\Theta - c\sum_{i \ne j}\lvert\Theta_{ij}\rvert`,
    where c is `alpha` and S is the sample covariance matrix, unscaled.

    With ``covariance="precomputed"``, `fit` takes S in place of the data. `assume_centered` takes
    the means to be zero.

    It stands in for scikit-learn's class. `mode`, `tol`, `enet_tol` and `max_iter` are accepted,
    but the optimality conditions always hold to :math:`10^{-8}`. After `fit` it has `covariance_`,
    `precision_` and `location_`.

    Examples
    --------
    >>> from lecturelib.estimators import GraphicalLasso
    >>> model = GraphicalLasso(0.2, covariance="precomputed").fit([[1, 0.5], [0.5, 1]])
    >>> model.covariance_.round(6).tolist()
    [[1.0, 0.3], [0.3, 1.0]]
    """

    def __init__(
        self,
        alpha: float = 0.01,
        *,
        covariance: str | None = None,
        assume_centered: bool = False,
        mode: str = "cd",
        tol: float = 1e-4,
        enet_tol: float = 1e-4,
        max_iter: int = 100,
    ) -> None:
        self.alpha, self.covariance, self.assume_centered = alpha, covariance, assume_centered
        self.mode, self.tol, self.enet_tol, self.max_iter = mode, tol, enet_tol, max_iter
        self.store_precision = True

    @interruptible
    def fit(self, X: Any, y: Any = None) -> Self:
        """Fit, and return the estimator."""
        X = validate_data(self, X, dtype=np.float64, ensure_min_features=2, ensure_min_samples=2)
        given = self.covariance == "precomputed"
        S = X if given else empirical_covariance(X, assume_centered=self.assume_centered)
        if S.shape != S.T.shape or S.diagonal().min() <= 0:
            raise ValueError("The covariance matrix must be square, and no column constant.")
        self.location_ = np.zeros(len(S)) if given or self.assume_centered else X.mean(axis=0)
        self.precision_, self.n_iter_ = sparse_precision(S, as_number(self.alpha, "alpha")), 1
        self.covariance_ = np.linalg.inv(self.precision_)
        return self
