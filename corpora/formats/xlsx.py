"""Excel's workbooks. openpyxl reads them, but cannot send a row before it has the last one."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice
from math import isfinite
from numbers import Real
from xml.sax.saxutils import escape

from corpora.formats.containers import open_zip, write_zip
from corpora.language.errors import InputError, gettext_noop

ROWS_IN_A_SHEET, LONGEST_CELL = 1_000_000, 32_767  # what Excel takes
# Keeps a sheet under 2 GB, past which a zip needs extensions that some spreadsheets refuse.
_CHARACTERS_IN_A_SHEET = 500_000_000
_ROWS_IN_A_CHUNK = 500
# What XML cannot hold is written as _x000B_, and so is the start of text that looks like that.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPES = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
MEDIA_TYPE = f"{_TYPES}.sheet"


def read_sheets(content: bytes, name: str) -> list[list[list[str]]]:
    import openpyxl
    from openpyxl.utils.escape import unescape

    try:
        open_zip(content, name)
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some programs write wrong ones
        return [
            [["" if cell is None else unescape(str(cell)) for cell in row] for row in sheet.values]
            for sheet in book.worksheets
        ]
    except (zipfile.BadZipFile, zlib.error, LookupError, ValueError, SyntaxError, OSError) as error:
        message = gettext_noop("%(name)s is damaged, or is not XLSX. Save it as XLSX or as CSV.")
        raise InputError(message, name=name) from error


def write(rows: Iterable[Iterable[object]]) -> Iterator[bytes]:
    """A cell is a number or text, and so never a formula."""
    return write_zip(_parts(rows), is_large=False)


@lru_cache(1 << 14, typed=True)
def _cell(value: object) -> str:
    if value is None or value == "":
        return "<c/>"
    if isinstance(value, Real) and not isinstance(value, bool) and isfinite(value):
        return f"<c><v>{value}</v></c>"
    text = str(value)
    if len(text) > LONGEST_CELL:
        text = f"{text[: LONGEST_CELL - 1]}…"
    spaces = ' xml:space="preserve"' if text != text.strip() else ""
    written = _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(text))
    return f'<c t="inlineStr"><is><t{spaces}>{written}</t></is></c>'


def _sheet(rows: Iterator[str]) -> Iterator[str]:
    yield f"{_DECLARATION}<worksheet {_MAIN}><sheetData>"
    size = 0
    while size < _CHARACTERS_IN_A_SHEET and (chunk := "".join(islice(rows, _ROWS_IN_A_CHUNK))):
        size += len(chunk)
        yield chunk
    yield "</sheetData></worksheet>"


def _relations(kind: str, targets: Iterable[str]) -> list[str]:
    each = (
        f'<Relationship Id="rId{number}" Type="{_RELATIONS}/{kind}" Target="{target}"/>'
        for number, target in enumerate(targets, 1)
    )
    start = f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">'
    return [_DECLARATION, start, *each, "</Relationships>"]


def _parts(rows: Iterable[Iterable[object]]) -> Iterator[tuple[str, Iterable[str]]]:
    """The sheets come first, since the other parts list them."""
    written = (f"<row>{''.join(map(_cell, row))}</row>" for row in rows)
    sheets: list[str] = []
    while (first := next(written, "")) or not sheets:
        sheets.append(f"worksheets/sheet{len(sheets) + 1}.xml")
        yield f"xl/{sheets[-1]}", _sheet(islice(chain([first], written), ROWS_IN_A_SHEET))
    listed = "".join(
        f'<sheet name="Sheet{number}" sheetId="{number}" r:id="rId{number}"/>'
        for number in range(1, len(sheets) + 1)
    )
    workbook = f'<workbook {_MAIN} xmlns:r="{_RELATIONS}"><sheets>{listed}</sheets></workbook>'
    kinds = {"workbook.xml": "sheet.main"} | dict.fromkeys(sheets, "worksheet")
    types = [
        f'{_DECLARATION}<Types xmlns="{_SCHEMAS}/package/2006/content-types">',
        '<Default Extension="rels" '
        'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>',
        *(
            f'<Override PartName="/xl/{part}" ContentType="{_TYPES}.{kind}+xml"/>'
            for part, kind in kinds.items()
        ),
        "</Types>",
    ]
    yield "xl/workbook.xml", [_DECLARATION, workbook]
    yield "xl/_rels/workbook.xml.rels", _relations("worksheet", sheets)
    yield "_rels/.rels", _relations("officeDocument", ["xl/workbook.xml"])
    yield "[Content_Types].xml", types
