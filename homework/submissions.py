"""Whose file is this? The name that it was handed in under says so, never its content."""

import os
import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZipFile, is_zipfile

from dateutil.parser import parse

from homework.roster import ID, Person, decoded, letters, owns, plain

FILE_BYTES, ZIP_BYTES, ZIP_FILES = 50 * 10**6, 2 * 10**9, 10_000
MOODLE = re.compile(r"(?:^|/)(?P<prefix>(?P<name>[^/_]+)_(?P<account>\d+)_assignsubmission_[a-z]+)")
BLACKBOARD = re.compile(r"(?:^|/)(?P<name>[^/]+?)_attempt_(?P<time>\d{4}(-\d\d){5})(?P<rest>.*)")
CANVAS = re.compile(r"(?:^|/)(?P<name>[^/_]*)(_LATE)?_(?P<account>\d+)_(\d+_|text\.|link\.)")


@dataclass
class File:
    name: str  # its path in the folder or the zip
    time: datetime
    open: Any
    is_dated: bool = False  # whether `time` is when it was handed in, and not when it was copied

    def read(self) -> bytes:
        try:
            with self.open() as file:
                if len(content := file.read(FILE_BYTES + 1)) <= FILE_BYTES:
                    return bytes(content)
        except Exception:  # each kind of compression has errors of its own
            raise ValueError("cannot be read") from None
        raise ValueError(f"is larger than {FILE_BYTES // 10**6} MB")


def moment(text: str) -> Any:
    """2026-10-05 23:59, or Moodle's Monday, 5 October 2026, 11:59 PM. A day ends at 23:59."""
    iso = r"\d{4}-\d\d-\d\d([T ][\d:.]+(Z| ?[+-][\d:]+)?)?"  # dateutil would guess at other forms
    if not re.fullmatch(rf"(?i){iso}|\w+, \d+ \w+ \d{{4}}, [\d:]+( [AP]M)?", text):
        raise ValueError(f"{text!r} is no time. Write it as 2026-10-05 23:59.")
    return parse(text if text[10:] else f"{text} 23:59").astimezone().replace(tzinfo=None)


def listing(path: Path) -> list[File]:
    """A zip is never unpacked to the disk. A link is never followed: it could lead to solutions."""
    files, entries = [], (archive := ZipFile(path)).infolist() if is_zipfile(path) else []
    if entries[ZIP_FILES:] or sum(min(e.file_size, FILE_BYTES) for e in entries) > ZIP_BYTES:
        raise ValueError(f"{path} holds over 2 GB, or over 10,000 files. Grade it in parts.")
    for entry in entries:
        name, (year, month, day, hour, minute, _) = entry.filename, entry.date_time
        name = name if entry.flag_bits & 0x800 else decoded(name.encode("cp437"))
        name = re.sub(f"^({re.escape(path.stem)}|submissions)/", "", name.replace("\\", "/"))
        time = datetime(year, month or 1, day or 1, hour, minute)
        files.append(File(name, time, partial(archive.open, entry)))
    for file in filter(Path.is_file, path.rglob("*")):
        name, time = file.relative_to(path).as_posix(), datetime.fromtimestamp(file.stat().st_mtime)
        files.append(File(name, time, BytesIO if file.is_symlink() else partial(file.open, "rb")))
    return [file for file in files if not re.search(r"(^|/)(\.|__MACOSX|$)", file.name)]


def named(roster: dict[str, Person], text: str) -> set[str]:
    """Those whose whole id or whole name this is."""
    names = [(s, p.get("name", "")) for s, p in roster.items()]
    names += [(s, p.get("last", "") + p.get("first", "")) for s, p in roster.items()]
    by_name = {student for student, name in names if letters(name) == letters(text) != ""}
    return {plain(text)} & roster.keys() or by_name | {s for s in roster if owns(roster[s], text)}


def owners(path: str, name: str, roster: dict[str, Person], match: Any, title: int) -> set[str]:
    """Each student that this path could belong to. `match` is that of its platform, if any."""
    if match and match.re is MOODLE:
        numbers = {s: re.sub(r"\D", "", person.get("moodle", "")) for s, person in roster.items()}
        return {s for s in named(roster, match["name"]) if numbers[s] in ("", match["account"])}
    if match and match.re is BLACKBOARD:  # TITLE_USERNAME, and both may hold underscores
        words = match["name"].split("_")
        return {s for k in range(title + 1) for s in named(roster, "_".join(words[k:]))}
    if match and any("canvas" in person for person in roster.values()):
        return {s for s in roster if owns(roster[s], match["account"], ["canvas"])}
    if match:
        return named(roster, match["account"]) | named(roster, match["name"])
    parts = plain(path).removesuffix(".ipynb").split("/")
    if not roster:
        is_id = ID.fullmatch(parts[0]) and plain(name) not in re.split(r"[\W_]", parts[0])
        return {parts[0]} if is_id and ("/" in path or plain(path).endswith(".ipynb")) else set()
    for part in (re.split(r"[\W_]attempt[\W_]", part)[0] for part in parts):
        # The set's name or a copy's number ends a name. An id with a digit may stand anywhere.
        pieces = re.split(rf"(?<![^\W_])(?:{re.escape(plain(name))}|\(\d+\))(?![^\W_])", part)
        pieces += re.findall(r"(?<![^\W_])(?:[a-z]+\d|\d{4})[^\W_]*", part)
        some = {student for piece in pieces for student in named(roster, piece.strip(" _-."))}
        if found := named(roster, part) or some:
            return found
    return set()


def collect(path: Path, name: str, roster: dict[str, Person], trust_times: bool = False) -> Any:
    """Each student's files. And the names of the other files, with those who might own them."""
    files, found, doubtful, accounts = listing(path), defaultdict(list), {}, defaultdict(set)
    matches = [[form.search(file.name) for file in files] for form in (MOODLE, BLACKBOARD, CANVAS)]
    title = len(os.path.commonprefix([match["name"].split("_") for match in matches[1] if match]))
    # A student's own file name may look like another platform's, so the commonest form decides.
    for file, *some in zip(files, *sorted(matches, key=lambda all: all.count(None)), strict=True):
        match, file.is_dated = next(filter(None, some), None), trust_times
        if match and match.re is BLACKBOARD:
            if match["rest"] == ".txt":  # its receipt
                continue
            file.time, file.is_dated = datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S"), True
        if len(students := owners(file.name, name, roster, match, title)) == 1:
            found[min(students)].append(file)
            accounts[min(students)].add(match and match.groupdict().get("account"))
        else:
            doubtful[file.name] = students
    for student in [s for s in found if len(accounts[s] - {None}) > 1]:  # two people of one name
        doubtful |= {file.name: {student} for file in found.pop(student)}
    return found, doubtful
