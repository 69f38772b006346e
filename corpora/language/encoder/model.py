"""Vectors for words: alone, or in their sentences."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from tokenizers import Tokenizer

from corpora.language.encoder import LINK_LAYERS

Vectors = NDArray[np.float32]

# The model has 512 positions, but was trained on short texts; a longer one is read in windows.
LONGEST_WINDOW = 200
PIECES_PER_WORD = 20  # of a longer "word", such as a web address, the rest is not read
PIECES_PER_BATCH = 1000


def unit_rows(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    return scaled


class Encoder:
    def __init__(self, folder: Path, layers: int = LINK_LAYERS) -> None:
        self.layers, self._folder = layers, folder / str(layers)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        self._embeddings = np.load(folder / "embeddings.npy", mmap_mode="r")
        self._opening, self._closing = self._tokenizer.encode("").ids[:2]

    @cached_property
    def _model(self) -> Any:
        import ctranslate2

        threads = int(os.environ.get("OMP_NUM_THREADS") or os.cpu_count() or 1)
        return ctranslate2.Encoder(str(self._folder), compute_type="int8", intra_threads=threads)

    def _pieces(self, words: Sequence[str]) -> list[list[int]]:
        encoded = (self._tokenizer.encode(word, add_special_tokens=False).ids for word in words)
        return [pieces[:PIECES_PER_WORD] or [self._closing] for pieces in encoded]

    def word_vectors(self, words: Sequence[str]) -> Vectors:
        """(words, width): the mean input embedding of each word's pieces. The model is not run."""
        pieces = self._pieces(words)
        used, places = np.unique(np.fromiter(chain.from_iterable(pieces), int), return_inverse=True)
        return _sums(pieces, places, self._embeddings[used].astype(np.float32))

    def encode(
        self, sentences: Sequence[Sequence[str]], report: Callable[[float], None] = lambda _: None
    ) -> Vectors:
        """(words of all sentences, width): each word in its context, as a unit vector."""
        words = list(chain.from_iterable(sentences))
        types = list(dict.fromkeys(words))
        pieces_of = dict(zip(types, self._pieces(types), strict=True))
        pieces = [pieces_of[word] for word in words]
        windows = sorted(_windows(sentences, pieces), key=lambda window: -window[2])
        vectors = np.empty((len(words), self._embeddings.shape[1]), np.float32)
        done = 0
        while done < len(windows):
            batch = windows[done : done + PIECES_PER_BATCH // (windows[done][2] + 2)]
            inputs = [[self._opening, *chain(*pieces[a:b]), self._closing] for a, b, _ in batch]
            states = np.asarray(self._model.forward_batch(inputs).last_hidden_state)
            for (start, end, length), own in zip(batch, states, strict=True):
                vectors[start:end] = _sums(pieces[start:end], np.arange(1, length + 1), own)
            done += len(batch)
            report(done / len(windows))
        return vectors


def _sums(pieces: Sequence[Sequence[int]], rows: NDArray[Any], vectors: Vectors) -> Vectors:
    """For each word, the direction of the sum of its pieces' rows."""
    offsets = np.cumsum([0, *map(len, pieces)])
    shape = len(pieces), len(vectors)
    return unit_rows(
        sparse.csr_array((np.ones(len(rows), np.float32), rows, offsets), shape) @ vectors
    )


def _windows(
    sentences: Sequence[Sequence[str]], pieces: list[list[int]]
) -> Iterator[tuple[int, int, int]]:
    """Runs of words that are read together: first word, end, and the number of pieces."""
    start = 0
    for sentence in sentences:
        length, end = 0, start + len(sentence)
        for word in range(start, end):
            if length + len(pieces[word]) > LONGEST_WINDOW:
                yield start, word, length
                start, length = word, 0
            length += len(pieces[word])
        if length:
            yield start, end, length
        start = end
