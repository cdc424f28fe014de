"""All of the homework that enters the sandbox: it runs steps, and reports answers as JSON."""

import gc
import json
import os
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from IPython.core.interactiveshell import InteractiveShell

CALL_SECONDS, WATCH_SECONDS = 5, 0.2  # of CPU time, which hardly depends on the machine's load
LIBRARIES = ("mlviz", "sklearn", "cvxpy", "scipy.optimize", "scipy.stats", "statsmodels")
SOLVERS = ("clarabel", "cvxopt", "highspy", "osqp", "scs", "jax", "tensorflow", "torch")
FORBIDDEN = tuple(f"{name}." for name in LIBRARIES + SOLVERS)


@contextmanager
def limited(seconds: int) -> Iterator[None]:
    """Interrupt as Ctrl-C does, which a student's `except Exception` does not catch."""
    signal.signal(signal.SIGPROF, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_PROF, seconds, 1)
    signal.alarm(max(30, 3 * seconds))  # this ends code that sleeps, or ignores the interruption
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.alarm(0)


def watched(function: Any, args: tuple[Any, ...], called: list[str]) -> Any:
    """Call the function, and list the forbidden libraries that it runs. It may import them."""

    def watch(frame: Any, event: str = "call", builtin: object = None) -> None:
        name = getattr(builtin, "__module__", "") if event == "c_call" else None
        if (module := f"{name or frame.f_globals.get('__name__')}.").startswith(FORBIDDEN):
            callers = (caller.f_code.co_filename for caller, _ in traceback.walk_stack(frame))
            if not called and not any("importlib" in file for file in callers):
                called.extend(name[:-1] for name in FORBIDDEN if module.startswith(name))

    def sample(_: int, frame: Any) -> None:
        sys.setprofile(None)  # it slows Python tenfold, so a long run is only sampled
        for caller, _ in traceback.walk_stack(frame):
            watch(caller)

    gc.disable()  # the clean-up of a library's old object would look like a call
    signal.signal(signal.SIGVTALRM, sample)
    signal.setitimer(signal.ITIMER_VIRTUAL, WATCH_SECONDS, 0.004)
    try:
        with limited(CALL_SECONDS), np.errstate(all="ignore"):
            threading.setprofile(watch)
            sys.setprofile(watch)
            return plain(function(*args))
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        sys.setprofile(None)
        threading.setprofile(None)
        gc.enable()


def plain(value: Any) -> Any:
    """The value as JSON holds it. `marking.revived` is the way back."""
    if isinstance(value, complex):  # as from np.linalg.eigvals
        return value.real if abs(value.imag) <= 1e-6 * max(1, abs(value)) else str(value)
    if hasattr(value, "__array__") and not isinstance(value, np.longdouble):
        return {"array": [plain(np.asarray(value).tolist())]}
    if isinstance(value, Iterable) and not isinstance(value, str):
        kind = next((k.__name__ for k in (dict, set, tuple) if isinstance(value, k)), "list")
        return {kind: list(map(plain, value.items() if isinstance(value, dict) else value))}
    return value if value is None or isinstance(value, str | int) else float(value)


def perform(step: tuple[Any, ...], shell: Any, seconds: int) -> str:
    """A step is ("cell", source), ("value", name) or ("function", name, cases)."""
    (kind, text, *cases), called, values = step, list[str](), []
    try:
        with limited(seconds):
            if kind == "cell":
                shell.run_cell(text, silent=True).raise_error()
            elif (value := shell.user_ns.get(text)) is None:
                raise NotImplementedError
            else:
                values = [watched(value, a, called) for a in cases[0]] if cases else [plain(value)]
        if len(answer := json.dumps(["", called, values])) > 10**7:
            raise MemoryError
        return answer
    except BaseException as error:  # its message could hold the hidden inputs
        return json.dumps([type(error).__name__, called, []])


if __name__ == "__main__":
    steps, seconds = pickle.load(sys.stdin.buffer)
    shell: Any = InteractiveShell.instance()
    shell.enable_matplotlib = lambda *_: ("agg", "agg")  # for %matplotlib
    shell.showtraceback = lambda *_, **__: None
    exec("from mlviz import *; load_dataset('iris')", {})  # now, or a cell's time would pay for it
    report, nowhere = os.fdopen(os.dup(1), "w", 1), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    os.dup2(nowhere, 2)
    for number, step in steps.items():
        report.write(f"[{number}, {perform(step, shell, seconds)}]\n")
    os._exit(0)  # without waiting for a student's threads
