"""What a picture needs from a model: one of ours, scikit-learn's, a student's, or a function."""

from copy import copy
from importlib import import_module
from itertools import combinations
from typing import Any

import numpy as np

from mlviz import arguments
from mlviz.common import Indices, Labels, Mask, Matrix, Vector, grid_points


def on_grid(values: Matrix, xs: Vector, ys: Vector) -> Matrix:
    return values.T.reshape(-1, len(ys), len(xs))


def dense(values: Any) -> Any:
    """An SVC that was fitted to a sparse matrix keeps sparse ones."""
    return values.toarray() if hasattr(values, "toarray") else values


class Reading:
    """The one place that asks what a model can do. Points are in the units of the caller's X."""

    def __init__(self, model: Any, X: Any = None) -> None:
        self.model, self.columns = model, getattr(model, "feature_names_in_", None)
        self.is_function = callable(model) and not self.has("fit")
        self.has_votes = self.has("votes")
        if not (self.is_function or self.has("predict") or self.has("decision_function")):
            raise ValueError(f"model is {model!r}. Pass a classifier, after calling its fit(X, y).")
        if hasattr(X, "columns") and self.columns is not None:
            model.predict(X.head(1))  # raises if the columns are not those of the fit
        elif not self.is_function and not self.has("classes_"):
            self.columns = getattr(X, "columns", None)  # a student's own gets what it was given
        # The last model of a pipeline or a search, and the steps that lead to it.
        self.last = model
        self.steps: list[Any] = []
        while hasattr(self.last, "named_steps") or hasattr(self.last, "best_estimator_"):
            if hasattr(self.last, "best_estimator_"):
                self.last = self.last.best_estimator_
            else:
                *before, self.last = (step for _, step in self.last.steps)
                self.steps += [step for step in before if hasattr(step, "transform")]

    def has(self, name: str) -> bool:
        return hasattr(self.model, name)

    def given(self, at: Matrix) -> Any:
        """The points with their column names, if the model was fitted to a DataFrame."""
        if self.columns is None:
            return at
        return import_module("pandas").DataFrame(at, columns=self.columns)

    def transformed(self, at: Matrix) -> Any:
        at = self.given(at)
        for step in self.steps:
            at = step.transform(at)
        return dense(at)

    def predict(self, at: Matrix) -> Labels:
        return np.ravel(self.model.predict(self.given(at)))

    def classes(self, at: Matrix, labels: list[Any]) -> list[Any]:
        """The class of each score. A function scores the labels in order, or else 0, 1, …"""
        if self.is_function:
            K = self.values(at[:1]).shape[1]
            return labels if len(labels) == K else list(range(K))
        if self.has("classes_"):
            return list(np.asarray(self.model.classes_).tolist())
        box = np.linspace(at.min(axis=0), at.max(axis=0), 20).T
        seen = labels + self.predict(np.vstack([at, grid_points(*box)])).tolist()
        return list(arguments.classes(seen, len(seen))[0].tolist())

    def values(self, at: Matrix) -> Matrix:
        """A function's result, or a model's probabilities."""
        if not self.is_function and not self.has("predict_proba"):
            name = type(self.model).__name__
            raise ValueError(f"{name} gives no probabilities. Use plot_regions.")
        function = self.model if self.is_function else self.model.predict_proba
        return arguments.points(function(self.given(at)), name="The function's result")

    def scores(self, xs: Vector, ys: Vector) -> Matrix | None:
        """Shape (K, len(ys), len(xs)); None where the largest score need not be the prediction."""
        if self.has("scores_on_grid"):
            return np.asarray(self.model.scores_on_grid(xs, ys)).transpose(2, 0, 1)
        return on_grid(self.values(grid_points(xs, ys)), xs, ys) if self.is_function else None

    def signed_scores(self, xs: Vector, ys: Vector) -> Matrix:
        if not self.is_pairwise() and (f := self.scores(xs, ys)) is not None:
            return f
        if self.is_pairwise() or not self.has("decision_function"):
            raise ValueError("rule='sign' needs one signed score for each class. Use OneVsRest.")
        f = on_grid(self.f(grid_points(xs, ys)), xs, ys)
        return np.concatenate([-f, f]) if len(f) == 1 else f

    def f(self, at: Matrix) -> Vector:
        """A binary classifier's score, which is 0 on its boundary."""
        if self.has("decision_function"):
            return np.asarray(self.model.decision_function(self.given(at)))
        return self.values(at)[:, 1] - 0.5

    def f_on_grid(self, xs: Vector, ys: Vector) -> Matrix:
        if self.has("scores_on_grid") and not self.has_votes:
            negative, positive = self.model.scores_on_grid(xs, ys).transpose(2, 0, 1)
            return np.asarray((positive - negative) / 2)
        return self.f(grid_points(xs, ys)).reshape(len(ys), len(xs))

    def is_pairwise(self) -> bool:
        is_svc = hasattr(self.last, "decision_function_shape") and len(self.last.classes_) > 2
        return is_svc or hasattr(self.last, "votes") or hasattr(self.last, "pairwise_indices_")

    def binary_parts(self, xs: Vector, ys: Vector) -> dict[tuple[Any, Any], Matrix]:
        """Each binary classifier's f on the grid, by its two classes. None stands for the rest."""
        last, at = self.last, self.transformed(grid_points(xs, ys))
        marks = ("claims", "votes", "label_binarizer_", "pairwise_indices_")
        if hasattr(last, "estimators_") and any(hasattr(last, name) for name in marks):
            parts = [Reading(each) for each in last.estimators_]
            f = [p.f(np.asarray(at)) if self.steps else p.f_on_grid(xs, ys) for p in parts]
        elif hasattr(last, "decision_function_shape"):  # SVC keeps its pairs to itself
            f = copy(last).set_params(decision_function_shape="ovo").decision_function(at).T
        elif getattr(last, "multi_class", None) == "ovr":
            f = last.decision_function(at).T
        else:
            raise ValueError("machines=True needs binary classifiers. Use OneVsRest or OneVsOne.")
        fields, classes = np.reshape(f, (-1, len(ys), len(xs))), np.asarray(last.classes_).tolist()
        rest = [(label, None) for label in classes[-len(fields) :]]
        sides = combinations(classes, 2) if self.is_pairwise() else rest
        return dict(zip(sides, fields, strict=True))

    def is_precomputed(self) -> bool:
        return getattr(self.last, "kernel", None) == "precomputed"

    def is_trained_on(self, X: Matrix) -> bool:
        """Whether an SVM's `support_` are rows of this X."""
        svm = self.last
        if len(X) != (len(svm.alpha_) if hasattr(svm, "alpha_") else svm.shape_fit_[0]):
            return False
        rows = self.transformed(X[svm.support_])
        if len(svm.support_) == svm.support_vectors_.shape[0]:
            return bool(np.allclose(rows, dense(svm.support_vectors_), rtol=1e-12, atol=0))
        if self.is_precomputed():  # X is the Gram matrix, and that of new points is not symmetric
            return bool(np.allclose(G := rows[:, svm.support_], G.T))
        # With a kernel of one's own, SVC hides its support vectors. The right ones give its f.
        f = dense(svm.kernel(rows, rows)) @ dense(svm.dual_coef_)[0] + svm.intercept_
        return bool(np.allclose(f, svm.decision_function(rows)))

    def support_vectors(self, X: Any) -> Matrix | None:
        if (vectors := dense(getattr(self.last, "support_vectors_", None))) is None:
            return None
        if self.steps or not len(vectors):
            if X is not None and self.is_trained_on(X := arguments.points(dense(X))):
                return np.asarray(X[self.last.support_])
            if not len(vectors) or not all(hasattr(s, "inverse_transform") for s in self.steps):
                return None
        for step in reversed(self.steps):
            vectors = step.inverse_transform(vectors)
        return np.asarray(vectors)

    def free_and_hard(self) -> tuple[Mask | None, bool]:
        """Which support vectors are free, if the SVM says so, and whether all must be."""
        if not hasattr(svm := self.last, "free_"):
            return None, False
        return np.isin(svm.support_, svm.free_), bool(np.isinf(svm.C_).any())

    def multipliers(self, X: Matrix, index: Indices) -> tuple[Vector, Vector]:
        """The α and the C of each training point."""
        svm = self.last
        if not hasattr(svm, "support_vectors_") or len(getattr(svm, "classes_", [])) != 2:
            raise ValueError("plot_kkt needs a fitted SVM with two classes, which keeps its α.")
        if self.is_precomputed() and X.shape[1] != svm.shape_fit_[0]:
            raise ValueError("With kernel='precomputed', pass the Gram matrix as X, as to fit.")
        if not self.is_trained_on(X):
            raise ValueError("Only training points have an α. Pass the X and y that went to fit.")
        if hasattr(svm, "alpha_"):
            return svm.alpha_, svm.C_
        alpha = np.zeros(len(X))
        alpha[svm.support_] = np.abs(dense(svm.dual_coef_)[0])
        # NuSVC has no C
        C = svm.C * svm.class_weight_[index] if svm.C else np.full(len(X), alpha.max())
        if (alpha > C * (1 + 1e-9)).any():
            raise ValueError("SVC does not keep its sample weights, so C is unknown. Use mv.SVM.")
        return alpha, C
