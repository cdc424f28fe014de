"""Many classes from copies of a binary estimator: ours, or scikit-learn's."""

from collections.abc import Iterable, Mapping
from copy import deepcopy
from dataclasses import KW_ONLY, dataclass
from itertools import combinations
from typing import Any

import numpy as np

from mlviz import arguments
from mlviz.common import Indices, Labels, Mask, Matrix, Vector, grid_points
from mlviz.models.base import Classifier, class_weights, parameters

MAX_MACHINES = 5_000


def decision(machine: Any, X: Matrix) -> Vector:
    """A binary machine's score, which is positive for the later of its two classes."""
    if hasattr(machine, "decision_function"):
        return np.ravel(machine.decision_function(X))
    if hasattr(machine, "predict_proba"):
        return np.asarray(machine.predict_proba(X)[:, 1] - 0.5)
    return np.where(machine.predict(X) == machine.classes_[1], 1.0, -1.0)


def decision_on_grid(machine: Any, xs: Vector, ys: Vector) -> Matrix:
    if isinstance(machine, Classifier):
        f = machine._one_number(machine._scores_on_grid(xs, ys).reshape(2, -1).T)
    else:
        f = decision(machine, grid_points(xs, ys))
    return f.reshape(len(ys), len(xs))


@dataclass(eq=False)
class Reduction(Classifier):
    estimator: Any

    def _fit_machines(
        self,
        X: Matrix,
        classes: Labels,
        index: Indices,
        weights: Vector,
        count: int,
        problems: Iterable[tuple[Mask | slice, Labels]],
    ) -> None:
        """Fit a copy of the estimator to each of `count` problems: which rows, and their labels."""
        if isinstance(self.estimator, type) or not hasattr(self.estimator, "fit"):
            raise ValueError(f"estimator is {self.estimator!r}. Pass a classifier, such as SVM().")
        if count > MAX_MACHINES:
            raise ValueError(
                f"The {len(classes):,} classes of y need {count:,} machines, and the limit is "
                f"{MAX_MACHINES:,}. Check that y holds classes, or merge the rare ones."
            )
        template = getattr(self.estimator, "__sklearn_clone__", lambda: deepcopy(self.estimator))()
        # A dict of class weights speaks of the original labels, so it becomes a weight per point.
        keyword = "sample_weight"
        for name, value in parameters(template).items():
            if name.endswith("class_weight") and isinstance(value, Mapping):
                weights = weights * class_weights(value, classes, index)
                template.set_params(**{name: None})
                if hasattr(template, "steps"):  # a Pipeline wants to know which step is meant
                    keyword = name.replace("class_weight", "sample_weight")
        machines = []
        for rows, labels in problems:
            options = {keyword: weights[rows]} if (weights != 1).any() else {}
            machines.append(deepcopy(template))
            machines[-1].fit(X[rows], labels, **options)
        self.estimators_ = machines


class OneVsRest(Reduction):
    """Machine k learns class k (+1) against all the others (−1). The largest score wins."""

    def _fit(self, X: Matrix, classes: Labels, index: Indices, weights: Vector) -> None:
        K = len(classes)
        problems = ((slice(None), np.where(index == k, 1, -1)) for k in range(K))
        self._fit_machines(X, classes, index, weights, K, problems)

    def _scores(self, X: Matrix) -> Matrix:
        return np.column_stack([decision(machine, X) for machine in self.estimators_])

    def _scores_on_grid(self, xs: Vector, ys: Vector) -> Matrix:
        return np.array([decision_on_grid(machine, xs, ys) for machine in self.estimators_])

    def claims(self, X: Any) -> Indices:
        """How many machines say "mine" of each row."""
        return np.asarray((self.scores(X) > 0).sum(axis=1))


@dataclass(eq=False)
class OneVsOne(Reduction):
    """A machine for each pair of classes, in the order (0, 1), (0, 2), … The most votes win.

    A tie goes to the class with the largest summed score, or with `ties="first"` to the first.
    """

    _: KW_ONLY
    ties: str = "scores"

    def _fit(self, X: Matrix, classes: Labels, index: Indices, weights: Vector) -> None:
        arguments.choice("ties", self.ties, ["scores", "first"])
        K = len(classes)
        pairs = ((index == j) | (index == k) for j, k in combinations(range(K), 2))
        problems = ((rows, classes[index[rows]]) for rows in pairs)
        self._fit_machines(X, classes, index, weights, K * (K - 1) // 2, problems)

    def _tally(self, decisions: Iterable[Matrix], shape: tuple[int, ...]) -> Matrix:
        """The votes of each class, plus less than half a vote to break ties."""
        arguments.choice("ties", self.ties, ["scores", "first"])
        K = len(self.classes_)
        votes, summed = np.zeros((2, K, *shape))
        for (j, k), f in zip(combinations(range(K), 2), decisions, strict=True):
            votes[k] += f > 0
            votes[j] += f <= 0
            summed[k] += f
            summed[j] -= f
        if self.ties == "scores":
            votes += summed / (3 * (np.abs(summed) + 1))  # scikit-learn squeezes it the same way
        return np.asarray(votes)

    def _scores(self, X: Matrix) -> Matrix:
        return self._tally((decision(machine, X) for machine in self.estimators_), (len(X),)).T

    def _scores_on_grid(self, xs: Vector, ys: Vector) -> Matrix:
        decisions = (decision_on_grid(machine, xs, ys) for machine in self.estimators_)
        return self._tally(decisions, (len(ys), len(xs)))

    def decision_function(self, X: Any) -> Matrix:
        """The scores; for two classes, the score of the only machine."""
        X = self._query(X)
        return decision(self.estimators_[0], X) if len(self.classes_) == 2 else self._scores(X)

    def votes(self, X: Any) -> Indices:
        """How many duels each class wins at each row, in shape (n, K)."""
        return np.asarray(np.rint(self.scores(X)), dtype=int)

    def is_tie(self, X: Any) -> Mask:
        """Whether several classes share the most votes."""
        votes = self.votes(X)
        return np.asarray((votes == votes.max(axis=1, keepdims=True)).sum(axis=1) > 1)
