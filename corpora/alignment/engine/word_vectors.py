"""What the encoder's input embeddings tell the sentence aligner. The model itself is never run."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse

from corpora.alignment.engine.arrays import Singles
from corpora.alignment.engine.vocabulary import Vocabulary

WordVectors = Callable[[Sequence[str]], Singles]

# Cosines from the first figure to the second become likenesses from 0 to 1.
UNRELATED, SYNONYMOUS = 0.2, 0.6
NEIGHBOURS = 4
_ROWS_PER_BLOCK = 500


def stem_vectors(vocabulary: Vocabulary, word_vectors: WordVectors) -> Singles:
    """Unit vectors, less what all words of the language have in common."""
    vectors = word_vectors(vocabulary.commonest)
    centred = vectors - vectors.sum(axis=0) / (len(vectors) + 20)
    scaled: Singles = centred / np.linalg.norm(centred, axis=1, keepdims=True)
    return scaled


def nearest_words(source: Singles, target: Singles) -> sparse.csr_array:
    """(source stems, target stems): each source stem's likeness to its nearest neighbours."""
    table = np.zeros((NEIGHBOURS, len(source)), np.float32)
    columns = np.zeros(table.shape, np.int64)
    for top in range(0, len(source) if len(target) else 0, _ROWS_PER_BLOCK):
        block = slice(top, top + _ROWS_PER_BLOCK)
        cosines = source[block] @ target.T
        for rank in range(NEIGHBOURS):
            best = columns[rank, block] = cosines.argmax(axis=1)
            table[rank, block] = cosines[np.arange(len(best)), best]
            cosines[np.arange(len(best)), best] = -1
    ranks, rows = np.nonzero(table > UNRELATED)
    values = np.minimum((table[ranks, rows] - UNRELATED) / (SYNONYMOUS - UNRELATED), 1)
    return sparse.csr_array(
        (values, (rows, columns[ranks, rows])), shape=(len(source), len(target))
    )


def sentence_vectors(incidence: sparse.csr_array, vectors: Singles) -> Singles:
    """(sentences + 1, width): running sums of the sentences' vectors, rare words weighing more."""
    rarity = np.log((incidence.shape[0] + 5) / (incidence.sum(axis=0) + 0.5))
    sentences = incidence.multiply(rarity).astype(np.float32) @ vectors
    sentences -= sentences.sum(axis=0) / (len(sentences) + 5)
    return np.vstack(
        [np.zeros_like(vectors[:1], shape=(1, vectors.shape[1])), np.cumsum(sentences, axis=0)]
    )
