"""Each kernel against a brute-force answer on tiny inputs."""

from itertools import combinations, pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats

from corpora.alignment.engine import lattice, word_models
from corpora.alignment.engine.arrays import strongest_pairs
from corpora.alignment.engine.band import band_around, heaviest_chain, transposed
from corpora.alignment.engine.bead_details import SPREAD, word_evidence
from corpora.alignment.engine.bead_features import weigh_side
from corpora.alignment.engine.bitext import TRANSLATED, lexis
from corpora.alignment.engine.cells import TextToLink, number_cells
from corpora.alignment.engine.clues import co_occurrence
from corpora.alignment.engine.ladders import join_ladders
from corpora.alignment.engine.network import fit_network
from corpora.alignment.engine.vocabulary import number_words

RANDOM = st.integers(0, 9999).map(np.random.default_rng)
NO_ANCHORS = np.empty((0, 2), np.int64)


@given(RANDOM)
def test_strongest_pairs(random):
    left, right = (random.random((n, 6)) * random.integers(2, size=(n, 6)) for n in (4, 5))
    full = left @ right.T
    full[(full < 0.2) | (full < np.sort(full)[:, [-2]])] = 0
    found = strongest_pairs(sparse.csr_array(left), sparse.csr_array(right), per_row=2, least=0.2)
    np.testing.assert_allclose(found.toarray(), full, rtol=1e-3)


@given(RANDOM)
def test_heaviest_chain(random):
    columns, weights = random.integers(5, size=7), random.random(7)
    chains = [
        list(chain)
        for size in range(6)
        for chain in combinations(range(7), size)
        if all(columns[a] < columns[b] for a, b in pairwise(chain))
    ]
    assert heaviest_chain(columns, weights, 5).tolist() == max(
        chains, key=lambda c: weights[c].sum()
    )


def cuts_of(band):
    return {
        (i, j)
        for i, ends in enumerate(zip(*band[:2], strict=True))
        for j in range(ends[0], ends[1] + 1)
    }


@given(RANDOM)
def test_a_band_holds_its_anchors_and_a_path(random):
    height, width = random.integers(1, 400, size=2)
    anchors = np.sort(random.integers((height, width), size=(random.integers(3), 2)), axis=0)
    band = band_around(anchors, height, width)
    assert cuts_of(band) >= {(0, 0), (height, width), *map(tuple, anchors)}
    assert (band.low[1:] <= band.high[:-1]).all()
    assert cuts_of(transposed(band)) == {(j, i) for i, j in cuts_of(band)}


def test_a_band_grows_linearly_even_without_anchors():
    small, large = (band_around(NO_ANCHORS, n, n).starts[-1] for n in (2000, 20000))
    assert large < 11 * small


def paths(band, i=0, j=0):
    if (i, j) == (len(band.low) - 1, band.high[-1]):
        yield ()
    for shape, (a, b) in enumerate(lattice.SHAPES):
        if i + a < len(band.low) and j + b <= band.high[-1]:
            for rest in paths(band, i + a, j + b):
                yield ((band.starts[i] + j, shape), *rest)


@given(RANDOM, st.integers(0, 3), st.integers(1, 3))
def test_the_lattice(random, height, width):
    band = band_around(NO_ANCHORS, height, width)
    scores = random.normal(size=(band.starts[-1], len(lattice.SHAPES))).astype(np.float32)
    transitions = random.normal(size=(3, 3))
    weights, beads, steps = {}, np.zeros(scores.shape), np.zeros((3, 3))
    for path in paths(band):
        kinds = list(pairwise([lattice.PAIRED, *(lattice.KIND_OF_SHAPE[s] for _, s in path)]))
        weights[path] = np.exp(sum(transitions[k] for k in kinds) + sum(scores[b] for b in path))
        for bead, step in zip(path, kinds, strict=True):
            beads[bead] += weights[path]
            steps[step] += weights[path]
    total = sum(weights.values())
    found = lattice.forward_backward(band, scores, transitions)
    for value, expected in zip(found, (np.log(total), beads / total, steps / total), strict=True):
        np.testing.assert_allclose(value, expected, atol=1e-5)
    best = tuple(map(tuple, lattice.best_path(band, scores, transitions)))
    assert best == max(weights, key=weights.get)


def random_bitext(random):
    """Two texts of three sentences over four words, and a table between them."""
    texts = (np.split((random.permutation(6) % 4).astype(str), [2, 3]) for _ in range(2))
    left, right = (number_words([list(map(str, s)) for s in text], 5) for text in texts)
    table = random.random((4, 4)) * random.integers(2, size=(4, 4))
    rows = sparse.csr_array(table)
    return lexis(left, right, rows), lexis(right, left, rows.T), table


@given(RANDOM)
def test_word_evidence(random):
    left, right, table = random_bitext(random)
    words, others, places = left.text.words, right.text.words, (np.arange(6) + 0.5) / 6
    spread, scratch = SPREAD + 1 / 6, np.full(4, -1)
    evidence, best = word_evidence(left, words, others, scratch)
    for i, word in enumerate(words):
        if left.trust[word]:
            near = stats.cauchy(places[i], spread)
            weights = table[word, others] * near.pdf(places) / (near.cdf(1) - near.cdf(0))
            lift = weights.mean() / table[word, others].mean()
            assert evidence[i] == pytest.approx(np.log(1 - left.trust[word] * (1 - lift)))
            assert weights[best[i]] == pytest.approx(weights.max())
    assert (scratch == -1).all()


@given(st.integers(2, 60), RANDOM)
def test_co_occurrence(beads, random):
    a, b = random.integers(1, beads + 1, size=2)
    k = random.integers(max(a + b - beads, 1), min(a, b) + 1)
    expected = -stats.hypergeom.logsf(k - 1, beads, a, b) if k * beads > a * b else 0
    assert co_occurrence(*np.array([[k], [a], [b], [beads]]))[0] == pytest.approx(expected)


@given(st.lists(st.tuples(st.text("abc", max_size=3), st.text("axy", max_size=3)), min_size=1))
def test_cells_share_a_pair_exactly_when_they_share_their_words(beads):
    source, target = (TextToLink([list(bead[k]) for bead in beads]) for k in (0, 1))
    cells = number_cells(source, target, {("b", "x"): 2.0, ("z", "x"): 1.0})
    words = [pair for a, b in beads for pair in product(a, b)]
    assert len(set(zip(words, cells.pairs, strict=True))) == len(set(words)) == len(cells.stems)
    assert cells.known[cells.pairs].tolist() == [2 * (pair == ("b", "x")) for pair in words]
    assert (cells.likeness[cells.pairs] > 0).tolist() == [a == b for a, b in words]


def test_the_network_learns_what_no_line_can():
    features = np.random.default_rng(0).normal(5, 3, (200, 2)).astype(np.float32)
    wanted = np.abs(features[:, 0] - features[:, 1])

    def loss(scores):
        return float(((scores - wanted) ** 2).sum()), 2 * (scores - wanted)

    network = fit_network(features, loss, units=6, decay=0.01, iterations=200)
    np.testing.assert_allclose(network.load(network.stored()).scores(features), wanted, atol=0.1)


@given(RANDOM)
def test_span_ratios(random):
    left, right, table = random_bitext(random)
    own, other = left.text, right.text
    side = weigh_side(np.zeros((3, 7)), left, right, band_around(NO_ANCHORS, 3, 3))
    for i, (j, end) in product(range(3), combinations(range(4), 2)):
        span, expected = other.words[other.offsets[j] : other.offsets[end]], 0
        for word in own.words[own.offsets[i] : own.offsets[i + 1]]:
            if trust := TRANSLATED * table[word].max():
                lift = table[word, span].mean() / table[word, other.words].mean()
                expected += np.log(1 - trust + trust * lift)
        assert abs(side.ratios[side.starts[i] + j, end - j - 1] - expected) < 1e-5


@given(RANDOM, st.integers(1, 3), st.sampled_from([1, 3, 9]))
def test_hmm_posteriors(random, m, n):
    emissions, unlinked, jumps = random.random((m, n)), random.random(m), random.random(16)
    longest, nothing = word_models.LONGEST_JUMP, word_models.UNLINKED

    def jump(start, end):
        return jumps[-1] / n + (jumps[end - start + longest] if abs(end - start) <= longest else 0)

    expected, total = np.zeros((m, n)), 0
    for start, choices in product(range(n), product([None, *range(n)], repeat=m)):
        if choices[0] not in (None, start):
            continue
        weight, position = jump(-1, start), start
        for j, i in enumerate(choices):
            if i is None:
                weight *= nothing * unlinked[j]
                continue
            move = jump(position, i) / sum(jump(position, k) for k in range(n)) if j else 1
            weight, position = weight * (1 - nothing) * move * emissions[j, i], i
        total += weight
        for j, i in enumerate(choices):
            if i is not None:
                expected[j, i] += weight
    word_models.hmm_posteriors(emissions, unlinked, jumps, np.zeros(16))
    np.testing.assert_allclose(emissions, expected / total)


@given(RANDOM)
def test_diagonal_posteriors(random):
    emissions, unlinked = random.random((3, 4)), random.random(3)
    distance = np.abs((np.arange(3)[:, None] + 0.5) / 3 - (np.arange(4) + 0.5) / 4)
    prior = np.exp(-word_models.DIAGONAL_TENSION * distance)
    joint = (1 - word_models.UNLINKED) * emissions * prior / prior.sum(axis=1, keepdims=True)
    expected = joint / (joint.sum(axis=1) + word_models.UNLINKED * unlinked)[:, None]
    word_models.diagonal_posteriors(emissions, unlinked)
    np.testing.assert_allclose(emissions, expected)


@given(RANDOM, st.integers(1, 4))
def test_joined_ladders_cut_no_bead_and_miss_no_common_cut(random, count):
    ladders = []
    for _ in range(count):
        cuts = [(0, 0)]
        while cuts[-1][0] < 8 or random.random() < 0.3:
            a, b = lattice.SHAPES[random.integers(5)]
            cuts.append((min(cuts[-1][0] + a, 8), cuts[-1][1] + b))
        ladders.append(np.unique(cuts, axis=0))
    joined = join_ladders(ladders)
    steps = np.diff(joined, axis=0)
    assert (steps >= 0).all() and steps.any(axis=1).all()
    common = set.intersection(*(set(ladder[:, 0]) for ladder in ladders))
    for k, ladder in enumerate(ladders, 1):
        assert set(map(tuple, joined[:, [0, k]])) == {(i, j) for i, j in ladder if i in common}
