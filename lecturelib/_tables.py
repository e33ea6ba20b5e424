"""One rule for showing numbers in a table: even decimals down each column, and a dash for NaN."""

import re
import textwrap
from html import escape
from itertools import groupby, starmap
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from lecturelib._inputs import label

NOTHING = "–"
_PRINTED_WIDTH = 95  # characters
_LATEX = {char: rf"\{char}" for char in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": "$<$",
    ">": "$>$",
    "–": r"\textendash{}",
    "≤": r"$\le$",
    "λ": r"$\lambda$",
    "α": r"$\alpha$",
    "ρ": r"$\rho$",
}


def decimals(values: Any) -> int:
    """Four digits of the largest value and three of a typical one, less any that are always zero."""
    sizes = np.abs(np.asarray(values, dtype=float))
    sizes = sizes[np.isfinite(sizes) & (sizes > 0)]
    if not len(sizes):
        return 0
    largest, typical = np.floor(np.log10([sizes.max(), np.median(sizes)]))
    most = int(max(3 - largest, min(2 - typical, 4), 0))
    most = min(most, max(4, int(1 - largest)))
    return next((d for d in range(most) if np.allclose(sizes.round(d), sizes, 1e-12, 0)), most)


def _column(cells: pd.Series) -> list[str]:
    numbers = [float(v) for v in cells if isinstance(v, Real) and not isinstance(v, bool)]
    places, largest = decimals(numbers), max((abs(v) for v in numbers if np.isfinite(v)), default=1)
    years = places == 0 and all(1800 <= v <= 2200 for v in numbers if np.isfinite(v))
    form = ".1e" if places > 6 or largest >= 1e12 else f"z{'' if years else ','}.{places}f"
    is_p = "p-value" in str(cells.name)

    def spell(value: Any) -> str:
        if pd.api.types.is_scalar(value) and pd.isna(value):
            return NOTHING
        if isinstance(value, bool) or not isinstance(value, Real):
            return label(value)
        return "<0.001" if is_p and value < 0.001 else format(value, ".3f" if is_p else form)

    return [spell(value) for value in cells]


def spelt(table: pd.DataFrame) -> pd.DataFrame:
    """The table with every cell as text. A long or wide one is cut as pandas' options say."""
    rows, columns = pd.get_option("display.max_rows"), pd.get_option("display.max_columns")
    long, wide = rows and len(table) > rows, columns and table.shape[1] > columns
    shown = table.iloc[np.r_[:5, -5:0] if long else slice(None)]
    shown = shown.iloc[:, np.r_[: columns // 2, -(columns // 2) : 0] if wide else slice(None)]
    texts = np.array([_column(cells) for _, cells in shown.items()], object).T.reshape(shown.shape)
    labels = [shown.index, shown.columns]
    for axis, cut in enumerate((long, wide)):
        if labels[axis].dtype.kind in "fM":
            labels[axis] = pd.Index(_column(labels[axis].to_series()), name=labels[axis].name)
        if cut:
            middle = len(labels[axis]) // 2
            texts = np.insert(texts, middle, "…", axis=axis)
            labels[axis] = labels[axis].to_flat_index().astype(object).insert(middle, "…")
    return pd.DataFrame(texts, *labels)


def as_text(table: pd.DataFrame) -> str:
    """For a prompt."""
    return spelt(table).to_string(line_width=max(pd.get_option("display.width") or 0, 120))


def _joined(parts: Any) -> str:
    parts = parts if isinstance(parts, tuple | list) else [parts]
    return ", ".join(label(part) for part in parts if part is not None)


def _layout(table: pd.DataFrame) -> tuple[list[tuple[str, int]], list[str], list[list[str]]]:
    """Headings that span several columns, each column's own, and the rows. Labels take one column."""
    text = spelt(table)
    heads, name = text.columns.get_level_values(-1), text.columns.names[-1]
    groups = [_joined(name)] * len(heads)
    if text.columns.nlevels > 1:
        groups = [_joined(key[:-1]) for key in text.columns]
        heads = [f"{name} = {key}" if name and isinstance(key, Real) else key for key in heads]
    spans = [(name, len(list(run))) for name, run in groupby(groups)] if any(groups) else []
    rows = [[_joined(key), *cells] for key, *cells in text.itertuples(name=None)]
    return spans, [_joined(text.index.names), *map(_joined, heads)], rows


def as_html(table: pd.DataFrame) -> str:
    """For a notebook, a page or a slide."""

    def head(text: str, span: int = 1) -> str:
        # A line must not break inside "p-value", or before a unit.
        words = re.sub(
            r"\S+-\S+|\S+ %", r'<span style="white-space:nowrap">\g<0></span>', escape(text)
        )
        return f'<th colspan="{span}">{words}</th>' if span > 1 else f"<th>{words}</th>"

    spans, heads, rows = _layout(table)
    top = [[head(""), *starmap(head, spans)]] * bool(spans) + [list(map(head, heads))]
    body = (
        [f"<th>{escape(name)}</th>", *(f"<td>{escape(cell)}</td>" for cell in cells)]
        for name, *cells in rows
    )
    above, below = ("\n".join(f"<tr>{''.join(row)}</tr>" for row in part) for part in (top, body))
    return (
        '<table class="dataframe tex2jax_ignore mathjax_ignore">\n'
        f"<thead>{above}</thead>\n<tbody>{below}</tbody>\n</table>"
    )


def plain_latex(value: Any) -> str:
    """Text that LaTeX will not take for commands, with a true minus on a number."""
    text = str(value).translate(str.maketrans(_LATEX))
    return f"$-${text[1:]}" if text.startswith("-") and text[1:2].isdigit() else text


def as_latex(table: pd.DataFrame) -> str:
    """For print, with the packages booktabs and adjustbox."""
    spans, heads, rows = _layout(table)
    widths = [max(map(len, column)) for column in zip(heads, *rows, strict=True)]
    crowded = sum(widths) + 3 * len(widths) > _PRINTED_WIDTH

    def head(text: str) -> str:
        width = max(len(text) * 2 // 3, 10) if crowded else _PRINTED_WIDTH
        lines = textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)
        return r"\shortstack[r]{" + r"\\".join(rf"\strut {plain_latex(s)}" for s in lines) + "}"

    lines, first = [], 2
    if spans:
        cells = "".join(rf" & \multicolumn{{{n}}}{{c}}{{{plain_latex(name)}}}" for name, n in spans)
        lines.append(cells + r" \\")
    for _, count in spans:
        lines.append(rf"\cmidrule(lr){{{first}-{first + count - 1}}}")
        first += count
    lines.append(" & ".join(map(head, heads)) + r" \\ \midrule")
    # The empty group keeps a label's [ or * from being read as part of the line break before it.
    lines += ["{}" + " & ".join(map(plain_latex, row)) + r" \\" for row in rows]
    return "\n".join(
        [
            r"\begin{center}\begin{adjustbox}{max width=\linewidth}",
            rf"\begin{{tabular}}{{l{'r' * (len(heads) - 1)}}}\toprule",
            *lines,
            r"\bottomrule\end{tabular}\end{adjustbox}\end{center}",
        ]
    )
