"""How far the people who answered a blind queue agree, and where they differ."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

from corpora.review.layers import Layer, layer_named
from corpora.review.models import Decision, Queue

Answers = dict[str, dict[int | None, Decision]]  # of one task: by author, and then by word


def cohens_kappa(pairs: Sequence[tuple[Hashable, Hashable]]) -> float | None:
    """None where chance alone would make them agree.

    >>> cohens_kappa([("a", "a"), ("a", "a"), ("b", "b"), ("a", "b")])
    0.5
    """
    first, second = (Counter(side) for side in zip(*pairs, strict=True))
    chance = sum(first[label] * second[label] for label in first) / len(pairs) ** 2
    return (fmean(a == b for a, b in pairs) - chance) / (1 - chance) if chance < 1 else None


def krippendorffs_alpha(items: Iterable[Sequence[Hashable]]) -> float | None:
    """Nominal. Each item has the labels that two or more people gave it."""
    totals, observed = Counter[Hashable](), 0.0
    for labels in items:
        counts = Counter(labels)
        totals += counts
        observed += (len(labels) ** 2 - sum(n * n for n in counts.values())) / (len(labels) - 1)
    size = totals.total()
    expected = size**2 - sum(n * n for n in totals.values())
    return 1 - (size - 1) * observed / expected if expected else None


class Pair(NamedTuple):
    people: tuple[str, str]
    items: int
    observed: float  # for beads and links, the F-score
    kappa: float | None


class Agreement(NamedTuple):
    pairs: list[Pair]
    alpha: float | None
    is_f_score: bool
    disputed: list[int]  # the tasks that a curator has yet to settle
    settled: int


def answers_in(decisions: Iterable[Decision]) -> dict[int, Answers]:
    """By task. `decisions` come oldest first, each with its `batch` and `author`."""
    found: dict[int, Answers] = defaultdict(lambda: defaultdict(dict))
    for each in decisions:
        found[each.batch.task_id or 0][each.author.username][each.word_id] = each
    return found


def blind_answers(**filters: object) -> dict[int, Answers]:
    standing = Decision.objects.filter(batch__stands=True, blind=True, **filters)
    return answers_in(standing.select_related("batch", "author"))


def _units(rules: Layer, answer: Mapping[int | None, Decision]) -> set[Hashable]:
    return {unit for each in answer.values() for unit in rules.units(each) or ()}


def agreement_of(queue: Queue) -> Agreement:
    rules = layer_named(queue.layer)
    tasks = {pk: own for pk, own in blind_answers(batch__task__queue=queue).items() if len(own) > 1}
    labels: dict[tuple[str, str], list[tuple[Hashable, Hashable]]] = defaultdict(list)
    overlaps: dict[tuple[str, str], list[tuple[int, int]]] = defaultdict(list)
    items, differing = [], []
    for task, answers in tasks.items():
        for a, b in combinations(sorted(answers), 2):
            if rules.has_other_document:
                one, other = _units(rules, answers[a]), _units(rules, answers[b])
                overlaps[a, b].append((2 * len(one & other), len(one) + len(other)))
            for word in answers[a].keys() & answers[b].keys():
                both = (rules.category(answers[each][word].value) for each in (a, b))
                labels[a, b].append((next(both), next(both)))
        words = {word for own in answers.values() for word in own}
        values = [[own[word].value for own in answers.values() if word in own] for word in words]
        items += [list(map(rules.category, own)) for own in values if len(own) > 1]
        if any(value != own[0] for own in values for value in own):
            differing.append(task)
    settling = Decision.objects.filter(
        batch__task__queue=queue, batch__stands=True, adjudicates=True
    )
    settled = set(settling.values_list("batch__task", flat=True))
    if rules.has_other_document:
        totals = {pair: list(map(sum, zip(*own, strict=True))) for pair, own in overlaps.items()}
        pairs = [
            Pair(p, len(overlaps[p]), n / of if of else 1, None) for p, (n, of) in totals.items()
        ]
    else:
        pairs = [
            Pair(pair, len(own), fmean(a == b for a, b in own), cohens_kappa(own))
            for pair, own in labels.items()
        ]
    alpha = None if rules.has_other_document else krippendorffs_alpha(items)
    disputed = sorted(set(differing) - settled)
    return Agreement(sorted(pairs), alpha, rules.has_other_document, disputed, len(settled))
