"""What the course folder remembers of each student's work on a set, in records/ID.json."""

import csv
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from homework.roster import owns

NOTHING = "Nothing was handed in."


@dataclass(kw_only=True)
class Work:  # what a notebook holds
    edition: int = 0
    code: dict[str, list[str]] = field(default_factory=dict)  # by problem
    written: str = ""
    beside: str = ""  # the student's other words, in case the answer is among them
    typed_id: str = ""
    attempted: list[str] = field(default_factory=list)  # the problems
    notes: list[str] = field(default_factory=list)


@dataclass
class Record(Work):
    student: str
    file: str = ""  # the notebook that counts, in submissions/ID/
    handed_in_as: str = ""
    submitted: str = ""  # only a time that can be trusted
    seen: dict[str, Any] = field(default_factory=dict)  # each notebook's claim to count
    is_in_doubt: bool = False  # without marks, there is no total: their file is unsure, or waits
    file_notes: list[str] = field(default_factory=lambda: [NOTHING])
    parts: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    titles: dict[str, str] = field(default_factory=dict)
    key: str = ""  # of all that went into the sandbox
    answers: list[Any] = field(default_factory=list)  # all that came out

    def save(self, folder: Path) -> None:
        write(folder / "records" / f"{self.student}.json", json.dumps(vars(self)))


def write(path: Path, content: str | bytes) -> None:
    """A stop at any moment leaves the old file or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".draft")
    draft.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
    draft.replace(path)


def read_grades(path: Path) -> dict[str, dict[str, str]]:
    lines = path.read_text("utf-8-sig").splitlines(True) if path.exists() else []
    if lines and not lines[0].startswith("student,"):
        raise ValueError(f"{path} was saved in another form. Save it with commas, or remove it.")
    return {row["student"]: row for row in csv.DictReader(lines)}


def load(folder: Path) -> dict[str, Record]:
    """Also converts the first format, which has only marks here, and the rest in grades.csv."""
    stored = {path.stem: json.loads(path.read_bytes()) for path in folder.glob("records/*.json")}
    rows = {} if (folder / "class.html").exists() else read_grades(folder / "grades.csv")
    rows = {next((s for s in stored if owns({"id": s}, id)), id): rows[id] for id in rows}
    records = {student: Record(student) for student in stored | rows}
    for student, record in records.items():
        row, marks = rows.get(student, {}), stored.get(student, {}).get("marks", {})
        if "student" in stored.get(student, {}):
            vars(record).update(stored[student])
        elif marks or row["notes"] != NOTHING:
            won = marks.get("points") or {n: float(row[n]) for n in row if n[1:].isdigit()}
            parts = {name: marks["parts"][name] for name in marks.get("points", []) if won[name]}
            record.parts = {name: [{"points": won[name]}] for name in won} | parts
            record.seen[""] = [any(won.values()), "has the id" not in row.get("notes", "")]
            record.file_notes = [row.get("notes", "").replace(NOTHING, "")]
        record.save(folder)
    return records
