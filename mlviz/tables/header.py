"""Which row names the columns, if any does."""

import re
from collections import Counter
from statistics import mode

from mlviz.tables.cells import Row, count_filled, name_key
from mlviz.tables.numerals import is_missing, is_number, readings

UNITS = re.compile(
    r"(?i)[(\[].*[)\]]|units?|단위|[%$€]|°[cf]?|[kcmµμn]?[gmlsvaw]|min|sec|h|hz|lbs?|in|ft|years?"
)
LABEL_NAMES = {"label", "class", "target", "kind", "type", "species", "category", "group"}


def is_name(cell: str) -> bool:
    """A word, and not a slip such as 1.5x."""
    return not (
        is_missing(cell) or is_number(cell) or re.fullmatch(r"[-\d.,]+.?[\d.,]*", cell[:50])
    )


def is_units(cells: list[str]) -> bool:
    words = [cell for cell in cells if not is_missing(cell)]
    return 2 * sum(bool(UNITS.fullmatch(word)) for word in words) > len(words)


def number_columns(rows: list[Row]) -> set[int]:
    """The positions at which rows with numbers mostly have one."""
    votes: Counter[int] = Counter()
    for _, cells in rows:
        if any(map(is_number, cells)):
            for position, cell in enumerate(cells):
                votes[position] += 1 if is_number(cell) else -is_name(cell)
    return {position for position, vote in votes.items() if vote > 0}


def find_header(rows: list[Row], asked_for: set[str]) -> int | None:
    """The header's index among a file's first rows. Titles may precede it, and units follow."""
    numeric = number_columns(rows)
    table = [cells for _, cells in rows]
    usual = mode([count_filled(cells) for cells in table if any(map(is_number, cells))] or [0])

    def names_over_numbers(cells: list[str]) -> int:
        return sum(is_name(cell) for position, cell in enumerate(cells) if position in numeric)

    def is_data(cells: list[str]) -> bool:
        full = count_filled(cells) >= usual and not cells[0].startswith("# ")
        return full and any(map(is_number, cells)) and not names_over_numbers(cells)

    # Two in a row, since a line of the preamble such as "Samples, 60" can pass for data.
    data = [index for index, cells in enumerate(table) if is_data(cells)]
    start = next((index for index in data if index + 1 in data), data[0] if data else len(table))
    below = table[start:]
    width = max(map(count_filled, below[:20]), default=usual)
    candidates = [
        index
        for index, cells in enumerate(table[:start])
        if names_over_numbers(cells)
        and count_filled(cells) > max(1, (usual - 1) / 2)
        and not (any(map(is_number, cells)) and shares_a_word(cells, below))
    ]
    if candidates:

        def merit(index: int) -> tuple[int, ...]:
            cells = table[index]
            filled = min(count_filled(cells), width)
            doubtful = cells[0].startswith("# ") or shares_a_word(cells, below)
            return not is_units(cells), filled, not any(map(is_number, cells)), not doubtful, index

        return max(candidates, key=merit)
    if not numeric:
        return 0
    return start if len(below) > 2 and has_numbers_for_names(below, asked_for) else None


def shares_a_word(cells: list[str], others: list[list[str]]) -> bool:
    """Data repeat their class names down a column; a header's names do not come again."""
    pairs = (zip(cells, other, strict=False) for other in others if other != cells)
    return any(mine == theirs and is_name(mine) for pair in pairs for mine, theirs in pair)


def has_numbers_for_names(table: list[list[str]], asked_for: set[str]) -> bool:
    """Whether the first row is a header such as "2019, 2020, kind" or "0, 1, 2"."""
    first, rest = table[0], table[1:]
    if shares_a_word(first, rest):
        return False
    if any(name_key(cell) in LABEL_NAMES | asked_for for cell in first if is_name(cell)):
        return True
    numbers = {at: readings(cell)[0] for at, cell in enumerate(first) if is_number(cell)}
    values = list(numbers.values())

    def stands_out(at: int) -> bool:
        column = [cells[at] for cells in rest if at < len(cells) and cells[at]]
        others = [readings(cell)[0] for cell in column if is_number(cell)]
        if len(others) < 3:
            return False
        spread = max(others) - min(others)
        far = not min(others) - 3 * spread <= numbers[at] <= max(others) + 3 * spread
        whole = [cell.lstrip("-").isdecimal() for cell in [first[at], *column]]
        return far or (whole[0] and not any(whole[1:]))

    if len(values) > 2 and values == list(range(len(values))):  # the names that pandas gives
        return any(map(stands_out, numbers))
    return len(values) > 1 and values == sorted(set(values)) and all(map(stands_out, numbers))
