"""The dual, handed to cvxpy as the lessons write it."""

import warnings
from importlib import import_module

import numpy as np

from mlviz.solvers.dense import Dense
from mlviz.solvers.dual import Dual, Guess
from mlviz.solvers.factored import Factored


def cvxpy_guess(dual: Dual) -> Guess | None:
    """What Clarabel finds, or None if it gives up."""
    cp = import_module("cvxpy")  # takes a second, so only on request

    # Clarabel's tolerances are absolute, so measure α in a unit that suits it.
    unit = min(dual.C.min(), max(1, 1 / dual.diagonal().mean()))
    alpha = cp.Variable(len(dual.C))
    if isinstance(dual, Factored):
        Z = dual.A[:, : dual.rank]
        w_squared = cp.sum_squares((unit**0.5 * Z.T) @ alpha)
    else:
        assert isinstance(dual, Dense)
        w_squared = cp.quad_form(alpha, cp.psd_wrap(unit * dual.Q))
    constraints = [dual.E.T @ alpha == 0, alpha >= 0, alpha <= dual.C / unit]
    objective = cp.Minimize(w_squared / 2 - dual.m * cp.sum(alpha))
    try:
        with warnings.catch_warnings(action="ignore"):  # the certificate is the judge
            cp.Problem(objective, constraints).solve(
                solver=cp.CLARABEL, tol_gap_abs=1e-12, tol_gap_rel=1e-12, tol_feas=1e-12
            )
    except cp.SolverError:
        return None
    if alpha.value is None:
        return None
    found = np.clip(unit * alpha.value, 1e-300, dual.C)
    b, s, slack = (np.asarray(constraint.dual_value) for constraint in constraints)
    # Of α and its multiplier, the smaller one is the one that stands for 0.
    size = found.max()
    bound = np.where(found < size * s, -1, np.where(dual.C - found < size * slack, 1, 0))
    return Guess(found, np.append(found @ Z if isinstance(dual, Factored) else [], b), bound)
