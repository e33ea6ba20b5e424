import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from lecturelib.marking import Exercise, Part, Problem, Slip, check, marker


def ridge_by(slopes):
    def answer(X, y, lam):
        b = slopes(X - X.mean(axis=0), y - y.mean(), lam)
        return np.r_[y.mean() - X.mean(axis=0) @ b, b]

    return answer


def by_solve(X, y, lam):
    return np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)


def by_svd(X, y, lam):
    U, d, Vt = np.linalg.svd(X, full_matrices=False)
    return Vt.T @ (d / (d**2 + lam) * (U.T @ y))


def by_augmenting(X, y, lam):
    k = X.shape[1]
    return np.linalg.lstsq(np.vstack([X, np.sqrt(lam) * np.eye(k)]), np.r_[y, np.zeros(k)])[0]


@pytest.mark.parametrize("method", [by_solve, by_svd, by_augmenting])
@pytest.mark.parametrize("wrap", [list, pd.Series, lambda b: b[:, None], tuple])
def test_any_correct_method_and_container_passes(method, wrap):
    assert check("ridge_coefficients", lambda *args: wrap(ridge_by(method)(*args))).passed


def overwriting(X, y, lam):
    X[:] = 0
    return ridge_by(by_solve)(X, y, lam)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda X, y, lam: 1.0, "never uses its arguments"),
        (lambda X, y, lam: np.zeros(X.shape[1] + 1) / 0, "NaN"),
        (lambda X, y, lam: by_solve(np.column_stack([np.ones(len(y)), X]), y, lam), "intercept"),
        (lambda *args: -2 * ridge_by(by_solve)(*args), "-2 times"),
        (lambda *args: ridge_by(by_solve)(*args) * (1 + 1e-4), "Do not round"),
        (lambda X, y, lam: y, "shape"),
        (lambda X, y, lam: X @ X @ y.foo, "raised"),
        (lambda X: X, "TypeError"),
        (lambda X, y, lam: "a string", "Yours gave a str"),
        (overwriting, "is wrong on"),
        (np.ones(3), "without calling it"),
    ],
)
def test_each_kind_of_wrong_answer_gets_its_own_feedback(answer, message):
    feedback = check("ridge_coefficients", answer)
    assert feedback.status == "wrong" and message in feedback.message


@pytest.mark.parametrize("blank", [None, ..., lambda X, y, lam: None, lambda X, y, lam: (..., ...)])
def test_blank_answers(blank):
    assert "not attempted yet" in repr(check("ridge_coefficients", blank))


def test_a_students_text_stays_text():
    def answer(X, y, lam):
        raise ValueError("<script>")

    assert "<script>" not in check("ridge_coefficients", answer)._repr_html_()


def test_an_unknown_exercise_is_refused():
    with pytest.raises(ValueError, match="no check"):
        check("absent", print)


SPREAD = Exercise(
    lambda x: (x.mean(), x.var()),
    lambda rng: (rng.normal(size=rng.integers(5, 9)),),
    also=[(np.ones(40),)],
).record()


def printing(x):
    print(x.mean(), x.var())


def helper(x):
    return x[20] if len(x) < 30 else x[99]


def interrupted(x):
    raise KeyboardInterrupt


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (printing, "returned None"),
        (lambda x: (x.mean(), x.var(ddof=1)), "Result 2 of 2 is n/(n − 1) times"),
        (lambda x: (1, 2, x), "Return 2 results: a number, then a number. Yours gave 3"),
        (
            lambda x: len(x) > 30 and helper(x),
            "else x[99]`: index 99 is out of bounds for axis 0 with size 40. It was given test input 7",
        ),
        (interrupted, "Look for a loop"),
        (lambda x: (0 * x.sum(), 0), "wrong on 7 of 7"),
    ],
)
def test_the_fault_is_named(answer, message):
    assert message in marker.mark("spread", SPREAD, answer).message


def test_a_star_between_matrices_gets_a_word_about_the_at_sign():
    def answer(X, y):
        return X.T * X

    assert "`@` multiplies matrices" in check("least_squares", answer).message


def test_the_whole_result_of_lstsq():
    assert (
        "take [0]" in check("ridge_coefficients", lambda X, y, lam: np.linalg.lstsq(X, y)).message
    )


@pytest.mark.parametrize(
    ("value", "status", "message"),
    [
        (0.0123, "correct", "Right"),
        (np.float64(0.012345), "correct", "Right"),
        (0.012, "wrong", "3 significant digits"),
        (1.23, "wrong", "percent"),
        (-0.0123, "wrong", "sign"),
        (81, "wrong", "Upside down"),
        (np.nan, "wrong", "finite"),
        ("0.0123", "wrong", "one finite number"),
        (..., "blank", "Not attempted"),
    ],
)
def test_each_number_of_a_problem_has_its_own_verdict(value, status, message):
    parts = {
        "a": Part("", lambda: 1 / 81, [Slip(lambda: 81, "Upside down.")]),
        "b": Part("", lambda: 0),
    }
    feedback = marker.mark("sum", Problem(parts).record(), {"a": value, "b": 1e-15})
    assert feedback.parts[0][1] == status and message in feedback.parts[0][2]
    assert feedback.passed == (status == "correct")


def test_the_marker_runs_alone_on_recorded_cases():
    script = f"""
import json, runpy, sys
mark = runpy.run_path({marker.__file__!r})["mark"]
print(mark("spread", json.load(sys.stdin), lambda x: (x.mean(), x.var())).status, *sys.modules)
"""
    status, *modules = subprocess.check_output(
        [sys.executable, "-c", script], input=json.dumps(SPREAD), text=True
    ).split()
    assert status == "correct" and not {"lecturelib", "pandas", "scipy"} & set(modules)
