"""The patterns through which an unknown word is tagged.

For Arabic they are the paper's awzan. Languages that inflect at the end of the word get the same
treatment from patterns made of a word's shape, its dictionary form and its ending.
"""

import regex
import simplemma

from corpora.language.folding import bare
from tagging.engine.wazn import matching_patterns

_LONGEST_ENDING = 4
_ARABIC = regex.compile(r"\p{Arabic}")


def is_arabic(word: str) -> bool:
    return word.isalpha() and bool(_ARABIC.match(word))


def word_patterns(word: str, language: str, opens_sentence: bool) -> list[str]:
    """For an Arabic word, all its awzan. For any other, ever narrower patterns."""
    word = bare(word)
    if is_arabic(word):
        return matching_patterns(word) or ["no pattern"]
    shape = _shape(word, opens_sentence)
    if language == "ar" or shape in ("number", "sign"):
        return [shape]
    lower = word.lower()
    kind = f"{shape} {_dictionary_form(lower, language)}"
    endings = range(min(_LONGEST_ENDING, len(lower) - 1) + 1)
    return [shape, *(f"{kind} -{lower[len(lower) - length :]}" for length in endings)]


def _shape(word: str, opens_sentence: bool) -> str:
    if any(map(str.isdigit, word)):
        return "number"
    if not any(map(str.isalpha, word)):
        return "sign"
    if word[0].isupper():
        # A capital says little where every word, or any first word, would have one.
        return "opening" if opens_sentence or word.isupper() else "capital"
    return "compound" if "-" in word else "word"


def _dictionary_form(word: str, language: str) -> str:
    """How the word stands to its lemma: "répondit" is inflected from one in -re."""
    if not simplemma.is_known(word, language):
        return "unlisted"
    lemma = simplemma.lemmatize(word, language)
    if lemma == word:
        return "lemma"
    return "name" if lemma[0].isupper() else f"from -{lemma[-2:]}"
