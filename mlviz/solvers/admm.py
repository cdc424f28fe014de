"""The alternating direction method of multipliers (ADMM), which reuses each factorisation.

It keeps two copies of α, tied by springs of stiffness ρ. One solves the dual without its
bounds, and the other is clipped to [0, C]. Each pass brings the two closer.
The numbers in this file were found by trial. They change the speed, never the solution.
"""

from collections.abc import Iterator

import numpy as np

from mlviz.solvers.dual import Dual, Guess

FACTORISATIONS = 8
PASSES = 8
OVERSHOOT = 1.8


def admm(dual: Dual) -> Iterator[Guess]:
    """A guess whenever the α have nearly settled. On a hard problem there may be none."""
    C, scale = dual.C, dual.diagonal().mean()
    rho = first_rho = 2 * scale / np.minimum(scale * C, 1e4) ** 0.4
    alpha, unclipped, no_imbalance = np.zeros(len(C)), np.zeros(len(C)), np.zeros(dual.width)
    for _ in range(FACTORISATIONS):
        step = dual.newton(rho)
        for passes in range(PASSES):
            if passes == 2:  # by now, the new ρ has taken effect
                earlier_bound = np.sign(unclipped - alpha)
            # What was clipped off is the bounds' push on α. It is the primal's s or ξ, over ρ.
            unbounded, v = step(dual.m + rho * (2 * alpha - unclipped), no_imbalance)
            unclipped += OVERSHOOT * (unbounded - alpha)
            alpha = unclipped.clip(0, C)
        bound = np.sign(unclipped - alpha)
        if np.count_nonzero(bound != earlier_bound) <= 4:
            yield Guess(alpha, v, bound.astype(int))

        # Loosen the springs of the free α and stiffen the others, but keep the push as it is.
        push = rho * (unclipped - alpha)
        rho = np.where(bound == 0, np.minimum(rho, first_rho) / 7, np.maximum(rho, first_rho) * 5)
        unclipped = alpha + push / rho
