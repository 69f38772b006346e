"""The step that links the words of two documents."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, count, pairwise
from operator import itemgetter
from typing import Any, NamedTuple

from corpora.alignment import encoder
from corpora.alignment.engine.cells import TextToLink
from corpora.alignment.engine.linking import link_words
from corpora.alignment.engine.network import Network
from corpora.alignment.engine.vectors import TextVectors
from corpora.alignment.layer import link_model_of, relinking_inputs
from corpora.alignment.lexical import dictionary_of, whole_text
from corpora.alignment.lexicon import Place, counts_from, other_lexicons, own_lexicon, save_lexicon
from corpora.alignment.parallel import Parallel, aligned_documents, link_order
from corpora.jobs.runner import Run
from corpora.jobs.steps import plan
from corpora.review.resolution import resolve, reviewed_sentences
from corpora.texts.models import Document
from corpora.texts.outputs import CONFIDENCE_DIGITS, LINKS, save_outputs
from corpora.texts.reading import BATCH

# How many machine links one reviewed link is worth as evidence.
REVIEWED_WEIGHT = 10
# Up to this share of the beads are linked by themselves, with the lexicon standing for the rest.
FEW_BEADS = 0.2

Linked = dict[int, dict[int, float]]  # word id -> other word id -> confidence


class Words(NamedTuple):
    """Of one sentence."""

    sentence: int
    ids: Sequence[int]
    lemmas: Sequence[str]
    tags: Sequence[str]
    forms: Sequence[str]


class Side:
    """One document's part of some beads. `ids`, `lemmas` and `sentences` run through its words."""

    def __init__(self, document: Document, beads: list[list[Words]]) -> None:
        self.document, self.beads = document, beads
        whole = list(chain.from_iterable(beads))
        self.ids = list(chain.from_iterable(own.ids for own in whole))
        self.lemmas = list(chain.from_iterable(own.lemmas for own in whole))
        self.sentences = list(chain.from_iterable([own.sentence] * len(own.ids) for own in whole))

    @classmethod
    def read(cls, document: Document, cuts: list[int]) -> "Side":
        sentences = [
            Words(sentence.pk, ids, lemmas, tags, forms)
            for sentence, ids, forms, lemmas, tags in whole_text(document)
        ]
        return cls(document, [sentences[start:end] for start, end in pairwise(cuts)])

    @cached_property
    def _positions(self) -> dict[int, int]:
        return dict(zip(self.ids, count()))

    def places(self, ids: Iterable[int]) -> list[Place | None]:
        """None for a word that is not in these beads."""
        found = map(self._positions.get, ids)
        return [
            None if at is None else (self.lemmas[at], self.sentences[at], self.ids[at])
            for at in found
        ]

    @property
    def text(self) -> TextToLink:
        lemmas = [[lemma for own in bead for lemma in own.lemmas] for bead in self.beads]
        tags = [[tag for own in bead for tag in own.tags] for bead in self.beads]
        is_tagged = any(chain.from_iterable(tags))
        return TextToLink(lemmas, tags if is_tagged else None, dictionary_of(self.document))

    def vectors(self) -> TextVectors:
        forms = [own.forms for bead in self.beads for own in bead]
        return TextVectors(encoder.load(), forms, encoder.vector_cache())


def sides_of(first: Document, second: Document) -> tuple[Side, Side] | None:
    """None if one is no translation, or the original has changed and new beads are coming."""
    if not {first, second} <= set(aligned_documents(first.work)):
        return None
    cuts = Parallel([first, second]).cuts.T.tolist()
    return Side.read(first, cuts[0]), Side.read(second, cuts[1])


def link_documents(run: Run, one: int, other: int) -> None:
    first, second = link_order(*(Document.objects.get(pk=pk) for pk in (one, other)))
    if not (sides := sides_of(first, second)):
        return
    basis = repr(relinking_inputs(first, second))
    stale = [
        number
        for number, both in enumerate(zip(sides[0].beads, sides[1].beads, strict=True))
        if run.memo.is_new(basis, [[own[:3] for own in side] for side in both])
    ]
    is_whole = len(stale) > FEW_BEADS * len(sides[0].beads)
    lexicons = other_lexicons(first, second)
    if not is_whole:
        lexicons |= own_lexicon(first, second)
    source, target = (
        sides if is_whole else (Side(s.document, [s.beads[n] for n in stale]) for s in sides)
    )
    if not stale:
        return
    reviewed = reviewed_links(first, second)

    def pairs(linked: Linked) -> list[tuple[Place, Place]]:
        """The surest first."""
        found = [(sure, a, b) for a, others in linked.items() for b, sure in others.items()]
        sure, *ids = zip(*found, strict=True) if found else [()] * 3
        both = list(zip(sure, source.places(ids[0]), target.places(ids[1]), strict=True))
        both.sort(key=itemgetter(0), reverse=True)
        return [(a, b) for _, a, b in both if a and b]

    evidence = Counter(counts_from(lexicons, first, second))
    for a, b in pairs(reviewed):
        evidence[a[0], b[0]] += REVIEWED_WEIGHT
    method, trained, name = link_model_of(first, second)
    links = link_words(
        source.text,
        target.text,
        method=method,
        lexicon=evidence,
        vectors=(source.vectors(), target.vectors()) if method == "best" else None,
        decoder=Network.load(json.loads(bytes(trained.content))) if trained else None,
        report=lambda done: run.report(0.1 + 0.8 * done),
    )
    linked: Linked = defaultdict(dict)
    confidences = links.confidence.round(CONFIDENCE_DIGITS).tolist()
    for i, j, sure in zip(links.source.tolist(), links.target.tolist(), confidences, strict=True):
        linked[source.ids[i]][target.ids[j]] = sure
    _save(run, source, second, name, linked)
    if is_whole:
        save_lexicon(run, first, second, pairs(linked | reviewed))
        for work_id in set(lexicons.values_list("first__work", flat=True)):
            plan(work_id)  # this text may be enough new evidence to link that one again


def _save(run: Run, source: Side, second: Document, model: str, linked: Linked) -> None:
    first = source.document
    ids = list(dict.fromkeys(source.sentences))
    for start in range(0, len(ids), BATCH):
        results = [
            (
                sentence,
                [
                    [word, list(others), min(sure := list(others.values())), sure]
                    for word, _, _, _ in sentence.packed_words
                    if (others := linked.get(word))
                ],
            )
            for sentence in first.sentences.filter(pk__among=ids[start : start + BATCH])
        ]
        save_outputs(run, first, LINKS, model, results, second)
        run.report(0.9 + 0.1 * start / len(ids))


def reviewed_links(first: Document, second: Document) -> Linked:
    """The words whose links people have decided."""
    ids, found = sorted(reviewed_sentences(first, LINKS, second)), dict[Any, Any]()
    for start in range(0, len(ids), BATCH):
        sentences = list(first.sentences.filter(pk__in=ids[start : start + BATCH]))
        found |= resolve(sentences, LINKS, other=second)
    return {word: dict.fromkeys(own.value, 1.0) for word, own in found.items() if own.by_people}
