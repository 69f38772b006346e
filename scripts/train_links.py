"""Rebuild the `best` word aligner's network from the dev files of Alibi and XL-WA."""

import json
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from corpora.alignment.bundled import LINKS_PATH
from corpora.alignment.engine import link_decoder, words
from corpora.alignment.engine.arrays import Floats, Singles
from corpora.alignment.engine.cells import Links, number_cells
from corpora.alignment.engine.network import Network
from corpora.alignment.engine.vectors import TextVectors
from corpora.alignment.pairs import by_line, tagged
from corpora.language.encoder.model import Encoder
from scripts.data import LinkedPairs, data_folder, installed_encoder, linked_pairs

# Not XL-WA's Italian dev file: most of its English sentences are in the Spanish test file.
SETS = ("alibi.en-fr", "xlwa.en-es")
UNITS, DECAY = 32, 15.0
# A link that the labellers only thought possible is neither right nor wrong. It counts a little
# against, or the network would draw all of them.
POSSIBLE_WEIGHT = 0.15


class Example(NamedTuple):
    features: Singles  # (2, cells, features)
    links: list[tuple[int, int, int]]
    is_sure: Floats
    weights: Floats


def examples(pairs: LinkedPairs, encoder: Encoder) -> Iterator[Example]:
    """With the whole corpus behind the counts; with the judged pairs alone; and without tags."""
    whole = list(map(tagged, pairs.sides, pairs.languages))
    alone = [
        text._replace(beads=text.beads[: pairs.judged], tags=(text.tags or [])[: pairs.judged])
        for text in whole
    ]
    judged = [side[: pairs.judged] for side in pairs.sides]
    untagged = [
        text._replace(beads=side, tags=None) for text, side in zip(alone, judged, strict=True)
    ]
    vectors = TextVectors(encoder, judged[0]), TextVectors(encoder, judged[1])
    for (source, target), weight in ((whole, 1.0), (alone, 0.5), (untagged, 0.25)):
        cells = number_cells(source, target)
        beads = list(
            link_decoder.candidates(
                cells, words.train(cells)[0], (source, target), vectors, range(pairs.judged)
            )
        )
        i = np.concatenate([bead.source for bead in beads])
        j = np.concatenate([bead.target for bead in beads])
        links = list(by_line(Links(i, j, np.ones(len(i))), judged))
        yield Example(
            np.concatenate([bead.features for bead in beads], axis=1),
            links,
            np.array([link in pairs.sure for link in links], float),
            weight * np.array([POSSIBLE_WEIGHT if link in pairs.possible else 1 for link in links]),
        )


def fit(all_examples: list[Example]) -> Network:
    features = np.concatenate([each.features for each in all_examples], axis=1)
    is_sure = np.concatenate([each.is_sure for each in all_examples])
    weights = np.concatenate([each.weights for each in all_examples])
    return link_decoder.fit(features, is_sure, weights, UNITS, DECAY)


def main() -> None:
    folder, encoder = data_folder(__doc__) / "words", installed_encoder()
    found = [each for name in SETS for each in examples(linked_pairs(folder, name, "dev"), encoder)]
    LINKS_PATH.write_text(json.dumps(fit(found).stored()) + "\n")


if __name__ == "__main__":
    main()
