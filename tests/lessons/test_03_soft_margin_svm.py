import numpy as np
import pytest

import mlviz as mv
from tests.lessons.running import cells_of, figure_at, reading, run, set_controls

SLIDER = np.geomspace(0.01, 1000, 16)


def tilt(names, units, C):
    """How much bill depth counts against body mass, each per standard deviation."""
    Z, train = names["in_units"][units], names["train"]
    depth, mass = mv.SVM(C).fit(Z[train], names["species"][train]).coef_ * Z.std(axis=0)
    return abs(depth / mass)


PRESETS = {
    "Too thin": lambda f, _: reading(f, "C Σξ") == 0 and reading(f, "your J") == 12.5,
    "Too wide": lambda f, _: (
        reading(f, "C Σξ") > 0.95 * reading(f, "your J") and reading(f, "errors") == 0
    ),
    "Nearly the best": lambda f, _: 0 <= reading(f, "your J") - reading(f, "lowest J") < 0.015,
    "The outlier pays": lambda f, _: reading(f, "width") > 1.8 and reading(f, "errors") == 1,
    "Nearly all pay": lambda f, _: reading(f, "with slack") >= 23 and reading(f, "errors") <= 4,
    "Not separable": lambda f, names: (
        names["hard_margin"](*f.points)[2] == "infeasible" and reading(f, "errors") == 1
    ),
    "Bill ignored": lambda f, names: (
        tilt(names, "m, kg", 1) < 0.01 and reading(f, "held-out") < 0.93
    ),
    "A few birds decide": lambda f, _: reading(f, "support vectors") <= 3,
}

WRONG = {
    "signed_distance": lambda w, b, X: (b + X.dot(w)) / np.sum(w**2),
    "slack_and_errors": lambda f, y: (sum(1 - y * f > 0), sum(1 - y * f > 0)),
    "two_prices": lambda X, y, C_minus, C_plus: (
        mv.SVM(C_plus, class_weight={-1: 1, 1: C_minus / C_plus}).fit(X, y).coef_
    ),
    "equivalent_C": lambda C, s: C * s * s,
}


def test_it_ends_with_the_primal_that_the_next_lesson_quotes():
    primal = next(c.source for c in cells_of("04") if "Lesson 03 ended" in c.source).split("$$")[1]
    assert primal.rstrip(".") in cells_of("03")[-1].source


def test_the_sliders_can_get_near_the_optimum_but_not_under_it():
    figure = figure_at("03", 0)
    bowl = reading(figure, "½‖w‖² =")
    set_controls(figure, angle=30, offset=-0.1)
    assert reading(figure, "errors") == 0 and reading(figure, "½‖w‖² =") == bowl
    set_controls(figure, width=1.8)
    assert reading(figure, "lowest J") < reading(figure, "your J") < 0.7


def test_lowering_C_never_narrows_the_band_or_lowers_the_slack():
    lesson = run("03")
    figure = figure_at("03", 1)
    hard_width = 2 / np.linalg.norm(lesson.names["squeezed"].coef_)
    assert reading(figure, "with slack") == 0
    assert reading(figure, "width") == pytest.approx(hard_width, abs=1e-3)
    path = [
        (reading(set_controls(figure, C=C), "width"), reading(figure, "total slack"))
        for C in SLIDER[::-1]
    ]
    assert (np.diff(path, axis=0) >= 0).all()


def test_points_without_a_ring_and_prices_that_nobody_pays_change_nothing():
    names = run("03").names
    X, y = names["X_near"].copy(), names["y_more"]
    before = mv.SVM(1).fit(X, y)
    X[np.setdiff1d(range(12), before.support_)] -= (0.5, 0.2)
    assert np.allclose(mv.SVM(1).fit(X, y).coef_, before.coef_)
    X[-1] = 1.4, 0.6
    assert np.allclose(mv.SVM(10).fit(X, y).coef_, mv.SVM(1000).fit(X, y).coef_)


def test_on_average_support_vectors_fall_and_the_largest_C_is_not_the_best():
    held_out = mv.load_dataset("blobs", n=2000, seed=99)
    counts, accuracy = [], []
    for C in 10.0 ** np.arange(-3, 3):
        fits = [mv.SVM(C).fit(*mv.load_dataset("blobs", seed=seed)) for seed in range(20)]
        counts.append(np.mean([len(fit.support_) for fit in fits]))
        accuracy.append(np.mean([fit.score(*held_out) for fit in fits]))
    assert counts[0] == 100 and counts[-1] < 10 and (np.diff(counts) < 0).all()
    assert accuracy[-1] < accuracy[2]


def test_small_C_has_the_bias_and_large_C_the_variance():
    names = run("03").names
    low, middle, high = (
        np.degrees([np.arctan2(fit.coef_[1], fit.coef_[0]) for fit in fits]) + 45
        for fits in names["refits"].values()
    )
    assert low.min() > 0 and low.mean() > 2 * abs(middle.mean()) > 2 * abs(high.mean())
    assert high.std() > 1.4 * max(low.std(), middle.std())
    assert max(names["accuracy"], key=names["accuracy"].get) == 0.5


def test_for_the_penguins_units_matter_more_than_C():
    lesson = run("03")
    figure, counts = figure_at("03", 2), []
    for C in SLIDER:
        assert reading(set_controls(figure, C=C), "held-out") > 0.98
        counts.append(reading(figure, "support vectors"))
    assert counts[0] > 20 * counts[-1]
    assert reading(set_controls(figure, units="m, kg"), "held-out") < 0.94
    assert tilt(lesson.names, "m, kg", 1000) < 0.1 * tilt(lesson.names, "standardised", 1000)
    assert reading(set_controls(figure, units="mm, kg", C=1), "held-out") > 0.98


def test_dividing_C_by_the_square_undoes_a_common_scale():
    X, y = mv.load_dataset("blobs")
    scaled = mv.SVM(1 / 10**2).fit(10 * X, y)
    assert np.allclose(scaled.decision_function(10 * X), mv.SVM(1).fit(X, y).decision_function(X))
