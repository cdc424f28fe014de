import numpy as np

import mlviz as mv
from tests.lessons.running import figure_at, reading, run, set_controls


def only_the_slack_grows(figure, names):
    first_margin = 1 - names["svm"].slack_.max()
    return reading(figure, "y f =") < first_margin - 0.3 < -0.3 and reading(figure, "α/C") == 1


def support_vectors(figure):
    return reading(figure, "free") + reading(figure, "bounded")


PRESETS = {
    "Right price": lambda f, _: reading(f, "gap") == 0 and reading(f, "floor") == 0.5,
    "Idle wall": lambda f, _: reading(f, "gap") == 0 and f.controls["alpha"].value == 0,
    "Pushed further": only_the_slack_grows,
    "Nearly all push": lambda f, _: support_vectors(f) >= 27,
    "Few push": lambda f, _: support_vectors(f) <= 6,
    "Nothing moves": lambda f, _: (
        reading(f, "points") < 15 and reading(f, "w moved") == reading(f, "b moved") == 0
    ),
    "None is free": lambda f, _: (
        reading(f, "free") == reading(f, "w moved") == 0 and reading(f, "b moved") > 0.02
    ),
    "Many birds push": lambda f, _: support_vectors(f) > 219 / 2,
    "A dozen birds decide": lambda f, _: support_vectors(f) == 12,
}

WRONG = {
    "dual_value": lambda alpha, X, y: alpha.sum() - alpha @ X @ X.T @ alpha / 2,
    "recover_b": lambda alpha, X, y, C: np.mean((y - X @ X.T @ (alpha * y))[alpha > 0]),
    "broken_condition": lambda alpha, y, yf, C: (
        "box"
        if ((alpha < 0) | (alpha > C)).any()
        else "balance"
        if abs(alpha @ y) > 1e-6
        else "none"
    ),
    "squared_slack_dual": lambda X, y, C: mv.SVM(C).fit(X, y).alpha_,
}


def test_dropping_the_other_points_never_moves_w():
    figure = run("04").figures[2]
    for C in np.geomspace(0.01, 1000, 26):
        set_controls(figure, C=C, only_support_vectors=True)
        assert reading(figure, "w moved") == 0
        assert reading(figure, "b moved") == 0 or reading(figure, "free") == 0


def test_most_bounded_penguins_are_classified_correctly():
    figure = figure_at("04", 3)
    assert reading(figure, "misclassified") < reading(figure, "bounded") / 2
    assert reading(figure, "free") in (2, 3)
