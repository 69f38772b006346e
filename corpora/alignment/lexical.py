"""What the aligners read of a word: its lemma and tag where it has them, and its concepts."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib import import_module
from itertools import chain
from sys import intern
from typing import NamedTuple

from django.conf import settings

from corpora.review.resolution import resolve
from corpora.texts.models import Document, Sentence, Work
from corpora.texts.outputs import TAGS
from corpora.texts.reading import batches


def dictionary_of(document: Document) -> Callable[[str], Iterable[str]]:
    """The concepts of each of its lemmas. The inventories come after this app."""
    found: Callable[[str], Iterable[str]] = import_module(settings.INVENTORIES).dictionary_of(
        document
    )
    return found


def dictionary_name(work: Work) -> str:
    return str(import_module(settings.INVENTORIES).wordnet_name(work))


class Lemmatised(NamedTuple):
    """An untagged word has its form as its lemma, and no tag."""

    sentence: Sentence
    ids: Sequence[int]
    forms: Sequence[str]
    lemmas: Sequence[str]
    tags: Sequence[str]


def lemmatised(sentences: Sequence[Sentence]) -> Iterator[Lemmatised]:
    """Of one document."""
    known = resolve(sentences, TAGS)
    for sentence in sentences:
        if not (words := sentence.packed_words):
            yield Lemmatised(sentence, (), (), (), ())
            continue
        ids, _, _, forms = zip(*words, strict=True)
        values = [known[w[0]].value if w[0] in known else ("", w[3]) for w in words]
        tags, lemmas, *_ = zip(*values, strict=False)
        yield Lemmatised(sentence, ids, forms, list(map(intern, lemmas)), list(map(intern, tags)))


def whole_text(document: Document) -> Iterator[Lemmatised]:
    return chain.from_iterable(map(lemmatised, batches(document)))
