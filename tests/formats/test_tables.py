import csv
import io
from itertools import count

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.formats import xlsx
from corpora.formats.tables import Columns, read_table, write
from corpora.language.errors import InputError

COLUMNS = Columns({"code": ("étiquette",), "name": ()}, required=("code",))


def cells(content):
    return [tuple(row.cells.values()) for row in read_table(content, "file", COLUMNS, "fr")]


def as_xlsx(*rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        'code,name\nN,"nom, côté"\nV,\n'.encode(),
        "Nos étiquettes\r\n\r\nÉtiquette;Name\r\nN;nom, côté\r\n;\r\nV\r\n".encode("cp1252"),
        "NAME\tCode \nnom, côté\tN\n\tV\n".encode("utf-16"),
        as_xlsx(["Tags"], [], ["code", "name"], ["N", "nom, côté"], [], ["V"]),
    ],
    ids=["clean", "french excel", "unicode text", "xlsx"],
)
def test_a_table_as_people_save_it(content):
    assert cells(content) == [("N", "nom, côté"), ("V", "")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"N,noun\n", "no header row"),
        (b"code,name\nN,noun, common\n", "line 2: more cells"),
        (b'code,name\nN,"noun\nV,verb\n', "line 2: a quotation mark"),
        (as_xlsx(["code"])[:200], "damaged"),
    ],
    ids=range(4),
)
def test_a_bad_table_names_its_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        cells(content)


@given(st.lists(st.tuples(*[st.text('a=+,;"é', min_size=1, max_size=5)] * 2), max_size=4))
def test_text_never_becomes_a_formula_and_comes_back(rows):
    text = b"".join(write([("code", "name"), *rows], "csv")).decode()
    assert not any(cell[0] in "=+" for row in csv.reader(io.StringIO(text)) for cell in row)
    assert cells(text.encode()) == rows


def as_openpyxl_reads(rows):
    book = openpyxl.load_workbook(io.BytesIO(b"".join(xlsx.write(rows))))
    return [[[(c.value, c.data_type) for c in row] for row in sheet] for sheet in book]


def test_a_workbook_holds_numbers_and_text_and_no_formula():
    (sheet,) = as_openpyxl_reads([["=1+1", None, "#N/A", 1, 1.5, "1", " <a>&\n", "a" * 40_000]])
    assert sheet == [
        [
            *(("=1+1", "s"), (None, "n"), ("#N/A", "s"), (1, "n"), (1.5, "n"), ("1", "s")),
            *((" <a>&\n", "s"), ("a" * 32_766 + "…", "s")),
        ]
    ]


@given(st.lists(st.text(min_size=1) | st.sampled_from(["_x0041_", "\r\x0b\uffff"]), min_size=1))
def test_any_text_comes_back_from_a_workbook(row):
    assert xlsx.read_sheets(b"".join(xlsx.write([row])), "file") == [[row]]


def test_a_line_end_as_excel_writes_it_is_a_space():
    assert cells(as_xlsx(["code", "name"], ["N", "common_x000D_\nnoun"])) == [("N", "common noun")]


@pytest.mark.parametrize(("rows", "sizes"), [(0, [0]), (4, [2, 2]), (5, [2, 2, 1])])
def test_rows_that_do_not_fit_go_on_to_the_next_sheet(monkeypatch, rows, sizes):
    monkeypatch.setattr(xlsx, "ROWS_IN_A_SHEET", 2)
    sheets = as_openpyxl_reads([number] for number in range(rows))
    assert list(map(len, sheets)) == sizes
    assert [row[0][0] for sheet in sheets for row in sheet] == list(range(rows))


def test_a_workbook_is_sent_while_its_rows_are_made():
    numbers, sent = count(), 0
    chunks = xlsx.write([number] for number in numbers)
    while sent < 10_000:
        sent += len(next(chunks))
    assert next(numbers) < 100_000
