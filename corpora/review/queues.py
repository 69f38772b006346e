"""Creates, changes and removes review queues."""

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from django.db.models import Count, Q, QuerySet

from corpora.language.errors import InputError, gettext_noop
from corpora.projects.bulk import analyse
from corpora.projects.locking import writing
from corpora.projects.models import Project, User
from corpora.projects.permissions import Permission, require
from corpora.review.models import Queue, Task

MOST_TASKS, MOST_COPIES = 10_000, 5


class Place(NamedTuple):
    sentence_id: int
    word_id: int | None = None
    other_document_id: int | None = None
    is_check: bool = False
    expected: str = ""


def create_queue(
    user: User | None,
    project: Project,
    places: Iterable[Place],
    assignees: Collection[User] = (),
    **fields: Any,
) -> Queue:
    require(user, Permission.MANAGE_REVIEW, project.pk)
    with writing(project.pk):
        queue = project.queues.create(**fields)
        _assign(queue, assignees)
        if not Task.objects.bulk_create(Task(queue=queue, **own._asdict()) for own in places):
            raise InputError(gettext_noop("Nothing there is left to review."))
    analyse(Task)
    return queue


def _assign(queue: Queue, assignees: Collection[User]) -> None:
    if queue.project.members.filter(user__in=assignees).count() < len(set(assignees)):
        raise InputError(gettext_noop("A queue can be assigned only to members."))
    queue.assignees.set(assignees)


def change_queue(user: User, queue: Queue, version: int, **fields: Any) -> None:
    require(user, Permission.MANAGE_REVIEW, queue.project_id)
    with writing(queue.project_id):
        if "assignees" in fields:
            _assign(queue, fields.pop("assignees"))
        queue.change(version, **fields)


def remove_queue(user: User, queue: Queue) -> None:
    """Its decisions stay."""
    require(user, Permission.MANAGE_REVIEW, queue.project_id)
    queue.delete()


def with_progress(queues: QuerySet[Queue]) -> QuerySet[Queue]:
    done = Count("tasks", filter=Q(tasks__is_open=False))
    return queues.annotate(size=Count("tasks"), done=done).order_by("-id")
