"""The commands that add to a course folder."""

from argparse import Namespace
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from threadpoolctl import threadpool_limits

from homework.gradebook import Book
from homework.grading import Grader
from homework.handouts import student_edition
from homework.records import Record, write
from homework.reports import report
from homework.roster import enrol, plain
from homework.sandbox import Sandbox
from homework.submissions import collect, moment


def grade(name: str, submissions: Path, course: Path, **options: Any) -> None:
    given, folder = Namespace(**options), course / name
    if min(given.jobs, given.seconds) < 1 or not 0 <= (given.penalty or 0) <= 100:
        raise ValueError("--jobs and --seconds must be at least 1, and --penalty from 0 to 100.")
    if folder.resolve().is_relative_to(submissions.resolve()):
        raise ValueError("The results would be among the submissions. Name another folder.")
    book, people = Book(course, name, may_be_new=True), enrol(course, given.roster)
    book.assignment.duedate = moment(given.due) if given.due else book.assignment.duedate
    if given.penalty and not book.assignment.duedate:
        raise ValueError("--penalty needs a due date. Give --due too.")
    found, doubtful = collect(submissions, name, people, given.file_times)
    listed = "".join(
        f"NOT GRADED: {file!r} may belong to {' or '.join(sorted(students)) or 'no student'}. "
        "Rename it ID.ipynb, or give the platform's --roster.\n"
        for file, students in doubtful.items()
    )
    print(listed, end="")  # and again at the end, if no error comes first
    if not found:
        raise ValueError(f"No student's file is in {submissions}. Name a folder or a zip.")
    pool = ProcessPoolExecutor(given.jobs, initializer=threadpool_limits, initargs=(1,))
    with TemporaryDirectory() as home, pool:
        sandbox = Sandbox(Path(home), [course, submissions], not given.no_isolation, given.seconds)
        book.book.db.commit()
        if given.penalty is not None:
            write(folder / "penalty.txt", str(given.penalty))
        handouts = [student_edition(cells).cells for cells in book.editions]
        grader = Grader(folder, book.editions, handouts, sandbox)
        people = {s: people.get(s, {"student": s}) for s in {*book.records, *people, *found}}
        for student, person in people.items():
            record = book.records.setdefault(student, Record(student))
            if not record.file and any(student in some for some in doubtful.values()):
                record.file_notes, record.is_in_doubt = ["A file may be theirs, or not."], True
            grader.receive(record, found[student], person)
            record.save(folder)
        marked = pool.map(grader.mark, map(book.records.get, people), people.values())
        for count, record in enumerate(marked, 1):
            record.save(folder)
            print(f"Marked {count} of {len(people)}.", end="\r", flush=True)
    report(name, course)
    print(listed, end="")


def override(name: str, course: Path, student: str, problem: str, points: str, reason: str) -> None:
    book, mark = Book(course, name), None if points == "none" else float(points)
    most = book.out_of | {"late": book.most}
    if plain(student) not in book.records or not reason.strip():
        raise ValueError(f"Give an id from {book.folder / 'grades.csv'}, and a reason.")
    if not 0 <= (mark or 0) <= most.get(problem, -1):
        raise ValueError(f"Give one of these problems, with at most its points: {most}")
    _, grades, comments = book.entries(plain(student))
    grades[problem].manual_score = -mark if mark and problem == "late" else mark
    comments[problem].manual_comment = None if mark is None else reason
    book.book.db.commit()
    report(name, course)
