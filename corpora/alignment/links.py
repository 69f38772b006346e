"""The step that links the words of two documents."""

from collections import defaultdict
from itertools import chain, pairwise
from typing import NamedTuple

from corpora.alignment.engine.words import TextToLink, link_words
from corpora.alignment.lexical import Dictionaries, lemmatised
from corpora.alignment.parallel import Parallel, aligned_documents, link_order
from corpora.jobs.runner import Run
from corpora.texts.models import Document
from corpora.texts.outputs import CONFIDENCE_DIGITS, LINKS, row, save_outputs
from corpora.texts.reading import batches

MODEL = "agreement-hmm/1"


class _Side(NamedTuple):
    text: TextToLink
    word_ids: list[int]


def link_documents(run: Run, one: Document, other: Document, dictionaries: Dictionaries) -> None:
    first, second = link_order(one, other)
    if not {first, second} <= set(aligned_documents(first.work)):
        return  # the original has changed; this step is planned again after the new beads
    cuts = Parallel([first, second]).cuts.T.tolist()
    source, target = _read(first, cuts[0], dictionaries), _read(second, cuts[1], dictionaries)
    links = link_words(source.text, target.text, lambda done: run.report(0.2 + 0.6 * done))
    linked = defaultdict(list)
    for i, j, confidence in zip(*(array.tolist() for array in links), strict=True):
        linked[source.word_ids[i]].append(
            (target.word_ids[j], round(confidence, CONFIDENCE_DIGITS))
        )
    for sentences in batches(first):
        results = []
        for sentence in sentences:
            rows = []
            for word, *_ in sentence.packed_words:
                if word in linked:
                    others, confidences = map(list, zip(*linked[word], strict=True))
                    rows.append(row(word, others, min(confidences), confidences))
            results.append((sentence, rows))
        save_outputs(run, first, LINKS, MODEL, results, second)
        run.report(0.8 + 0.2 * sentences[-1].position / first.length)


def _read(document: Document, cuts: list[int], dictionaries: Dictionaries) -> _Side:
    word_ids, lemmas, tags = [], [], []
    for sentence, own_lemmas, own_tags in lemmatised(document):
        word_ids += [word[0] for word in sentence.packed_words]
        lemmas.append(own_lemmas)
        tags.append(own_tags)
    beads, bead_tags = (
        [list(chain.from_iterable(values[start:end])) for start, end in pairwise(cuts)]
        for values in (lemmas, tags)
    )
    is_tagged = any(chain.from_iterable(tags))
    return _Side(
        TextToLink(beads, bead_tags if is_tagged else None, dictionaries(document)), word_ids
    )
