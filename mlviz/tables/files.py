"""From a source to its columns: delimited text, a workbook, LIBSVM's format, or a DataFrame."""

import re
import warnings
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np
import pandas as pd
from bs4.dammit import UnicodeDammit
from openpyxl import load_workbook

from mlviz.tables.cells import Notes, as_text, check_shape, is_number, name_key, quoted
from mlviz.tables.columns import Column, columns_of
from mlviz.tables.delimited import read_delimited
from mlviz.tables.layout import data_columns, split_header

MAX_BYTES, SAVE_AS = 50 * 2**20, "Save the table as CSV or XLSX."
OTHER_FORMATS = {
    rb"\xd0\xcf\x11\xe0": "an old .xls file, or a workbook with a password",
    rb"%PDF|\{\\rtf|\x1f\x8b": "a PDF, rich text or a gzip archive",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|....ftyp": "an image, not a table",
    rb'(?i)(\xef\xbb\xbf)?\s*(<(\?xml|!doctype|html|table)|\[\s*[{\[]|\{\s*")': "HTML, XML or JSON",
    rb"(?i)(\s|%[^\n]*\n)*+@relation": "an ARFF file, which Weka can convert",
}
LIBSVM_ROW = re.compile(r"\s*([-+.\w]+)((?:\s+\d+:[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)*)\s*")


def read_columns(table: Any, notes: Notes) -> list[Column]:
    if isinstance(source := table.source, pd.DataFrame):  # its rows are numbered as by iloc
        if named := quoted(*map(str, filter(None, source.index.names))):
            notes.append(f"Left out the index {named}. To use it, call reset_index().")
        return columns_of(source.reset_index(drop=True))
    if (source := read_bytes(source)).startswith(b"PK\x03\x04"):
        frame = read_sheet(source, table.sheet, notes)
        rows = frame.head(300 + (table.header or 0)).map(as_text).T.to_dict("list")
        names, start, top = split_header(rows, table, notes)
        return data_columns(frame.loc[start:].set_axis(names, axis=1), top, table.mixed, notes)
    source, notes.row = decode(source, table.encoding, notes), "line"
    lines = re.findall(r"(?m)^[^#\n]+", source[:200_000])[:5] * (not table.separator)
    if 2 * sum(":" in line for line in filter(LIBSVM_ROW.fullmatch, lines)) > len(lines):
        return columns_of(read_libsvm(source, notes))
    return read_delimited(source, table, notes)


def read_bytes(source: Any) -> bytes:
    if isinstance(source, str | PathLike) and not re.search("\n|://", str(source)):
        try:
            with Path(source).expanduser().open("rb") as file:
                source = file.read(MAX_BYTES + 1)
        except (OSError, RuntimeError) as error:
            raise ValueError(f"{error}. The current folder is '{Path.cwd()}'.") from None
    if not isinstance(source, bytes | bytearray | memoryview):
        raise ValueError("source must be a path, a DataFrame or bytes (upload.value[0].content).")
    if len(data := bytes(source)) > MAX_BYTES:
        raise ValueError("The file is over the limit of 50 MB. Save fewer rows or columns.")
    for start, kind in OTHER_FORMATS.items():
        if re.match(start, data):
            raise ValueError(f"This is {kind}. {SAVE_AS}")
    return data


def decode(data: bytes, encoding: str | None, notes: Notes) -> str:
    if not encoding and data:
        guess = UnicodeDammit(data, user_encodings=["utf-8", "euc-kr", "cp1252"])
        encoding, start = guess.original_encoding, (guess.unicode_markup or "")[: 10**6]
        if encoding != "utf-8":
            found = re.findall(r"\w{0,20}[^\0-\x7f]\w*", start) or start.split()
            words = quoted(*list(dict.fromkeys(found))[:3])
            notes.append(f"Read the text as {encoding}: {words}. Pass encoding= if that is wrong.")
    try:  # strictly, where the guess would replace what it cannot read
        text = data.decode(encoding or "utf-8")
    except (LookupError, UnicodeError) as error:
        raise ValueError(f"{error}. Pass encoding= for another.") from None
    text = text.strip("\ufeff\0\x1a")  # old programs pad the end of a file
    if any(chr(code) in text for code in range(9)):
        raise ValueError(f"This is not a table, but a binary file or unmarked UTF-16. {SAVE_AS}")
    for ending in ("\r\r\n", "\r\n", *"\r\x85\u2028\u2029"):
        text = text.replace(ending, "\n") if ending[0] in text else text
    return text


def read_libsvm(text: str, notes: Notes) -> pd.DataFrame:
    """Rows such as `+1 1:0.5 3:-1`: the label, then the features that are not zero."""
    labels, pairs = {}, []
    for line, content in enumerate(re.sub("#.*", "", text).split("\n"), start=1):
        if row := LIBSVM_ROW.fullmatch(content):
            labels[line] = row[1]
            pairs.append(np.array(row[2].replace(":", " ").split(), dtype=float))
        elif content.strip():
            raise ValueError(f"Line {line} is not in LIBSVM's format: {quoted(content)}.")
    at, values = np.concatenate(pairs).reshape(-1, 2).T
    check_shape(len(labels), at.max() + 1)
    X = np.zeros((len(labels), int(at.max()) + 1))
    X[np.repeat(range(len(X)), [len(row) // 2 for row in pairs]), at.astype(int)] = values
    notes.append("Read LIBSVM's format, in which a feature that is left out is 0.")
    frame = pd.DataFrame(X, list(labels)).iloc[:, int(at.min() > 0) :]
    return frame.add_prefix("feature ").assign(label=list(labels.values()))


def read_sheet(data: bytes, wanted: str | int | None, notes: Notes) -> pd.DataFrame:
    try:
        if sum(part.file_size for part in ZipFile(BytesIO(data)).filelist) > MAX_BYTES:
            raise ValueError("Unpacked, it is over the limit of 50 MB")
        with warnings.catch_warnings(action="ignore"):  # about styles and other things not needed
            book = load_workbook(BytesIO(data), read_only=True, data_only=True)
            sheets = {s.title: sheet_rows(s) for s in book.worksheets if s.sheet_state == "visible"}
    except Exception as error:  # a damaged file can raise anything from inside openpyxl
        raise ValueError(f"This is a damaged workbook, or none ({error}). {SAVE_AS}") from error
    numbers = [s.iloc[:20, :8].map(as_text).map(is_number).sum(axis=None) for s in sheets.values()]
    for at, name in enumerate(sheets):
        is_named = isinstance(wanted, str) and name_key(name) == name_key(wanted)
        is_no_cover = wanted is None and 3 * numbers[at] >= max(numbers)
        if is_named or is_no_cover or wanted in (at, at - len(sheets)):
            notes.append(f"Read sheet {name!r} of {quoted(*sheets)}. Pass sheet= for another.")
            return sheets[name]
    raise ValueError(f"sheet={wanted!r} is not among the visible sheets: {quoted(*sheets)}.")


def sheet_rows(sheet: Any) -> pd.DataFrame:
    """Row by row, since `read_excel` would fill the whole grid up to one stray cell."""
    sheet.reset_dimensions()  # some programs declare a false size, which would cut the table short
    rows, width = [], 1
    for values in sheet.values:
        rows.append(dict(enumerate(values)))
        check_shape(5 * len(rows), width := max(width, len(values)))
    return pd.DataFrame(rows, range(1, len(rows) + 1), dtype=object).dropna(how="all")
