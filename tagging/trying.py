"""Tags a sentence that someone typed, and tells a word's choices as the pages show them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from corpora.language.errors import Conflict, TooLarge, gettext_noop
from corpora.language.folding import one_line
from tagging.in_use import Taggers
from tagging.models import Tag

if TYPE_CHECKING:
    from tagging.engine.analyses import Derivation

LONGEST_TEXT = 2000


class Guess(NamedTuple):
    tag: str
    probability: float


@dataclass
class TriedWord:
    token: str
    form: str
    lemma: str = ""
    root: str = ""
    pattern: str = ""
    tags: list[Guess] = field(default_factory=list)  # the best first, then the runners-up
    xpos: list[Guess] = field(default_factory=list)
    derivations: "list[Derivation]" = field(default_factory=list)


def as_codes(guesses: list[Guess], tags: Mapping[int, Tag]) -> list[Guess]:
    """Guesses at tags that have since been merged count together."""
    shares: dict[str, float] = {}
    for pk, probability in guesses:
        code = tags[int(pk)].code
        shares[code] = round(shares.get(code, 0) + probability, 3)
    return [Guess(*each) for each in shares.items()]


def try_text(taggers: Taggers, text: str) -> list[TriedWord]:
    from tagging.engine.analyses import all_derivations
    from tagging.engine.tagger import words_in

    if len(text) > LONGEST_TEXT:
        raise TooLarge(gettext_noop("Type at most %(limit)d characters."), limit=LONGEST_TEXT)
    if not taggers.names:
        raise Conflict(gettext_noop("This language has no tagger yet. Train one first."))
    text = one_line(text)
    (spans,), splits = taggers.annotator.split_text([text], taggers.language)
    words = [
        TriedWord(text[start:end], form)
        for (start, end), forms in zip(spans, splits[0], strict=True)
        for form in forms
    ]
    if not words:
        return []
    universal, own = taggers.annotator.tag(words_in(splits))
    for found in filter(None, (universal, own)):
        columns = words, found.analyses, found.confidences, found.runners_up
        for word, analysis, sure, others in zip(*columns, strict=True):
            guesses = [Guess(analysis.tag, round(sure, 3)), *(Guess(*each) for each in others)]
            if found is own:
                word.xpos = as_codes(guesses, taggers.tags)
            else:
                word.tags, (_, word.lemma, word.root, word.pattern) = guesses, analysis
    if taggers.language == "ar" and universal:
        derived = all_derivations([word.form for word in words], universal.tags)
        for word, derivations in zip(words, derived, strict=True):
            word.derivations = derivations
    return words
