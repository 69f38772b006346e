"""The ways in which a token may be read as clitics and a stem, as learnt from the training text."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple, TypedDict

from corpora.language.folding import bare, fold
from corpora.language.values import TaggedToken
from tagging.engine import enclitics
from tagging.engine.word_list import key_of

HOST_TAGS = {"NOUN", "VERB", "ADJ", "PROPN", "ADV", "NUM", "X"}
# Rules seen less often than this are typos, or slips of the annotation.
LEAST_RULE_COUNT = 2
GENERAL_CHANGE = 3
SHORTEST_STEM = 2
# A split may change this many of the stem's letters at each end: لل, ت for ة.
LONGEST_CHANGE = 1
# A reading rarer than this, against the commonest, is a slip: "its" for "it's".
LEAST_READING_SHARE = 0.05
_PRONOUN_STARTS = ("ه", "ك", "نا")


class Affix(NamedTuple):
    """`written` at a token's edge stands for these clitics, and for `restored` on the stem."""

    written: str
    restored: str
    clitics: str  # joined by spaces


# The proclitics, the stem and the enclitics.
Reading = tuple[str, str, str]


class Rules(TypedDict):
    prefixes: list[Affix]
    suffixes: list[Affix]
    tokens: dict[str, list[Reading]]  # what the affixes do not explain: du, della


NO_AFFIX = Affix("", "", "")


def token_key(token: str) -> str:
    return token.lower().replace("ى", "ي")


def host_of(forms: Sequence[str], tags: Sequence[str]) -> int:
    """Which of a token's words carries the others."""
    return max(range(len(forms)), key=lambda i: (tags[i] in HOST_TAGS, len(forms[i]), -i))


def reading_of(token: TaggedToken) -> Reading:
    forms = [bare(word.form).lower().replace(" ", "") for word in token.words]
    host = host_of(forms, [word.tag for word in token.words])
    return " ".join(forms[:host]), forms[host], " ".join(forms[host + 1 :])


def spelt_out(reading: Reading) -> str:
    """Readings that differ only in how the stem's hamza is written are one."""
    return key_of(" ".join(reading).strip())


def learn_rules(tokens: Iterable[TaggedToken], language: str) -> Rules:
    affixes: tuple[Counter[Affix], Counter[Affix]] = Counter(), Counter()
    readings: dict[str, Counter[Reading]] = defaultdict(Counter)
    split, whole = Counter[TaggedToken](), Counter[str]()
    for token in tokens:
        if len(token.words) > 1:
            split[token] += 1
        else:
            whole[token.written] += 1
    for token, count in split.items():
        written, reading = token_key(bare(token.written)), reading_of(token)
        readings[written][reading] += count
        # Elsewhere, tokens such as du and della are a closed list.
        if language == "ar" or any(word.tag in HOST_TAGS for word in token.words):
            for counts, affix in zip(affixes, _affixes(written, reading), strict=False):
                counts[affix] += count
    prefixes, suffixes = (
        sorted({NO_AFFIX, *(affix for affix, n in counts.items() if n >= LEAST_RULE_COUNT)})
        for counts in affixes
    )
    if language == "ar":
        prefixes, suffixes = _more_prefixes(prefixes), _more_suffixes(suffixes)
    if language in enclitics.LANGUAGES:
        pronouns = {word for affix in affixes[1] for word in affix.clitics.split()}
        prefixes, suffixes = [NO_AFFIX], [NO_AFFIX, *map(Affix._make, enclitics.clusters(pronouns))]
    rules = Rules(prefixes=prefixes, suffixes=suffixes, tokens={})
    unsplit = Counter[str]()
    for written, count in whole.items():
        unsplit[token_key(bare(written))] += count
    by_affixes = Reader(rules, language).readings(list(readings))
    for (written, seen), explained in zip(readings.items(), by_affixes, strict=True):
        least = LEAST_READING_SHARE * max(unsplit[written], *seen.values())
        known = set(map(spelt_out, explained))
        if rest := [own for own, n in seen.items() if n >= least and spelt_out(own) not in known]:
            rules["tokens"][written] = rest
    return rules


def _more_prefixes(seen: list[Affix]) -> list[Affix]:
    """What opens one pair of proclitics may open any: وب and فس give فب."""
    pairs = [
        (*affix.clitics.split(), affix.restored) for affix in seen if affix.clitics.count(" ") == 1
    ]
    made = (
        Affix(first + second, restored, f"{first} {second}")
        for (first, _, _), (_, second, restored) in product(pairs, repeat=2)
    )
    return sorted({*seen, *made})


def _more_suffixes(seen: list[Affix]) -> list[Affix]:
    """A change to the stem that several pronouns make, all of them make: تها and كم give تكم."""
    changes: dict[tuple[str, str], set[str]] = defaultdict(set)
    for written, restored, clitic in seen:
        if clitic and written.endswith(clitic):
            changes[written.removesuffix(clitic), restored].add(clitic)
    general = [change for change, clitics in changes.items() if len(clitics) >= GENERAL_CHANGE]
    made = (
        Affix(written + clitic, restored, clitic)
        for (written, restored), clitic in product(general, changes["", ""])
        if clitic.startswith(_PRONOUN_STARTS)
    )
    return sorted({*seen, *made})


def _affixes(written: str, reading: Reading) -> tuple[Affix, ...]:
    """The token's prefix and suffix, unless it is fused."""
    before, stem, after = reading
    for left, right in product(range(LONGEST_CHANGE + 1), repeat=2):
        if (left and not before) or (right and not after):
            continue
        core = stem[left : len(stem) - right]
        start = _loose(written).find(_loose(core), len(before.replace(" ", "")) - left)
        prefix, suffix = written[:start], written[start + len(core) :]
        if start >= 0 and core and bool(prefix) == bool(before) and bool(suffix) == bool(after):
            return Affix(prefix, stem[:left], before), Affix(
                suffix, stem[len(stem) - right :], after
            )
    return ()


def _loose(word: str) -> str:
    """Folded, letter for letter, so that offsets hold."""
    return "".join(fold(letter)[0] for letter in word)


class Reader:
    def __init__(self, rules: Rules, language: str) -> None:
        self._rules, self._language = rules, language
        self._longest = [
            max(len(affix[0]) for affix in rules[side]) for side in ("prefixes", "suffixes")
        ]
        self._prefixes, self._suffixes = (
            _Fitting(rules["prefixes"], 1),
            _Fitting(rules["suffixes"], -1),
        )

    def readings(self, tokens: Sequence[str]) -> list[list[Reading]]:
        """For each bare token, its readings in lower case. The first leaves it whole."""
        (before, after), listed = self._longest, self._rules["tokens"]
        found = []
        for word in map(str.lower, tokens):
            key, length = word.replace("ى", "ي"), len(word)
            suffixes = self._suffixes[key[-after:] if after else ""]
            found.append(
                [
                    (proclitics, opening + word[start : length - cut] + closing, clitics)
                    for start, opening, proclitics in self._prefixes[key[:before]]
                    for cut, closing, clitics in suffixes
                    if length - start - cut >= SHORTEST_STEM - bool(opening or closing)
                    or not (start or cut)
                ]
            )
        if self._language in enclitics.LANGUAGES:
            found = enclitics.on_verbs(tokens, found, self._language)
        for own, key in zip(found, map(token_key, tokens), strict=True):
            if key in listed:
                own += ((before, stem, after) for before, stem, after in listed[key])
        return found


class _Fitting(dict[str, list[tuple[int, str, str]]]):
    """For the letters at a token's edge, the affixes that fit: their length, and the rest."""

    def __init__(self, affixes: Sequence[Sequence[str]], direction: int) -> None:
        self._direction = direction
        self._by_spelling = defaultdict(list)
        for written, restored, clitics in affixes:
            self._by_spelling[written[::direction]].append((len(written), restored, clitics))

    def __missing__(self, edge: str) -> list[tuple[int, str, str]]:
        inward = edge[:: self._direction]
        shorter = self[inward[:-1][:: self._direction]] if edge else []
        self[edge] = shorter + self._by_spelling.get(inward, [])
        return self[edge]
