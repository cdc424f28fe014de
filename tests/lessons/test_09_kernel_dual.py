import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import factorial

import mlviz as mv
from tests.lessons.running import figure_at, reading, run, set_controls


def fitted(figure):
    """The Gaussian SVM that a figure is showing."""
    C, sigma = (figure.controls[name].value for name in ("C", "sigma"))
    return mv.SVM(C, kernel=mv.GaussianKernel(sigma)).fit(*figure.points)


def accuracies(figure):
    return reading(figure, "training accuracy"), reading(figure, "held-out accuracy")


def both_methods(figure):
    """A row for each method, with its training and held-out accuracy."""
    return np.array([line.split(",") for line in figure.text.splitlines()[2::2]], dtype=float)


def has_spikes(figure, _):
    between = fitted(figure).predict([[-0.35], [0.2]])
    return reading(figure, "bumps") == 10 and reading(figure, "errors") == 0 and max(between) == -1


def stays_under_zero(figure, _):
    f = fitted(figure).decision_function(np.linspace(-5, 5, 200)[:, None])
    return f.max() < 0 and reading(figure, "tallest") == figure.controls["C"].value


PRESETS = {
    "Spikes": has_spikes,
    "Bumps too low": stays_under_zero,
    "Bumps that cancel": lambda f, _: reading(f, "tallest") > 3 and reading(f, "errors") == 0,
    "Underfit": lambda f, _: max(accuracies(f)) < 0.85,
    "Good fit": lambda f, _: min(accuracies(f)) > 0.94,
    "Overfit": lambda f, _: (
        accuracies(f)[0] == 1 and accuracies(f)[1] < 0.75 and reading(f, "vectors") >= 75
    ),
    "Cubic": lambda f, _: min(accuracies(f)) > 0.93,
    "Lines fail": lambda f, _: both_methods(f).max() < 0.6,
    "Degree 2 is enough": lambda f, _: both_methods(f).min() > 0.95,
    "Islands": lambda f, _: both_methods(f)[:, 0].min() == 1 and both_methods(f)[:, 1].max() < 0.75,
    "No line will do": lambda f, _: accuracies(f)[1] < 0.75,
    "A quadratic will": lambda f, _: accuracies(f)[1] > 0.94,
    "Flowers memorised": lambda f, _: accuracies(f)[0] > 0.98 and accuracies(f)[1] < 0.85,
}

WRONG = {
    "gaussian": lambda A, Z, sigma: np.exp(-((cdist(A, Z) / sigma) ** 2)),
    "kernel_score": lambda kernel, X, y, alpha, b, Z: alpha @ kernel(X, Z) + b,
    "margin_width": lambda kernel, X, y, alpha: (
        2 / (alpha @ (np.outer(y, y) * kernel(X, X)) @ alpha)
    ),
    "memoriser": lambda y: (np.ones_like(y), 0),
}


def test_the_power_series_gives_the_gaussian_kernel():
    x, n = np.linspace(-2, 2, 9)[:, None], np.arange(40)
    features = x**n * np.exp(-(x**2) / 2) / np.sqrt(factorial(n))
    assert np.allclose(features @ features.T, mv.GaussianKernel.from_gamma(1 / 2)(x, x))


def test_wide_bumps_must_be_tall_and_a_stray_point_takes_a_bump_along():
    figure = run("09").figures[0]
    figure.apply_preset("Bumps that cancel")
    assert reading(set_controls(figure, sigma=5), "tallest") > 100
    assert reading(set_controls(figure, C=10), "errors") > 0
    figure.reset()
    X, y = figure.points
    X[5] = 4
    figure.points = X, y
    assert fitted(figure).alpha_[5] > 1 and reading(figure, "errors") == 0
    figure.reset()


def test_sigma_and_C_underfit_and_overfit_on_average():
    names = run("09").names
    samples = [mv.load_dataset("moons", n=40, noise=0.25, seed=seed) for seed in range(20)]

    def held_out(C, kernel):
        fits = (mv.SVM(C, kernel=kernel).fit(*sample) for sample in samples)
        return np.mean([fit.score(names["X_held"], names["y_held"]) for fit in fits])

    good = held_out(1, mv.GaussianKernel(0.5))
    for C, sigma in [(1, 5), (1, 0.05), (1000, 0.05), (1000, 0.5)]:
        assert held_out(C, mv.GaussianKernel(sigma)) < good - 0.03
    assert held_out(1, mv.PolynomialKernel(2)) < held_out(1, mv.PolynomialKernel(3)) - 0.04


def test_what_the_gram_matrix_shows():
    X = run("09").names["X"]
    assert mv.GaussianKernel(5)(X, X).min() > 0.75
    G = mv.GaussianKernel(0.5)(X, X)
    assert min(G[:40, :40].mean(), G[40:, 40:].mean()) > 2 * G[:40, 40:].mean()
    assert (mv.GaussianKernel(0.05)(X, X) - np.eye(80)).mean() < 0.005
    G = mv.PolynomialKernel(8)(X, X)
    assert np.mean(G > 0.1 * G.max()) < 0.02


def test_only_the_overfit_follows_a_stray_point():
    figure = figure_at("09", 1)
    X, y = figure.points
    X[0] = 0.7, -0.7
    figure.points = X, y
    for preset, is_right in [("Good fit", False), ("Overfit", True)]:
        figure.apply_preset(preset)
        assert (fitted(figure).predict(X[:1])[0] == y[0]) == is_right
    figure.reset()


def test_no_C_rescues_a_line():
    _, _, rings, iris = run("09").figures
    rings.apply_preset("Lines fail")
    iris.apply_preset("No line will do")
    for C in np.geomspace(0.01, 1000, 11):
        assert both_methods(set_controls(rings, C=C)).max() < 0.6
        assert abs(accuracies(set_controls(iris, C=C))[1] - 2 / 3) < 0.1


def test_a_high_degree_overfits_the_rings():
    figure = run("09").figures[2]
    figure.apply_preset("Degree 2 is enough")
    before = both_methods(figure)
    change = both_methods(set_controls(figure, P=8)) - before
    assert (change[:, 0] > 0).all() and (change[:, 1] < -0.03).all()


def test_a_strange_flower_gets_the_sign_of_b():
    figure = figure_at("09", 3)
    svm = fitted(figure)
    assert np.isclose(svm.decision_function([[3, -3]])[0], svm.intercept_)
    assert svm.predict([[3, -3]])[0] == "other irises"
