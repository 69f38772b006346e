"""What an editor shows: one sentence, word or bead, with all that it takes to judge it."""

from collections.abc import Sequence
from typing import Any

from django.db.models import prefetch_related_objects
from django.http import Http404

from corpora.alignment.fixing import alignment_between, placed
from corpora.alignment.models import ORIGINS
from corpora.alignment.parallel import aligned_documents, link_order, row_around
from corpora.language.errors import Conflict, InputError, gettext_noop
from corpora.projects.models import User
from corpora.projects.permissions import Permission, granted
from corpora.reader.cards import Cards
from corpora.review.agreement import blind_answers
from corpora.review.layers import layer_named
from corpora.review.models import Task
from corpora.review.resolution import Annotation, resolve
from corpora.texts.models import Document, Sentence
from corpora.texts.outputs import BEADS, LINKS, SENSES, TAGS, TEXT, XPOS
from corpora.texts.reading import sentences_between
from tagging.layer import runners_up
from tagging.tag_sets import current_tags
from tagging.trying import Guess, as_codes
from tagging.universal import UPOS

BEADS_BEFORE, BEADS_AFTER = 3, 6
DERIVATIONS_SHOWN = 4

Item = dict[str, Any]


def _side(document: Document) -> Item:
    return {
        "document": document.pk,
        "name": str(document),
        "language": document.language,
        "direction": document.direction,
    }


def _words(sentences: Sequence[Sentence]) -> list[Item]:
    """`token` is on a token's first word, and `gap` says whether a space comes before it."""
    found = []
    for sentence in sentences:
        last = -1
        for word, start, end, form in sentence.packed_words:
            is_first = start != last
            gap = is_first and (not start or sentence.text[start - 1].isspace())
            found.append(
                {"id": word, "form": form, "token": sentence.text[start:end] * is_first, "gap": gap}
            )
            last = start
    return found


def _state(found: Annotation | None, value: Any) -> Item:
    author = found.decision.author if found and found.decision else None
    return {
        "value": value,
        "confidence": found and found.confidence,
        "origin": found and found.origin,
        "author": author,
    }


def _translations(sentence: Sentence) -> list[Item]:
    documents = aligned_documents(sentence.document.work)
    if sentence.document not in documents or not documents[1:]:
        return []
    row = zip(documents, row_around(sentence, documents), strict=True)
    return [
        _side(each) | {"words": _words(cell)} for each, cell in row if each != sentence.document
    ]


def _tags(user: User, sentence: Sentence, layer: str) -> Item:
    document, found = sentence.document, resolve([sentence], layer, user)
    present, words = layer_named(layer).presenter(document), _words([sentence])
    own_tags = current_tags(document.work.project_id, document.language) if layer == XPOS else {}
    for word in words:
        own = found.get(word["id"])
        others = [Guess(*each) for each in runners_up(own.evidence)] if own else []
        word |= _state(own, present(own.value) if own else None)
        word["runners_up"] = as_codes(others, own_tags) if layer == XPOS else others
    if layer == TAGS and document.language == "ar":
        from tagging.engine.analyses import all_derivations

        tags = [word["value"]["tag"] if word["value"] else "" for word in words]
        for word, derived in zip(
            words, all_derivations([w["form"] for w in words], tags), strict=True
        ):
            word["derivations"] = derived[:DERIVATIONS_SHOWN]
    choices = (
        [(t.code, t.name) for n, t in own_tags.items() if n == t.number]
        if layer == XPOS
        else UPOS.items()
    )
    if not choices:
        raise Conflict(gettext_noop("This language has no tag set of the project’s own."))
    return {
        "words": words,
        "choices": [(code, str(name)) for code, name in choices],
        "translations": _translations(sentence),
    }


def _senses(user: User, sentence: Sentence, focus: int | None) -> Item:
    cards, words = Cards(sentence, user), _words([sentence])
    senses, tags = cards.layers[SENSES], cards.layers[TAGS]
    for word in words:
        own = senses.get(word["id"])
        word |= _state(own, own and own.value) | {
            "is_open": bool(own and (own.evidence or own.origin != "machine"))
        }
    chosen = next((w for w in sentence.words if w.id == focus), None)
    chosen = chosen or next(
        (own for own, word in zip(sentence.words, words, strict=True) if word["is_open"]),
        sentence.words[0],
    )
    (evidence, options), around = cards.explanation(chosen), cards.surroundings
    linked = {(each.document.pk, each.word) for each in around.witnesses.get(chosen.id, ())}
    tag, lemma = tags[chosen.id].value[:2] if chosen.id in tags else ("", chosen.form)
    translations = [
        _side(each)
        | {"words": [word | {"linked": (each.pk, word["id"]) in linked} for word in _words(cell)]}
        for each, cell in zip(around.documents, around.row, strict=True)
        if each != sentence.document
    ]
    found = {
        "word": chosen.id,
        "tag": tag,
        "lemma": lemma,
        "evidence": evidence,
        "options": list(map(vars, options)),
    }
    return found | {"words": words, "translations": translations}


def _links(user: User, sentence: Sentence, other: Document) -> Item:
    _, opposite = row_around(sentence, [sentence.document, other])
    found, words, others = (
        resolve([sentence], LINKS, user, other),
        _words([sentence]),
        _words(opposite),
    )
    ids = {word["id"] for word in others}
    for word in words:
        own = found.get(word["id"])
        word |= _state(own, [each for each in own.value if each in ids] if own else [])
    return {"words": words, "other": _side(other) | {"words": others}}


def _beads(sentence: Sentence, other: Document) -> Item:
    alignment = alignment_between(sentence.document_id, other.pk)
    if not alignment:
        raise Conflict(gettext_noop("Beads are set between a translation and its original."))
    ladder, documents = alignment.ladder, (alignment.source, alignment.target)
    own = ladder.bead_at(documents.index(sentence.document), sentence.position)
    first = max(own - BEADS_BEFORE, 0)
    cuts, confidence, origins = ladder.part(first, min(own + 1 + BEADS_AFTER, len(ladder.origins)))
    sides = [
        _side(each)
        | {
            "sentences": [
                {"id": s.pk, "position": s.position, "text": s.text}
                for s in sentences_between(each, cuts[0][k], cuts[-1][k])
                if not s.aside
            ]
        }
        for k, each in enumerate(documents)
    ]
    beads = {
        "cuts": cuts,
        "confidence": confidence,
        "origins": [ORIGINS[letter] for letter in origins],
    }
    return beads | {"current": own - first, "sides": sides, "ladder_version": alignment.version}


def _text(sentence: Sentence) -> Item:
    near = sentences_between(
        sentence.document, max(sentence.position - 2, 0), sentence.position + 3
    )
    around = [{"id": each.pk, "text": each.text, "aside": each.aside} for each in near]
    return {"words": _words([sentence]), "around": around}


def _partner(sentence: Sentence, layer: str, other: int | None) -> tuple[Sentence, Document]:
    """Links are decided from the older document, so another's sentence leads to its row there."""
    own, documents = sentence.document, aligned_documents(sentence.document.work)
    allowed = [
        each
        for each in documents
        if each != own and (layer == LINKS or documents[0] in (own, each))
    ]
    partner = next((each for each in allowed if other in (None, each.pk)), None)
    if own not in documents or not partner:
        raise Conflict(gettext_noop("These two documents are not aligned."))
    if layer == LINKS and link_order(own, partner)[0] != own:
        opposite = [each for each in row_around(sentence, [own, partner])[1] if not each.aside]
        if not opposite:
            raise Conflict(gettext_noop("This sentence has no counterpart."))
        return opposite[0], own
    return sentence, partner


def _opinions(task: Task, layer: str) -> dict[str, Any]:
    """By author: each word's value, or the cuts of the beads."""
    answers, present = (
        blind_answers(batch__task=task)[task.pk],
        layer_named(layer).presenter(task.sentence.document),
    )
    if layer != BEADS:
        return {
            name: {word: present(each.value) for word, each in own.items()}
            for name, own in answers.items()
        }
    alignment = alignment_between(task.sentence.document_id, task.other_document_id)
    return {name: placed(alignment, own[None].value) for name, own in answers.items() if alignment}


def _neighbours(sentence: Sentence, layer: str) -> Item:
    own = sentence.document.sentences
    ids = (own.all() if layer == TEXT else own.filter(aside="")).values_list("pk", flat=True)
    return {
        "previous": ids.filter(position__lt=sentence.position).order_by("-position").first(),
        "next": ids.filter(position__gt=sentence.position).first(),
    }


def item_of(
    user: User,
    sentence: Sentence,
    layer: str,
    word: int | None = None,
    other: int | None = None,
    task: Task | None = None,
) -> Item:
    rules, partner = layer_named(layer), None
    if not sentence.document.ready:
        raise Http404
    prefetch_related_objects([sentence.document.work], "documents")
    if sentence.aside and layer != TEXT:
        raise InputError(gettext_noop("This is set aside. Bring it back first."))
    if rules.has_other_document:
        sentence, partner = _partner(sentence, layer, other)
    if partner:
        found = _links(user, sentence, partner) if layer == LINKS else _beads(sentence, partner)
    else:
        found = (
            _text(sentence)
            if layer == TEXT
            else _senses(user, sentence, word)
            if layer == SENSES
            else _tags(user, sentence, layer)
        )
    document = sentence.document
    comments = sentence.comments.values_list("pk", "author__username", "text", "word_id")
    is_judge = (
        task
        and task.queue.copies > 1
        and Permission.ADJUDICATE in granted(user, document.work.project_id)
    )
    return {
        **_side(document),
        "layer": layer,
        "work": document.work_id,
        "sentence": sentence.pk,
        "version": sentence.version,
        "position": sentence.position,
        "length": document.length,
        "text": sentence.text,
        "aside": sentence.aside,
        "word": word,
        "other_document": partner and partner.pk,
        "task": task and task.pk,
        "is_one_word": bool(task and task.word_id),
        **({"previous": None, "next": None} if task else _neighbours(sentence, layer)),
        "comments": [
            dict(zip(("id", "author", "text", "word"), row, strict=True)) for row in comments
        ],
        "opinions": _opinions(task, layer) if task and is_judge and not task.is_open else {},
        **found,
    }


def task_item(user: User, task: Task) -> Item:
    return item_of(
        user, task.sentence, task.queue.layer, task.word_id, task.other_document_id, task
    )
