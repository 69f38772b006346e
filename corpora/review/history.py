"""Who changed what, how much each person has done, and what people have said of it."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from django.db.models import F, QuerySet, Sum, Window
from django.db.models.functions import RowNumber

from corpora.language.errors import InputError, gettext_noop
from corpora.language.folding import one_line
from corpora.projects.models import User
from corpora.projects.permissions import Permission, granted, require
from corpora.review.layers import layer_named, layers
from corpora.review.models import Batch, Comment, Decision
from corpora.texts.models import Document, Sentence

CHANGES_SHOWN = 5


class Change(NamedTuple):
    sentence: int
    form: str
    before: Any
    after: Any  # None where it is blind, and someone else's


class Entry(NamedTuple):
    batch: Batch
    changes: list[Change]  # the first few, corrections before confirmations


def batches_of(project_id: int) -> QuerySet[Batch]:
    return Batch.objects.filter(project=project_id).select_related("author")


def entries(
    batches: Sequence[Batch], viewer: User, project_id: int, in_words: bool = False
) -> list[Entry]:
    sees_all = Permission.ADJUDICATE in granted(viewer, project_id)
    rank = Window(RowNumber(), partition_by=F("batch"), order_by=("-corrects", "id"))
    first = (
        Decision.objects.filter(batch__in=batches)
        .annotate(rank=rank)
        .filter(rank__lte=CHANGES_SHOWN)
    )
    ids = list(first.values_list("pk", flat=True))

    @cache
    def presenter(layer: str, document: Document) -> Any:
        return layer_named(layer).presenter(document)

    @cache
    def describer(layer: str, document: Document, other: Document | None) -> Any:
        return layer_named(layer).describer(document, other)

    changes, related = defaultdict(list), ("sentence", "document__work__project", "other_document")
    for each in Decision.objects.filter(pk__in=ids).select_related(*related):
        is_shown = not each.blind or sees_all or each.author_id == viewer.pk
        present = presenter(each.layer, each.document)
        values = [
            present(v) if is_shown and v is not None else None for v in (each.before, each.value)
        ]
        if in_words:
            describe = describer(each.layer, each.document, each.other_document)
            values = [None if v is None else describe(each.sentence, v) for v in values]
        form = next((w[3] for w in each.sentence.packed_words if w[0] == each.word_id), "")
        changes[each.batch_id].append(Change(each.sentence_id, form, *values))
    return [Entry(batch, changes[batch.pk]) for batch in batches]


class Progress(NamedTuple):
    person: str
    layer: str
    decisions: int
    corrections: int

    @property
    def label(self) -> str:
        return str(layers()[self.layer].label)


def progress_of(project_id: int) -> list[Progress]:
    standing = Batch.objects.filter(project=project_id, stands=True).order_by()
    rows = list(standing.values_list("author", "layer").annotate(Sum("size"), Sum("corrections")))
    people = User.objects.in_bulk({row[0] for row in rows})
    return sorted(Progress(people[pk].username, *rest) for pk, *rest in rows)


def add_comment(
    user: User, sentence: Sentence, text: str, word_id: int | None = None, layer: str = ""
) -> Comment:
    require(user, Permission.DECIDE, sentence.document.work.project_id)
    if not one_line(text) or word_id not in (None, *(word.id for word in sentence.words)):
        raise InputError(gettext_noop("Write something about this sentence, or a word of it."))
    name = layer and layer_named(layer).name
    return sentence.comments.create(author=user, text=text, word_id=word_id, layer=name)


def remove_comment(user: User, comment: Comment) -> None:
    needed = Permission.DECIDE if comment.author_id == user.pk else Permission.ADJUDICATE
    require(user, needed, comment.sentence.document.work.project_id)
    comment.delete()
