import gc
import warnings
import weakref
from io import BytesIO

import ipywidgets as widgets
import nbformat
import numpy as np
import pytest
from matplotlib.artist import Artist
from nbclient import NotebookClient
from PIL import Image
from pytest import approx

import mlviz as mv

X, y = mv.load_dataset("blobs", n=5)


def margin(ax, X, y, C=1.0):
    mv.plot_margin(mv.SVM(C).fit(X, y), X, y, ax)
    return f"{len(X)} points, C = {C:g}"


def echo(ax, **values):
    return values


def mouse(figure, **event):
    figure._on_mouse(None, {"panel": 0, **event})


def place_of(figure, row):
    x, y = np.frombuffer(figure._canvas.handles["panels"][0]["xy"], "<f4").reshape(-1, 2)[row]
    return {"x": float(x), "y": float(y)}


def test_the_courses_sliders_and_other_controls():
    own = widgets.Play(2, min=0, max=9)
    figure = mv.explore(
        echo, C=1, sigma=0.5, P=3, k=(0, 4), name=["a", "b"], on=True, step=own, c=widgets.fixed(7)
    )
    assert figure.text == str(dict(C=1.0, sigma=0.5, P=3, k=2, name="a", on=True, step=2, c=7))
    C, sigma, P = (figure.controls[name] for name in ("C", "sigma", "P"))
    assert 10 ** np.array([C.min, C.max, sigma.min, sigma.max]) == approx([0.01, 1000, 0.05, 5])
    assert (P.min, P.max, sigma.description) == (1, 8, "σ") and figure.controls["step"] is own


def test_a_preset_draws_once_and_starts_from_the_first_values():
    calls = []
    figure = mv.explore(
        lambda ax, **v: calls.append(v), C=1, P=2, k=0, presets={"High": dict(C=30, P=8)}
    )
    figure.controls["k"].value = 1
    figure.apply_preset("High")
    figure.reset()
    assert [tuple(call.values()) for call in calls] == [(1, 2, 0), (1, 2, 1), (30, 8, 0), (1, 2, 0)]


def test_dragging_adding_removing_and_reset():
    before, figure = X.copy(), mv.explore(margin, (X, y))
    first, target, box = (
        figure.frame,
        place_of(figure, 7),
        figure._canvas.handles["panels"][0]["box"],
    )
    mouse(figure, kind="move", id=0, **target)
    assert figure.points[0][0] == approx(X[7], abs=1e-5) and figure.frame != first
    mouse(figure, kind="move", id=1, x=5.0, y=5.0)
    assert figure._canvas.handles["panels"][0]["box"] == box
    assert list(place_of(figure, 1).values()) == approx(box[2:])
    figure._view.new_class.value = 1
    mouse(figure, kind="add", **target)
    for _ in range(2):  # the second message is late, and must not hit the neighbour
        mouse(figure, kind="remove", id=2)
    assert figure.points[1].tolist() == [-1] * 4 + [1] * 6
    figure.reset()
    assert figure.frame == first and np.array_equal(X, before)


def test_a_regression_point_moves_in_x_and_y():
    figure = mv.explore(
        lambda ax, X, y: mv.plot_points(X, y, ax), ([[0], [1], [2]], [0.0, 5.0, 1.0])
    )
    mouse(figure, kind="move", id=0, **place_of(figure, 1))
    assert (figure.points[0][0, 0], figure.points[1][0]) == approx((1, 5), abs=1e-5)
    assert figure.text == ""


def test_losing_a_class_shows_the_error_and_recovers():
    figure = mv.explore(margin, (X[4:], y[4:]))
    first, target = figure.frame, place_of(figure, 0)
    with pytest.raises(ValueError, match="one class"):
        mouse(figure, kind="remove", id=0)
    assert "only one class" in figure.text and "only one class" in figure._view.readout.value
    assert figure.frame == first
    mouse(figure, kind="add", **target)
    assert figure.text == "6 points, C = 1"


def test_colours_stay_when_a_class_is_gone():
    colours = []

    def draw(ax, X, y):
        colours.append(mv.plot_points(X, y, ax).lines[-1].get_color())

    mouse(mv.explore(draw, (X[:3], ["a", "b", "c"])), kind="remove", id=0)
    assert colours[0] == colours[1]


def test_errors_and_warnings_show_as_text_and_clear_again():
    def draw(ax, P):
        ax.plot([0, P])
        if P == 2:
            warnings.warn("<b>careful</b>", mv.ConvergenceWarning, stacklevel=1)
        if P == 3:
            ax.set_title("$$")  # fails only while the picture is being rendered
        return f"<i>{1 / (P - 4):.1f}"

    figure = mv.explore(draw, P=1)
    first = figure.frame, figure.text
    figure.controls["P"].value = 2
    assert figure.text == "<i>-0.5\nConvergenceWarning: <b>careful</b>"
    assert "<b>" not in figure._view.readout.value and "<i>" not in figure._view.readout.value
    for P, error in ((3, ValueError), (4, ZeroDivisionError)):
        with pytest.raises(error):
            figure.controls["P"].value = P
        assert figure.text.startswith(error.__name__)
    figure.controls["P"].value = 1
    assert (figure.frame, figure.text) == first


SETTINGS = {
    "nothing": lambda ax: None,
    "limits": lambda ax: ax.set(xlim=(5, -5), ylim=(0, 50), aspect="equal"),
    "texts": lambda ax: (ax.set_title("t", color="red", loc="left"), ax.set_xlabel("x", size=20)),
    "title": lambda ax: ax.set(title="t", xlabel="x"),
    "log": lambda ax: ax.set_yscale("log"),
    "ticks": lambda ax: ax.set_xticks([1, 2], ["a", "b"], rotation=45, color="red"),
    "no ticks": lambda ax: ax.set_yticks([]),
    "categories": lambda ax: ax.bar(["a", "b"], [1, 2], label="bars"),
    "legend": lambda ax: (ax.plot([2, 1], label="line"), ax.legend()),
    "grid": lambda ax: ax.grid(),
    "off": lambda ax: ax.axis("off"),
    "spine": lambda ax: ax.spines["top"].set_visible(False),
    "colour": lambda ax: ax.set_facecolor("yellow"),
    "image": lambda ax: ax.imshow([[1, 2]]),
    "colour bar": lambda ax: ax.figure.colorbar(ax.imshow([[1, 2]])),
    "twin": lambda ax: ax.twinx().plot([5, 1]),
    "inset": lambda ax: ax.inset_axes((0.5, 0.5, 0.3, 0.3)),
    "suptitle": lambda ax: ax.figure.suptitle("all"),
    "margins": lambda ax: ax.margins(0.5),
    "contours": lambda ax: ax.contourf([[1, 2], [3, 4]]),
    "scatter": lambda ax: (ax.scatter([1], [9]), ax.annotate("x", (1, 2)), ax.axhline(3)),
    "gram": lambda ax: mv.plot_gram(mv.LinearKernel(), X, y, ax),
}


@pytest.mark.parametrize("setting", SETTINGS)
def test_the_picture_never_depends_on_the_way_there(setting):
    def draw(ax, name):
        SETTINGS[name](ax)
        ax.plot([1, 2, 4])

    def start_at(name):
        return mv.explore(
            draw,
            name=widgets.Dropdown(options=list(SETTINGS), value=name),
            layout=dict(size=(320, 240)),
        )

    figure, there = start_at("title"), start_at(setting).frame
    first = figure.frame
    figure.controls["name"].value = setting
    assert figure.frame == there
    figure.controls["name"].value = "title"
    assert figure.frame == first


def test_a_cached_background_gives_the_same_pixels_as_a_fresh_one():
    figure = mv.explore(margin, (X, y), C=1.0)
    figure.controls["C"].value = 0.1
    assert figure.frame == mv.explore(margin, (X, y), C=0.1).frame


def test_panels_and_three_d():
    layout = dict(three_d=[1], size=(600, 300))
    figure = mv.explore(lambda ax: [each.name for each in ax], panels=2, layout=layout)
    assert figure.text == "['rectilinear', '3d']"
    assert Image.open(BytesIO(figure.frame)).size == (600, 300)


def test_old_three_d_axes_do_not_wait_for_the_garbage_collector():
    alive = weakref.WeakSet()
    gc.disable()
    try:
        figure = mv.explore(lambda ax, P: alive.add(ax), P=1, layout=dict(three_d=[0]))
        for P in range(2, 9):
            figure.controls["P"].value = P
        assert len(alive) == 1
    finally:
        gc.enable()


def test_save(tmp_path):
    figure = mv.explore(margin, (X, y))
    for name in ("a.png", "a.svg"):
        figure.save(tmp_path / name)
    assert Image.open(tmp_path / "a.png").size == (1280, 960)
    assert "boundary f = 0" in (tmp_path / "a.svg").read_text(encoding="utf-8")
    with pytest.raises(ValueError, match="'png'"):
        figure.save(tmp_path / "a.docx")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (dict(C=1e6), "C is 1000000.0.*FloatLogSlider"),
        (dict(sigma=-1), "sigma must be"),
        (dict(P=9), "P must be"),
        (dict(k=None), "k=None is no control"),
        (dict(panels=0), "panels must be"),
        (dict(layout=dict(width=3)), "'width'.*'size'"),
        (dict(layout=dict(size=(6, 4))), "pixels"),
        (dict(layout=dict(limits=(0, 1))), "limits is"),
        (dict(C=1, presets={"A": dict(c=1)}), "'A'.*'c'.*'C'"),
        (dict(C=1, presets={"A": dict(C=1e9)}), "cannot take"),
        (dict(points=(X, y)), r"def draw\(ax, X, y\)"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(ValueError, match=message):
        mv.explore(echo, **options)


def count(kind):
    gc.collect()
    return sum(isinstance(each, kind) for each in gc.get_objects())


def test_a_thousand_moves_pile_nothing_up():
    figure = mv.explore(margin, (X, y), C=1.0, layout=dict(size=(320, 240)))
    counts = []
    for moves in (20, 1000):
        for C in np.geomspace(0.01, 1000, moves):
            figure.controls["C"].value = C
        counts.append(count(Artist | widgets.Widget))
    assert counts[1] <= counts[0]


def test_a_figure_that_nobody_holds_is_freed():
    before = count(Artist | widgets.Widget)
    for _ in range(5):
        mv.explore(margin, (X, y), C=1.0)
    gc.collect()
    assert count(Artist | widgets.Widget) <= before


def test_a_cell_run_fifty_times_piles_nothing_up_and_other_cells_stay_alive():
    setup = """
import gc, ipywidgets as w, matplotlib.figure, mlviz as mv
def draw(ax, **values): return sorted(values.items())
def count():
    gc.collect()
    return sum(isinstance(o, (w.Widget, matplotlib.figure.Figure)) for o in gc.get_objects())
shared = w.IntSlider()
other = mv.explore(draw, k=shared); other"""
    again = "mv.explore(draw, C=1.0, k=shared, step=w.Play(), layout=dict(size=(240, 240)))"
    last = "assert count() <= early\nshared.value = 3\nprint(other.text, bool(shared.comm))"
    sources = [setup, *[again] * 5, "early = count()", *[again] * 45, last]
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, sources)])
    NotebookClient(notebook, timeout=120).execute()
    assert notebook.cells[-1].outputs[-1].text == "[('k', 3)] True\n"
