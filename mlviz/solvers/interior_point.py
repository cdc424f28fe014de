"""Mehrotra's predictor-corrector method: Newton's method on the KKT conditions, from inside.

    margins − m = s − ξ        α s = μ        (C − α) ξ = μ

Each step shrinks μ. At μ = 0 the last two equations are complementary slackness.
"""

from collections.abc import Iterator

import numpy as np

from mlviz.solvers.dual import Dual, Guess

MAX_STEPS = 200
SIGN = np.array([[1.0], [-1.0]])


def interior_point(dual: Dual) -> Iterator[Guess]:
    """Ever better guesses, for as long as the caller wants them."""
    n = len(dual.C)
    alpha, v = dual.C / 2, np.zeros(dual.width)
    # The four positive unknowns are the rows of one array: x = (α, C − α) and z = (s, ξ).
    start = np.clip(dual.C, 1, 3)  # of the values tried for s and ξ, these took the fewest steps
    state = np.array([alpha, alpha, start, start])
    x, z, change = state[:2], state[2:], np.empty_like(state)
    next_guess_at = 3e-4
    for steps in range(1, MAX_STEPS + 1):
        alpha, z_over_x = x[0], z / x
        step = dual.newton(z_over_x[0] + z_over_x[1])
        shortfall, imbalance = dual.m - dual.margins(alpha, v), dual.imbalance(alpha, v)
        products = x * z
        complementarity = products.sum()
        gap = complementarity / alpha.sum()

        # Predictor: aim straight at μ = 0. Changes are relative, so dx/x + dz/z = −1.
        dx = SIGN * step(shortfall, imbalance)[0] / x
        dz, lowest = -1 - dx, dx.min()
        if not np.isfinite(lowest):
            return
        if gap < next_guess_at or steps == MAX_STEPS:
            next_guess_at = gap / 30
            # Of x and z, the one that is shrinking faster is the one that will end at 0.
            bound = np.where(dx.min(axis=0) < -0.5, 2 * dx.argmin(axis=0) - 1, 0)
            yield Guess(np.minimum(alpha, dual.C), v, bound)
            if gap < 1e-16:
                return
        t = 1 / max(1, -lowest, -dz.min())
        second_order = products * dx * dz
        shrinkage = 1 - t + t * t * second_order.sum() / complementarity

        # Corrector: aim at a μ that the predictor showed to be within reach.
        mu = shrinkage**3 * complementarity / (2 * n)
        target = (mu - second_order) / x
        d_alpha, dv = step(shortfall + target[0] - target[1], imbalance)
        change[:2] = SIGN * d_alpha
        change[2:] = target - z - z_over_x * change[:2]
        t = 1 / max(1, -(change / state).min() / 0.995)  # stop short of the boundary
        state += t * change
        v = v + t * dv
