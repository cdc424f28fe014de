import numpy as np
import pytest

import mlviz as mv
from tests.lessons.running import figure_at, reading, run, set_controls


def errs(figure, _):
    return reading(figure, "errors") >= 3


PRESETS = {
    "Flat": lambda f, _: errs(f, _) and f.controls["lift"].value == 0,
    "Only tilted": lambda f, _: errs(f, _) and reading(f, "crossings") <= 1,
    "Wrong bend": errs,
    "On the floor": lambda f, _: reading(f, "plane") == 40,
    "Tilted plane": lambda f, _: f.controls["slope"].value > 0.5 and reading(f, "plane") > 0,
    "Digits, degree 5": lambda f, _: "159.9 GB\nG takes 25.3 MB" in f.text,
    "A million points": lambda f, _: "80.0 MB\nG takes 8.0 TB\nsmaller: Φ" in f.text,
}

WRONG = {
    "cubic_features": lambda x: np.array([1, 3 * x, 3 * x**2, x**3]),
    "circle_of": lambda w, b: (-w[0] / 2 / w[2], -w[1] / 2 / w[2], (-b / w[2]) ** 0.5),
    "squared_distance_to_mean": lambda kernel, Z, X: (
        np.diag(kernel(Z, Z))
        - 2 * kernel(Z, [X.mean(axis=0)])[:, 0]
        + kernel([X.mean(axis=0)], [X.mean(axis=0)])[0, 0]
    ),
}


def test_a_small_lift_of_either_good_height_separates_the_line():
    figure = figure_at("08", 0)
    for height in ("x²", "|x|"):
        set_controls(figure, height=height, lift=0.3)
        assert (reading(figure, "errors"), reading(figure, "crossings")) == (0, 2)


def test_a_parabola_cannot_follow_four_changes_of_class():
    figure = figure_at("08", 0)
    X, y = figure.points
    X[0] = 0.0
    figure.points = X, y
    assert reading(figure, "errors") > 0


def test_only_a_narrow_range_of_planes_separates_the_rings():
    figure = figure_at("08", 1)
    assert reading(figure, "plane") == 0
    for height in (0.7, 1.6):
        assert reading(set_controls(figure, height=height), "plane") > 0


def test_the_tables_are_equal_where_there_are_as_many_points_as_features():
    figure = figure_at("08", 2)
    assert "neither" in set_controls(figure, N=10_626).text
    set_controls(figure, d=64, P=2, N=1797)
    assert 1 < reading(figure, "Φ takes") / reading(figure, "G takes") < 1.25


@pytest.mark.parametrize(("name", "own"), [("rings", "bowl"), ("xor", "saddle")])
def test_the_lifts_work_on_other_samples_and_a_linear_map_does_not(name, own):
    names = run("08").names
    maps = [names[own], names["quadratic"], lambda X: X @ names["A"].T]
    samples = [mv.load_dataset(name, n=40, seed=seed) for seed in range(20)]
    accuracy = [np.mean([mv.SVM().fit(f(X), y).score(f(X), y) for X, y in samples]) for f in maps]
    assert min(accuracy[:2]) > 0.98 and accuracy[2] < 0.76


def test_the_lift_finds_versicolor_but_not_the_twins():
    names = run("08").names
    X, kind = names["iris"].X, names["kind"]
    wrong = names["curved"].predict(names["quadratic"](X)) != kind
    assert wrong[names["twins"]].any() and wrong.sum() <= 8
    assert names["flat"].score(X, kind) < 0.75
    assert len(np.unique(X[names["twins"]], axis=0)) == 1
