"""Delimited text: we find the separator and the header, and pandas reads the rest."""

import csv
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from io import BytesIO
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd

from mlviz.tables.cells import COMMENT, Notes, as_text, check_shape, is_number
from mlviz.tables.columns import Column, columns_of, proven
from mlviz.tables.layout import aligned, data_columns, split_header

# Ties go to the earlier one. Two spaces stand for wide gaps, where a cell may hold single spaces.
SEPARATORS = ["\t", ";", "|", ",", "  ", " "]
QUOTED_ROW = re.compile(r'(?m)^"((?:[^"\n]|"")*)"[,;\t]*$')  # as Excel saves a pasted CSV file


def read_delimited(text: str, table: Any, notes: Notes) -> list[Column]:
    if declared := re.match(r'(?i)"?sep=([^"\n])"?[,;\t ]*(?=\n)', text):
        text = text[declared.end() :]
    if 2 * len(QUOTED_ROW.findall(text[:200_000])) > len(re.findall(".+", text[:200_000])):
        text = QUOTED_ROW.sub(lambda row: row[1].replace('""', '"'), text)
    candidates, sample = [declared[1]] if declared else SEPARATORS, text[:200_000]
    sep = table.separator or max(candidates, key=lambda each: fitness(sample, each))
    notes += [f"Columns are separated by {sep!r}."] * (sep != ",")
    (lines, sep), is_large = cut(text, sep), len(text) > 2**20
    rows = ((at[0], list(map(as_text, cells))) for at, cells in split(lines, sep) if any(cells))
    names, start, top = split_header(dict(islice(rows, 300 + (table.header or 0))), table, notes)
    has_points = table.decimal == "." or re.search(r'\d\.\d|\n"\d', sample)
    names = aligned(names, top, sep == "," and not has_points, notes)
    lines[: start - 1] = [""] * (start - 1)
    # Cells stay text, but for a large file's measurements. With no sure mark, so does 1.234.
    first = [dict(enumerate(cells[: len(names)])) for cells in top if is_large]
    known = columns_of(pd.DataFrame(first))
    fast = [j for j, c in enumerate(known) if c.is_measurement() and not c.holds(r"0\d.*").any()]
    marks = "".join(table.decimal or proven(known) or "." * (sep == ","))
    frame = parse(lines, sep, names, fast, marks if len(marks) == 1 else "\1", notes)
    columns = data_columns(frame, top, table.mixed, notes)
    others = proven(known + columns)
    for column in columns:  # where commas separate, a point is a decimal point unless disproved
        is_plain = sep == "," and not column.holds(".*,.*").any()
        column.marks = column.marks or others or set("." * is_plain)
    return columns


def cut(text: str, sep: str) -> tuple[list[str], str]:
    """The lines, and the one character that separates their cells."""
    if sep == "  ":
        return re.sub(r"[ \t]{2,}", "\t", re.sub(r"(?m)^ +", "", text)).split("\n"), "\t"
    if sep == " ":  # the "# " that numpy puts before a header is no cell of its own
        text = re.sub(r'(?m)^# +([^\s"]+)', r'"# \1"', text.replace("\t", " "))
        return list(map(str.strip, text.split("\n"))), " "
    return text.split("\n"), sep


def fitness(sample: str, sep: str) -> tuple[int, int]:
    """The right separator leaves the most characters inside whole numbers, in rows of one width."""
    (lines, mark), digits, rows = cut(sample, sep), Counter[int](), Counter[int]()
    for line in re.sub(r'"[^"]*"', "x", "\n".join(lines[:100])).split("\n"):
        cells = re.split(re.escape(mark) + " *", line)
        words = "".join(c for c in cells if not is_number(c) or c != c.strip(","))
        # Spaces also occur inside cells, so they count only where nothing else could separate.
        if len(cells) > 1 and not (sep[0] == " " and re.search("[,;|]", words)):
            digits[len(cells)] += len("".join(cells)) - len(words)
            rows[len(cells)] += 1
    return max(((digits[width], rows[width]) for width in rows), default=(0, 0))


def split(lines: list[str], sep: str, unless_width: int = 0) -> Iterator[tuple[range, list[str]]]:
    """Each row's line numbers and cells. It passes over the lines that plainly have that width."""
    numbered = enumerate(lines, start=1)
    # Each quotation opens a cell, and closes on its own line.
    is_plain = re.compile(rf'(?:[^"]*+(?<![^{re.escape(sep)}])"[^"]*+")*+[^"]*+').fullmatch
    for number, line in numbered:
        if line.count(sep) != unless_width - 1 or ('"' in line and not is_plain(line)):
            rest = chain([line + "\n"], (more + "\n" for _, more in numbered))
            try:
                cells = next(reader := csv.reader(rest, delimiter=sep, skipinitialspace=True))
                # A quoted cell may hold line breaks, but not whole rows.
                inner = (part.split(sep) for cell in cells for part in cell.split("\n")[1:])
                if any(row[max(1, len(cells) - 1) :] and any(map(is_number, row)) for row in inner):
                    raise csv.Error
            except csv.Error:
                raise ValueError(f"Line {number} does not close its quotation mark.") from None
            yield range(number, number + reader.line_num), cells


def parse(lines: Any, sep: str, names: list[str], fast: list[int], mark: str, notes: Notes) -> Any:
    """The rows by line number. pandas gets a rectangle, since it cannot say what it skipped."""
    check_shape(len(lines), width := len(names))
    named, too_long, short = max(j + 1 for j, name in enumerate(names) if name or not j), [], []
    for span, cells in split(lines, sep, width):
        lines[span[0] - 1 : span[-1]] = [""] * len(span)
        if cells[width:] and "".join(cells[named:]).strip() and not re.match(COMMENT, cells[0]):
            too_long.append(span[0])
        elif "".join(cells).strip():
            short += [span[0]] if len(cells) < named and any(map(is_number, cells)) else []
            cells = [cell.replace('"', '""') for cell in (cells + [""] * width)[:width]]
            lines[span[0] - 1] = '"' + f'"{sep}"'.join(cells) + '"'
    notes.drop(too_long, f"more cells than the table's {named} columns")
    if short:
        notes.append(f"Too few cells in {notes.where(short)}: took the last ones for empty.")
    file = BytesIO("\n".join(filter(None, lines)).encode())
    numbers = np.flatnonzero(np.fromiter(map(bool, lines), bool)) + 1
    lines.clear()  # they take more room than the table will
    options = dict(sep=sep, decimal=mark, skipinitialspace=True, skip_blank_lines=False)
    options |= dict(keep_default_na=False, na_values=dict.fromkeys(fast, ["", "NA", "?"]))
    texts = {j: object for j in range(width) if j not in fast}
    with warnings.catch_warnings(action="ignore"):  # that a column holds both numbers and words
        frame = pd.read_csv(file, names=range(width), dtype=texts, **options)
    return frame.set_axis(numbers).set_axis(names, axis=1)
