"""Records what people decide, and takes it back."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from django.db.models import F, Q, QuerySet

from corpora.jobs.steps import plan
from corpora.language.errors import Conflict, InputError, gettext_noop
from corpora.projects.fields import stale
from corpora.projects.locking import writing
from corpora.projects.models import User
from corpora.projects.permissions import Permission, require
from corpora.review.layers import layer_named
from corpora.review.models import Batch, Decision, Task
from corpora.review.resolution import Origin, resolve, undone_among
from corpora.texts.models import Document, Sentence
from corpora.texts.outputs import LINKS, TEXT
from corpora.texts.words import touch


class Change(NamedTuple):
    sentence: int
    version: int  # that the person saw
    values: Mapping[int, Any]  # by word id


class Manner(NamedTuple):
    blind: bool = False
    adjudicates: bool = False
    task: Task | None = None

    def checked(self, user: User, project_id: int, layer: str) -> "Manner":
        """A task that several people get is answered blind, unless a curator settles it."""
        require(user, Permission.ADJUDICATE if self.adjudicates else Permission.DECIDE, project_id)
        if self.blind and self.adjudicates:
            raise InputError(gettext_noop("An adjudication cannot be blind."))
        queue = self.task.queue if self.task else None
        if queue and (queue.project_id, queue.layer) != (project_id, layer):
            raise InputError(gettext_noop("That task is of another layer or project."))
        is_double = queue is not None and queue.copies > 1
        return self._replace(blind=self.blind or (is_double and not self.adjudicates))


def decide_all(
    user: User,
    project_id: int,
    layer: str,
    changes: Sequence[Change],
    other_document: int | None = None,
    manner: Manner = Manner(),  # noqa: B008
) -> Batch:
    """Confirm or correct words, all or none. Either way, the value itself is what is kept."""
    manner = manner.checked(user, project_id, layer)
    with writing(project_id):
        own = Sentence.objects.filter(document__work__project=project_id, document__ready=True)
        sentences = own.select_related("document__work__project").in_bulk(
            [c.sentence for c in changes]
        )
        by_document = defaultdict(list)
        for change in changes:
            sentence = sentences.get(change.sentence)
            if not sentence or sentence.version != change.version:
                raise stale()
            by_document[sentence.document].append((sentence, change.values))
        made = [
            decision
            for document, wanted in by_document.items()
            for decision in _decisions(user, document, layer, wanted, other_document, manner)
        ]
        if not made:
            raise InputError(gettext_noop("There is nothing to decide."))
        return record(user, made, manner)


def _decisions(
    user: User,
    document: Document,
    layer: str,
    wanted: Sequence[tuple[Sentence, Mapping[int, Any]]],
    other_document: int | None,
    manner: Manner,
) -> Iterable[Decision]:
    rules = layer_named(layer)
    other = document.work.documents.filter(pk=other_document).first() if other_document else None
    if rules.has_other_document != bool(other) or (other_document and not other):
        raise InputError(gettext_noop("Links, and only links, name another document of this work."))
    validate = rules.validator(document, other)
    found = resolve([sentence for sentence, _ in wanted], layer, user, other)
    for sentence, values in wanted:
        words = {word.id: word for word in sentence.words}
        for word_id, typed in values.items():
            if word_id not in words:
                raise Conflict(gettext_noop("That word is not in this sentence. Reload the text."))
            value, before = validate(sentence, words[word_id], typed), found.get(word_id)
            earlier = before.value if before else type(value)()
            is_settled = before and before.origin == Origin.ADJUDICATED
            if is_settled and earlier != value and not (manner.adjudicates or manner.blind):
                raise Conflict(gettext_noop("A curator has settled this word."))
            yield Decision(
                layer=layer,
                sentence=sentence,
                word_id=word_id,
                other_document=other,
                value=value,
                before=before.value if before and earlier != value else None,
                corrects=earlier != value,
            )


def decide(
    user: User,
    sentence: Sentence,
    *,
    version: int,
    layer: str,
    word_id: int,
    value: Any,
    other_document: int | None = None,
    **manner: Any,
) -> Decision:
    """One word."""
    change, project_id = (
        Change(sentence.pk, version, {word_id: value}),
        sentence.document.work.project_id,
    )
    batch = decide_all(user, project_id, layer, [change], other_document, Manner(**manner))
    sentence.refresh_from_db(fields=["version"])
    return batch.decisions.get()


def record(user: User, made: Sequence[Decision], manner: Manner, **fields: Any) -> Batch:
    """Call this inside `writing`. A blind decision changes no version: nobody else sees it."""
    batch = Batch.objects.create(
        project_id=made[0].sentence.document.work.project_id,
        author=user,
        layer=made[0].layer,
        size=len(made),
        corrections=sum(each.corrects for each in made),
        task=manner.task,
        **fields,
    )
    by_document = defaultdict(set)
    for each in made:
        document = each.sentence.document
        each.batch, each.author, each.document, each.work_id = (
            batch,
            user,
            document,
            document.work_id,
        )
        each.blind, each.adjudicates = manner.blind, manner.adjudicates
        by_document[document].add(each.sentence)
    Decision.objects.bulk_create(made)
    if layer_named(batch.layer).is_by_word and not manner.blind:
        ids = {each.sentence_id for each in made}
        Sentence.objects.filter(pk__in=ids).update(version=F("version") + 1)
    for document, sentences in by_document.items():
        touch(document, sentences)
    if manner.task:
        review_task(manner.task)
    for work_id in {each.work_id for each in made if each.corrects}:
        plan(work_id)
    return batch


def review_task(task: Task) -> None:
    """Open or close it, by the answers that stand."""
    answered = len(set(task.batches.filter(stands=True).values_list("author")))
    Task.objects.filter(pk=task.pk).update(is_open=answered < task.queue.copies)


def undo(user: User, batch: Batch, redo: bool = False, only: Decision | None = None) -> Batch:
    """Take back a batch, or one decision of it; or bring back what was taken back."""
    project_id = batch.project_id
    if batch.undoes_id:
        raise Conflict(gettext_noop("This is an undoing. Redo what it undid instead."))
    with writing(project_id):
        whole = list(batch.decisions.select_related("sentence__document__work"))
        if not whole or any(each.sentence.document.work.binned for each in whole):
            raise Conflict(gettext_noop("Its work has been deleted."))
        is_own = batch.author_id == user.pk and not whole[0].adjudicates
        require(user, Permission.DECIDE if is_own else Permission.ADJUDICATE, project_id)
        markers = list(Decision.objects.filter(undoes__batch=batch).order_by("-id"))
        undone = undone_among(markers)
        chosen = [each for each in whole if (each.pk in undone) == redo and only in (None, each)]
        if not chosen:
            raise Conflict(gettext_noop("This has been undone, or redone, already."))
        if redo and any(each.author_id != user.pk for each in markers[:1]):
            require(user, Permission.ADJUDICATE, project_id)
        rules = layer_named(batch.layer)
        for each in chosen if not rules.is_by_word else ():
            rules.restore(each, redo)
            each.sentence = Decision.objects.get(pk=each.pk).sentence
        batch.stands = redo or len(undone) + len(chosen) < len(whole)
        batch.save(update_fields=["stands"])
        if batch.task:
            review_task(batch.task)
        shared = "layer", "sentence", "word_id", "other_document_id"
        made = [
            Decision(
                **{n: getattr(each, n) for n in shared}, corrects=True, undoes=each, redoes=redo
            )
            for each in chosen
        ]
        manner = Manner(whole[0].blind, whole[0].adjudicates)
        return record(user, made, manner, undoes=batch, redoes=redo, stands=False)


def judged_words(document: Document, sentences: Sequence[Sentence]) -> set[int]:
    """The words that a job may not split anew: those that people or a file have had a say in."""
    decided = Decision.objects.filter(sentence__among=[sentence.pk for sentence in sentences])
    linked = Decision.objects.filter(other_document=document, layer=LINKS, undoes=None)
    split = decided.filter(layer=TEXT, undoes=None).values_list("value", flat=True)
    given = {word[0] for s in sentences if s.given is not None for word in s.packed_words}
    return given.union(
        filter(None, decided.values_list("word_id", flat=True)),
        *filter(None, linked.values_list("value", flat=True)),
        *(value.get("words", ()) for value in split if value),
    )


def corrections(layers: Iterable[str], *documents: Document) -> QuerySet[Decision]:
    """In these documents; for beads and links, between them."""
    found = Decision.objects.filter(document__in=documents, layer__in=layers, corrects=True)
    return found.filter(Q(other_document=None) | Q(other_document__in=documents))
