"""The usual picture of a result, in one call. Estimators never plot; this module does it for them."""

import textwrap
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from lecturelib._calendar import as_dates
from lecturelib.portfolio import Backtest
from lecturelib.regression import CrossValidation, Path

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_NAMED_LINES = 8
_SYMBOLS = {"lam": "λ", "rho": "ρ"}


def _text(name: Any) -> str:
    """A user's name, which matplotlib must take neither for mathematics nor for a hidden line."""
    return " " * str(name).startswith("_") + str(name).replace("$", r"\$")


def _path(path: Path, ax: "Axes") -> None:
    slopes = (path.coefs.iloc[:, 1:] * path.scales)[path.lams > 0]
    largest = slopes.abs().max().nlargest(_NAMED_LINES).index
    ax.axhline(0, color="#222222", lw=0.8)
    for name, line in slopes.items():
        ax.plot(
            line,
            **{"label": _text(name)}
            if name in largest
            else {"color": "#BBBBBB", "lw": 0.8, "zorder": 1},
        )
    ax.set(xscale="log", xlabel="penalty λ (log scale)", ylabel="slope for one standard deviation")
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))


def _curve(curve: pd.Series, chosen: float, ylabel: str, ax: "Axes") -> None:
    symbol = _SYMBOLS[curve.index.name]
    ax.plot(
        curve[(curve.index > 0) & np.isfinite(curve)], marker="o" if len(curve) < 40 else None, ms=4
    )
    ax.axvline(chosen, color="#D55E00", lw=1.5, label=f"chosen {symbol} = {chosen:.3g}")
    ax.set(xscale="log", xlabel=f"penalty {symbol} (log scale)", ylabel=ylabel)
    ax.legend()


def _backtests(runs: Mapping[Any, Backtest], kind: str, ax: "Axes") -> None:
    if kind not in ("wealth", "drawdown"):
        raise ValueError(f"kind must be 'wealth' or 'drawdown'; got {kind!r}.")
    for name, run in runs.items():
        line = run.wealth if kind == "wealth" else -100 * run.drawdown
        dates = as_dates(line.index)
        label = _text(name) + " (ruined)" * (len(run.ruined) > 0)
        ax.plot(line.index if dates is None else dates, line.to_numpy(), lw=1.3, label=label)
    if kind == "wealth":
        ax.set(yscale="log", ylabel="one dollar, after costs (log scale)")
        ax.yaxis.set_major_formatter("{x:g}")
        low, high = ax.get_ylim()
        ax.yaxis.set_minor_formatter("{x:g}" if high < 10 * low else "")
    else:
        ax.set(ylabel="below the last peak, %")
    if dates is not None:
        from matplotlib.dates import AutoDateLocator, ConciseDateFormatter

        ax.xaxis.set_major_locator(AutoDateLocator(minticks=3, maxticks=6))
        ax.xaxis.set_major_formatter(ConciseDateFormatter(ax.xaxis.get_major_locator()))
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))


def plot(result: Any, *, title: str = "", kind: str = "wealth", ax: "Axes | None" = None) -> "Axes":
    """Draw a path of coefficients, a validation curve, or a set of backtests.

    Parameters
    ----------
    result
        From `elastic_net_path` or `ridge_path`; from `elastic_net_cv`, or `sparse_hedge` or
        `graphical_lasso` with a chosen penalty; or from `backtest`, alone or in a dictionary.
    title : str, optional
        The point that the figure makes.
    kind : {"wealth", "drawdown"}
        What to draw of backtests.
    ax : matplotlib Axes, optional
        Where to draw; a new figure by default.

    Returns
    -------
    matplotlib Axes
        The axes drawn on. Save the picture with ``ax.figure.savefig``.

    Examples
    --------
    >>> import lecturelib as ll
    >>> data = ll.load_diabetes()
    >>> ax = ll.plot(ll.elastic_net_path(data.drop(columns="target"), data["target"], 1))
    >>> ax.get_xlabel()
    'penalty λ (log scale)'
    """
    import matplotlib.pyplot as plt

    runs = {"strategy": result} if isinstance(result, Backtest) else result
    tuned = getattr(result, "validation", None) is not None
    many = (
        isinstance(runs, Mapping)
        and runs
        and all(isinstance(run, Backtest) for run in runs.values())
    )
    if not (many or tuned or isinstance(result, Path | CrossValidation)):
        raise ValueError(
            "plot draws a path, a result whose penalty was chosen for it, or backtests; got a "
            f"{type(result).__name__}. For a validation curve, leave the penalty out of the call."
        )
    ax = ax or plt.subplots(layout="constrained")[1]
    if many:
        _backtests(runs, kind, ax)
    elif isinstance(result, Path):
        _path(result, ax)
    elif tuned:
        _curve(
            result.validation,
            getattr(result, result.validation.index.name),
            "held-out volatility",
            ax,
        )
    else:
        low, high = result.errors - result.stderr, result.errors + result.stderr
        ax.fill_between(low.index, low, high, color="#DDDDDD", label="± one standard error")
        ax.axvline(result.lam_1se, color="#222222", ls=":", lw=1.5, label="heaviest within it")
        _curve(result.errors, result.lam, "held-out mean squared error", ax)
    if title:
        ax.set_title(textwrap.fill(title, 54), fontweight="bold", fontsize="large", loc="left")
    return ax
