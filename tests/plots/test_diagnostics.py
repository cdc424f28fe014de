import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import confusion_matrix, recall_score
from sklearn.svm import SVC

import mlviz as mv
from tests.plots.pixels import colours_at, marked, vertices

X, y = mv.load_dataset("blobs", n=(40, 20))


@pytest.mark.parametrize("svm", [mv.SVM(kernel=mv.GaussianKernel(1)), SVC()])
def test_the_boundary_and_margins_are_level_lines_of_f(svm):
    ax = mv.plot_margin(svm.fit(X, y), X, y)
    assert svm.decision_function(vertices(marked(ax, "boundary"))) == approx(0, abs=0.01)
    assert abs(svm.decision_function(vertices(marked(ax, "margins")))) == approx(1, abs=0.01)


def test_support_vectors_are_marked_where_they_are_even_over_other_data():
    svm = mv.SVM().fit(X, y)
    ax = mv.plot_margin(svm, *mv.load_dataset("blobs", seed=1))
    assert np.array_equal(vertices(marked(ax, "free")), X[svm.free_])
    assert np.array_equal(vertices(marked(ax, "bounded")), X[svm.bounded_])


def test_slack_segments_end_on_the_points_own_margin():
    svm = mv.SVM(0.1).fit(X, y)
    ends = vertices(marked(mv.plot_margin(svm, X, y, slack=True), "slack"))
    assert ends[::2] == approx(X[svm.slack_ > 0])
    assert svm.decision_function(ends[1::2]) == approx(y[svm.slack_ > 0])


def test_a_machine_with_w_zero_has_no_margin_lines():
    X, y = mv.load_dataset("masking")
    ax = mv.plot_margin(mv.SVM().fit(X, y == 1), X, y == 1)
    assert len(vertices(marked(ax, "margins"))) == 0


@pytest.mark.parametrize(
    "svm", [mv.SVM(), mv.SVM(0.3, class_weight="balanced"), SVC(class_weight="balanced", tol=1e-8)]
)
def test_every_point_lies_on_the_kkt_step(svm):
    ax = mv.plot_kkt(svm.fit(X, y), X, y)
    margin, height = np.vstack([vertices(marked(ax, name)) for name in ("class −1", "class +1")]).T
    assert margin == approx(np.clip(y * svm.decision_function(X), -2, 4))
    assert (height[margin > 1.001] == 0).all() and (height[margin < 0.999] == 1).all()
    assert np.sum(height > 0) == len(svm.support_)


def test_the_kkt_picture_needs_the_training_points():
    with pytest.raises(ValueError, match="training points"):
        mv.plot_kkt(mv.SVM().fit(X, y), X + 1, y)


def test_the_gram_picture_is_sorted_by_class_and_shows_signs():
    ax = mv.plot_gram(mv.LinearKernel(), [[1], [-1]] * 4, list("ab" * 4))
    same, other = colours_at(ax, [(1, 2), (1, 6)])
    assert same[2] > same[0] and other[0] > other[2]
    assert [label.get_text() for label in ax.get_xticklabels()] == ["a", "b"]


def test_a_small_gram_matrix_shows_its_numbers():
    ax = mv.plot_gram(lambda A, B: (A - B.T) ** 2, [[0], [1], [2]])
    assert "".join(text.get_text() for text in ax.texts) == "014101410"


@pytest.mark.parametrize("model", [mv.OneVsRest(mv.SVM()), SVC(kernel="linear")])
def test_recall_and_confusion_match_scikit_learn(model):
    X, y = mv.load_dataset("masking")
    predicted = model.fit(X, y).predict(X)
    heights = [bar.get_height() for bar in mv.plot_recall(model, X, y).patches]
    assert heights == approx(recall_score(y, predicted, average=None))
    counts = [int(text.get_text()) for text in mv.plot_confusion(model, X, y).texts]
    assert counts == confusion_matrix(y, predicted).ravel().tolist()
