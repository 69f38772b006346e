"""Links the words of sentence pairs that are in no database: for commands, scripts, benchmarks."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from corpora.alignment.engine.cells import Links, TextToLink
from corpora.alignment.engine.linking import link_words
from corpora.alignment.engine.vectors import TextVectors
from corpora.formats.pharaoh import Link
from corpora.language.codes import TAGGED_LANGUAGES
from tagging.bundled import load_tagger
from tagging.engine.tagger import regrouped

if TYPE_CHECKING:
    from corpora.language.encoder.model import Encoder

Sentences = Sequence[Sequence[str]]


def tagged(sentences: Sentences, language: str) -> TextToLink:
    if language not in TAGGED_LANGUAGES:
        return TextToLink(sentences)
    analyses = load_tagger(language).tag(sentences).analyses
    return TextToLink(
        regrouped([each.lemma for each in analyses], sentences),
        regrouped([each.tag for each in analyses], sentences),
    )


def link_pairs(
    sides: Sequence[Sentences],
    languages: Sequence[str],
    method: str,
    encoder: "Encoder | None" = None,
) -> dict[Link, float]:
    source, target = map(tagged, sides, languages)
    vectors = (TextVectors(encoder, sides[0]), TextVectors(encoder, sides[1])) if encoder else None
    return by_line(link_words(source, target, method=method, vectors=vectors), sides)


def by_line(links: Links, sides: Sequence[Sentences]) -> dict[Link, float]:
    starts = [np.cumsum([0, *map(len, side)]) for side in sides]
    lines = np.searchsorted(starts[0], links.source, side="right") - 1
    columns = lines, links.source - starts[0][lines], links.target - starts[1][lines]
    keys = zip(*(column.tolist() for column in columns), strict=True)
    return dict(zip(keys, links.confidence.tolist(), strict=True))
