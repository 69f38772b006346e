"""The transaction in which a project is written to."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from corpora.projects.models import Project


@contextmanager
def writing(project_id: int) -> Iterator[None]:
    """One writer at a time in a project, on PostgreSQL as on SQLite: no races, no deadlocks."""
    with transaction.atomic():
        list(Project.objects.filter(pk=project_id).select_for_update(no_key=True).values("pk"))
        yield
