"""Splits tokens into words (du, della, dámelo, don't, وبكتابه) as the training text does.

A token seen in training is looked up. Any other takes the likeliest of the ways to read it as
proclitics, a stem and enclitics.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypedDict

from corpora.language.folding import bare, fold
from corpora.language.values import TaggedToken
from tagging.engine.enclitic_hosts import verb_host
from tagging.engine.hmm import START, Floats, Hmm, TagCounts
from tagging.engine.letters import StemModel
from tagging.engine.patterns import is_arabic

HOST_TAGS = {"NOUN", "VERB", "ADJ", "PROPN", "ADV", "NUM", "X"}
# Rules seen less often than this are typos, or slips of the annotation.
LEAST_RULE_COUNT = 2
SHORTEST_STEM = 2
# A split may change this many of the stem's letters at each end: لل, ت for ة, the accent of dámelo.
LONGEST_CHANGE = 1
# How many sightings a token's reading in general is worth, against its reading after one tag.
CONTEXT_FREE_WEIGHT = 2.0
# A reading rarer than this, against the commonest, is a slip: "its" for "it's".
LEAST_READING_SHARE = 0.15


class Affix(NamedTuple):
    """`written` at a token's edge stands for these clitics, and for `restored` on the stem."""

    written: str
    restored: str
    clitics: str  # joined by spaces


class CliticCounts(TypedDict):
    tokens: dict[str, dict[str, TagCounts]]  # token -> its words, by spaces -> the tag before
    prefixes: list[tuple[str, str, str, TagCounts]]  # an Affix, and the tags of its hosts
    suffixes: list[tuple[str, str, str, TagCounts]]


NO_AFFIX = Affix("", "", "")


def count_clitics(sentences: Sequence[Sequence[TaggedToken]]) -> CliticCounts:
    readings: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    prefixes, suffixes = (defaultdict[Affix, Counter[str]](Counter) for _ in range(2))
    for sentence in sentences:
        before = START
        for token in sentence:
            words = " ".join(bare(word.form).lower() for word in token.words)
            readings[bare(token.written).lower()][words][before] += 1
            before = token.words[-1].tag
            if found := _affixes(token):
                prefixes[found[0]][found[2]] += 1
                suffixes[found[1]][found[2]] += 1

    def rules(table: dict[Affix, Counter[str]]) -> list[tuple[str, str, str, TagCounts]]:
        return [
            (*affix, hosts) for affix, hosts in table.items() if hosts.total() >= LEAST_RULE_COUNT
        ]

    def usual(ways: dict[str, Counter[str]]) -> dict[str, TagCounts]:
        least = LEAST_READING_SHARE * max(tags.total() for tags in ways.values())
        return {words: tags for words, tags in ways.items() if tags.total() >= least}

    return CliticCounts(
        tokens={token: usual(ways) for token, ways in readings.items() if list(ways) != [token]},
        prefixes=rules(prefixes),
        suffixes=rules(suffixes),
    )


def _affixes(token: TaggedToken) -> tuple[Affix, Affix, str] | None:
    """The token as prefix, suffix and its host's tag, unless it is fused like "du"."""
    if len(token.words) == 1:
        return NO_AFFIX, NO_AFFIX, token.words[0].tag
    forms = [bare(word.form).lower() for word in token.words]
    host = max(
        range(len(forms)), key=lambda i: (token.words[i].tag in HOST_TAGS, len(forms[i]), -i)
    )
    if token.words[host].tag not in HOST_TAGS and not is_arabic(forms[host]):
        return None
    written, stem = bare(token.written).lower(), forms[host]
    before, after = " ".join(forms[:host]), " ".join(forms[host + 1 :])
    for left in range(LONGEST_CHANGE + 1 if before else 1):
        for right in range(LONGEST_CHANGE + 1 if after else 1):
            core = stem[left : len(stem) - right]
            start = _loose(written).find(_loose(core), len(before.replace(" ", "")) - left)
            prefix, suffix = written[:start], written[start + len(core) :]
            if start >= 0 and core and bool(prefix) == bool(before) and bool(suffix) == bool(after):
                return (
                    Affix(prefix, stem[:left], before),
                    Affix(suffix, stem[len(stem) - right :], after),
                    token.words[host].tag,
                )
    return None


def _loose(word: str) -> str:
    """Folded, letter for letter, so that offsets hold."""
    return "".join(fold(letter)[0] for letter in word)


class CliticSplitter:
    def __init__(self, counts: CliticCounts, hmm: Hmm) -> None:
        self._hmm = hmm
        self._tokens = counts["tokens"]
        self._stems = StemModel(hmm)
        self._prefixes = self._index(counts["prefixes"])
        self._suffixes = self._index(counts["suffixes"])

    def _index(
        self, rules: list[tuple[str, str, str, TagCounts]]
    ) -> dict[str, list[tuple[Affix, Floats]]]:
        """For each written affix, its readings with P(reading | the host's tag)."""
        index = defaultdict(list)
        for written, restored, clitics, hosts in rules:
            share = self._hmm.vector(hosts) / self._hmm.tag_totals
            index[written].append((Affix(written, restored, clitics), share))
        return dict(index)

    def split(self, sentences: Sequence[Sequence[str]]) -> list[list[tuple[str, ...]]]:
        """The words of each token of each sentence."""
        settled: dict[str, tuple[str, ...]] = {}
        result = []
        for sentence in sentences:
            split: list[tuple[str, ...]] = []
            for token in sentence:
                words = settled.get(token)
                if words is None:
                    readings = self._tokens.get(bare(token).lower(), {})
                    if len(readings) > 1:
                        reading = self._likeliest_after(readings, split[-1][-1] if split else None)
                        words = _cased_like(token, reading.split())
                    else:
                        forms = next(iter(readings)).split() if readings else self._guess(token)
                        words = settled[token] = _cased_like(token, forms)
                split.append(words)
            result.append(split)
        return result

    def _likeliest_after(self, readings: dict[str, TagCounts], word: str | None) -> str:
        """French "des" is one word after a verb, and two after a noun."""
        tags = (self._hmm.seen(word, True) or {"NOUN": 1}) if word else {START: 1}
        before = max(tags, key=tags.__getitem__)
        total = sum(sum(counts.values()) for counts in readings.values())
        return max(
            readings,
            key=lambda words: (
                readings[words].get(before, 0)
                + CONTEXT_FREE_WEIGHT * sum(readings[words].values()) / total
            ),
        )

    def _guess(self, token: str) -> list[str]:
        word = bare(token).lower()
        ways = list(self._ways_to_read(word))
        if len(ways) < 2:
            return [word]
        if is_arabic(word):
            return max(ways, key=lambda way: way[2] @ self._stems.probability(way[1]))[0]
        ways.sort(key=lambda way: -way[2].sum())
        for words, stem, _ in ways:
            if "'" in words[-1] and "'" not in stem:
                return words
            if words[0] == stem != word and not self._hmm.seen(token, True):
                host = verb_host(stem, bare(token), self._hmm.language)
                if host:
                    return [host, *words[1:]]
        return [word]

    def _ways_to_read(self, word: str) -> Iterator[tuple[list[str], str, Floats]]:
        """Each reading's words, its stem, and P(tag) P(prefix | tag) P(suffix | tag)."""
        for start in range(len(word)):
            for prefix, before in self._prefixes.get(word[:start], ()):
                for end in range(start + 1, len(word) + 1):
                    for suffix, after in self._suffixes.get(word[end:], ()):
                        stem = prefix.restored + word[start:end] + suffix.restored
                        if len(stem) >= SHORTEST_STEM or stem == word:
                            words = [*prefix.clitics.split(), stem, *suffix.clitics.split()]
                            yield words, stem, self._hmm.tag_totals * before * after


def _cased_like(token: str, forms: list[str]) -> tuple[str, ...]:
    """The forms with the token's capitals and apostrophes; a whole token as it was written."""
    if len(forms) == 1:
        return (token,)
    lengths = [len(form) for form in forms]
    if "".join(forms) == bare(token).lower() and sum(lengths) == len(token):
        return tuple(token[sum(lengths[:i]) : sum(lengths[: i + 1])] for i in range(len(forms)))
    if token.isupper():
        return tuple(form.upper() for form in forms)
    return (forms[0].capitalize() if token[0].isupper() else forms[0], *forms[1:])
