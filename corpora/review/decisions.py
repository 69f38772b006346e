"""Records what people decide."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Q

from corpora.jobs.steps import plan
from corpora.language.errors import Conflict, InputError, gettext_noop
from corpora.projects.locking import writing
from corpora.projects.models import User
from corpora.projects.permissions import Permission, require
from corpora.review.layers import layer_named
from corpora.review.models import Decision
from corpora.review.resolution import Origin, resolve
from corpora.texts.models import Document, Sentence
from corpora.texts.outputs import LINKS
from corpora.texts.words import touch


def decide(
    user: User,
    sentence: Sentence,
    *,
    version: int,
    layer: str,
    word_id: int,
    value: Any,
    other_document: int | None = None,
    blind: bool = False,
    adjudicates: bool = False,
) -> Decision:
    """Confirm or correct one word. Either way, the value itself is what is kept."""
    project_id = sentence.document.work.project_id
    require(user, Permission.ADJUDICATE if adjudicates else Permission.DECIDE, project_id)
    rules = layer_named(layer)
    if blind and adjudicates:
        raise InputError(gettext_noop("An adjudication cannot be blind."))
    other = sentence.document.work.documents.filter(pk=other_document or 0).first()
    if rules.has_other_document != (other_document is not None) or (other_document and not other):
        raise InputError(gettext_noop("Links, and only links, name another document of this work."))
    with writing(project_id):
        sentence.change(version)
        current = Sentence.objects.get(pk=sentence.pk, document__ready=True)
        word = next((word for word in current.words if word.id == word_id), None)
        if word is None:
            raise Conflict(gettext_noop("That word is not in this sentence. Reload the text."))
        value = rules.validate(sentence, word, value, other)
        before = resolve([current], layer, other=other).get(word_id)
        if before and before.origin == Origin.ADJUDICATED and not adjudicates:
            raise Conflict(gettext_noop("A curator has settled this word."))
        return record(
            Decision(
                author=user,
                layer=layer,
                sentence=sentence,
                word_id=word_id,
                other_document=other,
                value=value,
                corrects=before is None or before.value != value,
                blind=blind,
                adjudicates=adjudicates,
            )
        )


def undo(user: User, decision: Decision, version: int) -> Decision:
    sentence = decision.sentence
    project_id = sentence.document.work.project_id
    is_own = decision.author == user and not decision.adjudicates
    require(user, Permission.DECIDE if is_own else Permission.ADJUDICATE, project_id)
    if decision.word_id is None:
        raise Conflict(gettext_noop("To take back a bead, set the beads that should be there."))
    with writing(project_id):
        sentence.change(version)
        if Decision.objects.filter(undoes=decision).exists():
            raise Conflict(gettext_noop("This decision has been undone already."))
        return record(
            Decision(
                author=user,
                layer=decision.layer,
                sentence=sentence,
                word_id=decision.word_id,
                other_document=decision.other_document,
                corrects=True,
                adjudicates=decision.adjudicates,
                undoes=decision,
            )
        )


def record(decision: Decision) -> Decision:
    """Call this inside `writing`."""
    decision.save()
    document = decision.sentence.document
    touch(document, [decision.sentence])
    if decision.corrects:
        plan(document.work_id)
    return decision


def judged_words(document: Document, sentences: Sequence[Sentence]) -> set[int]:
    """The words that a job may not split anew: those in a decision or a given annotation."""
    decided = Decision.objects.filter(sentence__in=[sentence.pk for sentence in sentences])
    linked = Decision.objects.filter(other_document=document, layer=LINKS, undoes=None)
    given = {word for s in sentences for rows in (s.given or {}).values() for word, _ in rows}
    own = filter(None, decided.values_list("word_id", flat=True))
    return given.union(own, *filter(None, linked.values_list("value", flat=True)))


def count_corrections(layer: str, *documents: Document) -> int:
    """In these documents; for beads and links, between them."""
    found = Decision.objects.filter(sentence__document__in=documents, layer=layer, corrects=True)
    return found.filter(Q(other_document=None) | Q(other_document__in=documents)).count()
