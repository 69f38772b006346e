"""Themes: topics over concepts, by non-negative factorisation, so that one spans all languages."""

import warnings
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tagging.engine.hashing import Floats

FEWEST_PASSAGES = 2  # in which a concept must occur
COMMONEST_SHARE = 0.4  # of the passages: what is in more belongs to no theme
KEPT_CONCEPTS = 150
SEED_WEIGHT = 1.0  # of a passage's seed concepts together, beside each by itself
ROUNDS = 150

Bag = Mapping[str, float]  # by concept


class Start(NamedTuple):
    """What a theme begins from: the concepts that people gave it, and those that it had."""

    seeds: Collection[str]
    concepts: Bag


def _matrix(bags: Sequence[Bag], columns: Mapping[str, int]) -> sparse.csr_array:
    cells = [
        (r, columns[c], w) for r, bag in enumerate(bags) for c, w in bag.items() if c in columns
    ]
    rows, places, values = np.array(cells, float).reshape(-1, 3).T
    return sparse.csr_array(
        (values, (rows.astype(int), places.astype(int))), (len(bags), len(columns))
    )


def find_themes(passages: Sequence[Bag], starts: Sequence[Start]) -> list[dict[str, float]]:
    """Each theme's concepts, the weightiest first."""
    from sklearn.decomposition import non_negative_factorization
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.feature_extraction.text import TfidfTransformer

    spread = Counter(concept for bag in passages for concept in bag)
    seeds = {concept for start in starts for concept in start.seeds}
    most = max(COMMONEST_SHARE * len(passages), FEWEST_PASSAGES)
    keys = [c for c, n in spread.items() if FEWEST_PASSAGES <= n <= most or c in seeds]
    if not keys:
        return [{} for _ in starts]
    columns = {key: place for place, key in enumerate(keys)}
    table = TfidfTransformer().fit_transform(_matrix(passages, columns).sqrt())
    # A seeded theme has one more column, which it alone can explain: that holds it in place.
    anchors = _matrix([dict.fromkeys(start.seeds, 1.0) for start in starts], columns)
    anchored = SEED_WEIGHT * (table.power(2) @ anchors.T).sqrt()
    random = np.random.default_rng(0)
    samples = table[random.integers(len(passages), size=len(starts))].toarray()
    earlier = (_matrix([start.concepts for start in starts], columns) + anchors).toarray()
    first = np.where(earlier.any(axis=1, keepdims=True), earlier, samples)
    first = first / np.maximum(np.linalg.norm(first, axis=1, keepdims=True), 1e-9) + 0.002
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        _, found, _ = non_negative_factorization(
            sparse.hstack([table, anchored], format="csr"),
            np.asarray(table @ first.T + anchored + 1e-3),
            np.hstack([first, np.eye(len(starts))]),
            n_components=len(starts),
            init="custom",
            solver="mu",
            max_iter=ROUNDS,
        )
    return [_weightiest(keys, weights) for weights in found[:, : len(keys)]]


def _weightiest(keys: Sequence[str], weights: Floats) -> dict[str, float]:
    best = np.argsort(-weights)[:KEPT_CONCEPTS]
    shares = (weights[best] / max(float(np.linalg.norm(weights[best])), 1e-9)).round(4)
    return {keys[at]: share for at, share in zip(best, shares.tolist(), strict=True) if share}


def shares_of(passages: Sequence[Bag], themes: Sequence[Bag]) -> Floats:
    """(passages, themes): how much of each passage each theme explains. A row sums to 1 or 0."""
    from scipy.optimize import nnls

    columns = {key: at for at, key in enumerate(dict.fromkeys(c for own in themes for c in own))}
    basis, table = _matrix(themes, columns), _matrix(passages, columns).sqrt()
    # The normal equations' factor makes each passage's problem as small as the number of themes.
    factor = np.linalg.cholesky((basis @ basis.T).toarray() + 1e-6 * np.eye(len(themes)))
    targets = np.linalg.solve(factor, (basis @ table.T).toarray()).T
    found = np.array([nnls(factor.T, target)[0] for target in targets]).reshape(-1, len(themes))
    return np.asarray(found**2 / np.maximum((found**2).sum(axis=1, keepdims=True), 1e-12))
