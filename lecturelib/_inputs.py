"""Validation at the public boundary: whatever the caller passed becomes labelled floats."""

from collections.abc import Hashable, Iterable, Mapping
from functools import lru_cache
from numbers import Integral, Real
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from lecturelib._calendar import comparable, infer_periods_per_year

Array: TypeAlias = NDArray[Any]
Data: TypeAlias = pd.DataFrame | pd.Series | ArrayLike


class Table(NamedTuple):
    """A matrix of floats with its row and column labels."""

    values: Array
    index: pd.Index
    columns: pd.Index


def label(value: Hashable) -> str:
    """Spell a row label for a message, without a midnight time of day."""
    return str(value).removesuffix(" 00:00:00")


def listing(names: Iterable[Hashable], limit: int = 8) -> str:
    """Quote names for a message, cutting a long list short."""
    quoted = [repr(label(name)) for name in names]
    more = f" and {len(quoted) - limit} more" if len(quoted) > limit else ""
    return ", ".join(quoted[:limit]) + more


def as_table(data: Data, name: str, *, prefix: str = "x", gaps: bool = False) -> Table:
    """Check that `data` is a table of finite numbers; `gaps` lets NaN through."""
    if isinstance(data, pd.Series):
        data = data.to_frame(f"{prefix}1" if data.name is None else data.name)
    if isinstance(data, pd.DataFrame):
        table = Table(_frame_values(data, name), data.index, data.columns)
        require_unique(table.columns, f"The columns of {name}")
    else:
        values = _array_values(data, name)
        table = Table(values, pd.RangeIndex(len(values)), _numbered(prefix, values.shape[1]).view())
    if len(table.values) == 0:
        raise ValueError(f"{name} has no rows. Check the dates or the filter that selected it.")
    _require_finite(table, gaps)
    return table


@lru_cache(maxsize=64)
def _numbered(prefix: str, count: int) -> pd.Index:
    # Building an Index takes longer than fitting a small regression.
    return pd.Index([f"{prefix}{j + 1}" for j in range(count)], dtype=object)


def _frame_values(frame: pd.DataFrame, name: str) -> Array:
    values = frame.to_numpy()
    # The labels of a Categorical come out as numbers too.
    if values.dtype.kind in "fiub" and all(
        dtype.kind != "O" for dtype in set(frame.dtypes.tolist())
    ):
        return values.astype(float, copy=False)
    frame = frame.infer_objects()
    for column, dtype in frame.dtypes.items():
        if dtype.kind not in "fiub" and len(frame):
            raise ValueError(
                f"Column {column!r} of {name} holds {dtype} values, not numbers. Drop it, make it "
                "the index, or convert it with pd.to_numeric or pd.get_dummies."
            )
    return frame.to_numpy(dtype=float, na_value=np.nan)


def _array_values(data: Any, name: str) -> Array:
    if isinstance(data, np.ma.MaskedArray):
        data = np.ma.filled(data.astype(float), np.nan)
    dtype = getattr(data, "dtype", None)
    if isinstance(dtype, pd.CategoricalDtype) or getattr(dtype, "kind", "f") in "cmM":
        raise ValueError(
            f"{name} holds {dtype} values, not real numbers. Convert them, for example with "
            "pd.get_dummies."
        )
    try:
        values = np.asarray(data, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be a rectangular table of numbers: {error}") from None
    if values.ndim not in (1, 2):
        raise ValueError(f"{name} has {values.ndim} dimensions. Pass a vector or a table.")
    return values[:, None] if values.ndim == 1 else values


def _require_finite(table: Table, gaps: bool) -> None:
    if np.isfinite(table.values).all():
        return
    faults = {"infinite": np.isinf} if gaps else {"missing": np.isnan, "infinite": np.isinf}
    for fault, find in faults.items():
        bad = find(table.values)
        if bad.any():
            j = bad.any(axis=0).argmax()
            raise ValueError(
                f"{listing([table.columns[j]])} is {fault} in {bad[:, j].sum()} of {len(bad)} rows, "
                f"first in {label(table.index[bad[:, j].argmax()])}. Drop the column or those rows."
            )


def require_unique(labels: pd.Index, what: str) -> None:
    """Refuse repeated labels, which cannot be matched."""
    if not labels.is_unique:
        repeated = listing(labels[labels.duplicated()].unique())
        raise ValueError(f"{what} repeat {repeated}. Rename or drop the repeats.")


def require_varying(table: Table) -> None:
    """Refuse a constant column, which has no scale."""
    first, last = table.values[0], table.values[-1]
    if (np.abs(first - last) > 1e-13 * np.abs(first)).all():
        return
    high, low = table.values.max(axis=0), table.values.min(axis=0)
    constant = high - low <= 1e-14 * np.abs(high)
    if constant.any():
        raise ValueError(
            f"{listing(table.columns[constant])} is constant over these {len(table.values)} rows, "
            "so it has no variance. Drop the column."
        )


def match_rows(table: Table, index: pd.Index, name: str, other: str) -> Array:
    """Put the rows of `table` in the order of `index`: by label, and monthly dates by month."""
    if table.index.equals(index):
        return table.values
    require_unique(index, f"The labels of {other}")
    require_unique(table.index, f"The labels of {name}")
    wanted, given = comparable(index, table.index)
    unmatched = [*index[~wanted.isin(given)], *table.index[~given.isin(wanted)]]
    if len(unmatched):
        raise ValueError(
            f"{name} and {other} have different labels: {listing(unmatched)} stand in only one. "
            "Select the same labels in both."
        )
    return table.values[given.get_indexer(wanted)]


def select_rows(table: Table, index: pd.Index, name: str) -> Array:
    """The rows of `table` with the labels of `index`. It may hold others too."""
    require_unique(table.index, f"The labels of {name}")
    wanted, given = comparable(index, table.index)
    places = given.get_indexer(wanted)
    counts = infer_periods_per_year(index) or 0, infer_periods_per_year(table.index) or 0
    if min(counts) and max(counts) > 1.6 * min(counts):
        raise ValueError(
            f"{name} has {counts[1]} dates a year and returns have {counts[0]}, so they cannot be "
            "matched. Give both one frequency, for example with read_returns(..., frequency=)."
        )
    if (places < 0).any():
        raise ValueError(
            f"{name} has no value for {np.sum(places < 0)} of the dates, first "
            f"{label(index[places < 0][0])}. Cut returns to the dates that it covers."
        )
    return table.values[places]


def as_square(matrix: Data, labels: pd.Index, name: str, other: str) -> Array:
    """A labelled matrix, with both its rows and its columns in the order of `labels`."""
    table = as_table(matrix, name)
    rows = match_rows(table, labels, name, other)
    return match_rows(Table(rows.T, table.columns, labels), labels, name, other).T


def is_labelled(data: object) -> bool:
    """Whether `data` carries labels of its own."""
    return isinstance(data, pd.Series | pd.DataFrame)


def as_regression(X: Data, y: Data) -> tuple[Table, Array]:
    """Check regressors and response, and pair their rows: by label when both have labels."""
    regressors, response = as_table(X, "X"), as_table(y, "y", prefix="y")
    if response.values.shape[1] != 1:
        raise ValueError(
            f"y has {response.values.shape[1]} columns, but must have one. The order is (X, y)."
        )
    if is_labelled(X) and is_labelled(y):
        return regressors, match_rows(response, regressors.index, "y", "X")[:, 0]
    if len(response.values) != len(regressors.values):
        raise ValueError(
            f"X has {len(regressors.values)} rows and y has {len(response.values)}. "
            "Pass one y for each row of X."
        )
    if is_labelled(y):
        regressors = regressors._replace(index=response.index)
    return regressors, response.values[:, 0]


def as_vector(values: Data | Mapping[Any, float], labels: pd.Index, name: str) -> Array:
    """One number for each label. Labelled values go by name, and omitted names get zero."""
    if isinstance(values, pd.DataFrame) and 1 in values.shape:
        across = values.shape[1] > 1 or (len(values) == 1 and values.columns[0] in labels)
        values = values.iloc[0] if across else values.iloc[:, 0]
    if isinstance(values, Mapping):
        values = pd.Series(values, dtype=float)
    if isinstance(values, pd.Series) and not values.index.equals(labels):
        require_unique(values.index, f"The labels of {name}")
        unknown = values.index.difference(labels, sort=False)
        if len(unknown):
            raise ValueError(f"{name} names {listing(unknown)}. Use only {listing(labels)}.")
        values = values.reindex(labels, fill_value=0.0)
    matrix = _array_values(values, name)
    if min(matrix.shape) > 1:
        raise ValueError(f"{name} is a table of shape {matrix.shape}. Pass one row or column.")
    vector = matrix.ravel()
    if len(vector) != len(labels):
        raise ValueError(
            f"{name} has {len(vector)} entries. Give one for each of {listing(labels)}."
        )
    if not np.isfinite(vector).all():
        bad = listing(labels[~np.isfinite(vector)])
        raise ValueError(f"{name} is not a finite number for {bad}. Use 0 to leave one out.")
    return vector


def as_number(value: object, name: str, *, low: float = 0.0, high: float = np.inf) -> float:
    """A finite number in [low, high]."""
    if not (isinstance(value, Real) and low <= float(value) <= high and np.isfinite(float(value))):
        limits = f"at least {low:g}" if high == np.inf else f"between {low:g} and {high:g}"
        raise ValueError(f"{name} must be a finite number, {limits}; got {value!r}.")
    return float(value)


def as_count(value: object, name: str, *, low: int = 1) -> int:
    """A whole number of at least `low`."""
    if not isinstance(value, Integral) or int(value) < low:
        raise ValueError(f"{name} must be a whole number, at least {low}; got {value!r}.")
    return int(value)
