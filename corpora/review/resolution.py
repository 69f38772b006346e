"""The one answer to "what is this word's annotation?", for pages, exports and later layers.

Adjudication stands over the latest decision, that over what a file gave, and that over machines.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from itertools import zip_longest
from typing import Any

import msgspec

from corpora.projects.models import User
from corpora.review.layers import layers
from corpora.review.models import Decision
from corpora.review.rows import Ruling, decisions_on, outputs_of
from corpora.texts.models import Document, Sentence, documents_of
from corpora.texts.reading import BATCH


class Origin(StrEnum):
    MACHINE = "machine"
    GIVEN = "given"
    CHECKED = "checked"  # given, and the uploader said that people checked it
    PERSON = "person"
    ADJUDICATED = "adjudicated"


class Annotation(msgspec.Struct, array_like=True, gc=False):
    """A book has a million. The first four fields are a row of output, and are decoded from it."""

    word: int
    value: Any
    confidence: float
    evidence: Any  # the machine's, kept for as long as the value is the machine's too
    origin: Origin = Origin.MACHINE
    decision: Ruling | None = None

    @property
    def by_people(self) -> bool:
        return self.origin not in _UNCHECKED

    def with_value(self, value: Any) -> "Annotation":
        return msgspec.structs.replace(self, value=value)


Annotations = dict[int, Annotation]  # by word id
_decode_rows = msgspec.json.Decoder(list[Annotation]).decode
_UNCHECKED = Origin.MACHINE, Origin.GIVEN
_ORIGINS = {origin.value: origin for origin in Origin}


def given_name(layer: str, other: Document | None) -> str:
    return f"{layer}:{other.number}" if other else layer


def resolve(
    sentences: Sequence[Sentence],
    layer: str,
    viewer: User | None = None,
    other: Document | None = None,
    with_machine: bool = True,
) -> Annotations:
    """One layer of some sentences of one document, as `viewer` may see it."""
    name = given_name(layer, other)
    given = [(s, s.given.get(name, ()) if s.given else ()) for s in sentences]
    stated = {
        word: Annotation(word, value, 1.0, None, _ORIGINS[origin])
        for _, rows in given
        for word, value, origin in rows
    }
    gaps = {
        word: s.pk
        for s, rows in given
        for word, value, _ in rows
        if type(value) is list and not all(value) and None in value  # `all` is the quicker
    }
    # Where a file gave every word its value, the machine has nothing to say.
    wanted = {s.pk for s, rows in given if s.edited or len(rows) < len(s.packed_words)}
    wanted.update(gaps.values())
    texts = outputs_of([*wanted], layer, other) if wanted and with_machine else ()
    found = {own.word: own for text in texts for own in _decode_rows(text)}
    for own in map(stated.__getitem__, gaps):  # the machine fills what a file left out
        rest = found[own.word].value[: len(own.value)] if own.word in found else ()
        own.value = [b or "" if a is None else a for a, b in zip_longest(own.value, rest)]
    found |= stated
    histories: dict[int, list[Ruling]] = defaultdict(list)
    for decision in decisions_on([s.pk for s in sentences], layer, other):
        histories[decision.word_id].append(decision)
    for word, history in histories.items():
        if ruling := _ruling(_standing(history), viewer):
            under = found.get(word)
            evidence = under.evidence if under and under.value == ruling.value else None
            origin = Origin.ADJUDICATED if ruling.adjudicates else Origin.PERSON
            found[word] = Annotation(word, ruling.value, 1.0, evidence, origin, ruling)
    return found


def undone_among(newest_first: Iterable[Decision | Ruling]) -> set[int]:
    """The ids of the decisions whose latest undoing has not been redone."""
    latest = {each.undoes_id: each.redoes for each in reversed(list(newest_first))}
    return {pk for pk, redoes in latest.items() if pk and not redoes}


def _standing(newest_first: list[Ruling]) -> list[Ruling]:
    if len(newest_first) == 1:
        return newest_first
    undone = undone_among(newest_first)
    return [each for each in newest_first if not each.undoes_id and each.pk not in undone]


def _ruling(newest_first: list[Ruling], viewer: User | None) -> Ruling | None:
    if len(newest_first) == 1 and not newest_first[0].blind:
        return newest_first[0]
    blind = {d.author_id: d for d in reversed(newest_first) if d.blind}.values()
    agreed = len(blind) > 1 and len({repr(decision.value) for decision in blind}) == 1
    shown = [
        d for d in newest_first if not d.blind or agreed or (viewer and d.author_id == viewer.pk)
    ]
    return next((d for d in shown if d.adjudicates), shown[0] if shown else None)


def reviewed_layers(sentence: Sentence, by_layer: Mapping[str, Annotations]) -> list[str]:
    """The layers in which people have confirmed all of the sentence."""
    return [
        name
        for name, found in by_layer.items()
        if (items := layers()[name].items(sentence, found))
        and all(word in found and found[word].by_people for word in items)
    ]


def reviewed_sentences(document: Document, layer: str, other: Document | None = None) -> set[int]:
    """The ids of those in which people may have annotated some word."""
    decided = Decision.objects.filter(document=document, layer=layer, other_document=other)
    ids = set(decided.values_list("sentence", flat=True))
    if document.kept.get("has_checked"):
        given = document.sentences.filter(given__has_key=given_name(layer, other))
        ids.update(given.values_list("pk", flat=True))
    return ids


def reviewed_batches(
    project_id: int, layer: str, language: str
) -> Iterator[tuple[list[Sentence], Annotations]]:
    """The sentences in which people have annotated some word, with only those annotations."""
    for document in documents_of(project_id).filter(language=language):
        ids = reviewed_sentences(document, layer)
        ordered = sorted(ids)
        for start in range(0, len(ordered), BATCH):
            sentences = list(document.sentences.filter(pk__in=ordered[start : start + BATCH]))
            found = {word: own for word, own in resolve(sentences, layer).items() if own.by_people}
            yield [s for s in sentences if any(word.id in found for word in s.words)], found
