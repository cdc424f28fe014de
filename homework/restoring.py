"""Finds the student's own work in a notebook, whatever their editor did to our cells."""

import re

from nbformat import from_dict
from nbgrader.utils import compute_checksum

from homework.cells import Cell, first_line, having, parse, problem
from homework.records import Work
from homework.roster import plain


def read_work(content: bytes, handouts: list[list[Cell]]) -> Work:
    """All sets use the same cell names, so only headings and functions tell one from another."""
    try:
        cells = parse(content)
        text, *ours = ("\n".join(cell["source"] for cell in some) for some in [cells, *handouts])
        signs = (re.findall(r"(?m)^## .*\d.*|^def (?!my_random)\w+\(", each) for each in ours)
        scores = [sum(sign in text for sign in some) for some in signs]
        work = Work(edition=scores.index(max(scores)))
        restore(work, cells, handouts[work.edition])
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ValueError("is damaged, or is not a notebook") from None
    if not any(scores):
        raise ValueError("is a notebook, but not this homework")
    return work


def restore(work: Work, cells: list[Cell], handout: list[Cell]) -> None:
    # Some editors drop the metadata, and some the ids too.
    known = {key: ours for ours in handout[::-1] for key in (ours["id"], first_line(ours))}
    (essay,), current = having(handout, "written"), "p0"
    written, elsewhere = list[str](), list[str]()
    for cell in cells:
        ours, source = known.get(cell["id"]) or known.get(first_line(cell)), cell["source"]
        current = problem(ours) if ours else current
        is_new = not ours or source.split() != ours["source"].split()
        if ours and "-answer" not in ours["id"]:  # some editors let a student write in these too
            if "-given" in ours["id"] and ours["source"] not in source and is_new:
                work.notes.append(f"Problem {current[1:]}: the given cell differs from ours.")
            stamp = cell.get("metadata", {}).get("nbgrader", {}).get("checksum")
            if not is_new or (stamp and stamp == compute_checksum(from_dict(cell))):  # type: ignore[no-untyped-call]
                continue  # it is as it was handed out, though we may have reworded it since
            source = source.replace(ours["source"], "")
        work.attempted += [current] * (is_new and current != "p0")
        if ours is not essay and cell.get("cell_type") == "code":
            work.code.setdefault(current, []).append(source)
        elif current == problem(essay) or not ours:
            (written if current == problem(essay) else elsewhere).append(source.strip())
    beside = "\n\n".join(work.code.get(problem(essay), []) + elsewhere)
    work.written, work.beside = ("\n\n".join(written), beside) if any(written) else (beside, "")
    work.notes += [] if work.written else ["No written answer was found."]
    code = "\n".join(sum(work.code.values(), []))
    typed = ["", *re.findall(r"(?m)^STUDENT_ID *= *[\"']?((?:[^\"'#\n]|\b'\b)*)", code)]
    work.typed_id = plain(typed[-1])[:100]
