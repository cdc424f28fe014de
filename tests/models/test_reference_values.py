"""Optima on iris, each of which was solved by two independent routes."""

import json
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import mlviz as mv
from tests.models.oracles import assert_optimal

REFERENCE = json.loads(Path(__file__).with_name("reference-values.json").read_text())
IRIS, SPECIES = mv.load_dataset("iris", standardise=True)
DATA = {
    "iris": (IRIS, SPECIES),
    "iris_binary": (IRIS[50:], SPECIES[50:]),
    "iris_sepal": (IRIS[:, :2], SPECIES),
    "iris_regression": (IRIS[:, :3], mv.load_dataset("iris").X[:, 3]),
}
both_solvers = pytest.mark.parametrize("solver", ["auto", "cvxpy"])


def cases(model):
    chosen = {name: case for name, case in REFERENCE["cases"].items() if case["model"] == model}
    return pytest.mark.parametrize("case", chosen.values(), ids=chosen)


def unpack(case):
    probes = REFERENCE["datasets"][case["dataset"]]["probes_after_preprocessing"]
    return *DATA[case["dataset"]], probes


def kernel_of(case):
    kernel = case["kernel"]
    if kernel["name"] == "poly":
        return mv.PolynomialKernel(kernel["degree"], c=kernel["coef0"])
    return mv.GaussianKernel(kernel["sigma"]) if "sigma" in kernel else mv.LinearKernel()


@both_solvers
@cases("binary_svm")
def test_svm(case, solver):
    X, y, probes = unpack(case)
    svm = mv.SVM(case["C"], kernel=kernel_of(case), solver=solver).fit(X, y)
    assert svm.objective_ == approx(case["objective"], abs=1e-8)
    assert svm.intercept_ == approx(case["intercept"], abs=1e-8)
    assert svm.decision_function(probes) == approx(case["probe_decision"], abs=1e-8)
    assert (len(svm.free_), len(svm.bounded_)) == (case["n_free"], case["n_bounded"])
    assert np.sum(svm.slack_ > 1) == case["train_errors"]
    assert "w" not in case or svm.coef_ == approx(case["w"], abs=1e-8)
    assert_optimal(svm, X, y)


@both_solvers
@cases("weston_watkins")
def test_weston_watkins(case, solver):
    X, y, probes = unpack(case)
    model = mv.WestonWatkinsSVM(case["C"], kernel=kernel_of(case), solver=solver).fit(X, y)
    assert model.objective_ == approx(case["objective"], abs=1e-8)
    assert model.scores(probes) == approx(np.array(case["probe_scores"]), abs=1e-6)
    assert model.intercept_ == approx(case["intercept"], abs=1e-6)
    assert "W" not in case or model.coef_ == approx(np.array(case["W"]), abs=1e-6)
    assert_optimal(model, X, y)


@cases("crammer_singer")
def test_weston_watkins_is_not_crammer_singer(case):
    X, y, probes = unpack(case)
    scores = mv.WestonWatkinsSVM(case["C"]).fit(X, y).scores(probes)
    assert np.abs(scores - case["probe_scores"]).max() > 1


@cases("softmax")
def test_softmax(case):
    X, y, probes = unpack(case)
    model = mv.SoftmaxRegression(1 / case["lam"]).fit(X, y)
    assert model.coef_ == approx(np.array(case["W"]), abs=1e-7)
    assert model.intercept_ == approx(case["intercept"], abs=1e-7)
    assert model.predict_proba(probes) == approx(np.array(case["probe_probabilities"]), abs=1e-8)


@cases("kernel_ridge")
def test_least_squares(case):
    X, y, probes = unpack(case)
    model = mv.KernelLeastSquares(kernel_of(case), ridge=case["lam"]).fit(X, y)
    assert model.predict(probes) == approx(case["probe_prediction"], abs=1e-8)
    assert model.max_eta_ == approx(case["step_bound"])
