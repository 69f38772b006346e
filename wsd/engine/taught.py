"""What a team's own examples add to the scorer, for one language."""

import io
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from tagging.engine.hashing import Floats, Integers, places
from wsd.engine import cues
from wsd.engine.candidates import Lines, dots, two_best
from wsd.engine.passage import Passage

if TYPE_CHECKING:
    from wsd.engine.scorer import Scored

FORMAT = 1
EPOCHS = 6
SURE = 0.7
LEAST_WEIGHT = 0.005


class Taught:
    def __init__(self, sparse: cues.Cues, concepts: Integers, dense: Floats) -> None:
        """`dense` has a row for each of `concepts`, which are ordered hashes."""
        self._sparse, self._concepts, self._dense = sparse, concepts, dense

    @cached_property
    def _table(self) -> cues.Table:
        return cues.table_of(self._sparse)

    def _scores(
        self, around: Integers, rows: Integers, owners: Integers, vectors: Floats
    ) -> Floats:
        found = cues.scores(self._table, around, rows, owners)
        if vectors.shape[1] == self._dense.shape[1] > 0:
            at = places(self._concepts, owners[:, 0].copy())
            found += dots(vectors, rows, self._dense, at) * (at >= 0)
        return found

    def scores(
        self, passage: Passage, language: str, lines: Lines, owners: Integers, vectors: Floats
    ) -> Floats:
        """For all lines: 0 on those of other languages."""
        is_own = passage.speaks(language)[lines.heads]
        found, own = np.zeros(len(lines.words), np.float32), is_own.repeat(lines.sizes)
        if is_own.any():
            words, rows = lines.heads[is_own], np.arange(is_own.sum()).repeat(lines.sizes[is_own])
            around = cues.cues_of(passage, words, with_links=True)
            found[own] = self._scores(around, rows, owners[lines.concepts[own], :1], vectors[words])
        return found

    def corrected(self, examples: cues.Examples) -> Floats:
        rows = np.arange(len(examples.cues)).repeat(np.diff(examples.bounds))
        return examples.offsets + self._scores(
            examples.cues, rows, examples.owners, examples.vectors
        )

    def dumps(self) -> bytes:
        file = io.BytesIO()
        arrays = self._sparse._asdict() | {"concepts": self._concepts, "dense": self._dense}
        np.savez_compressed(file, allow_pickle=False, format=FORMAT, **dict[str, Any](arrays))
        return file.getvalue()

    @classmethod
    def loads(cls, content: bytes) -> "Taught":
        stored = np.load(io.BytesIO(content), allow_pickle=False)
        keys, weights, concepts, dense = (
            stored[n] for n in ("keys", "weights", "concepts", "dense")
        )
        if keys.shape != weights.shape or concepts.shape != dense.shape[:1] or not len(concepts):
            raise ValueError("Kernels trust these shapes.")
        return cls(cues.Cues(keys, weights), concepts, dense)


def examples_in(
    passage: Passage, scored: "Scored", labels: Mapping[int, str], alone: bool = False
) -> tuple[Integers, cues.Examples]:
    """The labelled words that had their label among several candidates, and their examples.

    With `alone`, they teach what to do without translations.
    """
    lines, _, _, scores = scored.stages[0 if alone else -1]
    is_right = np.zeros(len(scores), bool)
    for line in np.flatnonzero(np.isin(lines.words, list(labels))).tolist():
        is_right[line] = scored.keys[lines.concepts[line]] in labels[lines.words[line]].split(",")
    is_used = ((lines.totals(is_right) > 0)[lines.bounds[:-1]]) & (lines.sizes > 1)
    words, own = lines.heads[is_used], is_used.repeat(lines.sizes)
    around = cues.cues_of(passage, words, with_links=True)
    if alone:
        around[:, -cues.MOST_LINKS :] = cues.NO_CUE
    owners = scored.known.owners[lines.concepts[own], :1]
    bounds = np.append(0, lines.sizes[is_used].cumsum())
    return words, cues.Examples(
        around, bounds, owners, scores[own], is_right[own], scored.directions[words], owners[:, 0]
    )


def joined(parts: Sequence[cues.Examples]) -> cues.Examples:
    sizes = np.concatenate([np.diff(part.bounds) for part in parts])
    whole = cues.Examples(*map(np.concatenate, zip(*parts, strict=True)))
    return whole._replace(bounds=np.append(0, sizes.cumsum()))


def teach(examples: cues.Examples) -> Taught:
    concepts, rows = np.unique(examples.owners[:, 0], return_inverse=True)
    sparse, dense = cues.learn(examples._replace(vector_rows=rows), EPOCHS, LEAST_WEIGHT)
    return Taught(sparse, concepts, dense)


def are_right(examples: cues.Examples, model: Taught | None) -> "np.typing.NDArray[np.bool_]":
    scores = model.corrected(examples) if model else examples.offsets
    return examples.is_right[two_best(scores, examples.bounds)[:, 0]]


def sure_senses(passage: Passage, scored: "Scored", language: str) -> dict[int, str]:
    """The paper's outlook: the words of one language whose translations leave little doubt."""
    lines, _, _, scores = scored.stages[-1]
    best = two_best(scores, lines.bounds)[:, 0]
    is_sure = (scores[best] >= np.log(SURE)) & np.isin(lines.heads, passage.links[:, 0])
    best = best[is_sure & passage.speaks(language)[lines.heads]]
    pairs = zip(lines.words[best].tolist(), lines.concepts[best].tolist(), strict=True)
    return {word: scored.keys[concept] for word, concept in pairs}
