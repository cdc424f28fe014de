"""Who wins where: decision regions, and probabilities."""

from itertools import combinations
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mlviz import arguments
from mlviz.common import grid_points
from mlviz.plots import marks, reading
from mlviz.plots.legend import explain
from mlviz.plots.marks import Field
from mlviz.plots.points import plane
from mlviz.plots.style import INK, Palette

BORDER: dict[str, Any] = {"edgecolor": INK, "linewidth": 1.0}


def plot_regions(
    model: Any,
    X: Any,
    y: Any,
    ax: Axes | None = None,
    *,
    features: Any = None,
    classes: Any = None,
    machines: bool = False,
    rule: str = "argmax",
) -> Axes:
    """Where each class is predicted, with one-vs-one's tied votes hatched.

    `model` may be a function from points to (n, K) scores, and X and y may be None.
    `machines` adds each binary machine's line. `rule="sign"` shows who has a positive score.
    """
    arguments.choice("rule", rule, ["argmax", "sign"])
    ax, palette, predicted = plane(model, X, y, ax, features, classes)
    xs, ys = marks.grid(ax)
    if rule == "argmax":
        paths = reading.regions(model, xs, ys)
        hatched = {"tied vote": "////"} if len(paths) > len(predicted) else {}
    else:
        if (f := reading.scores(model, xs, ys)) is None or hasattr(model, "votes"):
            raise ValueError("rule='sign' needs one signed score for each class. Use OneVsRest.")
        rivals = reading.best_rivals(f)
        fields = [*np.minimum(f, -rivals), -f.max(axis=0), rivals.min(axis=0)]
        paths = [Field(xs, ys, field).between(0) for field in fields]
        hatched = {"no class claims": "..", "several claim": "xxx"}
    for label, path in zip(predicted, paths, strict=False):
        marks.area(ax, path, facecolor=palette.colour(label, 0.25), **BORDER)
    for (meaning, hatch), path in zip(hatched.items(), paths[len(predicted) :], strict=True):
        marks.area(ax, path, meaning, fill=False, hatch=hatch, edgecolor="#666")
    if machines:
        draw_machines(ax, model, palette, predicted)
    return explain(ax)


def draw_machines(ax: Axes, model: Any, palette: Palette, classes: list[Any]) -> None:
    """Each machine's f = 0, dashed in the colours of the classes that it separates."""
    if not hasattr(model, "estimators_") or hasattr(model, "n_estimators"):
        raise ValueError("machines=True needs binary machines. Use OneVsRest or OneVsOne.")
    xs, ys = marks.grid(ax)
    pairwise = hasattr(model, "votes") or hasattr(model, "pairwise_indices_")
    sides = (
        combinations(classes, 2)
        if pairwise
        else ((k, None) for k in classes[-len(model.estimators_) :])
    )
    for machine, (one, other) in zip(model.estimators_, sides, strict=True):
        label = f"{palette.name(one)} vs {'rest' if other is None else palette.name(other)}"
        # Two lines may share a class, so the other colour needs half of the length to show.
        gaps, dashes = (None, "--") if other is None else (palette.colour(other), (0, (3, 3)))
        zero = Field(xs, ys, reading.decision(machine, xs, ys)).level(0)
        label = label.replace("class ", "") if isinstance(one, int) else label
        marks.line(ax, zero, label, color=palette.colour(one), gapcolor=gaps, ls=dashes, lw=2)


def plot_probabilities(
    model: Any, X: Any, y: Any, ax: Axes | None = None, *, features: Any = None, classes: Any = None
) -> Axes:
    """The likeliest class's colour, fading to white where all classes are equally likely.

    `model` has `predict_proba`, or is a function from points to (n, K) probabilities.
    """
    if hasattr(model, "fit") and not hasattr(model, "predict_proba"):
        raise ValueError(f"{type(model).__name__} gives no probabilities. Use plot_regions.")
    ax, palette, predicted = plane(model, X, y, ax, features, classes)
    xs, ys = marks.grid(ax)
    at = reading.as_input(model, grid_points(xs, ys))
    p = reading.on_grid(reading.call(getattr(model, "predict_proba", model), at), xs, ys)
    leads = p - reading.best_rivals(p) + reading.TINY * reading.winners(p)
    shades = {0.5: 0.2, 0.7: 0.35, 0.9: 0.52} if len(p) > 2 else {0.7: 0.3, 0.9: 0.52}
    for label, p_k, lead in zip(predicted, p, leads, strict=True):
        region, field = Field(xs, ys, lead).between(0), Field(xs, ys, p_k)
        marks.area(ax, region, facecolor=palette.colour(label, 0.07))
        for level, strength in shades.items():
            marks.area(ax, field.between(level), facecolor=palette.colour(label, strength))
        marks.area(ax, region, fill=False, zorder=1, **BORDER)
    for level, strength in shades.items():
        marks.area(ax, marks.NOWHERE, f"p > {level}", facecolor=str(1 - 0.8 * strength))
    return explain(ax)
