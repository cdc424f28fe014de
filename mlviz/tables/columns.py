"""A column: what it holds, and its values as numbers, text or labels."""

import re
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from mlviz.common import Labels, Mask, Vector
from mlviz.tables.cells import MISSING, UNIT, Notes, as_text, name_key, quoted, readings

# Far fewer than for numbers: "None", "-" and "Na" are all good names for a class or a category.
NO_TEXT = r"|NA|N/A|n/a|NaN|nan|<NA>|#N/A|#[A-Z/0]+[!?]"
IDENTIFIER = r"(?i:(.*[ _.-])?id|id[ _.-].*|학번)|.*[a-z]I[Dd]|Unnamed: 0(\.\d+)?"
COUNTER = r"(?i)(.*[ _.-])?(index|idx|n[or]|num(ber)?|row|#)\.?|.*(번호|[순연]번)|unnamed.*"
DATE_NAME = r"(?i)(.*[ _])?(date|day|datum)([ _].*)?|날짜|일자"
BLANK = pd.Categorical([""])


class Column:
    def __init__(self, name: str, cells: Any) -> None:
        self.name, self.cells, self.lines = name, cells, cells.index.to_numpy()
        # A row for each decimal mark. Stored numbers have one reading, and no text.
        if cells.dtype.kind in "iuf":
            self.text, both = BLANK.repeat(len(cells)), cells.to_numpy(float)[None]
        else:  # each different cell is read once
            codes, kinds = cells.astype(object).fillna("").factorize()
            self.text = pd.Categorical(pd.Index(map(as_text, kinds.tolist()), dtype=object))[codes]
            both = np.array(list(map(readings, kinds.tolist())))[codes].T
        both = np.where(np.isinf(both), np.nan, both) if np.isinf(both).any() else both
        self.point, self.comma, fails = both[0], both[-1], np.isnan(both)
        self.is_number: Mask = ~(fails[0] & fails[-1])
        self.is_word = ~self.is_number & ~self.holds(MISSING)
        numbers, words = self.is_number.sum(), self.is_word.sum()
        self.is_numeric = bool(words < numbers and words <= max(2, numbers / 10))  # but for slips
        is_text = self.is_word | self.holds("None") if self.is_numeric else ~self.holds(NO_TEXT)
        self.is_filled: Mask = self.is_number | is_text
        self.is_remark = bool(re.fullmatch(r"(?i)remarks?|comments?|notes|memo|비고|메모", name))
        # The decimal marks that some cell proves: 1.5 and 1,234.5 prove a point, 1,234 nothing.
        self.marks = {mark for mark, k in [(".", -1), (",", 0)] if fails[k][self.is_number].any()}
        self.has_both_marks = len(self.marks) == 2

    def holds(self, pattern: Any) -> Mask:
        matches = re.compile(pattern).fullmatch
        codes = [code for code, text in enumerate(self.text.categories.tolist()) if matches(text)]
        return np.isin(self.text.codes, codes) if codes else np.zeros(len(self.lines), dtype=bool)

    def known(self) -> Vector:
        return np.asarray(np.fmin(self.point, self.comma)[self.is_number])

    def is_measurement(self) -> bool:
        values = np.unique(self.known())
        return self.is_numeric and len(values) > (2 if (values % 1).any() else 30)

    def why_no_feature(self, mixed: bool, is_first: bool) -> str | None:
        name, N, values = self.name, len(self.lines), self.known()
        if 2 * (gaps := N - self.is_filled.sum()) > N:
            return f"{gaps:,} of its {N:,} values are missing"
        if not self.is_numeric:
            kinds, example = len(self.text.categories), self.text[self.is_word.argmax()]
            if re.match(r"\d{1,4}[-/.] ?\d\d?[-/.] ?\d|\d\d?:\d\d", example):
                return f"it holds dates or times, such as {quoted(example)}"
            if mixed and kinds <= min(50, N / 2) and not self.is_remark:
                return None
            return f"it holds text, with {kinds:,} different values such as {quoted(example)}"
        if re.fullmatch(DATE_NAME, name) and all(2e4 < v < 6e4 or 19e6 < v < 21e6 for v in values):
            return "it holds dates written as numbers"  # Excel's 45296, or 20240105
        # Rows are often sorted by class, so a classifier would learn the row number.
        steps, may_count = np.sum(np.diff(values) == 1), re.fullmatch(COUNTER, name)
        is_counter = may_count and (2 * steps > N or (is_first and self.cells.is_unique))
        is_exact = 4 < N == steps + 1 and (mixed or name.lower().endswith("id"))
        if (is_counter or is_exact or re.fullmatch(IDENTIFIER, name)) and not (values % 1).any():
            return "it looks like an ID or a row number"
        return None

    def contents(self, notes: Notes) -> Labels:
        """Numbers with nan for the gaps, or text with "" for them."""
        if not self.is_numeric and self.cells.dtype.kind not in "iuf":
            return np.where(self.is_filled, self.text.astype(object), "")
        if words := quoted(*self.text[self.is_word].unique()):
            notes.append(f"Took {words} in the number column {self.name!r} for missing.")
        return self.numbers(notes).astype(object)

    def numbers(self, notes: Notes) -> Vector:
        """The numbers, with nan for the other cells."""

        def place(row: Any) -> str:
            return f"{self.text[row]!r} in column {self.name!r}, {notes.row} {self.lines[row]}"

        # Beside $5, a bare 7 is dollars. Beside 5%, a bare 0.07 could be either.
        rows = np.flatnonzero(~self.text.duplicated() & (abs(np.fmin(self.point, self.comma)) > 0))
        found = zip(rows[::-1], self.text[rows[::-1]], strict=True)
        units = {"".join(UNIT.findall(text)): row for row, text in found}
        if len(signs := set(units) - {""}) > 1 or set(units) == {"%", ""}:
            places = " and ".join(map(place, sorted(units.values())))
            raise ValueError(f"A column mixes units: {places}. Write them alike, or leave it out.")
        notes += [f"Dropped the {s!r} in column {self.name!r}, without rescaling." for s in signs]
        if self.has_both_marks:
            notes.append(f"Column {self.name!r} mixes decimal points and commas; read both so.")
        ours, other = (self.comma, self.point) if self.marks == {","} else (self.point, self.comma)
        for row in np.flatnonzero(abs(ours - other) > 0)[:1]:
            if len(self.marks) != 1:
                raise ValueError(
                    f"{place(row)}, could be {ours[row]:g} or {other[row]:g}. "
                    "Pass decimal='.' for the first, or decimal=',' for the second."
                )
            if "," in self.text[row] or ours is self.comma:
                notes.append(f"Read {place(row)}, as {ours[row]:g}. Pass decimal= to change that.")
        return np.asarray(np.where(np.isnan(ours), other, ours))

    def labels(self, keep: Mask, notes: Notes) -> Labels:
        """Numbers where that neither merges nor alters any label (01 is not 1), or else text."""
        codes, kinds = self.cells[keep].factorize()
        texts = [" ".join(as_text(kind).split()) for kind in kinds]
        spellings = Counter(map(name_key, names := dict.fromkeys(texts)))
        if alike := quoted(*(name for name in names if spellings[name_key(name)] > 1)):
            notes.append(f"Labels {alike} differ only by case or spaces; kept them apart.")
        if vague := quoted(*filter(MISSING.fullmatch, names)):
            notes.append(f"Took {vague} for a class. A missing label is empty or NA.")
        if single := quoted(*(texts[k] for k in np.flatnonzero(np.bincount(codes) == 1))):
            notes.append(f"Only one row has the label {single}. Check for slips.")
        is_coded = any(re.match(r"0\d|\(", name) or UNIT.search(name) for name in names)
        if self.is_number[keep].all() and not is_coded:
            y = self.numbers(notes)[keep]
            if len(np.unique(y)) == len(names) and abs(y).max() < 2**53:
                return y if (y % 1).any() else y.astype(np.int64)
        if max(map(len, names)) * len(codes) > 10**8:  # numpy gives each the room of the longest
            raise ValueError(f"{self.name!r} is too long for classes. Pass label= for another.")
        return np.asarray(np.array(texts, dtype=str)[codes])


def columns_of(frame: Any) -> list[Column]:
    columns: dict[str, Column] = {}
    for position, (given, cells) in enumerate(frame.items() if len(frame) else (), start=1):
        name = " ".join(as_text(given).split()) or f"unnamed {position}"
        while name in columns:
            name += f" (column {position})"
        columns[name] = Column(name, cells)
    return list(columns.values())


def proven(columns: list[Column]) -> set[str]:
    return {mark for column in columns if column.is_numeric for mark in column.marks}
