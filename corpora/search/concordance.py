"""Matches as lines: their context, and the aligned passages with the linked words marked."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from corpora.search.corpus import Corpus, Text
from corpora.search.searching import Found
from corpora.texts.models import Document, Sentence
from corpora.texts.reading import BATCH

CONTEXT = 90  # characters on each side
LONGEST_PASSAGE = 6  # sentences


class Piece(NamedTuple):
    text: str
    is_marked: bool


@dataclass
class Beside:
    document: Document
    pieces: list[Piece]

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)

    @property
    def linked(self) -> list[str]:
        return [piece.text for piece in self.pieces if piece.is_marked]


@dataclass
class Line:
    document: Document
    sentence: Sentence  # in which the match starts
    words: list[int]  # their ids
    left: str
    match: str
    right: str
    aligned: list[Beside]

    @property
    def shown_left(self) -> str:
        return (
            self.left
            if len(self.left) <= CONTEXT
            else "… " + self.left[-CONTEXT:].partition(" ")[2]
        )

    @property
    def shown_right(self) -> str:
        return (
            self.right
            if len(self.right) <= CONTEXT
            else self.right[:CONTEXT].rpartition(" ")[0] + " …"
        )


class _Stretch(NamedTuple):
    text: Text
    sentences: list[int]
    marked: list[int]


def _stretches(corpus: Corpus, found: Found, with_aligned: bool) -> list[_Stretch]:
    """The match's own sentences, and then each translation's."""
    text, start, end = found.text, int(found.starts[0]), int(found.ends[0])
    first, last = (
        text.index.sentences_of(found.starts)[0],
        text.index.sentences_of(found.ends - 1)[0],
    )
    parts = [
        _Stretch(
            text,
            text.columns["pk"][first : last + 1].tolist(),
            text.columns["id"][start:end].tolist(),
        )
    ]
    for own in corpus.pairings(text) if with_aligned else ():
        a, b = own.other_rows.searchsorted([own.rows[first], own.rows[last] + 1])
        linked = own.other_words[
            slice(*own.words.searchsorted(np.array([start, end], own.words.dtype)))
        ]
        columns = own.other.columns
        parts.append(
            _Stretch(
                own.other,
                columns["pk"][a:b][:LONGEST_PASSAGE].tolist(),
                columns["id"][linked].tolist(),
            )
        )
    return parts


def _joined(
    sentences: Iterable[Sentence], marked: Sequence[int]
) -> tuple[str, list[tuple[int, int]]]:
    text, spans = "", set()
    for sentence in sentences:
        text += " " if text else ""
        spans |= {
            (len(text) + w[1], len(text) + w[2]) for w in sentence.packed_words if w[0] in marked
        }
        text += sentence.text
    return text, sorted(spans)


def _pieces(text: str, spans: list[tuple[int, int]]) -> list[Piece]:
    cuts = [0, *(place for span in spans for place in span), len(text)]
    return [Piece(text[a:b], bool(k % 2)) for k, (a, b) in enumerate(pairwise(cuts)) if a < b]


def lines_of(corpus: Corpus, matches: Sequence[Found], with_aligned: bool = True) -> list[Line]:
    stretches = [_stretches(corpus, each, with_aligned) for each in matches]
    ids, sentences = (
        list({pk for own in stretches for part in own for pk in part.sentences}),
        dict[int, Any](),
    )
    fields = "text", "packed_words", "version", "number", "label", "document_id", "position"
    for start in range(0, len(ids), BATCH):
        rows = Sentence.objects.filter(pk__among=ids[start : start + BATCH])
        sentences |= {each.pk: each for each in rows.only(*fields).order_by()}
    lines = []
    for own, *others in stretches:
        present = [
            [sentences[pk] for pk in part.sentences if pk in sentences] for part in (own, *others)
        ]
        text, spans = _joined(present[0], own.marked)
        if spans:  # unless someone has just mended it
            start, end = spans[0][0], spans[-1][1]
            aligned = [
                Beside(part.text.document, _pieces(*_joined(there, part.marked)))
                for part, there in zip(others, present[1:], strict=True)
            ]
            parts = text[:start], text[start:end], text[end:]
            lines.append(Line(own.text.document, present[0][0], own.marked, *parts, aligned))
    return lines
