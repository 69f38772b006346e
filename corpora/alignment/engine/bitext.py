"""Two texts, and what is known so far of their words and lengths."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import regex
from scipy import sparse

from corpora.alignment.engine.arrays import Floats, Integers, Singles, rows_of, strongest_pairs
from corpora.alignment.engine.band import Band, find_anchors, transposed
from corpora.alignment.engine.bead_details import SIGN_KINDS, WORD, Lexis, bead_details
from corpora.alignment.engine.bead_features import (
    LENGTH,
    SentenceToAlign,
    Side,
    sentence_cues,
    weigh_side,
)
from corpora.alignment.engine.vocabulary import Dictionary, Vocabulary, likeness, number_words
from corpora.alignment.engine.word_vectors import (
    WordVectors,
    nearest_words,
    sentence_vectors,
    stem_vectors,
)

STEM_LENGTH = 6
# The chance that a word's best translation is there, in a bead that translates its sentence.
TRANSLATED = 0.5
# The lexicon is drawn from beads at least this sure, and from pairs that meet this often.
SURE_BEAD, LEAST_MEETINGS, LEAST_DICE, TRANSLATIONS_PER_WORD = 0.5, 3, 0.2, 3
LEAST_ANCHORS_FOR_RATIO = 20

_ROUGH_WORD = regex.compile(r"[[\w]--[\p{Han}\p{Hiragana}\p{Thai}]]+|\S", regex.VERSION1)


class Ladder(NamedTuple):
    """Bead k holds the sentences from cuts[k] up to cuts[k + 1]."""

    cuts: Integers  # (beads + 1, 2)
    confidence: Floats  # (beads,)
    is_translation: bool = True

    def paired(self) -> "np.typing.NDArray[np.bool_]":
        """Which beads have sentences on both sides."""
        found: np.typing.NDArray[np.bool_] = np.diff(self.cuts, axis=0).min(axis=1) > 0
        return found


def untagged(
    text: str, starts_paragraph: bool = False, starts_chapter: bool = False
) -> SentenceToAlign:
    """A sentence for which there are no lemmas."""
    return SentenceToAlign(text, _ROUGH_WORD.findall(text), starts_paragraph, starts_chapter)


def lexis(vocabulary: Vocabulary, other: Vocabulary, table: sparse.sparray) -> Lexis:
    """table: (own stems, the other's stems)."""
    rows, words = rows_of(table), other.text.words
    by_chance = table @ (np.bincount(words, minlength=table.shape[1]) / max(len(words), 1))
    trust = np.zeros(len(by_chance))
    np.maximum.at(trust, np.repeat(np.arange(len(trust)), np.diff(rows.offsets)), rows.values)
    kinds = np.array([SIGN_KINDS.get(stem, WORD) for stem in vocabulary.stems], np.int64)
    return Lexis(vocabulary.text, rows, TRANSLATED * trust * (by_chance > 0), by_chance, kinds)


class Bitext:
    def __init__(
        self,
        source: Sequence[SentenceToAlign],
        target: Sequence[SentenceToAlign],
        dictionaries: tuple[Dictionary | None, Dictionary | None] = (None, None),
        word_vectors: WordVectors | None = None,
    ) -> None:
        """With `word_vectors`, this is the profile `best`."""
        left, right = self._vocabularies = [
            number_words([sentence.words for sentence in text], STEM_LENGTH, dictionary)
            for text, dictionary in zip((source, target), dictionaries, strict=True)
        ]
        self.end = len(source), len(target)
        self._incidences = left.incidence(), right.incidence()
        self._cues = sentence_cues(source), sentence_cues(target)
        self._likeness = likeness(left, right)
        self._sums: list[Singles] = []
        if word_vectors:
            vectors = stem_vectors(left, word_vectors), stem_vectors(right, word_vectors)
            self._likeness = self._likeness.maximum(nearest_words(*vectors))
            self._sums = list(map(sentence_vectors, self._incidences, vectors))
        self._use(self._likeness)
        lengths = [cues[:, LENGTH] for cues in self._cues]
        self.length_ratio = float((lengths[1].sum() + 1) / (lengths[0].sum() + 1))
        if len(self.anchors) >= LEAST_ANCHORS_FOR_RATIO:
            # The totals mislead where one text is an extract.
            ratios = lengths[1][self.anchors[:, 1]] / lengths[0][self.anchors[:, 0]]
            self.length_ratio = float(np.median(ratios))

    def _use(self, table: sparse.csr_array) -> None:
        left, right = self._vocabularies
        self.anchors = find_anchors(*self._incidences, table)
        self._lexis = lexis(left, right, table), lexis(right, left, table.T)

    def learn(self, ladder: Ladder) -> None:
        """Take a lexicon, the length ratio and new anchors from an alignment."""
        sure = ladder.paired() & (ladder.confidence > SURE_BEAD)
        if not sure.any():
            return
        stems, lengths = [], []
        for cuts, incidence, cues in zip(ladder.cuts.T, self._incidences, self._cues, strict=True):
            members = sparse.csr_array((np.ones(cuts[-1]), np.arange(cuts[-1]), cuts))[sure]
            present = (members @ incidence).T.tocsr()
            present.data[:] = 1
            # Leaving out what cannot pass saves a third of the products.
            stems.append(
                sparse.diags_array(1.0 * (np.diff(present.indptr) >= LEAST_MEETINGS)) @ present
            )
            lengths.append((members @ cues[:, LENGTH]).sum())
        lexicon = strongest_pairs(
            *stems,
            per_row=TRANSLATIONS_PER_WORD,
            least=LEAST_DICE,
            norms=(stems[0].sum(axis=1) / 2 + 0.5, stems[1].sum(axis=1) / 2 + 0.5),
            least_product=LEAST_MEETINGS,
        )
        self._use(self._likeness.maximum(lexicon))
        self.length_ratio = float(lengths[1] / lengths[0])

    def sides(self, band: Band) -> tuple[Side, Side]:
        source, target = self._lexis
        return (
            weigh_side(self._cues[0], source, target, band),
            weigh_side(self._cues[1], target, source, transposed(band)),
        )

    def details(self, spans: Integers, common: Singles) -> Singles:
        """(2, beads, features): each bead as seen from its source and from its target.

        spans: (beads, 4), the first and end of each side. common: features that both views share.
        """
        source, target = self._lexis
        own = bead_details(source, target, spans)
        other = bead_details(target, source, np.ascontiguousarray(spans[:, [2, 3, 0, 1]]))
        if self._sums:
            common = np.column_stack([common, self._cosines(spans)])
        return np.array(
            [np.hstack([common, own, other]), np.hstack([common, other, own])], np.float32
        )

    def _cosines(self, spans: Integers) -> Floats:
        """(beads, 2): of the two sides' summed word vectors; and weighed by the number of words."""
        source, target = (
            sums[spans[:, k + 1]] - sums[spans[:, k]]
            for sums, k in zip(self._sums, (0, 2), strict=True)
        )
        lengths = np.linalg.norm(source, axis=1) * np.linalg.norm(target, axis=1)
        cosines = np.einsum("ij,ij->i", source, target) / (lengths + 1e-6)
        words = np.diff(self._lexis[0].text.offsets[spans[:, :2]]).ravel()
        return np.column_stack([4 * cosines, 4 * cosines * np.log1p(words) / 3])
