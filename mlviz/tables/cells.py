"""What every kind of source is turned into: numbered rows of text, and notes on what was done."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from numbers import Integral
from typing import Any

import numpy as np

MAX_BYTES = 50 * 2**20
MAX_CELLS = MAX_BYTES // 2  # as many as a CSV file of that size can fill
MAX_COLUMNS = 16_384  # as in Excel

Row = tuple[int, list[str]]  # the line number that the student sees, and the cells


class StoredNumber(str):
    """A number that a workbook or DataFrame held as one, so its point is surely a decimal point."""


@dataclass
class Notes:
    """What was decided and left out, in plain words."""

    row_word: str = "line"
    decisions: list[str] = field(default_factory=list)
    left_out: dict[str, list[int]] = field(default_factory=dict)

    def add(self, decision: str) -> None:
        self.decisions.append(decision)

    def drop(self, line: int, reason: str) -> None:
        self.left_out.setdefault(reason, []).append(line)

    def where(self, *lines: int) -> str:
        """Such as "lines 3, 7-9"."""
        present = set(lines)
        firsts = sorted(line for line in present if line - 1 not in present)
        lasts = sorted(line for line in present if line + 1 not in present)
        spans = [f"{a}-{b}" if a < b else f"{a}" for a, b in zip(firsts, lasts, strict=True)]
        more = f", ... ({len(lines)} in all)" * (len(spans) > 100)
        return f"{self.row_word}{'s' * (len(lines) > 1)} {', '.join(spans[:100])}{more}"

    def sentences(self) -> list[str]:
        groups = sorted(self.left_out.items(), key=lambda group: min(group[1]))
        return self.decisions + [f"Left out {self.where(*rows)}: {why}." for why, rows in groups]


def quoted(*texts: str) -> str:
    """Cells or names for a message, cut short."""
    shown = [repr(text if len(text) <= 50 else text[:47] + "...") for text in texts[:20]]
    return ", ".join(shown) + ", ..." * (len(texts) > 20)


def tidy(text: str) -> str:
    """Text that looks the same should be the same: compose Hangul, and drop invisible marks."""
    for invisible in "\ufeff\u200b\u200e\u200f":
        text = text.replace(invisible, "")
    return unicodedata.normalize("NFC", text)


def name_key(name: str) -> str:
    return "".join(tidy(name).casefold().split())


def as_cell(value: Any) -> str:
    """A value from a workbook or a DataFrame."""
    if isinstance(value, float | Integral | Decimal | np.floating) and not isinstance(value, bool):
        return StoredNumber(str(value).removesuffix(".0"))
    return "" if value is None else tidy(str(value)).strip()


def count_filled(cells: Iterable[str]) -> int:
    return sum(map(bool, cells))


def check_shape(rows: int, columns: int) -> None:
    """Empty cells cost a file nothing, so a small file can still describe a vast grid."""
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise ValueError(
            f"The table spans {rows:,} rows and {columns:,} columns, past the limit of "
            f"{MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells. Save only the part that you need."
        )
