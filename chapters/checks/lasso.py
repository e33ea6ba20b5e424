"""What the exercises on the lasso and the elastic net are marked against. This file holds the answers."""

import numpy as np

from lecturelib import elastic_net, lasso, load_industries, ols
from lecturelib.marking import Exercise, Part, Problem, Slip
from lecturelib.marking.samples import regression


def _raw(rng):
    X, y = regression(rng)
    return X, rng.choice([-1, 1]) * y, rng.uniform(0.2, 0.9)


def _problem(rng):
    """Centred X and y, with a λ and α that leave at least one slope active."""
    X, y = regression(rng)
    X, y = X - X.mean(axis=0), y - y.mean()
    alpha = float(rng.choice([0.4, 0.8, 1.0]))
    return X, y, rng.uniform(0.05, 0.4) * 2 * np.abs(y @ X).max(), alpha


def _collinear(rng):
    """Columns so alike that coordinate descent needs far more than ten sweeps."""
    n, k = rng.integers(20, 40), rng.integers(4, 7)
    X = (rng.normal(size=(n, 1)) + 0.3 * rng.normal(size=(n, k))) * rng.uniform(0.7, 1.5, k)
    y = X @ (rng.uniform(1, 3, k) * np.resize([1, -1, 0], k)) + 0.3 * rng.normal(size=n)
    return X - X.mean(axis=0), y - y.mean(), rng.uniform(0.5, 2), float(rng.choice([0.5, 0.8, 1]))


def _candidate(rng):
    """Slopes off the solution: the largest has the wrong sign, and another is zero."""
    X, y, lam, alpha = _problem(rng)
    b = _slopes(X, y, lam, alpha) * rng.uniform(0.7, 1.3, X.shape[1])
    order = np.abs(b).argsort()
    b[order[-1]] *= -1
    b[rng.choice(order[:-1])] = 0
    return X, y, b, lam, alpha


def _g_at_zero(X, y, ddof=0):
    return 2 * (y - y.mean()) @ X / X.std(axis=0, ddof=ddof)


def _g(X, y, b, ridge):
    return 2 * (y - X @ b) @ X - 2 * ridge * b


def _gaps(g, b, bound, floor=0.0):
    return np.where(b != 0, np.abs(g - bound * np.sign(b)), np.maximum(np.abs(g) - bound, floor))


def _weighted(X, y, l1, l2):
    """The slopes that minimise RSS + l1‖β‖₁ + l2‖β‖₂²."""
    return elastic_net(X, y, l1 + l2, l1 / (l1 + l2), standardize=False).coef.to_numpy()[1:]


def _slopes(X, y, lam, alpha):
    return _weighted(X, y, lam * alpha, lam * (1 - alpha))


def _sweeps(count):
    def slopes(X, y, lam, alpha):
        b = np.zeros(X.shape[1])
        for _ in range(count):
            for j, column in enumerate(X.T):
                z = column @ (y - X @ b + column * b[j])
                b[j] = _soft(z, lam * alpha / 2) / (column @ column + lam * (1 - alpha))
        return b

    return slopes


def _soft(z, t):
    return np.sign(z) * np.maximum(np.abs(z) - t, 0)


def _sign_of_g(X, y, b, lam, alpha):
    g = _g(X, y, b, lam * (1 - alpha))
    return _gaps(g, np.abs(b) * np.sign(g), lam * alpha)


_PAIR = np.array([[1.0], [-1.0]])
_ALIKE = np.array([[2.0, 1.0], [0.0, 1.0], [-2.0, -2.0]])
_TWINS = np.array([[1], [0], [-1]]) + 0.0224 * np.outer([1, -2, 1], [1, -1])

_XY = np.array([60, -35, 10])
_LASSO = _soft(_XY, 20) / 50

_GRAM, _CROSS = np.array([[10, 8], [8, 10]]), np.array([20, 13])
_FIRST = _soft(20, 5) / 10


def _second(signs, threshold=1):
    return np.linalg.solve(_GRAM, _CROSS - threshold * np.array(signs))[1]


def _banks():
    returns = 100 * load_industries(47)
    windows = returns.loc["2009":"2013"], returns.loc["2014":"2018"]
    return [(window.drop(columns="Banks"), window["Banks"]) for window in windows]


def _top(window, ddof=0):
    return np.abs(_g_at_zero(*window, ddof=ddof)).max()


def _fit(window):
    return lasso(*window, _top(window) / 10)


def _active(window):
    return _fit(window).coef.iloc[1:] != 0


def _r2(fit, window, mean):
    X, y = window
    return 1 - ((y - fit.predict(X)) ** 2).sum() / ((y - mean) ** 2).sum()


def _held_out(label, fit):
    return Part(
        label,
        lambda w: _r2(fit(w[0]), w[1], w[0][1].mean()),
        [
            Slip(
                lambda w: _r2(fit(w[0]), w[1], w[1][1].mean()),
                "Your rival predicts the late mean, which it could not have known. Use the "
                "early one.",
            ),
            Slip(
                lambda w: _r2(fit(w[0]), w[0], w[0][1].mean()),
                "That is the in-sample R². Apply the early fit to the late window.",
            ),
        ],
    )


EXERCISES = {
    "first_penalty": Exercise(
        inputs=_raw,
        solution=lambda X, y, alpha: np.abs(_g_at_zero(X, y)).max() / alpha,
        slips=[
            Slip(
                lambda X, y, alpha: np.abs(_g_at_zero(X, y)).max() / (2 * alpha),
                "Yours is half the answer. Our RSS has no ½, so its gradient at zero is −2X′y.",
            ),
            Slip(
                lambda X, y, alpha: np.abs(_g_at_zero(X, y)).max(),
                "That is right for the lasso only. The absolute values are weighted by λα, so "
                "divide by α.",
            ),
            Slip(
                lambda X, y, alpha: _g_at_zero(X, y).max() / alpha,
                "Take absolute values before the maximum: the first slope may be negative.",
            ),
            Slip(
                lambda X, y, alpha: np.abs(_g_at_zero(X, y, ddof=1)).max() / alpha,
                "You scaled the columns with divisor n − 1. The library uses n.",
            ),
            Slip(
                lambda X, y, alpha: 2 * np.abs((y - y.mean()) @ X).max() / alpha,
                "You centred the data, but did not scale the columns to variance one.",
            ),
            Slip(
                lambda X, y, alpha: 2 * np.abs(y @ X).max() / alpha,
                "These are raw data. Centre and scale the columns first.",
            ),
        ],
    ),
    "kkt_gaps": Exercise(
        inputs=_candidate,
        solution=lambda X, y, b, lam, alpha: _gaps(_g(X, y, b, lam * (1 - alpha)), b, lam * alpha),
        # A slope that overshoots, so that g has the right size and the wrong sign.
        also=[
            (_PAIR, _PAIR[:, 0], np.array([1.5]), 2.0, 1.0),
            (_PAIR, -_PAIR[:, 0], np.array([0.0]), 2.0, 0.5),
            (_PAIR, _PAIR[:, 0], np.array([0.0]), 6.0, 1.0),
        ],
        slips=[
            Slip(
                _sign_of_g,
                "For an active slope you compared |g| with λα, or used the sign of g. The "
                "condition has the sign of b, and g must share it.",
            ),
            Slip(
                lambda X, y, b, lam, alpha: _gaps(_g(X, y, b, 0), b, lam * alpha),
                "Your g leaves out the ridge term, −2λ(1 − α)b.",
            ),
            Slip(
                lambda X, y, b, lam, alpha: _gaps(_g(X, y, b, lam * (1 - alpha)), b, lam),
                "You compared g with λ. The absolute values are weighted by λα.",
            ),
            Slip(
                lambda X, y, b, lam, alpha: _gaps(-_g(X, y, b, lam * (1 - alpha)), b, lam * alpha),
                "Your g has the wrong sign. It is minus the gradient: it starts 2X′(y − Xb).",
            ),
            Slip(
                lambda X, y, b, lam, alpha: _gaps(
                    _g(X, y, b, lam * (1 - alpha)), b, lam * alpha, -np.inf
                ),
                "A zero slope whose |g| is below λα has a gap of 0, not a negative one.",
            ),
            Slip(
                lambda X, y, b, lam, alpha: np.abs(
                    _g(X, y, b, lam * (1 - alpha)) - lam * alpha * np.sign(b)
                ),
                "A zero slope need not have g = 0. Count only the excess of |g| over λα.",
            ),
        ],
    ),
    "coordinate_descent": Exercise(
        inputs=_collinear,
        solution=_slopes,
        # Every slope falls at first; no slope leaves zero; a thousand sweeps are too few.
        also=[
            (_ALIKE, -_ALIKE.sum(axis=1), 1.0, 1.0),
            (_ALIKE, _ALIKE[:, 0], 20.0, 1.0),
            (_TWINS, _TWINS @ [5, -3], 0.001, 1.0),
        ],
        rtol=1e-5,
        stuck="Stop when a sweep moves no slope by more than 1e-10. If the slopes never "
        "settle, check that each update uses the newest values of the others, leaves "
        "regressor j out of the residual, and divides by ‖X_j‖² + λ(1 − α). If you stop"
        " on the KKT gaps instead, a threshold other than λα/2 will never meet them.",
        slips=[
            Slip(
                lambda X, y, lam, alpha: _weighted(X, y, 2 * lam * alpha, lam * (1 - alpha)),
                "You thresholded at λα. Our RSS has no ½, so the threshold is λα/2.",
            ),
            Slip(
                lambda X, y, lam, alpha: _weighted(X, y, lam, lam * (1 - alpha)),
                "You thresholded at λ/2, which is right for the lasso only. Use λα/2.",
            ),
            Slip(
                lambda X, y, lam, alpha: _weighted(X, y, lam * alpha, 0),
                "You left out the ridge part. Add λ(1 − α) to the denominator.",
            ),
            Slip(
                _sweeps(1),
                "That is one sweep, which is enough only for orthogonal columns. If you have a "
                "stopping rule, compare b with a copy of its old values: `before = b` makes no "
                "copy.",
            ),
            *(
                Slip(
                    _sweeps(count),
                    f"You stopped after {count} sweeps, when the slopes were still moving. Repeat "
                    "until none moves by more than 1e-10.",
                )
                for count in (10, 100)
            ),
            Slip(
                lambda X, y, lam, alpha: elastic_net(X, y, lam, alpha).coef.to_numpy()[1:],
                "You standardised the columns, which changes the problem. Use X as it is given.",
            ),
        ],
    ),
    "orthogonal_lasso": Problem(
        {
            "lam_max": Part(
                "(a) The smallest λ with no active slope",
                lambda: 2 * np.abs(_XY).max(),
                [
                    Slip(
                        lambda: np.abs(_XY).max(), "The threshold is λ/2, because our RSS has no ½."
                    ),
                    Slip(
                        lambda: 2 * np.abs(_XY).max() / 50,
                        "Compare the threshold with X′y, and not with the OLS slope.",
                    ),
                ],
            ),
            "slope": Part(
                "(b) The second lasso slope",
                lambda: _LASSO[1],
                [
                    Slip(
                        lambda: _soft(_XY[1], 40) / 50,
                        "Threshold X′y at λ/2 = 20, and only then divide by 50.",
                    ),
                    Slip(
                        lambda: (_XY[1] - 20) / 50,
                        "Move towards zero, which for a negative value means adding 20.",
                    ),
                ],
            ),
            "rss": Part(
                "(c) The RSS",
                lambda: 150 - 2 * _LASSO @ _XY + 50 * _LASSO @ _LASSO,
                [
                    Slip(
                        lambda: 150 - _LASSO @ _XY,
                        "y′y − b′X′y relies on the normal equations. Expand the square.",
                    ),
                    Slip(
                        lambda: 150 - 50 * _LASSO @ _LASSO,
                        "The residuals are not orthogonal to the fit. Keep the cross term.",
                    ),
                    Slip(lambda: 150 - _XY @ _XY / 50, "That is the RSS of OLS."),
                ],
            ),
            "net_slope": Part(
                "(d) The first elastic-net slope",
                lambda: _soft(_XY[0], 10) / (50 + 20),
                [
                    Slip(
                        lambda: _soft(_XY[0], 10) / 50,
                        "Add the ridge term, λ(1 − α), to the denominator.",
                    ),
                    Slip(lambda: _soft(_XY[0], 20) / (50 + 20), "The threshold is λα/2 = 10."),
                ],
            ),
            "lam": Part(
                "(e) The λ that matches the budget",
                lambda: 2 * (np.abs(_XY[:2]).sum() - 50 * 0.7) / 2,
                [
                    Slip(
                        lambda: 2 * (np.abs(_XY).sum() - 50 * 0.7) / 3,
                        "You took all three slopes to be active. Is the third, at your λ?",
                    ),
                    Slip(
                        lambda: (np.abs(_XY[:2]).sum() - 50 * 0.7) / 2,
                        "That is the threshold, which is λ/2.",
                    ),
                ],
            ),
        }
    ),
    "lasso_path_by_hand": Problem(
        {
            "first": Part(
                "(a) The first slope at λ = 10",
                lambda: _FIRST,
                [
                    Slip(
                        lambda: _soft(20, 10) / 10,
                        "The threshold is λ/2, because our RSS has no ½.",
                    )
                ],
            ),
            "g2": Part(
                "(b) g₂ at λ = 10",
                lambda: 2 * (13 - 8 * _FIRST),
                [
                    Slip(
                        lambda: 13 - 8 * _FIRST,
                        "g has a factor of 2, from differentiating the square.",
                    ),
                    Slip(
                        lambda: 2 * 13,
                        "That is g₂ when both slopes are zero. Use the residuals of (a).",
                    ),
                ],
            ),
            "entry": Part(
                "(c) The λ at which the second slope enters",
                lambda: 2 * (0.8 * 20 - 13) / (1 + 0.8),
                [
                    Slip(
                        lambda: 2 * 13,
                        "That would hold for orthogonal columns. Here g₂ depends on the first slope.",
                    ),
                    Slip(
                        lambda: (0.8 * 20 - 13) / (1 + 0.8), "That is the threshold, which is λ/2."
                    ),
                    Slip(
                        lambda: 2 * (13 - 0.8 * 20) / (1 - 0.8),
                        "A penalty cannot be negative. Try g₂ = −λ.",
                    ),
                ],
            ),
            "second": Part(
                "(d) The second slope at λ = 2",
                lambda: _second([1, -1]),
                [
                    Slip(
                        lambda: _second([1, 1]),
                        "You assumed a positive sign and found a negative slope. Solve again with signs"
                        " (1, −1).",
                    ),
                    Slip(lambda: _second([0, 0]), "That is the OLS slope."),
                    Slip(
                        lambda: _second([1, -1], 2),
                        "Shift X′y by λ/2 times the signs, and not by λ.",
                    ),
                ],
            ),
            "one_sweep": Part(
                "(e) The second slope after one sweep",
                lambda: _soft(13 - 8 * _soft(20, 1) / 10, 1) / 10,
                [
                    Slip(
                        lambda: _soft(13, 1) / 10,
                        "The second update must use the new value of the first slope.",
                    ),
                    Slip(
                        lambda: (13 - 8 * _soft(20, 1) / 10 - 1) / 10,
                        "Thresholding moves a negative value up, towards zero.",
                    ),
                ],
            ),
        }
    ),
    "bank_trackers": Problem(
        {
            "lam_max": Part(
                "(a) The smallest λ with no active slope",
                lambda w: _top(w[0]),
                [
                    Slip(
                        lambda w: _top(w[0], ddof=1),
                        "You scaled with divisor n − 1, as pandas does by default. Pass ddof=0.",
                    ),
                    Slip(
                        lambda w: _top(w[0]) / 2,
                        "Our RSS has no ½, so the formula has a factor of 2.",
                    ),
                ],
            ),
            "active": Part(
                "(b) Active in the early window",
                lambda w: _active(w[0]).sum(),
                [
                    Slip(lambda w: _active(w[0]).sum() + 1, "Do not count the intercept."),
                    Slip(
                        lambda w: _active(w[0]).sum() - 1,
                        "One slope is tiny but not zero. Count before you round.",
                    ),
                ],
            ),
            "both": Part(
                "(c) Active in both windows",
                lambda w: (_active(w[0]) & _active(w[1])).sum(),
                [
                    Slip(
                        lambda w: (_active(w[0]) & _active(w[1])).sum() + 1,
                        "Count only those active in both, and leave out the intercept.",
                    ),
                    Slip(
                        lambda w: (_active(w[0]) | _active(w[1])).sum(),
                        "That counts those active in either window.",
                    ),
                ],
            ),
            "lasso_r2": _held_out("(d) The held-out R² of the lasso", _fit),
            "ols_r2": _held_out("(e) The held-out R² of OLS", lambda window: ols(*window)),
        },
        given=_banks,
    ),
}

HARMLESS = {
    "first_penalty": {
        "X - X.mean(axis=0) -> X.mean(axis=0) - X": "The absolute value removes the sign."
    },
    "kkt_gaps": {
        "g - bound * np.sign(b) -> bound * np.sign(b) - g": "The absolute value removes the sign.",
        "bound * np.sign(b) -> bound / np.sign(b)": "An active slope's sign is 1 or −1.",
    },
    "coordinate_descent": {
        "b - before -> before - b": "Only the size of the change is used.",
        "column @ residual -> residual @ column": "Both are vectors.",
        "column @ column -> column @ column": "The two sides are the same.",
    },
}
