"""Files as people save them, with the values a person would read from them."""

import ast
import csv
import io
import re
from datetime import UTC, date, datetime

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ipywidgets import FileUpload
from openpyxl import Workbook

from knnlab import read_table
from knnlab.datasets import reading
from knnlab.datasets.reading import rows as reading_rows
from knnlab.datasets.reading import workbook as reading_workbook

pytestmark = pytest.mark.filterwarnings("ignore::knnlab.datasets.reading.TableNote")

CLEAN = "kind,bill,mass\nAdelie,39.1,3750\nGentoo,46.5,4500\nAdelie,-7.25,3600\n"
BIRDS = {
    "kind": ["Adelie", "Gentoo", "Adelie"],
    "bill": [39.1, 46.5, -7.25],
    "mass": [3750, 4500, 3600],
}
BIRD_ROWS = [list(BIRDS), *zip(*BIRDS.values(), strict=True)]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
SUBTOTALS = "a,n\nx,1\ny,2\nSubtotal,3\nz,7\nSubtotal,7\nv,4\nw,5\nSubtotal,9\nGrand total,19\n"


def read(source, **keywords):
    frame = read_table(source.encode() if isinstance(source, str) else source, **keywords)
    return {name: [None if pd.isna(v) else v for v in frame[name]] for name in frame}


def workbook(**sheets):
    book, file = Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def test_every_kind_of_source(tmp_path, monkeypatch):
    data = CLEAN.encode()
    (tmp_path / "birds.csv").write_bytes(data)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    entry = {"name": "birds.csv", "type": "", "size": len(data), "content": memoryview(data)}
    upload = FileUpload(value=[entry | {"last_modified": datetime.now(UTC)}])
    files = [tmp_path / "birds.csv", "~/birds.csv", data, io.BytesIO(data), io.StringIO(CLEAN)]
    for source in [*files, upload, upload.value, upload.value[0]]:
        assert read_table(source).to_dict("list") == BIRDS


@pytest.mark.parametrize(
    "text",
    [
        *(CLEAN.replace(",", sep) for sep in [";", "\t", "|", "   ", " , "]),
        *(CLEAN.replace("\n", end) for end in ["\r\n", "\r", "\n\n", ",\n", "\n,,\n"]),
        "\ufeff" + CLEAN,
        CLEAN.replace("Gentoo", ' "Gentoo" ').replace("-", "−"),
        CLEAN.replace("3750", '"$3,750"').replace("4500", '"$4,500"'),
        re.sub(r"(\d{4})", r"₹\1", CLEAN),
        re.sub(r"([^,\n]+)", r"'\1'", CLEAN),
        CLEAN.replace(",", "\t").replace("46.5\t", "46.5\t\t"),
        CLEAN.replace(",", "\t").replace("kind\t", "kind\t\t"),
        *(CLEAN.encode(code) for code in ["utf-16", "utf-32"]),
        ("\ufeff" + CLEAN).encode("utf-16-be"),
        EUROPEAN,
        EUROPEAN.replace("3750", "3.750,0").replace("4500", "4\u202f500"),
        "Birds, 2024\nBy Ann, Bo\n\n" + EUROPEAN,
    ],
)
def test_ordinary_files_load_like_the_clean_one(text):
    assert read(text) == BIRDS


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("Birds\n" + CLEAN, "line 1 ('Birds')"),
        ("Birds,,\n,,\n" + CLEAN, "line 1 ('Birds')"),
        ("Exported,2024-01-05\n\n" + CLEAN, "line 1 ('Exported"),
        ("sep=;\n" + EUROPEAN, "line 1 ('sep=')"),
        (CLEAN + "Source: a survey,,\n", "line 5 ('Source"),
        (CLEAN + "kind,bill,mass\n", "line 5 ('kind"),
        (CLEAN.replace("\n", ",\n"), "position [4]"),
        (re.sub(r"(\d{4})", r"$\1", CLEAN), "'$'"),
    ],
)
def test_whatever_is_skipped_is_noted_and_shown(text, note):
    with pytest.warns(reading.TableNote, match=re.escape(note)):
        frame = read_table(text.encode())
    assert frame.to_dict("list") == BIRDS
    assert note in frame.attrs["notes"][0]


@pytest.mark.filterwarnings("error")
def test_a_clean_file_has_no_notes():
    frame = read_table(CLEAN.encode())
    assert frame.attrs["notes"] == []
    assert [dtype.kind for dtype in frame.dtypes] == ["O", "f", "i"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a,b\nNone,1\nNA,NA\n?,2\n", {"a": ["None", "NA", None], "b": [1, None, 2]}),
        ("5.1,3,x\n4.9,2,x\n", {"column_1": [5.1, 4.9], "column_2": [3, 2], "column_3": ["x"] * 2}),
        ("a,y\na,n\nb,y\n", {"column_1": ["a", "a", "b"], "column_2": ["y", "n", "y"]}),
        ("zip,n\n02134,1\n90210,2\n", {"zip": ["02134", "90210"], "n": [1, 2]}),
        ("id,n\n12345678901234567,1\n", {"id": ["12345678901234567"], "n": [1]}),
        (",a,a,a_2\n1,2,3,4\n", {"column_1": [1], "a": [2], "a_2_": [3], "a_2": [4]}),
        ("day,n\n01/02/2024,1\n31.01.2024,2\n", {"day": ["01/02/2024", "31.01.2024"], "n": [1, 2]}),
        ("a,b\nx,1\ny,2\nSource: us,\n", {"a": ["x", "y"], "b": [1, 2]}),
        ("1.5,\n2.5,3\n", {"column_1": [1.5, 2.5], "column_2": [None, 3]}),
        ("x,y\n1.234,5\n", {"x": [1.234], "y": [5]}),
        ("a,b\nx,p;q\ny,r;s\n", {"a": ["x", "y"], "b": ["p;q", "r;s"]}),
        ("<b>,$x_1$\ncafe\u0301,鹤\n", {"<b>": ["café"], "$x_1$": ["鹤"]}),
        ('"a"\t"b"\n"1"\t5\t"x"\n', {"column_1": [1], "a": [5], "b": ["x"]}),
        ("a;b\n'O\\'Brien';1\n'Li';2\n", {"a": ["O'Brien", "Li"], "b": [1, 2]}),
        ("# made by me\n1 2.5\n3 4.5\n", {"column_1": [1, 3], "column_2": [2.5, 4.5]}),
        ("a,b\nx,1\nit was a film,\n", {"a": ["x", "it was a film"], "b": [1, None]}),
        ("Ann,31\nBo,45\n", {"column_1": ["Ann", "Bo"], "column_2": [31, 45]}),
        ("a,n\nw,1\nx,2\ny,3\nz,6\n", {"a": list("wxyz"), "n": [1, 2, 3, 6]}),
        (
            "a,n\nUp,96\nIt,135\nTotal Recall,113\n",
            {"a": ["Up", "It", "Total Recall"], "n": [96, 135, 113]},
        ),
        (
            "ref,n\n51013,1\nQX 700,2\n51014,2\n",
            {"ref": ["51013", "QX 700", "51014"], "n": [1, 2, 2]},
        ),
        ("zip,n\n90210,1\n10001-2345,2\n", {"zip": ["90210", "10001-2345"], "n": [1, 2]}),
        ("a,b\n'x, y',1\n'z',2\n", {"a": ["x, y", "z"], "b": [1, 2]}),
        ("a,b\n'tis,1\ndogs',2\n'em,4\n", {"a": ["'tis", "dogs'", "'em"], "b": [1, 2, 4]}),
        ("day;n\n01.03;2,5\n15.03;1\n", {"day": ["01.03", "15.03"], "n": [2.5, 1]}),
        ("a\tb\tc\n1\t\t2\n4\t5\t\n", {"a": [1, 4], "b": [None, 5], "c": [2, None]}),
        (
            "Place,Code,2001,2002\nPeru,PE,0.5,1.5\n",
            {"Place": ["Peru"], "Code": ["PE"], "2001": [0.5], "2002": [1.5]},
        ),
        ("q,n\nAverage,1\nAverage,2\n", {"q": ["Average", "Average"], "n": [1, 2]}),
    ],
)
def test_values_that_are_easily_misread(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("source", "place", "advice", "column", "expected"),
    [
        ("a,b\n1,x\nc. 2,y\n3,z\n", "Line 3 has 'c. 2'", "missing=['c. 2']", "a", [1, None, 3]),
        ("a,b\n1,x\nNone,y\n", "Line 3 has 'None'", "text_columns=['a']", "a", ["1", "None"]),
        ("a,b\n1,x\ninf,y\n2,z\n", "Line 3 has 'inf'", "missing=['inf']", "a", [1, None, 2]),
        ("a\n$1\nfree\n$2\n3\n", "Line 3 has 'free'", "missing=['free']", "a", [1, None, 2, 3]),
        ("a\n1%\n0.5\n2%\n", "Line 3 has '0.5'", "missing=['0.5']", "a", [1, None, 2]),
        ("a;b\n1,234;x\n", "Line 2 has '1,234'", "decimal=','", "a", [1.234]),
        ("a;b\n1,234;x\n", "Line 2 has '1,234'", "decimal='.'", "a", [1234]),
        ("a;b\n1.234;x\n", "Line 2 has '1.234'", "decimal=','", "a", [1234]),
        ("a\n1,5\n2,5\n", "Line 2 ('1, 5')", "sep=';'", "a", [1.5, 2.5]),
        ("land,2019\nPeru,5\n", "Line 1 ('land", "header=True", "2019", [5]),
        ("0,1,2\n4,1,9\n", "Line 1 ('0", "header=False", "column_3", [2, 9]),
        ("day;sum\n01.03;12.500\n15.03;9.750\n", "'12.500'", "decimal=','", "sum", [12500, 9750]),
        ("lat;n\n48.1371;12.500\n", "'12.500'", "decimal=','", "lat", [48.1371]),
        ("lat;n\n48.1371;1,250\n", "'1,250'", "decimal=','", "n", [1.25]),
        ('lat,n\n48.1371,"1,250"\n', "'1,250'", "decimal='.'", "n", [1250]),
        ('x,n\n"1,5",1.250\n', "'1.250'", "decimal=','", "n", [1250]),
        ("a,n\nTotal,99\nx,1\ny,2\n", "Line 2", "skip_lines=[2]", "n", [1, 2]),
        ("a,n\nx,1.3\ny,11.1\nTotal sales,12\n", "Line 4", "skip_lines=[4]", "n", [1.3, 11.1]),
        (SUBTOTALS, "Line 4", "skip_lines=[4, 6, 9, 10]", "n", [1, 2, 7, 4, 5]),
        ("a,n\n" + "x,2\n" * 9 + "合計,18\n", "Line 11", "skip_lines=[11]", "n", [2] * 9),
        ("a,b;c\nd,e;f\n", "Line 1", "sep=';'", "c", ["f"]),
        ("a,b\nmm,g\n1,2\n3,4\n", "Line 2 has 'mm'", "skip_lines=[2]", "a", [1, 3]),
        (CLEAN + "Gentoo,1,5,9\n", "Line 5", "skip_lines=[5]", "mass", BIRDS["mass"]),
        (CLEAN + "Gentoo,1\n", "Line 5", "keep_lines=[5]", "mass", [*BIRDS["mass"], None]),
        (CLEAN + "Total,,11850\n", "Line 5 ('Total", "skip_lines=[5]", "mass", BIRDS["mass"]),
        (CLEAN + "Total,1,2\n", "Line 5 ('Total", "keep_lines=[5]", "mass", [*BIRDS["mass"], 2]),
        (CLEAN + ",78.35,11850\n", "Line 5", "skip_lines=[5]", "mass", BIRDS["mass"]),
        ("a,b\né,1\n".encode("cp1252"), "Line 2", "encoding='cp1252'", "a", ["é"]),
    ],
)
def test_the_keyword_in_the_message_settles_it(source, place, advice, column, expected):
    with pytest.raises(ValueError, match=f"{re.escape(place)}.*{re.escape(advice)}"):
        read(source)
    keyword, value = advice.split("=")
    assert read(source, **{keyword: ast.literal_eval(value)})[column] == expected


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (b"", "empty"),
        (b"a,b\n", "No data"),
        (b'a,b\n1,"x\n2,y\n3,"z"\n', "Line 2 .* quote"),
        (b'a,b\n1,x\n2,"y\n', "Line 3 .* quote"),
        (b'[{"a": 1, "b": 2}]', "JSON"),
        (b"PK\x03\x04 cut short", "damaged"),
        ("https://example.invalid/a.csv", "does not download"),
        ((), "Upload one file"),
    ],
)
def test_refusals_name_the_cause(source, cause):
    with pytest.raises(ValueError, match=cause):
        read_table(source)


def test_excel_cells_keep_their_meaning():
    rows = [
        ["x", "day", "ok", "zip"],
        [1.234, date(2024, 2, 1), True, "02134"],
        ["2,5", datetime(2024, 2, 1, 9, 30), False, 90210],
    ]
    assert read(workbook(data=rows)) == {
        "x": [1.234, 2.5],
        "day": ["2024-02-01", "2024-02-01 09:30:00"],
        "ok": ["TRUE", "FALSE"],
        "zip": ["02134", "90210"],
    }


def test_excel_messages_count_rows_as_excel_does():
    rows = [[], [], [None, "a", "b"], [None, 1, 2], [None, "x", 3], [None, 4, 5]]
    with pytest.raises(ValueError, match="Line 5 has 'x' in column 'a'"):
        read(workbook(data=rows))


def test_excel_errors_formulas_and_merged_cells_are_noted():
    book, file = Workbook(), io.BytesIO()
    book.active.append(["Read me"])
    sheet = book.create_sheet("birds")
    for row in [["site", "n"], ["Dream", 1], [None, "#DIV/0!"], ["Biscoe", "=1+1"], ["Cape", 4]]:
        sheet.append([None, *row])
    sheet.merge_cells("B2:B3")
    sheet["D1"], sheet["D3"] = "seen", "yes"
    book.save(file)
    table = read(file.getvalue())
    assert table["site"] == ["Dream", "Dream", "Biscoe", "Cape"]
    assert table["n"] == [1, None, None, 4]
    notes = " ".join(read_table(file.getvalue()).attrs["notes"])
    assert re.search("1 range.* merged.* no saved result .* C4.*#DIV/0!", notes)


def test_excel_shows_zeros_that_it_does_not_store():
    book, file = Workbook(), io.BytesIO()
    for row in [["zip", "n"], [2134, 7], [90210, 8]]:
        book.active.append([None, *row])
    for cell in book.active["B"]:
        cell.number_format = "00000"
    book.save(file)
    assert read(file.getvalue()) == {"zip": ["02134", "90210"], "n": [7, 8]}


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ('20.5   4   900.\t"boat model 0"\n', [20.5, 4, 900, "boat model 0"]),
        ("ash,0.41,0.87,0\n", ["ash", 0.41, 0.87, 0]),
    ],
)
def test_files_without_a_header(text, rows):
    other = text.replace("0", "3").replace("ash", "elm")
    table = read_table((text + other * 9).encode())
    assert (len(table), table.iloc[0].tolist()) == (10, rows)


def test_arff_states_its_own_types():
    text = (
        "% Weather\n@RELATION days\n@attribute 'the sky' {sunny,  'très gris'}\n"
        "@attribute heat real\n@attribute play {0, 1} % 1 is yes\n@data\n"
        "sunny, 12.125, 0\n% a remark\n'très gris',?,1\n?,3,1\n"
    )
    expected = {
        "the sky": ["sunny", "très gris", None],
        "heat": [12.125, None, 3],
        "play": list("011"),
    }
    for line_end in ("\n", "\r\n", "\r"):
        assert read(text.replace("\n", line_end)) == expected
    assert read(text.replace("real", "date 'yyyy'"))["heat"] == ["12.125", None, "3"]
    with pytest.raises(ValueError, match="line 7.* ARFF"):
        read(text.replace("sunny, 12", "rainy, 12"))


ARFF_HEADER = "@relation r\n@attribute n real\n@attribute c {50%,b}\n@attribute s string\n@data\n"


def test_arff_with_sparse_rows_escapes_and_remarks():
    rows = r"""{0 7, 2 "a, {b}"}
        {1 b, 2 'it\'s 5% \u00e9\101\tz'} % a remark
        ,50%,'%'"""
    assert read(ARFF_HEADER + rows) == {
        "n": [7, 0, None],
        "c": ["50%", "b", "50%"],
        "s": ["a, {b}", "it's 5% éA\tz", "%"],
    }


@pytest.mark.parametrize(
    "row", ["1,b", "1,b,x,y", "one,b,x", "1,b,x y", "1,b,'x", "1,b,'", "{3 x}", "{-1 x}", "{0}"]
)
def test_a_broken_arff_row_is_named(row):
    with pytest.raises(ValueError, match="line 6.* ARFF"):
        read(ARFF_HEADER + row)


@pytest.mark.parametrize("declared", ["n string", "s relational", "s", "s {a, b"])
def test_a_broken_arff_attribute_is_named(declared):
    with pytest.raises(ValueError, match="line 4.* ARFF"):
        read(ARFF_HEADER.replace("s string", declared) + "1,b,x")


@pytest.mark.parametrize(
    ("text", "advice", "first_values"),
    [
        ("red,cat\nblue,dog\ngreen,cow\n", "header=False", ["red", "cat"]),
        ("q1,q2\nColor?,Pet?\n" + "red,cat\nblue,dog\n" * 2, "skip_lines=[2]", ["red", "cat"]),
        ("n,pet\n,(kind)\n1,cat\n2,dog\n5,cat\n4,dog\n", "skip_lines=[2]", [1, "cat"]),
    ],
)
def test_a_doubtful_header_over_words_is_noted(text, advice, first_values):
    assert advice in " ".join(read_table(text.encode()).attrs["notes"])
    keyword, value = advice.split("=")
    settled = read_table(text.encode(), **{"header": True, keyword: ast.literal_eval(value)})
    assert settled.iloc[0].tolist() == first_values
    assert not any(advice in note for note in settled.attrs["notes"])


def test_several_sheets():
    frame = read_table(workbook(about=[["Read me"]], birds=[["Title"], *BIRD_ROWS], empty=[]))
    assert frame.to_dict("list") == BIRDS
    assert "left out 'about', 'empty'" in frame.attrs["notes"][0]
    two = workbook(old=[["a", "b"], [1, 2]], new=BIRD_ROWS)
    with pytest.raises(ValueError, match="sheet='old' or sheet='new'"):
        read(two)
    assert read(two, sheet="new") == BIRDS


def test_limits(monkeypatch):
    with pytest.raises(ValueError, match="50 MB"):
        read_table(bytes(50_000_001))
    with pytest.raises(ValueError, match="2,000,000 lines"):
        read("1\n" * 2_000_001)
    with pytest.raises(ValueError, match="5,000 columns"):
        read("a," * 5001)
    with pytest.raises(ValueError, match="XFD2002"):
        read(workbook(data=[["a"], *[[]] * 2000, {"XFD": 1}]))
    monkeypatch.setattr(reading_rows, "MAX_CELLS", 11)
    with pytest.raises(ValueError, match="line 4 .* 11 cells"):
        read(CLEAN)
    monkeypatch.setattr(reading_workbook, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(ValueError, match="Unpacked"):
        read(workbook(data=BIRD_ROWS))


WORDS = st.sampled_from(["None", "NA", "a, b", 'say "hi"', "x;y", "two\nlines", "鹤"])


@settings(max_examples=100, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(WORDS, st.floats(-1e299, 1e299), st.integers(-999, 999)), min_size=1),
    st.sampled_from(",;\t|"),
    st.sampled_from(".,"),
)
def test_what_the_csv_module_writes_comes_back(rows, sep, decimal):
    file = io.StringIO()
    written = [(word, repr(x).replace(".", decimal), n) for word, x, n in rows]
    csv.writer(file, delimiter=sep).writerows([("w", "x", "n"), *written])
    result = read(file.getvalue(), decimal=decimal, keep_lines=range(1000))
    assert list(zip(*result.values(), strict=True)) == rows


@pytest.mark.parametrize("kind", ["integer", "INTEGER [1, 10]", "real\t% in cm", "numeric"])
def test_arff_numbers_keep_their_fractions_however_they_are_declared(kind):
    text = f"@relation\tr\n  @attribute\t'x y'\t{kind}\n@attribute c{{a,b}}\n@data\n3.7,a\n4,b\n"
    assert read(text) == {"x y": [3.7, 4], "c": ["a", "b"]}


@pytest.mark.parametrize("style", ["00000;@", "[<=99999]00000;00000\\-0000"])
def test_an_excel_format_with_several_parts_keeps_its_zeros(style):
    book, file = Workbook(), io.BytesIO()
    for row in [["zip", "n"], [2134, 1], [90210, 2]]:
        book.active.append(row)
    book.active["A2"].number_format = style
    book.save(file)
    assert read(file.getvalue())["zip"] == ["02134", "90210"]


@pytest.mark.parametrize("last", ["3+", "5more", "3 or more"])
def test_answers_with_an_open_end_are_categories(last):
    assert read(f"kids,n\n1,5\n2,6\n{last},8\n")["kids"] == ["1", "2", last]


def test_a_point_beside_whole_numbers_may_separate_thousands():
    text = "latitude,visitors\n52.5201,12.500\n48.1374,900\n"
    with pytest.raises(ValueError, match="decimal=',' for 12500"):
        read(text)
    assert read(text, decimal=",") == {"latitude": [52.5201, 48.1374], "visitors": [12500, 900]}
