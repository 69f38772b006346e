"""Creates, changes and removes works and documents."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db.models import ProtectedError

from corpora.jobs.steps import plan
from corpora.language.errors import Conflict, gettext_noop
from corpora.projects.locking import writing
from corpora.projects.models import Project, User
from corpora.projects.permissions import Permission, require
from corpora.texts.models import Document, SourceFile, Work


class File(NamedTuple):
    name: str
    content: bytes


def change_methods(user: User, project: Project, version: int, **fields: Any) -> None:
    require(user, Permission.RUN_JOBS, project.pk)
    with writing(project.pk):
        project.change(version, **fields)
        plan_project(project.pk)


def plan_project(project_id: int) -> None:
    for work_id in Work.objects.filter(project=project_id).values_list("pk", flat=True):
        plan(work_id)


def create_work(user: User | None, project: Project, **fields: Any) -> Work:
    require(user, Permission.MANAGE_TEXTS, project.pk)
    return project.works.create(**fields)


def change_work(user: User, work: Work, version: int, **fields: Any) -> None:
    require(user, Permission.MANAGE_TEXTS, work.project_id)
    work.change(version, **fields)


def create_document(
    work: Work, files: Sequence[File], original: bool | None = None, **fields: Any
) -> Document:
    """Store the files and start the pipeline. The first document is the original by default."""
    with writing(work.project_id):
        if original is None:
            original = not work.documents.exists()
        if original:
            work.documents.update(original=False)
        document = work.documents.create(original=original, **fields)
        for file in files:
            SourceFile.objects.create(
                document=document, name=file.name[-255:], content=file.content
            )
        plan(work.pk)
    return document


def change_document(user: User, document: Document, version: int, **fields: Any) -> None:
    work = document.work
    require(user, Permission.MANAGE_TEXTS, work.project_id)
    with writing(work.project_id):
        if fields.get("original"):
            work.documents.update(original=False)
        document.change(version, **fields)
        plan(work.pk)


def remove(user: User, text: Work | Document) -> None:
    """Remove a mistaken upload. What people have reviewed cannot be removed."""
    work = text if isinstance(text, Work) else text.work
    require(user, Permission.MANAGE_TEXTS, work.project_id)
    work_id = work.pk
    with writing(work.project_id):
        try:
            text.delete()
        except ProtectedError as error:
            raise Conflict(
                gettext_noop("This cannot be removed, because people have reviewed parts of it.")
            ) from error
        plan(work_id)
