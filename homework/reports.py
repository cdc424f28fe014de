"""The tables and the pages. A page takes no code from the set, so it can leak none."""

import csv
import io
import re
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from jinja2 import Environment, FileSystemLoader

from homework.cells import titles
from homework.gradebook import Book, Row
from homework.records import read_grades, write
from homework.roster import Person, enrol
from homework.submissions import MOODLE
from homework.written import exchange

PAGES = Environment(loader=FileSystemLoader(Path(__file__).with_name("pages")), autoescape=True)
MOODLE_COLUMNS = ["Full name", "ID number", "Username", "Email address"]
CANVAS_COLUMNS = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]


def report(name: str, course: Path) -> None:
    book, people = Book(course, name), enrol(course)
    verdicts = exchange(book.folder, book.editions[0], book.records)
    rows = [book.row(book.records[student], *verdicts[student]) for student in sorted(verdicts)]
    write_tables(book, rows, people)
    write_pages(book, rows)
    write_totals(course, people)
    for record, _, _, notes, total in rows:
        print(f"{record.student}: {shown(total) or 'waiting'}", *notes, sep="\n    ")
    print(f"The results are in {book.folder}. After you mark written.md there, run report.")


def shown(cell: Any) -> str:
    if isinstance(cell, str):  # a spreadsheet would run a text that starts like a formula
        return re.sub(r"^(?=\s*[-=+@])", "'", re.sub(r"[\0-\x1f]", " ", cell))
    return "" if cell is None else f"{cell:g}"


def write_table(path: Path, *rows: list[Any]) -> None:
    csv.writer(text := io.StringIO()).writerows(map(shown, row) for row in rows)
    write(path, "\ufeff" + text.getvalue())


def write_tables(book: Book, rows: list[Row], people: dict[str, Person]) -> None:
    automatic, grades, moodle = [name for name in book.out_of if name != book.essay], [], []
    canvas: list[list[Any]] = [["Points Possible", "", "", "", "", book.most]]
    for record, marks, _, notes, total in rows:
        person = {"id": record.student} | people.get(record.student, {})
        name, id, login, email, number = map(person.get, ("name", "id", "login", "email", "canvas"))
        won = [marks[name] or 0 for name in automatic]
        grades.append([record.student, *won, sum(won), marks[book.essay], total, book.most])
        grades[-1] += [" ".join(notes), marks["late"], record.submitted, name]
        if total or (total == 0 and record.parts):  # an empty cell would erase a mark
            moodle.append([name, id, login, email, total])
            canvas.append([name or record.student, number, id, login, "", total])
    rest = ["automatic", "written", "total", "out_of", "notes", "late", "submitted", "name"]
    write_table(book.folder / "grades.csv", ["student", *automatic, *rest], *grades)
    write_table(book.folder / "moodle.csv", [*MOODLE_COLUMNS, book.name], *moodle)
    write_table(book.folder / "canvas.csv", [*CANVAS_COLUMNS, book.name], *canvas)


def write_totals(course: Path, people: dict[str, Person]) -> None:
    sets = {path.parent.name: read_grades(path) for path in sorted(course.glob("*/grades.csv"))}
    out_of = sum(float(row["out_of"]) for rows in sets.values() for row in list(rows.values())[:1])
    table = []
    for student in sorted(set().union(*sets.values())):
        cells = [rows.get(student, {}).get("total", "0") for rows in sets.values()]
        total = round(sum(map(float, cells)), 2) if all(cells) else None
        table.append([student, people.get(student, {}).get("name"), *cells, total, out_of])
    write_table(course / "totals.csv", ["student", "name", *sets, "total", "out_of"], *table)


def write_pages(book: Book, rows: list[Row]) -> None:
    shared = dict(book=book, rows=rows, titles=titles(book.editions[0]))
    with ZipFile(book.folder / "feedback.zip", "w", ZIP_DEFLATED) as archive:
        for row in rows:
            path = book.folder / "feedback" / f"{row.record.student}.html"
            write(path, PAGES.get_template("feedback.html").render(shared, row=row))
            moodle = MOODLE.search(row.record.handed_in_as)  # which takes back its own folders
            archive.write(path, f"{moodle['prefix']}/feedback.html" if moodle else path.name)
    write(book.folder / "class.html", PAGES.get_template("class.html").render(shared))
