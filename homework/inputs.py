"""Random arguments that several hidden tests share."""

import numpy as np


def classes(rng: np.random.Generator, K: int) -> tuple[np.ndarray, np.ndarray]:
    """Overlapping classes 0 to K − 1, of unequal sizes, shuffled, with correlated features."""
    d = int(rng.integers(2, 5))
    y = rng.permutation(np.repeat(np.arange(K), rng.integers(8, 20, K)))
    mixing = np.eye(d) + np.triu(rng.normal(0, 0.5, (d, d)), 1)
    return (rng.normal(0, 0.7, (K, d))[y] + rng.normal(size=(len(y), d))) @ mixing, y


def two_classes(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """The same, with the labels ±1."""
    X, y = classes(rng, 2)
    return X, 2 * y - 1


def grams(rng: np.random.Generator, features: int = 30) -> tuple[np.ndarray, np.ndarray]:
    """The Gram matrix of some training points, and the kernel between new points and those."""
    Phi = rng.normal(0.3, 1, (rng.integers(8, 16), features)) / np.sqrt(features)
    Phi_new = rng.normal(0.5, 1, (rng.integers(3, 7), features)) / np.sqrt(features)
    return Phi @ Phi.T, Phi_new @ Phi.T
