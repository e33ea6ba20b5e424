"""Random errors, time series and returns."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from lecturelib._inputs import Array, Data, as_count, as_number, as_square, listing

Shape = int | tuple[int, ...]

_UNIT_ERRORS: dict[str, Callable[[np.random.Generator, Shape], Array]] = {
    "normal": lambda rng, shape: rng.standard_normal(shape),
    "skewed": lambda rng, shape: rng.standard_exponential(shape) - 1,
    "laplace": lambda rng, shape: rng.laplace(scale=np.sqrt(1 / 2), size=shape),
    "uniform": lambda rng, shape: rng.uniform(-np.sqrt(3), np.sqrt(3), size=shape),
}


def draw_errors(kind: str, shape: Shape, *, rng: np.random.Generator) -> Array:
    """Independent draws with mean 0 and variance 1.

    `kind` is "normal", "skewed" (an exponential less its mean), "laplace" or "uniform".

    Returns
    -------
    array
        Of the given shape.

    Examples
    --------
    >>> import lecturelib as ll
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> ll.draw_errors("skewed", (3, 5), rng=rng).shape
    (3, 5)
    """
    if kind not in _UNIT_ERRORS:
        raise ValueError(f"Errors can be {listing(_UNIT_ERRORS)}; got {kind!r}.")
    return _UNIT_ERRORS[kind](rng, shape)


def autoregress(shocks: Data, phi: float) -> Array:
    r"""The AR(1) series :math:`z_t = \phi z_{t-1} + e_t`, with time along the last axis of `shocks`.

    The first shock is scaled by :math:`1/\sqrt{1 - \phi^2}`, so that the variance is the same at
    every date. That needs :math:`-1 < \phi < 1`.

    Returns
    -------
    array
        Of the same shape as the shocks.

    Examples
    --------
    >>> import lecturelib as ll
    >>> ll.autoregress([0.8, 1.0, 0.0], 0.6).round(6).tolist()
    [1.0, 1.6, 0.96]
    """
    phi = as_number(phi, "phi", low=-1 + 1e-6, high=1 - 1e-6)
    series = np.moveaxis(np.asarray(shocks, dtype=float), -1, 0).copy()
    series[0] /= np.sqrt(1 - phi**2)
    for t in range(1, len(series)):
        series[t] += phi * series[t - 1]
    return np.moveaxis(series, 0, -1)


def simulate_returns(
    mu: Data, Sigma: Data, T: int, *, replications: int, rng: np.random.Generator
) -> Array:
    """Samples of T independent normal returns on N assets, with means `mu` and covariance `Sigma`.

    Returns
    -------
    array
        Of shape (replications, T, N).

    Examples
    --------
    >>> import lecturelib as ll
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> ll.simulate_returns([0, 0], np.eye(2), 60, replications=5, rng=rng).shape
    (5, 60, 2)
    """
    size = (as_count(replications, "replications"), as_count(T, "T"))
    if isinstance(mu, pd.Series) and isinstance(Sigma, pd.DataFrame):
        Sigma = as_square(Sigma, mu.index, "Sigma", "mu")
    mean, covariance = np.asarray(mu, dtype=float), np.asarray(Sigma, dtype=float)
    return rng.multivariate_normal(mean, covariance, size=size, method="cholesky")


def simulate_panel(
    *, rng: np.random.Generator, firms: int = 30, months: int = 360, signal: float = 0.01
) -> pd.DataFrame:
    """A simulated long table of ticker, date, return and three characteristics.

    The characteristics are `log_capitalisation`, `price_to_book` and `profitability`, each driven
    by its own persistent AR(1) with coefficient 0.9. Next month's expected return is 0.8%, plus `signal`
    for each standard deviation of profitability, minus `signal` for each of price-to-book.
    Capitalisation has no effect. The noise is a common shock of 4% and a firm's own of 6%.

    Returns
    -------
    DataFrame
        A row for each firm and month.

    Examples
    --------
    >>> import lecturelib as ll
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> ll.simulate_panel(rng=rng, firms=2, months=5).shape
    (10, 6)
    """
    firms, months = as_count(firms, "firms"), as_count(months, "months")
    phi = 0.9
    size, value, profit = autoregress(
        np.sqrt(1 - phi**2) * rng.standard_normal((3, firms, months + 1)), phi
    )
    noise = rng.normal(0, 0.04, months) + rng.normal(0, 0.06, (firms, months))
    columns = {
        "return": 0.008 + as_number(signal, "signal") * (profit - value)[:, :-1] + noise,
        "log_capitalisation": rng.normal(9, 1, (firms, 1)) + 0.3 * size[:, 1:],
        "price_to_book": 3 + 0.5 * value[:, 1:],
        "profitability": 0.1 + 0.04 * profit[:, 1:],
    }
    tickers = [f"SIM{i + 1:02d}" for i in range(firms)]
    dates = pd.date_range("1990-01-31", periods=months, freq="ME")
    index = pd.MultiIndex.from_product([tickers, dates], names=["ticker", "date"])
    return pd.DataFrame(
        {name: values.ravel() for name, values in columns.items()}, index
    ).reset_index()
