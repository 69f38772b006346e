"""The word card: what is known of one token's words, why, and what else they could be."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.http import Http404
from django.utils.translation import gettext, ngettext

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
from wsd.inventories import inventory_of
from wsd.layer import word_layers

if TYPE_CHECKING:
    from tagging.engine.analyses import Derivation

MOST_SYNONYMS = 4


@dataclass
class SenseOption:
    concept: str
    gloss: str
    synonyms: list[str]
    shared_with: list[str]  # the linked words that have this concept too
    is_own: bool  # false if only a linked word has it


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
        value = self.senses and self.senses.value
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


def card_for(sentence: Sentence, word_id: int, viewer: User) -> Card:
    """The card of the token that holds the word."""
    token = next((t for t in tokens_of(sentence) if any(w.id == word_id for w in t)), None)
    if not token or not sentence.document.ready:
        raise Http404
    layers = word_layers([sentence], viewer)
    work, language = sentence.document.work, sentence.document.language
    inventory, own_tags = inventory_of(work), current_tags(work.project_id, language)
    words = []
    for word in token:
        tags, xpos, senses = (layers[name].get(word.id) for name in (TAGS, XPOS, SENSES))
        own_tag = own_tags[xpos.value] if xpos else None
        words.append(
            WordCard(
                word.id,
                word.form,
                tags,
                xpos,
                senses,
                _evidence(senses),
                _options(inventory, language, tags, senses),
                own_tag,
                _runners_up(tags),
                [
                    g
                    for g in as_codes(_runners_up(xpos), own_tags)
                    if own_tag and g.tag != own_tag.code
                ],
                _derivations(word.form, tags) if language == "ar" else [],
            )
        )
    live = [tag for pk, tag in own_tags.items() if pk == tag.pk]
    return Card(sentence, sentence.text[token[0].start : token[0].end], words, live)


def _runners_up(annotation: Annotation | None) -> list[Guess]:
    return [Guess(*each) for each in runners_up(annotation.evidence)] if annotation else []


def _derivations(form: str, tags: Annotation | None) -> "list[Derivation]":
    from tagging.engine.analyses import all_derivations

    return all_derivations([form], [tags.value[0] if tags else ""])[0]


def _options(
    inventory: Inventory, language: str, tags: Annotation | None, senses: Annotation | None
) -> list[SenseOption]:
    """The lemma's senses; then those of its translations, as wordnets often lack the right one."""
    tag, lemma = tags.value[:2] if tags else ("", "")
    own = inventory.senses(language, lemma, tag) if tags else {}
    witnesses = senses.evidence[2] if senses and senses.evidence else []
    theirs = {word: inventory.senses(code, word, tag) for code, word, _ in witnesses}
    keys = dict.fromkeys([*own, *(key for found in theirs.values() for key in found)])
    if senses and senses.value:
        keys[senses.value] = None
    options = []
    for key in keys:
        concept = inventory.concept(key)
        synonyms = concept.lemmas.get(language) or concept.lemmas.get("en", []) if concept else []
        options.append(
            SenseOption(
                key,
                concept.gloss if concept else key,
                synonyms[:MOST_SYNONYMS],
                [word for word, found in theirs.items() if key in found],
                key in own,
            )
        )
    return sorted(options, key=lambda option: (not option.is_own, -len(option.shared_with)))


def _evidence(senses: Annotation | None) -> list[str]:
    if not senses or not senses.evidence:
        return []
    total, kept, witnesses = senses.evidence
    lines = []
    for language, lemma, shared in witnesses:
        # The isolates keep an Arabic word from reordering the sentence around it.
        values = {"word": f"\u2068{lemma}\u2069", "language": language, "total": total}
        if not shared:
            line = gettext("“%(word)s” (%(language)s) shares no sense with it.")
        elif shared == total:
            line = ngettext(
                "“%(word)s” (%(language)s) has this sense too.",
                "“%(word)s” (%(language)s) has all of its senses.",
                total,
            )
        else:
            line = gettext("“%(word)s” (%(language)s) rules out %(out)d of %(total)d senses.")
        lines.append(line % {**values, "out": total - shared})
    if total == 1:
        lines.append(gettext("It has only this sense."))
    elif kept == 1:
        lines.append(gettext("The translations leave only this sense."))
    elif kept < total:
        lines.append(
            gettext("This is the commonest of the %(kept)d that are left.") % {"kept": kept}
        )
    else:
        message = gettext("No translation narrows its %(total)d senses. This is the commonest.")
        lines.append(message % {"total": total})
    return lines
