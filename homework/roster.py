"""Who is in the class: the rosters that platforms export, and those typed in a spreadsheet."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

from bs4.dammit import UnicodeDammit

Person = dict[str, str]
ID = re.compile(r"(?!\d[.,]\d+e\+)[^\W_][\w.@+'-]{0,99}")  # but not Excel's 2.02e+09
IDS = {"id": "id studentid studentnumber idnumber sisuserid 학번", "login": "username sisloginid"}
IDS |= {"email": "email emailaddress"}  # the first that a student has is their id
NAMES = dict(name="name fullname student 이름 성명", first="firstname", last="lastname surname")
OF_ONE_SET = {"moodle": "identifier", "submitted": "submitted lastmodifiedsubmission"}


def plain(name: str) -> str:
    """As the notebooks treat an id. macOS stores accents and Korean letters in parts."""
    return unicodedata.normalize("NFC", name).strip().lower()


def letters(name: str) -> str:
    return re.sub(r"[\W_]", "", plain(name))


def owns(person: Person, id: str, columns: Sequence[str] = ("student", *IDS)) -> bool:
    """A spreadsheet drops the leading zeros of a number, so they do not count."""
    texts = [id, *(person.get(column, "") for column in columns)]
    given, *own = (re.sub(r"^0+(?=\d+$)", "", plain(text)) for text in texts)
    return bool(given) and given in own


def decoded(content: bytes) -> str:
    return UnicodeDammit(content, user_encodings=["utf-8", "cp949", "cp1252"]).unicode_markup or ""


def places(header: list[str]) -> dict[str, int]:
    """Where each column stands, if this row is a header. Canvas's ID is a number of its own."""
    names, columns = list(map(letters, header)), IDS | NAMES | OF_ONE_SET
    if {"section", "id"} <= set(names) and names[0] in ("student", "lastname"):
        columns |= {"canvas": "id", "id": "sisuserid"}
    found = {k: names.index(n) for k in columns for n in columns[k].split()[::-1] if n in names}
    return found if found.keys() & {*IDS, "canvas"} else {}


def read_roster(path: Path) -> Iterator[Person]:
    text = decoded(path.read_bytes()[: 10**7]).replace("\0", "")
    tables = [list(csv.reader(io.StringIO(text, newline=None), delimiter=each)) for each in ",;\t"]
    readings = [(places(row), rows[k + 1 :]) for rows in tables for k, row in enumerate(rows[:20])]
    columns, rows = max(readings, key=lambda reading: len(reading[0]), default=({}, []))
    if not columns or not any(map(any, rows)):
        raise ValueError(f"{path} needs a column headed id, with a row for each student, as CSV.")
    for row in rows:
        person = {k: row[n].strip() for k, n in columns.items() if row[n:] and row[n].strip(" -")}
        name = person.get("name") or " ".join(person[k] for k in ("first", "last") if k in person)
        if person and name not in ("Points Possible", "Student, Test"):  # Canvas adds these
            student = next((plain(person[k]) for k in (*IDS, "canvas") if k in person), "")
            if not ID.fullmatch(student):
                raise ValueError(f"{path}: the row {row} needs an id, of letters and digits.")
            yield person | {"student": student} | ({"name": name} if name else {})


def enrol(course: Path, rosters: Sequence[Path] = ()) -> dict[str, Person]:
    """The students by id. A roster adds to those that the course knows, who keep their ids."""
    kept = course / "students.json"
    people: dict[str, Person] = json.loads(kept.read_bytes()) if kept.exists() else {}
    graded = {path.stem: {"student": path.stem} for path in course.glob("*/records/*.json")}
    for path in rosters:
        known, rows = graded | people, {}
        for row in read_roster(path):
            same = [s for s in known if any(owns(known[s], row[k]) for k in IDS if k in row)]
            student = same[0] if len(same) == 1 and row["student"] not in known else row["student"]
            if student in rows:
                raise ValueError(f"{path} has the id {student!r} twice. Each must be unique.")
            rows[student] = people.get(student, {}) | row | {"student": student}
        people |= rows
    kept.write_text(json.dumps({s: people[s] | dict.fromkeys(OF_ONE_SET, "") for s in people}))
    return people
