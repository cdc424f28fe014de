"""`read_table`: the steps in order."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from mlviz.common import Dataset
from mlviz.tables import roles
from mlviz.tables.cells import Notes, Row, as_cell, check_shape, name_key, quoted
from mlviz.tables.columns import Column, Style, find_column, make_columns
from mlviz.tables.delimited import text_rows
from mlviz.tables.files import decode, read_bytes
from mlviz.tables.layout import arrange
from mlviz.tables.workbook import workbook_rows


def read_table(
    source: Any,
    label: str | int | None = None,
    *,
    features: Iterable[str | int] | str | int | None = None,
    header: int | bool | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
) -> Dataset:
    """Read a CSV, TSV or XLSX table of up to 50 MB, from a path or bytes; or a DataFrame.

    `label` and `features` are column names, or positions from 0. They default to the last column
    and the other number columns. The result's `notes` say what was decided and what was left out.

    The rest are worked out from the file; give one when a note or an error asks for it. `header` is
    the line of the column names, from 1, or False. `separator` is one character, `decimal` is "."
    or ",", `encoding` is a name such as "cp949", and `sheet` is a name or a position from 0.
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal={decimal!r} must be '.' or ','.")
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise ValueError(f"separator={separator!r} must be one character, such as ';' or '\\t'.")
    if features is not None:
        features = [features] if isinstance(features, str | int) else list(features)

    notes = Notes(row_word="row")
    names: list[str] | None
    if hasattr(source, "itertuples"):
        names, rows = frame_rows(source, notes)
    elif isinstance(source, str | PathLike | bytes | bytearray | memoryview):
        data = read_bytes(Path(source) if isinstance(source, PathLike) else source)
        if data.startswith(b"PK\x03\x04"):
            rows = workbook_rows(data, sheet, notes)
        else:
            notes.row_word = "line"
            rows, separator = text_rows(decode(data, encoding, notes), separator, notes)
        asked_for = {name_key(str(name)) for name in [label, *(features or [])]}
        names, rows = arrange(rows, header, asked_for, notes)
    else:
        raise ValueError(
            f"source must be a path, bytes or a DataFrame, not {type(source).__name__}. "
            "For an upload, pass upload.value[0].content."
        )

    columns = make_columns(names, rows, notes)
    marks = {mark for column in columns if column.is_numeric for mark in column.marks}
    return assemble(columns, label, features, Style(decimal, marks, separator), notes)


def frame_rows(frame: Any, notes: Notes) -> tuple[list[str], list[Row]]:
    """A DataFrame's names and rows, numbered from 0 as by `iloc`."""
    check_shape(*frame.shape)
    if named := [str(name) for name in frame.index.names if name is not None]:
        notes.add(f"Left out the index {quoted(*named)}. To use it, call reset_index() first.")
    values = np.where(frame.isna(), "", frame.to_numpy(dtype=object)).tolist()
    rows = [(position, list(map(as_cell, row))) for position, row in enumerate(values)]
    return list(map(as_cell, frame.columns)), rows


def assemble(
    columns: list[Column],
    label: str | int | None,
    features: Iterable[str | int] | None,
    style: Style,
    notes: Notes,
) -> Dataset:
    if len(columns) < 2:
        raise ValueError("A table needs two columns or more: numbers and a label. Try separator=.")
    chosen = [find_column(columns, name, "features") for name in features or []]
    others = [column for column in columns if column not in chosen]
    if label is not None:
        target = find_column(columns, label, "label")
    else:
        target = roles.default_label(others or columns, notes)
    if target in chosen or len(set(chosen)) < len(chosen):
        raise ValueError(f"features= must not repeat a column, or hold the label {target.name!r}.")
    others = [column for column in others if column is not target]
    if features is None:
        chosen = roles.default_features(others, notes)
    elif others:
        notes.add(f"Left out {quoted(*(column.name for column in others))}: not in features=.")
    if not chosen:
        raise refusal("No number column is left as a feature; check features= and label=.", notes)
    if roles.is_measurement(target):
        notes.add(f"{target.name!r} looks like a measurement. {roles.label_advice(others)}")

    keep = roles.has_label(target)
    for at in np.flatnonzero(~keep).tolist():
        notes.drop(target.lines[at], f"the label {target.name!r} is missing")
    for column in chosen:
        if not column.is_number.any():
            raise refusal(f"features= holds {column.name!r}, which has no numbers.", notes)
        for at in np.flatnonzero(keep & ~column.is_number).tolist():
            fault = "is missing" if column.is_missing[at] else "is not a number"
            shown = f" ({quoted(column.cells[at])})" if column.cells[at] else ""
            notes.drop(column.lines[at], f"{column.name!r} {fault}{shown}")
        keep &= column.is_number
    if not keep.any():
        raise refusal("No row has a label and all its features; try fewer features=.", notes)

    X = np.column_stack([column.values(style, notes)[keep] for column in chosen])
    y = roles.read_labels(target, keep, style, notes)
    if style.marks == {","}:
        notes.add("Read commas as decimal marks.")
    return Dataset(X, y, [column.name for column in chosen], target.name, notes.sentences())


def refusal(problem: str, notes: Notes) -> ValueError:
    """An error with the notes so far, which usually hold the cause."""
    return ValueError("\n".join([problem, *notes.sentences()[:12]]))
