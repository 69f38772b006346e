"""The step that links the words of two documents."""

from collections import Counter, defaultdict
from itertools import chain, pairwise
from typing import NamedTuple

from corpora.alignment import bundled, encoder
from corpora.alignment.engine.cells import TextToLink
from corpora.alignment.engine.linking import link_words
from corpora.alignment.engine.vectors import TextVectors
from corpora.alignment.lexical import Dictionaries, lemmatised
from corpora.alignment.lexicon import Place, counts_from_other_texts, other_lexicons, save_lexicon
from corpora.alignment.parallel import Parallel, aligned_documents, link_order
from corpora.jobs.runner import Run
from corpora.jobs.steps import plan
from corpora.review.resolution import resolve
from corpora.texts.models import Document
from corpora.texts.outputs import CONFIDENCE_DIGITS, LINKS, row, save_outputs
from corpora.texts.reading import batches

# How many machine links one reviewed link is worth as evidence.
REVIEWED_WEIGHT = 10

Linked = dict[int, dict[int, float]]  # word id -> other word id -> confidence


class _Side(NamedTuple):
    text: TextToLink
    forms: list[list[str]]  # by sentence
    places: dict[int, Place]  # by word id, in the text's order


def link_documents(run: Run, one: Document, other: Document, dictionaries: Dictionaries) -> None:
    first, second = link_order(one, other)
    if not {first, second} <= set(aligned_documents(first.work)):
        return  # one is no translation, or the original has changed and new beads are coming
    cuts = Parallel([first, second]).cuts.T.tolist()
    source, target = _read(first, cuts[0], dictionaries), _read(second, cuts[1], dictionaries)
    reviewed = _reviewed(first, second)

    def pairs(linked: Linked) -> list[tuple[Place, Place]]:
        """The surest first."""
        found = [(-sure, a, b) for a, others in linked.items() for b, sure in others.items()]
        return [
            (source.places[a], target.places[b])
            for _, a, b in sorted(found)
            if a in source.places and b in target.places
        ]

    evidence = Counter(counts_from_other_texts(first, second))
    for a, b in pairs(reviewed):
        evidence[a.lemma, b.lemma] += REVIEWED_WEIGHT
    method, vectors = encoder.link_method_of(first.work.project), None
    if method == "best":
        model, cache = encoder.load(), encoder.vector_cache()
        vectors = TextVectors(model, source.forms, cache), TextVectors(model, target.forms, cache)
    links = link_words(
        source.text,
        target.text,
        method=method,
        lexicon=evidence,
        vectors=vectors,
        report=lambda done: run.report(0.1 + 0.8 * done),
    )
    source_ids, target_ids = list(source.places), list(target.places)
    linked: Linked = defaultdict(dict)
    for i, j, confidence in zip(*(array.tolist() for array in links), strict=True):
        linked[source_ids[i]][target_ids[j]] = round(confidence, CONFIDENCE_DIGITS)
    _save(run, first, second, bundled.link_model_name(method), linked)
    save_lexicon(run, first, second, pairs(linked | reviewed))
    for work_id in set(other_lexicons(first, second).values_list("first__work", flat=True)):
        plan(work_id)  # this text may be enough new evidence to link that one again


def _save(run: Run, first: Document, second: Document, model: str, linked: Linked) -> None:
    for sentences in batches(first):
        results = [
            (
                sentence,
                [
                    row(word, list(others), min(others.values()), list(others.values()))
                    for word, *_ in sentence.packed_words
                    if (others := linked.get(word))
                ],
            )
            for sentence in sentences
        ]
        save_outputs(run, first, LINKS, model, results, second)
        run.report(0.9 + 0.1 * sentences[-1].position / first.length)


def _reviewed(first: Document, second: Document) -> Linked:
    """The words whose links people have decided."""
    decided = first.sentences.filter(decisions__layer=LINKS, decisions__other_document=second)
    found = resolve(list(decided.distinct()), LINKS, other=second)
    return {word: dict.fromkeys(own.value, 1.0) for word, own in found.items() if own.by_people}


def _read(document: Document, cuts: list[int], dictionaries: Dictionaries) -> _Side:
    places, forms, lemmas, tags = {}, [], [], []
    for sentence, own_lemmas, own_tags in lemmatised(document):
        for word, lemma in zip(sentence.packed_words, own_lemmas, strict=True):
            places[word[0]] = Place(lemma, sentence.pk, word[0])
        forms.append([word[3] for word in sentence.packed_words])
        lemmas.append(own_lemmas)
        tags.append(own_tags)
    beads, bead_tags = (
        [list(chain.from_iterable(values[start:end])) for start, end in pairwise(cuts)]
        for values in (lemmas, tags)
    )
    is_tagged = any(chain.from_iterable(tags))
    text = TextToLink(beads, bead_tags if is_tagged else None, dictionaries(document))
    return _Side(text, forms, places)
