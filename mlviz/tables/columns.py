"""A column of cells: its name, what it holds, and its numbers."""

import re
from collections.abc import Sequence
from itertools import compress
from numbers import Integral
from typing import NamedTuple

import numpy as np

from mlviz.common import Vector
from mlviz.tables.cells import Notes, Row, name_key, quoted
from mlviz.tables.numerals import UNIT, all_readings, is_missing


class Style(NamedTuple):
    """What the whole table says about its decimal mark."""

    decimal: str | None  # as the caller gave it
    marks: set[str]  # as the number columns prove it
    separator: str | None


class Column:
    def __init__(self, name: str, cells: Sequence[str], lines: Sequence[int]) -> None:
        self.name, self.cells, self.lines = name, cells, lines
        both = all_readings(cells)
        self.with_point: Vector = both[:, 0]
        self.with_comma: Vector = both[:, 1]
        no_point, no_comma = np.isnan(self.with_point), np.isnan(self.with_comma)
        self.is_number = ~(no_point & no_comma)
        self.is_missing = ~self.is_number
        self.is_missing[~self.is_number] = [
            is_missing(cell) for cell in compress(cells, ~self.is_number)
        ]
        self.is_word = ~self.is_number & ~self.is_missing
        self.is_ambiguous = ~no_point & ~no_comma & (self.with_point != self.with_comma)
        # The decimal marks that some cell proves: 1.5 and 1,234.5 prove a point, 1,234 nothing.
        only = {".": no_comma & ~no_point, ",": no_point & ~no_comma}
        self.marks = {mark for mark, proves in only.items() if proves.any()}

    @property
    def is_numeric(self) -> bool:
        """Numbers, but for a few slips."""
        numbers, words = int(self.is_number.sum()), int(self.is_word.sum())
        return words < numbers and words <= max(2, numbers / 10)

    def values(self, style: Style, notes: Notes) -> Vector:
        """The numbers, with nan for the other cells."""
        self.check_units(notes)
        if len(self.marks) > 1:
            notes.add(f"Column {self.name!r} mixes decimal points and commas; read both as such.")
        marks = {style.decimal} if style.decimal else self.marks or style.marks
        if self.is_ambiguous.any():
            doubtful = np.flatnonzero(self.is_ambiguous).tolist()
            at = next((i for i in doubtful if "," in self.cells[i]), doubtful[0])
            cell, point, comma = self.cells[at], self.with_point[at], self.with_comma[at]
            place = f"{cell!r} in column {self.name!r}, {notes.where(self.lines[at])},"
            # Where commas separate the columns, a point is a decimal point unless proved otherwise.
            if not marks and style.separator == "," and "," not in cell:
                marks = {"."}
            if len(marks) != 1:
                raise ValueError(
                    f"{place} could be {point:g} or {comma:g}. "
                    f"Pass decimal='.' for {point:g}, or decimal=',' for {comma:g}."
                )
            if not style.decimal and ("," in cell or marks == {","}):
                value = comma if marks == {","} else point
                notes.add(f"Read {place} as {value:g}, to match other cells; decimal= overrules.")
        if marks == {","}:
            return np.where(np.isnan(self.with_comma), self.with_point, self.with_comma)
        return np.where(np.isnan(self.with_point), self.with_comma, self.with_point)

    def check_units(self, notes: Notes) -> None:
        text = "".join(self.cells)
        if re.fullmatch(r"[-+0-9.,e]*", text):
            return
        first_with: dict[str, int] = {}
        for at in np.flatnonzero(self.is_number).tolist() if UNIT.search(text) else []:
            unit = UNIT.search(self.cells[at])
            if unit or self.with_point[at] != 0:
                first_with.setdefault(unit[0] if unit else "", at)
        units = set(first_with) - {""}
        # Beside $5, a bare 7 is dollars. Beside 5%, a bare 0.07 could be either.
        if len(units) > 1 or (units == {"%"} and "" in first_with):
            examples = (
                f"{self.cells[i]!r} in {notes.where(self.lines[i])}" for i in first_with.values()
            )
            raise ValueError(
                f"Column {self.name!r} mixes units: {' and '.join(examples)}. "
                "Write them alike, or leave the column out of features=."
            )
        if units:
            notes.add(f"Dropped the {quoted(*units)} in column {self.name!r}, without rescaling.")


def make_columns(names: list[str] | None, rows: list[Row], notes: Notes) -> list[Column]:
    """Columns with distinct names. Those with neither a name nor a cell are gone."""
    if not rows:
        raise ValueError("The table has no rows of data.")
    lines = [line for line, _ in rows]
    columns, taken, blank = [], set(), []
    for position in range(len(rows[0][1])):
        cells = [row[position] for _, row in rows]
        given = " ".join(names[position].split()) if names else ""
        if not given and not any(cells):
            blank.append(str(position + 1))
            continue
        name = given or f"{'unnamed' if names else 'column'} {position + 1}"
        while name in taken:
            name += f" (column {position + 1})"
        if given and name != given:
            notes.add(f"The name {given!r} comes again, so called that column {name!r}.")
        taken.add(name)
        columns.append(Column(name, cells, lines))
    if blank:
        notes.add(f"Left out column{'s' * (len(blank) > 1)} {', '.join(blank[:100])}: empty.")
    return columns


def find_column(columns: list[Column], wanted: str | int, argument: str) -> Column:
    if isinstance(wanted, Integral) and -len(columns) <= int(wanted) < len(columns):
        return columns[int(wanted)]
    key = name_key(str(wanted))
    matches = [column for column in columns if column.name == wanted]
    matches = matches or [column for column in columns if name_key(column.name) == key]
    if len(matches) != 1:
        raise ValueError(
            f"{argument}={wanted!r} matches {'several columns' if matches else 'no column'}. Give "
            f"a position from 0 to {len(columns) - 1}, or one of "
            f"{quoted(*(column.name for column in matches or columns))}."
        )
    return matches[0]
