"""SemCor, with its multiword tokens split into words as Carmel would meet them in a book."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import chain
from pathlib import Path
from random import Random
from typing import NamedTuple

from lxml import etree

from tagging.bundled import load_tagger
from tagging.engine.hashing import Floats
from tagging.engine.tagger import regrouped
from wsd.engine.inventory import TAG_OF_PART, Inventory, Senses, Table
from wsd.engine.nltk_packages import english_senses, opened
from wsd.engine.passage import Line, Passage, Text


class SensedWord(NamedTuple):
    form: str
    lemma: str
    tag: str
    concept: str = ""
    phrase: str = ""  # the lemma of the multiword whose concept this word carries


Sentences = list[list[SensedWord]]


@cache
def read_semcor(corpora: Path) -> list[Sentences]:
    """Its documents. Words that it does not label get the bundled tagger's tags and lemmas."""
    senses = english_senses(opened(corpora / "wordnet.zip", "wordnet"))
    concepts = {key: concept for key, _, concept, _, _ in senses}
    root, tagger, documents = opened(corpora / "semcor.zip", "semcor"), load_tagger("en"), []
    for part in ("brown1", "brown2", "brownv"):
        for file in sorted((root / part / "tagfiles").iterdir(), key=lambda each: each.name):
            tree = etree.fromstring(file.read_bytes(), etree.XMLParser(recover=True))
            given = [[w for token in s for w in _words(token, concepts)] for s in tree.iter("s")]
            found = tagger.tag([[word.form for word in own] for own in given]).analyses
            documents.append(
                [
                    [
                        word._replace(lemma=word.lemma or guess.lemma, tag=word.tag or guess.tag)
                        for word, guess in zip(own, guesses, strict=True)
                    ]
                    for own, guesses in zip(given, regrouped(found, given), strict=True)
                ]
            )
    return documents


def _words(token: etree._Element, concepts: dict[str, str]) -> Iterator[SensedWord]:
    forms = (token.text or "").replace("``", '"').replace("''", '"').replace("_", " ").split()
    lemma, sense = token.get("lemma", ""), token.get("lexsn", "").partition(";")[0]
    # A name is labelled as "person" or "group", which are no senses of its own.
    concept = "" if token.get("pn") else concepts.get(f"{lemma}%{sense}", "")
    parts = lemma.split("_")
    head = len(forms) - 1 if concept.endswith("n") else 0
    for place, form in enumerate(forms):
        if concept and place == head and len(parts) == len(forms):
            phrase = " ".join(parts) if parts[1:] else ""
            is_sure = not phrase or concept[-1] in "nv"
            tag = TAG_OF_PART[concept[-1]] if is_sure else ""
            yield SensedWord(form, "" if phrase else lemma, tag, concept, phrase)
        else:
            yield SensedWord(form, "", "")


def is_held_out(document: int) -> bool:
    """The scorer's weights are fitted on these. The last 166 documents label only verbs."""
    return document % 8 == 0 and document < 186


def passage_of(document: Sentences, vectors: Floats | None = None) -> Passage:
    columns = (list(zip(*own, strict=True)) for own in document if own)
    lines = [Line(forms, lemmas, tags) for forms, lemmas, tags, *_ in columns]
    return Passage([Text("en", lines, vectors)])


def labels_of(document: Sentences) -> dict[int, str]:
    return {at: word.concept for at, word in enumerate(chain(*document)) if word.concept}


class WithoutDocument(Inventory):
    """WordNet's sense counts come from SemCor. Here they are as if it lacked one document."""

    def __init__(self, table: Table, document: Sentences) -> None:
        super().__init__([table])
        self._own = Counter((w.phrase or w.lemma, w.concept) for w in chain(*document))
        self._random = Random(0)

    def _senses(self, language: str, lemma: str, tag: str | None = None) -> Senses:
        senses = super()._senses(language, lemma, tag)
        for rank, (concept, weight) in enumerate(senses.items(), 1):
            if seen := self._own.get((lemma, concept)):
                # A sense's number also comes from its count.
                unseen = 1 / self._random.randint(rank, len(senses))
                senses[concept] = weight - seen if weight - seen > 1 else unseen
        return senses
