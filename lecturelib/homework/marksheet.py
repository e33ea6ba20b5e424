"""marks.csv, in which whatever the lecturer typed outlives a regrade.

A hidden file keeps the table as the grader alone would have it. Any cell that differs from that is hers.
"""

import csv
import io
import json
import shutil
from pathlib import Path

from lecturelib._spreadsheets import as_cell_text
from lecturelib.publish.book import PublishError

Rows = dict[str, dict[str, str]]
SHEET, _AUTOMATIC, _COPY = "marks.csv", ".marks-automatic.json", ".marks-before.csv"
_OURS = ("file", "identifier", "name", "status", "total")


def _number(text: str) -> float | None:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return None


def _same(typed: str, ours: str) -> bool:
    return typed.strip() == ours or (_number(typed) is not None and _number(typed) == _number(ours))


def _require_possible(typed: Rows, points: dict[str, float]) -> None:
    for file, cells in typed.items():
        for column, text in cells.items():
            mark = _number(text)
            if column in points and (mark is None or not 0 <= mark <= points[column]):
                raise PublishError(
                    f"{SHEET} gives {file} the mark {text!r} for {column}, which takes a number from 0 "
                    f"to {points[column]:g}. Correct it, and put any remark in a column of your own."
                )


def typed_cells(folder: Path, points: dict[str, float]) -> Rows:
    """What the lecturer has changed or added, by file and column. `points` are the questions' own."""
    if not (folder / SHEET).exists():
        return {}
    if not (folder / _AUTOMATIC).exists():
        raise PublishError(
            f"{folder / SHEET} was not written by lecturelib. Move it elsewhere first."
        )
    automatic = json.loads((folder / _AUTOMATIC).read_text("utf-8"))
    try:
        text = (folder / SHEET).read_text("utf-8-sig")
        separator = max(",;\t", key=text.partition("\n")[0].count)
        rows = {
            row["file"].removeprefix("'"): row
            for row in csv.DictReader(io.StringIO(text), delimiter=separator)
            if row["file"]
        }
    except (UnicodeError, KeyError):
        raise PublishError(
            f"Cannot read {SHEET}. Save it as CSV UTF-8, and keep its column 'file'."
        ) from None
    changed = {
        file: {
            column: value
            for column, value in row.items()
            if column
            and column not in _OURS
            and (value or "").strip()
            and not _same(value, automatic.get(file, {}).get(column, ""))
        }
        for file, row in rows.items()
    }
    _require_possible(changed, points)
    return {file: cells for file, cells in changed.items() if cells}


def write_marks(folder: Path, automatic: Rows, questions: dict[str, float]) -> Rows:
    """Write the sheet, and return its rows."""
    typed = typed_cells(folder, questions)
    gone = {file: {"status": "no longer in the folder"} for file in typed if file not in automatic}
    rows = {file: row | typed.get(file, {}) for file, row in (automatic | gone).items()}
    extra = dict.fromkeys(
        column for row in typed.values() for column in row if column not in questions
    )
    if (folder / SHEET).exists():
        shutil.copy(folder / SHEET, folder / _COPY)
    with (folder / SHEET).open("w", encoding="utf-8-sig", newline="") as stream:
        writer = csv.DictWriter(stream, [*_OURS[:-1], *questions, "total", *extra])
        writer.writeheader()
        for file, row in rows.items():
            row["total"] = f"{sum(_number(row.get(name, '')) or 0 for name in questions):g}"
            writer.writerow(
                row | {key: as_cell_text((row | {"file": file}).get(key, "")) for key in _OURS[:-1]}
            )
    (folder / _AUTOMATIC).write_text(json.dumps(automatic), "utf-8")
    return rows
