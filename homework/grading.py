"""From a student's files to their automatic marks. One student's fault stops no other."""

from dataclasses import dataclass
from datetime import timedelta
from hashlib import sha256
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np

from homework.cells import Cell, having, parse, problem, titles
from homework.marking import MISSING, WRONG, Part, questions
from homework.records import Record, Work, write
from homework.restoring import read_work
from homework.roster import ID, Person, owns, plain
from homework.sandbox import ROOT, Sandbox
from homework.submissions import File, moment


def digest(content: Any) -> str:
    return sha256(cloudpickle.dumps(content)).hexdigest()[:16]


@dataclass
class Grader:
    folder: Path
    editions: list[list[Cell]]
    handouts: list[list[Cell]]
    sandbox: Sandbox

    def receive(self, record: Record, files: list[File], person: Person) -> None:
        """Keep the newest notebook, but never a blank or a stranger's in place of real work."""
        attempts, notes = [], list[str]()
        if files:
            record.file_notes, record.is_in_doubt = notes, False
        for file in files:
            try:
                work = read_work(file.read(), self.handouts)
                attempts.append(([bool(work.attempted), owns(person, work.typed_id)], file, work))
            except ValueError as error:
                notes.append(f"The file {file.name!r} {error}.")
        if not attempts:
            return
        *others, (rank, file, work) = sorted(attempts, key=lambda each: (each[0], each[1].time))
        since = file.time - timedelta(minutes=not file.is_dated)  # unzipping spreads files' times
        rivals = [f.name for r, f, w in others if r == rank and f.time >= since and w != work]
        if rivals and work.attempted:
            record.is_in_doubt = True
            return notes.append(f"{file.name!r} and {rivals[0]!r} differ, and neither is newer.")
        content = file.read()
        name = digest(str([cell["source"] for cell in parse(content)])) + ".ipynb"
        claim = [*rank, file.time.isoformat(), len(record.seen)]  # a copy's time is no new date
        claim = record.seen[name] = max(record.seen.get(name, claim), claim * file.is_dated)
        (kept := self.folder / "submissions" / record.student).mkdir(parents=True, exist_ok=True)
        if claim < record.seen.get(record.file, []) and (kept / record.file).exists():
            return notes.append(f"{file.name!r} was not graded: the file of another run counts.")
        notes += [f"{f.name!r} was not graded: {file.name!r} counts." for _, f, _ in others]
        write(kept / name, content)
        times = [f.time.isoformat() for _, f, w in attempts if f.is_dated and w == work]
        first = min(filter(None, [*times, name == record.file and record.submitted]), default="")
        record.submitted = str(moment(t).isoformat() if (t := person.get("submitted")) else first)
        record.file, record.handed_in_as, record.is_in_doubt = name, file.name, not record.parts

    def mark(self, record: Record, person: Person) -> Record:
        if not (path := self.folder / "submissions" / record.student / record.file).is_file():
            return record
        vars(record).update(vars(read_work(path.read_bytes(), self.handouts)))
        cells, seed, notes = self.editions[record.edition], (typed := record.typed_id), record.notes
        if not owns(person, typed):  # the instructor may excuse a slip
            accepted = "".join(p.read_text("utf-8-sig") for p in self.folder.glob("accepted.txt"))
            if record.student not in plain(accepted).split() or not ID.fullmatch(typed):
                seed = record.student
            notes.append(f"The notebook has the id {typed!r}, and was marked as that of {seed!r}.")
        parts = questions(cells, seed)
        plan = in_order(cells, parts, record, f"STUDENT_ID = {typed or seed!r}")
        steps = [part.step for _, part in plan]
        # Only answers are kept, and only those of a run without errors. Marks are decided anew.
        key = digest([steps, *map(Path.read_bytes, sorted(ROOT.glob("mlviz/**/*.py")))])
        if key != record.key or {a[0] for a in record.answers} - {"", "NotImplementedError"}:
            record.key, record.answers = key, self.sandbox.collect(steps)
        record.parts, record.titles = {name: [] for name in parts}, titles(cells)
        for (name, part), answer in zip(plan, record.answers, strict=True):
            fault = part.fault(*answer)
            if fault not in ("", WRONG, MISSING) and name in ["p0", *parts]:
                notes.append(f"Problem {name[1:]}, {part.name}: {fault}")
            if part.expected:
                result = dict(part=part.name, fault=fault, out_of=part.points)
                record.parts[name].append(result | {"points": 0 if fault else part.points})
        values = [p for last in list(parts.values())[-1:] for p in last if p.step[0] == "value"]
        numbers = [f"{p.name} = {np.round(p.expected[0], 3).tolist()}" for p in values]
        record.beside = "\n".join([*numbers, record.beside])
        record.notes = list(dict.fromkeys(notes))[:20]
        return record


def in_order(cells: list[Cell], parts: Any, work: Work, first: str) -> list[tuple[str, Part]]:
    """For each problem: our data, our examples without their checks, the student's cells, tests."""
    plan = [("p0", Part("a cell", 0, ("cell", first), []))]
    for name in dict.fromkeys(map(problem, cells)):
        ours = [c["source"] for c in having(cells, "given", "example") if problem(c) == name]
        code = [text.partition("\nmv.check(")[0] for text in ours] + work.code.get(name, [])
        plan += [(name, Part("a cell", 0, ("cell", text), [])) for text in code]
        plan += [(name, part) for part in parts.get(name, [])]
    # If a problem's own cells are untouched, its answer may stand further down.
    return sorted(plan, key=lambda item: bool(item[1].expected) and item[0] not in work.attempted)
