"""Senses, with gold lemmas: all-words sets, lexical samples, and speed."""

import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import nltk
import numpy as np
from nltk.corpus.reader import WordNetCorpusReader
from nltk.wsd import lesk

from benchmarks.running import timed
from benchmarks.sense_books import book_passage
from corpora.alignment.bundled import PROFILES
from corpora.formats.senseval import read_lexical_sample
from scripts.sense_data import (
    SEMEVAL_LANGUAGES,
    Labelled,
    SemEval2013,
    dice_of,
    read_gold,
    with_vectors,
    wordnet_table,
)
from scripts.train_senses import fit_on_semcor, fit_on_semeval, of_documents
from tagging.bundled import load_tagger
from tagging.engine.tagger import regrouped
from wsd.bundled import load_concepts, load_weights
from wsd.engine import experiments, ili, knn, taught
from wsd.engine.inventory import PART_OF_SPEECH, Inventory, Sense, build_table
from wsd.engine.passage import Choice, Line, Passage, Text
from wsd.engine.scorer import Scorer
from wsd.engine.scores import sense_scores

FOLDS = 4
SURE_SHARE = 0.3
SAMPLES = {"hard": "ADJ", "interest": "NOUN", "line": "NOUN", "serve": "VERB"}


def _is_in(fold: int, document: int) -> bool:
    return document % FOLDS == fold


def f1(labels: Mapping[int, str], choices: Iterable[Choice]) -> str:
    return f"{100 * sense_scores(labels, {c.word: c.concept for c in choices}).f1:.1f}"


def first_senses(inventory: Inventory, passage: Passage) -> list[Choice]:
    found = (ili.senses_of(inventory, passage, word) for word in range(len(passage)))
    return [Choice(word, next(iter(own)), 0) for word, own in enumerate(found) if own]


def lesk_choices(
    wordnet: WordNetCorpusReader, passage: Passage, words: Iterable[int]
) -> list[Choice]:
    found = []
    for word in words:
        part, lemma = PART_OF_SPEECH.get(passage.tags[word]), passage.lemmas[word].replace(" ", "_")
        context = [
            passage.forms[at] for at in np.flatnonzero(passage.sentence == passage.sentence[word])
        ]
        if part and (best := lesk(context, lemma, synsets=wordnet.synsets(lemma, part))):
            found.append(Choice(word, f"{best.offset():08d}-{part}", 0))
    return found


class _EnglishOnly(WordNetCorpusReader):  # type: ignore[misc]
    def map_wn(self, version: str = "") -> None:
        """NLTK would load a second wordnet to map this one to."""


def _confidence(labelled: Mapping[int, str], choices: Iterable[Choice]) -> str:
    ambiguous = sorted(
        (c for c in choices if c.word in labelled and c.runner_up), key=lambda c: -c.confidence
    )
    right = np.array([c.concept in labelled[c.word].split(",") for c in ambiguous])
    sure = np.array([c.confidence for c in ambiguous])
    tenths = zip(np.array_split(right, 10), np.array_split(sure, 10), strict=True)
    gap = fmean(abs(a.mean() - b.mean()) for a, b in tenths)
    return f"surest 30%: {right[: int(SURE_SHARE * len(right))].mean():.1%}, calibration {gap:.1%}"


def semeval(data: Path, profile: str) -> None:
    """Cross-validated by document."""
    sets, english = SemEval2013(data, profile), fit_on_semcor(data, profile)
    mixes = list(sets.mixes())
    shown = [m for m in mixes if len(m.passage.texts) != 2]
    found: list[list[Choice]] = [[] for _ in shown]
    for fold in range(FOLDS):
        weights = fit_on_semeval(sets, mixes, english, lambda d, k=fold: d % FOLDS != k)  # type: ignore[misc]
        scorer = Scorer(sets.inventory, load_concepts(), weights, sets.dice)
        for mix, choices in zip(shown, found, strict=True):
            texts = range(len(mix.passage.texts))
            tested = {w for n in texts for w in of_documents(mix, n, partial(_is_in, fold))}
            choices += (each for each in scorer.choose(mix.passage) if each.word in tested)
    for mix, choices in zip(shown, found, strict=True):
        for number, text in enumerate(mix.passage.texts):
            own = of_documents(mix, number, lambda _: True)
            kind = "with translations" if mix.passage.texts[1:] else "alone"
            print(
                f"  SemEval-2013 {text.language} {kind}: {f1(own, choices)};",
                _confidence(own, choices),
            )


def baselines(data: Path, inventory: Inventory) -> None:
    with tempfile.TemporaryDirectory() as folder:
        zipfile.ZipFile(data / "nltk_data/corpora/wordnet.zip").extractall(folder)
        nltk.data.path.append(folder)
        wordnet = _EnglishOnly(f"{folder}/wordnet", None)
        for name in ("semeval2013", "senseval2", "senseval3"):
            text, labels = read_gold(data, name, "en", "fast")
            passage = Passage([text])
            choices, seconds = timed(partial(lesk_choices, wordnet, passage, range(len(passage))))
            print(
                f"{name}: first sense {f1(labels, first_senses(inventory, passage))};",
                f"Lesk {f1(labels, choices)}, {len(passage) / seconds:,.0f} words/s",
            )
    for language in SEMEVAL_LANGUAGES[1:]:
        text, labels = read_gold(data, "semeval2013", language, "fast")
        print(f"{language}: commonest {f1(labels, first_senses(inventory, Passage([text])))}")
    sets = SemEval2013(data, "fast")
    for language in SEMEVAL_LANGUAGES[1:]:
        mix = sets.of("en", language)
        labels, first = of_documents(mix, 0, lambda _: True), first_senses(inventory, mix.passage)
        for similarity in (ili.same_concept, ili.nearness):
            kept = ili.choose(inventory, mix.passage, similarity)
            backed = [*first, *(c._replace(concept=c.concept.split(",")[0]) for c in kept)]
            print(
                f"ili with {language}, {similarity.__name__}, then the first: {f1(labels, backed)}"
            )


def _lexical_sample(data: Path, lemma: str, profile: str) -> Labelled:
    content = zipfile.ZipFile(data / "nltk_data/corpora/senseval.zip").read(f"senseval/{lemma}.pos")
    instances = read_lexical_sample(content.decode("latin-1"), lemma)
    forms = [own.forms for own in instances]
    lines, labels, start = list[Any](), {}, 0
    for own, found in zip(
        instances, regrouped(load_tagger("en").tag(forms).analyses, forms), strict=True
    ):
        lemmas, tags = [each.lemma for each in found], [each.tag for each in found]
        lemmas[own.head], tags[own.head] = lemma, SAMPLES[lemma]
        lines.append(Line(own.forms, lemmas, tags, len(lines), len(lines)))
        labels[start + own.head] = f"{own.senses[0]}-{PART_OF_SPEECH[SAMPLES[lemma]]}"
        start += len(own.forms)
    return Labelled(Passage([with_vectors(Text("en", lines), profile)]), labels)


def lexical_samples(data: Path, profile: str) -> None:
    """Their senses are not WordNet's, so the default knows only what the examples teach it."""
    found = defaultdict(list)
    for lemma in SAMPLES:
        passage, labels = _lexical_sample(data, lemma, profile)
        words = list(labels)
        parts = experiments.split(list(labels.values()), 0)
        training, test = ({words[at]: labels[words[at]] for at in own} for own in parts)
        if profile == "fast":
            model = knn.Classifier([knn.example_at(passage, *each) for each in training.items()])
            found["knn"].append(
                fmean(model.best(knn.example_at(passage, w)) == test[w] for w in test)
            )
        senses = [Sense("en", lemma, concept, 1) for concept in sorted(set(labels.values()))]
        scorer = Scorer(
            Inventory([build_table(senses, {})]), load_concepts(), load_weights(profile)
        )
        scored = scorer.score(passage)
        assert scored
        examples = [taught.examples_in(passage, scored, own)[1] for own in (training, test)]
        found["default"].append(taught.are_right(examples[1], taught.teach(examples[0])).mean())
    for name, scores in found.items():
        print(f"  {name} on {', '.join(SAMPLES)}: {_percentages(scores)}; mean {fmean(scores):.1%}")


def _percentages(shares: Sequence[float]) -> str:
    return ", ".join(f"{share:.1%}" for share in shares)


def speed(data: Path, profile: str) -> None:
    """From words, tags and links to choices, with nothing looked up beforehand."""
    names = {"fr": "gautier_espagne/fr.txt", "en": "gautier_espagne/en.txt"}
    passage = book_passage(data, names, None if profile == "fast" else 400)
    links = passage.links[: len(passage.links) // 2]

    def run() -> None:
        whole = Passage([with_vectors(text, profile) for text in passage.texts], links)
        inventory = Inventory([wordnet_table(data)])
        Scorer(inventory, load_concepts(), load_weights(profile), dice_of(whole)).choose(whole)

    print(f"  Gautier: {len(passage) / timed(run)[1]:,.0f} words/s")


def report(data: Path) -> None:
    inventory = Inventory([wordnet_table(data)])
    baselines(data, inventory)
    for profile in PROFILES:
        print(profile, flush=True)
        semeval(data, profile)
        for name in ("senseval2", "senseval3"):
            text, labels = read_gold(data, name, "en", profile)
            scorer = Scorer(inventory, load_concepts(), load_weights(profile))
            print(f"  {name}: {f1(labels, scorer.choose(Passage([text])))}")
        lexical_samples(data, profile)
        speed(data, profile)
