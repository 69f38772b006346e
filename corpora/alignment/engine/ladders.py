"""Joins the alignments that share an original into one ladder over all their documents."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray


def join_ladders(ladders: Sequence[NDArray[np.int64]]) -> NDArray[np.int64]:
    """(cuts, 1 + ladders): the smallest rows that cut none of the ladders' beads in two.

    Each ladder is (cuts, 2), the original first. What only one translation has keeps its own rows.

    >>> join_ladders([np.array([[0, 0], [1, 1], [2, 2]]), np.array([[0, 0], [2, 1]])]).tolist()
    [[0, 0, 0], [2, 2, 1]]
    """
    places, counts = np.unique(
        np.concatenate([np.unique(ladder[:, 0]) for ladder in ladders]), return_counts=True
    )
    common = places[counts == len(ladders)]

    def cuts_at(sources: NDArray[np.int64], finished: int) -> NDArray[np.int64]:
        """At each source position, the last cut of the first ladders and the first of the rest."""
        columns = [
            ladder[np.searchsorted(ladder[:, 0], sources + (k < finished)) - (k < finished), 1]
            for k, ladder in enumerate(ladders)
        ]
        return np.column_stack([sources, *columns])

    parts = [cuts_at(common, 0)]
    for k, ladder in enumerate(ladders):
        added = ladder[1:][(np.diff(ladder[:, 0]) == 0) & np.isin(ladder[1:, 0], common)]
        parts.append(cuts_at(added[:, 0], k))
        parts[-1][:, k + 1] = added[:, 1]
    cuts = np.concatenate(parts)
    return cuts[np.argsort(cuts.sum(axis=1))]
