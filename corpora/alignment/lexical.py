"""What the aligners read of a word: its lemma and tag where it has them, and its concepts."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from sys import intern

from corpora.review.resolution import resolve
from corpora.texts.models import Document, Sentence
from corpora.texts.outputs import TAGS
from corpora.texts.reading import batches

# For a document, the concepts of each of its lemmas. The pipeline takes them from the inventories.
Dictionaries = Callable[[Document], Callable[[str], Iterable[str]]]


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
