"""One picture, drawn our way and the usual way."""

import matplotlib.pyplot as plt
import numpy as np
from sklearn.svm import SVC

import mlviz as mv

X, y = mv.load_dataset("moons", standardise=True)


def ours(ax, X, y, C, sigma):
    svm = mv.SVM(C, kernel=mv.GaussianKernel(sigma)).fit(X, y)
    mv.plot_margin(svm, X, y, ax=ax)
    return f"{len(svm.support_)} support vectors"


def usual(C, sigma):
    figure, ax = plt.subplots(figsize=(6.4, 4.8), dpi=100)
    svm = SVC(C=C, gamma=0.5 / sigma**2).fit(X, y)
    xs, ys = np.meshgrid(np.linspace(-2.7, 2.7, 100), np.linspace(-2.7, 2.7, 100))
    f = svm.decision_function(np.column_stack([xs.ravel(), ys.ravel()])).reshape(xs.shape)
    ax.contourf(xs, ys, f)
    ax.contour(xs, ys, f, levels=[-1, 0, 1])
    ax.scatter(*X.T, c=y)
    ax.set_title(f"{len(svm.support_)} support vectors")
    return figure
