"""The morphological generator that produces the base of Arabic patterns (awzan).

In a stem, the digits 1 to 4 stand for the root's letters: "ا1ت23" is افتعل. A row of a table
starts with the sound stem, and goes on with what weak and doubled roots make of it. There, the
digit that is missing is a و or ي that was dropped or changed; "=" marks a doubled root; and after
a slash comes the root, where it is neither. All is unvowelled.
"""

from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

# Forms I to X, then the quadriliterals. Forms that differ only in vowels coincide.
_PERFECT = """
    123 1ا3 13 1ي3 12ي 12ا 12 12=
    1ا23 1ا2ي 1ا2 1ا2=
    1و23
    أ123 أ1ا3 أ13 أ1ي3 أ12ي أ12 أ12=
    ت123 ت12ي ت12
    ت1ا23 ت1ا2ي ت1ا2 ت1ا2=
    ان123 ان1ا3 ان13 ان12ي ان12 ان12=
    ا1ت23 ا1تا3 ا1ت3 ا1تي3 ا1ت2ي ا1ت2 ا1ت2= ات23 ات23/ء23 ات2ي/و2ي
    ا1ت23 ازد23/ز23 ازدا3/زي3 اصط23/ص23 اضط23/ض23 اضط2/ض22 اط23/ط23 اد23/د23 اد2ي/د2و
    است123 است1ا3 است13 است1ي3 است12ي است12 است12=
    1234
    ت1234
    ا1234
"""
_PERFECT_ENDINGS = ("", "ت", "ا", "تا", "وا", "و", "ن", "نا", "تما", "تم", "تن")
_IMPERFECT = """
    123 1و3/1و3 1ي3 1ا3 13 12ي 12و/12و 12 12= 23 2ي/و2ي و23/ي23
    1ا23 1ا2ي 1ا2 1ا2=
    ت123 ت12ي ت12
    ت1ا23 ت1ا2ي ت1ا2 ت1ا2=
    ن123 ن1ا3 ن12ي ن12 ن12=
    1ت23 1تا3 1ت3 1ت2ي 1ت2 1ت2= ت23 ت23/ء23 ت2ي/و2ي
    1ت23 زد23/ز23 زدا3/زي3 صط23/ص23 ضط23/ض23 ضط2/ض22
    ست123 ست1ي3 ست1ا3 ست13 ست12ي ست12 ست12=
    1234
    ت1234
"""
_IMPERFECT_AFFIXES = (
    *product("أن", ("",)),
    *product("يت", ("", "ان", "ا", "ون", "وا", "و", "ن")),
    *product("ت", ("ين", "ي")),
)
# The imperatives that do not coincide with a perfect.
_IMPERATIVE = "ا123 ا12 ا12ي"
_IMPERATIVE_ENDINGS = ("", "ي", "ا", "وا", "ن")
# Verbal nouns, participles, adjectives, and nouns of place and instrument.
_NOUNS = """
    123 1ا3 1ي3/1و3 12ي/12و 12ا 12 12= 23
    12ا3 12اء 12ا 12اي/12و 1يا3/1و3
    12و3 12و/12و
    12ي3 12ي 1ي3
    1ا23 1اء3 1ا2ي 1ا2 1ا2=
    1ا2و3
    123ان 1ي3ان/1و3 12ان=
    123ي
    123اء 12اء=
    أ123 أ12ي أ12=
    م123 م1ا3 م1ي3 م12ي م12ا م12 م12= مي23/و23
    م12و3 م1و3/1و3 م1ي3 م12و/12و
    م12ا3 م12اء مي2ا3/و23
    م12ي3
    م1ا23 م1ا2ي م1ا2ا م1ا2 م1ا2=
    مت123 مت12ي مت12
    مت1ا23 مت1ا2ي مت1ا2 مت1ا2=
    من123 من1ا3 من12ي من12=
    م1ت23 م1تا3 م1ت2ي م1ت2 م1ت2= مت23 مت23/ء23 مزد23/ز23 مصط23/ص23 مضط23/ض23 مضط2/ض22
    مست123 مست1ي3 مست1ا3 مست12ي مست12 مست12=
    ت12ي3 ت12ي
    ت123 ت12ي ت12
    ت12ا3 ت12اء
    ت1ا23 ت1ا2ي ت1ا2
    إ12ا3 إ1ا3 إ12اء إي2ا3/و23 إي2ا3/ء23 إي2اء/و2ي إي2اء/ء2ي
    ان12ا3 ان1يا3/1و3 ان12اء
    ا1ت2ا3 ا1تيا3/1و3 ا1ت2اء ات2ا3 ات2ا3/ء23
    ا1ت2ا3 ازد2ا3/ز23 اصط2ا3/ص23 اضط2ا3/ض23 اط2ا3/ط23 اد2ا3/د23 اد2اء/د2و
    است12ا3 است1ا3 است12اء استي2ا3/و23 استي2اء/و2ي
    أ12و3
    1234
    123ا4
    123و4
    123ي4
    م1234
    ت1234
    مت1234
"""
_NOUN_ENDINGS = (
    *("", "ا", "ة", "ان", "ين", "ون", "و", "ات", "تان", "تين", "تا", "تي"),
    *("ي", "ية", "يا", "يات", "يان", "يتين", "يون", "يين", "يو"),
)
# The broken plurals that do not coincide with a singular.
_PLURALS = """
    أ12ا3 أ12اء أ1ا3/1و3
    أ123اء أ12ياء أ12اء=
    12ا3ي 12ايا
    1وا23 1وا2ي 1وا2 1وا2=
    1وا2ي3
    12ائ3
    123ة 12اة
    م1ا2ي3 م1اء3 موا2ي3/و23
    أ1ا23 أ1ا2ي أ1ا2
    أ1ا2ي3
    ت1ا2ي3
    12ا34
    12ا3ي4
    12ا34ة
"""
_ARTICLES = ("", "ال")
_AS_WAZN = str.maketrans("1234", "فعلل")


class Pattern(NamedTuple):
    prefix: str
    stem: str
    ending: str
    root: str  # digits for the letters that the stem shows: "1و3"
    rivals: tuple[str, ...]  # all the roots, this one too, that the same stem may hide
    sound_stem: str
    is_verb: bool

    @property
    def shape(self) -> str:
        return self.prefix + self.stem + self.ending

    @property
    def wazn(self) -> str:
        """As grammars give it, on the sound stem: that of قال is فعل."""
        return (self.prefix + self.sound_stem + self.ending).translate(_AS_WAZN)


def _stems(table: str) -> Iterator[tuple[str, tuple[str, ...], str]]:
    """Each stem, with the roots that it may have, and its sound stem."""
    for row in table.strip().split("\n"):
        sound = row.split()[0]
        for entry in row.split():
            stem, _, root = entry.partition("/")
            if stem.endswith("="):
                yield stem[:-1], ("122",), sound
            elif root:
                yield stem, (root,), sound
            else:
                choices = [digit if digit in stem else "وي" for digit in "123"]
                yield stem, tuple(map("".join, product(*choices, ["4" * ("4" in stem)]))), sound


@cache
def patterns() -> list[Pattern]:
    paradigms = (
        (_PERFECT, product([""], _PERFECT_ENDINGS), True),
        (_IMPERFECT, _IMPERFECT_AFFIXES, True),
        (_IMPERATIVE, product([""], _IMPERATIVE_ENDINGS), True),
        (_NOUNS, product(_ARTICLES, _NOUN_ENDINGS), False),
        (_PLURALS, product(_ARTICLES, ("", "ا", "ات", "ي", "ية")), False),
    )
    generated = (
        Pattern(prefix, stem, ending, root, rivals, sound, is_verb)
        for table, affixes, is_verb in paradigms
        for (prefix, ending), (stem, rivals, sound) in product(affixes, _stems(table))
        for root in rivals
    )
    return list(dict.fromkeys(generated))
