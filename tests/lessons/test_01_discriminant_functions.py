import numpy as np
import pytest
from scipy.stats import norm

from tests.lessons.running import figure_at, reading, run, set_controls


def winners(figure, names):
    """The class at each point of a grid, at the figure's settings."""
    values = [figure.controls[name].value for name in ("bias", "direction", "offset")]
    grid = np.stack(np.meshgrid(*[np.linspace(-2.99, 3, 60)] * 2), axis=-1)
    return names["linear_scores"](grid, *names["three_scores"](*values)).argmax(axis=-1)


def only_the_scores_rose(figure, names):
    regions, score, at = winners(figure, names), reading(figure, "score"), reading(figure, "x₁ =")
    figure.reset()
    return (regions == winners(figure, names)).all() and (at, score - 5) == (
        reading(figure, "x₁ ="),
        reading(figure, "score"),
    )


def is_a_strip(figure, names):
    regions = winners(figure, names)
    return (regions == regions[0]).all() and regions[0, [0, 30, -1]].tolist() == [0, 2, 1]


PRESETS = {
    "Add 5 to all": only_the_scores_rose,
    "A strip": is_a_strip,
    "Never wins": lambda f, names: 2 not in winners(f, names),
    "Equal priors": lambda f, _: (
        reading(f, "boundary") == 0 and reading(f, "by posterior") == reading(f, "by likelihood")
    ),
    "A rare class": lambda f, _: (
        reading(f, "boundary") == 1.10
        and reading(f, "x = 1)") < 0.5
        and reading(f, "by likelihood") > 2 * reading(f, "by posterior")
    ),
    "Two boundaries": lambda f, _: reading(f, "boundary") < -1 < reading(f, ", "),
    "Chinstrap island": lambda f, _: "h(x) = Chinstrap" in f.text,
    "Hardly any": lambda f, _: "h(x) = Adelie" in f.text and reading(f, "accuracy") < 0.9,
}

WRONG = {
    "predict": lambda X, W, b: np.array([max(W @ x + b) for x in X]),
    "posterior": lambda likelihoods, priors: priors * likelihoods,
    "standardise": lambda X: (X - np.mean(X, axis=0)) / np.std(X, axis=0),
    "meeting_point": lambda W, b: np.linalg.solve(np.diff(W, axis=0), np.diff(b)),
}


def test_the_hidden_crossing_becomes_a_boundary_on_a_lower_cut():
    assert "x₁ = 0.00" not in figure_at("01", 0).text
    assert "x₁ = 0.00" in figure_at("01", 0, cut=-1).text


def test_the_strip_vanishes_as_its_bias_turns_negative():
    for bias in (0.1, -0.1):
        figure = figure_at("01", 0, direction=-90, bias=bias)
        assert (2 in winners(figure, run("01").names)) == (bias > 0)


@pytest.mark.parametrize("prior", [0.05, 0.3, 0.5, 0.95])
def test_the_boundary_and_the_error_rate_are_the_exact_ones(prior):
    figure, edge = figure_at("01", 1, prior=prior), np.log((1 - prior) / prior) / 2
    errors = (1 - prior) * norm.sf(edge, -1) + prior * norm.cdf(edge, 1)
    assert reading(figure, "boundary") == pytest.approx(edge, abs=0.0051)
    assert reading(figure, "by posterior") == pytest.approx(errors, abs=0.0051)


def test_unscaled_penguins_are_split_by_mass_alone():
    names = run("01").names
    scores, X = names["fit_gaussians"](names["birds"].X, names["shares"]), names["birds"].X
    h, mass = scores(X).argmax(axis=1), X[:, 1]
    assert set(h) == {0, 2} and mass[h == 0].max() < mass[h == 2].min()


def test_the_average_bird_has_only_negative_scores():
    figure = figure_at("01", 2)
    assert "h(x) = Adelie" in figure.text
    figure.points = [[0.0, 0.0]], ["probe"]
    assert all(reading(figure, name) < 0 for name in ("Adelie", "Chinstrap", "Gentoo"))


def test_the_chinstrap_prior_leaves_the_other_boundary_and_costs_accuracy_at_both_ends():
    figure = figure_at("01", 2)
    accuracy, lead = (
        reading(figure, "accuracy"),
        reading(figure, "Adelie") - reading(figure, "Gentoo"),
    )
    for prior in (0.02, 0.98):
        set_controls(figure, prior=prior)
        assert reading(figure, "accuracy") < accuracy - 0.05
        assert reading(figure, "Adelie") - reading(figure, "Gentoo") == pytest.approx(
            lead, abs=0.02
        )
