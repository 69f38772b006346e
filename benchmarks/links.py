"""Word alignment error rates, with the words tagged and lemmatised as the pipeline has them."""

import gzip
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.scores import Link, error_rate
from corpora.alignment.engine.words import Links, TextToLink, link_words
from tagging.bundled import load_tagger

# name: (languages, files without links that are aligned along, how many of their lines)
SETS = {
    "alibi.en-fr": (("en", "fr"), ["novels.en-fr"], None),
    "hansards.en-fr": (("en", "fr"), ["hansards.en-fr"], 10_000),
    "xlwa.en-es": (("en", "es"), ["xlwa.en-es", "ntrex.en-es"], None),
}


class LinkedPairs(NamedTuple):
    source: TextToLink
    target: TextToLink
    sure: set[Link]
    possible: set[Link]
    judged: int  # the first so many pairs have gold links


def load(folder: Path, name: str, part: str) -> LinkedPairs:
    languages, extras, limit = SETS[name]
    rows = [line.split("\t") for line in (folder / f"{name}.{part}.tsv").read_text().splitlines()]
    gold: dict[str, set[Link]] = {"-": set(), "?": set()}
    for number, row in enumerate(rows):
        for link in row[2].split():
            sign = "-" if "-" in link else "?"
            i, j = link.split(sign)
            gold[sign].add((number, int(i), int(j)))
    judged = len(rows)
    for extra in extras:
        text = gzip.decompress((folder / f"{extra}.text.tsv.gz").read_bytes()).decode()
        rows += [line.split("\t") for line in text.rstrip("\n").split("\n")[:limit]]
    source, target = (_tagged([row[k].split() for row in rows], languages[k]) for k in (0, 1))
    return LinkedPairs(source, target, gold["-"], gold["?"], judged)


def _tagged(sentences: Sequence[Sequence[str]], language: str) -> TextToLink:
    guesses = load_tagger(language).tag(sentences)
    return TextToLink(
        [[guess.lemma for guess in sentence] for sentence in guesses],
        [[guess.tag for guess in sentence] for sentence in guesses],
    )


def score(pairs: LinkedPairs, links: Links) -> float:
    starts = [np.cumsum([0, *map(len, text.beads)]) for text in (pairs.source, pairs.target)]
    beads = np.searchsorted(starts[0], links.source, side="right") - 1
    table = np.column_stack(
        [beads, links.source - starts[0][beads], links.target - starts[1][beads]]
    )
    predicted = {(bead, i, j) for bead, i, j in table[beads < pairs.judged].tolist()}
    return error_rate(predicted, pairs.sure, pairs.possible)


def report(data: Path) -> None:
    for name in SETS:
        pairs = load(data / "words", name, "test")
        print(f"AER, {name} test: {100 * score(pairs, link_words(pairs.source, pairs.target)):.1f}")
