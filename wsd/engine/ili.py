"""The method `ili` of Chen, Haddara, Kraif, Moreau de Montcheuil and El-Bèze, section 2.

Of a word's senses, keep those whose concept a linked word also has. With several translations,
keep those that most of them share. Of what is left, take the commonest.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from wsd.engine.inventory import Senses

# The one wordnet whose senses come with counts from tagged text.
COUNTED_LANGUAGE = "en"
# How much likelier a concept is for each translation that shares it. With one translation the
# paper found 79% of the settled words right.
ODDS_PER_TRANSLATION = 8.0


class Witness(NamedTuple):
    """A word linked to the ambiguous one."""

    text: int  # which translation it is in: each has one vote
    language: str
    lemma: str
    senses: Senses


class Choice(NamedTuple):
    concept: str
    confidence: float
    kept: int  # the number of senses that the translations left
    shared: list[tuple[str, str, int]]  # each witness's language and lemma, and senses in common


def choose_sense(language: str, senses: Senses, witnesses: Sequence[Witness]) -> Choice:
    """
    >>> rive = Witness(1, "fr", "rive", {"shore-n": 1})
    >>> choose_sense("en", {"money-n": 9, "shore-n": 2}, [rive]).concept
    'shore-n'
    """
    if not witnesses:
        best = max(senses, key=senses.__getitem__)
        return Choice(best, senses[best] / sum(senses.values()), len(senses), [])
    in_common = [senses.keys() & witness.senses.keys() for witness in witnesses]
    ballots = {(w.text, key) for w, keys in zip(witnesses, in_common, strict=True) for key in keys}
    votes = Counter(concept for _, concept in ballots)
    most = max(votes.values(), default=0)
    kept = [concept for concept in senses if votes.get(concept, 0) == most]
    counts: Senses = {}
    for witness in witnesses:
        if witness.language == COUNTED_LANGUAGE != language:
            counts |= witness.senses
    best = max(kept, key=lambda concept: (counts.get(concept, 0), senses[concept]))
    odds = senses | {key: senses[key] * ODDS_PER_TRANSLATION**n for key, n in votes.items()}
    shared = [
        (w.language, w.lemma, len(keys)) for w, keys in zip(witnesses, in_common, strict=True)
    ]
    return Choice(best, odds[best] / sum(odds.values()), len(kept), shared)
