"""Rows of any model as lines of JSON, for archives and backups."""

import base64
import json
import zipfile
from collections.abc import Callable, Generator, Iterable, Iterator
from datetime import datetime
from typing import IO, Any

from django.db import models

from corpora.formats.containers import DAMAGE
from corpora.language.errors import InputError, TooLarge, gettext_noop

MANIFEST = "carmel.json"
FORMAT = 1
LONGEST_LINE = 1 << 29
_ROWS_IN_A_BATCH, _BYTES_IN_A_BATCH = 500, 1 << 23

Record = dict[str, Any]


def _plain(value: object) -> str:
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    return value.isoformat() if isinstance(value, datetime) else str(value)


def records_of(rows: models.QuerySet[Any], names: Iterable[str]) -> Generator[Record, None, None]:
    has_files = any(isinstance(field, models.BinaryField) for field in rows.model._meta.fields)
    yield from rows.values(*names).iterator(1 if has_files else _ROWS_IN_A_BATCH)


def lines_of(records: Iterable[Record]) -> Iterator[str]:
    """Keys are sorted, since PostgreSQL does not keep their order."""
    encode = json.JSONEncoder(
        ensure_ascii=False, separators=(",", ":"), sort_keys=True, default=_plain
    ).encode
    return (encode(record) + "\n" for record in records)


def manifest_of(archive: zipfile.ZipFile, kind: str, name: str) -> Record:
    try:
        with archive.open(MANIFEST) as file:
            found: Record = json.loads(file.read(1 << 20))
        is_later, is_right = found["format"] > FORMAT, found["kind"] == kind
    except (*DAMAGE, TypeError) as error:
        raise not_ours(name) from error
    if is_later:
        raise InputError(gettext_noop("%(name)s needs a later version of Carmel."), name=name)
    if not is_right:
        message = gettext_noop(
            "%(name)s is of another kind: backups are restored, and project archives imported."
        )
        raise InputError(message, name=name)
    return found


def not_ours(name: str) -> InputError:
    return InputError(gettext_noop("%(name)s is damaged, or was not made by Carmel."), name=name)


def batches_in(archive: zipfile.ZipFile, model: type[models.Model]) -> Iterator[list[Record]]:
    """Values are as the model's fields take them."""
    member = f"{model._meta.label_lower}.jsonl"
    if member not in archive.namelist():
        return
    converted = models.BinaryField, models.DateTimeField, models.UUIDField
    converters: dict[str, Callable[[Any], Any]] = {
        field.attname: field.to_python
        for field in model._meta.fields
        if isinstance(field, converted)
    }
    batch, size = [], 0
    with archive.open(member) as file:
        for line in _lines(file):
            record = json.loads(line)
            batch.append(
                record
                | {
                    name: convert(record[name])
                    for name, convert in converters.items()
                    if name in record
                }
            )
            size += len(line)
            if len(batch) == _ROWS_IN_A_BATCH or size > _BYTES_IN_A_BATCH:
                yield batch
                batch, size = [], 0
    yield from filter(None, [batch])


def _lines(file: IO[bytes]) -> Iterator[bytes]:
    while line := file.readline(LONGEST_LINE):
        if not line.endswith(b"\n"):
            raise TooLarge(gettext_noop("One of its records is cut off, or passes 500 MB."))
        yield line
