"""Ask a model for its scores: one of ours, one of scikit-learn's, or a plain function."""

from importlib import import_module
from typing import Any

import numpy as np
from matplotlib.path import Path

from mlviz import arguments
from mlviz.common import Mask, Matrix, Vector, grid_points
from mlviz.plots.marks import Field, traced

TINY = 1e-300


def classes_of(model: Any, labels: list[Any]) -> list[Any]:
    """The class of each score. A plain function scores the labels in order, or else 0, 1, …"""
    if not hasattr(model, "fit") and callable(model):
        K = call(model, np.zeros((1, 2))).shape[1]
        return labels if len(labels) == K else list(range(K))
    if not hasattr(model, "classes_"):
        raise ValueError(f"model is {model!r}. Pass a classifier, after calling its fit(X, y).")
    return list(np.asarray(model.classes_).tolist())


def call(function: Any, X: Matrix) -> Matrix:
    return arguments.points(function(X), name="The function's result")


def as_input(model: Any, at: Matrix) -> Any:
    """scikit-learn wants the column names again, if it was fitted to a DataFrame."""
    if not hasattr(model, "feature_names_in_"):
        return at
    return import_module("pandas").DataFrame(at, columns=model.feature_names_in_)


def on_grid(values: Matrix, xs: Vector, ys: Vector) -> Matrix:
    return values.T.reshape(-1, len(ys), len(xs))


def scores(model: Any, xs: Vector, ys: Vector) -> Matrix | None:
    """Shape (K, len(ys), len(xs)); None where the largest score need not be the prediction."""
    if hasattr(model, "scores_on_grid"):
        return np.asarray(model.scores_on_grid(xs, ys)).transpose(2, 0, 1)
    return None if hasattr(model, "fit") else on_grid(call(model, grid_points(xs, ys)), xs, ys)


def decision(model: Any, xs: Vector, ys: Vector) -> Matrix:
    """A binary machine's f on the grid."""
    if hasattr(model, "scores_on_grid") and not hasattr(model, "votes"):
        f = model.scores_on_grid(xs, ys)
        return np.asarray((f[..., 1] - f[..., 0]) / 2)
    at = as_input(model, grid_points(xs, ys))
    if hasattr(model, "decision_function"):
        return np.asarray(model.decision_function(at)).reshape(len(ys), len(xs))
    return np.asarray(model.predict_proba(at)[:, 1] - 0.5).reshape(len(ys), len(xs))


def winners(f: Matrix) -> Mask:
    """Which class has the largest score, with the first one winning a draw, as in `predict`."""
    is_top = f == f.max(axis=0)
    taken = is_top[0].copy()
    for row in is_top[1:]:
        row &= ~taken
        taken |= row
    return np.asarray(is_top)


def best_rivals(f: Matrix) -> Matrix:
    """For each class, the largest score of the others."""
    return np.array([np.delete(f, k, axis=0).max(axis=0) for k in range(len(f))])


def regions(model: Any, xs: Vector, ys: Vector) -> list[Path]:
    """Where each class is predicted. For a model that votes, also where the vote is tied."""
    f = scores(model, xs, ys)
    if f is None:

        def predicted(at: Matrix) -> Mask:
            return np.asarray(
                model.predict(as_input(model, at)) == np.asarray(model.classes_)[:, None]
            )

        return traced(
            xs, ys, predicted(grid_points(xs, ys)).reshape(-1, len(ys), len(xs)), predicted
        )
    if hasattr(model, "votes"):

        def outcomes(f: Matrix) -> Mask:
            votes = np.rint(f)
            return np.concatenate([winners(f), [(votes == votes.max(axis=0)).sum(axis=0) > 1]])

        return traced(xs, ys, outcomes(f), lambda at: outcomes(model.scores(at).T))
    # One outline for each class: contours of the class number would paint 1 between 0 and 2.
    leads = f - best_rivals(f) + TINY * winners(f)
    return [Field(xs, ys, lead).between(0) for lead in leads]
