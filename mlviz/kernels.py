"""Kernels. `kernel(A, B)` is the matrix of κ(a, b), for each row a of A and each row b of B."""

from dataclasses import KW_ONLY, dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import eigh, eigvalsh
from scipy.linalg.lapack import dpotrf
from scipy.spatial.distance import cdist

from mlviz import arguments
from mlviz.common import Kernel, Matrix


def both(A: ArrayLike, B: ArrayLike) -> tuple[Matrix, Matrix]:
    A = arguments.points(A, name="A")
    return A, arguments.points(B, A.shape[1], name="B")


@dataclass(frozen=True)
class LinearKernel:
    """κ(x, z) = x·z"""

    def __call__(self, A: ArrayLike, B: ArrayLike) -> Matrix:
        A, B = both(A, B)
        return np.asarray(A @ B.T)


@dataclass(frozen=True)
class PolynomialKernel:
    """κ(x, z) = (x·z + c)^P. With c < 0 it would not be a kernel."""

    P: int = 2
    _: KW_ONLY
    c: float = 1.0

    def __post_init__(self) -> None:
        arguments.whole_number("P", self.P, 1, 100)
        arguments.number("c", self.c, zero=True)

    def __call__(self, A: ArrayLike, B: ArrayLike) -> Matrix:
        base = LinearKernel()(A, B)
        base += self.c
        G = base.copy()
        for _ in range(int(self.P) - 1):  # many times faster than **
            G *= base
        return G


@dataclass(frozen=True)
class GaussianKernel:
    """κ(x, z) = exp(−‖x − z‖² / (2σ²))"""

    sigma: float = 1.0

    def __post_init__(self) -> None:
        if not 1e-150 < arguments.number("sigma", self.sigma) < 1e150:
            raise ValueError(f"sigma is {self.sigma}, whose square overflows. Try sigma=1.0.")

    @classmethod
    def from_gamma(cls, gamma: float) -> Self:
        """The same kernel, written as exp(−γ‖x − z‖²)."""
        return cls((2 * arguments.number("gamma", gamma)) ** -0.5)

    def __call__(self, A: ArrayLike, B: ArrayLike) -> Matrix:
        # cdist subtracts before it squares, so points far from the origin lose no digits.
        G: Matrix = cdist(*both(A, B), "sqeuclidean")
        G *= -0.5 / float(self.sigma) ** 2
        return np.exp(G, out=G)


def evaluate(kernel: Kernel, A: Matrix, B: Matrix) -> Matrix:
    """`kernel(A, B)` in a new array, with a clear error if it is not a finite matrix."""
    contract = (
        "A kernel is called as kernel(A, B), with a point in each row of A and B, "
        "and returns a matrix of shape (len(A), len(B))."
    )
    if not callable(kernel) or isinstance(kernel, type):
        raise ValueError(f"kernel is {kernel!r}. Pass a function, or say GaussianKernel(1.0).")
    try:
        with np.errstate(all="ignore"):
            G = np.asarray(kernel(A.copy(), B.copy()))
    except (TypeError, ValueError, IndexError) as error:
        raise ValueError(f"The kernel failed: {error}. {contract}") from error
    if G.shape != (len(A), len(B)) or G.dtype.kind not in "biuf":
        raise ValueError(f"The kernel returned {G.dtype} of shape {G.shape}. {contract}")
    if G.dtype == np.float16:
        raise ValueError("The kernel returned float16: too few digits. Compute it in float64.")
    if not np.isfinite(G).all():
        raise ValueError("The kernel returned NaN or inf. Check it, and scale the features.")
    digits = G.dtype if G.dtype == np.float32 else float
    return G.astype(digits, order="C", copy=not is_built_in(kernel))


def is_built_in(kernel: Kernel) -> bool:
    return type(kernel) in (LinearKernel, PolynomialKernel, GaussianKernel)


def gram(kernel: Kernel, X: Matrix) -> Matrix:
    """The Gram matrix of X. A user's own function has to meet Mercer's condition on it."""
    G = evaluate(kernel, X, X)
    if is_built_in(kernel):
        return G
    refusal = "This is not a kernel: a Gram matrix must be symmetric positive semi-definite"
    remedy = "Lesson 10 shows how to test a kernel, and how to build a valid one."
    is_float32, G = G.dtype == np.float32, G.astype(float, copy=False)
    rounding = (4e-6 if is_float32 else 1e-12) * len(G) * np.abs(G).max() + 1e-300
    i, j = divmod(int((G - G.T).argmax()), len(G))
    if G[i, j] - G[j, i] > rounding:
        raise ValueError(
            f"{refusal}, but G[{i}, {j}] = {G[i, j]:.6g} and G[{j}, {i}] = {G[j, i]:.6g}. {remedy}"
        )
    # Cholesky fails at the first n for which n points have a negative eigenvalue.
    shifted = G.copy()
    shifted.flat[:: len(G) + 1] += rounding
    if n := dpotrf(shifted.T, overwrite_a=True)[1]:
        n = min(len(G), max(n, 500))
        lowest = eigvalsh(G[:n, :n], subset_by_index=(0, 0))[0]
        raise ValueError(
            f"{refusal}, but that of {n} of these points has the eigenvalue {lowest:.3g}. {remedy}"
        )
    if is_float32:  # the solvers need a convex problem, so drop the eigenvalues that are noise
        del shifted
        g, U = eigh(G.T, overwrite_a=True, driver="evd")
        U *= np.sqrt(g * (g > max(1e-7 * g[-1], -2 * g[0])))
        return np.asarray(U @ U.T)
    return G
