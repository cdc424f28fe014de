"""nbgrader's gradebook holds each mark, the due date, and the instructor's overrides."""

import fcntl
import math
import os
import sys
from collections import namedtuple
from pathlib import Path
from typing import Any

from nbgrader.api import Comment, Grade, Gradebook
from nbgrader.utils import parse_utc

from homework.cells import editions, having, points, problem
from homework.records import Record, load

# `marks` is by problem, with the penalty under "late". `total` is None while something waits.
Row = namedtuple("Row", "record marks comment notes total")


class Book:
    """One set's entries. The late penalty is a grade cell too, so that it can be overridden."""

    def __init__(self, course: Path, name: str, may_be_new: bool = False) -> None:
        self.name, self.folder, self.editions = name, course / name, editions(name, course)
        if not (may_be_new or self.folder.is_dir()):
            raise ValueError(f"{course} has no marks for {name}. Run grade first.")
        course.mkdir(parents=True, exist_ok=True)
        # A second command waits here, until the first has ended.
        fcntl.lockf(os.open(course / ".lock", os.O_CREAT | os.O_WRONLY, 0o666), fcntl.LOCK_EX)
        self.records, cells = load(self.folder), self.editions[0]
        self.out_of = {problem(c): points(c) for c in having(cells, "marks", "written")}
        self.essay, self.most = problem(having(cells, "written")[0]), sum(self.out_of.values())
        os.environ["PATH"] += f":{Path(sys.executable).parent}"  # for alembic, which nbgrader runs
        self.book = Gradebook(f"sqlite:///{(course / 'gradebook.db').resolve()}")
        self.assignment = self.book.update_or_create_assignment(name)
        self.book.update_or_create_notebook(name, name)
        for cell, n in (self.out_of | {"late": 0}).items():
            self.book.update_or_create_grade_cell(cell, name, name, max_score=n, cell_type="code")
            self.book.update_or_create_solution_cell(cell, name, name)

    def entries(self, student: str) -> tuple[Any, dict[str, Any], dict[str, Any]]:
        """The student's submission, grades and comments, also for problems added since."""
        self.book.update_or_create_student(student)
        with self.book.db.no_autoflush:  # or SQLAlchemy warns about nbgrader's half-made rows
            (work,) = self.book.update_or_create_submission(self.name, student).notebooks
        cells, present = work.notebook, {entry.cell for entry in work.grades + work.comments}
        for kind, some in ((Grade, cells.grade_cells), (Comment, cells.solution_cells)):
            self.book.db.add_all([kind(cell=cell, notebook=work) for cell in set(some) - present])
        return work.assignment, {g.name: g for g in work.grades}, {c.name: c for c in work.comments}

    def row(self, record: Record, written: float | None, comment: str) -> Row:
        """Enter the automatic and the written marks, and read back what counts."""
        submission, grades, comments = self.entries(record.student)
        submission.timestamp = parse_utc(record.submitted or None)
        notes, comments[self.essay].auto_comment = record.file_notes + record.notes, comment
        if days := math.ceil(submission.total_seconds_late // 60 / (24 * 60)):
            notes.append(f"Handed in at {submission.timestamp:%Y-%m-%d %H:%M}. Days late: {days}.")
        elif not record.submitted and "_LATE_" in record.handed_in_as:
            notes.append("Canvas calls it late, but gives no time, so there is no penalty here.")
        elif not record.submitted and record.parts and submission.duedate:
            notes.append("Its time of submission is not known, so there is no penalty.")
        penalty = self.folder / "penalty.txt"
        lost = days * float(penalty.read_text()) * self.most / 100 if penalty.exists() else 0
        marks: Any = {n: sum(p["points"] for p in record.parts.get(n, [])) for n in self.out_of}
        marks[self.essay] = written if record.written else written or 0
        for cell in [*self.out_of, "late"]:
            late = 0 - min(sum(filter(None, marks.values())), round(lost, 2))
            grades[cell].auto_score = marks.setdefault(cell, late)
            if (own := grades[cell].manual_score) is not None:
                marks[cell], reason = own, comments[cell].manual_comment
                notes.append(f"The instructor set {cell} to {own:g}: {reason}")
            grades[cell].needs_manual_grade = marks[cell] is None
        self.book.db.commit()
        total = max(0, round(sum(filter(None, marks.values())), 2))
        is_open = None in marks.values() or (not (record.parts or total) and record.is_in_doubt)
        return Row(record, marks, comment, list(filter(None, notes)), None if is_open else total)
