"""Time two things in turns, so that a busy machine slows both alike."""

from time import perf_counter

import numpy as np

missed = []


def seconds(work):
    start = perf_counter()
    work()
    return perf_counter() - start


def race(*works, repeats=5):
    """The median time of each. Slow work is not repeated once it has taken a second."""
    times = [[] for _ in works]
    for _ in range(repeats):
        for work, own in zip(works, times, strict=True):
            if sum(own) < 1:
                own.append(seconds(work))
    return np.array([np.median(own) for own in times])


def report(work, value, detail="", at_least=None, at_most=None):
    target = f"≥ {at_least}" if at_least else f"≤ {at_most}" if at_most else ""
    if (at_least and value < at_least) or (at_most and value > at_most):
        missed.append(work)
        target += " MISSED"
    print(f"| {work} | {value:.3g} | {target} | {detail} |", flush=True)


def ms(ours, theirs):
    return f"{1000 * ours:,.1f} ms against {1000 * theirs:,.1f} ms"
