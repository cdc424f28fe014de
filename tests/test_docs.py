import doctest
import re
from pathlib import Path
from urllib.parse import unquote

import nbformat
import pytest

import mlviz as mv
from tests.refresh import LESSONS

ROOT = Path(__file__).parents[1]
PAGES = [
    ROOT / "README.md",
    ROOT / "README.ko.md",
    ROOT / "CHANGELOG.md",
    ROOT / "data/README.md",
    ROOT / "homework/README.md",
]
PAGES += sorted(ROOT.glob("docs/*.md"))


def prose(path):
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".ipynb":
        cells = nbformat.reads(text, as_version=4).cells
        text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    return re.sub(r"```.*?```|\$\$.*?\$\$", "", text, flags=re.S)


def anchors(path):
    headings = re.findall(r"^#+ (.*)", prose(path), flags=re.M)
    if path.suffix == ".ipynb":
        return [heading.replace(" ", "-") for heading in headings]
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("path", PAGES + LESSONS, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for link in re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`.*?`|\$.*?\$", "", prose(path))):
        file, _, anchor = unquote(link).partition("#")
        target = path.parent / file if file else path
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link
        # A student's folder holds the lessons and nothing else.
        assert path not in LESSONS or target in LESSONS, link


@pytest.mark.parametrize("path", PAGES + LESSONS, ids=lambda path: path.name)
def test_each_table_has_its_header(path):
    for second_row in re.findall(r"\n\n\|.*\n(\|.*)", prose(path)):
        assert re.fullmatch(r"[-|: ]+", second_row)


@pytest.mark.parametrize("path", [PAGES[0], LESSONS[0]], ids=lambda path: path.name)
def test_the_maps_link_every_lesson(path):
    assert all(f"{lesson.name})" in prose(path) for lesson in LESSONS if lesson != path)


def test_the_api_page_names_everything_and_its_examples_run():
    page = ROOT / "docs/api.md"
    assert all(f"`{name}" in page.read_text(encoding="utf-8") for name in mv.__all__)
    result = doctest.testfile(str(page), False, optionflags=doctest.ELLIPSIS, encoding="utf-8")
    assert result.attempted > 10 and result.failed == 0


def test_the_teachers_table_names_presets_that_each_lesson_has():
    page = (ROOT / "docs/teaching.md").read_text(encoding="utf-8")
    rows = dict(re.findall(r"^\| (\d\d) \| (.*\*\*.*?) \|", page, flags=re.M))
    for lesson in LESSONS:
        for name in set(re.findall(r"\*\*(.*?)\*\*", rows[lesson.name[:2]])) - {"Reset"}:
            assert f'\\"{name}\\":' in lesson.read_text(encoding="utf-8"), name


def test_the_teachers_example_runs():
    page, names = (ROOT / "docs/teaching.md").read_text(encoding="utf-8"), {}
    exec(re.search(r"```python\n(import mlviz.*?)```", page, flags=re.S)[1], names)
    assert "support vectors" in names["figure"].text


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(r"^python3 .*pytest$", PAGES[0].read_text(encoding="utf-8"), re.M)
    assert f"'{command}'" in (ROOT / ".ci/run").read_text(encoding="utf-8")


def test_the_animation_is_small():
    assert (ROOT / "docs/drag.gif").stat().st_size < 1_000_000
