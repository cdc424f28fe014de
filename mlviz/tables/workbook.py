"""From an XLSX workbook to the rows of one sheet."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

from mlviz.tables.cells import MAX_CELLS, Notes, Row, as_cell, check_shape, name_key, quoted
from mlviz.tables.files import SAVE_AS, check_size
from mlviz.tables.numerals import is_number

LAST_ROW = 1_048_576  # as in Excel
NO_VALUE = "#FORMULA!"  # reads as missing, like Excel's own #DIV/0!


def workbook_rows(data: bytes, sheet: str | int | None, notes: Notes) -> list[Row]:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except Exception as error:
        raise ValueError(f"This workbook or zip archive is damaged. {SAVE_AS}") from error
    # zipfile never unpacks more than a member declares, so a false size cannot slip through.
    check_size(sum(member.file_size for member in archive.infolist()), "Unpacked, the workbook")
    if "xl/workbook.xml" not in archive.namelist():
        raise ValueError(f"This is a zip archive or an ODS or Numbers file, not XLSX. {SAVE_AS}")
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and other things not needed
            members = map(archive.read, archive.namelist())
            sheets = read_sheets(data, find_formulas=any(map(has_bare_formula, members)))
    except Exception as error:  # a damaged file can raise anything from inside openpyxl
        raise ValueError(f"Cannot read this workbook ({error}). {SAVE_AS}") from error
    name = choose_sheet(sheets, sheet)
    if len(sheets) > 1 and sheet is None:
        notes.add(f"Read sheet {name!r} of {quoted(*sheets)}. Pass sheet= for another.")
    if lines := [line for line, cells in sheets[name] if NO_VALUE in cells]:
        notes.add(
            f"Formulas in {notes.where(*lines)} have no stored value and count as missing. "
            "Open the workbook in a spreadsheet program and save it again."
        )
    # A sheet stores no empty cells at the end of a row, so its rows only look ragged.
    width = max((len(cells) for _, cells in sheets[name]), default=0)
    check_shape(len(sheets[name]), width)
    return [(line, cells + [""] * (width - len(cells))) for line, cells in sheets[name]]


def has_bare_formula(xml: bytes) -> bool:
    return bool(re.search(rb"</(?:\w{1,9}:)?f>(?!<v>[^<])", xml))


def read_sheets(data: bytes, find_formulas: bool) -> dict[str, list[Row]]:
    """The rows of every visible sheet."""
    from openpyxl import load_workbook

    values = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    # openpyxl shows values or formulas, never both, so finding formulas takes a second pass.
    formulas = load_workbook(io.BytesIO(data), read_only=True) if find_formulas else None
    sheets: dict[str, list[Row]] = {}
    cells_seen = 0
    for sheet in values.worksheets:
        if sheet.sheet_state != "visible":
            continue
        rows = sheets[sheet.title] = []
        twins = stored_rows(formulas[sheet.title]) if formulas else iter(())
        for line, stored in enumerate(stored_rows(sheet), start=1):
            cells_seen += len(stored) + 1
            if cells_seen > MAX_CELLS // 5:
                raise ValueError(f"it spans over {MAX_CELLS // 5:,} cells")
            cells = [as_cell(cell.value) for cell in stored]
            for column, twin in enumerate(next(twins, ())):
                if twin.data_type == "f" and not cells[column] and stored[column].data_type == "n":
                    cells[column] = NO_VALUE
            if any(cells):
                rows.append((line, cells))
    return sheets


def stored_rows(sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # some programs declare a false size, which would cut the table short
    return islice(sheet.iter_rows(), LAST_ROW)


def choose_sheet(sheets: dict[str, list[Row]], wanted: str | int | None) -> str:
    for position, name in enumerate(sheets):
        if wanted in (position, position - len(sheets)):
            return name
        if isinstance(wanted, str) and name_key(name) == name_key(wanted):
            return name
    if wanted is not None or not sheets:
        raise ValueError(f"sheet={wanted!r} is not among the visible sheets: {quoted(*sheets)}.")
    # The first sheet that is about as dense in numbers as any: a cover of notes is not.
    numbers = {
        name: sum(is_number(cell) for _, cells in rows[:20] for cell in cells[:8])
        for name, rows in sheets.items()
    }
    return next(name for name in sheets if 3 * numbers[name] >= max(numbers.values()))
