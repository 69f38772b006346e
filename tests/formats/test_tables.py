import csv
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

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
