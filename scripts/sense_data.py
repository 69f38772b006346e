"""Sense-labelled texts, aligned and linked by Carmel's own engines."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import chain, combinations, pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from corpora.alignment.bundled import load_bead_model
from corpora.alignment.engine.bead_features import SentenceToAlign
from corpora.alignment.engine.bitext import Bitext
from corpora.alignment.engine.cells import TextToLink
from corpora.alignment.engine.ladders import join_ladders
from corpora.alignment.engine.linking import link_words
from corpora.alignment.engine.sentences import align_sentences
from corpora.alignment.engine.vectors import TextVectors
from corpora.formats import conllu
from corpora.language.encoder import SENSE_LAYERS
from scripts.data import installed_encoder
from tagging.engine.hashing import Integers
from wsd.engine.dice import Dice
from wsd.engine.inventory import Inventory, Table, build_table
from wsd.engine.nltk_packages import find_packages, read_wordnets
from wsd.engine.passage import Line, Passage, Text

SEMEVAL_LANGUAGES = ("en", "fr", "es", "it")


class Gold(NamedTuple):
    text: Text
    labels: dict[int, str]  # by word: the concepts that count as right


@cache
def wordnet_table(data: Path) -> Table:
    return build_table(*read_wordnets(find_packages([data / "nltk_data"])))


def with_vectors(text: Text, profile: str) -> Text:
    if profile == "fast":
        return text
    sentences = [line.forms for line in text.sentences]
    return text._replace(vectors=installed_encoder(SENSE_LAYERS).encode(sentences))


def read_gold(data: Path, name: str, language: str, profile: str) -> Gold:
    """Each of its documents is a chapter."""
    lines, concepts, chapter = list[Line](), list[str](), -1
    path = data / f"senses/{name}.{language}.conllu"
    for block in conllu.read_blocks(path.read_text("utf-8"), name):
        chapter += any(line.startswith("# newdoc") for line in block.comments)
        columns = list(zip(*block.words, strict=True))
        forms, lemmas, tags = columns[conllu.FORM : conllu.XPOS]
        lines.append(Line(forms, lemmas, tags, row=len(lines), chapter=chapter))
        concepts += [conllu.misc_of(row).get("Synset", "") for row in block.words]
    labels = {word: concept for word, concept in enumerate(concepts) if concept}
    return Gold(with_vectors(Text(language, lines), profile), labels)


class Aligned:
    """Texts that translate the first one."""

    def __init__(self, texts: Sequence[Text], inventory: Inventory, profile: str) -> None:
        self._texts, self._inventory = texts, inventory
        self._ladders = [self._ladder(text) for text in texts[1:]]
        self._links = {
            pair: self._linked(pair, profile) for pair in combinations(range(len(texts)), 2)
        }

    def _dictionary(self, text: Text) -> Callable[[str], dict[str, float]]:
        return partial(self._inventory.senses, text.language)

    def _ladder(self, other: Text) -> Integers:
        both = self._texts[0], other
        source, target = (
            [SentenceToAlign(" ".join(line.forms), line.lemmas) for line in text.sentences]
            for text in both
        )
        bitext = Bitext(source, target, (self._dictionary(both[0]), self._dictionary(other)))
        return align_sentences(bitext, load_bead_model("fast")).cuts

    def _cuts(self, chosen: Sequence[int]) -> Integers:
        others = [each for each in chosen if each] or [1]
        cuts = join_ladders([self._ladders[each - 1] for each in others])
        return cuts[:, [[0, *others].index(each) for each in chosen]]

    def _linked(self, pair: tuple[int, int], profile: str) -> Integers:
        sides, vectors = [], []
        for number, cuts in zip(pair, self._cuts(pair).T.tolist(), strict=True):
            text = self._texts[number]
            beads = [text.sentences[a:b] for a, b in pairwise(cuts)]
            lemmas = [list(chain.from_iterable(line.lemmas for line in own)) for own in beads]
            tags = [list(chain.from_iterable(line.tags for line in own)) for own in beads]
            sides.append(TextToLink(lemmas, tags, self._dictionary(text)))
            if profile == "best":
                vectors.append(TextVectors(installed_encoder(), [s.forms for s in text.sentences]))
        both = (vectors[0], vectors[1]) if vectors else None
        links = link_words(sides[0], sides[1], method=profile, vectors=both)
        return np.column_stack([links.source, links.target])

    def passage(self, chosen: Sequence[int]) -> Passage:
        texts = []
        for number, cuts in zip(chosen, self._cuts(chosen).T, strict=True):
            text, rows = self._texts[number], np.arange(len(cuts) - 1).repeat(np.diff(cuts))
            lines = [s._replace(row=int(row)) for s, row in zip(text.sentences, rows, strict=True)]
            texts.append(text._replace(sentences=lines))
        starts = Passage(texts).starts
        links = [
            self._links[chosen[a], chosen[b]] + starts[[a, b]]
            for a, b in combinations(range(len(chosen)), 2)
        ]
        return Passage(texts, np.concatenate(links) if links else ())

    @property
    def whole(self) -> Passage:
        return self.passage(range(len(self._texts)))


def dice_of(passage: Passage) -> Dice:
    words = list(zip(passage.languages, passage.lemmas, strict=True))
    half = passage.links[: len(passage.links) // 2].tolist()
    return Dice((words[a], words[b], 1) for a, b in half)


class Labelled(NamedTuple):
    passage: Passage
    labels: dict[int, str]


def of_language(labelled: Labelled, language: str) -> dict[int, str]:
    languages = labelled.passage.languages
    return {word: own for word, own in labelled.labels.items() if languages[word] == language}


class SemEval2013:
    def __init__(self, data: Path, profile: str) -> None:
        self.inventory = Inventory([wordnet_table(data)])
        self._gold = [read_gold(data, "semeval2013", code, profile) for code in SEMEVAL_LANGUAGES]
        self._aligned = Aligned([each.text for each in self._gold], self.inventory, profile)
        self.dice = dice_of(self._aligned.whole)

    def of(self, *languages: str) -> Labelled:
        chosen = sorted(map(SEMEVAL_LANGUAGES.index, languages))
        passage = self._aligned.passage(chosen)
        labels = {
            word + int(start): concept
            for number, start in zip(chosen, passage.starts, strict=False)
            for word, concept in self._gold[number].labels.items()
        }
        return Labelled(passage, labels)

    def mixes(self) -> Iterator[Labelled]:
        """As users have them: a text alone, with one translation, or with several."""
        for size in (1, 2, len(SEMEVAL_LANGUAGES)):
            yield from (self.of(*each) for each in combinations(SEMEVAL_LANGUAGES, size))
