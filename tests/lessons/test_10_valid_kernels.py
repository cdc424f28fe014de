import matplotlib.pyplot as plt
import numpy as np
import pytest

import mlviz as mv
from tests.lessons.running import figure_at, reading, run, set_controls


def lowest(figure):
    return reading(figure, "lowest eigenvalue")


PRESETS = {
    "A chain of three": lambda f, _: lowest(f) == -0.414 and "Disproved" in f.text,
    "Gaussian chain": lambda f, _: lowest(f) > 0 and "pass" in f.text,
    "Zero diagonal": lambda f, _: lowest(f) < -1,
    "Negative length": lambda f, _: lowest(f) == -0.414 and reading(f, "” =") == -8,
    "Two summits": lambda f, _: lowest(f) < 0 and reading(f, "summits") == 2,
}

WRONG = {
    "is_gram_matrix": lambda G: (G >= 0).all() and (G == G.T).all(),
    "normalised": lambda G: G / G.diagonal() / G.diagonal()[:, None],
    "overlap": lambda A, B: np.array([[min(sum(a), sum(b)) for b in B] for a in A]),
    "repaired": lambda G: np.where(G < 0, 0, G),
}


def moved(figure, row, to):
    X, y = figure.points
    X[row] = to
    figure.points = X, y
    return figure


def test_dragging_one_point_breaks_the_condition_and_mends_it():
    figure = figure_at("10", 0)
    assert "pass" in figure.text
    assert "Disproved" in moved(figure, 2, (0.8, 0.2)).text
    assert "pass" in moved(figure, 2, (-0.6, -0.9)).text


def test_equal_points_give_the_gaussian_a_zero_eigenvalue():
    figure = figure_at("10", 0)
    figure.apply_preset("Gaussian chain")
    assert lowest(moved(figure, 0, figure.points[0][1])) == 0 and "pass" in figure.text


@pytest.mark.parametrize("name", ["tanh(x·z)", "(x·z − 1)²", "‖x − z‖²"])
def test_one_bad_pair_spoils_every_set_that_holds_it(name):
    kernel = run("10").names["candidates"][name]
    for seed in range(20):
        X = np.vstack([[[1, 0], [2, 0]], np.random.default_rng(seed).uniform(-2, 2, (2, 2))])
        assert np.linalg.eigvalsh(kernel(X, X))[0] < -0.05


def test_the_constraint_hides_a_slightly_negative_eigenvalue():
    figure = figure_at("10", 1, s=0.72)
    assert lowest(figure) < 0 < reading(figure, "” =")
    assert reading(set_controls(figure, s=0.76), "” =") < 0


@pytest.mark.parametrize(("s", "e"), [(0.4, 0), (0.6, 0.6), (1, 0), (0.4, 1.8), (0.9, 1.05)])
def test_the_marked_summit_is_the_one_that_a_search_finds(s, e):
    a0, a2 = np.mgrid[0:4:801j, 0:4:801j].reshape(2, -1)
    c = np.column_stack([a0, -a0 - a2, a2])[a0 + a2 <= 4 + 1e-9]
    length = np.sum(c @ [[1, s, e], [s, 1, s], [e, s, 1]] * c, axis=1)
    best = np.argmax(np.abs(c).sum(axis=1) - length / 2)
    shown = reading(figure_at("10", 1, s=s, e=e), "” =")
    assert shown == pytest.approx(length[best], abs=0.05)


def test_the_plain_function_fits_well_and_works_in_the_plots_of_a_binary_svm():
    names = run("10").names
    assert all(m.score(names["X_held"], names["y_held"]) > 0.95 for m in names["models"].values())
    assert names["curve"].score(names["X_wave"], names["y_wave"]) > 0.9
    X, y = mv.load_dataset("moons", n=20)
    svm = mv.SVM(kernel=names["slow_bump"]).fit(X, y)
    for plot in (mv.plot_margin, mv.plot_kkt):
        plt.close(plot(svm, X, y).figure)


@pytest.mark.parametrize("model", [mv.SVM, mv.WestonWatkinsSVM, mv.KernelLeastSquares])
def test_every_model_refuses_every_failure_with_the_reason(model):
    names = run("10").names
    for kernel in names["candidates"].values():
        with pytest.raises(ValueError, match="no kernel.*eigenvalue -"):
            model(kernel=kernel).fit(names["chain"], [1, -1, 1])
