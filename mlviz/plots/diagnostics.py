"""Pictures of tables of numbers: the Gram matrix, recall, and the confusion matrix."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patches import Rectangle

from mlviz import arguments
from mlviz.common import Indices, Kernel, Matrix
from mlviz.kernels import evaluate
from mlviz.plots import marks, style
from mlviz.plots.legend import explain
from mlviz.plots.style import INK, Palette
from mlviz.plots.text import as_typed

MOST_GRAM_ROWS = 1000
SHADES = LinearSegmentedColormap.from_list("signed", ["#B2182B", "white", "#3F007D"], 255)


def name_ticks(axis: Axis, places: Any, names: list[str], **options: Any) -> None:
    axis.set_ticks(places, names, **as_typed("".join(names)), **options)


def heat_map(ax: Axes, shade: Matrix, numbers: Any) -> None:
    """Shades from −1 (red) through 0 (white) to 1 (purple), with row 0 on top."""
    ax.imshow(SHADES((shade + 1) / 2, bytes=True), interpolation="nearest")
    for (i, j), text in np.ndenumerate(numbers):
        ink = "white" if abs(shade[i, j]) > 0.55 else INK
        ax.text(j, i, text, ha="center", va="center", color=ink)


def plot_gram(kernel: Kernel, X: Any, y: Any = None, ax: Axes | None = None) -> Axes:
    """G[i, j] = κ(xᵢ, xⱼ), sorted by class if y is given. The function need not be a true kernel.

    Colours are relative to the largest |G[i, j]|. Past 1,000 points, rows are thinned evenly.
    """
    X = arguments.points(X)
    labels, index = arguments.classes(np.zeros(len(X)) if y is None else y, len(X))
    order = np.argsort(index, kind="stable")[:: -(-len(X) // MOST_GRAM_ROWS)]
    G, ax = evaluate(kernel, X[order], X[order]), style.axes(ax)
    few: Any = G.round(2) if len(G) <= 6 else []
    numbers = [[f"{g:z.2g}" if abs(g) < 10 else f"{g:.3g}" for g in row] for row in few]
    heat_map(ax, G / (np.abs(G).max() or 1), numbers)
    for meaning, shade in {"largest entry": 1, "entry = 0": 0, "entry < 0": -0.6}.items():
        if shade >= 0 or G.min() < 0:
            key = {"facecolor": SHADES((shade + 1) / 2), "ec": style.ink(ax), "linewidth": 0.5}
            marks.area(ax, marks.NOWHERE, meaning, **key)
    ax.set_xlabel("point j")
    ax.set_ylabel("point i")
    if y is None:
        places = np.arange(len(G))[:: -(-len(G) // 8)]
        names = [str(i) for i in order[places]]
    else:
        sizes = np.bincount(index[order], minlength=len(labels))
        places, palette = sizes.cumsum() - sizes / 2 - 0.5, Palette(ax, labels.tolist())
        names = [palette.name(label) for label in labels.tolist()]
        for edge in sizes.cumsum()[:-1] - 0.5:
            cross = [(edge, -1), (edge, len(G)), (np.nan, np.nan), (-1, edge), (len(G), edge)]
            marks.line(ax, np.array(cross), color=INK, lw=0.8)
    name_ticks(ax.xaxis, places, names)
    name_ticks(ax.yaxis, places, names, rotation=0 if y is None else 90, va="center")
    return explain(ax)


def confusion(model: Any, X: Any, y: Any) -> tuple[list[Any], Indices]:
    """The classes, and how often class i (the row) is predicted as class j (the column)."""
    if not hasattr(model, "predict"):
        raise ValueError(f"model is {model!r}. Pass a fitted classifier.")
    predicted = np.ravel(model.predict(X))
    labels, index = arguments.classes(y, len(predicted))
    known = np.asarray(getattr(model, "classes_", [])).tolist()
    both = [*labels[index].tolist(), *predicted.tolist(), *known]
    classes, index = arguments.classes(both, len(both))
    counts, N = np.zeros((len(classes), len(classes)), dtype=int), len(predicted)
    np.add.at(counts, (index[:N], index[N : 2 * N]), 1)
    return classes.tolist(), counts


def tick_names(palette: Palette, labels: list[Any]) -> tuple[list[str], dict[str, Any]]:
    """Short names for the classes, and a slant for them if they need one."""
    names = [palette.name(c) if len(labels) < 5 or isinstance(c, str) else str(c) for c in labels]
    is_crowded = len(names) * max(map(len, names)) > 32
    return names, {"rotation": 30, "ha": "right"} if is_crowded else {}


def plot_recall(model: Any, X: Any, y: Any, ax: Axes | None = None, *, classes: Any = None) -> Axes:
    """A bar for each class: the share of its points that the model gets right."""
    labels, counts = confusion(model, X, y)
    ax = style.axes(ax)
    palette = Palette(ax, labels, classes)
    for k, (label, row) in enumerate(zip(labels, counts, strict=True)):
        recall = row[k] / max(1, row.sum())
        marks.add(ax, Rectangle((k - 0.35, 0), 0.7, recall, facecolor=palette.colour(label)), None)
        ax.text(k, recall + 0.02, f"{recall:.2f}" if row.any() else "no points", ha="center")
    names, slant = tick_names(palette, labels)
    name_ticks(ax.xaxis, range(len(labels)), names, **slant)
    ax.set_xlim(-0.6, len(labels) - 0.4)
    ax.set_ylim(0, 1.12)
    ax.set_ylabel("recall")
    return ax


def plot_confusion(model: Any, X: Any, y: Any, ax: Axes | None = None) -> Axes:
    """How many points of each true class (row) get each prediction (column), shaded by share."""
    labels, counts = confusion(model, X, y)
    ax = style.axes(ax)
    numbers: Any = counts.astype(str) if len(labels) <= 20 else []
    heat_map(ax, counts / np.maximum(1, counts.sum(axis=1, keepdims=True)), numbers)
    names, slant = tick_names(Palette(ax, labels), labels)
    name_ticks(ax.xaxis, range(len(labels)), names, **slant)
    name_ticks(ax.yaxis, range(len(labels)), names)
    ax.set_xlabel("predicted class")
    ax.set_ylabel("true class")
    return ax
