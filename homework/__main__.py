"""Give out the course and its homework, and grade what comes back. See homework/README.md."""

import csv
import os
import sys
from argparse import ArgumentParser
from pathlib import Path
from pkgutil import resolve_name
from typing import Any
from zipfile import BadZipFile

COMMANDS = {  # the function, its arguments, and what it does
    "handouts:wheel folder": "build the course for students, with no homework in it",
    "handouts:release name folder": "write a set's student edition",
    "course:grade name submissions course": "mark a folder or a zip",
    "reports:report name course": "read written.md, and write the results again",
    "course:override name course student problem points reason": "set a mark, or undo that",
    "exams.commands:quiz": "export quizzes for Moodle or Canvas",
    "exams.commands:exam": "print an exam",
}


def main() -> None:
    parser = ArgumentParser(prog="python -m homework", description=__doc__)
    commands = parser.add_subparsers(required=True)
    for usage, help in COMMANDS.items():
        function, *words = usage.split()
        own: Any = {} if words else dict(add_help=False, prefix_chars="+")  # it reads its options
        command = commands.add_parser(function.split(":")[1], help=help, description=help, **own)
        command.set_defaults(function=f"homework.{function}")
        for word in words or ["words"]:
            kind = Path if word in ("folder", "course", "submissions") else str
            command.add_argument(word, type=kind, nargs="*" if own else None)
    commands.choices["release"].add_argument("--course", type=Path, help="if the set is your own")
    option = commands.choices["grade"].add_argument
    option("--roster", type=Path, action="append", default=[], help="a CSV file with ids")
    option("--due", help='such as "2026-10-05 23:59", on the clock of the platform')
    option("--penalty", type=float, help="percent of the set's points for each day begun")
    option("--file-times", action="store_true", help="trust a file's time as when it was handed in")
    option("--jobs", type=int, default=min(os.cpu_count() or 1, 4), help="students at a time")
    option("--seconds", type=int, default=30, help="the time limit of a cell (default: 30)")
    option("--no-isolation", action="store_true", help="run students' code with all your rights")
    options = vars(parser.parse_args())
    try:
        resolve_name(options.pop("function"))(**options)
    except ModuleNotFoundError as error:
        sys.exit(f'homework: {error}. On Linux, run: pip install ".[teach]"')
    except (ValueError, OSError, csv.Error, BadZipFile, RuntimeError) as error:  # nbgrader's kind
        sys.exit(f"homework: {error}")


if __name__ == "__main__":
    main()
