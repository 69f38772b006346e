"""The transactions in which a project is written to, and read whole."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import connection, transaction


@contextmanager
def writing(project_id: int) -> Iterator[None]:
    """One writer at a time in a project, on PostgreSQL as on SQLite: no races, no deadlocks."""
    with transaction.atomic():
        if connection.vendor == "postgresql":  # SQLite has locked the whole file by now
            with connection.cursor() as cursor:
                cursor.execute(
                    "SELECT 1 FROM projects_project WHERE id = %s FOR NO KEY UPDATE", [project_id]
                )
        yield


@contextmanager
def reading() -> Iterator[None]:
    """One state of the database for as long as it lasts. It holds up no writer."""
    if connection.in_atomic_block:
        yield
        return
    # Not `atomic`, which on SQLite takes the write lock.
    manner = "DEFERRED" if connection.vendor == "sqlite" else "ISOLATION LEVEL REPEATABLE READ"
    with connection.cursor() as cursor:
        cursor.execute(f"BEGIN {manner}")
    held = connection.connection
    try:
        yield
    finally:
        # It may have been lost, or closed.
        with suppress(connection.Database.Error):  # type: ignore[attr-defined]
            held.execute("ROLLBACK")
