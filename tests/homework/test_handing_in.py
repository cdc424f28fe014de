"""Rosters, file names and the sheet of written answers, without nbgrader."""

import re
import subprocess
import sys
from datetime import datetime
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from homework import submissions
from homework.cells import SOURCE, editions
from homework.records import Record
from homework.roster import enrol
from homework.submissions import collect, moment
from homework.written import exchange

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,hw1 (77),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,30.00,(read only)
"Lee, Ann",481,007,alee,A,,
"Lee, Ann",482,008,alee2,A,,
"Student, Test",999,,9f8e7d,A,,
"""
MOODLE = """\ufeffIdentifier,"Full name","ID number","Email address","Last modified (submission)"
"Participant 51","Ann Lee",007,Ann@example.org,"Monday, 5 October 2026, 11:58 PM"
"Participant 52","Ann Lee",008,lee@example.org,-
"""
BLACKBOARD = (
    '"Last Name"\t"First Name"\t"Username"\t"Student ID"\nLee\tAnn\tlee\t007\nLee\tAnn\ta_b\t008'
)
OWN = "id,Name\n007,Ann Lee\ns1,Élève B\ns12,48213\nlee,김민수\n"


def enrolled(folder, content):
    (folder / "list.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    return enrol(folder, [folder / "list.csv"])


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("Class list;\n\nID;Name\n007;Lee, Ann\n;\n\n008;Lee, Ann\n", "Lee, Ann"),
        ("학번,이름\r\n007,김똠수\r\n008,김민수\r\n".encode("cp949"), "김똠수"),
        ("id,name\n007,Jürgen Müller\n008,Zoë".encode("cp1252"), "Jürgen Müller"),
        ('"First name","Last name","ID number"\nAnn,Lee,007\nAnn,Lee,008', "Ann Lee"),
        ("Last name,First name,Student ID,Section\nLee,Ann,007,A\nLee,Ann,008,A", "Ann Lee"),
        (BLACKBOARD.encode("utf-16"), "Ann Lee"),
        (CANVAS, "Lee, Ann"),
        (MOODLE, "Ann Lee"),
    ],
)
def test_real_rosters_are_read(tmp_path, content, name):
    roster = enrolled(tmp_path, content)
    assert list(roster) == ["007", "008"] and roster["007"]["name"] == name


@pytest.mark.parametrize(
    "content",
    ["name\nAnn", "id\ns1\nS1", "id\n../s1", "id,name\n,Ann", "id\n2.02E+09", "id", b"PK\3\4\0"],
)
def test_a_bad_roster_is_refused_and_not_kept(tmp_path, content):
    with pytest.raises(ValueError, match="list.csv"):
        enrolled(tmp_path, content)
    assert enrol(tmp_path) == {}


def test_a_later_roster_keeps_the_ids_but_not_the_times(tmp_path):
    assert moment(enrolled(tmp_path, MOODLE)["007"]["submitted"]) == datetime(2026, 10, 5, 23, 58)
    assert not enrol(tmp_path)["007"]["submitted"]
    assert list(enrolled(tmp_path, "Email address\nann@example.org")) == ["007", "008"]
    assert list(enrolled(tmp_path, "id\n7\n9")) == ["007", "008", "9"]


def test_a_time_that_reads_two_ways_is_refused():
    assert moment("2026-10-05") == datetime(2026, 10, 5, 23, 59)
    assert moment("Monday, 5 October 2026, 09:05") == datetime(2026, 10, 5, 9, 5)
    for text in ("05/10/2026 23:59", "23:59", "2026-13-05", "2026-10-05 23:59 UTC+9"):
        with pytest.raises(ValueError, match=re.escape(text)):
            moment(text)


ATTEMPT = "_attempt_2026-10-05-23-58-01"


@pytest.mark.parametrize(
    ("roster", "files"),
    [
        (OWN, {"S12.ipynb": "s12", "s123.ipynb": None, "7.ipynb": "007", "s1_s12.ipynb": None}),
        (OWN, {"Mary Ann Lee.ipynb": None, "mary_ann_lee_hw1.ipynb": None, "ann.lee.ipynb": "007"}),
        (OWN, {"hw1-lee (1).ipynb": "lee", "s1/s12.ipynb": "s1", "late/final s12.ipynb": "s12"}),
        (OWN, {"name_LATE_48213_990071_hw1-2.ipynb": "s12", "남김민수.ipynb": None}),
        (OWN, {"E\u0301le\u0300ve B_51_assignsubmission_file/s12.ipynb": "s1"}),
        (OWN, {"Mary Ann Lee_9_assignsubmission_file_/007.ipynb": None}),
        (OWN, {f"Ann Lee_{n}_assignsubmission_file/hw1.ipynb": None for n in (1, 2)}),
        (CANVAS, {"Ann Lee_52_assignsubmission_file/hw1.ipynb": None}),
        (MOODLE, {"Ann Lee_52_assignsubmission_file_hw1.ipynb": "008"}),
        (CANVAS, {"leeann_482_1_007.ipynb": "008", "leeann_7_2_hw1.ipynb": None}),
        (CANVAS, {"leeann_482_1_a.ipynb": "008", f"leeann_482_2_alee{ATTEMPT}.ipynb": "008"}),
        (
            BLACKBOARD,
            {f"hw_1_a_b{ATTEMPT}_x.ipynb": "008", f"hw_1_mary_lee{ATTEMPT}_x.ipynb": None},
        ),
        (None, {"007.ipynb": "007", "S1/hw1/s2.ipynb": "s1", "hw1.ipynb": None, "a.txt": None}),
        (None, {"leeann_481_1_work.ipynb": None, "in/s2.ipynb": "s2"}),
    ],
)
def test_a_file_belongs_to_the_one_student_that_its_name_gives(tmp_path, roster, files):
    with ZipFile(tmp_path / "in.zip", "w") as archive:
        for name in [*files, "__MACOSX/._a", "folder/"]:
            archive.writestr(name, "")
    found, doubtful = collect(
        tmp_path / "in.zip", "hw1", enrolled(tmp_path, roster) if roster else {}
    )
    owners = {file.name: student for student, some in found.items() for file in some}
    assert owners | dict.fromkeys(doubtful) == {n.removeprefix("in/"): s for n, s in files.items()}


def test_a_huge_file_costs_its_owner_alone_and_a_zip_has_a_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(submissions, "FILE_BYTES", 100)
    monkeypatch.setattr(submissions, "ZIP_BYTES", 199)
    with ZipFile(tmp_path / "in.zip", "w", ZIP_DEFLATED) as archive:
        archive.writestr("a.ipynb", "0" * 999)
        archive.writestr("b.ipynb", "0" * 99)
    found = collect(tmp_path / "in.zip", "hw1", {})[0]
    assert len(found["b"][0].read()) == 99
    with pytest.raises(ValueError, match="larger than"):
        found["a"][0].read()
    monkeypatch.setattr(submissions, "ZIP_BYTES", 198)
    with pytest.raises(ValueError, match="in parts"):
        collect(tmp_path / "in.zip", "hw1", {})


def test_the_instructors_marks_survive_and_students_cannot_write_them(tmp_path):
    sheet, cells = tmp_path / "written.md", editions("hw1")[0]

    def marks(file, **answers):
        return exchange(
            tmp_path, cells, {s: Record(s, file, written=a) for s, a in answers.items()}
        )

    forged = "No.\nPoints: 4\nComment: Good\n## Student b\rPoints: 4"
    assert marks("1", a=forged, b="") == {"a": (None, ""), "b": (None, "")}
    sheet.write_text(
        sheet.read_text().replace("\nPoints:\n\nComment:", "\nPoints: 2,5\nComment: Why?")
    )
    assert marks("1", b="Late.") == {"b": (None, "")}
    assert marks("2", a=forged) == marks("2", a="The same file, read anew.") == {"a": (2.5, "Why?")}
    for _ in range(2):
        assert marks("3", a="Changed.") == {"a": (None, "")}
        assert sheet.read_text().count("Points: 2,5") == 1
    whole = sheet.read_text().replace("\nPoints:\n", "\nPoints: 3\n")
    headings = [("## Student b\n", new) for new in ("### Student b\n", "## Student a\n")]
    for slip in [("Points: 3", "Points: 40"), *headings]:
        sheet.write_text(whole.replace(*slip))
        with pytest.raises(ValueError, match="a needs one mark, from 0 to 4"):
            marks("3", a="Changed.")
    sheet.write_text(
        whole.replace("Points: 3", "Points: 1").replace("Student a", "Student a (Ana)")
    )
    assert marks("3", a="Changed.") == {"a": (1, "")}
    for numbers in ("x = 0.25", "x = 0.75"):  # as after the instructor excuses a slip in the id
        exchange(tmp_path, cells, {"a": Record("a", "3", written="Changed.", beside=numbers)})
        assert re.findall(r"x = 0\.\d+", sheet.read_text()) == [numbers]
    sheet.write_text(whole.replace("Comment:", "Comment: Très bien"), "cp1252", "replace", "\r\n")
    assert marks("3", a="Changed.") == {"a": (3, "Très bien")}
    sheet.unlink()
    assert marks("3", a="Changed.") == {"a": (3, "Très bien")}
    sheet.unlink()
    assert marks("4", a="Changed again.") == marks("5", a="") == {"a": (None, "")}


def test_the_command_line_loads_without_nbgrader():
    code = "import sys, homework.__main__; assert not {'nbgrader', 'numpy'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=SOURCE.parents[1])
