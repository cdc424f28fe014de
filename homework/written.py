"""written.md: the marking guide and all the written answers, with a place for each mark."""

import re
from pathlib import Path
from textwrap import indent
from typing import Any

from homework.cells import Cell, having, points, problem
from homework.records import Record, write
from homework.roster import decoded

HEADING, BESIDE = "\n## Student ", "The right numbers, and what else the student wrote:\n\n"
SECTION = "{}\n{}" + BESIDE + "\n{}\n\nPoints:\n\nComment:\n"


def exchange(folder: Path, cells: list[Cell], records: dict[str, Record]) -> dict[str, Any]:
    """Add new answers, and keep all that the instructor wrote. Returns (points, comment) by id."""
    (essay,), verdicts, sections = having(cells, "written"), {}, dict[str, str]()
    top = guide = "".join(f"{c['source']}\n\n" for c in cells if problem(c) == problem(essay))
    copies = [folder / "records/written.md", folder / "written.md"]  # in case the second is lost
    for path in filter(Path.exists, copies):
        top, *old = re.split(rf"{HEADING}(\S+).*\n", decoded(path.read_bytes()).replace("\r", ""))
        sections |= {s: "".join(old[k + 1] for k, t in enumerate(old) if t == s) for s in old[::2]}
    top += "" if guide.strip() in top else f"\n# The question and its guide, as now\n\n{guide}"
    for student, record in records.items():
        text, stamp = sections.get(student, ""), f"<!-- {record.file} -->\n"
        quoted = "\n".join(re.findall(r"(?m)^> *(.*)", text.partition("\nPoints:")[0]))
        if not record.file:  # marked before the course folder kept the notebooks
            record.written = quoted
        elif text.startswith(stamp) or (text and record.written.split() == quoted.split()):
            text = stamp + re.sub(r"\A<!--.*\n", "", text)
        elif text or record.written:
            # So indented, no line can pass for a heading or a mark, or be read as Markdown.
            answer = "\n".join(f">     {line}" for line in record.written.splitlines())
            earlier = text and f"An earlier answer:\n\n{indent(text, '    ')}\n"
            text = SECTION.format(stamp, earlier, answer)
        beside = "".join(f"    {line}\n" for line in record.beside.splitlines())
        parts = re.split(rf"(?m)^{BESIDE}(?:    .*\n)*", text, maxsplit=1)
        sections |= {student: (BESIDE + beside).join(parts)} if text else {}
        given = "|".join(re.findall(r"(?m)^Points:(.*)", text)).strip().replace(",", ".")
        if given and not (re.fullmatch(r"\d+(\.\d+)?", given) and float(given) <= points(essay)):
            raise ValueError(f"In written.md, {student} needs one mark, from 0 to {points(essay)}.")
        verdicts[student] = float(given) if given else None, text.partition("\nComment:")[2].strip()
    for path in copies:
        write(path, top + "".join(f"{HEADING}{s}\n{sections[s]}" for s in sorted(sections)))
    return verdicts
