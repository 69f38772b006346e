"""Moves a book's worth of rows through the database faster than Django's own means do."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
from django.db import connection, models


def _as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


class _Encoder(json.JSONEncoder):
    def encode(self, o: Any) -> str:
        return _as_json(o)


class PackedField(models.JSONField):
    """JSON with a row for each word, which msgspec reads and writes several times faster."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.encoder = _Encoder

    def deconstruct(self) -> Any:
        name, _, arguments, options = super().deconstruct()
        del options["encoder"]
        return name, "django.db.models.JSONField", arguments, options  # the same column

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Any:
        return None if value is None else msgspec.json.decode(value)


def listed(ids: Iterable[int]) -> str:
    """As SQL. Anything but an integer is refused."""
    return f"({','.join([f'{pk:d}' for pk in ids]) or 'NULL'})"


@models.ForeignKey.register_lookup
@models.BigAutoField.register_lookup
class Among(models.Lookup):  # type: ignore[type-arg]
    """`__in` for a batch of ids. Django takes longer to prepare 500 than the database to answer."""

    lookup_name, prepare_rhs = "among", False

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        column, parameters = self.process_lhs(compiler, connection)
        return f"{column} IN {listed(self.rhs)}", parameters


def _column_names(fields: Iterable[Any]) -> str:
    return ",".join(connection.ops.quote_name(field.column) for field in fields)


def insert_rows(model: type[models.Model], rows: Sequence[dict[str, Any]]) -> None:
    """`bulk_create` without model instances, in half the time. The rows have the same keys."""
    if not rows:
        return
    fields = [field for field in model._meta.fields if not field.primary_key]
    columns = []
    for field in fields:
        values = (
            [row[field.attname] for row in rows]
            if field.attname in rows[0]
            else [field.get_default()] * len(rows)
        )
        if isinstance(field, models.JSONField):
            values = [None if own is None else _as_json(own) for own in values]
        columns.append(values)
    table, listing = f"{model._meta.db_table} ({_column_names(fields)})", zip(*columns, strict=True)
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for own in listing:
                    copy.write_row(own)
        else:
            places = ",".join(["%s"] * len(fields))
            cursor.executemany(f"INSERT INTO {table} VALUES ({places})", list(listing))


def analyse(model: type[models.Model]) -> None:
    """After many writes. Until it has sampled new rows, PostgreSQL may plan for an empty table."""
    if connection.vendor == "postgresql":
        plain = (f for f in model._meta.fields if not isinstance(f, models.JSONField))
        names = _column_names(field for field in plain if field.name != "text")
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {model._meta.db_table} ({names})")
