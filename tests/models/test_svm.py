import warnings

import numpy as np
import pytest
from pytest import approx
from sklearn.svm import SVC

import mlviz as mv
from tests.models.oracles import KERNELS, assert_optimal, column

SPLIT, MIXED = [-1, -1, 1, 1], [-1, 1, -1, 1]
MOONS = mv.load_dataset("moons", n=(60, 25), standardise=True)
both_solvers = pytest.mark.parametrize("solver", ["auto", "cvxpy"])
both_models = pytest.mark.parametrize("Model", [mv.SVM, mv.WestonWatkinsSVM])
each_kernel = pytest.mark.parametrize("kernel", KERNELS, ids=repr)
LIBSVM = [
    {"kernel": "linear"},
    {"kernel": "poly", "degree": 2, "coef0": 1, "gamma": 1},
    {"gamma": 0.5 / 0.7**2},
]


@pytest.mark.parametrize("class_weight", [None, "balanced", {1: 4}])
@pytest.mark.parametrize(("kernel", "options"), list(zip(KERNELS, LIBSVM, strict=True)))
def test_matches_libsvm(kernel, options, class_weight):
    ours = mv.SVM(2, kernel=kernel, class_weight=class_weight).fit(*MOONS)
    theirs = SVC(C=2, tol=1e-9, class_weight=class_weight, **options).fit(*MOONS)
    assert ours.decision_function(MOONS.X) == approx(theirs.decision_function(MOONS.X), abs=1e-3)
    assert ours.support_.tolist() == sorted(theirs.support_)


@both_solvers
@each_kernel
@pytest.mark.parametrize("C", [0.01, 1, 100])
def test_weston_watkins_on_two_classes_is_the_svm(kernel, C, solver):
    svm, joint = (
        M(C, kernel=kernel, solver=solver).fit(*MOONS) for M in (mv.SVM, mv.WestonWatkinsSVM)
    )
    assert joint.decision_function(MOONS.X) == approx(svm.decision_function(MOONS.X), abs=1e-6)
    assert joint.objective_ == approx(2 * svm.objective_)


@both_solvers
def test_weston_watkins_with_class_weights(solver):
    X, y = mv.load_dataset("imbalance", n=(20, 20, 4))
    model = mv.WestonWatkinsSVM(0.1, class_weight={2: 5}, solver=solver).fit(X, y)
    assert_optimal(model, X, y, weights=np.where(y == 2, 5, 1))


@pytest.mark.parametrize("unit", [1, 1e3, 1e6])
def test_large_features_with_large_C(unit):
    svm = mv.SVM(1000).fit(unit * column(1, 2, 3, 4), MIXED)
    assert (svm.coef_[0], svm.intercept_) == approx((1 / (1.5 * unit), -5 / 3))


@both_solvers
@pytest.mark.parametrize("start", [20240100, 1.7e12])
def test_dates_as_features(start, solver):
    X = start + column(1, 2, 4, 5)
    svm = mv.SVM(10, solver=solver).fit(X, SPLIT)
    assert (svm.coef_[0], svm.intercept_) == approx((1, -start - 3), rel=1e-12)
    assert svm.decision_function(X) == approx([-2, -1, 1, 2])


@pytest.mark.parametrize("name", ["penguins", "wine"])
@pytest.mark.parametrize("C", [0.01, 1, 1000])
def test_unscaled_real_data_are_certified(name, C):
    assert mv.WestonWatkinsSVM(C).fit(*mv.load_dataset(name)).duality_gap_ < 1e-6


@both_solvers
@pytest.mark.parametrize("scale", [10, 1000])
@pytest.mark.parametrize("kernel", [mv.PolynomialKernel(8), lambda A, B: (A @ B.T + 1) ** 8])
def test_a_huge_kernel_gives_the_right_fit_or_a_warning(kernel, scale, solver):
    X, y = mv.load_dataset("moons", standardise=True)
    with warnings.catch_warnings(record=True, action="always") as caught:
        svm = mv.SVM(kernel=kernel, solver=solver).fit(scale * X, y)
    if caught:
        assert [w.category for w in caught] == [mv.ConvergenceWarning]
        assert "Scale the features" in str(caught[0].message)
    else:
        # Larger features make every w cheaper, so the optimum cannot be above the unscaled one.
        hinge = np.maximum(0, 1 - y * svm.decision_function(scale * X)).sum()
        assert hinge <= svm.objective_ * (1 + 1e-6) <= mv.SVM(kernel=kernel).fit(X, y).objective_


def test_a_kernel_that_loses_its_digits_is_not_certified():
    with pytest.warns(mv.ConvergenceWarning, match="Scale the features"):
        mv.SVM(10, kernel=lambda A, B: A @ B.T).fit(2e9 + column(1, 2, 4, 5), SPLIT)


@both_solvers
@both_models
def test_without_a_free_vector_b_is_the_middle(Model, solver):
    model = Model(0.01, solver=solver).fit(column(0, 1, 3, 8), SPLIT)
    assert model.decision_function(column(0, 1)) == approx([-0.4, -0.3])


@both_solvers
@both_models
@pytest.mark.parametrize("C", [np.inf, 1e10, 1e300])
@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_hard_margin(unit, C, Model, solver):
    if C < 1 / unit**2:  # not a hard margin at this scale
        C = np.inf
    X = unit * column(1, 2, 4, 5)
    model = Model(C, solver=solver).fit(X, SPLIT)
    assert model.decision_function(X) == approx([-2, -1, 1, 2])
    assert model.support_.tolist() == [1, 2]


def test_hard_margin_with_a_kernel():
    X, y = mv.load_dataset("moons", n=30)
    assert_optimal(mv.SVM(np.inf, kernel=mv.GaussianKernel(0.3)).fit(X, y), X, y)


@both_solvers
@both_models
@pytest.mark.parametrize(
    ("x", "kernel"),
    [((1, 2, 3, 4), KERNELS[0]), ((1, 1, 3, 4), KERNELS[2]), ((0, 0, 0, 0), KERNELS[0])],
)
def test_hard_margin_on_inseparable_data(x, kernel, Model, solver):
    with pytest.raises(ValueError, match="not separable.*finite C"):
        Model(np.inf, kernel=kernel, solver=solver).fit(column(*x), MIXED)


@pytest.mark.parametrize(
    "kernel", [mv.PolynomialKernel(2), mv.PolynomialKernel(6), mv.GaussianKernel(1)]
)
def test_cvxpy_accepts_a_singular_gram_matrix(kernel):
    X = np.linspace(-3, 3, 60)[:, None]
    y = np.sin(2 * X[:, 0]) > 0
    assert_optimal(mv.SVM(kernel=kernel, solver="cvxpy").fit(X, y), X, y)


@both_solvers
@both_models
@each_kernel
@pytest.mark.parametrize(
    ("x", "y"),
    [
        ((0, 0, 1, 1), SPLIT),
        ((0, 0, 1, 1), MIXED),
        ((5, 5, 5, 5), [0, 0, 0, 1]),
        ((0, 1, 2, 3), [0, 1, 0, 0]),
    ],
)
def test_duplicates_and_lone_points(x, y, kernel, Model, solver):
    assert_optimal(Model(kernel=kernel, solver=solver).fit(column(*x), y), column(*x), y)


def test_xor_by_hand():
    X, y = np.array([[1, 1], [-1, -1], [1, -1], [-1, 1]]), SPLIT
    svm = mv.SVM(kernel=mv.PolynomialKernel(2)).fit(X, y)
    assert svm.alpha_ == approx(np.full(4, 1 / 8))
    assert svm.decision_function([[2, 3]]) == approx([-6])
    assert not hasattr(svm, "coef_")


@pytest.mark.parametrize("kernel", [mv.GaussianKernel(0.02), mv.GaussianKernel(0.5)])
@pytest.mark.parametrize("C", [0.01, 10])
def test_a_problem_that_is_solved_in_parts(kernel, C):
    X, y = mv.load_dataset("moons", n=450, standardise=True)
    assert_optimal(mv.SVM(C, kernel=kernel).fit(X, y), X, y)


BILLS = {"features": ["bill length", "bill depth"]}
LESSON_DATA = [
    (name, {}) for name in ("blobs", "moons", "rings", "xor", "pinwheel", "masking", "iris")
]
LESSON_DATA += [
    ("imbalance", {}),
    ("penguins", BILLS | {"classes": ["Adelie", "Chinstrap"]}),
    ("iris", {"features": ["petal length", "petal width"]}),
    ("iris", {"features": ["sepal length", "sepal width"]}),
]


@pytest.mark.parametrize(("name", "options"), LESSON_DATA)
def test_the_sliders_whole_range_is_certified(name, options):
    X, y = mv.load_dataset(name, standardise=True, **options)
    Model = mv.SVM if len(set(y)) == 2 else mv.WestonWatkinsSVM
    kernels = [mv.LinearKernel(), *map(mv.PolynomialKernel, range(1, 9))]
    for kernel in kernels + [*map(mv.GaussianKernel, np.geomspace(0.05, 5, 7))]:
        for C in np.geomspace(0.01, 1000, 6):
            assert Model(C, kernel=kernel).fit(X, y).duality_gap_ <= 1e-6
