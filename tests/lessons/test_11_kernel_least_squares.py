import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge

import mlviz as mv
from tests.lessons.running import figure_at, reading, run, set_controls

LAST_FRAME = 52


def blew_up(figure):
    return "blown up" in figure.text and 50 < reading(figure, "loss") < 100


def gap_miss(figure):
    return reading(figure, "gap")


PRESETS = {
    "From zero": lambda f, _: reading(f, "step") == 0,
    "Gaussian": lambda f, _: "α only" in f.text and reading(f, "loss") < 0.8,
    "Too large a step": lambda f, _: blew_up(f) and reading(f, "differ by") == 0,
    "Just inside": lambda f, _: -1 < reading(f, "factor") < -0.9 and not blew_up(f),
    "Just outside": lambda f, _: -1.1 < reading(f, "factor") < -1 and blew_up(f),
    "Narrow kernel": lambda f, _: reading(f, "bound") == 0.413,
    "One outlier": lambda f, _: reading(f, "|α|") > 10 and reading(f, "≠ 0") == 20,
    "Through every point": lambda f, _: reading(f, "residual") < 0.002,
    "Too stiff": lambda f, _: reading(f, "residual") > 0.7,
    "Centred": lambda f, _: gap_miss(f) < 1 and abs(reading(f, "1995") - 356) < 0.5,
    "Trend only": lambda f, _: 2 < gap_miss(f) < 5,
}

WRONG = {
    "one_step": lambda alpha, G, y, eta: alpha - eta * G.T @ (G @ alpha - y),
    "step_bound": lambda G, ridge: 2 / np.linalg.norm(G, 2),
    "fit_and_predict": lambda kernel, X, y, X_new, ridge: (
        kernel(X_new, X) @ np.linalg.inv(kernel(X, X) + ridge * np.eye(len(y))) @ y
    ),
    "left_out_residuals": lambda G, y, ridge: (
        y - G @ np.linalg.solve(G + ridge * np.eye(len(y)), y)
    ),
}


def test_the_two_descents_agree_at_every_degree():
    figure, losses = figure_at("11", 0, frame=LAST_FRAME), {}
    assert reading(figure, "step") == 3000
    for P in range(1, 9):
        assert reading(set_controls(figure, P=P), "differ by") == 0
        losses[P] = reading(figure, "loss")
    assert 6.5 < losses[3] < 7
    assert reading(set_controls(figure, P=7, fraction=0.98), "loss") < 1.7


def test_the_bound_moves_with_sigma():
    figure = figure_at("11", 1)
    assert reading(figure, "bound") == 0.135
    assert reading(set_controls(figure, sigma=0.05, frame=2), "bound") > 1.95
    assert reading(figure, "loss") < 0.001
    assert reading(set_controls(figure, sigma=5, frame=LAST_FRAME), "loss") > 5


def test_just_outside_the_bound_one_factor_fails_and_the_model_warns():
    X, y = mv.load_dataset("sine")
    g = np.linalg.eigvalsh(mv.GaussianKernel(1.0)(X, X))
    assert np.sum(1 - 1.02 * 2 / g.max() * g < -1) == 1
    with pytest.warns(mv.ConvergenceWarning, match="largest safe step.*0.13"):
        mv.KernelLeastSquares(steps=100, eta=0.3).fit(X, y)


def test_just_inside_the_bound_the_swing_dies_away():
    figure = figure_at("11", 1)
    figure.apply_preset("Just inside")
    assert reading(figure, "loss") > 3
    assert reading(set_controls(figure, frame=LAST_FRAME), "loss") < 0.6


def test_the_curve_follows_a_dragged_point_whose_pull_has_no_limit():
    figure, pulls = figure_at("11", 2), []
    X, y = figure.points
    for height in (0.5, 1.5, 2.5):
        y[7] = height
        figure.points = X, y
        pulls.append(reading(figure, "|α|"))
    assert np.diff(pulls).min() > 4


def test_passing_through_every_point_misses_the_true_curve_by_more():
    figure = figure_at("11", 2)
    before = reading(figure, "sin 2x")
    figure.apply_preset("Through every point")
    assert reading(figure, "sin 2x") > 1.2 * before


def test_stopping_early_helps_on_other_samples_too():
    X_new, y_new = mv.load_dataset("sine", n=400, seed=100)

    def score(steps, seed):
        model = mv.KernelLeastSquares(mv.GaussianKernel(0.3), steps=steps, eta=0.1)
        return model.fit(*mv.load_dataset("sine", seed=seed)).score(X_new, y_new)

    assert all(score(10, seed) > score(None, seed) for seed in range(20))


def test_the_direct_solution_is_scikit_learns():
    names = run("11").names
    theirs = KernelRidge(alpha=0.1, kernel="rbf", gamma=2).fit(names["X"], names["y"])
    assert np.allclose(names["alpha"], theirs.dual_coef_)


def test_uncentred_co2_sags_in_the_gap_and_under_the_ridge():
    figure = figure_at("11", 3)
    assert gap_miss(figure) > 30 and reading(figure, "1995") == 0
    names = run("11").names
    seen = ~names["hidden"]
    assert (names["predict_ppm"](names["date"][seen], 0.158, 1.0, False) < names["ppm"][seen]).all()
