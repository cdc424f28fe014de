"""Cells as people write them, and notes on what was done with them."""

import math
import re
import unicodedata
from functools import lru_cache
from numbers import Real
from typing import Any

COMMENT = "(?s)(# |//).*"
MISSING = re.compile(
    r"(?i)[-–—.?*_]*|n[./]?[ad]\.?|nan|nat|null|none|nil|missing|unknown|<na>|\\n|[+-]?inf"
    r"|#(n/a|nv|[a-z/0]+[!?])|없음|결측치?|미측정"
)
UNIT = re.compile(r"[%‰€£¥₩￦₹원]|(?:US|R)?\$|°[CF]?|℃|USD|EUR|GBP|KRW|CHF")
RESPELL = str.maketrans("−–‐‑－＋．，\u00a0\u202f\u2009'’", "-----+.,     ")
# Groups of thousands have three digits, or two in India (12,34,567).
WHOLE = r"\d+|[1-9]\d{0,2}(?:[, ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}"
NUMBER = re.compile(rf"[+-]?(?:(?:{WHOLE})(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?")


def as_text(value: object) -> str:
    """Text that looks the same should be the same: compose Hangul, and drop invisible marks."""
    if isinstance(value, float):
        return "" if math.isnan(value) else str(value).removesuffix(".0")
    if not (text := "" if value is None else str(value)).isascii():
        text = unicodedata.normalize("NFC", re.sub("[\ufeff\u200b\u200e\u200f]", "", text))
    return text.strip()


@lru_cache(10_000, typed=True)
def readings(cell: Any) -> list[float]:
    """The value if the decimal mark is a point, and if it is a comma; nan where it cannot be."""
    if isinstance(cell, Real) and not isinstance(cell, bool):
        return [float(cell)] * 2
    text = UNIT.sub("", as_text(cell), count=1).translate(RESPELL).strip()
    text = re.sub(r"^(?:\((.+)\)|(.*\d)-|- (.+))$", r"-\1\2\3", text)  # an accountant's minus
    both = text, text.translate(str.maketrans(".,", ",."))
    return [float(re.sub("[, ]", "", t)) if NUMBER.fullmatch(t) else math.nan for t in both]


def is_number(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell)) or any(map(math.isfinite, readings(cell)))


def is_name(cell: str) -> bool:
    """A word, and not a slip such as 1.5x."""
    slip = re.fullmatch(r"[-\d.,]+.?[\d.,]*", cell[:50])
    return not (slip or MISSING.fullmatch(cell) or is_number(cell))


def name_key(name: object) -> str:
    return "".join(as_text(name).casefold().split())


def quoted(*texts: str) -> str:
    return ", ".join(repr(text[:50]) for text in texts[:20]) + ", ..." * (len(texts) > 20)


def check_shape(rows: int, columns: int) -> None:
    """Empty cells cost a file nothing, so a small file can still describe a vast grid."""
    if columns > 16_384 or rows * columns > 25 * 2**20:
        raise ValueError("The table has over 16,384 columns or 26 million cells. Save a part.")


class Notes(list[str]):
    """What was decided and left out. Advice comes last in a note, as "Pass option= …"."""

    row = "row"

    def where(self, lines: Any) -> str:
        listed = ", ".join(map(str, lines[:20])) + " and more" * (len(lines) > 20)
        return f"{self.row}{'s' * (len(lines) > 1)} {listed}"

    def drop(self, lines: Any, why: str) -> None:
        if n := len(lines):
            self.append(f"Left out {n:,} row{'s' * (n > 1)}: {why}. See {self.where(lines)}.")

    def refusal(self, problem: str) -> ValueError:
        return ValueError("\n".join([problem, *self[:12]]))  # they often hold the cause
