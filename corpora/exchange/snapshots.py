"""Freezes an export under a name."""

import gzip
import hashlib
import io
from collections.abc import Iterator
from typing import Any

from corpora.exchange.exports import Export
from corpora.exchange.exports.selection import Selection
from corpora.exchange.models import Snapshot
from corpora.formats.containers import chunks_of
from corpora.jobs import queue
from corpora.jobs.runner import Run
from corpora.language.errors import Conflict, gettext_noop
from corpora.projects.locking import writing
from corpora.projects.models import Project, User
from corpora.projects.permissions import Permission, require


def create(user: User, project: Project, name: str, kind: str, filters: dict[str, Any]) -> Snapshot:
    require(user, Permission.MANAGE_TEXTS, project.pk)
    Export(Selection(project, **filters), kind).close()  # refuses now what its job would
    with writing(project.pk):
        if project.snapshots.filter(name=name).exists():
            raise Conflict(gettext_noop("A snapshot has that name already."))
        made = project.snapshots.create(author=user, name=name, format=kind, filters=filters)
        queue.run_once(project.pk, "snapshot", [made.pk], made.name)
    return made


def freeze(run: Run, pk: int) -> None:
    """The step."""
    snapshot = Snapshot.objects.filter(pk=pk, revision=None).first()
    if not snapshot:
        return
    export, digest, content = (
        Export(Selection(snapshot.project, **snapshot.filters), snapshot.format),
        hashlib.sha256(),
        io.BytesIO(),
    )
    with gzip.GzipFile(fileobj=content, mode="wb", compresslevel=4, mtime=0) as file:
        for chunk in export:
            digest.update(chunk)
            snapshot.size += file.write(chunk)
    with run.writing():
        Snapshot.objects.filter(pk=pk).update(
            revision=int(export.headers["Carmel-Revision"]),
            size=snapshot.size,
            sha256=digest.hexdigest(),
            content=content.getvalue(),
        )


def content_of(snapshot: Snapshot) -> Iterator[bytes]:
    if snapshot.revision is None:
        raise Conflict(gettext_noop("This snapshot is still being made."))
    file: Any = gzip.GzipFile(fileobj=io.BytesIO(snapshot.content))
    return chunks_of(file)


def remove(user: User, snapshot: Snapshot) -> None:
    require(user, Permission.MANAGE_PROJECT, snapshot.project_id)
    snapshot.delete()
