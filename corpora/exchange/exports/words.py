"""Words and links as plain rows, which most formats are written from."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import combinations, starmap
from types import SimpleNamespace
from typing import Any, NamedTuple
from xml.sax.saxutils import escape

from corpora.alignment.parallel import column, link_order
from corpora.exchange.exports.selection import Selection
from corpora.formats.books import xpos_in
from corpora.language.values import Word
from corpora.review.layers import layer_named
from corpora.review.resolution import Annotations, Origin, resolve, reviewed_layers
from corpora.texts.models import Document, Sentence
from corpora.texts.outputs import LINKS, SENSES, TAGS, XPOS

COLUMNS = (
    *("word", "tag", "lemma", "xpos", "root", "pattern", "sense"),
    *("tag_origin", "xpos_origin", "sense_origin", "tag_confidence", "sense_confidence"),
)
_NONE: Any = SimpleNamespace(value="", origin=None, confidence=None)
_NAMES = {None: ""} | {origin: origin.value for origin in Origin}


class Row(NamedTuple):
    """In the order of COLUMNS."""

    word: str
    tag: str
    lemma: str
    xpos: str
    root: str
    pattern: str
    sense: str
    tag_origin: str
    xpos_origin: str
    sense_origin: str
    tag_confidence: float | None
    sense_confidence: float | None


class Listed(NamedTuple):
    sentence: Sentence
    words: list[tuple[Word, Row]]
    reviewed: list[str]


def _words(
    sentence: Sentence, layers: dict[str, Annotations], code_of: Callable[[int], str]
) -> list[tuple[Word, Row]]:
    tags, own_tags, senses = (layers[name] for name in (TAGS, XPOS, SENSES))
    columns, found = (sentence.kept or {}).get("columns"), []
    for word in sentence.packed_words:
        tag, own, sense = (
            tags.get(word[0], _NONE),
            own_tags.get(word[0], _NONE),
            senses.get(word[0], _NONE),
        )
        upos, lemma, root, pattern = (*tag.value, "", "", "", "")[:4]
        raw = xpos_in(columns.get(str(word[0]), "")) if columns else ""
        row = (
            *(word[3], upos, lemma, raw if own is _NONE else code_of(own.value), root, pattern),
            *(sense.value, _NAMES[tag.origin], _NAMES[own.origin], _NAMES[sense.origin]),
            *(tag.confidence, sense.confidence),
        )
        found.append((tuple.__new__(Word, word), tuple.__new__(Row, row)))  # twice as fast as Row()
    return found


def listed(selection: Selection, document: Document) -> Iterator[list[Listed]]:
    code_of = layer_named(XPOS).presenter(document)
    for sentences, layers in selection.batches(document):
        yield [Listed(s, _words(s, layers, code_of), reviewed_layers(s, layers)) for s in sentences]


def table(selection: Selection) -> Iterator[list[object]]:
    documents = selection.documents
    yield ["work", "language", "sentence", "id", *COLUMNS]
    for document in documents:
        for batch in listed(selection, document):
            for sentence, words, _ in batch:
                start = document.work.title, document.language, sentence.stable_id(document)
                yield from ([*start, word.id, *row] for word, row in words)


def slashed(selection: Selection) -> Iterator[str]:
    for document in selection.documents:
        for batch in listed(selection, document):
            lines = (
                " ".join(f"{row.word.replace(' ', '_')}/{row.tag or '_'}" for _, row in own.words)
                for own in batch
            )
            yield "".join(f"{line}\n" for line in lines)


def pairs_of(selection: Selection) -> list[list[Document]]:
    return [list(pair) for documents in selection.groups for pair in combinations(documents, 2)]


def linked_beads(
    selection: Selection, pair: list[Document]
) -> Iterator[list[tuple[Any, list[tuple[int, int, str]]]]]:
    """Each bead of two documents, with its links: two word ids, and an origin."""
    first, second = link_order(*pair)
    side, step = pair.index(first), 1 if pair[0] == first else -1
    for beads in selection.beads(pair):
        found = resolve(
            column([bead.cells for bead in beads], side), LINKS, selection.viewer, second
        )
        batch: list[Any] = []
        for bead in beads:
            others = {
                word[0] for sentence in bead.cells[1 - side] for word in sentence.packed_words
            }
            links = [
                (*(word[0], other)[::step], own.origin.value)
                for sentence in bead.cells[side]
                for word in sentence.packed_words
                if (own := found.get(word[0])) and own.confidence >= selection.least_confidence
                for other in own.value
                if other in others
            ]
            batch.append((bead, links))
        yield batch


@lru_cache(1 << 16)
def _attribute(name: str, value: object) -> str:
    return f' {name}="{escape(str(value), {chr(34): "&quot;"})}"' if value else ""


def attributes(fields: dict[str, Any]) -> str:
    return "".join(starmap(_attribute, fields.items()))
