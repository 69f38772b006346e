"""The bin, from which a deleted work or project can be restored."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from corpora.jobs.models import Job, State
from corpora.jobs.steps import plan
from corpora.projects import membership
from corpora.projects.locking import writing
from corpora.projects.models import Project, User
from corpora.projects.permissions import GRANTED, Permission, memberships, require
from corpora.texts.models import Work
from corpora.texts.words import note_removal, touch

KINDS = ("projects", "works")


def bin_work(user: User, work: Work) -> None:
    require(user, Permission.MANAGE_TEXTS, work.project_id)
    with writing(work.project_id):
        for document in work.documents.all():
            note_removal(document)
        Job.objects.filter(work_id=work.pk).exclude(state=State.DONE).delete()
        holder, _ = Project.objects.get_or_create(bin_of_id=work.project_id)
        _move(work, holder.pk, binned=timezone.now())


def _move(work: Work, project_id: int, **fields: object) -> None:
    Work.objects.filter(pk=work.pk).update(project=project_id, **fields)
    Job.objects.filter(work_id=work.pk).update(project=project_id)
    work.refresh_from_db()


def contents(user: User) -> dict[str, QuerySet[Any]]:
    roles = [role for role, own in GRANTED.items() if Permission.MANAGE_TEXTS in own]
    projects = memberships(user).filter(role__in=roles, project__binned=None).values("project")
    works = Work.objects.filter(project__bin_of__in=projects).select_related("project__bin_of")
    return dict(zip(KINDS, (membership.binned_projects(user), works), strict=True))


def find_binned(user: User, kind: str, pk: int) -> Project | Work:
    found: Project | Work = get_object_or_404(contents(user)[kind], pk=pk)
    return found


def restore(user: User, binned: Project | Work) -> None:
    if isinstance(binned, Project):
        membership.restore_project(user, binned)
        return
    project_id = binned.project.bin_of_id or 0
    require(user, Permission.MANAGE_TEXTS, project_id)
    with writing(project_id):
        _move(binned, project_id, binned=None)
        for document in binned.documents.all():
            touch(document, None)
        plan(binned.pk)


def purge(user: User, binned: Project | Work) -> None:
    """For good, with all its decisions."""
    project_id = binned.pk if isinstance(binned, Project) else binned.project.bin_of_id or 0
    require(user, Permission.MANAGE_PROJECT, project_id)
    with writing(project_id):
        if isinstance(binned, Work):
            Job.objects.filter(work_id=binned.pk).delete()
        binned.delete()
