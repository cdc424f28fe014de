"""ipywidgets keeps every widget until it is closed. Let go of a figure when its cell runs again."""

import weakref
from collections.abc import Iterable
from typing import Any

from IPython.core.getipython import get_ipython
from ipywidgets import Widget

explorers: weakref.WeakSet[Any] = weakref.WeakSet()
on_display: dict[str | None, list[Any]] = {}  # by cell; None is the cell that is running


def close(widgets: Iterable[Any]) -> None:
    for widget in widgets:
        for part in (widget, getattr(widget, "layout", None), getattr(widget, "style", None)):
            if isinstance(part, Widget):
                part.close()


def keep(explorer: Any) -> None:
    """Keep a displayed figure alive until its cell runs again."""
    shell: Any = get_ipython()
    if shell is not None:
        if let_go not in shell.events.callbacks["post_run_cell"]:
            shell.events.register("post_run_cell", let_go)
        on_display.setdefault(None, []).append(explorer)


def let_go(result: Any) -> None:
    """Drop the references to the figures that this run of a cell has wiped off the screen."""
    if result is None or result.info is None:
        return
    shell: Any = get_ipython()
    cell = result.info.cell_id or result.info.raw_cell  # not every front end sends an id
    for explorer in on_display.pop(cell, []):
        for n in [n for n, output in shell.user_ns["_oh"].items() if output is explorer]:
            del shell.user_ns["_oh"][n]  # IPython remembers it as Out[n] and as _n
            for names in (shell.user_ns, shell.user_ns_hidden):
                names.pop(f"_{n}", None)
        weakref.finalize(explorer, close_unused, list(explorer.controls.values()), shell.user_ns)
    if None in on_display:
        on_display[cell] = on_display.pop(None)


def close_unused(controls: list[Any], variables: dict[str, Any]) -> None:
    """A control of the user's own making may still serve another figure, or the next run."""
    wanted = list(variables.values())
    wanted += [each for value in wanted if isinstance(value, dict) for each in value.values()]
    wanted += [control for explorer in explorers for control in explorer.controls.values()]
    wanted_ids = set(map(id, wanted))
    close(control for control in controls if id(control) not in wanted_ids)
