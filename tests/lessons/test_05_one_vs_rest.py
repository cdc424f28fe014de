import numpy as np

import mlviz as mv
from tests.lessons.running import figure_at, reading, run, set_controls

SEEDS = range(20)


def class_2_is_unclaimed(figure, _):
    X, y = figure.points
    return (mv.OneVsRest(mv.SVM()).fit(X, y).scores(X)[:, 2] < 0).all()


def is_asleep(figure):
    return reading(figure, "‖w‖") == reading(figure, "its own") == 0


PRESETS = {
    "Argmax decides": lambda f, _: reading(f, "undecided") == 0 < reading(f, "no claim"),
    "Class 2 in between": class_2_is_unclaimed,
    "Ten points": lambda f, _: reading(f, "class 2:") < 0.3 and reading(f, "accuracy") > 0.95,
    "Vanished": lambda f, _: reading(f, "class 2:") == reading(f, "its region") == 0,
    "Weights restore it": lambda f, _: reading(f, "class 2:") > 0.8 and reading(f, "region") > 25,
    "Large C is no help": lambda f, _: is_asleep(f) and reading(f, "class 1:") < 0.5,
    "Weights hide it": lambda f, _: reading(f, "class 1:") > 0.6 and 50 < reading(f, "rest") < 70,
    "Out of the row": lambda f, _: reading(f, "its own") > 55 and reading(f, "rest") < 5,
    "Virginica pays": lambda f, _: reading(f, "virginica") == 0 and reading(f, "rest") == 25,
    "Chinstraps lost": lambda f, _: is_asleep(f) and reading(f, "Chinstrap") < 0.5,
    "Chinstraps found": lambda f, _: (
        reading(f, "Chinstrap") > 0.8 and reading(f, "Adelie") == reading(f, "Gentoo") == 1
    ),
}

WRONG = {
    "sign_rule": lambda f: np.array([row.argmax() if (row > 0).any() else -1 for row in f]),
    "balanced_accuracy": lambda y, h: np.sum(y == h) / len(y),
    "penalties": lambda y, k, C: np.array([C * len(y) / (3 * np.sum(y == own)) for own in y]),
    "gives_up": lambda X, y, k: X[y != k].min() < X[y == k].mean() < X[y != k].max(),
}


def test_one_dragged_point_moves_two_machines():
    X, y, before = (run("05").names[name] for name in ("X", "y", "ovr"))
    moved = np.vstack([X[:-1], [2, -1]])
    after = mv.OneVsRest(mv.SVM()).fit(moved, y)
    for k in (1, 2):
        assert np.linalg.norm(after.estimators_[k].coef_ - before.estimators_[k].coef_) > 0.05


def test_the_accuracy_hides_the_shrinking_class():
    figure, lengths = figure_at("05", 1), {}
    first = reading(figure, "accuracy")
    for size in (100, 60, 30, 20, 10, 5, 3):
        assert reading(set_controls(figure, rare_size=size), "accuracy") > 0.9
        lengths[size] = reading(figure, "‖w‖")
    assert reading(figure, "accuracy") >= first
    assert lengths[30] > 0.7 * lengths[100] > 4 * lengths[10]


def test_a_larger_C_helps_the_rare_class_less_than_weights():
    settings = [{}, {"C": 1}, {"class_weights": True}]
    plain, larger, weighted = (
        reading(figure_at("05", 1, rare_size=10, **each), "class 2:") for each in settings
    )
    assert plain + 0.1 < larger < weighted - 0.1


def test_imbalance_and_its_cure_hold_for_every_seed():
    names = run("05").names
    for seed in SEEDS:
        X, y = mv.load_dataset("imbalance", seed=seed)
        plain, weighted = (names["one_vs_rest"](0.1, on).fit(X, y) for on in (False, True))
        assert names["recall"](plain, names["X_new"], names["y_new"])[2] < 0.4
        assert names["recall"](weighted, names["X_new"], names["y_new"])[2] > 0.75
        R = np.linalg.norm(X[:, None] - X, axis=2).max()
        assert np.linalg.norm(plain.estimators_[2].coef_) <= 0.1 * 10 * R
        assert (
            np.mean(plain.scores(X[y == 2])[:, 2] > 0) < 0.5
        )  # most of its own class goes unclaimed


def test_the_middle_machine_gives_up_for_every_seed_and_C():
    for seed in SEEDS:
        X, y = mv.load_dataset("masking", seed=seed)
        for C in (0.01, 1, 1000):
            assert np.allclose(mv.SVM(C).fit(X, y == 1).decision_function(X), -1, atol=1e-5)


def test_lifting_the_middle_class_wakes_its_machine():
    assert is_asleep(figure_at("05", 2, lift=0.6))
    assert reading(figure_at("05", 2, lift=0.7), "its own") > 10


def test_argmax_hides_the_versicolor_machine():
    figure = figure_at("05", 3)
    assert reading(figure, "its own") == reading(figure, "rest") == 0
    assert reading(figure, "versicolor") < 0.5
    set_controls(figure, C=100)
    assert min(reading(figure, name) for name in ("setosa", "versicolor", "virginica")) > 0.9
    assert reading(figure, "its own") <= 15
