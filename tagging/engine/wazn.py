"""Arabic patterns (awzan): a generator for the base, and the patterns that a word fits.

In a pattern, the digits 1 to 4 stand for the root's letters: "ا1ت23" is افتعل. Weak and doubled
roots lose or change a letter in writing, so their patterns have two digits. Patterns are
unvowelled and folded, as the words are that they meet.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import product

from corpora.language.folding import fold

_RADICALS = "1234"

# Forms I to X, then the quadriliterals. Forms that differ only in vowels coincide.
_PERFECT_STEMS = (
    "123 1ا23 ا123 ت123 ت1ا23 ان123 ا1ت23 است123 1234 ت1234 "
    "1ا3 13 ا1ا3 ا13 ان1ا3 ا1تا3 ا1ت3 است1ا3 است13 ات23 "  # hollow, doubled, assimilated
    "12ي 12ا 1ا2ي ا12ي ت12ي ت1ا2ي ان12ي ا1ت2ي است12ي 1ي3"  # defective; hollow passive
)
_PERFECT_ENDINGS = ("", "ت", "ا", "تا", "وا", "ن", "نا", "تما", "تم", "تن")
_IMPERFECT_STEMS = (
    "123 1ا23 ت123 ت1ا23 ن123 1ت23 ست123 1234 ت1234 "
    "1و3 1ي3 1ا3 13 ن1ا3 1تا3 1ت3 ست1ي3 ست13 ت23 "
    "12ي 12و 1ا2ي ت12ي ت1ا2ي ن12ي 1ت2ي ست12ي"
)
_IMPERFECT_AFFIXES = (
    ("ا", ""),
    ("ن", ""),
    *product("يت", ("", "ان", "ا", "ون", "وا", "ن")),
    ("ت", "ين"),
    ("ت", "ي"),
)
# Participles, verbal nouns, adjectives, and nouns of place and instrument.
_DERIVED_NOUNS = (
    "1ا23 م12و3 م123 م1ا23 مت123 مت1ا23 من123 م1ت23 مست123 م1234 مت1234 "
    "123 12ا3 12و3 12ي3 ت12ي3 ت123 ت1ا23 ا12ا3 ان12ا3 ا1ت2ا3 است12ا3 1234 ت1234 123ا4 123و4 "
    "ا123 م12ا3 123ان 1ا2و3 1ائ3 م1ا3 م1ي3 م1تا3 مست1ي3 ا1ا3 ا1تيا3 است1ا3 ات2ا3 "
    "1ا2ي م12ي م1ت2ي مست12ي 12اء ا12اء ا1ت2اء است12اء 13"
)
_NOUN_ENDINGS = ("", "ا", "ة", "ان", "ين", "ون", "ات", "تان", "تين", "ي", "ية", "يا", "يون", "يين")
_BROKEN_PLURALS = (
    "ا12ا3 12و3 12ا3 ا123 ا123ة 123ة 123اء ا123اء 123ان 123ي 12ا3ي 12ايا 12اة 1وا23 1وا2ي3 "
    "12ائ3 م1ا23 م1ا2ي3 ا1ا23 ا1ا2ي3 ت1ا2ي3 12ا34 12ا3ي4 12ا34ة"
)
_ARTICLES = ("", "ال")


def generate_patterns() -> Iterator[str]:
    for stem, ending in product(_PERFECT_STEMS.split(), _PERFECT_ENDINGS):
        yield stem + ending
    for stem, (prefix, ending) in product(_IMPERFECT_STEMS.split(), _IMPERFECT_AFFIXES):
        yield prefix + stem + ending
    for article, stem, ending in product(_ARTICLES, _DERIVED_NOUNS.split(), _NOUN_ENDINGS):
        yield article + stem + ending
    for article, stem in product(_ARTICLES, _BROKEN_PLURALS.split()):
        yield article + stem


@cache
def _trie() -> dict[str, dict[str, str]]:
    """For each start of a pattern, the starts that follow by one letter ("*" for a radical)."""
    children: dict[str, dict[str, str]] = defaultdict(dict)
    for pattern in generate_patterns():
        path = ""
        for letter in fold(pattern):
            step = "*" if letter in _RADICALS else letter
            children[path][step] = path + step
            path += step
        children[path].setdefault("", pattern)
    return dict(children)


def matching_patterns(word: str) -> list[str]:
    """Every pattern whose fixed letters the word has, those with the most first.

    >>> matching_patterns("انتقل")[0] in ("ا1ت23", "ان123")
    True
    """
    trie, paths = _trie(), [""]
    for letter in fold(word):
        steps = (letter,) if letter == "ة" else (letter, "*")
        paths = [trie[path][step] for path in paths for step in steps if step in trie[path]]
    paths.sort(key=lambda path: path.count("*"))
    return [trie[path][""] for path in paths if "" in trie[path]]
