"""Rebuild the bundled weights of the sense scorer."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from corpora.alignment.bundled import PROFILES
from scripts import semcor
from scripts.data import data_folder
from scripts.sense_data import Labelled, SemEval2013, with_vectors, wordnet_table
from tagging.engine.hashing import Floats, Integers
from wsd.bundled import WEIGHTS_PATH, load_concepts
from wsd.engine.passage import Passage
from wsd.engine.scorer import ENGLISH, NONE, OTHERS, Scored, Scorer

Named = dict[str, float]
Fitted = dict[str, Named]

ALONE, TRANSLATED, CHAPTER = range(3)
# How strongly weights are held to where they start, in words' worth of evidence.
DECAY = 3.0


class Sample(NamedTuple):
    """The labelled words' lines of one stage."""

    features: Mapping[str, Floats]
    offsets: Floats
    is_right: "np.typing.NDArray[np.bool_]"
    sizes: Integers


def sample_of(scored: Scored, stage: int, labels: Mapping[int, str]) -> Sample:
    """In the stage that can say "none of these", each word gets one more line for that."""
    lines, features, offsets, _ = scored.stages[stage]
    pairs = zip(lines.words.tolist(), lines.concepts.tolist(), strict=True)
    is_right = np.array([w in labels and scored.keys[c] in labels[w].split(",") for w, c in pairs])
    is_found = lines.totals(is_right) > 0
    is_used = np.isin(lines.words, list(labels)) if stage == TRANSLATED else is_found
    sizes = lines.sizes[is_used[lines.bounds[:-1]]]
    kept = {name: values[is_used] for name, values in features.items()}
    if stage != TRANSLATED:
        return Sample(kept, offsets[is_used], is_right[is_used], sizes)
    ends = sizes.cumsum()
    kept[NONE] = np.zeros(is_used.sum(), np.float32)
    return Sample(
        {name: np.insert(values, ends, name == NONE) for name, values in kept.items()},
        np.insert(offsets[is_used], ends, 0),
        np.insert(is_right[is_used], ends, ~is_found[is_used][ends - 1]),
        sizes + 1,
    )


def fit(samples: Sequence[Sample], start: Named, decay: float = DECAY) -> Named:
    names = list(dict.fromkeys(name for each in samples for name in each.features))
    table = np.concatenate(
        [np.column_stack([s.features.get(n, 0 * s.offsets) for n in names]) for s in samples]
    ).astype(float)
    offsets, is_right, sizes = (np.concatenate([each[k] for each in samples]) for k in (1, 2, 3))
    firsts, centre = sizes.cumsum() - sizes, np.array([start.get(name, 0) for name in names])

    def objective(weights: Floats) -> tuple[float, Floats]:
        scores = table @ weights + offsets
        odds = np.exp(scores - np.maximum.reduceat(scores, firsts).repeat(sizes)) + 1e-30
        whole, right = (np.add.reduceat(own, firsts) for own in (odds, odds * is_right))
        slopes = odds / whole.repeat(sizes) - odds * is_right / right.repeat(sizes)
        away = weights - centre
        return np.log(whole / right).sum() + decay * away @ away / 2, slopes @ table + decay * away

    found = minimize(objective, centre, jac=True, method="L-BFGS-B").x
    return start | dict(zip(names, found.round(3).tolist(), strict=True))


def fit_on_semcor(data: Path, profile: str) -> Named:
    """What an English text says by itself."""
    documents = semcor.read_semcor(data / "nltk_data/corpora")
    held = [own for number, own in enumerate(documents) if semcor.is_held_out(number)]
    passages = [Passage([with_vectors(semcor.passage_of(own).texts[0], profile)]) for own in held]
    weights: Named = {NONE: -np.inf}
    for stage in (ALONE, CHAPTER):
        samples = []
        for document, passage in zip(held, passages, strict=True):
            inventory = semcor.WithoutDocument(wordnet_table(data), document)
            scorer = Scorer(inventory, load_concepts(), {ENGLISH: weights, OTHERS: weights})
            if scored := scorer.score(passage):
                samples.append(sample_of(scored, stage, semcor.labels_of(document)))
        weights = fit(samples, weights)
    return weights | {NONE: -5.0}


def fit_on_semeval(
    semeval: SemEval2013, mixes: Iterable[Labelled], english: Named, is_used: Callable[[int], bool]
) -> Fitted:
    """What needs translations, and the other languages' weights. `is_used` chooses documents."""
    weights = {ENGLISH: english, OTHERS: english | {NONE: -1.5}}
    for stage in (ALONE, TRANSLATED, CHAPTER):
        scorer = Scorer(semeval.inventory, load_concepts(), weights, semeval.dice)
        samples: dict[str, list[Sample]] = {ENGLISH: [], OTHERS: []}
        for passage, labels in mixes:
            if stage == ALONE and len(passage.texts) > 1:
                continue
            scored = scorer.score(passage)
            for number, text in enumerate(passage.texts if scored else ()):
                own = of_documents(Labelled(passage, labels), number, is_used)
                kind = ENGLISH if text.language == "en" else OTHERS
                if scored and (kind == OTHERS or stage == TRANSLATED):
                    samples[kind].append(sample_of(scored, stage, own))
        # The mixes repeat the same words.
        weights = weights | {
            kind: fit(own, weights[kind], DECAY * (1 if stage == ALONE else 3))
            for kind, own in samples.items()
            if own
        }
    return weights


def of_documents(labelled: Labelled, text: int, is_used: Callable[[int], bool]) -> dict[int, str]:
    passage = labelled.passage
    documents = [line.chapter for own in passage.texts for line in own.sentences]
    return {
        word: concept
        for word, concept in labelled.labels.items()
        if passage.text[word] == text and is_used(documents[passage.sentence[word]])
    }


def main() -> None:
    data, fitted = data_folder(__doc__), {}
    for profile in PROFILES:
        semeval = SemEval2013(data, profile)
        english = fit_on_semcor(data, profile)
        fitted[profile] = fit_on_semeval(semeval, list(semeval.mixes()), english, lambda _: True)
    WEIGHTS_PATH.write_text(json.dumps(fitted, indent=1) + "\n")


if __name__ == "__main__":
    main()
