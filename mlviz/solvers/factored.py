"""The dual with Q = Z Zᵀ: r explicit features, at a cost of n r² for each Newton step.

Here w is an unknown of its own. Summing w = Zᵀα would cancel most of its digits when C or
the features are large.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.linalg import qr
from scipy.linalg.lapack import dpotrf, dpotrs, dtrtrs

from mlviz.common import Indices, Matrix, Vector
from mlviz.solvers.dual import EPSILON, Dual, NewtonStep


@dataclass
class Factored(Dual):
    A: Matrix  # [Z, E], so that the margins are A v, with v = (w, b)

    @property
    def width(self) -> int:
        return int(self.A.shape[1])

    def __post_init__(self) -> None:
        self.rank: int = self.A.shape[1] - self.E.shape[1]
        self.J = np.diag(np.arange(self.width) < self.rank) * 1.0  # the identity on w

    def margins(self, alpha: Vector, v: Vector) -> Vector:
        return np.asarray(self.A.dot(v))

    def rounding(self, alpha: Vector, v: Vector) -> Vector:
        return np.abs(self.A) @ np.abs(EPSILON * v)

    def imbalance(self, alpha: Vector, v: Vector) -> Vector:
        # (Zᵀα − w, Eᵀα)
        imbalance: Vector = alpha.dot(self.A)
        imbalance[: self.rank] -= v[: self.rank]
        return imbalance

    def squared_norms(self, alpha: Vector, v: Vector) -> tuple[float, float]:
        w, Z_alpha = v[: self.rank], (alpha @ self.A)[: self.rank]
        return float(w @ w), float(Z_alpha @ Z_alpha)

    def diagonal(self) -> Vector:
        Z = self.A[:, : self.rank]
        return np.asarray(np.einsum("pj,pj->p", Z, Z))

    def take(self, rows: Indices) -> Self:
        return replace(self, E=self.E[rows], C=self.C[rows], A=self.A[rows])

    def newton(self, D: Vector, pinned: Matrix | None = None) -> NewtonStep:
        # Eliminate dα = (r − A dv) / D. What is left is (AᵀD⁻¹A + J) dv = AᵀD⁻¹r + imbalance.
        weight, root_J = D**-0.5, self.J.copy()
        B = self.A * weight[:, None]
        if pinned is not None:
            root_J[self.rank :, self.rank :] = pinned * weight.max(initial=1)
        H = B.T.dot(B) + (root_J if pinned is None else root_J.T @ root_J)
        R, failed = dpotrf(H)

        def by_cholesky(r: Vector, imbalance: Vector) -> tuple[Vector, Vector]:
            dv = dpotrs(R, (r * weight).dot(B) + imbalance)[0]  # dot is faster than @
            return (r - self.A.dot(dv)) / D, dv

        if not failed and (R.diagonal() ** 2 > 1e-11 * H.diagonal()).all():
            return by_cholesky

        # Forming H squared the condition number, and lost J. QR is slower, but does not.
        U, R = qr(np.vstack([B, root_J]), mode="economic", overwrite_a=True, check_finite=False)
        U = U[: len(D)]

        def by_qr(r: Vector, imbalance: Vector) -> tuple[Vector, Vector]:
            R_dv = (r * weight) @ U + dtrtrs(R, imbalance, trans=1)[0]
            return (r * weight - U @ R_dv) * weight, dtrtrs(R, R_dv)[0]

        return by_qr
