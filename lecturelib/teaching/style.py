"""One look for every figure and table."""

import base64
import io
from typing import Any, cast

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython import get_ipython
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from lecturelib import _tables
from lecturelib.portfolio import Comparison

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
BLUE, RED, GREEN, ORANGE, PINK, SKY = (
    "#0072B2",
    "#D55E00",
    "#009E73",
    "#E69F00",
    "#CC79A7",
    "#56B4E9",
)
GREY, INK = "#8A8A8A", "#222222"

_SCREEN_DPI = 100
_RC: dict[Any, Any] = {
    # An opaque white card reads the same on a light page, a dark page, a slide and paper.
    "figure.facecolor": "white",
    "figure.figsize": (6.4, 3.8),
    "figure.constrained_layout.use": True,
    "figure.titlesize": 12.5,
    "figure.titleweight": "bold",
    "font.size": 11.5,
    "axes.prop_cycle": plt.cycler(color=[BLUE, RED, GREEN, ORANGE, PINK, SKY, INK, GREY]),
    "axes.titlesize": 11.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#ECECEC",
    "legend.fontsize": 10.5,
    "legend.framealpha": 0.9,
    "legend.edgecolor": "none",
    "lines.linewidth": 2,
    "xtick.labelsize": 10.5,
    "ytick.labelsize": 10.5,
}


def use_style() -> None:
    """Apply the book's figure style, and show tables with even decimals and a dash for NaN.

    Returns
    -------
    None

    Examples
    --------
    >>> from lecturelib.teaching import use_style
    >>> use_style()
    """
    plt.rcParams.update(_RC)
    pd.set_option("display.max_columns", 16, "display.width", 92)
    if shell := get_ipython():
        np.set_printoptions(precision=4, suppress=True, legacy="1.25")
        formatters = shell.display_formatter.formatters
        for kind in (pd.DataFrame, pd.Series):
            formatters["text/html"].for_type(kind, lambda table: _tables.as_html(_shown(table)))
            formatters["text/latex"].for_type(kind, lambda table: _tables.as_latex(_shown(table)))
            formatters["text/plain"].for_type(
                kind, lambda table, printer, _: printer.text(_tables.as_text(_shown(table)))
            )


def _shown(table: pd.DataFrame | pd.Series) -> pd.DataFrame:
    if isinstance(table, pd.Series):
        return table.to_frame("value" if table.name is None else table.name)
    return table.summary() if isinstance(table, Comparison) else table


def render(drawing: Figure | Axes, dpi: int) -> tuple[str, int]:
    """Close the figure, and return it as a base64 PNG with its width on screen in pixels."""
    figure = cast(Figure, drawing.figure)
    plt.close(figure)
    figure.set_dpi(dpi)
    canvas, png = FigureCanvasAgg(figure), io.BytesIO()
    canvas.draw()  # savefig would draw it twice
    image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
    # A palette cuts the weight of a chart to about a third. This kind keeps pale bands' colours.
    image.quantize(256, Image.Quantize.MEDIANCUT).save(png, "png")
    return base64.b64encode(png.getvalue()).decode(), round(figure.get_figwidth() * _SCREEN_DPI)


def show(figure: Figure | Axes, alt: str) -> None:
    """Display a figure. `alt` states its point, for a reader who cannot see it.

    Returns
    -------
    None

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> from lecturelib.teaching import show
    >>> fig, ax = plt.subplots()
    >>> lines = ax.plot([1, 4, 9])
    >>> show(fig, "Squares grow ever faster.")
    {...}
    """
    png, width = render(figure, dpi=170)
    metadata = {"image/png": {"width": width, "alt": alt}}
    display({"image/png": png, "text/plain": alt}, metadata=metadata, raw=True)
