"""Spanish and Italian pronouns on verbs: dámelo, díjole, dirglielo.

Treebanks of today's prose show few clusters, and no finite verb with an enclitic, as old books
have. So the pronouns are learnt one by one, and the word list says what can carry them.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import product

import regex

from tagging.engine.spelling import modernised, without_stress
from tagging.engine.word_list import word_list

LANGUAGES = ("es", "it")
# The pronouns that can stand first in a cluster, as they are written there.
_FIRST = ("me", "te", "se", "nos", "os", "ce", "ve", "glie")
_PRONOUN_ENDINGS = tuple("aeios")
_INFINITIVES = {"es": ("ar", "er", "ir", "ír", "rse"), "it": ("are", "ere", "ire", "rre", "rsi")}
_NON_FINITE = ("r", "ndo")
# The forms that took enclitics in older prose too: díjole, recatosi.
_OTHER_HOSTS = {
    "es": ("ó", "í", "é", "á", "a", "e", "o", "on", "an", "en", "ad", "ed", "id", "mos", "i", "z"),
    "it": (
        "ato",
        "ito",
        "uto",
        "tto",
        "sto",
        "so",
        "ate",
        "ete",
        "ite",
        "amo",
        "va",
        "a",
        "i",
        "ò",
    ),
}
# Italian doubles the pronoun's consonant after these: dammi, dillo.
_SHORT_IMPERATIVES = ("da", "di", "fa", "sta", "va")
_OWN_ACCENT = regex.compile(r"..[áéíó]$|í(?:an?|r)$")

Reading = tuple[str, str, str]


def clusters(pronouns: Collection[str]) -> Iterator[tuple[str, str, str]]:
    """One pronoun or two, as affixes."""
    single = sorted(each for each in pronouns if each.isascii() and each.endswith(_PRONOUN_ENDINGS))
    for first, second in product(("", *_FIRST), single):
        if first != second and (not first or first in pronouns or first == "glie"):
            yield first + second, "", f"{first} {second}".strip()


def on_verbs(
    tokens: Sequence[str], readings: list[list[Reading]], language: str
) -> list[list[Reading]]:
    """Of each bare token's readings: the whole, and those whose stem is a verb, spelt as alone."""
    tried = [
        (index, reading, *spelling)
        for index, own in enumerate(readings)
        for reading in own[1:]
        for spelling in _spellings(reading, language)
    ]
    verbs = _lemmas([as_listed for *_, as_listed in tried], language)
    own_lemmas = _lemmas([tokens[index] for index, *_ in tried], language)
    found: list[dict[str, Reading]] = [{"": own[0]} for own in readings]
    for (index, reading, alone, _), verb, own in zip(tried, verbs, own_lemmas, strict=True):
        is_verb = verb.endswith(_INFINITIVES[language])
        if is_verb and _carries(alone, verb, tokens[index], own, language):
            found[index].setdefault(reading[2], ("", alone, reading[2]))
    return [list(own.values()) for own in found]


def _lemmas(words: list[str], language: str) -> list[str]:
    """In old spelling too: dixo."""
    listed = word_list(language)
    unlisted = {words[index] for index in (listed.look_up(words).lemma == 0).nonzero()[0]}
    today = modernised(unlisted, language)
    return listed.lemmas(listed.look_up([today.get(word, word) for word in words]))


def _spellings(reading: Reading, language: str) -> list[tuple[str, str]]:
    """How the stem may be written alone, and how the word list then has it."""
    _, stem, pronouns = reading
    if language == "es":
        # The pronouns bring an accent with them, unless the verb ends in its own: llevólo.
        alone = stem if _OWN_ACCENT.search(stem) else without_stress(stem)
        return [(alone, alone)]
    if stem[:-1] in _SHORT_IMPERATIVES and stem[-1] == pronouns[0]:
        return [(stem[:-1], stem[:-1] + "re")]
    return [(stem, stem + end) for end in (("e", "re") if stem.endswith("r") else ("",))]


def _carries(stem: str, verb: str, token: str, own_lemma: str, language: str) -> bool:
    word = token.lower()
    non_finite = stem.endswith(_NON_FINITE)
    stress_moved = not word.startswith(stem)
    if own_lemma:
        same_verb = own_lemma == verb or own_lemma.endswith(("rse", "rsi"))
        return same_verb and (non_finite or stress_moved)
    may_be_name = token != word and not stress_moved and not stem.endswith("ó")
    return non_finite or (stem.endswith(_OTHER_HOSTS[language]) and not may_be_name)
