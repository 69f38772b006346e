"""SemEval-2013 English, gold lemmas: the commonest sense, and `ili` through each translation."""

from itertools import chain, pairwise
from pathlib import Path
from typing import Any

import conllu

from corpora.alignment.bundled import load_bead_model
from corpora.alignment.engine.bead_features import SentenceToAlign
from corpora.alignment.engine.bitext import Bitext
from corpora.alignment.engine.cells import TextToLink
from corpora.alignment.engine.linking import link_words
from corpora.alignment.engine.sentences import align_sentences
from wsd.engine.ili import Witness, choose_sense
from wsd.engine.inventory import Inventory, build_table
from wsd.engine.nltk_packages import find_packages, read_wordnets

TRANSLATIONS = ("fr", "es", "it")


def report(data: Path) -> None:
    inventory = Inventory([build_table(*read_wordnets(find_packages([data / "nltk_data"])))])
    texts = {
        language: conllu.parse((data / f"senses/semeval2013.{language}.conllu").read_text("utf-8"))
        for language in ("en", *TRANSLATIONS)
    }
    words = list(chain.from_iterable(texts["en"]))
    witnesses = {language: _witnesses(texts, language, inventory) for language in TRANSLATIONS}
    for languages in ((), *zip(TRANSLATIONS), TRANSLATIONS):
        right = answered = total = 0
        for position, word in enumerate(words):
            if gold := (word["misc"] or {}).get("Synset"):
                total += 1
                if senses := inventory.senses("en", word["lemma"], word["upos"]):
                    linked = [
                        w for code in languages for at, w in witnesses[code] if at == position
                    ]
                    answered += 1
                    right += choose_sense("en", senses, linked).concept in gold.split(",")
        print(
            f"F1 with {'+'.join(languages) or 'no translation'}:",
            f"{200 * right / (answered + total):.1f}",
        )


def _witnesses(
    texts: dict[str, Any], language: str, inventory: Inventory
) -> list[tuple[int, Witness]]:
    """Each link, as the English word's position and the other word."""
    pair = ("en", language)
    first, second = ((lambda lemma, code=code: inventory.senses(code, lemma)) for code in pair)
    source, target = (
        [SentenceToAlign(s.metadata["text"], [word["lemma"] for word in s]) for s in texts[code]]
        for code in pair
    )
    cuts = align_sentences(
        Bitext(source, target, (first, second)), load_bead_model("fast")
    ).cuts.T.tolist()

    def beads(side: int, column: str) -> list[list[str]]:
        sentences = texts[pair[side]]
        return [
            [word[column] for s in sentences[a:b] for word in s] for a, b in pairwise(cuts[side])
        ]

    links = link_words(
        TextToLink(beads(0, "lemma"), beads(0, "upos"), first),
        TextToLink(beads(1, "lemma"), beads(1, "upos"), second),
    )
    others = list(chain.from_iterable(texts[language]))
    return [
        (
            i,
            Witness(
                TRANSLATIONS.index(language),
                language,
                lemma,
                inventory.senses(language, lemma, tag),
            ),
        )
        for i, j in zip(links.source.tolist(), links.target.tolist(), strict=True)
        for lemma, tag in [(others[j]["lemma"], others[j]["upos"])]
    ]
