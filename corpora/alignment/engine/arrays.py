"""Names for the arrays that kernels take, and the one sparse product that the aligners share."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from corpora.language.kernels import kernel

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Integers = NDArray[np.int64]

# Of equal scores, as in a text that repeats itself, the one nearest the diagonal wins.
_TIE_BREAK = 1e-4


class Rows(NamedTuple):
    """A sparse matrix for kernels: row i is columns and values[offsets[i]:offsets[i + 1]]."""

    offsets: Integers
    columns: Integers
    values: Floats


def rows_of(matrix: sparse.sparray) -> Rows:
    rows = sparse.csr_array(matrix)
    return Rows(
        rows.indptr.astype(np.int64), rows.indices.astype(np.int64), rows.data.astype(float)
    )


def strongest_pairs(
    left: sparse.sparray,
    right: sparse.sparray,
    *,
    per_row: int,
    least: float,
    norms: tuple[Floats, Floats] | None = None,
    least_product: float = 0.0,
) -> sparse.csr_array:
    """The best entries in each row of left @ right.T, without ever holding the whole product.

    With `norms`, an entry is divided by the sum of its row's and its column's norm, as in Dice.
    """
    shape = left.shape[0], right.shape[0]
    row_norms, column_norms = norms or (np.full(shape[0], 0.5), np.full(shape[1], 0.5))
    columns, scores = _best_of_rows(
        rows_of(left), rows_of(right.T), row_norms, column_norms, per_row, least, least_product
    )
    kept = np.nonzero(scores)
    return sparse.csr_array((scores[kept], (kept[0], columns[kept])), shape=shape)


@kernel
def _best_of_rows(
    left: Rows,
    right: Rows,
    row_norms: Floats,
    column_norms: Floats,
    per_row: int,
    least: float,
    least_product: float,
) -> tuple[Integers, Floats]:
    """Columns and scores, both (rows, per_row), best first; a score of 0 is an empty place."""
    height, width = len(row_norms), len(column_norms)
    columns, scores = np.zeros((height, per_row), np.int64), np.zeros((height, per_row))
    sums, touched = np.zeros(width), np.empty(width, np.int64)
    for row in range(height):
        count = 0
        for a in range(left.offsets[row], left.offsets[row + 1]):
            middle, weight = left.columns[a], left.values[a]
            for b in range(right.offsets[middle], right.offsets[middle + 1]):
                column, product = right.columns[b], weight * right.values[b]
                if sums[column] == 0 and product > 0:
                    touched[count] = column
                    count += 1
                sums[column] += product
        for k in range(count):
            column = touched[k]
            product, sums[column] = sums[column], 0.0
            score = product / (row_norms[row] + column_norms[column])
            if score < least or product < least_product:
                continue
            score *= 1 - _TIE_BREAK * abs(row / height - column / width)
            place = per_row - 1
            if score > scores[row, place]:
                while place and scores[row, place - 1] < score:
                    scores[row, place] = scores[row, place - 1]
                    columns[row, place] = columns[row, place - 1]
                    place -= 1
                scores[row, place], columns[row, place] = score, column
    return columns, scores
