"""Hands out what is to be reviewed, so that no two people do the same work unasked."""

from collections.abc import Collection, Iterable
from datetime import timedelta
from typing import Any, NamedTuple

from django.core.exceptions import PermissionDenied
from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext

from corpora.language.errors import InputError, gettext_noop
from corpora.projects.locking import writing
from corpora.projects.models import Project, User
from corpora.projects.permissions import Permission, require
from corpora.review.layers import layer_named
from corpora.review.models import Batch, Claim, Queue, Task
from corpora.review.resolution import resolve

# Someone who walks away from a task holds it this long.
LEASE = timedelta(minutes=20)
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


def next_task(user: User, queue: Queue, skipping: int | None = None) -> Task | None:
    """The first that is free for this person, who then holds it."""
    require(user, Permission.DECIDE, queue.project_id)
    assignees = list(queue.assignees.values_list("pk", flat=True))
    if assignees and user.pk not in assignees:
        raise PermissionDenied(gettext("This queue is assigned to other people."))
    with writing(queue.project_id):
        if skipping:
            Claim.objects.filter(task=skipping, task__queue=queue, user=user).update(until=None)
        waiting = queue.tasks.filter(
            ~Exists(Claim.objects.filter(task=OuterRef("pk"), user=user, until=None)),
            ~Exists(Batch.objects.filter(task=OuterRef("pk"), author=user, stands=True)),
            is_open=True,
            sentence__aside="",
            sentence__document__work__project=queue.project_id,
        ).select_related("sentence__document__work", "other_document")
        last = 0
        while task := waiting.filter(pk__gt=last).first():
            last, task.queue = task.pk, queue
            if queue.copies == 1 and _is_reviewed(task):
                Task.objects.filter(pk=task.pk).update(is_open=False)
            elif _is_free(user, task):
                claim = Claim(task=task, user=user, until=timezone.now() + LEASE)
                Claim.objects.bulk_create(
                    [claim],
                    update_conflicts=True,
                    unique_fields=["task", "user"],
                    update_fields=["until"],
                )
                return task
    return None


def _is_reviewed(task: Task) -> bool:
    rules = layer_named(task.queue.layer)
    if not rules.is_by_word:
        return rules.is_settled(task)
    found = resolve([task.sentence], rules.name, other=task.other_document)
    present = {word[0] for word in task.sentence.packed_words}
    words = [task.word_id] if task.word_id in present else rules.items(task.sentence, found)
    return all(word in found and found[word].by_people for word in words)


def _is_free(user: User, task: Task) -> bool:
    """People who hold the same sentence in this layer, in any queue, would collide."""
    held = Claim.objects.filter(
        ~Exists(Batch.objects.filter(task=OuterRef("task"), author=OuterRef("user"), stands=True)),
        task__sentence=task.sentence_id,
        task__queue__layer=task.queue.layer,
        task__is_open=True,
        until__gt=timezone.now(),
    )
    holders = list(held.exclude(user=user).values_list("task", "task__queue", "user"))
    if task.queue.copies == 1:
        return not holders
    answered = task.batches.filter(stands=True).values_list("author", flat=True)
    busy = {*answered, *(holder for own, _, holder in holders if own == task.pk)}
    return len(busy) < task.queue.copies and all(own == task.queue_id for _, own, _ in holders)
