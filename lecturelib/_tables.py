"""One rule for showing numbers in a table: even decimals down each column, and a dash for NaN."""

import re
from contextlib import nullcontext
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

NOTHING = "–"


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
            return str(value).removesuffix(" 00:00:00")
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


def as_html(table: pd.DataFrame) -> str:
    """For a notebook, a page or a slide."""
    with pd.option_context("display.max_colwidth", None, "display.html.use_mathjax", False):
        return spelt(table).to_html(border=0)


def as_text(table: pd.DataFrame) -> str:
    """For a prompt."""
    return spelt(table).to_string(line_width=max(pd.get_option("display.width") or 0, 120))


def as_markdown(table: pd.DataFrame) -> str:
    """For print."""

    def row(cells: Any) -> str:
        texts = (", ".join(map(str, c)) if isinstance(c, tuple) else str(c) for c in cells)
        return "| " + " | ".join(map(plain_markdown, texts)) + " |"

    text = spelt(table)
    lines = [row([text.index.name or "", *text.columns]), "|:--|" + "--:|" * text.shape[1]]
    return "\n".join(lines + [row(cells) for cells in text.itertuples(name=None)])


def write_workbook(table: pd.DataFrame, path: Any, **options: Any) -> None:
    """For a spreadsheet: numbers stay numbers, labels stay text, and NaN is an empty cell."""
    from openpyxl.utils import get_column_letter

    own = not isinstance(path, pd.ExcelWriter)
    with pd.ExcelWriter(path, engine="openpyxl") if own else nullcontext(path) as writer:
        table.rename(index=str, columns=str).to_excel(writer, **options)
        sheet = writer.sheets[options["sheet_name"]]
        for j, cells in enumerate(sheet.iter_cols(), 1):
            places = decimals([cell.value for cell in cells if isinstance(cell.value, Real)])
            texts = [cell.value for cell in cells if isinstance(cell.value, str)]
            sheet.column_dimensions[get_column_letter(j)].width = max([8, *map(len, texts)]) + 2
            for cell in cells:
                if isinstance(cell.value, str):
                    cell.data_type = "s"  # or =A1 would be stored as a formula
                else:
                    cell.number_format = f"{0:.{places}f}"


def as_cell_text(name: object) -> str:
    """A name for a CSV file, with an apostrophe if a spreadsheet would run it as a formula."""
    text = str(name)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def plain_markdown(text: str) -> str:
    """Text that Markdown will not take for markup."""
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text)
