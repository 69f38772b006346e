"""The method `ili` of Chen, Haddara, Kraif, Moreau de Montcheuil and El-Bèze, section 2.

Of two linked words' senses, keep the pairs that are most alike. It may leave several.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterator

from wsd.engine.inventory import PART_OF_SPEECH, Inventory, Senses
from wsd.engine.passage import Choice, Passage

# Of the words that it left with one sense, the paper found this share right.
PRECISION = 0.79

Similarity = Callable[[Inventory, str, str], float]


def same_concept(inventory: Inventory, one: str, other: str) -> float:
    return float(one == other)


def nearness(inventory: Inventory, one: str, other: str) -> float:
    """1 / (1 + the links from both up to their closest common hypernym)."""
    a, b = inventory.ancestors(one), inventory.ancestors(other)
    return max((1 / (1 + a[key] + b[key]) for key in a.keys() & b.keys()), default=0)


def kept_senses(
    inventory: Inventory, own: Collection[str], others: Collection[str], similarity: Similarity
) -> list[str]:
    """Empty if no pair is alike at all."""
    shared = [concept for concept in own if concept in others]
    if shared or similarity is same_concept:
        return shared
    best = {a: max((similarity(inventory, a, b) for b in others), default=0) for a in own}
    most = max(best.values(), default=0)
    return [concept for concept in own if best[concept] == most > 0]


def senses_of(inventory: Inventory, passage: Passage, word: int) -> Senses:
    tag = passage.tags[word]
    if tag not in PART_OF_SPEECH:
        return {}
    return inventory.senses(passage.languages[word], passage.lemmas[word], tag)


def choose(inventory: Inventory, passage: Passage, similarity: Similarity) -> Iterator[Choice]:
    """With several translations, what most of them keep. A word that none narrows is left out."""
    for word in range(len(passage)):
        own = senses_of(inventory, passage, word)
        if len(own) == 1:
            yield Choice(word, next(iter(own)), 1.0)
        elif own:
            ballots = {
                (passage.text[other], concept)
                for other in passage.linked.get(word, ())
                for concept in kept_senses(
                    inventory, own, senses_of(inventory, passage, other), similarity
                )
            }
            votes = Counter(concept for _, concept in ballots)
            most = max(votes.values(), default=0)
            kept = [concept for concept in own if votes[concept] == most]
            if len(kept) < len(own):
                yield Choice(word, ",".join(kept), PRECISION / len(kept))
