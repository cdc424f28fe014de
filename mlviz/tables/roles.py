"""The roles of the columns: which is the label, which are features, and how labels are read."""

import re
from collections import Counter

import numpy as np

from mlviz.common import Labels, Mask, Vector
from mlviz.tables.cells import Notes, name_key, quoted
from mlviz.tables.columns import Column, Style
from mlviz.tables.numerals import UNIT, is_missing

# Far fewer than for numbers: "None", "-" and "Na" are all good class names.
NO_LABEL = re.compile(r"|NA|N/A|n/a|NaN|nan|<NA>|#N/A|#[A-Z/0]+[!?]")
IDENTIFIER = re.compile(r"(?i:(.*[ _.-])?id|id[ _.-].*|학번)|.*[a-z]I[Dd]")
COUNTER = re.compile(r"(?i)(.*[ _.-])?(index|idx|no|nr|num|number|row|#)\.?|.*(번호|순번|연번)")
REMARKS = re.compile(r"(?i)remarks?|comments?|notes|memo|비고|메모")
DATE_NAME = re.compile(r"(?i)(.*[ _])?(date|day|datum)([ _].*)?|날짜|일자")
DATE = re.compile(r"\d{1,4}[-/.] ?\d\d?[-/.] ?\d{1,4}.*|\d\d?:\d\d.*")


def has_label(column: Column) -> Mask:
    distinct = set(column.cells)
    absent = set(filter(NO_LABEL.fullmatch, distinct))
    if column.is_numeric:
        absent |= set(filter(is_missing, distinct)) - {"None"}
    return np.array([cell not in absent for cell in column.cells])


def is_measurement(column: Column) -> bool:
    values = np.unique(np.fmin(column.with_point, column.with_comma)[column.is_number])
    return column.is_numeric and len(values) > 2 and (len(values) > 30 or bool((values % 1).any()))


def label_advice(columns: list[Column]) -> str:
    few = [c.name for c in columns if 1 < len(set(c.cells)) <= min(20, len(c.cells) / 2)]
    return "Choose the classes with label=" + (f", perhaps one of {quoted(*few)}." if few else ".")


def default_label(columns: list[Column], notes: Notes) -> Column:
    """The last column, passing over remarks and columns that few rows fill."""
    last = columns[-1]
    candidates = (column for column in reversed(columns) if not REMARKS.fullmatch(column.name))
    label = next((column for column in candidates if has_label(column).mean() >= 0.5), last)
    if label is not last and is_measurement(label):
        raise ValueError(
            f"The last column, {last.name!r}, is mostly empty or holds remarks, and "
            f"{label.name!r} holds measurements. {label_advice(columns)}"
        )
    which = "last column" if label is last else "last filled column other than remarks"
    notes.add(f"The label is {label.name!r}, the {which}. Pass label= for another.")
    return label


def default_features(columns: list[Column], notes: Notes) -> list[Column]:
    features = []
    for column in columns:
        if reason := why_no_feature(column, is_first=column is columns[0]):
            notes.add(f"Left out column {column.name!r}: {reason}.")
            continue
        features.append(column)
        if len(column.cells) > 4 and count_steps(column.with_point) == len(column.cells) - 1:
            notes.add(f"Kept {column.name!r}, which counts up. If it is an ID, pass features=.")
    return features


def count_steps(values: Vector) -> int:
    return int(np.sum(values[1:] == values[:-1] + 1))


def why_no_feature(column: Column, is_first: bool) -> str | None:
    if column.is_missing.mean() > 0.5:
        return f"{column.is_missing.sum()} of its {len(column.cells)} values are missing"
    if not column.is_numeric:
        example = column.cells[int(column.is_word.argmax())]
        kind = "dates or times" if DATE.fullmatch(example) else "text"
        return f"it holds {kind}, such as {quoted(example)}"
    values = np.fmin(column.with_point, column.with_comma)[column.is_number]
    serial, compact = (values > 20_000) & (values < 60_000), (values > 19e6) & (values < 21e6)
    if DATE_NAME.fullmatch(column.name) and (serial.all() or compact.all()):
        return "it holds dates written as numbers"  # Excel's 45296, or 20240105
    # Rows are often sorted by class, so a classifier would learn the row number and seem perfect.
    distinct = len(np.unique(values)) == len(values)
    counts_up = 2 * count_steps(values) > len(values) or (is_first and distinct)
    unnamed = is_first and column.name.lower().startswith("unnamed")
    if not (values % 1).any() and (
        IDENTIFIER.fullmatch(column.name)
        or (counts_up and (unnamed or COUNTER.fullmatch(column.name)))
    ):
        return "it looks like an ID or a row number (name it in features= to use it)"
    return None


def read_labels(column: Column, keep: Mask, style: Style, notes: Notes) -> Labels:
    """Numbers where that neither merges nor alters any label, and text otherwise."""
    cells = [" ".join(column.cells[i].split()) for i in np.flatnonzero(keep).tolist()]
    counts = Counter(cells)
    if column.is_number[keep].all() and not any(
        re.match(r"0\d|\(|[+-]?\d{16,}$", cell) or UNIT.search(cell) for cell in counts
    ):
        values = column.values(style, notes)[keep]
        if len(np.unique(values)) == len(counts) and abs(values).max() < 2**53:
            note_odd_labels(counts, notes)
            return values if (values % 1).any() else values.astype(np.int64)
        notes.add(f"Kept the labels as text, since some are equal as numbers: {quoted(*counts)}.")
    elif column.is_numeric and (words := np.flatnonzero(column.is_word & keep)).size:
        word, place = quoted(column.cells[words[0]]), notes.where(column.lines[words[0]])
        notes.add(f"Kept the labels as text, since {word} in {place} is not a number.")
    longest = max(counts, key=len)
    if len(longest) * len(cells) > 10**8:  # numpy gives every label the room of the longest
        raise ValueError(f"{quoted(longest)} is too long for a class name. Pass another label=.")
    note_odd_labels(counts, notes)
    return np.array(cells, dtype=str)


def note_odd_labels(counts: Counter[str], notes: Notes) -> None:
    spellings: dict[str, list[str]] = {}
    for label in counts:
        spellings.setdefault(name_key(label), []).append(label)
    for alike in spellings.values():
        if len(alike) > 1:
            notes.add(f"Labels {quoted(*alike)} differ only by case or spaces; kept them apart.")
    if vague := list(filter(is_missing, counts)):
        notes.add(f"Took {quoted(*vague)} for a class. A missing label is empty or NA.")
    single = [label for label, count in counts.items() if count == 1]
    if len(counts) == 1:
        notes.add(f"Every row has the label {quoted(*counts)}; a classifier needs two classes.")
    elif len(single) == len(counts) > 2:
        notes.add("No two rows share a label. If these are not the classes, pass label=.")
    elif 0 < len(single) <= len(counts) / 2:
        notes.add(f"Only one row has the label {quoted(*single)}. Is that a slip?")
