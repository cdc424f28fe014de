"""A file as people really save it reads the same as a clean one."""

import unicodedata
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mlviz.tables import read_table

FILES = Path(__file__).parent / "files"
X = [[1.5, 20.25], [2.5, 31.5], [1.75, 22.5], [3.25, 40.5], [2.25, 28.5], [1.25, 19.5]]
Y = ["cat", "dog", "cat", "dog", "dog", "cat"]
HEAD = "height,mass,kind\n"
BODY = "".join(f"{height},{mass},{kind}\n" for (height, mass), kind in zip(X, Y, strict=True))
PLAIN = HEAD + BODY


def read(text, *args, **options):
    return read_table(text.encode(), *args, **options)


def notes(table):
    return "\n".join(table.notes)


@pytest.mark.parametrize(
    "name", ["plain", "bom", "semi_deccomma", "title_padded", "empty_tail", "comma_space"]
)
def test_sample_files_read_as_plain(name):
    table = read_table(FILES / f"{name}.csv")
    assert (table.X.tolist(), table.y.tolist()) == (X, Y)
    assert (table.features, table.label, table.y.dtype.kind) == (["height", "mass"], "kind", "U")


def test_sample_files_that_differ():
    assert read_table(FILES / "nohead.csv").X.tolist() == X
    assert read_table(FILES / "thousands.csv").X[1].tolist() == [1234.5, 31.5]
    assert read_table(FILES / "label_None.csv").y.tolist()[:2] == ["None", "Mild"]
    gap = read_table(FILES / "na_q.csv")
    assert gap.X.tolist() == X[:1] + X[2:]
    assert "Left out 1 row: 'height' is missing ('?'). See line 3." in gap.notes


@pytest.mark.parametrize(
    ("encoding", "features", "classes"),
    [
        ("cp949", ["키", "몸무게"], ["합격", "불합격"]),
        ("cp1252", ["Größe", "Masse"], ["Käfer", "Möwe"]),
    ],
)
def test_legacy_encodings(encoding, features, classes):
    table = read_table(FILES / f"{encoding}.csv")
    assert (table.features, table.y.tolist()[:2], table.X.tolist()) == (features, classes, X)
    assert features[0] in table.notes[0] and "encoding=" in table.notes[0]


@pytest.mark.parametrize(
    ("encoding", "word"),
    [
        *[(name, "합격") for name in ["utf-16", "utf-32"]],
        *[("utf-8", word) for word in ["5 €", "−1 °C"]],
        *[("cp949", word) for word in ["남", "A반", "합격(合格)"]],
        *[("cp1252", word) for word in ["été", "5 €", "niño", "µg", "°C"]],
    ],
)
def test_encodings(encoding, word):
    assert read_table(PLAIN.replace("cat", word).encode(encoding)).y[0] == word


@pytest.mark.parametrize(("encoding", "word"), [("cp1251", "кошка"), ("cp949", "똠방각하")])
def test_a_wrong_guess_of_the_encoding_shows_in_the_notes(encoding, word):
    data = PLAIN.replace("cat", word).encode(encoding)
    table = read_table(data)
    assert table.y[0][:2] in table.notes[0] and "encoding=" in table.notes[0]
    assert read_table(data, encoding=encoding).y[0] == word


def test_decomposed_hangul_is_the_same_class():
    text = PLAIN.replace("cat", unicodedata.normalize("NFD", "합격"), 1).replace("cat", "합격")
    assert set(read(text).y) == {"합격", "dog"}


FORMS = {
    "tabs": PLAIN.replace(",", "\t"),
    "bars": PLAIN.replace(",", " | "),
    "spaces": PLAIN.replace(",", " "),
    "aligned": "  " + PLAIN.replace(",", "    ").replace("\n", " \n   "),
    "spaces and decimal commas": PLAIN.replace(",", " ").replace(".", ","),
    "quoted decimal commas": '"'
    + PLAIN.replace(",", '","').replace(".", ",").replace("\n", '"\n"')[:-1],
    "sep line": "sep=:\n" + PLAIN.replace(",", ":"),
    "old Mac": PLAIN.replace("\n", "\r"),
    "doubled returns": PLAIN.replace("\n", "\r\r\n"),
    "titles": "Lab 3, group A, Monday\nSamples,6\n\n" + PLAIN,
    "comments": "# by Kim, 2024\n" + HEAD + "# first day, 20, sunny\n" + BODY,
    "commented header": "# " + PLAIN,
    "units": HEAD + "m,kg,\n" + BODY,
    "full units": HEAD + "(m),(kg),(name)\n" + BODY,
    "group names": "Size,,Result\n" + PLAIN,
    "footer": PLAIN + "\nSource: the vet, 2024\n",
    "totals": PLAIN + "12.5,162.75,Total\n2.08,27.1,Mean\n",
    "a total above": HEAD + "12.5,162.75,합계\n" + BODY,
    "subtotals": PLAIN.replace("3.25", "5.75,74.25,소 계\n3.25")
    + "6.75,88.5,소 계\n12.5,162.75,계",
    "totals that recur": PLAIN.replace("3.25", "5.75,74.25,Total\n3.25") + "6.75,88.5,Total\n",
    "a remark beside the table": PLAIN.replace("\n", ",\n").replace("cat,", "cat,shy", 1),
    "shuffled row names": HEAD + "".join(f"{90 - 7 * i},{r}\n" for i, r in enumerate(BODY.split())),
    "repeated header": PLAIN.replace("3.25", HEAD + "3.25"),
    "second table": PLAIN + "\nage,legs,kind\n3,4,cat\n",
    "trailing separators": PLAIN.replace("\n", ",,\n"),
    "trailing separators in the body": HEAD + BODY.replace("\n", ",\n"),
    "empty columns": "".join("," + line.replace(",", ",,") for line in PLAIN.splitlines(True)),
    "a long row": PLAIN + "1,5,20.5,cat\n",
    "a long row among trailing separators": (PLAIN + "1,5,20.5,cat\n").replace("\n", ",\n"),
    "a row commented out": HEAD + "#1.5,2,bird\n" + BODY,
    "a short row": PLAIN + "1.5,20.5\n",
    "a slip in the first row": HEAD + "abc,20,cat\n" + BODY,
    "a slip in the last row": PLAIN + "1..5,20,cat\n",
    "pandas index": "," + HEAD + "".join(f"{i},{r}\n" for i, r in enumerate(BODY.split())),
    "R row names": HEAD + "".join(f'"{i}",{r}\n' for i, r in enumerate(BODY.split(), 1)),
    "ID": "StudentID," + HEAD + "".join(f"{7 * i},{r}\n" for i, r in enumerate(BODY.split())),
    "ID in capitals": "USERID," + HEAD + "".join(f"{i},{r}\n" for i, r in enumerate(BODY.split())),
    "dates": "day," + HEAD + "".join(f"01.02.2024,{row}\n" for row in BODY.split()),
    "serial dates": "day," + HEAD + "".join(f"45296,{row}\n" for row in BODY.split()),
    "remarks": "height,mass,kind,Remarks\n" + BODY.replace("\n", ",fine\n"),
    "inches": "height,mass,kind,notes,memo\n" + BODY.replace("dog", 'dog,5" tall,"a\nb"', 1),
    "rare remarks": "height,mass,kind,remark\n" + BODY.replace("dog", 'dog,"a,\nb"', 1),
}


@pytest.mark.parametrize("form", FORMS)
def test_forms_read_as_plain(form):
    table = read(FORMS[form])
    assert (table.X.tolist(), table.y.tolist()) == (X, Y)
    assert (table.features, table.label) == (["height", "mass"], "kind")


@pytest.mark.parametrize(
    ("form", "note"),
    [
        ("units", "Left out 1 row: no numbers ('m', 'kg'). See line 2."),
        ("totals", "Left out 2 rows: a total or other summary. See lines 8, 9."),
        ("repeated header", "Left out 1 row: the header again. See line 5."),
        ("a long row", "Left out 1 row: more cells than the table's 3 columns. See line 8."),
        (
            "a slip in the last row",
            "Left out 1 row: 'height' is not a number ('1..5'). See line 8.",
        ),
        ("ID", "Left out column 'StudentID': it looks like an ID"),
        ("dates", "Left out column 'day': it holds dates"),
        ("rare remarks", "Left out column 'remark': 5 of its 6 values are missing."),
    ],
)
def test_notes_give_the_place_and_the_reason(form, note):
    assert note in notes(read(FORMS[form]))


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (PLAIN + "NA,NA,NA\n", "Left out 1 row: no numbers ('NA', 'NA', 'NA'). See line 8."),
        (FORMS["a short row"], "Too few cells in line 8"),
        (FORMS["R row names"], "The header is one name short"),
        ("x;y\n1.5;a\n2,5;b\n", "'x' mixes decimal points and commas"),
    ],
)
def test_no_guess_is_silent(text, note):
    assert note in notes(read(text))


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.5", "2,000"], [1234.5, 2000]),
        (["1.234,5", "2.000"], [1234.5, 2000]),
        (["1 234,5", "2\u00a0000", "3\u202f000"], [1234.5, 2000, 3000]),
        (["1'234.5", "2’000", "12,34,567"], [1234.5, 2000, 1234567]),
        (["0,123", "1,234"], [0.123, 1.234]),
        (["−1.5", "+2", ".5", "(3.5)", "4.5-", "１．５"], [-1.5, 2, 0.5, -3.5, -4.5, 1.5]),
        (["1,5E-03", "2e3"], [0.0015, 2000]),
        (["12%", "7.5 %"], [12, 7.5]),
        (["$1,200.50", "-$3", "4"], [1200.5, -3, 4]),
        (["1", "2", "3", "1_000", "nan", "inf", "1e999"], [1, 2, 3]),
    ],
)
def test_numbers(cells, values):
    assert read("x;y\n" + "".join(f"{cell};a\n" for cell in cells)).X[:, 0].tolist() == values


@pytest.mark.parametrize(
    ("cell", "point", "comma"), [("1,234", 1234, 1.234), ("1.234", 1.234, 1234)]
)
def test_an_ambiguous_number_needs_evidence_or_an_argument(cell, point, comma):
    text = f"x;z;y\n7;1;a\n{cell};2;b\n"
    with pytest.raises(ValueError, match=f"'{cell}' in column 'x', line 3.*decimal="):
        read(text)
    assert read(text, decimal=".").X[1, 0] == read(text + "1;0.5;a").X[1, 0] == point
    assert read(text, decimal=",").X[1, 0] == read(text + "1;0,5;a").X[1, 0] == comma


def test_a_comma_separated_file_has_decimal_points():
    assert read("x,y\n1.234,a\n2.345,b\n").X.tolist() == [[1.234], [2.345]]


@pytest.mark.parametrize(
    ("head", "features"),
    [
        ("2019,2020,result", ["2019", "2020"]),
        ("400.5,500.5,who", ["400.5", "500.5"]),
        ("0,1,2", ["0", "1"]),
        ("x,x,kind", ["x", "x (column 2)"]),
        ("height,,kind", ["height", "unnamed 2"]),
        ('"height\n(m)",mass,kind', ["height (m)", "mass"]),
        ("m,s,y", ["m", "s"]),
    ],
)
def test_odd_column_names(head, features):
    table = read(f"{head}\n{BODY}")
    assert (table.features, table.X.tolist()) == (features, X)


@pytest.mark.parametrize("first", ["?,20,cat", "abc,20,cat", "1.5x,20,cat"])
def test_a_faulty_first_row_is_no_header(first):
    table = read(f"{first}\n{BODY}")
    assert (table.features, table.X.tolist()) == (["column 1", "column 2"], X)
    assert "See line 1." in notes(table)


def test_arguments_overrule_guesses():
    assert read("title\n2,20,what\n" + BODY, header=2).features == ["2", "20"]
    assert read("2019,2020,kind\n" + BODY, header=False).X[0].tolist() == [2019, 2020]
    assert read(PLAIN.replace(",", "~"), separator="~").X.tolist() == X
    mac = PLAIN.replace("cat", "été").encode("mac-roman")
    assert read_table(mac, encoding="mac-roman").y[0] == "été"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        (HEAD, "no rows of numbers"),
        ("x\n1\n2\n", "two columns"),
        (HEAD + BODY.replace(".", ","), "3 names, but most rows have 5 cells"),
        (PLAIN.replace("dog", '"dog', 1), "Line 3 does not close its quotation mark"),
        ("x,y\n5%,a\n0.07,b\n", "mixes units: '5%' .* line 2 and '0.07' .* line 3"),
        ("x,y\n$5,a\n€7,b\n", "mixes units"),
        ("<html><table></table></html>", "HTML"),
    ],
)
def test_refusals_name_the_cause(text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_a_header_that_omits_the_classes():
    table = read("width,lean\nOAK,4.2,1.5\nELM,3.1,2\nOAK,5,0.5\n")
    assert (table.features, table.y.tolist()) == (["width", "lean"], ["OAK", "ELM", "OAK"])
    assert table.X[0].tolist() == [4.2, 1.5]
    whole = "width,lean\nOAK,4,2\nELM,3,1\nOAK,5,0\n"  # or is the second column 4,2?
    with pytest.raises(ValueError, match="2 names, but most rows have 3"):
        read(whole)
    assert read(whole, decimal=".").X[0].tolist() == [4, 2]


@pytest.mark.parametrize("word", ["total", "Max"])
def test_a_class_that_sounds_like_a_summary_stays(word):
    table = read(PLAIN.replace("cat", word, 2))
    assert table.X.tolist() == X and "Kept lines 2, 4, despite" in notes(table)


@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", ",")])
def test_a_large_file_reads_like_a_small_one(separator, mark):
    """Past 1 MB, pandas reads the measurements as numbers."""
    values = np.random.default_rng(0).normal(size=(4000, 3)).round(3)
    frame = pd.DataFrame(values, columns=[*"abc"]).assign(remarks="x" * 300)
    frame["kind"] = [f"{i % 40:02}" for i in range(4000)]
    lines = frame.to_csv(index=False, sep=separator, decimal=mark).splitlines()
    lines[3000] = separator.join(["?", "1", "2", "", "01"])
    lines[3500] = separator.join([f'"−1 234{mark}5"', "1", "2", f'"a{separator}\nb"', "19"])
    values[3499] = -1234.5, 1, 2
    table = read("\n".join([*lines, "", "Source: a test"]))
    assert np.allclose(table.X, np.delete(values, 2999, axis=0), rtol=1e-15, atol=0)
    assert table.y.tolist() == frame["kind"].drop(2999).tolist()
    assert "'a' is missing. See line 3001." in notes(table) and "See line 4004." in notes(table)
