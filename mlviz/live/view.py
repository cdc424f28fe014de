"""The widgets of one live figure, and the outputs that show them in a notebook."""

from collections.abc import Callable, Mapping
from html import escape
from typing import Any

import ipywidgets as widgets
from IPython.display import display

from mlviz.live.canvas import Canvas
from mlviz.live.controls import shown

DRAG_HINT = "Drag a point to move it."
EDIT_HINT = "Drag a point to move it, click to add one, Shift-click to remove one."
# A widget that is not running would say "model not found", or offer dead sliders.
HIDE_DEAD_WIDGET = """<style>.jp-OutputArea-child:has(.mlviz-caption) + .jp-OutputArea-child:not(
:has(.mlviz-live:not(.jupyter-widgets-disconnected) canvas)) { display: none; }</style>"""


def block(kind: str, text: str) -> str:
    # MathJax would read a label such as $5_$10 as a formula.
    safe = escape(text).replace("$", "<span>$</span>")
    return f'<div class="mlviz-{kind}" style="white-space: pre-wrap">{safe}</div>'


def warning_lines(caught: list[Any]) -> list[str]:
    lines = (f"{each.category.__name__}: {each.message}" for each in caught)
    # A missing font gets one hint from the plots, not a warning for each letter.
    return [line for line in dict.fromkeys(lines) if "missing from font" not in line]


class View:
    def __init__(
        self,
        canvas: Canvas,
        controls: Mapping[str, Any],
        presets: Mapping[str, Callable[[], None]],
        tools: Mapping[str, Callable[[], None]],
        hint: str | None,
        classes: Mapping[str, Any],
    ) -> None:
        self.parts: list[Any] = [canvas.add_class("mlviz-picture")]
        width, height = canvas.size
        if height > 500:  # on a laptop, controls below it would be out of sight: shrink it instead
            canvas.layout.flex, canvas.layout.max_width = f"100 1 {min(width, 620)}px", f"{width}px"
        side = [part for control in controls.values() for part in shown(control)]
        self.parts += [part for part in side if part not in controls.values()]
        side = [part for part in side if isinstance(part, widgets.DOMWidget)]
        self.new_class = None
        if len(classes) > 1:
            self.new_class = self.own(widgets.Dropdown(options=classes, description="a click adds"))
            side.append(self.new_class)
        buttons = [*self.buttons(presets, "primary"), *self.buttons(tools, "")]
        side.append(self.own(widgets.Box(buttons), "mlviz-wide"))
        if hint:
            side.append(self.own(widgets.HTML(block("hint", hint)), "mlviz-wide"))
        # The readout comes last, so that nothing moves when its length changes.
        self.readout = self.own(widgets.HTML(), "mlviz-text")
        inputs = self.own(widgets.Box(side), "mlviz-controls")
        column = self.own(widgets.Box([inputs, self.readout]), "mlviz-side")
        self.root = self.own(widgets.Box([canvas, column]), "mlviz-live")

    def own(self, widget: Any, css_class: str | None = None) -> Any:
        self.parts.append(widget)
        return widget.add_class(css_class) if css_class else widget

    def buttons(self, actions: Mapping[str, Callable[[], None]], style: str) -> list[Any]:
        row = [self.own(widgets.Button(description=name, button_style=style)) for name in actions]
        for button, action in zip(row, actions.values(), strict=True):
            button.on_click(lambda _, action=action: action())
        return row

    def say(self, text: str, problems: list[str]) -> None:
        self.readout.value = block("readout", text) + "".join(block("problem", p) for p in problems)

    def display(self, png: bytes, width: int, alt: str, text: str) -> None:
        """A still picture, its caption, and the widget. CSS hides the spare ones."""
        caption = "\n".join(filter(None, [alt, text, "Run this cell for the sliders."]))
        widget = {"version_major": 2, "version_minor": 0, "model_id": self.root.model_id}
        show: Any = display
        show({"image/png": png}, metadata={"image/png": {"width": width, "alt": alt}}, raw=True)
        html = HIDE_DEAD_WIDGET + block("caption", caption)
        show({"text/html": html, "text/plain": caption}, raw=True)
        show({"application/vnd.jupyter.widget-view+json": widget, "text/plain": ""}, raw=True)
