"""Pictures of a binary SVM: its margin in the plane, and its KKT conditions."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.path import Path

from mlviz import arguments
from mlviz.common import Matrix, Vector
from mlviz.plots import marks, reading, style
from mlviz.plots.legend import explain
from mlviz.plots.marks import Field
from mlviz.plots.points import plane


def plot_margin(
    svm: Any,
    X: Any,
    y: Any,
    ax: Axes | None = None,
    *,
    features: Any = None,
    classes: Any = None,
    slack: bool = False,
) -> Axes:
    """A binary SVM's boundary f = 0, its margins f = ±1, and its support vectors.

    For a linear SVM, `slack` joins each point with ξ > 0 to its own margin.
    """
    if len(getattr(svm, "classes_", [])) != 2:
        raise ValueError("plot_margin needs a fitted SVM with two classes. Try plot_regions.")
    if slack and not hasattr(svm, "coef_"):
        raise ValueError("slack=True needs a linear kernel, for which ξ is a distance.")
    ax, palette, (negative, positive) = plane(svm, X, y, ax, features, classes)
    xs, ys = marks.grid(ax)
    f = Field(xs, ys, reading.decision(svm, xs, ys))
    one = 1 - 1e-6  # where w = 0, f is ±1 everywhere, and its contour would be rounding noise
    bands = {(-np.inf, -one): 0.25, (-one, 0): 0.1, (0, one): 0.1, (one, np.inf): 0.25}
    for (low, high), strength in bands.items():
        colour = palette.colour(negative if low < 0 else positive, strength)
        marks.area(ax, f.between(low, high), facecolor=colour)
    marks.line(ax, f.level(0), "boundary f = 0", lw=1.6)
    marks.line(ax, f.level(-one, one), "margins f = ±1", lw=0.9, ls="--")
    if hasattr(svm, "support_vectors_"):
        is_free = np.isin(svm.support_, svm.free_) if hasattr(svm, "free_") else None
        marks.support_rings(ax, svm.support_vectors_, is_free)
    if slack:
        marks.line(ax, slack_segments(svm, X, y), "slack ξ/‖w‖", color="#B2182B", lw=1.1)
    return explain(ax)


def slack_segments(svm: Any, X: Any, y: Any) -> Matrix:
    X, w = arguments.points(X), np.ravel(svm.coef_)
    sign = np.where(np.ravel(y) == svm.classes_[1], 1, -1)
    xi = 1 - sign * svm.decision_function(reading.as_input(svm, X))
    ends = X + np.outer(sign * xi, w / max(w @ w, 1e-12))
    segments: Matrix = np.stack([X, ends, np.nan * X], axis=1)[xi > 1e-9]
    return segments.reshape(-1, 2)


def plot_kkt(svm: Any, X: Any, y: Any, ax: Axes | None = None, *, classes: Any = None) -> Axes:
    """α/C against y f(x) for the training points. At the optimum all lie on one step.

    The axes are fixed, and points beyond them wait at the edge.
    """
    if len(getattr(svm, "classes_", [])) != 2 or not hasattr(svm, "support_vectors_"):
        raise ValueError("plot_kkt needs a fitted SVM with two classes.")
    X = arguments.points(X)
    labels, index = arguments.classes(y, len(X))
    N = len(svm.alpha_) if hasattr(svm, "alpha_") else svm.shape_fit_[0]
    if len(X) != N or not np.array_equal(X[svm.support_], svm.support_vectors_):
        raise ValueError("Only training points have an α. Pass the X and y that went to fit.")
    alpha, C = multipliers(svm, index)
    is_hard = np.isinf(C).all()
    height = alpha / (1.1 * alpha.max() if is_hard else C)
    margin = (2 * index - 1) * svm.decision_function(reading.as_input(svm, X))

    ax, (left, right) = style.axes(ax), (-2, 4)
    wrong_side = Path([(left - 1, -1), (0, -1), (0, 2), (left - 1, 2)])
    marks.area(ax, wrong_side, "misclassified", facecolor="#FBE9E7")
    step = np.array([(left - 1, 1), (1, 1), (1, 0), (right + 1, 0)])[int(is_hard) :]
    marks.line(ax, step, "KKT step", color="#BBB", lw=3)
    at = np.column_stack([np.clip(margin, left, right), height])
    palette = style.Palette(ax, labels.tolist(), classes)
    marks.class_points(ax, at, labels.tolist(), index, palette)
    marks.support_rings(ax, at[alpha > 0], (alpha < C)[alpha > 0])
    ax.set_xticks(range(left, right + 1), ["≤ −2", "−1", "0", "1", "2", "3", "≥ 4"])
    ax.set_xlim(left - 0.3, right + 0.3)
    ax.set_ylim(-0.1, 1.1)
    ax.set_xlabel("y f(x)")
    ax.set_ylabel("α, rescaled (C = ∞)" if is_hard else "α / C")
    return explain(ax)


def multipliers(svm: Any, index: Any) -> tuple[Vector, Vector]:
    """α and C of each point, from our SVM or from scikit-learn's."""
    if hasattr(svm, "alpha_"):
        return svm.alpha_, svm.C_
    alpha = np.zeros(len(index))
    alpha[svm.support_] = np.abs(svm.dual_coef_[0])
    return alpha, svm.C * svm.class_weight_[index]
