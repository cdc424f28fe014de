"""Python's time for a whole frame, beside the usual recipe."""

from functools import partial
from io import BytesIO
from itertools import product

import ipywidgets as widgets
import matplotlib.pyplot as plt
import numpy as np

import mlviz as mv
from tests.benchmarks import recipes
from tests.benchmarks.fits import PENALTIES, SIGMAS
from tests.benchmarks.timing import ms, report, seconds
from tests.lessons.running import NUMBERS, extremes, run, set_controls


def usual_frame(C=1, sigma=0.3):
    figure = recipes.usual(C, sigma)
    figure.savefig(BytesIO(), format="png", bbox_inches="tight")
    plt.close(figure)


def frame():
    figure, times = mv.explore(recipes.ours, (recipes.X, recipes.y), C=2, sigma=1), []
    for _, sigma, C in product(range(5), SIGMAS, PENALTIES):
        set_controls(figure, sigma=sigma)
        times.append(
            [
                seconds(partial(work, C=C))
                for work in (partial(set_controls, figure), partial(usual_frame, sigma=sigma))
            ]
        )
    share = np.median([ours / theirs for ours, theirs in times])
    report(
        "Frame: share of the usual recipe's time",
        share,
        ms(*np.median(times, axis=0)),
        at_most=0.15,
    )


def sweep(control):
    ends = extremes(control)
    if hasattr(control, "min"):
        spacing = np.geomspace if isinstance(control, widgets.FloatLogSlider) else np.linspace
        return [*map(type(control.value), spacing(*ends, 7))]
    return ends


def lessons():
    for number in NUMBERS:
        for k, figure in enumerate(run(number).figures, 1):
            ours, theirs = [], []
            for name, control in figure.controls.items():
                figure.reset()
                theirs += [seconds(usual_frame) for _ in range(2)]
                for value in sweep(control):
                    if value != control.value:
                        ours.append(seconds(partial(set_controls, figure, **{name: value})))
            for step in range(1, 6 if figure.points else 1):
                X, y = figure.points
                X[0] += 0.02 * step
                ours.append(seconds(partial(setattr, figure, "points", (X, y))))
                theirs.append(seconds(usual_frame))
            medians = np.median(ours), np.median(theirs)
            detail = f"{ms(*medians)}; slowest {1000 * max(ours):.0f} ms"
            report(
                f"Lesson {number}, figure {k}: share", medians[0] / medians[1], detail, at_most=1
            )
