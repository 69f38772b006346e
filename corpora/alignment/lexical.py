"""What the aligners read of a word: its lemma and tag where it has them, and its concepts."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib import import_module
from sys import intern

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


def lemmatised(document: Document) -> Iterator[tuple[Sentence, Sequence[str], Sequence[str]]]:
    """Each sentence, with its words' lemmas and tags. An untagged word has its form and no tag."""
    for sentences in batches(document):
        known = resolve(sentences, TAGS)
        for sentence in sentences:
            values = [
                known[word].value if word in known else ("", form)
                for word, _, _, form in sentence.packed_words
            ]
            yield (
                sentence,
                [intern(value[1]) for value in values],
                [intern(value[0]) for value in values],
            )
