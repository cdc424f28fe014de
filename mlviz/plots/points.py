"""The data, which every picture of the plane starts from."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mlviz import arguments
from mlviz.plots import marks, style
from mlviz.plots.legend import explain
from mlviz.plots.reading import Reading, dense
from mlviz.plots.style import Palette


def plot_points(
    X: Any, y: Any, ax: Axes | None = None, *, features: Any = None, classes: Any = None
) -> Axes:
    """The points, with a colour and marker for each class.

    One feature goes on a line, or against y if y holds floats. Three need 3-D axes.
    `features` names the axes. `classes` lists all classes, so that some keep their colours alone.
    """
    features = getattr(X, "columns", None) if features is None else features
    X, ax = arguments.points(dense(X)), style.axes(ax)
    if X.shape[1] != 3 if ax.name == "3d" else X.shape[1] > 2:
        raise ValueError(f"X has {X.shape[1]} features. Choose two, or three for 3-D axes.")
    if style.is_regression(X, y):
        at = style.panel(ax).rows = style.positions(X, arguments.targets(y, len(X)))
        marks.line(ax, at, "data", ls="", marker="o", ms=4.5, mec="white", mew=0.4, zorder=3)
    else:
        labels, index = arguments.classes(y, len(X))
        at = style.positions(X, y)
        marks.class_points(ax, at, labels.tolist(), index, Palette(ax, labels.tolist(), classes))
    if ax.name != "3d":
        style.frame(ax, at, similar_axes=X.shape[1] == 2)
    d, height = X.shape[1], "y" if style.is_regression(X, y) else ""
    style.name_axes(ax, features, ["x₁", "x₂", "x₃"][:d] if d > 1 else ["x", height])
    return explain(ax)


def plane(
    model: Reading, X: Any, y: Any, ax: Axes | None, features: Any, classes: Any
) -> tuple[Axes, Palette, list[Any]]:
    """Draw the points, if there are any. Returns the axes, the palette and the model's classes."""
    features = getattr(X, "columns", None) if features is None else features
    at, labels, index = np.array([[-2.5, -2.5], [2.5, 2.5]]), [], None
    if model.is_precomputed():
        raise ValueError(
            "With kernel='precomputed', the model cannot score the points of a plane. "
            "Pass the kernel to SVC as a function, or use plot_kkt with the Gram matrix as X."
        )
    if X is not None:
        at = arguments.points(dense(X))
        found, index = arguments.classes(y, len(at))
        labels = found.tolist()
    if (d := at.shape[1]) != 2 or (d := getattr(model.model, "n_features_in_", 2)) != 2:
        raise ValueError(f"A picture has room for 2 features, not {d}. Fit on two columns of X.")
    predicted = model.classes(at, labels)
    ax = style.axes(ax)
    absent = [label for label in predicted if label not in labels]
    palette = Palette(ax, labels + absent, classes)
    if index is not None:
        marks.class_points(ax, at, labels, index, palette)
    for label in absent:
        marks.area(ax, marks.NOWHERE, palette.name(label), facecolor=palette.colour(label, 0.4))
    style.frame(ax, at)
    style.name_axes(ax, features, ["x₁", "x₂"])
    return ax, palette, predicted
