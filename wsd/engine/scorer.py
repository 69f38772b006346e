"""The default method: a log-linear scorer over each word's candidate concepts, in three stages.

A word is scored in its own text; then with what its translations say; then with what the same
lemma means elsewhere in the chapter.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from tagging.engine.hashing import Floats, Integers
from wsd.engine import cues, features
from wsd.engine.candidates import Lexicon, Lines, lines_of, log_softmax, two_best
from wsd.engine.concepts import Concepts, Known
from wsd.engine.dice import Dice
from wsd.engine.features import Beliefs, Features
from wsd.engine.inventory import PART_OF_SPEECH, Inventory
from wsd.engine.passage import Choice, Passage
from wsd.engine.taught import Taught

# English has sense counts and a full wordnet, so it has weights of its own.
ENGLISH, OTHERS = "en", "others"
NONE = "none of these"
# A linked English word proposes the concepts that it is this sure of.
LEAST_PROPOSED = 0.2
# Log-odds for what people settled on a linked word. It is wrong if the link is, or the
# translation is free.
SETTLED = 5.0

Weights = Mapping[str, Mapping[str, float]]  # by ENGLISH or OTHERS, and then by feature


class Stage(NamedTuple):
    lines: Lines
    features: Features
    offsets: Floats
    scores: Floats  # log-probabilities


class Scored(NamedTuple):
    stages: list[Stage]
    keys: list[str]  # of the concepts, by number
    known: Known
    directions: Floats  # (words, width) from the encoder; the width is 0 without it


class Scorer:
    def __init__(
        self,
        inventory: Inventory,
        concepts: Concepts,
        weights: Weights,
        dice: Dice | None = None,
        taught: Mapping[str, Taught] | None = None,
    ) -> None:
        """`taught` is what a team's own examples add, by language."""
        self.lexicon, self._concepts, self._weights = Lexicon(inventory), concepts, weights
        self._dice, self._taught = dice, taught or {}
        self._known: Known | None = None

    def choose(self, passage: Passage) -> list[Choice]:
        scored = self.score(passage)
        if not scored:
            return []
        lines, _, _, scores = scored.stages[-1]
        best, second = two_best(scores, lines.bounds).T
        keys, concepts = np.array([*scored.keys, ""], object), np.append(lines.concepts, -1)
        columns = lines.heads, keys[concepts[best]], np.exp(scores[best]), keys[concepts[second]]
        return list(map(Choice, *(column.tolist() for column in columns)))

    def score(self, passage: Passage) -> Scored | None:
        """None if no word has a sense."""
        found = self.lexicon.candidates(passage)
        settled = {w: self.lexicon.numbers[key] for w, key in passage.settled.items() if key}
        lines = found.lines
        if not len(lines.words):
            return None
        known, keys = self._know(passage), list(self.lexicon.numbers)
        own_directions, own_projections = self._concepts.contexts(passage, lines.heads)
        directions, projected = (
            _spread(own, lines.heads, len(passage)) for own in (own_directions, own_projections)
        )
        alone = features.alone(passage, found, known, own_projections)
        alone["cues"] = self._english_cues(passage, lines, known)
        taught = np.zeros(len(lines.words), np.float32)
        for language, model in self._taught.items():
            taught += model.scores(passage, language, lines, known.owners, directions)
        first = self._stage(passage, lines, alone, taught, False)

        shape = len(passage), len(keys)
        decided = sparse.csr_array(
            (np.ones(len(settled), np.float32), np.array([*settled.items()], int).reshape(-1, 2).T),
            shape,
        )
        is_open = decided.sum(axis=1)[lines.words] == 0
        listed = lines.matrix(np.ones(len(lines.words), np.float32), *shape)
        likely = lines.matrix(np.exp(first.scores) * is_open, *shape) + decided
        second = self._with_translations(
            passage, first, Beliefs(listed, likely, projected), decided, known, keys
        )
        lines, chances = second.lines, np.exp(second.scores)
        if settled:
            is_open = decided.sum(axis=1)[lines.words] == 0
            chances = chances * is_open + decided[lines.words, lines.concepts]
        around = features.in_the_chapter(passage, found, lines, chances)
        third = self._stage(passage, lines, around, second.scores, False)
        # The chapter moves belief between the concepts, and leaves that of "none" as it was.
        kept = np.log(lines.totals(np.exp(second.scores)).clip(1e-9, 1))
        stages = [first, second, third._replace(scores=third.scores + kept)]
        return Scored(stages, keys, known, directions)

    def _know(self, passage: Passage) -> Known:
        new = list(self.lexicon.numbers)[len(self._known.topics) if self._known else 0 :]
        more = self._concepts.known(new, passage.vectors is not None)
        if self._known:
            more = Known(
                *(
                    np.concatenate(pair)
                    for pair in zip(list[Any](self._known), list[Any](more), strict=True)
                )
            )
        self._known = more
        return more

    def _english_cues(self, passage: Passage, lines: Lines, known: Known) -> Floats:
        is_asked = passage.speaks("en")[lines.heads] & (lines.sizes > 1)
        found, own = np.zeros(len(lines.words), np.float32), is_asked.repeat(lines.sizes)
        if is_asked.any():
            rows = np.arange(is_asked.sum()).repeat(lines.sizes[is_asked])
            around = cues.cues_of(passage, lines.heads[is_asked])
            owners = known.owners[lines.concepts[own]]
            found[own] = cues.scores(self._concepts.cues, around, rows, owners)
        return found

    def _stage(
        self, passage: Passage, lines: Lines, given: Features, offsets: Floats, may_fail: bool
    ) -> Stage:
        is_english = passage.speaks("en")

        def weight(name: str) -> Floats:
            both = (self._weights[each].get(name, 0) for each in (ENGLISH, OTHERS))
            return np.where(is_english, *map(np.float32, both))

        scores = offsets.astype(np.float32)
        for name, values in given.items():
            scores += weight(name)[lines.words] * values
        none = weight(NONE)[lines.heads] if may_fail else np.full(len(lines.heads), -np.inf, "f4")
        return Stage(lines, given, offsets, log_softmax(scores, lines.bounds, none))

    def _with_translations(
        self,
        passage: Passage,
        first: Stage,
        beliefs: Beliefs,
        decided: sparse.csr_array,
        known: Known,
        keys: list[str],
    ) -> Stage:
        if not len(passage.links):
            return self._stage(passage, first.lines, {}, first.scores, True)
        words, others = passage.links.T
        is_english = passage.speaks("en")
        offered = features.link_matrix(passage, np.ones(len(words), np.float32)) @ decided
        proposed = (
            features.link_matrix(passage, is_english[others] & ~is_english[words]) @ beliefs.likely
        )
        new = ((proposed >= LEAST_PROPOSED) + (offered > 0) > beliefs.listed).tocoo()
        extra = np.array(
            [
                (word, concept)
                for word, concept in zip(new.row.tolist(), new.col.tolist(), strict=True)
                if PART_OF_SPEECH.get(passage.tags[word]) == keys[concept][-1]
            ],
            np.int64,
        ).reshape(-1, 2)
        order = np.argsort(np.append(first.lines.words, extra[:, 0]), kind="stable")
        lines = lines_of(
            *(np.append(own, more)[order] for own, more in zip(first.lines, extra.T, strict=False))
        )
        alone = np.append(first.scores, np.zeros(len(extra), np.float32))[order]
        is_new = order >= len(first.scores)
        given = features.translated(passage, lines, beliefs, known, self._dices(passage))
        given |= {
            "proposed": is_new,
            "proposed, and likely": is_new * given["likely in English"],
            "proposed, and no other": is_new & (lines.totals(~is_new) == 0),
            "alone, if listed": alone * (lines.totals(given["listed"]) > 0),
            "alone, if English speaks": alone * (lines.totals(given["likely in English"]) > 0),
        }
        if decided.nnz:
            alone += SETTLED * offered[lines.words, lines.concepts].clip(max=1)
        return self._stage(passage, lines, given, alone, True)

    def _dices(self, passage: Passage) -> Floats:
        if not self._dice:
            return np.full(len(passage.links), np.nan, np.float32)
        words = list(zip(passage.languages, passage.lemmas, strict=True))
        half = passage.links[: len(passage.links) // 2].tolist()
        return np.array([self._dice.of(words[a], words[b]) for a, b in half] * 2, np.float32)


def _spread(values: Floats, rows: Integers, length: int) -> Floats:
    whole = np.zeros((length, values.shape[1]), np.float32)
    whole[rows] = values
    return whole
