"""What the hidden tests call. It runs outside the sandbox, and never runs a student's code."""

from contextlib import redirect_stdout
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import matplotlib
import numpy as np

from homework.cells import Cell, having, points, problem
from homework.runner import CALL_SECONDS, FORBIDDEN, limited

WRONG, MISSING = "The result is not correct.", "No answer."
KINDS: Any = dict(list=list, tuple=tuple, set=set, dict=dict, array=lambda x: np.array(*x)[()])
ERRORS = {
    "": "",
    "NotImplementedError": MISSING,
    "KeyboardInterrupt": f"It ran too long. A function has {CALL_SECONDS} seconds a call.",
    "Ended": "It ended Python, or it would not stop.",
    "NotReached": "It was not reached: the notebook ran too long.",
}


@dataclass
class Part:
    """It gets all of its points, or none. Only `step` enters the sandbox."""

    name: str
    points: int
    step: tuple[Any, ...]
    expected: list[Any]
    view: Any = lambda result: result

    def fault(self, error: str, called: list[str], values: list[Any]) -> str:
        """What is wrong, in words that do not give the answer away. Empty if nothing is."""
        if called and f"{called[0]}." in FORBIDDEN:
            return f"It calls {called[0]}, which this problem does not allow."
        if error or self.step[0] == "cell":
            return ERRORS.get(error, f"It raises {error if error.isidentifier() else 'an error'}.")
        if None in values:
            return "It returns nothing."
        try:
            with np.errstate(all="ignore"):
                pairs = zip(map(self.view, map(revived, values)), self.expected, strict=True)
                return next(filter(None, (self.difference(*pair) for pair in pairs)), "")
        except Exception:  # a student's answer can be anything
            return "It is not a number or an array of numbers, or it has the wrong form."

    def difference(self, got: Any, expected: Any) -> str:
        if isinstance(expected, tuple):
            if not isinstance(got, list | tuple | np.ndarray) or len(got) != len(expected):
                return f"It should be {len(expected)} values."
            return next(filter(None, map(self.difference, got, expected)), "")
        # [w, np.array([b])] holds two numbers
        got = [np.squeeze(item) for item in got] if isinstance(got, list | tuple) else got
        got, wanted = np.asarray(got, float), np.squeeze(expected)
        if got.squeeze().shape != wanted.shape:
            return f"Its shape is {got.shape}, but should be {np.shape(expected)}."
        rtol, atol = (0, 1e-3) if self.step[0] == "value" else (1e-5, 1e-5)
        return "" if np.allclose(got.squeeze(), wanted, rtol, atol, equal_nan=True) else WRONG


def revived(data: Any) -> Any:
    for kind, items in data.items() if isinstance(data, dict) else ():
        return KINDS[kind](map(revived, items))
    return data


@dataclass
class Marker:
    """Lists the parts of one problem, with what the model answers give for one student."""

    student: str
    model: dict[str, Any]
    parts: list[Part]

    def value(self, name: str, points: int) -> None:
        self.parts.append(Part(name, points, ("value", name), [np.array(self.model[name])]))

    def function(
        self, name: str, points: int, case: Any, *, on: str = "", cases: int = 5, view: Any = None
    ) -> None:
        part = f"{name}, on {on}" if on else name
        rng = np.random.default_rng(list(f"{self.student} {part}".encode()))
        drawn, view = [case(rng) for _ in range(cases)], view or Part.view
        expected = [view(self.model[name](*args)) for args in deepcopy(drawn)]
        self.parts.append(Part(part, points, ("function", name, drawn), expected, view))


pending: list[Any] = []
mark_problem = pending.append  # a marks cell hands its tests to this


def questions(cells: list[Cell], student: str) -> dict[str, list[Part]]:
    """The parts of each problem, from the model answers run with this id."""
    matplotlib.use("agg")  # a model answer may draw
    model, parts = {"STUDENT_ID": student}, dict[str, list[Part]]()
    for cell in (c for c in having(cells, "given", "answer", "marks") if c["id"] != "p0-answer"):
        try:
            with redirect_stdout(None), np.errstate(all="ignore"), limited(300):
                exec(cell["source"], dict(model) if "-marks" in cell["id"] else model)
                while pending:
                    pending.pop(0)(Marker(student, model, parts.setdefault(problem(cell), [])))
        except BaseException as error:
            raise ValueError(f"Correct your cell {cell['id']}. For {student}: {error!r}") from None
        if points(cell) and points(cell) != sum(p.points for p in parts.get(problem(cell), [])):
            raise ValueError(f"The tests of {cell['id']} do not add up to its points. Correct one.")
    return parts
