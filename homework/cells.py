"""The cells of a set. Each is named by its problem and its role, as in "p3-answer-a"."""

import json
import re
from pathlib import Path
from typing import Any

Cell = dict[str, Any]
SOURCE = Path(__file__).resolve().parent / "source"
NAME = re.compile(r"p\d+-(text|given|answer|example|marks|written)(-.+)?")


def parse(content: bytes) -> list[Cell]:
    """The cells, each with one string as its source, and its nbgrader ID as its id."""
    cells: list[Cell] = json.loads(content)["cells"]
    for cell in cells:
        cell["id"] = cell.get("metadata", {}).get("nbgrader", {}).get("grade_id", cell.get("id"))
        cell["source"] = "".join(cell["source"])
    return [cell for cell in cells if cell["source"].strip()]


def editions(name: str, course: Path | None = None) -> list[list[Cell]]:
    """The instructor's own set, or else the practice set. Then its withdrawn versions."""
    own = course and course / "source" / name
    path = (own if own and own.is_dir() else SOURCE / name) / f"{name}.ipynb"
    if not path.is_file():
        raise ValueError(f"There is no set {name!r}. Your own go in COURSE/source/SET/SET.ipynb.")
    cells, *withdrawn = (parse(p.read_bytes()) for p in [path, *path.parent.glob("withdrawn/*nb")])
    if strays := [first_line(c) for c in sum(withdrawn, cells) if not NAME.fullmatch(str(c["id"]))]:
        raise ValueError(f"In {name}, the cell {strays[0]!r} needs an nbgrader ID like p1-text.")
    if [c["metadata"]["nbgrader"].get("solution") for c in having(cells, "written")] != [True]:
        raise ValueError(f"{path} needs one written cell, of the type Manually graded answer.")
    older = [[cell for cell in some if problem(cell) != "p0"] for some in withdrawn]
    older = [old + [c for c in cells if problem(c) not in map(problem, old)] for old in older]
    return [cells, *(sorted(old, key=lambda cell: int(problem(cell)[1:])) for old in older)]


def problem(cell: Cell) -> str:
    """Such as "p3". The cells before the first problem belong to "p0"."""
    return str(cell["id"].split("-")[0])


def having(cells: list[Cell], *roles: str) -> list[Cell]:
    return [cell for cell in cells if cell["id"].split("-")[1] in roles]


def points(cell: Cell) -> int:
    return int(cell["metadata"]["nbgrader"].get("points", 0))


def first_line(cell: Cell) -> str:
    return str(cell["source"].strip().partition("\n")[0])


def titles(cells: list[Cell]) -> dict[str, str]:
    texts = (cell for cell in cells if cell["id"].endswith("-text"))
    return {problem(cell): first_line(cell).lstrip("# ").replace("$", "") for cell in texts}
