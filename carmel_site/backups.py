"""Backs up a whole instance while people work, and restores it to either kind of database."""

import json
import os
import shutil
import zipfile
from collections.abc import Generator, Iterable
from contextlib import closing
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone
from filelock import FileLock, Timeout

from carmel_site import database
from corpora.exchange import records
from corpora.formats.containers import DAMAGE, write_zip
from corpora.jobs.models import Job, State
from corpora.language.errors import Conflict, InputError, gettext_noop
from corpora.projects.locking import reading
from corpora.projects.models import Project, User
from corpora.review.models import Schedule
from corpora.review.schedules import tell_scheduler

KIND = "backup"
APPS = ("projects", "jobs", "texts", "review", "tagging", "alignment", "wsd", "search", "exchange")
# Django's groups and permissions are not used, and a heartbeat is only of the moment.
LEFT_OUT = ("projects.user_groups", "projects.user_user_permissions", "jobs.heartbeat")
NIGHTLY_HOUR = 2  # UTC


def saved_models(registry: Any = apps) -> list[Any]:
    found = registry.get_models(include_auto_created=True)
    return [
        own
        for own in found
        if own._meta.app_label in APPS and own._meta.label_lower not in LEFT_OUT
    ]


def _members() -> Generator[tuple[str, Iterable[str]], None, None]:
    applied = MigrationExecutor(connection).loader.graph.leaf_nodes()
    migrations = [own for own in applied if own[0] in APPS]
    yield (
        records.MANIFEST,
        [json.dumps({"kind": KIND, "format": records.FORMAT, "migrations": migrations})],
    )
    for model in saved_models():
        names = [field.attname for field in model._meta.fields]
        with closing(records.records_of(model._base_manager.order_by("pk"), names)) as rows:
            yield f"{model._meta.label_lower}.jsonl", records.lines_of(rows)


def back_up(path: Path) -> None:
    """The file appears only once it is whole, and only its owner can read it."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        partial.touch(0o600)
        with reading(), partial.open("wb") as file, closing(_members()) as members:
            file.writelines(write_zip(members))
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        error.filename = str(path)
        raise
    finally:
        partial.unlink(missing_ok=True)


def back_up_nightly() -> None:
    """Called every few minutes. A server that was off at night makes up for it."""
    folder = Path(settings.CARMEL_HOME) / "backups"
    path = folder / f"carmel-{timezone.now() - timedelta(hours=NIGHTLY_HOUR):%Y-%m-%d}.zip"
    if settings.BACKUPS_KEPT < 1 or path.exists() or not User.objects.exists():
        return
    folder.mkdir(mode=0o700, exist_ok=True)
    try:
        with FileLock(folder / ".lock", timeout=0):
            for stale in folder.glob(".*.partial"):
                stale.unlink()
            back_up(path)
    except Timeout:
        return
    for old in sorted(folder.glob("carmel-????-??-??.zip"))[: -settings.BACKUPS_KEPT]:
        old.unlink()


def restore(path: Path, replace: bool = False) -> None:
    """An older backup is loaded into the tables of its day, which are then migrated."""
    try:
        with zipfile.ZipFile(path) as archive:
            targets = list(map(tuple, records.manifest_of(archive, KIND, str(path))["migrations"]))
            if not set(targets) <= MigrationExecutor(connection).loader.graph.nodes.keys():
                raise InputError(
                    gettext_noop("%(name)s needs a later version of Carmel."), name=str(path)
                )
            if archive.testzip():
                raise records.not_ours(str(path))
            database.migrate()
            if not replace and (
                User.objects.exists() or Project.objects.filter(is_demo=False).exists()
            ):
                raise Conflict(
                    gettext_noop("This database is not empty. To overwrite it, add --replace.")
                )
            _load(archive, targets)
    except FileNotFoundError:
        raise
    except (*DAMAGE, TypeError, ValidationError, IntegrityError, DataError) as error:
        raise records.not_ours(str(path)) from error
    database.migrate()
    for schedule in Schedule.objects.all():
        tell_scheduler(schedule)
    Job.objects.filter(state=State.RUNNING).update(state=State.QUEUED, lease=None, attempts=0)
    for name in ("search", "inventories"):
        shutil.rmtree(Path(settings.CARMEL_HOME) / "cache" / name, ignore_errors=True)


def _load(archive: zipfile.ZipFile, targets: list[Any]) -> None:
    executor = MigrationExecutor(connection)
    if executor.migration_plan(targets):
        executor.migrate(targets)
    models = saved_models(executor.loader.project_state(targets).apps)
    # Whoever was signed in is not, by the same number, someone of the backup.
    tables = [*(model._meta.db_table for model in models), "django_session"]
    with transaction.atomic(), connection.cursor() as cursor:
        for statement in connection.ops.sql_flush(no_style(), tables, allow_cascade=True):
            cursor.execute(statement)
        for model in models:
            for batch in records.batches_in(archive, model):
                model._base_manager.bulk_create(model(**record) for record in batch)
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
