"""A text's contextual word vectors, computed a batch at a time as they are asked for."""

import hashlib
import os
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from corpora.alignment.engine.arrays import Singles

if TYPE_CHECKING:
    from corpora.language.encoder.model import Encoder

SENTENCES_PER_BATCH = 200


class TextVectors:
    """With a cache folder, a text is encoded once for all its translations and all later runs."""

    def __init__(
        self, encoder: "Encoder", sentences: Sequence[Sequence[str]], cache: Path | None = None
    ) -> None:
        self._encoder, self._sentences, self._cache = encoder, sentences, cache
        self._starts = [0, *accumulate(map(len, sentences))][:-1][::SENTENCES_PER_BATCH]
        self._held: tuple[int, Singles] | None = None

    def __call__(self, start: int, end: int) -> Singles:
        """Those of the words from one position up to another."""
        batches = range(bisect_right(self._starts, start) - 1, bisect_right(self._starts, end - 1))
        return np.concatenate(
            [
                self._batch(k)[max(start - self._starts[k], 0) : end - self._starts[k]]
                for k in batches
            ]
        )

    def whole(self) -> Singles:
        return np.concatenate([self._batch(k) for k in range(max(len(self._starts), 1))])

    def _batch(self, number: int) -> Singles:
        if not self._held or self._held[0] != number:
            sentences = self._sentences[number * SENTENCES_PER_BATCH :][:SENTENCES_PER_BATCH]
            self._held = number, self._halves(sentences).astype(np.float32)
        return self._held[1]

    def _halves(self, sentences: Sequence[Sequence[str]]) -> "np.typing.NDArray[np.float16]":
        if not self._cache:
            return self._encoder.encode(sentences).astype(np.float16)
        digest = hashlib.sha256(repr(sentences).encode()).hexdigest()
        path = self._cache / f"{self._encoder.layers}-{digest}.npy"
        if not path.exists():
            self._cache.mkdir(parents=True, exist_ok=True)
            partial = path.with_suffix(f".{os.getpid()}.npy")
            np.save(partial, self._encoder.encode(sentences).astype(np.float16))
            partial.replace(path)
        return np.asarray(np.load(path), np.float16)
