"""Slider figures: a range input over frames drawn in advance, so that no kernel is needed."""

from collections.abc import Callable, Iterable
from html import escape
from typing import Any

from IPython.display import display
from matplotlib.figure import Figure

from lecturelib._inputs import listing
from lecturelib.teaching.style import render

MAX_FRAMES = 40

# An inline handler survives wherever the markup does: JupyterLab, the site and the slides.
_ON_INPUT = (
    "const box = this.closest('.ll-slider'), frames = box.querySelectorAll('img');"
    "frames.forEach((frame, i) => frame.style.display = i == this.value ? 'block' : 'none');"
    "const text = frames[this.value].dataset.value;"
    "box.querySelector('output').textContent = text; this.setAttribute('aria-valuetext', text)"
)


def slider(
    draw: Callable[[Any], Figure],
    values: Iterable[Any],
    *,
    label: str,
    alt: str,
    start: Any = None,
    fmt: str = "{:g}",
) -> None:
    """Display ``draw(value)`` under a slider that moves through `values`.

    Parameters
    ----------
    draw : callable
        Makes one figure from one value. Fix its axis limits, so that only the data move.
    values : iterable
        The slider's 2 to 40 positions.
    label, alt : str
        The slider's name, and the point that the figure makes. Both are plain text.
    start : optional
        The value shown first. Print shows it and the furthest from it. The first of `values` by default.
    fmt : str
        How to spell a value beside the slider.

    Returns
    -------
    None

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> from lecturelib.teaching import slider
    >>> def draw(power):
    ...     return plt.subplots()[1].plot([x**power for x in range(5)])[0].figure
    >>> slider(draw, [1, 2, 3], label="power", alt="Higher powers bend more.")
    {...}
    """
    steps = list(values)
    if not 2 <= len(steps) <= MAX_FRAMES:
        raise ValueError(f"A slider needs 2 to {MAX_FRAMES} values; got {len(steps)}.")
    texts = [fmt.format(value) for value in steps]
    if start is not None and fmt.format(start) not in texts:
        raise ValueError(f"start must be one of the values {listing(texts)}; got {start!r}.")
    first = 0 if start is None else texts.index(fmt.format(start))
    frames = [render(draw(value), dpi=130) for value in steps]
    descriptions = [f"{alt} Shown for {label} = {text}." for text in texts]

    images = "".join(
        f'<img src="data:image/png;base64,{png}" width="{width}" alt="{escape(descriptions[i])}" '
        f'data-value="{escape(texts[i])}" '
        f'style="display:{"block" if i == first else "none"};max-width:100%;height:auto">'
        for i, (png, width) in enumerate(frames)
    )
    still, width = frames[first]
    html = (
        f'<div class="ll-slider">{images}'
        f'<label style="display:flex;flex-wrap:wrap;gap:0 .8em;align-items:center;'
        f'margin:.4em 0;max-width:{width}px"><span>{escape(label)}</span>'
        '<span style="display:flex;flex:1 1 14em;gap:.8em;align-items:center">'
        f'<input type="range" min="0" max="{len(steps) - 1}" value="{first}" autocomplete="off" '
        f'aria-valuetext="{escape(texts[first])}" style="flex:1;min-width:0;min-height:24px" '
        f'data-lm-suppress-shortcuts oninput="{escape(_ON_INPUT)}">'
        f'<output style="min-width:4em;font-weight:bold">{escape(texts[first])}</output>'
        "</span></label></div>"
    )
    display(
        {"text/html": html, "image/png": still, "text/plain": descriptions[first]},
        metadata={"image/png": {"width": width, "alt": descriptions[first]}},
        raw=True,
    )
