"""Whether a Spanish or Italian token that ends like a pronoun is a verb that carries one.

The dictionaries of these languages list nearly every form, which a letter model cannot rival.
"""

import simplemma

_INFINITIVES = {"es": ("ar", "er", "ir", "ír"), "it": ("are", "ere", "ire", "rre")}
_NON_FINITE = ("r", "ndo")
# The forms that took enclitics in older prose too: díjole, recatosi.
_OTHER_HOSTS = {
    "es": ("ó", "í", "é", "a", "e", "o", "on", "an", "ad", "ed", "id"),
    "it": ("ato", "ito", "uto", "ate", "ete", "ite", "amo", "ava", "eva"),
}
_WITHOUT_STRESS = str.maketrans("áéíóú", "aeiou")


def verb_host(stem: str, token: str, language: str) -> str | None:
    """The stem as it is spelt alone, if it is a verb and the token is no word of its own.

    >>> verb_host("díjo", "díjole", "es"), verb_host("vue", "vuelo", "es")
    ('dijo', None)
    """
    plain = stem.translate(_WITHOUT_STRESS)
    spellings = {stem: stem, plain: plain, stem + "e": stem, stem + "re": stem}
    for listed, alone in spellings.items():
        if not simplemma.is_known(listed, language):
            continue
        verb = simplemma.lemmatize(listed, language)
        if verb.endswith(_INFINITIVES.get(language, ())) and _carries(alone, verb, token, language):
            return alone
    return None


def _carries(stem: str, verb: str, token: str, language: str) -> bool:
    word = token.lower()
    non_finite = stem.endswith(_NON_FINITE)
    stress_moved = not word.startswith(stem)
    if simplemma.is_known(word, language):
        own = simplemma.lemmatize(word, language)
        same_verb = own == verb or own.endswith(("rse", "rsi"))
        return same_verb and (non_finite or stress_moved)
    may_be_name = token != word and not stress_moved and not stem.endswith("ó")
    return non_finite or (stem.endswith(_OTHER_HOSTS[language]) and not may_be_name)
