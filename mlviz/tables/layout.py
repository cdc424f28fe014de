"""Which rows are data: find the header, and set aside titles, units, comments and footers."""

import re
from collections import Counter
from statistics import mode
from typing import Any

import numpy as np
import pandas as pd

from mlviz.common import Mask
from mlviz.tables.cells import COMMENT, Notes, is_name, is_number, name_key, quoted, readings
from mlviz.tables.columns import Column, columns_of

Rows = list[list[str]]
UNITS = re.compile(
    r"(?i)[(\[].*[)\]]|units?|단위|[%$€]|°[cf]?|[kcmµμn]?[gmlsvaw]|min|sec|h|hz|lbs?|in|ft|years?"
)
# The first are never data. The others may be classes, or a person called Max.
SUBTOTAL = re.compile(r"(?i)(grand|sub)[ -]?totals?:?|zwischensumme|(.* )?[합소총] *계")
TOTAL = re.compile(r"(?i)(totals?|sum|summe|(ins)?gesamt|계|전체):?")
SUMMARY = re.compile(r"(?i)(.* totals?|mean|average|avg|median|std|sd|min|max|count|평균):?")
LABEL_NAMES = {"label", "class", "target", "kind", "type", "species", "category", "group"}


def filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def number_columns(table: Rows) -> list[int]:
    """The positions at which rows with numbers mostly have one."""
    votes = Counter[int]()
    for cells in (cells for cells in table if any(map(is_number, cells))):
        votes.update({at: is_number(cell) - is_name(cell) for at, cell in enumerate(cells)})
    return sorted(+votes)


def has_names_at(positions: list[int], cells: list[str]) -> bool:
    return any(is_name(cells[at]) for at in positions if at < len(cells))


def shares_a_word(cells: list[str], others: Rows) -> bool:
    """Data repeat their class names down a column; a header's names do not come again."""
    pairs = (zip(cells, other, strict=False) for other in others if other != cells)
    return any(mine == theirs and is_name(mine) for pair in pairs for mine, theirs in pair)


def find_header(table: Rows, known: set[str]) -> int | None:
    """The header's index among a file's first rows. Titles may precede it, and units follow."""
    numeric = number_columns(table)
    usual = mode(filled(cells) for cells in table if not numeric or any(map(is_number, cells)))
    full = [i for i, cells in enumerate(table) if filled(cells) >= usual and cells[0][:2] != "# "]
    if not numeric:
        return None if full and shares_a_word(table[full[0]], table) else min(full, default=0)
    data = [
        i for i in full if not has_names_at(numeric, table[i]) and any(map(is_number, table[i]))
    ]
    # Two in a row, since a line of the preamble such as "Samples, 60" can pass for data.
    start = next((i for i in data if i + 1 in data), min(data, default=len(table)))
    below, merits = table[start:], []
    width = max(map(filled, below[:20]), default=usual)
    is_indexed = [cells[0] for cells in below[:2]] in (["0", "1"], ["1", "2"])
    for i, cells in enumerate(table[:start]):
        has_number, like_data = any(map(is_number, cells)), shares_a_word(cells, below)
        is_comment, numbered = cells[0].startswith("# "), [c for c in cells if c.isdecimal()]
        # pandas numbers its columns, and writes no name over its index.
        is_counted = numbered == list(map(str, range(max(len(numbered), 2 - (not cells[0])))))
        has_names = has_names_at(numeric, cells) or (is_counted and i == start - 1)
        fits = filled(cells) > max(1, (usual - 1) / 2)
        fits &= not is_comment or len(cells) in (width, width - is_indexed)
        if has_names and fits and not (has_number and like_data):
            is_units = 2 * sum(bool(UNITS.fullmatch(cell)) for cell in cells) > filled(cells)
            doubt = is_comment or like_data
            merits.append((-is_units, min(filled(cells), width), -has_number, -doubt, i))
    if merits:
        return max(merits)[-1]
    return start if len(below) > 2 and has_numbers_for_names(below, known) else None


def has_numbers_for_names(table: Rows, known: set[str]) -> bool:
    """Whether the first row is a header such as "2019, 2020, kind" or "0, 1, 2"."""
    numbers = pd.DataFrame([{j: readings(c)[0] for j, c in enumerate(row)} for row in table])
    first = numbers.iloc[0].dropna()
    rest, steps = numbers[first.index][1:], set(np.diff(first))
    words = {name_key(cell) for cell in table[0] if is_name(cell)}
    is_far = (first - rest.median()).abs() > 3.5 * (rest.max() - rest.min())
    is_unlike = (is_far | ((first % 1 == 0) & (rest % 1 > 0).all())) & (len(rest) > 2)
    is_series = len(first) > 2 and len(steps) == 1 and steps != {0}
    are_years = bool(words) and len(first) > 0 and first.isin(range(1900, 2100)).all()
    return not shares_a_word(table[0], table) and bool(
        words & (LABEL_NAMES | known)
        or (is_series and (is_unlike.any() or words or len(first) > 5))
        or (are_years and (is_unlike.any() or steps == {1} or len(first) > 2))
        or (min(steps, default=0) > 0 and is_unlike.all())
    )


def split_header(rows: dict[int, list[str]], given: Any, notes: Notes) -> tuple[Any, int, Rows]:
    """From the first rows, by line: the names, the first line of data, and the rows from there."""
    if not (lines := [line for line in rows if any(rows[line])]):
        raise ValueError("The file is empty.")
    table, header = [rows[line] for line in lines], given.header
    size = max(5, 20_000 // len(table[len(table) // 2]))
    if header is None:
        at = find_header(table[:size], set(map(name_key, given.names)))
    elif isinstance(header, bool) or header in lines:
        at = None if header is False else 0 if header is True else lines.index(header)
    else:
        raise ValueError(f"header={header!r} names no filled line. Count from 1, or pass False.")
    if at is None:
        notes.append("Found no header, so numbered the columns. Pass header= if there is one.")
        return [f"column {j + 1}" for j in range(mode(map(len, table)))], 1, table[:size]
    if not table[at + 1 :]:
        raise ValueError(f"Found no rows of numbers under {quoted(*table[at])}.")
    notes.drop(lines[:at], f"above the header ({quoted(*filter(None, table[0]))})")
    if header is None and (at or any(map(is_number, table[at]))):
        notes.append(f"Took {notes.row} {lines[at]} for the names. Pass header= for another.")
    names = [re.sub(r"^# +(?!of )", "", table[at][0]), *table[at][1:]]
    return names, lines[at + 1], table[at + 1 :][:size]


def aligned(names: list[str], top: Rows, split_numbers: bool, notes: Notes) -> list[str]:
    """A name for each column. With `split_numbers`, 1,5 may be one number that lacks its quotes."""
    longer = [cells for cells in top if any(cells[len(names) :])]
    if 2 * len(longer) <= len(top):
        return names
    firsts = [cells[0] for cells in longer]
    are_words, are_distinct = all(map(is_name, firsts)), len(set(firsts)) == len(firsts)
    are_row_names = are_distinct and (are_words or all(map(str.isdecimal, firsts)))
    is_counted = firsts == [str(count + 1) for count in range(len(firsts))]
    is_sure = is_counted or (are_words and are_distinct) or not split_numbers
    if len(longer[0]) == len(names) + 1 and (are_row_names or are_words) and is_sure:
        notes.append("The header is one name short, so took the first column to have none.")
        return ["" if are_row_names else "class (unnamed)", *names]
    raise ValueError(
        f"The header has {len(names)} names, but most rows have {len(longer[0])} cells, such as "
        f"{quoted(*longer[0])}. Name every column, and quote cells that hold the separator."
    )


def data_columns(frame: Any, top: Rows, mixed: bool, notes: Notes) -> list[Column]:
    """Of the rows with numbers. If `mixed`, also of those with only gaps and categories."""
    if not (columns := columns_of(frame)):
        return columns
    names, lines = list(frame.columns), columns[0].lines
    numeric = [at for at in number_columns(top) if at < len(columns)]
    keep = np.any([columns[at].is_number for at in numeric] or [lines < 0], axis=0)
    is_header = np.all([c.holds(re.escape(n)) for c, n in zip(columns, names, strict=True)], axis=0)
    is_other, wordy = is_header | columns[0].holds(COMMENT), dict[int, list[str]]()
    notes.drop(lines[is_header], "the header again")
    notes.drop(lines[is_other & ~is_header], "a comment")
    for row in np.flatnonzero(~keep & ~is_other & np.any([c.text != "" for c in columns], axis=0)):
        words = list(filter(None, cells := [column.text[row] for column in columns]))
        keep[row] = mixed and (not has_names_at(numeric, cells) or shares_a_word(cells, top))
        wordy |= {} if keep[row] else {lines[row]: words}
        # New names, after a gap or in another order: what follows has other columns.
        mine, theirs = list(map(name_key, cells)), list(map(name_key, names))
        is_apart = len(words) > 1 and not (keep[row - 1] and lines[row - 1] + 1 == lines[row])
        is_new = mine != theirs and (is_apart or sorted(mine) == sorted(theirs))
        if is_new and not keep[row] and all(map(is_name, words)) and keep[:row].any():
            notes.drop(lines[row + 1 :], "part of a second table")
            keep[row:] = False
            break
    notes.drop(list(wordy), f"no numbers ({quoted(*next(iter(wordy.values()), []))})")
    keep &= ~is_other & ~totals(columns, keep & ~is_other, notes)
    return columns if keep.all() else columns_of(frame[keep])


def totals(columns: list[Column], keep: Mask, notes: Notes) -> Mask:
    """The rows that sum up others. A doubtful word counts only where the table bears it out."""
    sure, named, lone = np.zeros((3, len(keep)), dtype=bool)
    for column in (column for column in columns if column.is_word.any()):
        total, summary = column.holds(TOTAL), column.holds(SUMMARY)
        once = ~column.text.duplicated(keep=False)
        sure |= column.holds(SUBTOTAL) | (total & once)
        named |= total | summary
        lone |= summary & once
    sure |= np.logical_and.accumulate((lone | sure | ~keep)[::-1])[::-1]  # at the foot
    named, rest = keep & named & ~sure, keep & ~named & ~sure
    if 0 < 2 * named.sum() <= rest.sum():
        values = np.nan_to_num([np.fmin(column.point, column.comma) for column in columns])
        ours, theirs = values[:, named].sum(axis=1), values[:, rest].sum(axis=1)
        factors = [[1], [2]]  # the second is for subtotals and a grand total
        if (abs(ours - factors * theirs) < 1e-4 * abs(theirs)).any():
            sure |= named
        else:
            rows = notes.where(columns[0].lines[named])
            notes.append(f"Kept {rows}, despite a word such as total or mean.")
    notes.drop(columns[0].lines[sure & keep], "a total or other summary")
    return sure
