"""The optimality conditions and objectives, written again without the package's solvers."""

import cvxpy as cp
import numpy as np
from pytest import approx

import mlviz as mv

KERNELS = [mv.LinearKernel(), mv.PolynomialKernel(2), mv.GaussianKernel(0.7)]
CLASSIFIERS = {
    "svm": lambda **kw: mv.SVM(**kw),
    "weston-watkins": lambda **kw: mv.WestonWatkinsSVM(**kw),
    "softmax": lambda **kw: mv.SoftmaxRegression(**kw),
    "one-vs-rest": lambda **kw: mv.OneVsRest(mv.SVM(**kw)),
    "one-vs-one": lambda **kw: mv.OneVsOne(mv.SVM(**kw)),
}


def data_for(name):
    return mv.load_dataset("moons" if name == "svm" else "pinwheel", n=20)


def column(*values):
    return np.array(values, dtype=float)[:, None]


def assert_optimal(model, X, y, weights=1.0):
    """Feasibility, the KKT step and the gap, from α, b and the kernel alone."""
    G, own = model.kernel(X, X), np.asarray(y)[:, None] == model.classes_
    C = model.C * weights * np.ones(len(X))
    if isinstance(model, mv.SVM):
        sign = np.where(own[:, 1], 1, -1)
        alpha, m, B = model.alpha_, 1, model.alpha_ * sign
        margins = sign * (G @ B + model.intercept_)
    else:
        B = own * model.alpha_.sum(axis=1, keepdims=True) - model.alpha_
        f = G @ B + model.intercept_
        assert not model.alpha_[own].any() and model.intercept_.sum() == approx(0, abs=1e-8)
        alpha, m, margins = model.alpha_[~own], 2, (f[own][:, None] - f)[~own]
        C = np.repeat(C, own.shape[1] - 1)
    assert (alpha >= 0).all() and (alpha <= C).all()
    assert B.sum(axis=0) == approx(0, abs=1e-9 * alpha.sum())
    assert (margins[alpha < C] >= m - 1e-5).all() and (margins[alpha > 0] <= m + 1e-5).all()
    w_squared = np.sum(B * (G @ B))
    slack_cost = 0 if np.isinf(model.C) else C @ np.maximum(0, m - margins)
    assert w_squared / 2 + slack_cost == approx(m * alpha.sum() - w_squared / 2, rel=1e-6)
    assert model.objective_ == approx(w_squared / 2 + slack_cost, rel=1e-6)
    assert 0 <= model.duality_gap_ <= 1e-6


def primal_optimum(model, X, y):
    """The primal in cvxpy, on features taken from the Gram matrix's eigenvectors."""
    values, vectors = np.linalg.eigh(model.kernel(X, X))
    phi = (vectors * np.sqrt(np.abs(values)))[:, values >= 1e-13 * values.max()]
    own = np.asarray(y)[:, None] == model.classes_
    K = 1 if isinstance(model, mv.SVM) else own.shape[1]
    W, b = cp.Variable((phi.shape[1], K)), cp.Variable((1, K))
    f = phi @ W + np.ones((len(X), 1)) @ b
    if K == 1:
        slack = cp.pos(1 - cp.multiply(np.where(own[:, [1]], 1, -1), f))
    else:
        f_own = cp.sum(cp.multiply(own, f), axis=1, keepdims=True) @ np.ones((1, K))
        slack = cp.multiply(~own, cp.pos(2 - f_own + f))
    objective = cp.Minimize(cp.sum_squares(W) / 2 + model.C * cp.sum(slack))
    return cp.Problem(objective).solve(solver=cp.CLARABEL)
