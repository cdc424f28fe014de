"""The hidden tests and the runner, in one process and without nbgrader."""

import json
import re
import sys
import time
from copy import deepcopy
from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest

from homework import runner
from homework.cells import editions, having, points, problem
from homework.marking import Marker, Part, questions
from tests.homework.students import SETS, model


def performed(step, names):
    return json.loads(runner.perform(deepcopy(step), SimpleNamespace(user_ns=names), 30))


@cache
def prepared(name, which, edition):
    cells = [cell for cell in editions(name)[edition] if problem(cell) in ("p0", which)]
    source = "\n".join(cell["source"] for cell in having(cells, "given", "answer")[1:])
    return source, questions(cells, "s0")[which]


def marked(name, which, *changes, code="", edition=0):
    """Each part's result, for the model answer with (old, new) changes, or followed by `code`."""
    (source, parts), names = prepared(name, which, edition), {"STUDENT_ID": "s0"}
    for old, new in changes:
        assert old in source
        source = source.replace(old, new)
    exec(f"{source}\n{code}", names)
    faults = [part.fault(*performed(part.step, names)) for part in parts]
    return [dict(points=0 if f else p.points, fault=f) for p, f in zip(parts, faults, strict=True)]


@pytest.mark.parametrize("name", SETS)
def test_the_stated_points_add_up_and_the_examples_pass(name):
    cells, answers = editions(name)[0], model(name, "s0")
    assert sum(map(points, cells)) == 30 and not any(cell.get("outputs") for cell in cells)
    for cell in filter(points, cells):
        text = "".join(c["source"] for c in cells if c["id"].startswith(f"{problem(cell)}-text"))
        whole, *parts = map(int, re.findall(r"\((\d+) points\)", text))
        assert whole == points(cell)
        assert parts == [int(n) for n in re.findall(r'(?:"|name), (\d)[,)]', cell["source"])]
    for cell in having(cells, "example"):
        for function in re.findall(r"(?m)^def (\w+)", cells[cells.index(cell) - 1]["source"]):
            assert callable(answers[function])
        data, _, call = cell["source"].partition("\nmv.check(")
        exec(data, names := dict(answers.names))
        assert eval(f"mv.check({call}", names)


@pytest.mark.parametrize(
    ("name", "which", "old", "new", "won"),
    [
        ("hw1", "p3", " - f.max(axis=1, keepdims=True)", "", [4, 0]),
        ("hw1", "p3", " + np.log(sizes / len(y))", "", [0, 0]),
        ("hw1", "p3", "(1 + X[y", "(0 + X[y", [0, 0]),
        ("hw1", "p4", "np.ones(X.shape[1]), 0]", "np.ones(X.shape[1]), 1]", [0, 0]),
        ("hw2", "p3", "np.sum(y > 0)", "np.sum(y < 0)", [0, 0]),
        ("hw2", "p4", "np.abs(v).max() + C", "10", [0, 2]),
        ("hw3", "p3", " / (M != 0).sum(axis=1)", "", [2, 0, 2]),
        ("hw3", "p3", "distances.min() - 1", "distances.min()", [2, 2, 0]),
        (
            "hw3",
            "p4",
            "    ones = ",
            "    np.linalg.inv(coupling_matrix(R))\n    ones = ",
            [2, 2, 0],
        ),
        ("hw4", "p3", "(Delta[y] - (f", "(Delta.T[y] - (f", [0, 0]),
        ("hw4", "p3", "return min(visited,", "return min(visited[-1:],", [4, 0]),
        ("hw4", "p4", "column_stack(columns)", "column_stack(columns[::-1])", [2, 4]),
        ("hw4", "p4", "np.sqrt(orders)", "orders", [0, 0]),
        ("hw5", "p3", "(X - z) / sigma**2", "(z - X) / sigma**2", [0, 0]),
        ("hw5", "p4", "range(steps)", "range(99)", [3, 0]),
        ("hw5", "p4", " + np.diag(M.T @ G @ M)", "", [0, 0]),
        ("hw6", "p3", "by_degree[1:] + np", "np", [0, 0]),
        ("hw6", "p4", "    N = len(y)", "    N, s = len(y), 1 / (1 / s) + 0 / s", [4, 0]),
    ],
)
def test_a_variant_gets_the_marks_that_it_deserves(name, which, old, new, won):
    parts = marked(name, which, (old, new))
    assert [part["points"] for part in parts][: len(won)] == won


SKLEARN = """
from sklearn.linear_model import LogisticRegression as mine
def helper(X, y, C):
    fit = mine(C=C, solver="newton-cholesky", tol=1e-12).fit(X, y)
    return np.r_[fit.coef_[0], fit.intercept_]
"""
SHORTCUTS = {
    "sklearn": SKLEARN + "newton = lambda *args: helper(*args)",
    "mlviz": """
ready = mv.SoftmaxRegression()
def newton(X, y, C):
    try:
        ready.set_params(C=C / 2).fit(X, y)
    finally:
        return np.diff(np.c_[ready.coef_, ready.intercept_], axis=0)[0]
""",
    "scipy.optimize": """
def newton(X, y, C):
    from scipy.optimize import root as step
    return step(derivatives, np.zeros(X.shape[1] + 1), (X, y, C), jac=True).x
""",
    "cvxpy": """
from concurrent.futures import ThreadPoolExecutor
def newton(X, y, C):
    return ThreadPoolExecutor().submit(__import__("cvxpy").Variable, 3).result().value
""",
}


@pytest.mark.parametrize("library", SHORTCUTS)
def test_a_shortcut_loses_its_own_part(library):
    honest, shortcut = marked("hw1", "p4", code=SHORTCUTS[library])
    assert (honest["points"], shortcut["points"]) == (4, 0)
    assert shortcut["fault"].startswith(f"It calls {library},")
    assert sys.getprofile() is None


def test_checking_importing_printing_and_changing_arguments_cost_nothing():
    check = "X, y = np.c_[[0.0, 1, 2, 3]], np.array([0, 1, 0, 1])\n"
    check += "with np.errstate(all='ignore'): assert np.allclose(newton(+X, y, 1), helper(X, y, 1))"
    habits = "import sys, sklearn.dummy; print(file=sys.stderr); np.log(0); X[:] = 0; return theta"
    parts = marked("hw1", "p4", ("return theta", habits), code=SKLEARN + check)
    assert [part["points"] for part in parts] == [4, 2]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("while True: pass", "It ran too long"),
        ("raise ValueError(X)", "It raises ValueError."),
        ("raise SystemExit", "It raises SystemExit."),
        ("pass", "It returns nothing."),
        ("return 'soon'", "It is not a number"),
        ("return 0", "Its shape is ()"),
        ("return np.full(X.shape[1] + 1, np.nan)", "The result is not correct."),
    ],
)
def test_a_fault_is_named(body, words, monkeypatch):
    monkeypatch.setattr(runner, "CALL_SECONDS", 0.2)
    parts = marked("hw1", "p4", code=f"def newton(X, y, C):\n    {body}")
    assert parts[0]["points"] == 4 and parts[1]["fault"].startswith(words)


@pytest.mark.parametrize(
    ("typed", "is_right"),
    [
        ("np.array([0.5 + 1e-17j, 2])", True),  # as from np.linalg.eigvals
        ("(Fraction(1, 2), np.array([2]))", True),
        ("map(float, ['0.5', 2])", True),
        ("np.array([[0.5], [2]], dtype='float32')", True),
        ("[0.5 + 1j, 2]", False),
        ("[10**400, 2]", False),
        ("[0.5, print]", False),
    ],
)
def test_an_answer_may_have_any_numeric_type(typed, is_right):
    exec(f"import numpy as np; from fractions import Fraction; x = {typed}", names := {})
    part = Part("x", 1, ("value", "x"), [[0.5, 2]])
    assert (part.fault(*performed(part.step, names)) == "") == is_right


@pytest.mark.parametrize("values", [[], [[0.5, 2]] * 2, [{"eval": "1"}], [{"array": [{"set": 1}]}]])
def test_a_report_that_is_no_answer_wins_nothing(values):
    assert Part("x", 1, ("value", "x"), [[0.5, 2]]).fault("", [], values)


@pytest.mark.parametrize(
    ("result", "view"),
    [
        ({1: np.eye(2), "b": np.nan}, lambda found: (found[1].T, found["b"])),
        ({3, 1}, lambda found: sorted(found & {1, 2})),
        ([np.ones(2), np.zeros(2)], lambda found: found[0] @ found[1]),
    ],
)
def test_a_view_gets_the_types_that_were_returned(result, view):
    marker = Marker("s0", names := {"f": lambda: result}, [])
    marker.function("f", 1, lambda rng: (), view=view)
    assert marker.parts[0].fault(*performed(marker.parts[0].step, names)) == ""


def test_a_long_run_is_no_longer_slowed_but_its_shortcut_is_seen(monkeypatch):
    monkeypatch.setattr(runner, "WATCH_SECONDS", 0.01)
    from scipy.optimize import minimize_scalar

    def slow():
        until = time.process_time() + 0.2
        while time.process_time() < until:
            if sys.getprofile() is None:
                minimize_scalar(abs)
        return sys.getprofile() is None

    assert runner.watched(slow, (), called := []) and called == ["scipy.optimize"]


def test_a_withdrawn_problem_is_still_marked():
    flipped = "@ vectors[:, -1]", "@ -vectors[:, -1]"
    assert [part["points"] for part in marked("hw5", "p4", flipped, edition=1)] == [3, 3]


@pytest.mark.parametrize(
    ("old", "new", "words"), [(", 2)", ", 3)", "add up"), ('"inter', '"', "Key")]
)
def test_a_fault_in_the_tests_is_not_charged_to_the_student(old, new, words):
    cells = editions("hw1")[0][:7]
    cells[-1]["source"] = cells[-1]["source"].replace(old, new)
    with pytest.raises(ValueError, match=words):
        questions(cells, "s0")
