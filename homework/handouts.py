"""What students get: the course as a wheel, and a set without its solutions."""

import json
import re
import tomllib
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from hatchling.builders.wheel import WheelBuilder
from nbformat import from_dict
from nbgrader import preprocessors as steps

from homework.cells import Cell, editions
from homework.sandbox import ROOT
from mlviz import __version__

KERNEL = {"kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"}}


def student_edition(cells: list[Cell]) -> Any:
    notebook: Any = dict(cells=cells, metadata=KERNEL, nbformat=4, nbformat_minor=5)
    notebook = from_dict(notebook)  # type: ignore[no-untyped-call]
    clear = steps.ClearSolutions(code_stub={"python": "raise NotImplementedError"})
    for step in (steps.LockCells(), clear, steps.ClearHiddenTests(), steps.ClearOutput()):
        step.preprocess(notebook, {})
    for cell, ours in zip(notebook.cells, cells, strict=True):
        # Outside a function, the stub would stop Run All Cells.
        cell.source = re.sub(r"\n+raise NotImplementedError$", "", cell.source)
        if cell.id == "p0-answer":  # it has no solution, so nbgrader replaced all of it
            cell.source = re.sub(r"(?m)^(STUDENT_ID *= *)\S+", r'\1""', ours["source"])
    return steps.ComputeChecksums().preprocess(notebook, {})[0]


def release(name: str, folder: Path, course: Path | None) -> None:
    text = json.dumps(student_edition(editions(name, course)[0]), indent=1) + "\n"
    if (path := folder / f"{name}.ipynb").exists() and path.read_text("utf-8") != text:
        raise ValueError(f"{path} exists, and is different. Remove it, or name another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    print(f"Give {path} to the students.")


def wheel(folder: Path) -> None:
    config = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    # pip would not replace a wheel by a corrected one of the same version.
    version = f"{__version__}.post{datetime.now(UTC):%Y%m%d%H%M%S}"
    config["project"] |= {"version": version, "dynamic": []}
    builder = WheelBuilder(str(ROOT), config=config)
    for file in builder.recurse_included_files():
        if re.search(rb"BEGIN (SOLUTION|HIDDEN TESTS)", Path(file.path).read_bytes()):
            raise ValueError(f"{file.path} holds solutions. Move it to your course folder.")
    print("Give", *builder.build(directory=str(folder), versions=["standard"]), "to the students.")
