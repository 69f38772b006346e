"""Creates, changes and removes works and documents."""

from collections.abc import Sequence
from hashlib import sha256
from typing import Any

from django.db.models import F, RestrictedError

from corpora.formats.catalogue import File
from corpora.jobs.steps import plan
from corpora.language.errors import Conflict, gettext_noop
from corpora.projects.locking import writing
from corpora.projects.models import Project, User
from corpora.projects.permissions import Permission, require
from corpora.texts.models import Document, SourceFile, Work
from corpora.texts.words import note_removal, touch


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
    with writing(work.project_id):
        work.change(version, **fields)
        for document in work.documents.all():
            # An export now gives this title, and not that of the file.
            header = document.kept.get("header", {})
            document.kept |= {
                "note": "",
                "header": {"models": header["models"]} if "models" in header else {},
            }
            document.save(update_fields=["kept"])
            touch(document, [])


def create_document(
    work: Work, files: Sequence[File], original: bool | None = None, **fields: Any
) -> Document:
    """Store the files and start the pipeline. The first document is the original by default."""
    with writing(work.project_id):
        if original is None:
            original = not work.documents.exists()
        if original:
            work.documents.update(original=False)
        project = Project.objects.filter(pk=work.project_id)
        project.update(last_document_number=F("last_document_number") + 1)
        number = project.values_list("last_document_number", flat=True).get()
        document = work.documents.create(original=original, number=number, **fields)
        for file in files:
            SourceFile.objects.create(
                document=document,
                name=file.name[-255:],
                content=file.content,
                digest=sha256(file.content).hexdigest(),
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
        touch(document, [])
        plan(work.pk)


def remove_document(user: User, document: Document) -> None:
    """Remove a mistaken upload. What people have reviewed cannot be removed."""
    work = document.work
    require(user, Permission.MANAGE_TEXTS, work.project_id)
    with writing(work.project_id):
        note_removal(document)
        try:
            document.delete()
        except RestrictedError as error:
            raise Conflict(
                gettext_noop("This cannot be removed, because people have reviewed parts of it.")
            ) from error
        plan(work.pk)
