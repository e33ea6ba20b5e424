"""Writing for a spreadsheet, where a user's text must never become a formula."""

from contextlib import nullcontext
from numbers import Real
from typing import Any

import pandas as pd

from lecturelib._tables import decimals


def write_workbook(table: pd.DataFrame, path: Any, **options: Any) -> None:
    """Numbers stay numbers, labels stay text, and NaN is an empty cell."""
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
