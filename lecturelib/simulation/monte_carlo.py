"""Many regressions at once, and simulated means set beside exact ones."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lecturelib._inputs import Array, Data, as_count, as_number, as_table, as_vector, is_labelled
from lecturelib._results import Result
from lecturelib.regression.design import RANK_TOLERANCE
from lecturelib.simulation.processes import draw_errors


@dataclass(frozen=True, repr=False, eq=False)
class Replications(Result):
    """OLS on many samples, one row for each."""

    #: The estimates, with k columns.
    coef: Array
    #: Their classical standard errors.
    stderr: Array
    #: Each sample's estimate of the error variance, :math:`s^2 = \mathrm{RSS}/(n - k)`.
    sigma2: Array
    #: The residuals, with n columns.
    residuals: Array

    def summary(self) -> pd.DataFrame:
        """The mean and spread of each coefficient across samples."""
        spread = self.coef.std(axis=0)
        columns = {
            "mean": self.coef.mean(axis=0),
            "Monte Carlo error": spread / np.sqrt(len(self.coef)),
            "standard deviation": spread,
            "mean stderr": self.stderr.mean(axis=0),
        }
        return pd.DataFrame(columns, index=[f"β{j + 1}" for j in range(len(spread))])

    def _caption(self) -> str:
        return f"OLS on {len(self.coef):,} samples of {self.residuals.shape[1]} observations"


def ols_many(X: Data, Y: Data) -> Replications:
    """Regress each row of Y on X. No constant is added: X is the whole design matrix.

    Parameters
    ----------
    X : array, (n, k) or (replications, n, k)
        One design for all samples, or one for each.
    Y : array, (replications, n)
        One response in each row.

    Returns
    -------
    Replications

    Examples
    --------
    >>> import lecturelib as ll
    >>> X = [[1, 0], [1, 1], [1, 2], [1, 3]]
    >>> ll.ols_many(X, [[1, 3, 2, 6]]).coef.round(6).tolist()
    [[0.9, 1.4]]
    """
    X, Y = np.asarray(X, dtype=float), np.asarray(Y, dtype=float)
    if X.ndim not in (2, 3) or Y.ndim != 2 or X.shape[:-1] not in (Y.shape, Y.shape[1:]):
        raise ValueError(
            f"X has shape {X.shape} and Y has {Y.shape}. Y must be (replications, n), and X "
            "either (n, k) or (replications, n, k)."
        )
    n, k = X.shape[-2:]
    if n <= k:
        raise ValueError(f"n = {n} rows leave no degrees of freedom for k = {k}. Raise n.")
    if not (np.isfinite(X).all() and np.isfinite(Y).all()):
        raise ValueError("X or Y holds a NaN or an infinity. Check how the samples were drawn.")
    q, r = np.linalg.qr(X)
    if (np.abs(np.einsum("...jj->...j", r)) <= RANK_TOLERANCE * np.linalg.norm(r, axis=-2)).any():
        raise ValueError("The columns of X are dependent in some sample. Drop one, or raise n.")
    inverse = np.linalg.inv(r)
    rotated = _times(Y, q)
    residuals = Y - _times(rotated, q.mT)
    sigma2 = np.einsum("ri,ri->r", residuals, residuals) / (n - k)
    stderr = np.sqrt(sigma2[:, None] * (inverse**2).sum(axis=-1))
    return Replications(_times(rotated, inverse.mT), stderr, sigma2, residuals)


def _times(rows: Array, matrices: Array) -> Array:
    """Each row times its own matrix, or all rows times the one matrix."""
    return rows @ matrices if matrices.ndim == 2 else (rows[:, None] @ matrices)[:, 0]


def simulate_ols(
    X: Data | Callable[[np.random.Generator, int], Array],
    beta: Data,
    *,
    rng: np.random.Generator,
    replications: int = 10_000,
    sigma: float = 1.0,
    errors: str | Callable[[np.random.Generator, Array], Array] = "normal",
) -> Replications:
    r"""Draw :math:`y = X\beta + \sigma u` many times, and fit each sample by OLS.

    Parameters
    ----------
    X : (n, k) table, or callable
        The whole design, constant included. A table stays fixed. ``X(rng, replications)`` draws
        random designs, as an array of shape (replications, n, k).
    beta : k numbers
        The true coefficients, in the order of X's columns, or by name if both have labels.
    sigma : float
        σ, the errors' standard deviation when u has variance 1.
    errors : str or callable
        A kind known to `draw_errors`, or ``errors(rng, X)``, which gets the designs with shape
        (replications, n, k) and returns u with shape (replications, n).

    Returns
    -------
    Replications

    Examples
    --------
    >>> import lecturelib as ll
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> X = np.column_stack([np.ones(20), np.arange(20)])
    >>> ll.simulate_ols(X, [1, 2], rng=rng).coef.mean(axis=0).round(1).tolist()
    [1.0, 2.0]
    """
    replications, sigma = as_count(replications, "replications"), as_number(sigma, "sigma")
    design = np.asarray(X(rng, replications)) if callable(X) else as_table(X, "X").values
    n, k = design.shape[-2:]
    if isinstance(X, pd.DataFrame) and is_labelled(beta):
        beta = as_vector(beta, X.columns, "beta")
    truth = np.asarray(beta, dtype=float).ravel()
    if len(truth) != k:
        raise ValueError(
            f"beta has {len(truth)} entries and X has {k} columns. No constant is added."
        )
    if callable(errors):
        u = np.asarray(errors(rng, np.broadcast_to(design, (replications, n, k))))
        if u.shape != (replications, n):
            raise ValueError(f"errors returned shape {u.shape}, but must give {(replications, n)}.")
    else:
        u = draw_errors(errors, (replications, n), rng=rng)
    return ols_many(design, design @ truth + sigma * u)


def beside_exact(rows: Mapping[str, tuple[Data, float]]) -> pd.DataFrame:
    """Set simulated means beside their exact values.

    `rows` maps each label to (independent draws, the exact mean of one draw). For a variance,
    pass squared deviations; for a probability, pass booleans. The column ``"gap in errors"`` is
    (simulated − exact) over the Monte Carlo error: about standard normal if the formula is right.

    Returns
    -------
    DataFrame
        A row for each label. The Monte Carlo error is the standard error of the simulated mean.

    Examples
    --------
    >>> import lecturelib as ll
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> table = ll.beside_exact({"variance": (rng.normal(size=10_000) ** 2, 1)})
    >>> list(table)
    ['simulated', 'Monte Carlo error', 'exact', 'gap in errors']
    """
    table = {}
    for name, (values, exact) in rows.items():
        draws = np.asarray(values, dtype=float)
        if draws.ndim != 1 or len(draws) < 2 or not np.isfinite(draws).all():
            raise ValueError(f"{name!r} needs a vector of finite draws; got shape {draws.shape}.")
        table[name] = (draws.mean(), draws.std(ddof=1) / np.sqrt(len(draws)), exact)
    frame = pd.DataFrame(table, index=["simulated", "Monte Carlo error", "exact"]).T
    frame["gap in errors"] = (frame["simulated"] - frame["exact"]) / frame["Monte Carlo error"]
    return frame


def agrees(table: pd.DataFrame) -> bool:
    """Whether every row of a `beside_exact` table is within 4.5 Monte Carlo errors.

    A right formula misses that band about 7 times in a million, so that a whole book of such
    checks still passes with another seed.

    Returns
    -------
    bool

    Examples
    --------
    >>> import lecturelib as ll
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> ll.agrees(ll.beside_exact({"variance": (rng.normal(size=10_000) ** 2, 1)}))
    True
    """
    return bool(
        ((table["simulated"] - table["exact"]).abs() <= 4.5 * table["Monte Carlo error"]).all()
    )
