"""The commands, from the real handout on, with real nbgrader and real bubblewrap."""

import json
import os
import re
import socket
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock
from zipfile import ZipFile

import pytest

from homework.cells import SOURCE
from tests.homework.students import (
    FULL,
    SETS,
    blank,
    cell_named,
    cells_of,
    grades,
    homework,
    own_cell,
    replace,
    save,
    solved,
    table,
)
from tests.homework.test_handing_in import BLACKBOARD, CANVAS, MOODLE
from tests.homework.test_marking import SHORTCUTS, SKLEARN

pytestmark = pytest.mark.system


@pytest.fixture(scope="module")
def handout(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    for name in SETS:
        homework("release", name, folder)
    return {name: json.loads((folder / f"{name}.ipynb").read_bytes()) for name in SETS}


def mark_written(folder, points, comment=""):
    text = (folder / "written.md").read_text()
    marked = text.replace("\nPoints:\n\nComment:", f"\nPoints: {points}\n\nComment: {comment}")
    (folder / "written.md").write_text(marked)


def zipped(path, files):
    with ZipFile(path, "w") as archive:
        for name, notebook in files.items():
            archive.writestr(name, json.dumps(notebook))
    return path


@pytest.mark.parametrize("name", SETS)
def test_the_handout_gives_nothing_away_and_runs_once_the_id_is_typed(name, handout):
    import nbformat

    nbformat.validate(handout[name])
    text = "\n".join(cell["source"] for cell in handout[name]["cells"])
    for word in ("SOLUTION", "HIDDEN", "marker", "homework.", "Marking guide", "Model answer"):
        assert word not in text
    for cell in cells_of(name):
        secret = cell["source"] if "written" in cell["id"] else cell["source"].partition("BEGIN")[2]
        assert not [line for line in secret.splitlines() if len(line) > 30 and line.strip() in text]
    code = [c["source"] for c in blank(handout[name], "s1")["cells"] if c["cell_type"] == "code"]
    exec("\n".join(code), names := {})
    assert names["student"] == "s1"


def test_a_term_of_model_answers_gets_everything(handout, tmp_path):
    for name in SETS:
        notebook = solved(handout[name], name, "007")
        if name == "hw6":
            eigenvalues = "np.sort(np.linalg.eigvals(np.diag([low, high]) + 0j))"
            replace(notebook, "p2-answer", "fastest = [", f"low, high = {eigenvalues}\nfastest = [")
        save(notebook, tmp_path / name / "007.ipynb")
        homework("grade", name, tmp_path / name, tmp_path / "course")
        row = grades(tmp_path / "course" / name)["007"]
        assert (row["won"], row["total"], row["notes"]) == (FULL, "", "")
        mark_written(tmp_path / "course" / name, 3.5)
        homework("report", name, tmp_path / "course")
    (totals,) = table(tmp_path / "course/totals.csv")
    assert list(totals.values()) == ["007", "", *["29.5"] * 6, "177", "180"]


def untidy(notebook):
    """Through an editor that drops metadata, with cells deleted, doubled and added."""
    answer = cell_named(notebook, "p3-answer")
    answer["source"] = answer["source"].partition("\n")[2]
    replace(notebook, "p4-answer-b", "return theta", "print(1, file=sys.stderr); return theta")
    gone = ("p2-marks", "p5-given", "p6-written")
    cells = [cell for cell in notebook["cells"] if cell["id"] not in gone]
    cells.append(cells.pop(5))  # the answer to problem 1
    cells.insert(9, cells[9])
    drawing = "%matplotlib inline\nimport sys, matplotlib.pyplot as plt\nplt.plot([1]); plt.show()"
    cells.insert(3, own_cell(f"%precision 0\n%cd /usr\n{drawing}\ndisplay(1)\n!echo a"))
    cells.insert(11, own_cell(SKLEARN + "helper(np.eye(2), [0, 1], 1)"))
    cells.insert(3, own_cell("<script>alert(1)</script>", "markdown"))
    return {"cells": [own_cell(c["source"].splitlines(True), c["cell_type"]) for c in cells]}


@pytest.fixture(scope="module")
def lecture(handout, tmp_path_factory):
    """One class with every kind of trouble, graded once."""
    folder = tmp_path_factory.mktemp("class")
    names = "untidy shortcut loop crash nosy twice torn"
    work = {student: solved(handout["hw1"], "hw1", student, student) for student in names.split()}
    work["untidy"] = untidy(work["untidy"])
    work["friend"] = solved(handout["hw1"], "hw1", "twice")
    work["other"] = solved(handout["hw2"], "hw2", "other")
    work["blank"] = blank(handout["hw1"], "blank")
    cell_named(work["shortcut"], "p4-answer-b")["source"] = SHORTCUTS["mlviz"]
    cell_named(work["loop"], "p2-answer")["source"] = "while True: print('again')"
    cell_named(work["crash"], "p4-answer-a")["source"] += "\nwhile True: pass"
    for name in ("p1-answer", "p5-answer"):
        cell_named(work["crash"], name)["source"] = "import os; os._exit(1)"
    with socket.create_server(("127.0.0.1", 0)) as server:
        checks = f"""import importlib.util, os, socket
assert socket.socket().connect_ex({server.getsockname()})
assert not os.path.exists("{folder}") and not os.path.exists("{SOURCE}")
assert not importlib.util.find_spec("homework")
"""
        replace(work["nosy"], "p1-answer", "# Your answer to problem 1.\n", checks)
        for student, notebook in work.items():
            save(notebook, folder / f"in/HW1_{student}_attempt_twice (1).ipynb")
        save(blank(handout["hw1"], "twice"), folder / "in/twice.ipynb")
        save(solved(handout["hw1"], "hw1", "torn"), folder / "in/torn.ipynb")
        (folder / "in/damaged.ipynb").write_text(json.dumps(work["twice"])[:999])
        (folder / "in/linked.ipynb").symlink_to(SOURCE / "hw1/hw1.ipynb")
        save(work["twice"], folder / "in/stranger.ipynb")
        rows = ["id,name", *work, "damaged", "linked", "absent,=1+1"]
        (folder / "roster.csv").write_text("\n".join(rows))
        command = ["grade", "hw1", folder / "in", folder / "out", "--roster", folder / "roster.csv"]
        said = homework(*command, "--seconds", 5)
    results = folder / "out/hw1"
    return SimpleNamespace(results=results, rows=grades(results), said=said)


@pytest.mark.parametrize(
    ("student", "won", "note"),
    [
        ("untidy", FULL, ""),
        ("nosy", FULL, ""),
        ("twice", FULL, "'twice.ipynb' was not graded"),
        ("friend", [0, 0, 6, 6, 0], "has the id 'twice'"),
        ("shortcut", [4, 4, 6, 4, 6], "It calls mlviz"),
        ("loop", [4, 0, 6, 6, 6], "Problem 2, a cell: It"),  # by either clock
        ("crash", [0, 4, 6, 6, 0], "Problem 5, a cell: It ended Python"),
        ("blank", [0] * 5, "No written answer"),
        ("torn", [0] * 5, "neither is newer"),
        ("damaged", [0] * 5, "is damaged"),
        ("linked", [0] * 5, "is not a notebook"),
        ("other", [0] * 5, "not this homework"),
        ("absent", [0] * 5, "Nothing was handed in"),
    ],
)
def test_each_trouble_costs_its_student_alone_and_is_reported(lecture, student, won, note):
    row = lecture.rows[student]
    assert row["won"] == won, row["notes"]
    assert note in row["notes"] and note in lecture.said and bool(note) == bool(row["notes"])


def test_what_is_in_doubt_is_listed_and_has_no_total(lecture):
    assert "NOT GRADED: 'stranger.ipynb'" in lecture.said and lecture.rows["torn"]["total"] == ""


def test_the_written_answers_are_in_the_order_of_the_ids(lecture):
    students = re.findall(r"(?m)^## Student (.*)", (lecture.results / "written.md").read_text())
    assert len(students) > 5 and students == sorted(students)


def test_pages_and_tables_hold_text_and_no_secret(lecture):
    with ZipFile(lecture.results / "feedback.zip") as archive:
        pages = {Path(name).stem: archive.read(name).decode() for name in archive.namelist()}
    assert set(pages) == set(lecture.rows) and lecture.rows["absent"]["name"] == "'=1+1"
    for word in ("hidden_tests", "marker.", "SOLUTION", "Marking guide", "<script"):
        assert not [student for student, page in pages.items() if word in page]
    assert "np.roots" not in pages["twice"] and "&lt;script&gt;" in pages["untidy"]
    page = (lecture.results / "class.html").read_text()
    assert "<td>slopes</td><td>2</td><td>No answer.</td>" in page and "8 of 13 students" in page


def test_a_course_in_a_readable_folder_is_hidden_too(tmp_path, monkeypatch):
    from homework import sandbox

    monkeypatch.setattr(sandbox, "READABLE", [*sandbox.READABLE, str(tmp_path)])
    secrets = [save({}, tmp_path / "course/a.ipynb").parent, save({}, tmp_path / "in.zip")]
    (tmp_path / "home").mkdir()
    look = f"import glob; seen = glob.glob('{tmp_path}/*/*.ipynb') + glob.glob('{tmp_path}/home')"
    steps = [("cell", look), ("value", "seen"), ("cell", f"assert open('{secrets[1]}').read()")]
    answers = sandbox.Sandbox(tmp_path / "home", secrets, True, 30).collect(steps)
    assert answers[1] == ("", [], [{"list": [f"{tmp_path}/home"]}]) and answers[2][0]


def test_an_own_set_through_a_term_of_corrections(tmp_path):
    course, folder = tmp_path / "course", tmp_path / "course/set1"
    source = save({}, course / "source/set1/set1.ipynb")
    source.write_text((SOURCE / "hw6/hw6.ipynb").read_text().replace("} hw6 {", "} set1 {"))
    homework("release", "set1", tmp_path, "--course", course)
    edition = json.loads((tmp_path / "set1.ipynb").read_bytes())
    for student, place in (("ana", "in"), ("ben", "late")):
        save(solved(edition, "hw6", student), tmp_path / place / f"{student}.ipynb")
    right = source.read_text()
    source.write_text(right.replace("(high - 3 * low) / 2", "0"))
    homework("grade", "set1", tmp_path / "in", course)
    assert grades(folder)["ana"]["won"] == [4, 2, 6, 6, 6]
    mark_written(folder, 3, "Clear.")
    homework("override", "set1", course, "ana", "p1", 1.5, "Copied <it>.")

    source.write_text(right.replace("In at most 150 words, prove", "Briefly, prove"))
    save(blank(edition, "ana"), tmp_path / "late/ana.ipynb")
    homework("grade", "set1", tmp_path / "late", course)
    ana, ben = grades(folder).values()
    assert (ana["won"], ana["total"], ben["won"]) == ([1.5, 4, 6, 6, 6], "26.5", FULL)
    page = (folder / "feedback/ana.html").read_text()
    assert "Copied &lt;it&gt;." in page and "Clear." in page

    again = solved(edition, "hw6", "ana")
    replace(again, "p2-answer", "(high - 3 * low) / 2", "1 / 0")
    save(again, tmp_path / "again/ana.ipynb")
    homework("grade", "set1", tmp_path / "again", course)
    kept = folder / "records/ben.json"  # as after a time-out on a busy machine
    kept.write_text(kept.read_text().replace('["", []', '["KeyboardInterrupt", []'))
    homework("override", "set1", course, "ana", "p1", "none", "A mistake.")
    homework("grade", "set1", tmp_path / "in", course)  # the first file does not come back
    ana, ben = grades(folder).values()
    assert ben["won"] == FULL
    assert (ana["won"], ana["total"]) == ([4, 2, 6, 6, 6], "27") and "ZeroDivision" in ana["notes"]
    for words in (("ana", "p1", 5, "More."), ("cho", "p1", 1, "Who?"), ("ana", "p9", 1, "Which?")):
        with pytest.raises(SystemExit, match="Give"):
            homework("override", "set1", course, *words)

    from nbgrader.api import Gradebook

    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        assert book.find_submission("set1", "ana").score == 27


def test_a_student_who_was_absent_at_first_waits_for_a_written_mark(handout, tmp_path):
    (tmp_path / "roster.csv").write_text("id\nana\no'brien")
    for student in ("ana", "o'brien"):
        save(solved(handout["hw6"], "hw6", student), tmp_path / student / f"{student}.ipynb")
        homework("grade", "hw6", tmp_path / student, tmp_path, "--roster", tmp_path / "roster.csv")
    row = grades(tmp_path / "hw6")["o'brien"]
    assert (row["won"], row["written"], row["total"], row["notes"]) == (FULL, "", "", "")


def test_an_interrupted_run_leaves_no_zeros(handout, tmp_path, monkeypatch):
    save(solved(handout["hw6"], "hw6", "ana"), tmp_path / "in/ana.ipynb")
    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(ProcessPoolExecutor, "map", Mock(side_effect=KeyboardInterrupt))
        homework("grade", "hw6", tmp_path / "in", tmp_path)
    homework("report", "hw6", tmp_path)
    assert grades(tmp_path / "hw6")["ana"]["total"] == ""
    save(blank(handout["hw6"], "ben"), tmp_path / "late/ben.ipynb")
    homework("grade", "hw6", tmp_path / "late", tmp_path)
    assert grades(tmp_path / "hw6")["ana"]["won"] == FULL


def test_a_model_answer_of_the_wrong_type_is_not_released(tmp_path):
    notebook = json.loads((SOURCE / "hw6/hw6.ipynb").read_bytes())
    cell_named(notebook, "p6-written")["metadata"]["nbgrader"] |= {"solution": False, "task": True}
    save(notebook, tmp_path / "source/set1/set1.ipynb")
    with pytest.raises(SystemExit, match="Manually graded answer"):
        homework("release", "set1", tmp_path, "--course", tmp_path)


def test_without_bubblewrap_nothing_is_graded(handout, tmp_path, monkeypatch):
    monkeypatch.setattr("homework.sandbox.WALLS", "no-such-program")
    save(blank(handout["hw6"], "ana"), tmp_path / "in/ana.ipynb")
    with pytest.raises(SystemExit, match="Install bubblewrap"):
        homework("grade", "hw6", tmp_path / "in", tmp_path / "out")


def graded(tmp_path, roster, files, *options):
    (tmp_path / "roster.csv").write_text(roster)
    words = (
        zipped(tmp_path / "in.zip", files),
        tmp_path / "out",
        "--roster",
        tmp_path / "roster.csv",
    )
    homework("grade", "hw6", *words, "--penalty", 10, "--due", *options)
    mark_written(tmp_path / "out/hw6", 4)
    homework("report", "hw6", tmp_path / "out")
    return grades(tmp_path / "out/hw6")


def test_moodle(handout, tmp_path):
    files = {"Ann Lee_51_assignsubmission_file/hw6.ipynb": solved(handout["hw6"], "hw6", "007")}
    # A worksheet may have no ids, which the gradebook's export then gives.
    (tmp_path / "sheet.csv").write_text(re.sub(r'"ID number",|00\d,', "", MOODLE))
    export = '"First name","Last name","ID number","Email address"\nAnn,Lee,007,Ann@example.org'
    rows = graded(tmp_path, export, files, "2026-10-04 12:00", "--roster", tmp_path / "sheet.csv")
    assert rows["007"]["late"] == "-6"
    homework("override", "hw6", tmp_path / "out", "007", "late", 3, "One day was agreed.")
    (row,) = table(tmp_path / "out/hw6/moodle.csv")
    assert (row["ID number"], row["Email address"], row["hw6"]) == ("007", "Ann@example.org", "27")
    with ZipFile(tmp_path / "out/hw6/feedback.zip") as archive:
        assert b"27 of 30" in archive.read("Ann Lee_51_assignsubmission_file/feedback.html")


def test_canvas(handout, tmp_path):
    files = {"leeann_LATE_482_9_hw6.ipynb": solved(handout["hw6"], "hw6", "alee2")}
    assert "Canvas calls it late" in graded(tmp_path, CANVAS, files, "2020-01-01")["008"]["notes"]
    assert (tmp_path / "out/hw6/canvas.csv").read_text("utf-8-sig").splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,hw6",
        "Points Possible,,,,,30",
        '"Lee, Ann",482,008,alee2,,30',
    ]


def test_blackboard(handout, tmp_path, monkeypatch):
    first, second = (solved(handout["hw6"], "hw6", "007", numbers) for numbers in ("008", "007"))
    files = {
        "Set 6_lee_attempt_2026-10-05-23-59-40_a.ipynb": second,
        "Set 6_lee_attempt_2026-10-05-23-59-40.txt": "Name: Ann Lee (lee)",
        "Set 6_lee_attempt_2026-10-05-23-59-10_b.ipynb": first,
    }
    row = graded(tmp_path, BLACKBOARD, files, "2026-10-05")["007"]
    assert (row["total"], row["submitted"]) == ("30", "2026-10-05T23:59:40")
    monkeypatch.setattr("homework.sandbox.Sandbox.collect", None)  # its answers were kept
    assert graded(tmp_path, BLACKBOARD, files, "2026-10-04")["007"]["total"] == "27"
    monkeypatch.undo()
    for day, notebook, first_problem in (("06", first, 0), ("07", second, 4)):  # and back again
        files = {f"Set 6_lee_attempt_2026-10-{day}-12-00-00_a.ipynb": notebook}
        assert graded(tmp_path, BLACKBOARD, files, "2026-10-09")["007"]["won"][0] == first_problem
    files = {"Set 6_lee_attempt_2026-10-11-12-00-00_a.ipynb": second}  # the same again is not late
    assert graded(tmp_path, BLACKBOARD, files, "2026-10-09")["007"]["late"] == "0"


@pytest.fixture
def old(tmp_path):
    """Handouts, and results with typed marks, as release 1a8daa4 wrote them."""
    with ZipFile(Path(__file__).with_name("format_1.zip")) as archive:
        archive.extractall(tmp_path)
    return tmp_path


def test_results_and_handouts_of_the_first_format_carry_over(old):
    def marks():
        return {s: (row["won"], row["total"]) for s, row in grades(old / "results/hw1").items()}

    before = marks()
    assert before["007"] == (FULL, "29.5")
    # Its id cell was only a stub, and its problem 3 has been withdrawn.
    late = json.loads((old / "submissions/cho.ipynb").read_bytes())
    cell_named(late, "p0-answer")["source"] = 'STUDENT_ID = "dan"\nraise NotImplementedError'
    save(late, old / "late/dan.ipynb")
    save(json.loads((old / "late/dan.ipynb").read_bytes()), old / "late/007.ipynb")  # a stranger's
    homework("grade", "hw1", old / "late", old / "results")
    assert marks() == before | {"dan": (FULL, "")}
    page = (old / "results/hw1/feedback/007.html").read_text()
    assert "Clear.\nBut which C?" in page and "The words of 007." in page
    homework("grade", "hw1", old / "submissions", old / "results", "--roster", old / "roster.csv")
    assert marks() == before | {"dan": (FULL, "")}
    assert "correlated features" in (old / "results/hw1/feedback/007.html").read_text()


def test_grades_and_written_marks_carry_over_without_their_records(old):
    before = grades(old / "results/hw1")
    for record in (old / "results/hw1/records").iterdir():
        record.unlink()
    homework("report", "hw1", old / "results")
    assert all(before[s].items() <= row.items() for s, row in grades(old / "results/hw1").items())
    assert [row["total"] for row in table(old / "results/totals.csv")] == [
        "29.5",
        "0",
        "24",
        "30",
        "",
    ]


def test_the_wheel_has_the_lessons_and_no_homework(tmp_path):
    root = SOURCE.parents[1]
    subprocess.run([sys.executable, "-m", "homework", "wheel", tmp_path], check=True, cwd=root)
    with ZipFile(next(tmp_path.glob("mlviz-*.post*.whl"))) as wheel:
        assert not [name for name in wheel.namelist() if "hw" in name or "homework" in name]
        wheel.extractall(tmp_path / "site")
    command = [sys.executable, "-m", "mlviz", "lessons", "--copy-only"]
    subprocess.run(command, check=True, cwd=tmp_path, env=os.environ | {"PYTHONPATH": "site"})
    lessons = {path.name for path in root.glob("notebooks/*.ipynb")}
    assert {path.name for path in tmp_path.glob("lessons/*.ipynb")} == lessons


def test_a_wrong_folder_is_refused(tmp_path):
    for words, message in [
        (("grade", "hw1", tmp_path / "no", tmp_path), "No student's file"),
        (("grade", "hw1", tmp_path, tmp_path), "among the submissions"),
        (("report", "hw1", tmp_path), "Run grade first"),
        (("release", "set1", tmp_path), "no set"),
    ]:
        with pytest.raises(SystemExit, match=message):
            homework(*words)
