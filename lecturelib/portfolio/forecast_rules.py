"""Rules that turn forecasts into weights."""

import numpy as np
import pandas as pd

from lecturelib._inputs import Array, as_number, as_vector, listing
from lecturelib.portfolio.covariances import ledoit_wolf

RULES = ("top", "long-short", "precision")


def _top(forecast: Array, fraction: float) -> Array:
    """Equal weights on the highest forecasts. Ties at the boundary share the last places."""
    count = max(round(fraction * len(forecast)), 1)
    boundary = np.sort(forecast)[-count]
    above, tied = forecast > boundary, forecast == boundary
    return (above + tied * (count - above.sum()) / tied.sum()) / count


def forecast_weights(
    forecast: pd.Series,
    rule: str = "top",
    *,
    fraction: float = 0.25,
    returns: pd.DataFrame | None = None,
) -> pd.Series:
    r"""Weights from one date's forecasts.

    Parameters
    ----------
    forecast : Series
        One forecast for each asset.
    rule : {"top", "long-short", "precision"}
        "top" holds the highest `fraction` of the assets equally. "long-short" also sells the
        lowest, so its weights sum to zero. "precision" holds :math:`w \propto \hat\Theta\hat r`,
        for the forecasts :math:`\hat r` and the precision matrix :math:`\hat\Theta` of `ledoit_wolf`
        on `returns`, scaled so that longs and shorts add up to one.
    returns : DataFrame, optional
        Past returns, for "precision".

    Returns
    -------
    Series
        One weight for each asset.

    Examples
    --------
    >>> import lecturelib as ll
    >>> import pandas as pd
    >>> forecast = pd.Series({"A": 0.02, "B": -0.01, "C": 0.0, "D": 0.01})
    >>> ll.forecast_weights(forecast, "long-short").to_dict()
    {'A': 1.0, 'B': -1.0, 'C': 0.0, 'D': 0.0}
    """
    if rule not in RULES:
        raise ValueError(f"rule must be one of {listing(RULES)}; got {rule!r}.")
    if isinstance(forecast, pd.DataFrame) and 1 in forecast.shape:
        forecast = forecast.squeeze(axis=0 if forecast.shape[1] > 1 else 1)
    assets = pd.Series(forecast).index
    values, fraction = (
        as_vector(forecast, assets, "forecast"),
        as_number(fraction, "fraction", high=1),
    )
    if rule == "precision":
        if returns is None or not assets.isin(returns.columns).all():
            raise ValueError(
                "The precision rule needs past returns for every asset in forecast: pass returns=."
            )
        scores = np.linalg.solve(ledoit_wolf(returns[assets]).covariance, values)
        weights = scores / (np.abs(scores).sum() or 1.0)
    else:
        weights = _top(values, fraction) - (rule == "long-short") * _top(-values, fraction)
    return pd.Series(weights, assets, name="weight")
