from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.multiclass import OneVsOneClassifier, OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from traitlets import Bunch

import mlviz as mv
from tests.lessons.running import cells_of, execute, figure_at, reading, run, set_controls


def overfit(figure):
    return reading(figure, "on fitted rows") - reading(figure, "cross-validated")


def chosen(figure, names):
    return {names["names"][figure.controls[axis].value] for axis in ("across", "up")}


PRESETS = {
    "Memorised": lambda f, _: reading(f, "on fitted rows") == 1 and overfit(f) > 0.2,
    "Too stiff": lambda f, _: reading(f, "on fitted rows") < 0.85 and abs(overfit(f)) < 0.03,
    "Islands": lambda f, _: reading(f, "fitted") == 1 and reading(f, "held out") < 0.92,
    "A weak pair": lambda f, names: (
        chosen(f, names) == {"body mass (g)", "bill depth (mm)"} and reading(f, "held out") < 0.75
    ),
    "One feature": lambda f, names: len(chosen(f, names)) == 1,
}


def counts_each_pair_once(y, predicted, K):
    counts = np.zeros((K, K))
    counts[y, predicted] += 1
    return counts


def best_plain_score(models, X, y, fold):
    pipelines = (make_pipeline(StandardScaler(), model) for model in models)
    answers = (cross_val_predict(each, X, y, cv=PredefinedSplit(fold)) for each in pipelines)
    return max(balanced_accuracy_score(y, predicted) for predicted in answers)


WRONG = {
    "confusion_matrix": counts_each_pair_once,
    "recall_of": lambda counts: np.diag(counts).sum() / np.sum(counts),
    "scale_test": lambda X_train, X_test: StandardScaler().fit_transform(X_test),
    "nested_score": best_plain_score,
}


def test_the_penguin_claims():
    lesson = run("12")
    errors = [
        np.sum(each.predicted != lesson.names["y_work"]) for each in lesson.names["best"].values()
    ]
    assert len(errors) == 4 and np.ptp(errors) <= 3
    figure = lesson.figures[1]
    figure.apply_preset("A weak pair")
    for C in (0.01, 1, 1000):
        for sigma in (0.05, 0.5, 5):
            assert reading(set_controls(figure, C=C, sigma=sigma), "held out") < 0.8


def test_the_folds_disagree_and_the_first_setting_beats_both_presets():
    figure = figure_at("12", 0)
    assert reading(figure, "best fold") - reading(figure, "worst fold") > 0.09
    assert reading(figure, "cross-validated") > 0.9
    assert np.bincount(run("12").names["toy_fold"]).tolist() == [20] * 5


def test_on_noise_the_best_score_is_too_high_and_the_nested_one_is_not():
    names, scores = run("12").names, []
    models, _, _, fold = names["problem"]
    for seed in range(20):
        noise = mv.load_dataset("blobs", n=12, centres=[(0, 0), (0, 0)], seed=seed)
        problem = models, *noise, fold
        scores.append([max(names["plain_scores"](*problem)), names["nested_reference"](*problem)])
    best, nested = np.mean(scores, axis=0)
    assert best > 0.54 and best > nested + 0.03 and abs(nested - 0.5) < 0.05


def test_the_gaussian_weston_watkins_is_past_its_limit_on_the_digits():
    names = run("12").names
    X, y = names["pixels"][names["fit_on"]], names["digit"][names["fit_on"]]
    with pytest.raises(ValueError, match=r"5,400 dual variables. The limit is 5,000"):
        mv.WestonWatkinsSVM(kernel=mv.GaussianKernel(8)).fit(X, y)


def test_the_table_of_scikit_learn_names():
    names = run("12").names
    X, y = mv.load_dataset("penguins", features=["bill depth", "body mass"], standardise=True)
    kernel = mv.GaussianKernel(2.0)
    svm, svc, fold = (
        mv.SVM(3, kernel=kernel),
        SVC(C=3, gamma=1 / 8, tol=1e-5),
        np.arange(len(y)) % 3,
    )
    for ours, theirs, labels in [
        (svm, svc, y == "Adelie"),
        (mv.OneVsRest(svm), OneVsRestClassifier(svc), y),
        (mv.OneVsOne(svm), OneVsOneClassifier(svc), y),
        (mv.OneVsOne(svm, ties="first"), svc, y),
        (mv.SoftmaxRegression(0.05), LogisticRegression(C=0.05, tol=1e-10), y),
        (mv.SoftmaxRegression(0.05), LogisticRegression(C=0.1, tol=1e-10), y == "Adelie"),
    ]:
        predicted = names["cross_predict"](ours, X, labels, fold)
        pipeline = make_pipeline(StandardScaler(), theirs)
        expected = cross_val_predict(pipeline, X, labels, cv=PredefinedSplit(fold))
        assert np.sum(predicted != expected) <= 1
        assert names["mean_recall"](labels, predicted) == pytest.approx(
            balanced_accuracy_score(labels, predicted)
        )
    ours = mv.KernelLeastSquares(kernel, ridge=0.5).fit(X, X[:, 0])
    theirs = KernelRidge(alpha=0.5, kernel="rbf", gamma=1 / 8).fit(X, X[:, 0])
    assert np.allclose(ours.predict(X), theirs.predict(X))


def table(sizes, d=3, labels=None, header=None, change=lambda X: X):
    """A CSV file of overlapping classes, sorted by class."""
    rng, index = np.random.default_rng(0), np.repeat(range(len(sizes)), sizes)
    X = change(2 * rng.normal(size=(len(sizes), d))[index] + rng.normal(size=(len(index), d)))
    labels = labels or [f"kind {k}" for k in range(len(sizes))]
    lines = [header or ",".join([*(f"size {j}" for j in range(d)), "kind"])]
    lines += [
        ",".join([*map(str, x), labels[k]]) for x, k in zip(X.round(4).tolist(), index, strict=True)
    ]
    return "\n".join(lines).encode()


@pytest.fixture
def bring(tmp_path, monkeypatch):
    """Run the student's part of the lesson on a table, with a grid of two settings."""
    monkeypatch.chdir(tmp_path)

    def run_on(content, settings="PATH = 'mine.csv'", after=()):
        Path("mine.csv").write_bytes(content)
        extra = {
            "PATH = None": settings,
            "Cs = np.array": "Cs, sigmas = Cs[1:2], sigmas[2:4]",
            **dict(after),
        }
        record = "said = []\ndef print(*words, **_): said.append(' '.join(map(str, words)))"
        sources = [record]
        for cell in cells_of("12"):
            if cell.source.startswith("## 8."):
                break
            if cell.cell_type == "code" and not any(
                other in cell.source for other in ("# Figure: the plan", "    draw_folds,")
            ):
                sources += [cell.source, *(new for key, new in extra.items() if key in cell.source)]
        lesson = execute(SimpleNamespace(cell_type="code", source=source) for source in sources)
        return SimpleNamespace(
            **lesson.names, live=lesson.figures[0], output="\n".join(lesson.names["said"])
        )

    return run_on


TABLES = {
    "two classes of four rows": (table([4, 4]), "3 folds"),
    "tiny classes": (table([40, 4, 1, 2]), "under 4 rows each: kind 2, kind 3"),
    "one feature": (table([15, 15, 15], d=1), "d = 1"),
    "a constant feature": (
        table([12, 12], change=lambda X: X * [1, 0, 1] + 0.1),
        "constant: size 1",
    ),
    "repeated rows": (table([12, 12, 12], change=np.sign), "d = "),
    "more features than rows": (table([6, 6], d=300), "d = 300"),
    "twelve classes": (table([5] * 12), "Left out Weston–Watkins"),
    "fractions as labels": (table([9, 9], labels=["0.5", "0.7"]), "0.7"),
    "whole numbers as labels": (table([9, 9, 9], labels=["-1", "3", "10"]), "K = 3"),
}


@pytest.mark.parametrize("kind", TABLES)
def test_an_awkward_table_gets_through(bring, kind):
    content, message = TABLES[kind]
    lesson = bring(content)
    assert message in lesson.output and 0 <= lesson.test_score <= 1
    for preset in lesson.live.presets if lesson.K < 10 else []:
        lesson.live.apply_preset(preset)
        assert "Warning" not in lesson.live.text and "nan" not in lesson.live.text


def test_a_huge_table_is_subsampled_and_keeps_its_rare_class(bring):
    lesson = bring(table([70_000, 29_980, 20], d=2))
    assert "subsample, class by class: 599 of 75,000 rows" in lesson.output
    assert np.sum(lesson.y_work == "kind 2") == 15 and len(lesson.test_predicted) == 25_000
    assert reading(lesson.live, "") <= 300 and "of 75,000" in lesson.live.text


def test_names_are_drawn_as_typed(bring):
    labels, draw = ["사과", "$5_$10", "_배"], "fig.canvas.draw()"
    lesson = bring(
        table([8, 8, 8], d=2, labels=labels, header="무게,$_^$,종류"),
        # Without a Korean font there is one warning, which says so.
        settings="PATH = 'mine.csv'\nimport warnings\n"
        "warnings.filterwarnings('ignore', 'No installed font')",
        after={"draw_errors(": draw},
    )
    assert [text.get_text() for text in lesson.axes[0].get_yticklabels()] == sorted(labels)
    assert lesson.live.controls["across"].options == (("무게", 0), ("$_^$", 1))


@pytest.mark.parametrize(
    ("content", "settings", "message"),
    [
        (table([20]), "", "1 different values"),
        (table([2, 3]), "", "at least 4 rows"),
        (table([1] * 50), "", "set LABEL"),
        (table([4] * 31), "", "2 to 30 classes"),
        (table([8, 8], change=np.ones_like), "", "No feature varies"),
        (table([8, 8], change=lambda X: X * 1e200), "", "too large"),
        (table([8, 8]), "LABEL = 'colour'", "colour"),
        (table([8, 8]), "PATH = 'missing.csv'", "missing.csv"),
        (b"", "", "empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_hopeless_table_stops_with_a_plain_message(bring, content, settings, message):
    with pytest.raises(Exception, match=message) as stop:
        bring(content, f"PATH = 'mine.csv'\n{settings}")
    assert stop.value._render_traceback_() == [f"The lesson stops here. {stop.value}"]


def test_the_test_part_has_no_say_in_the_model_or_the_picture(bring):
    content = table([20, 12, 8])
    spoil = {
        "is_test = ": "X_test = 1000 - 50 * X_test\ny_test = y_test[::-1]\nX[is_test] = np.nan"
    }
    plain, spoilt = bring(content), bring(content, after=spoil)
    assert plain.test_score != spoilt.test_score
    assert (plain.grid == spoilt.grid).all() and plain.winner == spoilt.winner
    assert [each.score for each in plain.best.values()] == [e.score for e in spoilt.best.values()]
    assert (plain.final.mean == spoilt.final.mean).all()
    assert (plain.final.spread == spoilt.final.spread).all()
    assert plain.live.frame == spoilt.live.frame


def test_an_upload_outlasts_the_kernel_until_it_is_forgotten(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cells = cells_of("12")
    start = cells[: 1 + next(k for k, c in enumerate(cells) if "= load_table()" in c.source)]
    content = memoryview(table([5, 5]))
    file = {"name": "a.csv", "type": "", "size": len(content), "last_modified": datetime.now(UTC)}
    execute(start).names["upload"].value = [Bunch(**file, content=content)]
    names = execute(start).names
    assert names["classes"].tolist() == ["kind 0", "kind 1"]
    names["forget"].click()
    assert "Adelie" in execute(start).names["classes"] and not list(tmp_path.iterdir())
