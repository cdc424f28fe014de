"""written.md: the marking guide and all the written answers, with a place for each mark."""

import re
from pathlib import Path
from textwrap import indent
from typing import Any

from homework.cells import Cell, having, points, problem
from homework.records import Record, write

HEADING, BESIDE = "\n## Student ", "The right numbers, and what else the student wrote:"


def exchange(path: Path, cells: list[Cell], records: dict[str, Record], known: Any) -> Any:
    """Add new answers, and keep all that the instructor wrote. Returns (points, comment) by id."""
    (essay,), verdicts = having(cells, "written"), {}
    guide = "\n\n".join(cell["source"] for cell in cells if problem(cell) == problem(essay))
    top, *old = (path.read_text("utf-8-sig") if path.exists() else f"{guide}\n").split(HEADING)
    top += "" if guide in top else f"\n# The question and its guide, as they are now\n\n{guide}\n"
    sections = {head.strip(): rest for head, _, rest in (text.partition("\n") for text in old)}
    for student, record in records.items():
        text, stamp = sections.get(student, ""), f"<!-- {record.file} -->\n"
        quoted = "\n".join(re.findall(r"(?m)^> *(.*)", text.partition("\nPoints:")[0]))
        if not record.file:  # marked before the course folder kept the notebooks
            record.written = quoted
        elif text.startswith(stamp) or (text and record.written.split() == quoted.split()):
            text = sections[student] = stamp + re.sub(r"\A<!--.*\n", "", text)
        elif record.written:
            mark, comment = (None, "") if text else known[student]
            # So indented, no line can pass for a heading or a mark, or be read as Markdown.
            answer = "\n".join(f">     {line}" for line in record.written.splitlines())
            beside = "".join(f"    {line}\n" for line in record.beside.splitlines())
            parts = [f"An earlier answer:\n\n{indent(text, '    ')}"] if text else []
            parts += [BESIDE, beside, answer, "Points:" if mark is None else f"Points: {mark:g}"]
            text = sections[student] = "\n\n".join([stamp, *parts, f"Comment: {comment}\n"])
        given = "".join(re.findall(r"(?m)^Points:(.*)", text)[:1]).strip().replace(",", ".")
        if given and not (re.fullmatch(r"\d+(\.\d+)?", given) and float(given) <= points(essay)):
            raise ValueError(f"{path} gives {student} {given!r}. Give from 0 to {points(essay)}.")
        verdicts[student] = float(given) if given else None, text.partition("\nComment:")[2].strip()
    write(path, top + "".join(f"{HEADING}{student}\n{rest}" for student, rest in sections.items()))
    return verdicts
