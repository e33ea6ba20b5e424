"""What the exercises on least squares are marked against. This file holds the answers."""

import numpy as np
import pandas as pd

from lecturelib import load_firms, ols
from lecturelib.marking import Exercise, Part, Problem, Slip
from lecturelib.marking.samples import regression, with_constant


def _coef(X, y, intercept=True):
    return ols(X, y, intercept=intercept).coef.to_numpy()


def _projection(X):
    return X @ np.linalg.pinv(X, 1e-10)


def _residual_maker(X):
    return np.eye(len(X)) - _projection(X)


def _qr_residual_maker(X):
    basis = np.linalg.qr(X).Q
    return np.eye(len(X)) - basis @ basis.T


def _with_controls(rng):
    X, y = regression(rng)
    return X[:, 0], with_constant(X[:, 1:]), y


def _partial_slope(x1, X2, y):
    return _coef(np.column_stack([x1, X2]), y, False)[0]


def _with_fit(rng):
    _, y = regression(rng)
    return y, 0.7 * y + rng.normal(0.5, 1, len(y))


_Y = np.array([1.0, 3.0, 2.0, 6.0])
_DUMMIES = np.eye(3)[[0, 0, 1, 1, 1, 2, 2]]
# A constant beside every dummy, a repeated column, and more columns than rows.
_DEPENDENT = [
    with_constant(_DUMMIES),
    np.column_stack([_Y, _Y, [2.0, -1.0, 0.0, 1.0]]),
    np.array([[1.0, 0, 2, -1], [0, 1, 1, 3], [1, 1, 3, 2]]),
]

# The sums of the ten shops.
_XX, _XY, _YY = np.array([[10.0, 20], [20, 60]]), np.array([35.0, 94]), 170.0
_LINE = np.linalg.solve(_XX, _XY)
_RSS = _YY - _XY @ _LINE
_TSS = _YY - _XY[0] ** 2 / _XX[0, 0]
_ORIGIN_SLOPE = _XY[1] / _XX[1, 1]
_ORIGIN_RSS = _YY - _XY[1] * _ORIGIN_SLOPE

# The moments of x1, x2 and y, and the covariances left once x2 is partialled out.
_MEANS, _COV = np.array([2.0, 1, 3]), np.array([[4.0, 3, 1], [3, 5, 4], [1, 4, 10]])
_LEFT = _COV - np.outer(_COV[1], _COV[1]) / _COV[1, 1]
_SLOPES = np.linalg.solve(_COV[:2, :2], _COV[:2, 2])
_FITTED_VARIANCE = _SLOPES @ _COV[:2, 2]
_HALF_RANGE = np.sqrt(_LEFT[0, 0] * _LEFT[2, 2])


def _industry_fits():
    firms = load_firms().dropna().query("country == 'United States'")
    x, y = np.log(firms["assets"]).rename("x"), 100 * firms["profits"] / firms["assets"]
    dummies = pd.get_dummies(firms["category"], drop_first=True, dtype=float)
    x_left, y_left = ols(dummies, x).residuals.rename("x"), ols(dummies, y).residuals
    return {
        "pooled": ols(x, y),
        "full": ols(dummies.join(x), y),
        "small": ols(x_left, y_left),
        "only y demeaned": ols(x, y_left),
        "only x demeaned": ols(x_left, y),
    }


EXERCISES = {
    "least_squares": Exercise(
        inputs=regression,
        solution=_coef,
        slips=[
            Slip(
                lambda X, y: _coef(X, y, False),
                "You fitted no intercept. X has no column of ones yet.",
            ),
            Slip(
                lambda X, y: np.roll(_coef(X, y), -1),
                "The values are right, but the intercept should come first.",
            ),
            Slip(
                lambda X, y: _coef(X, y)[1:],
                "These are the right slopes. Put the intercept before them.",
            ),
            Slip(
                lambda X, y: np.r_[y.mean(), _coef(X, y)[1:]],
                "The slopes are right, but the intercept is ȳ − x̄′β̂, not ȳ.",
            ),
        ],
    ),
    "residual_maker": Exercise(
        inputs=lambda rng: (regression(rng)[0],),
        also=[(X,) for X in _DEPENDENT],
        solution=_residual_maker,
        slips=[
            Slip(
                _qr_residual_maker,
                "That is right under A2. With dependent columns, QR returns more directions than the column space has.",
            ),
            Slip(_projection, "That is P, which makes fitted values. M is I − P."),
            Slip(
                lambda X: 1 - _projection(X),
                "1 − P subtracts every entry from one. You need the identity matrix, np.eye(n).",
            ),
            Slip(
                lambda X: np.eye(len(X)) - X @ X.T,
                "XX′ is a projection only if the columns are orthonormal.",
            ),
            Slip(
                lambda X: np.eye(len(X)) - _projection(with_constant(X)),
                "You added a constant. Here X already holds every regressor.",
            ),
        ],
    ),
    "partial_slope": Exercise(
        inputs=_with_controls,
        solution=_partial_slope,
        slips=[
            Slip(
                lambda x1, X2, y: _partial_slope(x1, X2, y) * len(y) / (len(y) - 1),
                "Yours is n/(n − 1) times the slope. np.cov uses ddof=1 and np.var ddof=0. Use one divisor.",
            ),
            Slip(
                lambda x1, X2, y: _partial_slope(x1, X2, y) * (len(y) - 1) / len(y),
                "Yours is (n − 1)/n times the slope. Your variance has ddof=1, but your covariance divides by n.",
            ),
            Slip(
                lambda x1, X2, y: _coef(x1, _residual_maker(X2) @ y)[1],
                "You regressed the residuals of y on x1 itself. It is x1 that needs the controls partialled out.",
            ),
            Slip(
                lambda x1, X2, y: x1 @ (y - _projection(X2) @ y) / (x1 @ x1),
                "You partialled the controls out of y, but not out of x1. The denominator is x₁′M₂x₁.",
            ),
            Slip(
                lambda x1, X2, y: _coef(x1, y)[1],
                "That is the slope on x1 alone. Partial the controls out of x1 first.",
            ),
            Slip(
                lambda x1, X2, y: x1 @ y / (x1 @ x1),
                "You ignored the controls and the constant. Partial X2 out of x1 first.",
            ),
        ],
    ),
    "r_squared": Exercise(
        inputs=_with_fit,
        also=[(_Y, _Y), (_Y, np.full(4, _Y.mean())), (_Y, _Y + 10), (_Y, -_Y)],
        solution=lambda y, fitted: 1 - np.mean((y - fitted) ** 2) / y.var(),
        slips=[
            Slip(
                lambda y, fitted: 1 - np.mean((y - fitted) ** 2) / y.var(ddof=1),
                "With ddof=1 the variance divides by n − 1, but your mean squared error divides by n.",
            ),
            Slip(
                lambda y, fitted: 1 - np.sum((y - fitted) ** 2) / (len(y) - 1) / y.var(),
                "You divided the RSS by n − 1, as ddof=1 does, but the variance of y by n. Use one divisor.",
            ),
            Slip(
                lambda y, fitted: max(0, 1 - np.mean((y - fitted) ** 2) / y.var()),
                "Do not stop at zero. A model that does worse than the mean has a negative R².",
            ),
            Slip(
                lambda y, fitted: 1 - np.sum((y - fitted) ** 2) / (y @ y),
                "That is the uncentred R². Subtract the mean of y in the denominator.",
            ),
            Slip(
                lambda y, fitted: np.mean((y - fitted) ** 2) / y.var(),
                "That is the share left unexplained. Subtract it from one.",
            ),
            Slip(
                lambda y, fitted: np.corrcoef(y, fitted)[0, 1] ** 2,
                "The squared correlation equals R² only for OLS with a constant. Use the residuals.",
            ),
            Slip(
                lambda y, fitted: fitted.var() / y.var(),
                "The ratio of variances equals R² only for OLS with a constant. Use the residuals.",
            ),
            Slip(
                lambda y, fitted: 1 - np.var(y - fitted) / y.var(),
                "np.var removes the residuals' mean, which forgives a fit that is always too high.",
            ),
        ],
    ),
    "line_by_hand": Problem(
        {
            "slope": Part(
                "(a) The slope",
                lambda: _LINE[1],
                [
                    Slip(lambda: _LINE[0], "That is the intercept. The slope comes second."),
                    Slip(lambda: _ORIGIN_SLOPE, "That is x′y/x′x, which ignores the constant."),
                ],
            ),
            "rss": Part(
                "(b) The RSS",
                lambda: _RSS,
                [
                    Slip(lambda: _YY - _XY[1] * _LINE[1], "y′Xβ̂ has a term for the intercept too."),
                    Slip(lambda: _YY - _RSS, "That is the fitted part. Subtract it from y′y."),
                    Slip(
                        lambda: _TSS - _RSS,
                        "That is the explained sum of squares. Subtract it from y′y − nȳ².",
                    ),
                ],
            ),
            "r2": Part(
                "(c) R²",
                lambda: 1 - _RSS / _TSS,
                [
                    Slip(
                        lambda: 1 - _RSS / _YY, "That is the uncentred R². Subtract nȳ² from y′y."
                    ),
                    Slip(lambda: _RSS / _TSS, "That is the share left unexplained."),
                ],
            ),
            "uncentred": Part(
                "(d) The uncentred R² through the origin",
                lambda: 1 - _ORIGIN_RSS / _YY,
                [
                    Slip(
                        lambda: 1 - _RSS / _YY, "That uses the old RSS. Refit without the constant."
                    ),
                    Slip(lambda: 1 - _ORIGIN_RSS / _TSS, "That is the centred R². Divide by y′y."),
                ],
            ),
            "residual_sum": Part(
                "(e) The sum of its residuals",
                lambda: _XY[0] - _XX[0, 1] * _ORIGIN_SLOPE,
                [
                    Slip(lambda: 0, "Only a constant forces the residuals to sum to zero."),
                    Slip(lambda: _XY[0] - _XX[0, 1] * _LINE[1], "Use the refitted slope, x′y/x′x."),
                ],
            ),
        }
    ),
    "moments_by_hand": Problem(
        {
            "variance": Part(
                "(a) The residual variance of x1",
                lambda: _LEFT[0, 0],
                [
                    Slip(
                        lambda: _COV[0, 0] - _LEFT[0, 0],
                        "That is the part of the variance that x2 explains.",
                    ),
                    Slip(
                        lambda: _COV[1, 1] - _COV[0, 1] ** 2 / _COV[0, 0],
                        "That is x2 regressed on x1. Swap them.",
                    ),
                ],
            ),
            "slope": Part(
                "(b) The coefficient on x1",
                lambda: _SLOPES[0],
                [
                    Slip(lambda: _COV[0, 2] / _COV[0, 0], "That is the slope on x1 alone."),
                    Slip(
                        lambda: _LEFT[0, 2] / _COV[0, 0],
                        "Divide by the residual variance from (a).",
                    ),
                    Slip(
                        lambda: _COV[0, 2] / _LEFT[0, 0],
                        "Use the covariance of y with the residual, not with x1.",
                    ),
                ],
            ),
            "intercept": Part(
                "(c) The intercept",
                lambda: _MEANS[2] - _MEANS[:2] @ _SLOPES,
                [
                    Slip(lambda: _MEANS[2], "That is ȳ. Subtract x̄′β̂."),
                    Slip(
                        lambda: _MEANS[2] - _MEANS[:2] @ [_SLOPES[0], _COV[1, 2] / _COV[1, 1]],
                        "You used the slope on x2 alone. It changes when x1 is included.",
                    ),
                ],
            ),
            "r2": Part(
                "(d) R²",
                lambda: _FITTED_VARIANCE / _COV[2, 2],
                [
                    Slip(
                        lambda: 1 - _FITTED_VARIANCE / _COV[2, 2],
                        "That is the share left unexplained.",
                    ),
                    Slip(
                        lambda: (_LEFT[0, 2] / _HALF_RANGE) ** 2,
                        "That is the small regression's R². Compare the RSS with all the variance of y.",
                    ),
                    Slip(
                        lambda: np.sum(_COV[:2, 2] ** 2 / np.diag(_COV)[:2]) / _COV[2, 2],
                        "Separate values of R² add up only for uncorrelated regressors.",
                    ),
                ],
            ),
            "lowest": Part(
                "(e) The lowest possible covariance",
                lambda: _COV[0, 2] - _LEFT[0, 2] - _HALF_RANGE,
                [
                    Slip(
                        lambda: -np.sqrt(_COV[0, 0] * _COV[2, 2]),
                        "That is a correlation of −1, which their covariances with x2 rule out.",
                    ),
                    Slip(
                        lambda: -_HALF_RANGE,
                        "That bounds the covariance of the residuals. Add back the part due to x2.",
                    ),
                    Slip(
                        lambda: _COV[0, 2] - _LEFT[0, 2] + _HALF_RANGE, "That is the highest value."
                    ),
                ],
            ),
        }
    ),
    "within_industries": Problem(
        {
            "pooled": Part(
                "(a) The slope across all firms",
                lambda fits: fits["pooled"].coef["x"],
                [
                    Slip(
                        lambda fits: fits["pooled"].coef["x"] * np.log(10),
                        "Use the natural logarithm.",
                    ),
                ],
            ),
            "within": Part(
                "(b) The slope within industries",
                lambda fits: fits["full"].coef["x"],
                [
                    Slip(
                        lambda fits: fits["only y demeaned"].coef["x"],
                        "Subtract the industry means from x as well as from y.",
                    ),
                    Slip(
                        lambda fits: fits["pooled"].coef["x"],
                        "Subtract each industry's own mean, not the overall mean.",
                    ),
                ],
            ),
            "small_r2": Part(
                "(c) The small regression's R²",
                lambda fits: fits["small"].r2,
                [
                    Slip(lambda fits: fits["full"].r2, "That is the full regression's R²."),
                    Slip(
                        lambda fits: fits["only x demeaned"].r2,
                        "The slope survives leaving y as it is, but the residuals do not. Demean y too.",
                    ),
                ],
            ),
            "full_r2": Part(
                "(d) The full regression's R²",
                lambda fits: fits["full"].r2,
                [
                    Slip(
                        lambda fits: fits["small"].r2,
                        "The RSS is the same, but compare it with all the variation in y.",
                    ),
                ],
            ),
        },
        given=_industry_fits,
    ),
}

_SQUARED = "The change of sign is lost on squaring."
_VECTORS = "Both are vectors."
HARMLESS = {
    "r_squared": {"y - y.mean() -> y.mean() - y": _SQUARED, "y - fitted -> fitted - y": _SQUARED},
    "partial_slope": {"left @ y -> y @ left": _VECTORS, "left @ left -> left @ left": _VECTORS},
}
