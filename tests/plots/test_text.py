import warnings

import numpy as np
import pytest
from matplotlib.text import Text

import mlviz as mv
from mlviz.plots import text

X, index = mv.load_dataset("blobs", n=10)
PLOTS = [
    lambda model, y: mv.plot_points(X, y, features=y[[0, -1]]),
    lambda model, y: mv.plot_regions(mv.OneVsOne(model).fit(X, y), X, y, machines=True),
    lambda model, y: mv.plot_probabilities(mv.SoftmaxRegression().fit(X, y), X, y),
    lambda model, y: mv.plot_margin(model, X, y),
    lambda model, y: mv.plot_kkt(model, X, y),
    lambda model, y: mv.plot_gram(model.kernel, X, y),
    lambda model, y: mv.plot_recall(model, X, y),
    lambda model, y: mv.plot_confusion(model, X, y),
]


def drawn_texts(plot, labels):
    y = np.array(labels)[(index > 0) * 1]
    figure = plot(mv.SVM().fit(X, y), y).figure
    figure.canvas.draw()
    return [each for each in figure.findobj(Text) if each.get_text() in labels]


@pytest.mark.parametrize("plot", PLOTS)
@pytest.mark.parametrize(
    "labels", [("$$", "$5_$10"), ("_other", "<b>x</b>"), (r"\alpha$\nope$", "_")]
)
def test_labels_show_as_typed(plot, labels):
    found = drawn_texts(plot, labels)
    assert {each.get_text() for each in found} == set(labels)
    assert not any(each.get_parse_math() for each in found)


@pytest.mark.parametrize("plot", PLOTS)
def test_korean_labels_use_an_installed_font(plot):
    if not (font := text.fallback_font("합")):
        pytest.skip("No Korean font. Install Nanum Gothic or Noto Sans CJK.")
    with warnings.catch_warnings(action="error"):
        found = drawn_texts(plot, ("합격", "불합격"))
    assert {tuple(each.get_fontfamily()) for each in found} == {("DejaVu Sans", font)}


def test_one_hint_when_no_font_has_the_letters(monkeypatch):
    monkeypatch.setattr(text, "fallback_font", lambda letter: None)
    text.hint_at_fonts.cache_clear()
    with warnings.catch_warnings(record=True, action="always") as caught:
        for plot in PLOTS:
            drawn_texts(plot, ("합격", "불합격"))
    assert len(caught) == 1 and "Nanum Gothic" in str(caught[0].message)
