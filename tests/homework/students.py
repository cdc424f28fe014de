"""Students who start from the real handout and do what it says, and their instructor."""

import csv
import io
import json
import re
import sys
from contextlib import redirect_stdout
from copy import deepcopy
from functools import cache
from unittest.mock import patch

import numpy as np

from homework.__main__ import main
from homework.cells import SOURCE, editions, having

SETS = sorted(path.stem for path in SOURCE.glob("*/*.ipynb"))
FULL = [4, 4, 6, 6, 6]


def cells_of(name):
    return editions(name)[0]


class Model:
    """The model answers for one student. Cells run in order, as far as a name needs."""

    def __init__(self, name, student):
        self.names = {"STUDENT_ID": student, "print": lambda *_: None}
        self.waiting = having(cells_of(name), "given", "answer")[1:]

    def __getitem__(self, name):
        while name not in self.names:
            exec(self.waiting.pop(0)["source"], self.names)
        return self.names[name]


@cache
def model(name, student):
    return Model(name, student)


def value_names(source):
    return re.findall(r"^(\w+) = None", source, re.MULTILINE)


def own_cell(source, kind="code"):
    return dict(cell_type=kind, source=source, metadata={}, outputs=[], execution_count=None)


def cell_named(notebook, name):
    return next(cell for cell in notebook["cells"] if cell.get("id") == name)


def replace(notebook, name, old, new):
    cell = cell_named(notebook, name)
    assert old in cell["source"]
    cell["source"] = cell["source"].replace(old, new)


def blank(handout, student):
    notebook = deepcopy(handout)
    replace(notebook, "p0-answer", '""', f'"{student}"')
    return notebook


def solved(handout, name, student, numbers_of=None):
    """With `numbers_of`, each numeric answer is typed in, as it is for that student."""
    notebook = blank(handout, student)
    replace(notebook, "p6-written", "YOUR ANSWER HERE", f"The words of {student}.")
    for ours in having(cells_of(name), "answer")[1:]:
        solution = re.search(r"(?s)# BEGIN SOLUTION\s*(.*?)\s*# END", ours["source"])[1]
        if not (names := value_names(ours["source"])):
            replace(notebook, ours["id"], "raise NotImplementedError", solution)
        elif not numbers_of:
            cell_named(notebook, ours["id"])["source"] += f"\n{solution}"
        for value in names if numbers_of else []:
            typed = np.round(model(name, numbers_of)[value], 3).tolist()
            replace(notebook, ours["id"], f"{value} = None", f"{value} = {typed}")
    return notebook


def save(notebook, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook))
    return path


def homework(*words):
    """Run a command, and return what it prints. In this process, nbgrader loads only once."""
    with patch.object(sys, "argv", ["", *map(str, words)]), redirect_stdout(io.StringIO()) as said:
        main()
    return said.getvalue()


def table(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def grades(folder):
    rows = table(folder / "grades.csv")
    return {
        row["student"]: row | {"won": [float(row[f"p{k}"]) for k in range(1, 6)]} for row in rows
    }
