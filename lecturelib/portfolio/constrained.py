"""Minimum variance under caps on the weights.

An interior-point method finds which assets are held long, short, at their cap or not at all. Given
that pattern the optimality conditions are a linear system, whose solution is then checked against
all of them. So the weights are exact, and so are their zeros.
"""

from typing import Any

import numpy as np
import pandas as pd

from lecturelib._inputs import Array, Data, Table, as_number, as_square, as_table, is_labelled
from lecturelib._returns import as_returns
from lecturelib._workers import apart, interruptible
from lecturelib.portfolio.covariances import CovariancePortfolio
from lecturelib.portfolio.moments import by_asset, by_pair, checked_moments
from lecturelib.solver import ConvergenceError

# The solver holds a few matrices of 2N × 2N.
MAX_ASSETS = 4000
# From this many assets on, the solver would keep Ctrl-C waiting for a second or more.
_LONG = 850
_TOLERANCE = 1e-10


def _nearly_optimal(S: Array, cap: float, bound: float) -> Array:
    import piqp

    N = len(S)
    # Each weight is a long part less a short part.
    sides = np.array([1.0] if cap == 1 else [1.0, -1.0])
    size, solver = N * len(sides), piqp.DenseSolver()
    solver.settings.eps_abs = solver.settings.eps_duality_gap_abs = 1e-12
    solver.settings.eps_rel = solver.settings.eps_duality_gap_rel = 1e-11
    gross = {"G": np.ones((1, size), order="F"), "h_u": np.array([cap])} if cap > 1 else {}
    solver.setup(
        np.kron(np.outer(sides, sides), S).T,
        np.zeros(size),
        np.repeat(sides, N)[None, :],
        np.ones(1),
        x_l=np.zeros(size),
        x_u=np.full(size, min(bound, cap)),
        **gross,
    )
    solver.solve()
    return sides @ solver.result.x.reshape(-1, N)


def _made_exact(S: Array, near: Array, cap: float, bound: float) -> Array:
    sign = np.sign(near) * (np.abs(near) > 1e-7)
    at_bound, capped = np.abs(near) > bound - 1e-7, np.abs(near).sum() > cap - 1e-6
    for _ in range(50):
        free = (sign != 0) & ~at_bound
        weights = np.where(at_bound, sign * min(bound, cap), 0.0)
        rows = np.array([np.ones(len(S)), sign][: 1 + capped])
        goals = np.array([1.0, cap])[: len(rows)] - rows @ weights
        # With free weights on one side only, the two constraints say the same about them.
        tight = len(rows) == 2 and len(set(sign[free])) == 2
        rows, goals = rows[: 1 + tight], goals[: 1 + tight]
        if not free.any():
            return weights
        system = np.block(
            [[S[np.ix_(free, free)], rows[:, free].T], [rows[:, free], np.zeros((len(rows),) * 2)]]
        )
        solution = np.linalg.solve(system, np.r_[-S[free] @ weights, goals])
        weights[free], multipliers = solution[: free.sum()], solution[free.sum() :]
        gradient = S @ weights + multipliers[0]
        price = multipliers[1] if tight else 0.0

        crossed, over = free & (sign * weights < 0), free & (np.abs(weights) > bound)
        if capped and not tight:
            # Only the side of the free weights can be tested; the cap's price covers the other.
            side = sign[free][0]
            wanted = (sign == 0) & (-side * gradient > _TOLERANCE)
            released = at_bound & (sign == side) & (side * gradient > _TOLERANCE)
        else:
            wanted = (sign == 0) & (np.abs(gradient) > price + _TOLERANCE)
            released = at_bound & (sign * gradient + price > _TOLERANCE)
        breached = np.abs(weights).sum() > cap + _TOLERANCE
        if not ((crossed | over | wanted | released).any() or price < -_TOLERANCE or breached):
            return weights
        sign = np.where(crossed, 0.0, np.where(wanted, -np.sign(gradient), sign))
        at_bound, capped = (
            (at_bound | over) & ~released & ~crossed,
            (capped or breached) and price >= -_TOLERANCE,
        )
    raise ConvergenceError(
        "No portfolio meets the optimality conditions: the covariance matrix is too close to "
        "singular. Lower max_leverage, or pass covariance=ledoit_wolf."
    )


def _covariance(covariance: Any, returns: Data, table: Table) -> Array:
    if covariance is None:
        return checked_moments(table).covariance
    given = covariance(returns) if callable(covariance) else covariance
    if not is_labelled(given) and hasattr(given, "weights"):
        if not hasattr(given, "covariance"):
            raise ValueError(
                "That rule estimates no covariance matrix. Use one that does, such as ledoit_wolf, "
                "nonlinear_shrinkage, factor_model or graphical_lasso."
            )
        given = given.covariance
    if isinstance(given, pd.DataFrame) and is_labelled(returns):
        S = as_square(given, table.columns, "covariance", "the columns of returns")
    else:
        S = as_table(given, "covariance").values
    N, size = len(table.columns), np.abs(S).max()
    if (
        S.shape != (N, N)
        or np.abs(S - S.T).max() > 1e-8 * size
        or np.linalg.eigvalsh(S)[0] < -1e-9 * size
    ):
        raise ValueError(f"covariance must be {N} × {N}, symmetric and positive semidefinite.")
    return S


@interruptible
def constrained_minimum_variance(
    returns: Data,
    *,
    max_leverage: float | None = None,
    max_weight: float | None = None,
    covariance: Any = None,
) -> CovariancePortfolio:
    r"""Minimise :math:`w'Sw` subject to :math:`w'\mathbf 1 = 1`, :math:`\lVert w\rVert_1 \le` `max_leverage` and each
    :math:`\lvert w_i\rvert \le` `max_weight`.

    The cap on leverage is a lasso on the weights, so many of them are exactly zero.

    Parameters
    ----------
    returns : DataFrame or array, T × N
        One row for each date, with N up to 4,000. N may exceed T.
    max_leverage : float, optional
        Longs plus shorts for each unit of wealth: 1 bans short sales, and 1.6 is a 130/30 fund.
    max_weight : float, optional
        The largest position, long or short, as a fraction of wealth.
    covariance : matrix, result or rule, optional
        What to use in place of S: a matrix, a result that has a `covariance`, or a rule that gives
        one, such as `nonlinear_shrinkage`.

    Returns
    -------
    CovariancePortfolio

    Raises
    ------
    ValueError
        If the caps cannot be met, or are so loose that some portfolio has no variance at all.

    Examples
    --------
    >>> import lecturelib as ll
    >>> returns = ll.load_stocks().iloc[-250:]
    >>> capped = ll.constrained_minimum_variance(returns, max_leverage=1.6)
    >>> round(capped.leverage, 6), int((capped.weights != 0).sum())
    (1.6, 77)
    """
    table = as_returns(returns)
    T, N = table.values.shape
    if N > MAX_ASSETS:
        raise ValueError(
            f"returns has {N:,} assets, and the limit under caps is {MAX_ASSETS:,}. Keep fewer."
        )
    cap = np.inf if max_leverage is None else as_number(max_leverage, "max_leverage", low=1)
    bound = (
        np.inf
        if max_weight is None
        else as_number(max_weight, f"max_weight for {N} assets", low=1 / N)
    )
    S = _covariance(covariance, returns, table)
    scaled = S / np.median(S.diagonal())
    # No sensible portfolio comes near this leverage, so it stands in for no cap.
    loosest = min(cap, N * bound + 1, 1e4)
    near = apart(_nearly_optimal, scaled, loosest, bound, large=N > _LONG)
    if near @ scaled @ near < 1e-9 * scaled.diagonal().min():
        raise ValueError(
            f"With T = {T} dates for N = {N} assets, a portfolio within these caps has no variance at "
            "all in the sample, so the weights would be arbitrary. Lower max_leverage, use more "
            "dates, or pass covariance=ledoit_wolf."
        )
    weights = _made_exact(scaled, near, loosest, bound)
    caps = [f"leverage ≤ {cap:g}"] * (cap < np.inf) + [f"weights ≤ {bound:g}"] * (bound < np.inf)
    name = " with ".join(["Minimum variance", *filter(None, [" and ".join(caps)])])
    return CovariancePortfolio(name, by_asset(weights, table), by_pair(S, table))
