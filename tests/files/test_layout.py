"""Finding the table in a file, and refusing to guess."""

import gzip
import io

import attrs
import pytest

import id3
from tests.files.tools import LOANS, cells, read, refusal
from tests.samples import WEATHER_CSV, WEATHER_TREE

WEATHER = WEATHER_CSV.read_text()
WEATHER_HEADER, WEATHER_ROWS = WEATHER.split("\n", 1)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a;b\n1,5;2,5\n", {"a": [1.5], "b": [2.5]}),
        ("size (cm, net);b\n1,5;x\n2,5;y\n", {"size (cm, net)": [1.5, 2.5], "b": ["x", "y"]}),
        ("a,b\n1,x;y\n2,y;z\n", {"a": [1, 2], "b": ["x;y", "y;z"]}),
        ('a,b\n"x;y;z",1\n"u;v;w",2\n', {"a": ["x;y;z", "u;v;w"], "b": [1, 2]}),
        ("a\nx\ny;z\nw\n", {"a": ["x", "y;z", "w"]}),
        ("#,b\n#1,x\n# 2,y\n", {"#": ["#1", "# 2"], "b": ["x", "y"]}),
        ('a,b\n5",x\n7",y\n', {"a": ['5"', '7"'], "b": ["x", "y"]}),
        ('a,b\r\n"x\r\n\r\ny ""z""",1\r\n', {"a": ['x\n\ny "z"'], "b": [1]}),
        ("a,b\nx\u2028y\x0cz,1\n", {"a": ["x\u2028y\x0cz"], "b": [1]}),
        (
            "a,b,,\n1,2,see,me\n3,4,,\n",
            {"a": [1, 3], "b": [2, 4], "x2": ["see", None], "x3": ["me", None]},
        ),
        ("a,A\n1,2\n", {"a": [1], "A": [2]}),
        ("a,,x1\n1,2,3\n", {"a": [1], "x1_": [2], "x1": [3]}),
        (",b\nx,1\nx,2\n", {"x0": ["x", "x"], "b": [1, 2]}),
        ("Loans, 2024\n\na,b,c\n1,2,3\n", {"a": [1], "b": [2], "c": [3]}),
        ("age,2023,2024\n1,2,3\n", {"age": [1], "2023": [2], "2024": [3]}),
        ("smoker,b\nsmoker,x\nnever,y\n", {"smoker": ["smoker", "never"], "b": ["x", "y"]}),
        ("a,b\npart,x\ntotal,y\n", {"a": ["part", "total"], "b": ["x", "y"]}),
    ],
)
def test_a_table_is_found(text, expected):
    assert cells(text) == expected


@pytest.mark.parametrize(
    ("text", "cause", "flag", "options", "rows"),
    [
        ("a,b\n1,x\n2,y,z\n", "line 3 has 3 cells", "--skip-lines 3", {"skip_lines": [3]}, 1),
        ("a,b\n1,x\n2\n3,y\n", "line 3 has 1 cell,", "--skip-lines 3", {"skip_lines": [3]}, 2),
        ('a,b\n"x\ny",p\n2\n', "line 4 has 1 cell,", "--skip-lines 4", {"skip_lines": [4]}, 1),
        ('a,b\n"x,p\ny,q\n', "line 2 has a quote", "--no-quotes", {"quotes": False}, 2),
        ('a\tb\n"x" y\tp\n', "line 2 has a quote", "--no-quotes", {"quotes": False}, 1),
        ('a,b\n"x,p\ny,q\nz",p\n', "line 2 opens a quote", "--no-quotes", {"quotes": False}, 3),
        ('a,b\n"x,p\ny,q\nz",p\n', "line 2 opens a quote", "--keep-rows", {"keep_rows": True}, 1),
        ("1,2,x\n3,4,y\n", "line 1 looks like data", "--no-header", {"header": False}, 2),
        ("0,1,y\n3,4,p\n", "line 1 looks like data", "--header", {"header": True}, 1),
        (
            "T\n0,1,y\n3,4,p\n",
            "line 2 looks like",
            "-lines 1-1",
            {"header": True, "skip_lines": [1]},
            1,
        ),
        (WEATHER_ROWS, "line 1 looks like data", "--no-header", {"header": False}, 14),
        ("x,x,o\no,x,x\n", "line 1: 2 columns are named 'x'", "--no-header", {"header": False}, 2),
        ("x,x\n1,p\n", "line 1: 2 columns", "--names", {"skip_lines": [1], "names": ["a", "b"]}, 1),
        ("a:b\n1:x\n", "line 1 has no comma", "--separator", {"separator": ":"}, 1),
        ("a,b\n", "the file has no rows", "--no-header", {"header": False}, 1),
        (WEATHER + WEATHER, "line 16 repeats", "--skip-lines 16", {"skip_lines": [16]}, 28),
        (
            "a,n,y\nx,1,0\nz,2,1\nTotal,3,1\n",
            "line 4 looks like a row of totals",
            "--keep-rows",
            {"keep_rows": True},
            3,
        ),
        (
            "a,n,y\nx,1,p\nz,2,q\n,Sum,3\n",
            "line 4 looks like a row of totals",
            "--skip-lines 4",
            {"skip_lines": [4]},
            2,
        ),
        ("A,B,C,D,E\n" + WEATHER, "line 2 is unlike", "--skip-lines 1", {"skip_lines": [1]}, 14),
        (
            LOANS.replace("\n", "\nyears,EUR,%,,,,,\n", 1),
            "line 2 is unlike",
            "--skip-lines 2",
            {"skip_lines": [2]},
            40,
        ),
        (
            "a,b\n1,x\n2,\n",
            "line 3 has no label",
            "--skip-unlabelled",
            {"skip_unlabelled": True},
            1,
        ),
        (
            "a,b\n1,0\n2,?\n3,NA\n",
            "line 3 has no label, nor has 1 more",
            "--skip-unlabelled",
            {"skip_unlabelled": True},
            1,
        ),
        (
            "a,b\n1,1\n2,None\n",
            "line 3 has no label: column 'b' holds 'None'",
            "--keep-rows",
            {"keep_rows": True},
            2,
        ),
    ],
)
def test_a_doubt_names_its_line_and_an_option_that_settles_it(text, cause, flag, options, rows):
    message = refusal(text)
    assert message.startswith(cause)
    assert flag in message
    assert sum(id3.fit(read(text, **options)).counts.values()) == rows


def test_a_ragged_row_is_described_in_full():
    assert refusal("a,b\nLee, Ann,x\nBo,y\n") == (
        "line 2 has 3 cells, but the header on line 1 has 2: 'Lee, Ann,x'. Give it one cell a "
        "column, with quotes around any that holds ',', or use --skip-lines 2 (in Python, "
        "skip_lines=[2]). If ',' is not the separator, use --separator (in Python, separator=)"
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "the file is empty"),
        (" \n,,\n", "the file is empty"),
        ("a,b\n1,5,x\n2,5,y\n", "line 2 has 3 cells"),  # a short header is no title
        ("a,b\n1,x\n2,y\n3,,\n", "line 4 has 3 cells"),
        ("a,b\n1,\n2,\n", "the label's column, 'b', is empty"),
        pytest.param('a,b\n"' + "x\n" * 70_000, "line 2 has a quote", id="endless cell"),
        pytest.param(b"a,b\n" + b"x" * (2**24 + 1), "line 2 has over", id="endless line"),
        ("a,b\n1,x\n".encode("utf-16-le"), "line 1 has a NUL after each character"),
    ],
)
def test_a_file_is_refused(content, cause):
    assert refusal(content).startswith(cause)


@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"])
@pytest.mark.parametrize("shift", range(6))
def test_a_bad_byte_is_placed_on_its_line_wherever_blocks_are_cut(end, shift):
    rows = (2**16 - 8) // (3 + len(end))
    start = b"a" * shift + b"a,b" + end + (b"1,x" + end) * rows
    for more in range(3):
        message = refusal(start + (b"1,x" + end) * more + b"\xe9,x")
        assert message.startswith(f"line {rows + more + 2} has the byte 0xe9, which is not utf-8")


def test_utf_16_without_its_mark_is_refused():
    assert "not utf-16 text" in refusal("a,b\n".encode("utf-16-le"), encoding="utf-16")


def test_a_file_without_a_header_has_numbered_or_given_names():
    assert cells("Title\n1,,\n2,x,\n", header=False) == {"x0": [1, 2], "x1": [None, "x"]}
    assert id3.fit(read(WEATHER_ROWS, names=WEATHER_HEADER.split(","))) == WEATHER_TREE
    assert "line 1 is unlike" in refusal(WEATHER, header=False)


def test_a_wide_and_long_file_is_read_past_its_sample():
    header = ",".join(f"c{at}" for at in range(3000))
    file = read(header + ("\n" + ",".join(["a" * 30] * 3000)) * 70)
    assert (len(file), len(file.names)) == (70, 3000)


def test_a_file_tells_what_it_did_not_take_as_it_stood():
    file = read("Sales\nx;y\n1,5;yes\n2;Yes\n3;yes\n")
    assert file.notices == (
        "skipped 1 row above line 2, starting with 'Sales'",
        "numbers are read with a decimal comma",
        "column 'y': 'Yes' (line 4) is read as 'yes'; to keep them apart, use --keep-case "
        "(in Python, keep_case=True)",
    )
    assert repr(file) == "<CsvFile of 3 rows: ('x', 'y')>"
    with pytest.raises(attrs.exceptions.FrozenInstanceError):
        file._sheet = None


@pytest.mark.parametrize(
    "options",
    [
        {"encoding": "hex"},
        {"encoding": "no such"},
        {"separator": "ab"},
        {"separator": '"'},
        {"decimal": ";"},
        {"header": 0},
        {"header": True, "names": ["a", "b"]},
        {"names": "ab"},
        {"names": ["a", "a"]},
        {"missing": [-999]},
        {"skip_lines": 2},
        {"skip_lines": [0]},
    ],
)
def test_a_bad_option_is_refused(options):
    with pytest.raises(id3.OptionError):
        read("a,b\n1,x\n", **options)


@pytest.mark.parametrize("given", [io.StringIO("a,b"), b"a,b", 3])
def test_only_a_path_or_a_binary_file_is_read(given):
    with pytest.raises(id3.DataTypeError, match='mode "rb"'):
        id3.read_csv(given)


@pytest.mark.parametrize("separator", "\t ,;")
def test_the_row_names_of_r_need_no_cell_in_the_header(separator):
    text = '"n" "y"\n"7" 1.5 "p"\n"3" 2.5 "q"\n'.replace(" ", separator)
    tree = id3.fit(read(text))
    assert tree == id3.fit([(1.5, "p"), (2.5, "q")], ["n", "y"])
    assert id3.predict_many(tree, read(text)) == ("p", "q")


@pytest.mark.parametrize("text", ["n\ty\n1\t5\tp\n2\t6\tq\n", '"n"\t"y"\n"a"\t5\tp\n"a"\t6\tq\n'])
def test_another_short_header_is_refused_with_ways_out_that_work(text):
    message = refusal(text)
    assert "write.table, put '\\t' at the start of the header" in message
    assert "To name all 3 columns, use --skip-lines 1 --names" in message
    assert cells("\t" + text)["n"] == cells(text, skip_lines=[1], names=list("rny"))["n"] == [5, 6]


def test_quoted_rows_that_end_in_a_separator_have_no_row_names():
    assert cells('"a","b"\n"x","p",\n"z","q",\n') == {"a": ["x", "z"], "b": ["p", "q"]}


@pytest.mark.parametrize("written", ["utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("text", [WEATHER, WEATHER.replace("\n", "\r\n"), "名,類\n一,1\n二,2\n"])
def test_text_full_of_nuls_is_refused_whatever_let_it_decode(written, text):
    message = refusal(text.encode(written), encoding="latin-1")
    assert "has a NUL" in message
    assert "with utf-16" in message


def test_nuls_that_pad_cells_are_dropped():
    assert cells("a\0,b\0\0\nx\0,p\0\nz\0\0,q\0\n") == {"a": ["x", "z"], "b": ["p", "q"]}


@pytest.mark.parametrize("data", [WEATHER.encode("utf-16"), gzip.compress(WEATHER.encode())])
def test_bytes_that_do_not_decode_get_advice_for_each_cause(data):
    message = refusal(data)
    assert "utf-16 if its first byte is 0xff" in message
    assert "A compressed file, such as .gz, is not read" in message


@pytest.mark.parametrize(
    ("text", "cause", "line"),
    [
        ("| y | a |\n|---|:--|\n| p | x |\n| q | z |\n", "is unlike the rows below", 2),
        ("y,a\n-,-----\np,x\nq,z\n", "is unlike the rows below", 2),
        ("y,a\np,x\nY,A\nq,z\n", "repeats the names", 3),
        ("y,a\np,x\nq,z\nSource: a survey,\n", "looks like a footnote", 4),
    ],
)
def test_a_row_that_is_not_data_does_not_become_a_class(text, cause, line):
    with pytest.raises(id3.DataError, match=f"^line {line} {cause}.*--skip-lines {line}"):
        id3.fit(read(text), label="y")
    assert list(id3.fit(read(text, skip_lines=[line]), label="y").counts) == ["p", "q"]
    assert len(id3.fit(read(text, keep_rows=True), label="y").counts) == 3


def test_a_last_row_with_only_a_known_label_is_data():
    assert id3.fit(read("y,a\nso so,x\nq,z\nso so,\n"), label="y").counts["so so"] == 2
