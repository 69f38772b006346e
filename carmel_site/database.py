"""Brings the database up to date."""

import sqlite3
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone


def is_up_to_date() -> bool:
    executor = MigrationExecutor(connection)
    return not executor.migration_plan(executor.loader.graph.leaf_nodes())


def migrate() -> Path | None:
    """Returns the copy that was made first, if an SQLite database had data to lose."""
    if is_up_to_date():
        return None
    backup = None
    if connection.vendor == "sqlite" and "projects_user" in connection.introspection.table_names():
        backup = (
            Path(settings.CARMEL_HOME) / f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S}.sqlite3"
        )
        with closing(sqlite3.connect(backup)) as copy:
            connection.connection.backup(copy)
    call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    return backup
