"""Marks an answer by its values, against recorded cases, so that any correct method passes.

This file needs numpy and nothing else of lecturelib: it also runs alone, in the reader's browser
and in the homework grader.
"""

import base64
import dis
import os
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from html import escape
from numbers import Real
from typing import Any

import numpy as np

Record = dict[str, Any]
# An answer is one array, or several when the exercise asks for a tuple.
Parts = list[Any]

_VERDICTS = {
    "correct": ("correct", "#009E73"),
    "wrong": ("not right yet", "#D55E00"),
    "blank": ("not attempted yet", "#8A8A8A"),
    "outdated": ("not marked", "#E69F00"),
}
_BLANK = "Replace the ... with your answer."


@dataclass(frozen=True, repr=False)
class Feedback:
    """The mark for one exercise: its `status` (correct, wrong or blank), and a `message` that says why.

    `parts` has the key, status and message of each number in a problem.
    """

    exercise: str
    status: str
    message: str
    parts: tuple[tuple[str, str, str], ...] = ()

    @property
    def passed(self) -> bool:
        """Whether the answer is correct."""
        return self.status == "correct"

    def __repr__(self) -> str:
        lines = [f"{self.exercise}: {_VERDICTS[self.status][0]}. {self.message}"]
        return "\n".join(lines + [f"  {key}: {text}" for key, _, text in self.parts])

    def _repr_html_(self) -> str:
        verdict, colour = _VERDICTS[self.status]
        parts = "".join(
            f"<br><code>{escape(key)}</code>: {escape(text)}" for key, _, text in self.parts
        )
        return (
            f'<div class="ll-feedback" style="border-left:4px solid {colour};background:{colour}18;'
            f'padding:.5em .8em"><b>{verdict.capitalize()}.</b> {escape(self.message)}{parts}</div>'
        )


def encode(value: Any) -> Any:
    """A number, an array or a tuple of them, as JSON that keeps every bit."""
    if isinstance(value, tuple):
        return [encode(part) for part in value]
    if isinstance(value, bool | int | str) or value is None:
        return value
    array = np.asarray(value)
    if array.dtype.kind not in "fiub":
        raise TypeError(f"A check can record numbers, arrays and tuples, but not {value!r}.")
    if array.ndim == 0 and np.isfinite(array):  # JSON has no NaN, and a browser refuses one
        return array.item()
    data = base64.b64encode(array.astype("<f8").tobytes()).decode()
    return {
        "type": {"f": "float", "b": "bool"}.get(array.dtype.kind, "int"),
        "shape": array.shape,
        "data": data,
    }


def decode(value: Any) -> Any:
    """A fresh copy of what `encode` was given."""
    if isinstance(value, list):
        return tuple(map(decode, value))
    if not isinstance(value, dict):
        return value
    array = np.frombuffer(base64.b64decode(value["data"]), "<f8").reshape(value["shape"])
    return array.astype(value["type"]) if array.ndim else float(array)


def mark(name: str, record: Record, answer: Any) -> Feedback:
    """The verdict on an answer. A wrong, failing or interrupted one gets feedback, never a traceback."""
    if _is_blank(answer):
        return Feedback(name, "blank", _BLANK)
    if record["kind"] == "numbers":
        return _mark_numbers(name, record, answer)
    return Feedback(name, *_mark_function(record, answer))


def _is_blank(value: Any) -> bool:
    if isinstance(value, tuple) and value:
        return all(part is ... for part in value)
    return value is None or value is ...


def _mark_numbers(name: str, record: Record, answers: Any) -> Feedback:
    keys = [part["key"] for part in record["parts"]]
    if not isinstance(answers, Mapping) or not set(answers) <= set(keys):
        return Feedback(
            name, "wrong", f"Give a dictionary with the keys {', '.join(map(repr, keys))}."
        )
    parts = tuple(
        (part["key"], *_look_up(part, answers.get(part["key"]))) for part in record["parts"]
    )
    statuses = [status for _, status, _ in parts]
    if set(statuses) == {"blank"}:
        return Feedback(name, "blank", "Replace each ... with your answer.")
    status = "correct" if set(statuses) == {"correct"} else "wrong"
    return Feedback(name, status, f"{statuses.count('correct')} of {len(parts)} right.", parts)


def _look_up(part: Record, value: Any) -> tuple[str, str]:
    if _is_blank(value):
        return "blank", "Not attempted yet."
    if getattr(value, "size", None) == 1:
        value = np.asarray(value).item()
    ranges = part["ranges"] if isinstance(value, Real) else []
    found = ((status, text) for low, high, status, text in ranges if low <= value <= high)
    return next(found, ("wrong", "Give one finite number."))


def _mark_function(record: Record, answer: Any) -> tuple[str, str]:
    if not callable(answer):
        return "wrong", "Pass the function itself, without calling it."
    given = []
    for number, case in enumerate(record["inputs"], 1):
        try:
            with np.errstate(all="ignore"):  # a NaN gets its own feedback
                given.append(answer(*decode(case)))
        except (Exception, KeyboardInterrupt, SystemExit) as error:
            stuck = record["stuck"] * isinstance(error, RuntimeError | KeyboardInterrupt)
            where = f"It was given test input {number}: {_describe_arguments(decode(case))}."
            return "wrong", f"{describe_error(error)} {where} {stuck}".strip()
    if all(map(_is_blank, given)) and (given[0] is not None or not _uses_arguments(answer)):
        return "blank", _BLANK
    if (number := next((i for i, value in enumerate(given, 1) if value is None), 0)) > 0:
        return "wrong", (
            f"It returned None on test input {number}. End every path with return; print only "
            "shows a value."
        )
    if fault := _find_fault(record, given, answer):
        return "wrong", fault
    return "correct", f"It gave the right values on all {len(given)} test inputs."


def _uses_arguments(function: Callable[..., Any]) -> bool:
    code = getattr(function, "__code__", None)
    if code is None:
        return True
    loads = (step.argval for step in dis.get_instructions(code) if "LOAD" in step.opname)
    names = {
        name
        for load in loads
        for name in (load if isinstance(load, tuple) else [load])
        if isinstance(name, str)
    }
    return bool(names & set(code.co_varnames[: max(code.co_argcount, 1)]))


def describe_error(error: BaseException) -> str:
    """What went wrong, and at which of the student's own lines."""
    libraries = (__file__, os.path.dirname(os.__file__), "<frozen")
    own = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith(libraries) and "-packages" not in frame.filename
    ]
    where = f" at `{own[-1].line}`" if own and own[-1].line else ""
    if isinstance(error, KeyboardInterrupt):
        return f"Your code was stopped{where}. Look for a loop whose condition never changes."
    tip = " `*` multiplies entry by entry, and `@` multiplies matrices."
    tip *= "could not be broadcast" in str(error) and "*" in where
    return f"Your code raised {type(error).__name__}{where}: {str(error)[:300].rstrip('. ')}.{tip}"


def _describe(value: Any) -> str:
    shape = np.shape(value)
    return f"an array of shape {shape}" if shape else "a number"


def _describe_arguments(case: tuple[Any, ...]) -> str:
    return ", ".join(
        _describe(value)
        if np.ndim(value)
        else f"{value:.4g}"
        if isinstance(value, float)
        else repr(value)
        for value in case
    )


def _parts(value: Any, like: Any) -> Parts:
    """An answer as arrays. Raises TypeError or ValueError if it is not built as the right one is."""
    if isinstance(like, tuple):
        return [_parts(part, model)[0] for part, model in zip(value, like, strict=True)]
    if value is None or isinstance(value, str) or np.iscomplexobj(value):
        raise TypeError
    return [np.asarray(value, dtype=float).squeeze()]


def _wrong_form(value: Any, like: Any) -> str:
    wanted = (
        _describe(like)
        if not isinstance(like, tuple)
        else (f"{len(like)} results: {', then '.join(map(_describe, like))}")
    )
    if not isinstance(value, tuple | list):
        kind = "complex numbers" if np.iscomplexobj(value) else f"a {type(value).__name__}"
        return f"Return {wanted}. Yours gave {kind}."
    if isinstance(like, tuple) and len(value) == len(like):
        return f"Return {wanted}. One of yours is not numbers."
    advice = " From np.linalg.lstsq, take [0]." * (len(value) == 4 and not isinstance(like, tuple))
    return f"Return {wanted}. Yours gave {len(value)} results.{advice}"


def _close(given: Parts, right: Parts, rtol: float) -> bool:
    return len(given) == len(right) and all(
        a.shape == b.shape
        and np.allclose(
            a, b, rtol, rtol * np.abs(np.nan_to_num(b)).max(initial=0) / 100 + 1e-12, equal_nan=True
        )
        for a, b in zip(given, right, strict=True)
    )


def _find_fault(record: Record, given: list[Any], answer: Callable[..., Any]) -> str | None:
    expected, rtol = decode(record["right"]), record["rtol"]
    right, yours = [_parts(value, value) for value in expected], []
    for value, like in zip(given, expected, strict=True):
        try:
            yours.append(_parts(value, like))
        except (TypeError, ValueError):
            return _wrong_form(value, like)

    def matches(values: list[Parts]) -> bool:
        return all(_close(a, b, rtol) for a, b in zip(yours, values, strict=True))

    if matches(right):
        return None
    for slip in record["slips"]:
        if matches([_parts(value, value) for value in decode(slip["wrong"])]):
            return slip["feedback"]
    if not _uses_arguments(answer):
        return "Your function never uses its arguments. Compute the answer from them."
    return _general_fault(yours, right, decode(record["inputs"]), rtol)


def _general_fault(yours: list[Parts], right: list[Parts], cases: Any, rtol: float) -> str:
    """What can be said of an answer that matches no known slip."""
    failed = [i for i in range(len(yours)) if not _close(yours[i], right[i], rtol)]
    pairs = list(zip(yours[failed[0]], right[failed[0]], strict=True))
    place = next(j for j, (a, b) in enumerate(pairs) if not _close([a], [b], rtol))
    a, b = pairs[place]
    subject = f"Result {place + 1} of {len(pairs)}" if len(pairs) > 1 else "Your answer"

    def is_scaled(factors: list[float]) -> bool:
        both = zip(yours, right, factors, strict=True)
        return all(_close([y[place]], [factor * r[place]], rtol) for y, r, factor in both)

    if a.shape != b.shape:
        return (
            f"{subject} has shape {a.shape} where {b.shape} is needed. Check axes and transposes."
        )
    if not np.isfinite(a[np.isfinite(b)]).all():
        return (
            f"{subject} holds a NaN or an infinity. Look for 0/0, or a root or log of a negative."
        )
    rows = [max([2, *(len(value) for value in case if np.ndim(value))]) for case in cases]
    for power, words in ((1, "{}"), (0.5, "the root of {}")):
        for sign, ratio in ((1, "n/(n − 1)"), (-1, "(n − 1)/n")):
            if is_scaled([(n / (n - 1)) ** (sign * power) for n in rows]):
                advice = "Check the divisor: ddof=1 divides by n − 1."
                return f"{subject} is {words.format(ratio)} times the right one. {advice}"
    if all(_close(yours[i], right[i], max(1e-3, 10 * rtol)) for i in failed):
        return (
            f"{subject} is close, but not close enough. Do not round, and iterate to convergence."
        )
    factor = float(np.vdot(a, b) / np.vdot(b, b)) if b.any() else 0.0
    if abs(factor) > 1e-9 and is_scaled([factor] * len(yours)):
        return (
            f"{subject} is {factor:.4g} times the right one. Look for a sign, a factor or a unit."
        )
    worst = np.nan_to_num(np.abs(a - b), nan=np.inf).argmax()
    return (
        f"{subject} is wrong on {len(failed)} of {len(yours)} test inputs. On input {failed[0] + 1} "
        f"({_describe_arguments(cases[failed[0]])}) it has {a.flat[worst]:.5g} where "
        f"{b.flat[worst]:.5g} is right. Try a case small enough to do by hand."
    )
