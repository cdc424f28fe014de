"""What all pictures share: each class's colour and marker, and the window on the data."""

from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb, to_rgba

from mlviz import arguments
from mlviz.common import Matrix
from mlviz.plots.text import as_typed, shortened

# Okabe and Ito's colour-blind-safe palette, then three of Paul Tol's.
COLOURS = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442"]
COLOURS += ["#332288", "#882255", "#999933"]
MARKERS = "o^DvsPX*<>"
INK = "#222222"
Window = tuple[tuple[float, float], tuple[float, float]]


@dataclass
class Panel:
    """What a live figure and the plot helpers tell each other about one Axes."""

    is_live: bool = False
    classes: tuple[Any, ...] = ()  # keeps the colours still when a class loses its last point
    window: Window | None = None  # keeps the axes still while a point is dragged
    rows: Matrix | None = None  # where each row of X was drawn


panels: WeakKeyDictionary[Axes, Panel] = WeakKeyDictionary()


def panel(ax: Axes) -> Panel:
    return panels.setdefault(ax, Panel())


def axes(ax: Axes | None) -> Axes:
    if ax is None:
        import matplotlib.pyplot as plt

        return plt.subplots(figsize=(7.5, 4.2), layout="constrained")[1]
    if not isinstance(ax, Axes):
        raise ValueError(f"ax is a {type(ax).__name__}. Pass one Axes, such as ax[0].")
    return ax


def is_dark(ax: Axes) -> bool:
    *rgb, opacity = to_rgba(ax.get_facecolor())
    return opacity > 0 and sum(rgb) < 1.2


def ink(ax: Axes) -> str:
    return "#EEEEEE" if is_dark(ax) else INK


def tint(ax: Axes, colour: str, strength: float) -> tuple[float, float, float]:
    """The colour, mixed with the background where `strength` is under 1."""
    paper, strength = (0, strength**0.75) if is_dark(ax) else (1, strength)
    r, g, b = (paper + strength * (c - paper) for c in to_rgb(colour))
    return r, g, b


class Palette:
    """A class's place among all the classes decides its colour, whether or not it is in view."""

    def __init__(self, ax: Axes, present: list[Any], classes: Any = None) -> None:
        self.ax = ax
        if classes is not None:
            self.classes = np.asarray(classes).tolist()
            if not set(present) <= set(self.classes):
                raise ValueError(f"classes is {self.classes}. Include all of {present}.")
        elif set(present) <= set(panel(ax).classes):
            self.classes = list(panel(ax).classes)
        else:
            self.classes = arguments.classes(present, len(present))[0].tolist()

    def colour(self, label: Any, strength: float = 1.0) -> tuple[float, float, float]:
        return tint(self.ax, COLOURS[self.classes.index(label) % 10], strength)

    def marker(self, label: Any) -> str:
        k = self.classes.index(label)
        return MARKERS[(k + k // 10) % 10]

    def name(self, label: Any) -> str:
        return class_name(label, self.classes)


def class_name(label: Any, classes: list[Any]) -> str:
    if isinstance(label, bool) or not isinstance(label, int | float):
        name = shortened(str(label), 28)
        has_twin = name != str(label) and [shortened(str(c), 28) for c in classes].count(name) > 1
        return f"{name} ({classes.index(label) + 1})" if has_twin else name
    sign = "+" if classes == [-1, 1] else ""
    return f"class {int(label):{sign}d}".replace("-", "−")


def is_regression(X: Matrix, y: Any) -> bool:
    """With one feature, floats are heights. Integers and text are classes."""
    return X.shape[1] == 1 and np.asarray(y).dtype.kind == "f"


def positions(X: Matrix, y: Any) -> Matrix:
    """Where the points go in a picture."""
    if X.shape[1] > 1:
        return X
    return np.column_stack([X, y if is_regression(X, y) else np.zeros(len(X))])


def padded(at: Matrix, similar_axes: bool = True) -> Window:
    low, high = at.min(axis=0), at.max(axis=0)
    middle, span = (low + high) / 2, high - low
    # A constant feature borrows its range from the other one, or from its own size.
    span = np.where(span > 0, span, np.maximum(span.max() or 1, 1e-6 * np.abs(middle)))
    if similar_axes and span.max() < 8 * span.min():
        span = np.maximum(span, np.array([1, 0.6]) * span.max())  # equal aspect, but no thin strip
    (left, bottom), (right, top) = middle - 0.6 * span, middle + 0.6 * span
    return (left, right), (bottom, top)


def frame(ax: Axes, at: Matrix, similar_axes: bool = True) -> None:
    """Choose the limits that the caller has not set."""
    window = panel(ax).window
    if window is None or not ((at >= np.min(window, 1)) & (at <= np.max(window, 1))).all():
        window = padded(at, similar_axes)
    if ax.get_autoscalex_on():
        ax.set_xlim(window[0])
    if ax.get_autoscaley_on():
        ax.set_ylim(window[1])
    # Features in unlike units have no common scale to keep.
    if similar_axes and 1 / 4 < abs(np.ptp(ax.get_xlim()) / np.ptp(ax.get_ylim())) < 4:
        ax.set_aspect("equal")


def name_axes(ax: Axes, features: Any, defaults: list[str]) -> None:
    names = defaults if features is None else [str(name) for name in np.ravel(features)]
    if len(names) > len(defaults):
        raise ValueError(f"features is {names}. Give {len(defaults)} names, one for each axis.")
    for letter, name in zip("xyz", names, strict=False):
        if features is not None or not getattr(ax, f"get_{letter}label")():
            getattr(ax, f"set_{letter}label")(shortened(name, 60), **as_typed(name))
