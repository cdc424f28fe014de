"""From rows to a rectangle: set aside titles, units, comments, footers and ragged rows."""

import re
from statistics import mode

from mlviz.tables.cells import Notes, Row, check_shape, count_filled, name_key, quoted
from mlviz.tables.header import find_header, is_name, number_columns
from mlviz.tables.numerals import is_number

SUMMARY = re.compile(
    r"(?i)((grand |sub)?totals?|sum|summe|gesamt|mean|average|avg|median|std|sd|min|max|count"
    r"|합계|총계|소계|평균):?"
)


def arrange(
    rows: list[Row], header: int | None, asked_for: set[str], notes: Notes
) -> tuple[list[str] | None, list[Row]]:
    """The names (None if there is no header) and the rows of data."""
    for line, cells in rows:
        if not any(cells):
            notes.drop(line, "empty")
    rows = [row for row in rows if any(row[1])]
    if not rows:
        raise ValueError("The file is empty. Jupyter loses uploads over 10 MB: pass a path.")
    top = rows[: max(5, min(300, 50_000 // len(rows[len(rows) // 2][1])))]
    if header is None:
        at = find_header(top, asked_for)
    elif isinstance(header, bool):
        at = 0 if header else None
    elif (at := next((i for i, (line, _) in enumerate(rows) if line == header), None)) is None:
        raise ValueError(f"header={header!r} names no filled line. Count from 1, or pass False.")

    names = None
    if at is not None:
        for line, cells in rows[:at]:
            notes.drop(line, f"above the header ({quoted(next(filter(None, cells)))})")
        (line, names), rows = rows[at], rows[at + 1 :]
        if header is None and (at or any(map(is_number, names))):
            notes.add(f"Took {notes.where(line)} for the column names. If not, pass header=.")
    elif header is None:
        notes.add("Found no header, so numbered the columns. If there is one, pass header=.")

    sample = rows[: len(top)]
    rows = without_summary(data_rows(rows, names, number_columns(sample), notes), notes)
    if not rows:
        raise ValueError(
            f"Found no rows of numbers. The file begins {quoted(*top[0][1])}. "
            "A table needs a number column and a label column; check separator= and header=."
        )
    if names is None:
        return None, of_width(rows, [""] * mode(len(cells) for _, cells in rows), notes)
    names = align([re.sub(r"^# +(?!of )", "", names[0]), *names[1:]], rows, notes)
    return names, of_width(rows, names, notes)


def data_rows(
    rows: list[Row], names: list[str] | None, numeric: set[int], notes: Notes
) -> list[Row]:
    kept: list[Row] = []
    other_table = False
    for line, cells in rows:
        if other_table:
            notes.drop(line, "part of a second table")
        elif cells == names:
            notes.drop(line, "the header again")
        elif cells[0].startswith(("# ", "//")):
            notes.drop(line, "a comment")
        elif any(is_number(cells[at]) for at in numeric if at < len(cells)):
            kept.append((line, cells))
        else:
            notes.drop(line, f"no numbers ({quoted(*filter(None, cells))})")
            # New names, after a gap or in another order: what follows has other columns.
            if kept and names and all(map(is_name, filter(None, cells))):
                mine, theirs = list(map(name_key, cells)), list(map(name_key, names))
                apart = line > kept[-1][0] + 1 and count_filled(cells) > 1
                other_table = mine != theirs and (apart or sorted(mine) == sorted(theirs))
    return kept


def without_summary(rows: list[Row], notes: Notes) -> list[Row]:
    """Drop the totals at the foot. A word that recurs, such as the grade "average", is a class."""
    for _ in rows[-10:]:
        word = next(filter(SUMMARY.fullmatch, rows[-1][1]), None)
        if word is None or sum(word in cells for _, cells in rows) > 1:
            break
        notes.drop(rows.pop()[0], f"a summary ({word!r})")
    return rows


def align(names: list[str], rows: list[Row], notes: Notes) -> list[str]:
    """The names, one for each column. Rows that mostly run past the header need an explanation."""
    longer = [(line, cells) for line, cells in rows if any(cells[len(names) :])]
    if 2 * len(longer) <= len(rows):
        return names
    line, cells = longer[0]
    firsts = [cells[0] for _, cells in rows]
    counted = firsts == [str(count + 1) for count in range(len(rows))]
    named = len(set(firsts)) == len(rows) and all(map(is_name, firsts))
    if len(cells) == len(names) + 1 and (counted or named):
        notes.add("The header is one name short, as R writes it: the first column names the rows.")
        return ["", *names]
    raise ValueError(
        f"The header has {len(names)} names, but {notes.where(line)} has {len(cells)} cells: "
        f"{quoted(*cells)}. Name every column and quote cells that hold the separator, "
        "or pass separator= or header=."
    )


def of_width(rows: list[Row], names: list[str], notes: Notes) -> list[Row]:
    width = len(names)
    usual = max(width, mode(len(cells) for _, cells in rows))
    named = max((at + 1 for at, name in enumerate(names) if name), default=width)
    check_shape(len(rows), width)
    kept, short = [], []
    for line, cells in rows:
        # An unquoted separator lengthens a row, and pushes its cells out of place.
        if any(cells[width:]) or (len(cells) > usual and any(cells[named:])):
            notes.drop(line, f"more cells than the table's {named} columns")
        elif len(cells) == width:
            kept.append((line, cells))
        else:
            kept.append((line, (cells + [""] * width)[:width]))
            short += [line] * (len(cells) < width)
    if short:
        notes.add(f"Too few cells in {notes.where(*short)}: took the last ones for empty.")
    return kept
