"""Runs `runner.py` through bubblewrap, with no network, and reads its report as plain data."""

import json
import os
import shutil
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from subprocess import DEVNULL, TimeoutExpired, run
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

import cloudpickle

ROOT, RUNNER = Path(__file__).resolve().parents[1], Path(__file__).with_name("runner.py")
SYSTEM = ["/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/fonts", "/etc/ld.so.cache"]
READABLE = [*SYSTEM, "/etc/passwd", sys.prefix, sys.base_prefix, f"{ROOT}/mlviz", f"{ROOT}/data"]
WALLS = "bwrap --unshare-all --cap-drop ALL --die-with-parent --new-session --proc /proc --dev /dev"
LIMITS = f'ulimit -t $0; ulimit -f 200000; ulimit -v {4 * 2**20} 2>/dev/null; HOME=$PWD exec "$@"'
VARIABLES = {"PATH": os.defpath, "PYTHONPATH": str(ROOT), "MPLBACKEND": "agg"}
VARIABLES |= dict.fromkeys(["PYTHONUTF8", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")
REMEDY = "Install bubblewrap. If it cannot run, use a virtual machine and --no-isolation."
Answer = tuple[str, list[str], list[Any]]  # the name of an error, the libraries called, the values


@dataclass
class Sandbox:
    home: Path  # each run gets a copy, with the list of fonts that matplotlib made in the first
    private: list[Path]
    isolate: bool
    seconds: int

    def walls(self, home: Path) -> list[Any]:
        command: list[Any] = [*WALLS.split(), "--bind", home, "/tmp"]
        command += [word for path in READABLE for word in ("--ro-bind-try", path, path)]
        # A clone or a course may lie in a readable folder, such as /usr/src.
        secrets = [*self.private, ROOT / "homework", ROOT / ".git", ROOT / "tests"]
        for path in {path.resolve() for path in secrets if path.exists()}:
            if any(path.is_relative_to(Path(each).resolve()) for each in READABLE):
                command += ["--tmpfs", path] if path.is_dir() else ["--ro-bind", os.devnull, path]
        return [*command, "--remount-ro", "/", "--chdir", "/tmp"]

    def ask(self, steps: Any, home: Path, clock: float, log: Any = DEVNULL) -> dict[int, Answer]:
        """The answers that arrive before Python ends."""
        command = [*(self.walls(home) if self.isolate else []), "/bin/sh", "-c", LIMITS]
        command += [f"{clock + 1:.0f}", sys.executable, "-c", RUNNER.read_text()]
        job, answers = cloudpickle.dumps((steps, self.seconds)), {}
        with TemporaryFile() as out:
            options: Any = dict(cwd=home, env=VARIABLES, timeout=clock, stdout=out, stderr=log)
            with suppress(TimeoutExpired, FileNotFoundError):
                run(command, input=job, **options)
            out.seek(0)
            for line in out.read(5 * 10**7).split(b"\n", 10**4):
                with suppress(ValueError, TypeError, RecursionError):
                    number, (error, called, values) = json.loads(line)
                    answers[number] = str(error)[:40], list(called), list(values)
        return answers

    def __post_init__(self) -> None:
        """Stop here, or a fault of this machine would look like a class of zeros."""
        if self.ask({0: ("cell", "")}, self.home, 300, log=None) != {0: ("", [], [])}:
            raise ValueError(f"No notebook could run in isolation. {REMEDY}")

    def collect(self, steps: list[tuple[Any, ...]]) -> list[Answer]:
        """An answer for each step. If one ends Python, the others run again without it."""
        answers: dict[int, Answer] = {}
        todo, deadline = dict(enumerate(steps)), time.monotonic() + 60 + 8 * self.seconds
        while todo.keys() - answers.keys() and time.monotonic() < deadline:
            with TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
                home = shutil.copytree(self.home, Path(temporary) / "home")
                answers = self.ask(todo, home, deadline - time.monotonic()) | answers
            answers |= {n: ("Ended", [], []) for n in sorted(todo.keys() - answers.keys())[:1]}
            todo = {n: todo[n] for n in todo if n not in answers or answers[n][0] != "Ended"}
        return [answers.get(number, ("NotReached", [], [])) for number in range(len(steps))]
