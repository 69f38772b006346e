"""Hands out tasks, so that no two people do the same work unasked.

It takes no lock, which would hold up every save in the project. A task is claimed and then looked
at again, so of two people who claim it at once, at most one keeps it.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import timedelta

from django.core.exceptions import PermissionDenied
from django.db import IntegrityError, connection
from django.utils import timezone
from django.utils.translation import gettext

from corpora.projects.bulk import listed
from corpora.projects.models import User
from corpora.projects.permissions import Permission, require
from corpora.review.layers import layer_named
from corpora.review.models import Claim, Queue, Task
from corpora.review.resolution import resolve

# Someone who walks away from a task holds it this long.
LEASE = timedelta(minutes=20)
_LOOKED_AT = 100  # tasks at a time

# In plain SQL, since every reviewer runs these after every save.
_WAITING = f"""SELECT id, sentence_id FROM review_task task
    WHERE queue_id = %(queue)s AND is_open = TRUE AND id > %(after)s
    AND NOT EXISTS (
        SELECT 1 FROM review_claim WHERE task_id = task.id AND user_id = %(user)s AND until IS NULL
    )
    AND NOT EXISTS (
        SELECT 1 FROM review_batch WHERE task_id = task.id AND author_id = %(user)s AND stands
    )
    AND %(project)s = (
        SELECT work.project_id FROM texts_sentence sentence
        JOIN texts_document document ON document.id = sentence.document_id
        JOIN texts_work work ON work.id = document.work_id
        WHERE sentence.id = task.sentence_id AND aside = ''
    )
    ORDER BY id LIMIT {_LOOKED_AT}"""
# Who holds a task on these sentences, or has answered it; and whether it is still held.
_TAKEN = """SELECT task.id, sentence_id, queue_id, user_id, TRUE FROM review_task task
    JOIN review_claim claim ON claim.task_id = task.id
    JOIN review_queue queue ON queue.id = queue_id
    WHERE sentence_id IN {sentences} AND is_open AND layer = %(layer)s AND until > %(now)s
    AND user_id != %(user)s AND NOT EXISTS (
        SELECT 1 FROM review_batch WHERE task_id = task.id AND author_id = claim.user_id AND stands
    )
    UNION ALL
    SELECT task_id, 0, 0, author_id, FALSE FROM review_batch WHERE task_id IN {tasks} AND stands"""


def next_task(user: User, queue: Queue, skipping: int | None = None) -> Task | None:
    """The first that is free for this person, who then holds it."""
    require(user, Permission.DECIDE, queue.project_id)
    assignees = list(queue.assignees.values_list("pk", flat=True))
    if assignees and user.pk not in assignees:
        raise PermissionDenied(gettext("This queue is assigned to other people."))
    if skipping:
        Claim.objects.filter(task=skipping, task__queue=queue, user=user).update(until=None)
    tasks = Task.objects.select_related("sentence__document__work__project", "other_document")
    for waiting in _waiting(user, queue):
        for pk in _free(user, queue, waiting):
            if not (task := tasks.filter(pk=pk).first()):
                continue
            task.queue = queue
            if queue.copies == 1 and _is_reviewed(task):
                Task.objects.filter(pk=pk).update(is_open=False)
            elif _claim(user, task):
                return task
    return None


def _waiting(user: User, queue: Queue) -> Iterator[dict[int, int]]:
    """Open tasks that this person has not answered or skipped, each with its sentence."""
    values = {"queue": queue.pk, "project": queue.project_id, "user": user.pk, "after": 0}
    while True:
        with connection.cursor() as cursor:
            cursor.execute(_WAITING, values)
            tasks = dict(cursor.fetchall())
        if not tasks:
            return
        yield tasks
        values["after"] = max(tasks)


def _free(user: User, queue: Queue, tasks: Mapping[int, int]) -> list[int]:
    """People who hold the same sentence in this layer, in any queue, would collide."""
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    with connection.cursor() as cursor:
        query = _TAKEN.format(sentences=listed(tasks.values()), tasks=listed(tasks))
        cursor.execute(query, {"layer": queue.layer, "now": now, "user": user.pk})
        taken = cursor.fetchall()
    people, barred = defaultdict(set), set()
    for task, sentence, own, person, is_held in taken:
        people[task].add(person)
        if is_held and (queue.copies == 1 or own != queue.pk):
            barred.add(sentence)
    return [pk for pk, own in tasks.items() if own not in barred and len(people[pk]) < queue.copies]


def _claim(user: User, task: Task) -> bool:
    try:
        Claim.objects.bulk_create(
            [Claim(task=task, user=user, until=timezone.now() + LEASE)],
            update_conflicts=True,
            unique_fields=["task", "user"],
            update_fields=["until"],
        )
    except IntegrityError:  # its queue or its sentence has just gone
        return False
    if not (is_kept := bool(_free(user, task.queue, {task.pk: task.sentence_id}))):
        Claim.objects.filter(task=task, user=user).delete()
    return is_kept


def _is_reviewed(task: Task) -> bool:
    rules = layer_named(task.queue.layer)
    if not rules.is_by_word:
        return rules.is_settled(task)
    found = resolve([task.sentence], rules.name, other=task.other_document)
    present = {word[0] for word in task.sentence.packed_words}
    words = [task.word_id] if task.word_id in present else rules.items(task.sentence, found)
    return all(word in found and found[word].by_people for word in words)
