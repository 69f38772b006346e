"""Abbreviations whose full stop belongs to the word, in lower case and without that stop."""

from functools import cache
from typing import NamedTuple


class Abbreviations(NamedTuple):
    titles: frozenset[str]  # a name follows, so they never end a sentence
    before_number: frozenset[str]  # also plain words: abbreviations only when a number follows
    other: frozenset[str]  # may end a sentence


_TITLES = {
    "": "mr mrs messrs dr st mm mme mlle prof cf",
    "en": "ms mt capt col gen lieut lt maj sgt rev hon gov adm mons sig viz vs e.g i.e ste",
    "fr": "mmes mlles mgr ste sr ms cap j.-c j.-j j.-b c.-à-d",
    "es": "sr sra srta sres sras dn dña dra fr sto sta excmo ilmo gral mons",
    "it": "sig sigg sig.ra dott avv ing cav comm on mons ss",
    "de": "hr fr frl bzw ca vgl z.b d.h",
    "pt": "sr sra dra exmo",
}
_BEFORE_NUMBER = {
    "": "no nos n p pp vol vols fig art cap chap ch lat long lon",
    "en": "jan feb mar apr aug sept sep oct nov dec sect pl tom",
    "fr": "t liv janv févr sept oct nov déc",
    "es": "pág págs núm t lib",
    "it": "pag pagg num lib",
    "de": "nr bd s",
}
_OTHER = {
    "": "etc esq ibid a.m p.m",
    "en": "co jr sr inc ltd bros deg degs lat lb lbs oz ft yds cwt hist geolog nat phil trans vol",
    "fr": "fr",
    "es": "vd vds ud uds ptas rs",
    "it": "ecc",
    "de": "usw",
}


@cache
def abbreviations(language: str) -> Abbreviations:
    """With no language, those of all languages."""
    return Abbreviations(
        *(
            frozenset(
                " ".join(
                    table[key] for key in table if not language or key in ("", language)
                ).split()
            )
            for table in (_TITLES, _BEFORE_NUMBER, _OTHER)
        )
    )
