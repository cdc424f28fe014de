import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import LogisticRegression

import mlviz as mv


@pytest.mark.parametrize("class_weight", [None, "balanced", {2: 3}])
def test_matches_scikit_learn(class_weight):
    X, y = mv.load_dataset("imbalance")
    theirs = LogisticRegression(C=0.5, class_weight=class_weight, tol=1e-10, max_iter=1000)
    ours = mv.SoftmaxRegression(0.5, class_weight=class_weight).fit(X, y)
    assert ours.predict_proba(X) == approx(theirs.fit(X, y).predict_proba(X), abs=1e-5)


def test_two_classes_give_scikit_learns_log_odds_at_twice_the_C():
    X, y = mv.load_dataset("blobs")
    theirs = LogisticRegression(C=2, tol=1e-10).fit(X, y).decision_function(X)
    assert mv.SoftmaxRegression(1).fit(X, y).decision_function(X) == approx(theirs, abs=1e-5)


def test_huge_scores():
    model = mv.SoftmaxRegression().fit(*mv.load_dataset("blobs"))
    assert model.predict_proba([[1e9, 0], [-1e9, 0]]).tolist() == [[0, 1], [1, 0]]


@pytest.mark.parametrize("C", [1e-6, 1, 1e3, 1e10])
@pytest.mark.parametrize("name", ["penguins", "wine", "iris"])
def test_converges_on_unscaled_and_separable_data(name, C):
    X, y = mv.load_dataset(name)
    X = np.column_stack([X, 2 * X[:, 0], np.full(len(X), 2e7)])  # a repeat, and a constant
    model = mv.SoftmaxRegression(C).fit(X, y)
    error = model.predict_proba(X) - (y[:, None] == model.classes_)
    gradient = model.coef_ / C + error.T @ (X - X.mean(axis=0))
    assert gradient / np.maximum(X.std(axis=0), 1) == approx(0, abs=1e-6)
