"""Today's spelling of words as 18th- and 19th-century books print them: dixo, avoit, perchè."""

from collections.abc import Iterable, Iterator
from functools import cache

import regex

from tagging.engine.word_list import word_list

# Each rule is tried alone, and after those before it.
_RULES = {
    "es": (
        ("x(?=[aeiouáéíóú]|$)", "j"),
        ("qu(?=[aoáó])|q(?=ü)", "cu"),
        ("uü", "u"),
        ("(?<=[aeiou])y(?=[^aeiouáéíóú])", "i"),
        ("z(?=[eiéí])", "c"),
        ("g(?=[eiéí])", "j"),
        ("j(?=[eiéí])", "g"),
        ("^es(?=[cpt])", "ex"),
        ("v(?=[aá](?:[sn]|mos)?$)", "b"),
        ("ss", "s"),
        ("ph", "f"),
        ("th", "t"),
        ("ch(?=r)", "c"),
    ),
    "fr": (
        ("o(?=(?:i[st]|ient|ise?s?)$|[iî](?:t?r|ss|bl|e))", "a"),
        ("(?<=[ae]n)s$", "ts"),
        ("[ëé](?=[^aeiouyéè]{1,2}e(?:s|nt|ment)?$)", "è"),
        ("(?<=[aeo])y(?=e)", "i"),
        ("és$", "ez"),
        ("^sç", "s"),
        ("-", ""),
    ),
    "it": (("j", "i"), ("ii$", "i"), ("è$", "é"), ("í", "ì"), ("ú", "ù"), ("(?<=[aeiou])a$", "va")),
    "en": (("-", ""), ("'d$", "ed"), ("ick$", "ic"), ("eth$", "es"), ("æ|œ", "e")),
}
_PLAIN, _STRESSED = "aeiou", "áéíóú"
_WITHOUT_STRESS = str.maketrans(_STRESSED + "àèìòù", _PLAIN * 2)
_VOWEL = regex.compile(f"[{_PLAIN}]")
# Spanish stresses one of the last three syllables.
_STRESSABLE_VOWELS = 3
_LONGEST_WORD = 30


def without_stress(word: str) -> str:
    return word.translate(_WITHOUT_STRESS)


@cache
def _rules(language: str) -> list[tuple[regex.Pattern[str], str]]:
    return [(regex.compile(old), new) for old, new in _RULES[language]]


def _respellings(word: str, language: str) -> Iterator[str]:
    """Least changed first."""
    spellings = [word]
    for old, new in _rules(language):
        if old.search(spellings[-1]):
            spellings += dict.fromkeys(old.sub(new, each) for each in (word, spellings[-1]))
    yield from spellings[1:]
    for spelling in spellings if language == "es" else ():
        plain = without_stress(spelling)
        yield plain
        for vowel in list(_VOWEL.finditer(plain))[: -_STRESSABLE_VOWELS - 1 : -1]:
            stressed = _STRESSED[_PLAIN.index(vowel[0])]
            yield plain[: vowel.start()] + stressed + plain[vowel.end() :]


def modernised(unlisted: Iterable[str], language: str) -> dict[str, str]:
    """For those of some bare words that have a listed respelling, that, with their capitals."""
    if language not in _RULES:
        return {}
    tried = [
        (word, spelling)
        for word in unlisted
        if len(word) <= _LONGEST_WORD and word[0].isalpha()
        for spelling in _respellings(word.lower(), language)
    ]
    found: dict[str, str] = {}
    entries = word_list(language).look_up([spelling for _, spelling in tried])
    for place in entries.lemma.nonzero()[0].tolist():
        word, spelling = tried[place]
        found.setdefault(word, cased_like(word, spelling))
    return found


def cased_like(model: str, word: str) -> str:
    if model[0].islower():
        return word
    return word.upper() if model.isupper() and len(model) > 1 else word[0].upper() + word[1:]
