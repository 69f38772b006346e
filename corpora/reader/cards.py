"""The word card: what is known of one token's words, why, and what else they could be."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from django.http import Http404

from corpora.language.values import Word
from corpora.projects.models import User
from corpora.review.resolution import Annotation
from corpora.texts.models import Sentence
from corpora.texts.outputs import SENSES, TAGS, XPOS
from corpora.texts.words import tokens_of
from tagging.layer import runners_up
from tagging.models import Tag
from tagging.tag_sets import current_tags
from tagging.trying import Guess, as_codes
from wsd.engine.inventory import Inventory
from wsd.evidence import (
    Explanation,
    SenseOption,
    Surroundings,
    explain,
    phrases_in,
    surroundings_of,
)
from wsd.inventories import inventory_of
from wsd.layer import word_layers

if TYPE_CHECKING:
    from tagging.engine.analyses import Derivation


@dataclass
class WordCard:
    id: int
    form: str
    tags: Annotation | None
    xpos: Annotation | None
    senses: Annotation | None
    evidence: list[str]
    options: list[SenseOption]
    own_tag: Tag | None
    runners_up: list[Guess]
    xpos_runners_up: list[Guess]
    derivations: "list[Derivation]"

    @property
    def chosen(self) -> SenseOption | None:
        value = self.senses and self.senses.value.partition(",")[0]
        return next((option for option in self.options if option.concept == value), None)


@dataclass
class Card:
    sentence: Sentence
    written: str
    words: list[WordCard]
    own_tags: list[Tag]

    @property
    def is_decided(self) -> bool:
        return any(
            each and each.by_people for w in self.words for each in (w.tags, w.xpos, w.senses)
        )


class Cards:
    """Of one sentence."""

    def __init__(self, sentence: Sentence, viewer: User) -> None:
        self.sentence, self._viewer = sentence, viewer
        self.layers = word_layers([sentence], viewer)
        self.own_tags = current_tags(sentence.document.work.project_id, sentence.document.language)

    @property
    def live_tags(self) -> list[Tag]:
        return [tag for number, tag in self.own_tags.items() if number == tag.number]

    @cached_property
    def surroundings(self) -> Surroundings:
        return surroundings_of(self.sentence, self._viewer)

    @cached_property
    def _inventory(self) -> Inventory:
        return inventory_of(self.sentence.document.work)

    @cached_property
    def _phrases(self) -> dict[int, str]:
        return phrases_in(self._inventory, self.sentence, self.layers[TAGS])

    def explanation(self, word: Word) -> Explanation:
        tags, sense = (self.layers[name].get(word.id) for name in (TAGS, SENSES))
        tag, lemma = tags.value[:2] if tags else ("", "")
        lemmas = [own for own in (self._phrases.get(word.id), lemma) if own]
        witnesses = self.surroundings.witnesses.get(word.id, [])
        return explain(
            self._inventory, self.sentence.document.language, lemmas, tag, sense, witnesses
        )

    def of(self, word: Word, with_senses: bool = True) -> WordCard:
        tags, xpos, senses = (self.layers[name].get(word.id) for name in (TAGS, XPOS, SENSES))
        own_tag = self.own_tags[xpos.value] if xpos else None
        others = as_codes(_runners_up(xpos), self.own_tags)
        return WordCard(
            word.id,
            word.form,
            tags,
            xpos,
            senses,
            *(self.explanation(word) if with_senses else Explanation([], [])),
            own_tag,
            _runners_up(tags),
            [each for each in others if own_tag and each.tag != own_tag.code],
            _derivations(word.form, tags) if self.sentence.document.language == "ar" else [],
        )


def card_for(sentence: Sentence, word_id: int, viewer: User) -> Card:
    """The card of the token that holds the word."""
    token = next((t for t in tokens_of(sentence) if any(w.id == word_id for w in t)), None)
    if not token or not sentence.document.ready:
        raise Http404
    cards, written = Cards(sentence, viewer), sentence.text[token[0].start : token[0].end]
    return Card(sentence, written, list(map(cards.of, token)), cards.live_tags)


def _runners_up(annotation: Annotation | None) -> list[Guess]:
    return [Guess(*each) for each in runners_up(annotation.evidence)] if annotation else []


def _derivations(form: str, tags: Annotation | None) -> "list[Derivation]":
    from tagging.engine.analyses import all_derivations

    return all_derivations([form], [tags.value[0] if tags else ""])[0]
