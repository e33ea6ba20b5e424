"""An exact active-set solver for the elastic net, working on a Gram matrix.

With G = X′X, c = X′y, l1 = λα/2 and l2 = λ(1 − α), the book's objective is, up to a constant,

    b′Gb − 2c′b + 2·l1·‖b‖₁ + l2·‖b‖².

Let g = c − Gb be the inner products of the regressors with the residual. Then b is optimal
exactly when it meets the KKT conditions

    g_j − l2·b_j = l1·sign(b_j)   where b_j ≠ 0 (the *active* variables),
    |g_j| ≤ l1                    everywhere else.

If we knew the active variables and their signs, the first line would be a linear system. So:

1. Solve that system for the current guess, and walk towards its solution (`_descend`).
2. If a coefficient reaches zero on the way, drop it and aim again (`_drop`).
3. On arrival, admit the few variables that break the second line most (`_admit`).

The objective falls in every round, so no guess returns, and the answer is exact after finitely
many. The system's Cholesky factor is extended and cut as variables come and go.

The last three functions put this one solver to work: on a path of penalties, on the N hedging
regressions, and inside the graphical lasso. All of it stays in one file because numba's cache
does not notice an edit to a function in another.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit, uint64
from numba.core.registry import cpu_target

from lecturelib._inputs import Array
from lecturelib.solver.lanes import WIDTH, any_above, load, store, total, zeros

TOLERANCE = 1e-10
_SMALLEST_PIVOT = 1e-13
_NOBODY = -1


def _can_cache() -> bool:
    """Whether numba has a folder to write to. Without one, each process compiles afresh."""
    try:
        njit(cache=True)(_can_cache)
    except RuntimeError:
        return False
    return True


# Sums may be reordered, so that they vectorise. NaN and infinity keep their meaning.
_OPTIONS: dict[str, Any] = {
    "cache": _can_cache(),
    "nogil": True,
    "error_model": "numpy",
    "fastmath": {"reassoc", "contract"},
}
compiled = njit(**_OPTIONS)
# The inner steps allocate nothing, so they can go without numba's reference counting. They are
# also so short that passing the scratch space to them would cost more than their work.
# numba does not document `_nrt`, so it is used only where it exists.
_UNCOUNTED: dict[str, Any] = {"_nrt": False} if hasattr(cpu_target.options, "_nrt") else {}
step = njit(**_OPTIONS, **_UNCOUNTED, forceinline=True)


class Work(NamedTuple):
    """Scratch space. The first `size` entries of the first six describe the active variables."""

    active: Array  # which variables they are
    sign: Array
    factor: Array  # upper triangular U with U′U = G[active, active] + l2·I
    inverse_pivot: Array  # 1 / diag(U), and zero from `size` to the end of that block of eight
    slack: Array  # how far each is from its KKT equation
    vector: Array
    gradient: Array  # g, for all variables
    unit: Array  # 1 / ‖x_j‖, which puts all variables' violations on one scale
    excess: Array  # how far each inactive variable breaks its bound
    stop: Array  # another thread sets its one entry to abandon the job


@compiled
def _new_work(gram: Array, stop: Array) -> Work:
    k = len(gram)
    unit = np.zeros(k)
    for j in range(k):
        if gram[j, j] > 0:
            unit[j] = 1 / np.sqrt(gram[j, j])
    # Rows of U fill an odd number of whole cache lines, so that they do not compete for the same ones.
    n = WIDTH * (k // WIDTH + 1 | 1)
    space = np.empty(n * n + WIDTH)
    start = -np.int64(space.ctypes.data) // 8 % WIDTH
    factor = space[start : start + n * n].reshape(n, n)
    rows = np.zeros((5, n))
    active, gradient = np.zeros(n, np.int64), np.empty(k)
    return Work(active, rows[0], factor, rows[1], rows[2], rows[3], gradient, unit, rows[4], stop)


# The Cholesky factor, in blocks of eight columns. The last block is filled up with columns that
# count for nothing, as their inverse pivots are zero. Unsigned indices tell numba that none counts
# from the end.


@step
def _forward(work: Work, size: int) -> None:
    """Overwrite work.slack with the solution of U′z = slack."""
    U, z = work.factor, work.slack
    for j in range(0, size, WIDTH):
        a, b, c, d = load(z, j), zeros(), zeros(), zeros()
        for i in range(0, j, 4):
            a -= z[uint64(i)] * load(U, (i, j))
            b -= z[uint64(i + 1)] * load(U, (i + 1, j))
            c -= z[uint64(i + 2)] * load(U, (i + 2, j))
            d -= z[uint64(i + 3)] * load(U, (i + 3, j))
        store(z, j, a + b + c + d)
        for p in range(WIDTH):
            row = uint64(j + p)
            left = z[row]
            for q in range(p):
                left -= z[uint64(j + q)] * U[uint64(j + q), row]
            z[row] = left * work.inverse_pivot[row]


@step
def _backward(work: Work, size: int) -> None:
    """Set work.vector to the solution of Uz = slack."""
    U, z = work.factor, work.vector
    for first in range((size - 1) // WIDTH * WIDTH, -1, -WIDTH):
        store(z, first, load(work.slack, first))
        if first + WIDTH < size:
            for i in (first, first + 4):
                a = b = c = d = zeros()
                for j in range(first + WIDTH, size, WIDTH):
                    known = load(z, j)
                    a += load(U, (i, j)) * known
                    b += load(U, (i + 1, j)) * known
                    c += load(U, (i + 2, j)) * known
                    d += load(U, (i + 3, j)) * known
                z[uint64(i)] -= total(a)
                z[uint64(i + 1)] -= total(b)
                z[uint64(i + 2)] -= total(c)
                z[uint64(i + 3)] -= total(d)
        for p in range(WIDTH - 1, -1, -1):
            row = uint64(first + p)
            left = z[row]
            for q in range(WIDTH - 1, p, -1):
                left -= U[row, uint64(first + q)] * z[uint64(first + q)]
            z[row] = left * work.inverse_pivot[row]


@step
def _finish_row(gram: Array, l2: float, work: Work, size: int, i: int, j: int, row: Any) -> Any:
    """Divide what is left of row i in block j by its pivot, which lies in that block if i ≥ j."""
    U, at = work.factor, uint64(i)
    if i >= j:
        store(U, (i, j), row)
        # A dependent column gets a tiny pivot. The next step then runs a long way in a direction
        # that changes no fitted value, until a coefficient reaches zero and gives up its place.
        variable = uint64(work.active[at])
        pivot = max(U[at, at] + l2, _SMALLEST_PIVOT * gram[variable, variable])
        work.inverse_pivot[at] = 1 / np.sqrt(pivot) if i < size else 0.0
    row = work.inverse_pivot[at] * row
    store(U, (i, j), row)
    return row


@step
def _factorise(gram: Array, l2: float, work: Work, start: int, size: int) -> None:
    """Work out the columns of U from `start` on, four rows at a time."""
    U, active = work.factor, work.active
    for j in range(start - start % WIDTH, size, WIDTH):
        for i in range(j + WIDTH):
            variable = uint64(active[uint64(i)])
            for lane in range(WIDTH):
                U[uint64(i), uint64(j + lane)] = gram[uint64(active[uint64(j + lane)]), variable]
        for i in range(0, j + WIDTH, 4):
            a, b = load(U, (i, j)), load(U, (i + 1, j))
            c, d = load(U, (i + 2, j)), load(U, (i + 3, j))
            p, q, r, s = uint64(i), uint64(i + 1), uint64(i + 2), uint64(i + 3)
            for above in range(p):
                known = load(U, (above, uint64(j)))
                a -= U[above, p] * known
                b -= U[above, q] * known
                c -= U[above, r] * known
                d -= U[above, s] * known
            a = _finish_row(gram, l2, work, size, i, j, a)
            b = _finish_row(gram, l2, work, size, i + 1, j, b - U[p, q] * a)
            c = _finish_row(gram, l2, work, size, i + 2, j, c - U[p, r] * a - U[q, r] * b)
            _finish_row(gram, l2, work, size, i + 3, j, d - U[p, s] * a - U[q, s] * b - U[r, s] * c)


@step
def _drop(work: Work, size: int, position: int) -> None:
    """Remove one active variable: delete its column of U, and rotate U back to triangular."""
    U, z, inverse, one = work.factor, work.slack, work.inverse_pivot, uint64(1)
    for i in range(position + 1):
        for j in range(uint64(position), uint64(size - 1)):
            U[i, j] = U[i, j + one]
    for i in range(position, size - 1):
        lower = 1 / inverse[i + 1]
        inverse[i] = 1 / np.sqrt(U[i, i] ** 2 + lower**2)
        cos, sin = U[i, i] * inverse[i], lower * inverse[i]
        for j in range(uint64(i + 1), uint64(size - 1)):
            upper, lower = U[i, j], U[i + 1, j + one]
            U[i, j], U[i + 1, j] = cos * upper + sin * lower, cos * lower - sin * upper
        work.active[i], work.sign[i] = work.active[i + 1], work.sign[i + 1]
        z[i], z[i + 1] = cos * z[i] + sin * z[i + 1], cos * z[i + 1] - sin * z[i]
    inverse[size - 1] = 0.0


# The solver.


@step
def _update_gradient(gram: Array, target: Array, beta: Array, work: Work, size: int) -> None:
    """g = c − Gb, from scratch, so that rounding errors do not build up."""
    g, active = work.gradient, work.active
    for j in range(len(g)):
        g[j] = target[j]
    for i in range(0, size, 4):
        p, q, r, s = active[i], active[i + 1], active[i + 2], active[i + 3]
        a, b = beta[p], beta[q] * (i + 1 < size)
        c, d = beta[r] * (i + 2 < size), beta[s] * (i + 3 < size)
        for j in range(len(g)):
            g[j] -= a * gram[p, j] + b * gram[q, j] + c * gram[r, j] + d * gram[s, j]


@step
def _descend(beta: Array, work: Work, size: int, from_zero: bool) -> int:
    """Steps 1 and 2: walk until the active KKT equations hold. Returns the new size.

    The slack is measured at `beta` or, which needs no gradient, `from_zero`.
    """
    move, active = work.vector, work.active
    _forward(work, size)
    while True:
        _backward(work, size)
        fraction, blocker = 1.0, _NOBODY
        for i in range(size):
            now = beta[uint64(active[i])]
            move[i] -= from_zero * now
            room, speed = work.sign[i] * now, -work.sign[i] * move[i]
            # One that rests at zero goes too: elsewhere, zero means inactive.
            if room <= fraction * speed and speed >= 0:
                fraction, blocker = room / speed if room > 0 else 0.0, i
        if fraction > 0:
            for i in range(size):
                beta[uint64(active[i])] += fraction * move[i]
                work.slack[i] *= 1.0 if from_zero else 1 - fraction
        if blocker == _NOBODY:
            return size
        beta[active[blocker]] = 0.0
        _drop(work, size, blocker)
        size -= 1


@step
def _count_above(values: Array, bar: float) -> int:
    count = 0
    for j in range(len(values)):
        count += abs(values[j]) > bar
    return count


@step
def _queue_violators(
    l1: float, beta: Array, work: Work, size: int, skip: int, tolerance: float
) -> int:
    """List the worst few inactive variables with |g_j| > l1 after the active ones. Returns the end."""
    excess, count, squares = work.excess, 0, 0.0
    for j in range(len(beta)):
        gap = max((abs(work.gradient[j]) - l1) * work.unit[j], 0.0)
        excess[j] = gap = gap if (beta[j] == 0) & (j != skip) else 0.0
        count += gap > tolerance
        squares += gap * gap
    if count == 0:
        return size
    room = (size + size // 8 + 11) // WIDTH * WIDTH - size  # to the end of a block of U
    # Bisecting for a bar that few enough pass is much faster than ranking them all.
    low, high = tolerance, np.sqrt(squares)
    for _ in range(12):
        if count <= room:
            break
        bar = (low + high) / 2
        passed = _count_above(excess, bar)
        if 4 * passed >= 3 * room:
            low, count = bar, passed
        else:
            high = bar
    end = size
    for first in range(0, len(beta), WIDTH):
        if any_above(load(excess, first), low):
            for p in range(WIDTH):
                work.active[uint64(end)] = first + p
                end += excess[uint64(first + p)] > low
    work.active[end] = 0  # what fills up a block must still be a variable
    return min(end, size + room)


@step
def _admit(gram: Array, l1: float, l2: float, work: Work, size: int, end: int) -> int:
    """Step 3: make the listed variables active, each with the sign of its gradient."""
    _factorise(gram, l2, work, size, end)
    for i in range(size, end):
        j = work.active[i]
        work.sign[i] = 1.0 if work.gradient[j] > 0 else -1.0
        work.slack[i] = work.gradient[j] - l1 * work.sign[i]
        if 1000 * _SMALLEST_PIVOT * gram[j, j] * work.inverse_pivot[i] ** 2 > 1:
            # It depends on those before it, so the rest must wait.
            for later in range(i + 1, end):
                work.inverse_pivot[later] = 0.0
            return i + 1
    return end


@step
def _resume(gram: Array, l2: float, beta: Array, work: Work) -> int:
    """Make the non-zero coefficients the active set, for a warm start. Returns its size."""
    size = 0
    if _count_above(beta, 0.0):
        for j in range(len(beta)):
            work.active[uint64(size)] = j
            size += beta[j] != 0
    for i in range(size):
        work.sign[i] = 1.0 if beta[work.active[i]] > 0 else -1.0
    _factorise(gram, l2, work, np.int64(0), size)
    return size


@step
def _solve(
    gram: Array,
    target: Array,
    tolerance: float,
    l1: float,
    l2: float,
    beta: Array,
    work: Work,
    size: int,
    skip: int,
) -> int:
    """Improve `beta` in place until it is optimal, leaving variable `skip` out.

    Returns the size of the active set, or -1 if the KKT conditions could not be met.
    """
    for i in range(size):
        work.slack[i] = target[uint64(work.active[i])] - l1 * work.sign[i]
    size = _descend(beta, work, size, np.bool_(True))
    for _ in range(100 + 10 * len(beta)):
        if work.stop[0]:
            break
        _update_gradient(gram, target, beta, work, size)
        settled = True
        for i in range(size):
            j = uint64(work.active[i])
            work.slack[i] = work.gradient[j] - l2 * beta[j] - l1 * work.sign[i]
            settled &= abs(work.slack[i]) * work.unit[j] <= tolerance
        if settled:
            end = _queue_violators(l1, beta, work, size, skip, tolerance)
            if end == size:
                return size
            size = _admit(gram, l1, l2, work, size, end)
        size = _descend(beta, work, size, np.bool_(False))
    return -1


# Its three uses. Each reports a failure by returning NaN.


@compiled
def solve_path(
    gram: Array, target: Array, norm_y: float, l1s: Array, l2s: Array, stop: Array
) -> Array:
    """One row of coefficients for each penalty, heaviest first. Each fit starts from the one before."""
    work, beta = _new_work(gram, stop), np.zeros(len(gram))
    coefs = np.full((len(l1s), len(gram)), np.nan)
    size, g, before = 0, work.gradient, target.copy()
    tolerance, skip = TOLERANCE * norm_y, np.int64(_NOBODY)
    for row in range(len(l1s)):
        l1, l2 = l1s[row], l2s[row]
        if row > 0 and l2 != l2s[row - 1]:
            size = _resume(gram, l2, beta, work)
        if row > 1 and l1s[row - 1] < l1s[row - 2]:
            # The gradient moves nearly in a straight line, which tells who is about to enter.
            ahead = min((l1 - l1s[row - 1]) / (l1s[row - 1] - l1s[row - 2]), 1.0)
            for j in range(len(g)):
                before[j], g[j] = g[j], g[j] + ahead * (g[j] - before[j])
            end = _queue_violators(l1, beta, work, size, skip, tolerance)
            if end > size:
                size = _admit(gram, l1, l2, work, size, end)
        size = _solve(gram, target, tolerance, l1, l2, beta, work, size, skip)
        if size < 0:
            break
        for j in range(len(beta)):
            coefs[row, j] = beta[j]
    return coefs


@compiled
def solve_hedges(
    gram: Array,
    l1: float,
    l2: float,
    hedges: Array,
    first: int,
    last: int,
    tolerance: float,
    stop: Array,
) -> Array:
    """Regress variables `first` to `last` − 1 on the others, improving their rows of `hedges` in place.

    Returns each RSS.
    """
    work, rss = _new_work(gram, stop), np.full(last - first, np.nan)
    for i in range(first, last):
        beta = hedges[i]
        size = _resume(gram, l2, beta, work)
        size = _solve(gram, gram[i], tolerance * np.sqrt(gram[i, i]), l1, l2, beta, work, size, i)
        if size < 0:
            break
        # û′û = y′û − b′X′û, and the gradient holds both.
        rss[i - first] = work.gradient[i]
        for j in work.active[:size]:
            rss[i - first] -= beta[j] * work.gradient[j]
    return rss


@compiled
def sweep_graphical(
    sample: Array, rho: float, estimate: Array, hedges: Array, stretch: float, stop: Array
) -> float:
    """One pass of the graphical lasso over the rows of its covariance `estimate`, in place.

    Each row is a lasso whose Gram matrix is the estimate itself. That row and column then move to
    its fitted covariances, or `stretch` times as far. Returns the largest root mean square of a
    row's changes, as correlations.
    """
    work, change, N = _new_work(estimate, stop), 0.0, len(sample)
    for i in range(N):
        beta, row, target = hedges[i], estimate[i], sample[i]
        size = _resume(estimate, 0.0, beta, work)
        tolerance = TOLERANCE * np.sqrt(target[i])
        if _solve(estimate, target, tolerance, rho, 0.0, beta, work, size, i) < 0:
            return np.nan
        work.gradient[i], squares = 0.0, 0.0
        for j in range(N):
            gap = target[j] - row[j]
            move = gap - work.gradient[j]
            squares += (move * work.unit[j]) ** 2
            row[j] = target[j] - min(max(gap - stretch * move, -rho), rho)
        for j in range(N):
            estimate[j, i] = row[j]
        change = max(change, np.sqrt(squares / N) * work.unit[i])
    return change
