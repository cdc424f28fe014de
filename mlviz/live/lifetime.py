"""ipywidgets keeps every widget until it is closed. Close a figure when its cell runs again."""

from collections.abc import Iterable
from typing import Any

from IPython.core.getipython import get_ipython
from ipywidgets import Widget

on_display: dict[str, list[Any]] = {}  # the live figures that each cell is showing


def close(widgets: Iterable[Any]) -> None:
    for widget in widgets:
        for part in (widget, getattr(widget, "layout", None), getattr(widget, "style", None)):
            if isinstance(part, Widget):
                part.close()


def keep(explorer: Any) -> None:
    """Keep a displayed figure alive until its cell runs again."""
    shell: Any = get_ipython()
    if shell is None:
        return
    if close_replaced not in shell.events.callbacks["post_run_cell"]:
        shell.events.register("post_run_cell", close_replaced)
    on_display.setdefault("", []).append(explorer)  # filed under its cell when the cell ends


def close_replaced(result: Any) -> None:
    if result is None or result.info is None:
        return
    cell = result.info.cell_id or result.info.raw_cell  # not every front end sends an id
    new, old = on_display.pop("", []), on_display.pop(cell, [])
    if new:
        on_display[cell] = new
    alive = [explorer for explorers in on_display.values() for explorer in explorers]
    shell: Any = get_ipython()
    named = list(shell.user_ns.values())
    # A control of the user's own making may serve another figure, or the next run.
    wanted = [*named, *(control for explorer in alive for control in explorer.controls.values())]
    wanted += [each for value in named if isinstance(value, dict) for each in value.values()]
    wanted_ids = set(map(id, wanted))
    for explorer in old:
        if explorer not in alive:
            explorer._close()
            close(each for each in explorer.controls.values() if id(each) not in wanted_ids)
