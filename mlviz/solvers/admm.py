"""The alternating direction method of multipliers (ADMM), which reuses each factorisation.

It keeps two copies of α, tied by springs of stiffness ρ. One solves the dual without its
bounds, and the other is clipped to [0, C]. Each pass brings the two closer. What is clipped
off, times ρ, tends to the shortfall m − margin.

The numbers in this file were found by trial. They change the speed, never the optimum.
"""

from collections.abc import Iterator

import numpy as np

from mlviz.common import Indices, Vector
from mlviz.solvers.dense import MAX_DENSE
from mlviz.solvers.dual import Dual, Guess

FACTORISATIONS = 14
PASSES = 8
OVERSHOOT = 1.9


def admm(dual: Dual) -> Iterator[Guess]:
    """A guess whenever the α have nearly settled. On a hard problem there may be none."""
    n, scale = len(dual.C), dual.diagonal().mean()
    rho = first_rho = 3 * scale / np.sqrt(np.minimum(scale * dual.C, 1e4))
    unclipped, bound, near = np.zeros(n), np.zeros(n), np.arange(n)
    for done in range(FACTORISATIONS):
        unclipped, v = passes(dual, near, unclipped, rho)
        alpha = unclipped.clip(0, dual.C)
        earlier_bound, bound = bound, np.sign(unclipped - alpha)
        if np.count_nonzero(bound != earlier_bound) <= 4:
            yield Guess(alpha, v, bound.astype(int))

        # Loosen the springs of the free α and stiffen the others, but keep the shortfalls.
        shortfall = rho * (unclipped - alpha)
        rho = np.where(bound == 0, np.minimum(rho, first_rho) / 10, np.maximum(rho, first_rho) * 2)
        unclipped = alpha + shortfall / rho
        # A point far from its margin will stay on its bound, so it need not be factored.
        distance = np.abs(shortfall)
        near = np.flatnonzero(distance <= max(0.1 * 0.7**done * dual.m, np.sort(distance)[n // 4]))


def admm_from(dual: Dual, guess: Guess) -> Iterator[Guess]:
    """The same from a rough guess, which lets it factor little more than the free α."""
    alpha, v, bound = guess
    rho = first_rho = np.maximum(0.3 / np.sqrt(dual.C), 0.1)
    # At large C an α has far to go, so one that touches a bound on its way must stay loose.
    loosening, floor = (4, 0 * rho) if dual.C.max() > 10 else (10, rho)
    unclipped = alpha + np.abs(bound) * (dual.m - dual.margins(alpha, v)) / rho
    for _ in range(4 * FACTORISATIONS):
        earlier_alpha, alpha = alpha, unclipped.clip(0, dual.C)
        earlier_bound, bound = bound, np.sign(unclipped - alpha).astype(int)
        if np.count_nonzero(bound != earlier_bound) <= 4:
            yield Guess(alpha, v, bound)

        # Thousands of α may be pulled off their bounds at once. All but the strongest must wait.
        leaving = np.flatnonzero((bound != earlier_bound) & (earlier_bound != 0))
        by_pull = leaving[np.argsort(-np.abs(alpha - earlier_alpha)[leaving])]
        waiting = by_pull[min(np.count_nonzero(earlier_bound == 0) // 3 + 50, 1000) :]
        bound[waiting] = earlier_bound[waiting]
        alpha[waiting] = unclipped[waiting] = earlier_alpha[waiting]
        shortfall, free = rho * (unclipped - alpha), bound == 0
        stiffer = np.clip(10 * rho, floor, 100 * first_rho)
        rho = np.where(free, np.minimum(rho, first_rho) / loosening, stiffer)
        size = max(free.sum(), min(int(1.15 * free.sum()) + 100, MAX_DENSE))
        near = np.sort(np.argsort(np.abs(shortfall) - free)[:size])
        unclipped, v = passes(dual, near, alpha + shortfall / rho, rho)


def passes(dual: Dual, near: Indices, unclipped: Vector, rho: Vector) -> tuple[Vector, Vector]:
    """Factor once, and move the `near` α while the others hold still. Also returns v."""
    part = dual.take(near) if len(near) < len(rho) else dual
    near_rho, moving = rho[near], unclipped[near]
    step = part.newton(near_rho)
    held, v = unclipped.clip(0, dual.C), np.zeros(dual.width)
    held[near] = 0
    shortfall, imbalance = dual.m - dual.margins(held, v)[near], dual.imbalance(held, v)
    for _ in range(PASSES):
        clipped = np.minimum(np.maximum(moving, 0), part.C)  # clip, without its overhead
        unbounded, v = step(shortfall + near_rho * (2 * clipped - moving), imbalance)
        moving += OVERSHOOT * (unbounded - clipped)

    # The new margins may pull some of the others off their bounds.
    held[near] = unbounded
    unclipped = held + (dual.m - dual.margins(held, v)) / rho
    unclipped[near] = moving
    return unclipped, v
