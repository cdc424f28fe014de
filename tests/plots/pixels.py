import numpy as np
from matplotlib.colors import to_rgb

from mlviz.plots.style import COLOURS


def colours_at(ax, points):
    """The colours on the screen at these data coordinates."""
    ax.figure.canvas.draw()
    image = np.asarray(ax.figure.canvas.buffer_rgba())[::-1, :, :3] / 255
    columns, rows = ax.transData.transform(points).astype(int).T
    return image[rows, columns]


def classes_at(ax, points):
    """The class whose region colour shows at each point, or −1 where a mark covers it."""
    tints = 1 - 0.25 * (1 - np.array([to_rgb(colour) for colour in COLOURS]))
    distance = np.abs(colours_at(ax, points)[:, None] - tints).max(axis=2)
    return np.where(distance.min(axis=1) < 0.006, distance.argmin(axis=1), -1)


def legend_of(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def marked(ax, label):
    (artist,) = [a for a in [*ax.lines, *ax.patches] if str(a.get_label()).startswith(label)]
    return artist


def vertices(line):
    return line.get_xydata()[~np.isnan(line.get_xydata()[:, 0])]
