"""The dual of two classes with a Gaussian kernel, whose Gram matrix G is never formed in full."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.linalg.blas import daxpy
from scipy.spatial.distance import cdist

from mlviz.common import Indices, Matrix, Vector
from mlviz.solvers.dense import MAX_DENSE, Dense, KernelDual
from mlviz.solvers.dual import NewtonStep

CACHED_ENTRIES = 40_000_000


@dataclass
class OnDemand(KernelDual):
    X: Matrix
    sigma: float

    def __post_init__(self) -> None:
        X, sigma = self.X, self.sigma  # a cache that held self would outlive the fit
        self.row = lru_cache(CACHED_ENTRIES // len(X))(lambda i: gram(X[i, None], X, sigma)[0])
        self.beta, self.G_beta, self.moved = np.zeros(len(X)), np.zeros(len(X)), 0.0
        self.turn = 1

    def margins(self, alpha: Vector, v: Vector) -> Vector:
        # Qα + Eb = y (Gβ + b), with β = yα. Few β change between calls, so update the last Gβ,
        # but start again before the updates' rounding errors can outgrow those of a new sum.
        y = self.E[:, 0]
        beta = y * alpha
        self.moved += np.abs(beta - self.beta).sum()
        if not self.moved <= 4 * np.abs(beta).sum():
            self.beta[:] = self.G_beta[:] = self.moved = 0
        self.turn = -self.turn  # back and forth, to meet the cached rows before they are dropped
        for i in np.flatnonzero(beta != self.beta)[:: self.turn].tolist():
            daxpy(self.row(i), self.G_beta, a=beta[i] - self.beta[i])
        self.beta = beta
        return np.asarray(y * (self.G_beta + v))

    def diagonal(self) -> Vector:
        return self.E[:, 0] ** 2

    def take(self, rows: Indices) -> Dense:
        if len(rows) > MAX_DENSE:
            raise np.linalg.LinAlgError("Q is too large to factor.")
        (N, d), E = self.X.shape, self.E[rows]
        if d > 10 and N * N <= CACHED_ENTRIES and len(rows):  # then copying beats computing
            Q = np.array([self.row(i)[rows] for i in rows.tolist()])
        else:
            Q = gram(self.X[rows], self.X[rows], self.sigma)
        Q *= E
        Q *= E.T
        return Dense(E, self.m, self.C[rows], Q)

    def newton(self, D: Vector, pinned: Matrix | None = None) -> NewtonStep:
        return self.take(np.arange(len(D))).newton(D, pinned)


def gram(A: Matrix, B: Matrix, sigma: float) -> Matrix:
    G: Matrix = cdist(A, B, "sqeuclidean")
    G *= -0.5 / sigma**2
    return np.exp(np.maximum(G, -60, out=G), out=G)  # the floor avoids slow subnormal numbers
