"""The two models of word order, for one bead in one direction.

Both turn `emissions`, (generated words, generating words), into link posteriors in place.
`unlinked`, (generated words,), is each word's probability of coming from no word.
"""

import numpy as np

from corpora.alignment.engine.arrays import Floats
from corpora.language.kernels import kernel

LONGEST_JUMP = 7
UNLINKED = 0.15  # the prior chance that a word has no counterpart
DIAGONAL_TENSION = 5.0
_REACH = 2 * LONGEST_JUMP + 1
_UNLIKELY = 1e-3


@kernel
def diagonal_posteriors(emissions: Floats, unlinked: Floats) -> None:
    """IBM model 1, with a prior that favours the same relative position."""
    m, n = emissions.shape
    rising = np.empty(n)
    for i in range(n):
        rising[i] = np.exp(DIAGONAL_TENSION * (i + 0.5) / n)
    for j in range(m):
        here = np.exp(DIAGONAL_TENSION * (j + 0.5) / m)
        priors, total = 0.0, 0.0
        for i in range(n):
            prior = min(rising[i] / here, here / rising[i])
            emissions[j, i] *= prior
            priors += prior
            total += emissions[j, i]
        scale = 1 / (total + priors * unlinked[j] * UNLINKED / (1 - UNLINKED))
        for i in range(n):
            emissions[j, i] *= scale


@kernel
def hmm_posteriors(emissions: Floats, unlinked: Floats, jumps: Floats, jump_counts: Floats) -> None:
    """Forward-backward over positions; an unlinked word leaves the position where it was.

    jumps: the weights of -LONGEST_JUMP to LONGEST_JUMP, then one that is spread over all
    positions. Their expected counts are added to `jump_counts`.
    """
    m, n = emissions.shape
    spread = jumps[-1] / n
    # Positions are padded at both ends, so that the inner loops need no bounds.
    leave = np.empty(n)
    for i in range(n):
        near = jumps[max(LONGEST_JUMP - i, 0) : min(LONGEST_JUMP + n - i, _REACH)].sum()
        leave[i] = (1 - UNLINKED) / (near + jumps[-1])
    linked = np.empty((m, n))
    departing = np.zeros((m, n + _REACH))  # padded by LONGEST_JUMP on the left
    position, scales, totals = np.empty(n), np.empty(m), np.empty(m)
    for i in range(n):
        position[i] = spread + (jumps[LONGEST_JUMP + 1 + i] if i < LONGEST_JUMP else 0)
    for j in range(m):
        row, arriving = departing[j], linked[j]
        total = 0.0
        for i in range(n if j else 0):
            row[LONGEST_JUMP + i] = position[i] * leave[i]
            total += position[i] * leave[i]
        for i in range(n):
            weight = total * spread if j else position[i] * (1 - UNLINKED)
            for jump in range(_REACH):
                weight += jumps[_REACH - 1 - jump] * row[i + jump]
            arriving[i] = weight
        scale, stay = 0.0, UNLINKED * unlinked[j]
        for i in range(n):
            arriving[i] *= emissions[j, i]
            position[i] = arriving[i] + stay * position[i]
            scale += position[i]
        scales[j], totals[j] = 1 / scale, total
        for i in range(n):
            position[i] *= scales[j]

    beta, landing, seen = np.ones(n), np.zeros(n + _REACH), np.zeros(_REACH + 1)
    for j in range(m - 1, -1, -1):
        total, stay = 0.0, UNLINKED * unlinked[j] * scales[j]
        for i in range(n):
            landing[LONGEST_JUMP + i] = emissions[j, i] * beta[i] * scales[j]
            total += landing[LONGEST_JUMP + i]
            emissions[j, i] = linked[j, i] * beta[i] * scales[j]
        jump_counts[-1] += totals[j] * spread * total
        for i in range(n):
            onward = spread * total
            for jump in range(_REACH):
                onward += jumps[jump] * landing[i + jump]
            beta[i] = leave[i] * onward + stay * beta[i]
        for i in range(n):
            # Few positions are ever likely; the others add nothing to the counts.
            if departing[j, LONGEST_JUMP + i] > _UNLIKELY:
                for jump in range(_REACH):
                    seen[jump] += departing[j, LONGEST_JUMP + i] * landing[i + jump]
    for jump in range(_REACH):
        jump_counts[jump] += jumps[jump] * seen[jump]
