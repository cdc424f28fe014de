"""From a good guess to the exact solution, with every α that belongs on a bound exactly on it."""

import numpy as np
from scipy.linalg.lapack import dsyev

from mlviz.common import Matrix
from mlviz.solvers.dual import Dual, Guess, Solution


def active_set(dual: Dual, guess: Guess, rounds: int) -> tuple[Solution, bool]:
    """Solve the KKT equations of the free variables, mend the guess of who is free, and repeat.

    Also returns whether all KKT conditions held in the end.
    """
    C, bound, v = dual.C, guess.bound.copy(), guess.v
    alpha = guess.on_bounds(C)
    largest = guess.alpha.max()
    # Duplicate points make the equations singular. This damping picks the nearest solution;
    # where there is none, it gives a long step downhill, which a bound then stops.
    damping = 1e-9 * dual.m / largest
    for _ in range(rounds):
        free = np.flatnonzero(bound == 0)
        step = dual.take(free).newton(np.full(len(free), damping), undetermined(dual.E[free]))
        goal, goal_v, excess = alpha.copy(), v, dual.margins(alpha, v) - dual.m
        for _ in range(2):  # the second pass takes out the damping, and rounding error
            d_alpha, dv = step(-excess[free], dual.imbalance(goal, goal_v))
            goal[free] += d_alpha
            goal_v = goal_v + dv
            excess = dual.margins(goal, goal_v) - dual.m
        del step  # before the next round's: at the size limit, each holds 200 MB

        inside = goal.clip(0, C)
        if (outside := np.flatnonzero(inside != goal)).size:
            reached_at = (inside - alpha)[outside] / (goal - alpha)[outside]
            t = min(1, 3 * reached_at.min())  # near-ties cross together, which saves rounds
            blocked = outside[reached_at <= t]
            bound[blocked] = np.sign(goal[blocked])
            alpha, v = np.clip(alpha + t * (goal - alpha), 0, C), v + t * (goal_v - v)
            alpha[blocked] = inside[blocked]
            continue

        alpha, v = goal, goal_v
        tolerance = 1e-11 + 4 * dual.rounding(alpha, v)
        # α = 0 needs margin ≥ m, and α = C needs margin ≤ m.
        if (violated := bound * excess > tolerance).any():
            bound[violated] = 0
        elif (np.abs(excess) <= tolerance)[free].all():
            return snapped(dual, Solution(alpha, v)), True
    return Solution(alpha, v), False


def undetermined(E_free: Matrix) -> Matrix:
    """The projector on the directions in which b can move without changing a free margin."""
    values, vectors, _ = dsyev(E_free.T @ E_free)  # eigh, without its overhead
    null = vectors[:, values < 1e-6]
    return np.asarray(null @ null.T)


def snapped(dual: Dual, solution: Solution) -> Solution:
    """A free α that only rounding keeps off a bound is not free."""
    alpha, largest = solution.alpha.copy(), solution.alpha.max()
    near = largest * (1e-14 + 1e-10 / (1 + largest * dual.diagonal()))
    at_C = dual.C - alpha < np.minimum(near, 1e-10 * dual.C)
    alpha[alpha < np.minimum(near, 1e-10 * dual.C)] = 0
    alpha[at_C] = dual.C[at_C]
    return Solution(alpha, solution.v)
