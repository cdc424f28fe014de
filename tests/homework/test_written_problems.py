"""What each written problem, its model answer and its guide claim of a student's own numbers."""

from itertools import combinations
from math import comb

import numpy as np
import pytest

import mlviz as mv
from tests.homework.students import SETS, cells_of, model, value_names


def hw1(m):
    assert np.ptp(m["accuracies"][2:]) < 0.03  # from C = 0.01 up
    assert m["mean_losses"][-1] > 1.5 * min(m["mean_losses"])
    assert np.all(np.diff(m["confidences"]) > 0)
    assert np.mean(m["posteriors"][m["is_wrong"]].max(axis=1) > 0.9) > 1 / 3
    assert m["confidences"][0] < 0.2


def hw2(m):
    assert min(m["bounded_counts"]) > 20 and max(m["reversed_shares"]) < 2 / 3
    assert m["found_by_slack"][-1] <= max(m["found_by_slack"][1:4])


def hw3(m):
    assert m["rejected_by_votes"][1] < min(1 / 3, m["rejected_by_sign"][1])
    assert m["rejected_by_sign"][1] < 0.8


def hw4(m):
    assert m["with_all_products"][-1] < m["with_one_feature"][-1] - 0.3
    assert m["svm"].score(m["train"], m["y_train"]) == 1
    assert (m["lift"](m["train"]).shape, comb(m["train"].shape[1] + 2, 2)) == ((60, 19), 190)


def hw5(m):
    plain, shifted = m["as_given"]
    assert m["scrambled"][0] == plain > shifted + 0.05
    assert m["with_copies"][1] - shifted > 0.9 * (plain - shifted)


def hw6(m):
    assert m["sum_errors"][1] < m["gaussian_errors"][1] / 2
    fit = mv.KernelLeastSquares(mv.GaussianKernel(0.25), ridge=0.1).fit(m["t_train"], m["y_train"])
    assert abs(fit.predict(m["t_after"][-40:])).max() < 0.01 < m["y_after"][-40:].mean()


@pytest.mark.system
@pytest.mark.parametrize("name", SETS)
def test_the_claims_hold_for_many_ids_whose_answers_differ(name):
    models = [model(name, f"2026{number:04}") for number in range(12)]
    for student in models:
        globals()[name](student)
    for value in value_names("\n".join(cell["source"] for cell in cells_of(name))):
        same = [np.array_equal(a[value], b[value]) for a, b in combinations(models, 2)]
        assert np.mean(same) < 0.1, value
