"""Why a word has its sense, and what else it could have."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.translation import gettext, gettext_noop

from corpora.alignment.parallel import Row, aligned_documents, links_in, row_around
from corpora.projects.models import User
from corpora.review.resolution import Annotation, resolve
from corpora.texts.models import Document, Sentence
from corpora.texts.outputs import SENSES, TAGS
from wsd.engine.inventory import Inventory
from wsd.engine.passage import Line, Passage, Text

MOST_SYNONYMS = 4


class Witness(NamedTuple):
    """A linked word."""

    document: Document
    word: int
    lemma: str
    tag: str
    settled: str  # the concept that people gave it


class Surroundings(NamedTuple):
    documents: list[Document]
    row: Row
    witnesses: dict[int, list[Witness]]  # by word id


def surroundings_of(sentence: Sentence, viewer: User | None) -> Surroundings:
    own, documents = sentence.document, aligned_documents(sentence.document.work)
    if own not in documents or not documents[1:]:
        return Surroundings([own], [[sentence]], {})
    row, known = row_around(sentence, documents), {}
    for document, cell in zip(documents, row, strict=True):
        if document != own:
            senses = resolve(cell, SENSES, viewer, with_machine=False)
            for word, tag in resolve(cell, TAGS, viewer).items():
                settled = senses[word].value if word in senses and senses[word].by_people else ""
                known[document.pk, word] = Witness(
                    document, word, tag.value[1], tag.value[0], settled
                )
    links = links_in(documents, [row], viewer, only=own)
    witnesses = {
        word[0]: [known[key] for key in links.get((own.pk, word[0]), ()) if key in known]
        for word in sentence.packed_words
    }
    return Surroundings(documents, row, witnesses)


@dataclass
class SenseOption:
    concept: str
    gloss: str
    synonyms: list[str]
    shared_with: list[str]  # the linked words that have this concept too
    settled_on: list[str]  # those to which people gave it
    is_own: bool  # false if only a linked word has it


class Explanation(NamedTuple):
    evidence: list[str]
    options: list[SenseOption]


def phrases_in(
    inventory: Inventory, sentence: Sentence, tags: dict[int, Annotation]
) -> dict[int, str]:
    """Multiword lemmas, by the id of the word that carries their sense."""
    from wsd.engine.candidates import Lexicon

    words = sentence.words
    values = [tags[word.id].value if word.id in tags else ("", word.form) for word in words]
    line = Line([word.form for word in words], [v[1] for v in values], [v[0] for v in values])
    found = Lexicon(inventory).phrases_in(Passage([Text(sentence.document.language, [line])]))
    return {words[place].id: phrase for place, phrase in found}


def explain(
    inventory: Inventory,
    language: str,
    lemmas: Sequence[str],
    tag: str,
    sense: Annotation | None,
    witnesses: Sequence[Witness],
) -> Explanation:
    """`lemmas` are the word's own, and any multiword's. Wordnets often lack the right sense, so
    the translations' are offered too."""
    own = [key for lemma in lemmas for key in inventory.senses(language, lemma, tag)] if tag else []
    theirs = [
        (w, inventory.senses(w.document.language, w.lemma, w.tag))
        for w in witnesses
        if w.tag == tag
    ]
    chosen = [*sense.value.split(","), sense.evidence or ""] if sense else []
    settled = [key for witness in witnesses for key in witness.settled.split(",")]
    first = list(dict.fromkeys(filter(None, [*chosen[:1], *settled, *chosen[1:]])))
    options = []
    for key in dict.fromkeys([*first, *own, *(key for _, found in theirs for key in found)]):
        concept = inventory.concept(key)
        synonyms = concept.lemmas.get(language) or concept.lemmas.get("en", []) if concept else []
        options.append(
            SenseOption(
                key,
                concept.gloss if concept and concept.gloss else key,
                synonyms[:MOST_SYNONYMS],
                [witness.lemma for witness, found in theirs if key in found],
                [witness.lemma for witness in witnesses if key in witness.settled.split(",")],
                key in own,
            )
        )
    options[len(first) :] = sorted(
        options[len(first) :], key=lambda o: (not o.is_own, -len(o.shared_with))
    )
    lines = [
        _ruling(witness, len(set(own)), len(found.keys() & own))
        for witness, found in theirs
        if found
    ]
    lines += (_line(_SETTLED, witness) for witness in witnesses if witness.settled)
    if len(own) == 1:
        lines.append(gettext("It has only this sense."))
    elif own and not any(0 < len(found.keys() & own) < len(own) for _, found in theirs):
        message = gettext("No translation narrows its %(total)d senses, so the context decides.")
        lines.append(message % {"total": len(own)})
    return Explanation(lines if own or options else [], options)


_SETTLED = gettext_noop("People have settled the sense of “%(word)s” (%(language)s).")


def _line(message: str, witness: Witness, **values: int) -> str:
    # The isolates keep an Arabic word from reordering the sentence around it.
    word = f"\u2068{witness.lemma}\u2069"
    return gettext(message) % {"word": word, "language": witness.document.language, **values}


def _ruling(witness: Witness, total: int, shared: int) -> str:
    if not shared:
        return _line(gettext_noop("“%(word)s” (%(language)s) shares no sense with it."), witness)
    if shared == total:
        return _line(gettext_noop("“%(word)s” (%(language)s) rules out no sense."), witness)
    message = gettext_noop("“%(word)s” (%(language)s) rules out %(out)d of %(total)d senses.")
    return _line(message, witness, out=total - shared, total=total)
