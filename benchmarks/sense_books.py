"""The sense paper's tables on Verne and SemEval-2013, and its outlook."""

from collections.abc import Mapping
from pathlib import Path

from corpora.formats import plain_text
from corpora.formats.decoding import decode
from corpora.language.sentences import split_sentences
from scripts.sense_data import (
    SEMEVAL_LANGUAGES,
    Aligned,
    SemEval2013,
    dice_of,
    of_language,
    read_gold,
    wordnet_table,
)
from tagging.bundled import load_tagger
from tagging.engine.annotator import Annotator
from tagging.engine.tagger import regrouped, words_in
from wsd.bundled import load_concepts, load_weights
from wsd.engine import experiments, knn, taught
from wsd.engine.dice import Dice
from wsd.engine.inventory import Inventory
from wsd.engine.passage import Line, Passage, Text
from wsd.engine.scorer import Scorer
from wsd.engine.scores import sense_scores

VERNE = {code: f"verne_80days/{code}.txt" for code in ("en", "fr", "it")}
CANDIDE = {code: f"voltaire_candide/{code}.txt" for code in ("fr", "en", "es")}
GAUTIER = {code: f"gautier_espagne/{code}.txt" for code in ("fr", "en")}


def _book(path: Path, language: str, limit: int | None) -> Text:
    paragraphs = plain_text.as_book(decode(path.read_bytes(), path.name, language)).paragraphs
    sentences = [s for p in paragraphs if not p.aside for s in split_sentences(p, language)][:limit]
    tagger = load_tagger(language)
    forms = words_in(Annotator(tagger).split_text([s.text for s in sentences], language)[1])
    lines, chapter = [], 0
    analyses = regrouped(tagger.tag(forms).analyses, forms)
    for sentence, own, found in zip(sentences, forms, analyses, strict=True):
        chapter += sentence.heading
        lines.append(Line(own, [a.lemma for a in found], [a.tag for a in found], 0, chapter))
    return Text(language, lines)


def book_passage(data: Path, names: Mapping[str, str], limit: int | None = None) -> Passage:
    texts = [_book(data / "books" / name, code, limit) for code, name in names.items()]
    return Aligned(texts, Inventory([wordnet_table(data)]), "fast").whole


def tables(inventory: Inventory, passage: Passage, dice: Dice, labels: Mapping[int, str]) -> None:
    pairs = list(experiments.pairs_in(inventory, passage, ("en", "fr"), dice))
    for side, language in enumerate(("en", "fr")):
        count, eliminated, settled = experiments.reduction(pairs, side)
        bands = [f"{b.eliminated or 0:.0%} ({b.pairs})" for b in experiments.by_dice(pairs, side)]
        print(
            f"  {language}: {count} pairs, {eliminated:.0%} eliminated, "
            f"{settled / count:.1%} settled"
        )
        print("    by Dice:", ", ".join(bands))
        judged = [p for p in pairs if p.is_settled(side) and p.words[side] in labels]
        if judged:
            right = sum(p.shared[0] in labels[p.words[side]].split(",") for p in judged)
            print(f"    precision {right / len(judged):.0%} of {len(judged)}")


def outlook(data: Path, inventory: Inventory, books: list[Passage]) -> None:
    """Trained on what the translations settled in three books, and tested on text alone."""
    parts = inventory, load_concepts(), load_weights("fast")
    scored = [Scorer(*parts, dice_of(book)).score(book) for book in books]
    for language in SEMEVAL_LANGUAGES:
        examples = taught.joined(
            [
                taught.examples_in(book, own, taught.sure_senses(book, own, language), True)[1]
                for book, own in zip(books, scored, strict=True)
                if own
            ]
        )
        model = taught.teach(examples)
        for name in ("semeval2013", "senseval2", "senseval3")[: 3 if language == "en" else 1]:
            text, labels = read_gold(data, name, language, "fast")
            before, after = (
                {c.word: c.concept for c in Scorer(*parts, None, own).choose(Passage([text]))}
                for own in ({}, {language: model})
            )
            print(
                f"  {name} {language}, {len(examples.cues)} examples:",
                " to ".join(f"{100 * sense_scores(labels, own).f1:.1f}" for own in (before, after)),
            )


def report(data: Path) -> None:
    sets = SemEval2013(data, "fast")
    passage, labels = whole = sets.of(*SEMEVAL_LANGUAGES)
    print("SemEval-2013")
    tables(sets.inventory, passage, sets.dice, labels)
    rows = [
        experiments.compare_contexts(key, examples, "fr", sets.dice, 0)
        for key, examples in knn.by_lemma(
            knn.examples_in(passage, of_language(whole, "en"))
        ).items()
        if experiments.is_testable(examples)
    ]
    print(f"  Table 4, {len(rows)} lemmas:", experiments.pooled(rows))
    books = [book_passage(data, names) for names in (VERNE, CANDIDE, GAUTIER)]
    print("Verne")
    tables(sets.inventory, books[0], dice_of(books[0]), {})
    print("The outlook")
    outlook(data, sets.inventory, books)
