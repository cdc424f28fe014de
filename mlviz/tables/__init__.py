"""A student's own table: bytes → rows of cells → named columns → a `Dataset`."""

import re
from copy import copy
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

import numpy as np

from mlviz.common import Dataset
from mlviz.tables.cells import Notes, as_text, name_key, quoted

UNNAMED = r"(column|unnamed) \d+"


def read_table(
    source: Any,
    label: str | int | None = None,
    *,
    features: Any = None,
    header: int | bool | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
) -> Dataset:
    """The numbers of a `Table`. The result's `notes` say what was decided, and what left out.

    `label` and `features` are names, or positions from 0: by default the last column, and the rest.
    """
    table = Table(source, header, separator, decimal, encoding, sheet, names=[label], mixed=False)
    return table.select(label, features)


@dataclass(eq=False)
class Table:
    """A CSV, TSV, XLSX or LIBSVM file (a path, or bytes) or a DataFrame, with its text and gaps."""

    source: Any = field(repr=False)
    header: int | bool | None = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | int | None = None
    _: KW_ONLY
    names: Any = ()
    mixed: bool = True

    def __post_init__(self) -> None:
        from mlviz.tables.columns import proven  # and with it pandas, which is slow to load
        from mlviz.tables.files import read_columns

        if self.decimal not in (None, ".", ","):
            raise ValueError(f"decimal={self.decimal!r} must be '.' or ','.")
        if self.separator is not None and not re.fullmatch(r'[^"\r\n]', self.separator):
            raise ValueError(f"separator={self.separator!r} must be one character, such as ';'.")
        columns = read_columns(self, notes := Notes())
        columns = [c for c in columns if c.is_filled.any() or not re.fullmatch(UNNAMED, c.name)]
        if len(columns) < 2:
            raise notes.refusal("Found no data in two columns. Pass header= or separator=.")
        self._columns, self._notes, marks = columns, notes, proven(columns)
        for column in columns:
            column.marks = {self.decimal} if self.decimal else column.marks or marks

    def head(self) -> dict[str, tuple[list[Any], str | None]]:
        """By column: the first five values, and the reason if it is no feature by default."""
        head = {}
        for at, column in enumerate(self._columns):
            try:
                values = column.contents(Notes())[:5].tolist()
            except ValueError:  # its numbers are in doubt, which matters only if it is chosen
                values = column.text[:5].tolist()
            head[column.name] = values, column.why_no_feature(self.mixed, not at)
        return head

    def select(self, label: Any = None, features: Any = None) -> Dataset:
        """As `read_table`, but if `mixed`, X holds objects: floats or nan, and text or ""."""
        notes, keys = copy(self._notes), [] if features is None else features
        keys = [keys] if isinstance(keys, str | int | np.integer) else keys
        chosen = [self._find(key, "features") for key in keys]
        others = [column for column in self._columns if column not in chosen]
        target = default_label(others, notes) if label is None else self._find(label, "label")
        if target in chosen or len(set(chosen)) < len(chosen):
            raise ValueError(f"The features must not repeat, or hold the label {target.name!r}.")
        for at, column in enumerate(column for column in others if column is not target):
            why = column.why_no_feature(self.mixed, not at) if features is None else "not chosen"
            notes += [f"Left out column {column.name!r}: {why}."] if why else []
            chosen += [] if why else [column]
        keep = target.is_filled
        notes.drop(target.lines[~keep], f"the label {target.name!r} is missing")
        for column in [] if self.mixed else chosen:
            if not column.is_number.any():
                raise notes.refusal(f"features= holds {column.name!r}, which has no numbers.")
            if len(keep) > 4 and features is None and (np.diff(column.known()) == 1).all():
                notes.append(f"Kept {column.name!r}, which counts up. Pass features= to drop it.")
            gaps, keep = keep & ~column.is_number, keep & column.is_number
            fault = "not a number" if column.is_word[gaps].any() else "missing"
            if shown := quoted(*filter(None, map(as_text, column.cells[gaps].dropna().unique()))):
                fault += f" ({shown})"
            notes.drop(column.lines[gaps], f"{column.name!r} is {fault}")
        if not chosen or not keep.any():
            raise notes.refusal("No row has a label and features. Pass features= for others.")
        X = np.array([(c.contents if self.mixed else c.numbers)(notes)[keep] for c in chosen]).T
        y = target.labels(keep, notes)
        notes.sort(key=lambda note: bool(re.match(r"Left out \d", note)))  # rows come last
        return Dataset(X, y, [column.name for column in chosen], target.name, list(notes))

    def _find(self, key: Any, argument: str) -> Any:
        columns = self._columns
        if isinstance(key, int | np.integer) and -len(columns) <= key < len(columns):
            return columns[key]
        matches = [column for column in columns if column.name == key]
        matches = matches or [c for c in columns if name_key(c.name) == name_key(key)]
        if len(matches) != 1:
            raise ValueError(
                f"{argument}={key!r} matches no column, or several. Give a position from 0 to "
                f"{len(columns) - 1}, or one of {quoted(*(c.name for c in matches or columns))}."
            )
        return matches[0]


def default_label(columns: list[Any], notes: Notes) -> Any:
    """The last column, passing over remarks and columns that few rows fill."""
    if not columns:
        raise ValueError("No column is left for the label. Pass features= to leave one out.")
    usable = [c for c in columns if c.is_filled.mean() >= 0.5 and not c.is_remark] or columns
    label = columns[0] if columns[0].name == "class (unnamed)" else usable[-1]
    note = f"The label is {label.name!r}. Pass label= for another"
    if label.is_measurement():
        few = [c.name for c in usable if 1 < c.cells.nunique() <= min(20, len(c.lines) / 2)]
        note += ", since it holds measurements" + f": perhaps one of {quoted(*few)}" * bool(few)
        if label is not (last := columns[-1]):
            raise ValueError(f"The last column, {last.name!r}, is mostly empty or remarks. {note}.")
    notes.append(f"{note}.")
    return label
