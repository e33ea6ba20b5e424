"""The portfolio rules, in the form that skfolio's walk-forward and scikit-learn's searches run."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, validate_data

from lecturelib import portfolio
from lecturelib._calendar import as_dates
from lecturelib._inputs import Array

try:
    import skfolio.optimization
except ImportError:
    skfolio = None


def _is_dated(X: Any) -> bool:
    return isinstance(X, pd.DataFrame) and as_dates(X.index) is not None


def _from_array(values: Array, X: Any) -> pd.DataFrame:
    """scikit-learn passes any numbers, such as positive noise. Unless all wander as prices do, those are centred."""
    wander = np.all(np.diff(values, axis=0).var(axis=0) < 0.3 * values.var(axis=0))
    shift = values.mean(axis=0) * (values.min(axis=0) >= 0) * (not wander)
    return pd.DataFrame(values - shift, columns=getattr(X, "columns", None))


class _Rule(BaseEstimator):
    """Each subclass names a function, and has its options as parameters."""

    _function: Callable[..., Any]
    # What skfolio asks of a rule.
    portfolio_params, previous_weights, needs_previous_weights = None, None, False

    def _weights(self, returns: pd.DataFrame) -> Any:
        return type(self)._function(returns, **self.get_params(deep=False))

    def fit(self, X: Any, y: Any = None) -> Self:
        """Choose `weights_` from the returns X. `result_` is the rule's whole result."""
        values = validate_data(self, X, dtype=float, ensure_min_samples=2)
        self.result_ = self._weights(X if _is_dated(X) else _from_array(values, X))
        self.weights_ = self.result_.weights.to_numpy()
        return self

    def _earned(self, X: Any) -> Any:
        check_is_fitted(self)
        return validate_data(self, X, reset=False, dtype=float) @ self.weights_

    def predict(self, X: Any) -> Any:
        """What the weights earn on X: an array or, for a dated table if skfolio is installed, its Portfolio."""
        earned = self._earned(X)
        if skfolio is None or not _is_dated(X):
            return earned
        return skfolio.Portfolio(X, self.weights_, name=type(self).__name__)

    def score(self, X: Any, y: Any = None) -> float:
        """Minus the volatility on X, so that a search prefers the calmest."""
        return -float(self._earned(X).std())


if skfolio is not None:  # its walk-forward runs only its own kind
    skfolio.optimization.BaseOptimization.register(_Rule)


class PortfolioRule(_Rule):
    """Any function from a window of returns to a result with `weights`, as an estimator.

    After ``fit(returns)``, every rule here has the array `weights_` and the function's whole
    `result_`. ``predict(returns)`` gives what the weights earn in each period: an array or, for a
    dated table if skfolio is installed, its portfolio. ``score(returns)`` is minus their volatility.

    Examples
    --------
    >>> import lecturelib as ll
    >>> from lecturelib.estimators import PortfolioRule
    >>> model = PortfolioRule(ll.long_only_minimum_variance)
    >>> model.fit(ll.load_industries()).weights_.shape
    (12,)
    """

    def __init__(self, rule: Callable[..., Any] = portfolio.equal_weight) -> None:
        self.rule = rule

    def _weights(self, returns: pd.DataFrame) -> Any:
        return self.rule(returns)


class EqualWeight(_Rule):
    """`equal_weight` as an estimator."""

    _function = portfolio.equal_weight


class MinimumVariance(_Rule):
    """`minimum_variance` as an estimator."""

    _function = portfolio.minimum_variance


class NonlinearShrinkage(_Rule):
    """`nonlinear_shrinkage` as an estimator."""

    _function = portfolio.nonlinear_shrinkage


class LowRisk(_Rule):
    """`low_risk` as an estimator."""

    _function = portfolio.low_risk


class LedoitWolfPortfolio(_Rule):
    """`ledoit_wolf` as an estimator."""

    _function = portfolio.ledoit_wolf

    def __init__(self, target: str = "identity") -> None:
        self.target = target


class FactorModel(_Rule):
    """`factor_model` as an estimator."""

    _function = portfolio.factor_model

    def __init__(self, factors: Any = None) -> None:
        self.factors = factors


class ConstrainedMinimumVariance(_Rule):
    """`constrained_minimum_variance` as an estimator."""

    _function = portfolio.constrained_minimum_variance

    def __init__(
        self,
        max_leverage: float | None = None,
        max_weight: float | None = None,
        covariance: Any = None,
    ) -> None:
        self.max_leverage, self.max_weight, self.covariance = max_leverage, max_weight, covariance


class SparseHedge(_Rule):
    """`sparse_hedge` as an estimator, with the book's λ and α."""

    _function = portfolio.sparse_hedge

    def __init__(
        self, lam: float | None = None, alpha: float = 0.5, standardize: bool = True
    ) -> None:
        self.lam, self.alpha, self.standardize = lam, alpha, standardize


class GraphicalLassoPortfolio(_Rule):
    """`graphical_lasso` as an estimator."""

    _function = portfolio.graphical_lasso

    def __init__(self, rho: float | None = None, standardize: bool = True) -> None:
        self.rho, self.standardize = rho, standardize
