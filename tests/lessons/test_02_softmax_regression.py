import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

import mlviz as mv
from tests.lessons.running import figure_at, reading, run, set_controls


def same_accuracy(figure, names):
    return reading(figure, "accuracy") == round(names["model"].score(names["X"], names["y"]), 3)


def excess(figure):
    return reading(figure, "J =") - reading(figure, "lowest J")


def has_levelled_off(figure, _):
    size = reading(figure, "‖² =")
    return size - reading(set_controls(figure, C=100), "‖² =") < 0.05


PRESETS = {
    "Times 10": lambda f, names: same_accuracy(f, names) and reading(f, "top p") > 0.98,
    "A tenth": lambda f, names: same_accuracy(f, names) and reading(f, "top p") < 0.45,
    "Too timid": lambda f, _: reading(f, "uphill") == 0 and excess(f) > 10,
    "About right": lambda f, _: reading(f, "uphill") == 0 and excess(f) < 0.01,
    "Too bold": lambda f, _: reading(f, "uphill") > 10,
    "Unsure": lambda f, _: reading(f, "errors") == 0 and reading(f, "top p") < 0.5,
    "Certain": lambda f, _: reading(f, "errors") == 0 and reading(f, "top p") > 0.999,
    "Not separable": lambda f, names: reading(f, "errors") == 3 and has_levelled_off(f, names),
    "Doubt remains": lambda f, _: 0.4 < reading(f, "p(versicolor)") < 0.6,
    "Squeezed middle": lambda f, _: reading(f, "errors") > 20,
}


def halves_nothing(W, Phi, y):
    loss, nudges = run("02").names["loss"], 1e-5 * np.eye(W.size).reshape(-1, *W.shape)
    return np.reshape([loss(W + e, Phi, y) - loss(W - e, Phi, y) for e in nudges], W.shape) / 1e-5


WRONG = {
    "safe_softmax": lambda f: np.exp(f - np.max(f)) / np.exp(f - np.max(f)).sum(axis=1)[:, None],
    "numeric_gradient": halves_nothing,
    "logistic": lambda X, W, b: 1 / (1 + np.exp(X @ (W[1] - W[0]) + b[1] - b[0])),
    "recover_weights": lambda X, y, p, C: (np.eye(3)[y] - p).T @ X,
}


def test_confidence_matches_accuracy_near_the_fitted_scale_and_is_total_far_away():
    figure = figure_at("02", 0)
    assert abs(reading(figure, "top p") - reading(figure, "accuracy")) < 0.05
    figure.points = [[4.0, 3.7]], ["probe"]
    assert reading(figure, figure.text.split("\n")[2].split("p =")[0]) > 0.99


def test_one_step_gets_most_points_right_and_later_steps_grow_the_weights():
    assert reading(figure_at("02", 1), "errors") < 90 / 4
    assert (np.diff(np.linalg.norm(run("02").names["descent"](0.01)[0], axis=(1, 2))) > 0).all()


def test_the_loss_curve_stays_in_its_panel():
    assert max(run("02").names["descent"](10**e)[1].max() for e in np.arange(-1, -0.69, 0.05)) < 270


def test_the_second_derivative_is_the_variance_of_the_rates():
    names, rng = run("02").names, np.random.default_rng(0)
    (W, direction), Phi, y = rng.normal(size=(2, 3, 3)), names["Phi"], names["y"]
    p, r = names["softmax"](Phi @ W.T), Phi @ direction.T
    J = [names["loss"](W + t * direction, Phi, y) for t in (-1e-3, 0, 1e-3)]
    variances = (p * r**2).sum(axis=1) - (p * r).sum(axis=1) ** 2
    assert np.diff(J, 2)[0] / 1e-6 == pytest.approx(variances.sum(), rel=1e-4)


def test_on_separable_data_the_weights_grow_with_c_and_there_are_no_errors():
    figure, sizes = figure_at("02", 2), []
    for C in np.geomspace(0.01, 1000, 11):
        assert reading(set_controls(figure, C=C), "errors") == 0
        sizes.append(reading(figure, "‖² ="))
    assert (np.diff(sizes) > 0.2).all()


def test_a_narrow_gap_needs_large_weights_and_an_overlap_small_ones():
    X, y = run("02").names["X_apart"], run("02").names["y_apart"]
    sizes = []
    for t in np.linspace(0, 1, 21):
        moved = np.vstack([(1 - t) * X[0] + t * X[y == 1].mean(axis=0), X[1:]])
        sizes.append(np.linalg.norm(mv.SoftmaxRegression(1000).fit(moved, y).coef_))
    assert max(sizes) > 1.5 * max(sizes[0], sizes[-1])


def test_only_the_setosa_boundary_keeps_sharpening():
    iris = run("02").names["iris"]
    before, after = (
        np.linalg.norm(np.diff(mv.SoftmaxRegression(C).fit(*iris).coef_, axis=0), axis=1)
        for C in (1e3, 1e6)
    )
    assert after[0] > 1.5 * before[0] and after[1] < 1.05 * before[1]


def test_scikit_learn_matches_two_classes_at_twice_the_c():
    X, y, pair = (run("02").names[name] for name in ("X", "y", "pair"))
    theirs = LogisticRegression(C=2 * pair.C, tol=1e-10).fit(X[y < 2], y[y < 2])
    assert np.allclose(theirs.predict_proba(X), pair.predict_proba(X), atol=1e-5)
