import cvxpy as cp
import numpy as np

import mlviz as mv
from tests.lessons.running import figure_at, reading, run, set_controls

SEEDS = range(20)


def recalls(figure):
    """A row for each of OvR, OvO, WW and softmax, and a column for each class."""
    return np.array([line.split()[:3] for line in figure.text.splitlines()[-4:]], dtype=float)


def only_ovr_loses_the_second_class(figure, _=None):
    return recalls(figure)[0, 1] < 0.5 and recalls(figure)[1:, 1].min() > 0.7


def one_vs_one_ties(figure, names):
    X, y = names["DATA"][figure.controls["data"].value][0]
    return mv.OneVsOne(mv.SVM(figure.controls["C"].value)).fit(X, y).is_tie([[0, 0]]).all()


PRESETS = {
    "Right, yet paying": lambda f, _: (
        reading(f, "predicted") == 0 and 0.5 < reading(f, "total slack") < 1.5
    ),
    "Where all meet": lambda f, _: reading(f, "total slack") == 4,
    "Behind both": lambda f, _: max(reading(f, "over 1:"), reading(f, "over 2:")) < -1,
    "Rare class": lambda f, _: (
        recalls(f)[[0, 3], 2].max() < 0.4 and 0.6 < recalls(f)[[1, 2], 2].min() < 0.85
    ),
    "Weights cure it": lambda f, _: recalls(f).min() > 0.9,
    "Masked": only_ovr_loses_the_second_class,
    "Tied": one_vs_one_ties,
    "Chinstraps": only_ovr_loses_the_second_class,
    "Wines": lambda f, _: np.ptp(recalls(f), axis=0).max() < 0.1,
}

WRONG = {
    "total_slack": lambda f, y: sum(
        max(0, 2 - row[own] + score) for row, own in zip(f, y, strict=True) for score in row
    ),
    "weights_from": lambda alpha, X, y: (X.T @ alpha).T,
    "as_joint": lambda w, b, J: (np.outer([-1, 1], w), b * np.array([-1, 1]), J),
    "crammer_singer": lambda X, y, C: mv.WestonWatkinsSVM(C, solver="cvxpy").fit(X, y).objective_,
}


def test_the_free_wedge_grows_with_C():
    names = run("07").names
    places = np.random.default_rng(0).uniform(-5, 5, (2000, 2))
    for k in range(3):
        fits = (mv.WestonWatkinsSVM(C).fit(names["X"], names["y"]) for C in (0.1, 1))
        paid = [names["hinges"](ww.scores(places), np.full(2000, k)).any(axis=1) for ww in fits]
        assert paid[1].sum() < paid[0].sum()


def test_the_gap_is_the_sum_that_the_lesson_says_away_from_the_optimum():
    X, C, own, ww = (run("07").names[name] for name in ("X", "C", "own", "ww"))
    rng = np.random.default_rng(0)
    W, alpha = rng.normal(size=(3, 2)), 0.7 * ww.alpha_
    f = X @ W.T + rng.normal(size=3)
    lead = (own * f).sum(axis=1, keepdims=True) - f
    xi = (np.maximum(0, 2 - lead) + rng.uniform(size=f.shape)) * (1 - own)
    B = own * alpha.sum(axis=1, keepdims=True) - alpha
    J, D = np.sum(W**2) / 2 + C * xi.sum(), 2 * alpha.sum() - np.trace(B.T @ X @ X.T @ B) / 2
    terms = np.sum((W - B.T @ X) ** 2) / 2 + np.sum(alpha * (lead - 2 + xi) + (C - alpha) * xi)
    assert np.isclose(J - D, terms)


def test_a_lead_of_1_at_C_is_a_lead_of_2_at_twice_C():
    X, y, C = (run("07").names[name] for name in ("X", "y", "C"))
    W, b = cp.Variable((3, 2)), cp.Variable(3)
    pairs = [(k, rival) for k in range(3) for rival in range(3) if rival != k]
    slack = sum(cp.sum(cp.pos(1 - X[y == k] @ (W[k] - W[r]) - b[k] + b[r])) for k, r in pairs)
    cp.Problem(cp.Minimize(cp.sum_squares(W) / 2 + C * slack)).solve(solver=cp.CLARABEL)
    assert np.allclose(2 * W.value, mv.WestonWatkinsSVM(2 * C).fit(X, y).coef_, atol=1e-4)


def test_the_things_to_try_in_the_comparison():
    assert recalls(figure_at("07", 1, rare_size=2))[:, 2].max() < 0.15
    assert only_ovr_loses_the_second_class(figure_at("07", 1, data="iris"))
    figure = figure_at("07", 1, data="wine", rare_size=40)
    assert recalls(figure)[:, 2].argmin() == 1
    assert recalls(set_controls(figure, rare_size=20))[:, 2].max() == 0
    assert recalls(set_controls(figure, class_weights=True))[:, 2].min() > 0.7


def test_the_comparison_holds_over_seeds():
    names = run("07").names

    def trial(name, k, C, weights=False):
        models, held_out = names["four_methods"](C, weights).values(), names["DATA"][name][1]
        samples = [mv.load_dataset(name, seed=seed) for seed in SEEDS]
        return np.array(
            [[names["recall"](m.fit(*s), *held_out)[k] for s in samples] for m in models]
        )

    masked, rare = trial("masking", 1, 1), trial("imbalance", 2, 0.1)
    weighted = trial("imbalance", 2, 0.1, weights=True)
    assert (masked[1:] > masked[0] + 0.15).all()
    assert (rare[1:3] > rare[0] + 0.15).all() and (weighted > rare + 0.1).all()
    assert abs(rare[1].mean() - rare[2].mean()) < 0.05 and weighted.mean(axis=1).min() > 0.85
    assert (trial("imbalance", 2, 1).mean(axis=1) > rare.mean(axis=1) + 0.1).all()


def test_crammer_singer_differs_on_the_sepals_only():
    names = run("07").names
    for (problem, cost), differs in zip(names["worst_cases"], [True, False], strict=True):
        X, y, C = problem
        ww = mv.WestonWatkinsSVM(C).fit(X, y)
        pays_twice = (names["hinges"](ww.scores(X), y) > 1e-6).all(axis=1, where=np.eye(3)[y] == 0)
        assert pays_twice.any() == differs
        assert cost < 0.99 * ww.objective_ if differs else np.isclose(cost, ww.objective_)
