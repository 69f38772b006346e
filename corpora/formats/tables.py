"""Spreadsheets with named columns: CSV, TSV and XLSX."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple, Protocol

import regex

from corpora.formats import xlsx
from corpora.formats.containers import is_zip
from corpora.formats.decoding import decode
from corpora.language.errors import InputError, gettext_noop
from corpora.language.folding import fold, one_line

MEDIA_TYPES = {"csv": "text/csv; charset=utf-8", "xlsx": xlsx.MEDIA_TYPE}
_ROWS_IN_A_CHUNK = 1000
_ROWS_ABOVE_HEADER = 30
_SEPARATORS = "\t,;|"
_FENCE = regex.compile(r"\A\s*```\w*(?=\n)|(?<=\n)```\s*\Z")  # as copied from a chat or a wiki
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")

Cells = tuple[int, list[str]]  # with the line on which they start


class Row(NamedTuple):
    line: int
    cells: dict[str, str]  # of the columns that the file has


class Header(Protocol):
    def places_in(self, header: Sequence[str]) -> dict[str, int] | None:
        """Where its columns are, if this row is the header."""


class Columns(NamedTuple):
    names: Mapping[str, Sequence[str]]  # each column, and what else a header may call it
    required: Sequence[str]

    def places_in(self, header: Sequence[str]) -> dict[str, int] | None:
        keys = [_key(cell) for cell in header]
        found: dict[str, int] = {}
        for name, others in self.names.items():
            places = [keys.index(key) for key in map(_key, (name, *others)) if key in keys]
            found |= {name: places[0]} if places else {}
        return found if found.keys() >= set(self.required) else None


def _key(heading: str) -> str:
    return regex.sub(r"[\W_]+", "", fold(heading))


def find_table(content: bytes, name: str, columns: Header, language: str = "") -> list[Row] | None:
    """The rows under the header, wherever that stands. Empty rows are left out."""
    for table in _sheets(content, name) if is_zip(content) else _readings(content, name, language):
        for _, header in islice(table, _ROWS_ABOVE_HEADER):
            if places := columns.places_in(header):
                return list(_rows(table, header, places, name))
    return None


def read_table(content: bytes, name: str, columns: Columns, language: str = "") -> list[Row]:
    if (rows := find_table(content, name, columns, language)) is not None:
        return rows
    raise InputError(
        gettext_noop("%(name)s has no header row that names these columns: %(columns)s."),
        name=name,
        columns=", ".join(columns.required),
    )


def _rows(
    table: Iterable[Cells], header: list[str], places: dict[str, int], name: str
) -> Iterator[Row]:
    for line, cells in table:
        if any(map(str.strip, cells[len(header) :])):
            message = gettext_noop(
                "%(name)s, line %(line)d: more cells than the header has. "
                "Put quotes around a cell that holds the separator."
            )
            raise InputError(message, name=name, line=line)
        own = {key: _text(cells[at]) if at < len(cells) else "" for key, at in places.items()}
        if any(own.values()) and cells != header:
            yield Row(line, own)


def _text(cell: str) -> str:
    """Undoes `_write_csv`'s guard."""
    return one_line(cell[1:] if cell[:1] == "'" and cell[1:2] in _FORMULA_STARTS else cell)


def _readings(content: bytes, name: str, language: str) -> Iterator[Iterator[Cells]]:
    """The text cut by each separator in turn: the right one is that which shows the header."""
    text = _FENCE.sub("", decode(content, name, language))
    first_lines = text.split("\n", _ROWS_ABOVE_HEADER)[:_ROWS_ABOVE_HEADER]
    for separator in sorted(_SEPARATORS, key=lambda each: -sum(each in own for own in first_lines)):
        yield _separated(text, separator, name)


def _separated(text: str, separator: str, name: str) -> Iterator[Cells]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        message = gettext_noop("%(name)s, line %(line)d: a quotation mark is out of place.")
        raise InputError(message, name=name, line=line) from error


def _sheets(content: bytes, name: str) -> list[Iterator[Cells]]:
    sheets = xlsx.read_sheets(content, name)
    widths = [max(map(len, rows), default=0) for rows in sheets]
    return [
        enumerate([row + [""] * (width - len(row)) for row in rows], 1)
        for rows, width in zip(sheets, widths, strict=True)
    ]


def write(rows: Iterable[Iterable[object]], extension: str) -> Iterator[bytes]:
    """Text stays text: no cell becomes a formula."""
    return _write_csv(iter(rows)) if extension == "csv" else xlsx.write(rows)


def _write_csv(rows: Iterator[Iterable[object]]) -> Iterator[bytes]:
    yield "\ufeff".encode()  # tells Excel the encoding
    while chunk := list(islice(rows, _ROWS_IN_A_CHUNK)):
        file = io.StringIO()
        csv.writer(file).writerows(
            [f"'{c}" if isinstance(c, str) and c.startswith(_FORMULA_STARTS) else c for c in row]
            for row in chunk
        )
        yield file.getvalue().encode()
