"""Saving results for a spreadsheet."""

from os import PathLike
from pathlib import Path

import pandas as pd

from lecturelib._inputs import as_table
from lecturelib._spreadsheets import as_cell_text, write_workbook

_SEPARATORS = {".csv": ",", ".txt": ",", "": ",", ".gz": ",", ".zip": ",", ".tsv": "\t"}


def save_weights(weights: pd.Series | pd.DataFrame, path: str | PathLike[str]) -> None:
    """Write weights to a CSV file or an xlsx workbook: a row for each asset, a column for each rule.

    `weights` is a Series or DataFrame, and the ending of `path` sets the format.
    Names stay text. In a CSV file, one that a spreadsheet would run as a formula, such as ``=A1``,
    gets a leading apostrophe.

    Returns
    -------
    None

    Examples
    --------
    >>> import lecturelib as ll
    >>> import tempfile
    >>> weights = ll.ledoit_wolf(ll.load_industries()).weights
    >>> ll.save_weights(weights, f"{tempfile.mkdtemp()}/weights.xlsx")
    """
    values, assets, rules = as_table(weights, "weights", prefix="weight", gaps=True)
    table = pd.DataFrame(values, assets.to_flat_index().rename("asset"), rules.to_flat_index())
    path = Path(path).expanduser()
    suffix = path.suffix.lower()
    if suffix == ".xlsx":
        write_workbook(table, path, sheet_name="weights")
    elif suffix in _SEPARATORS:
        # The byte-order mark lets Excel show accents.
        table.rename(index=as_cell_text, columns=as_cell_text).to_csv(
            path, sep=_SEPARATORS[suffix], encoding="utf-8-sig"
        )
    else:
        raise ValueError(f"Weights cannot be saved as {suffix}. End the name with .csv or .xlsx.")
