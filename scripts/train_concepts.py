"""Rebuild the bundled table of concepts from WordNet and SemCor. Then run train_senses."""

import argparse
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from corpora.language.encoder import SENSE_LAYERS
from corpora.language.encoder.conversion import convert
from corpora.language.encoder.model import Encoder
from corpora.language.tokens import token_spans
from scripts import meanings, semcor
from scripts.data import add_data_argument
from scripts.semcor import SensedWord, Sentences
from tagging.bundled import load_tagger
from tagging.engine.hashing import Floats, hashes, starts_of
from tagging.engine.tagger import regrouped
from wsd.bundled import CONCEPTS_PATH
from wsd.engine import cues
from wsd.engine.concepts import code_of, contexts, unit
from wsd.engine.inventory import TAG_OF_PART, Inventory, Table, build_table
from wsd.engine.nltk_packages import (
    Synset,
    english_senses,
    find_packages,
    opened,
    read_wordnets,
    synsets,
)
from wsd.engine.taught import joined

ALL_LAYERS = 12  # a gloss is a sentence, for which the encoder's top layer was trained
TOPIC_DIMENSIONS = 80
# Steps per standard deviation. Deflate then stores a value in some three bits.
TOPIC_STEPS, MEANING_STEPS = 1.7, 3.0
PRIOR_WEIGHT = 0.75
CUE_EPOCHS, LEAST_CUE, CUE_STEP = 3, 0.16, 0.02


def encode_glosses(encoder: Encoder, entries: Sequence[Synset]) -> Floats:
    """(concepts, 2, width): the mean over its words and gloss, and its first word there."""
    parts = []
    for start in range(0, len(entries), 4000):
        texts = [
            [
                *(own.words[0], *(each for word in own.words[1:3] for each in (",", word)), ":"),
                *own.gloss.split()[:40],
            ]
            for own in entries[start : start + 4000]
        ]
        vectors, starts = encoder.encode(texts), starts_of(texts)
        means = np.add.reduceat(vectors, starts[:-1]) / np.diff(starts)[:, None].astype(np.float32)
        parts.append(np.stack([means, vectors[starts[:-1]]], axis=1))
    return np.concatenate(parts)


def example_sentences(wordnet: Mapping[str, Synset]) -> Iterator[list[SensedWord]]:
    """WordNet's own examples, which cover senses that SemCor lacks."""
    texts = [(key, text) for key, own in wordnet.items() for text in own.examples if text.strip()]
    forms = [[text[a:b] for a, b in token_spans(text, "en")] for _, text in texts]
    tagged = regrouped(load_tagger("en").tag(forms).analyses, forms)
    for (key, _), own, analyses in zip(texts, forms, tagged, strict=True):
        words = [SensedWord(f, a.lemma, a.tag) for f, a in zip(own, analyses, strict=True)]
        wanted = {word.lower() for word in wordnet[key].words}
        for place, word in enumerate(words):
            if found := [
                each for each in (word.lemma.lower(), word.form.lower()) if each in wanted
            ]:
                words[place] = SensedWord(word.form, found[0], TAG_OF_PART[key[-1]], key)
                yield words
                break


def _neighbours(wordnet: Mapping[str, Synset], rows: Mapping[str, int]) -> sparse.csr_array:
    """Averages over a concept's neighbours, of which hubs count for less."""
    pairs = [(rows[a], rows[b]) for a, own in wordnet.items() for s, b in own.pointers if s != "!"]
    edges = sparse.csr_array((np.ones(len(pairs)), np.array(pairs).T), (len(rows),) * 2)
    edges = ((edges + edges.T) > 0).astype(float)
    edges = edges @ sparse.diags_array((edges.sum(axis=0) + 1) ** -0.5)
    return (sparse.diags_array(1 / (edges.sum(axis=1) + 1e-6)) @ edges).astype(np.float32)


def _principal(vectors: Floats, dimensions: int) -> Floats:
    """Half whitened."""
    centred = vectors - vectors.mean(axis=0)
    variances, axes = np.linalg.eigh(centred.T @ centred / len(centred))
    return np.asarray(centred @ axes[:, -dimensions:] / variances[-dimensions:] ** 0.25, np.float32)


def _examples(
    document: Sentences, inventory: Inventory, vectors: Floats, centre: Floats, prior: float
) -> tuple[cues.Examples, list[str]]:
    passage = semcor.passage_of(document)
    words, sizes, keys, offsets, is_right = (list[Any]() for _ in range(5))
    for place, word in enumerate(chain(*document)):
        if word.concept:
            senses = inventory.senses(
                "en", word.phrase or word.lemma, TAG_OF_PART[word.concept[-1]]
            )
            if len(senses) > 1 and word.concept in senses:
                words.append(place)
                sizes.append(len(senses))
                keys += senses
                offsets += senses.values()
                is_right += [key == word.concept for key in senses]
    places = np.array(words)
    return cues.Examples(
        cues.cues_of(passage, places),
        np.append(0, np.cumsum(sizes)),
        hashes(keys)[:, None],
        (prior * np.log(offsets)).astype(np.float32),
        np.array(is_right),
        contexts(vectors, passage.sentence, places, centre),
        np.zeros(len(keys), np.int64),
    ), keys


def _rounded(vectors: Floats, steps: float) -> tuple[Any, Floats]:
    scales = vectors.std(axis=1) / steps
    return np.round(vectors / scales[:, None]).astype(np.int8), scales


def build(
    corpora: Path,
    table: Table,
    glosses: Floats,
    documents: Sequence[tuple[Sentences, Floats]],
) -> dict[str, Any]:
    """The documents are SemCor's, and last WordNet's examples."""
    root = opened(corpora / "wordnet.zip", "wordnet")
    wordnet = dict(synsets(root))
    rows = {key: row for row, key in enumerate(wordnet)}
    centre = np.mean([own.mean(axis=0) for _, own in documents[:-1]], axis=0)
    parts = [
        _examples(own, semcor.WithoutDocument(table, own), vectors, centre, PRIOR_WEIGHT)
        for number, (own, vectors) in enumerate(documents[:-1])
        if not semcor.is_held_out(number)
    ]
    parts.append(_examples(documents[-1][0], Inventory([table]), documents[-1][1], centre, 0))
    examples = joined([own for own, _ in parts])
    concepts = np.array([rows[key] for _, keys in parts for key in keys])

    kinds = np.array([own.kind + 1 for own in wordnet.values()])
    by_kind = examples._replace(
        owners=np.column_stack([examples.owners, kinds[concepts]]),
        vectors=examples.vectors[:, :0].copy(),
    )
    learnt, _ = cues.learn(by_kind, CUE_EPOCHS, LEAST_CUE)

    whole, word = (unit(glosses[:, k] - glosses[:, k].mean(axis=0)) for k in range(2))
    around = _neighbours(wordnet, rows)
    inputs = np.hstack(
        [whole, word / 2, around @ whole, np.eye(kinds.max() + 1, dtype="f4")[kinds] / 2]
    )
    inputs = _principal(inputs, whole.shape[1])
    vectors, projection = meanings.train(
        meanings.Labelled(
            examples.vectors, examples.bounds, concepts, examples.offsets, examples.is_right
        ),
        inputs / np.float32(inputs.std() * inputs.shape[1] ** 0.5),
        np.array([rows[(own.hypernyms or [key])[0]] for key, own in wordnet.items()]),
    )
    for part in TAG_OF_PART:
        is_own = np.array([key.endswith(part) for key in wordnet])
        whole[is_own] -= whole[is_own].mean(axis=0)
    topics = _principal(whole + around @ (whole + around @ whole), TOPIC_DIMENSIONS)

    counts = Counter[str]()
    for _, _, concept, _, count in english_senses(root):
        counts[concept] += count
    # The held-out documents must be as new to the counts as a book is.
    for number, (own, _) in enumerate(documents[:-1]):
        counts.subtract(semcor.labels_of(own).values() if semcor.is_held_out(number) else ())
    rounded, scales = _rounded(vectors, MEANING_STEPS)
    columns = {
        "steps": np.diff([0, *map(code_of, wordnet)]),
        "frequencies": np.array([max(counts[key], 0) for key in wordnet], np.uint16),
        "kinds": kinds.astype(np.uint8),
        "topics": _rounded(topics, TOPIC_STEPS)[0],
        "meanings": rounded,
        "meaning_scales": scales.astype(np.float16),
    }
    return {
        **{name: np.concatenate([0 * own[:1], own]) for name, own in columns.items()},
        **{name: own.astype(np.float16) for name, own in projection.items()},
        "centre": centre,
        "cue_steps": np.diff(learnt.keys, prepend=np.uint32(0)),
        "cue_weights": np.round(learnt.weights / CUE_STEP).clip(-127, 127).astype(np.int8),
        "cue_scale": CUE_STEP,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_argument(parser)
    parser.add_argument("checkpoint", type=Path, help="a folder with the encoder's files")
    options = parser.parse_args()
    corpora = options.data / "nltk_data/corpora"
    wordnet = dict(synsets(opened(corpora / "wordnet.zip", "wordnet")))
    with tempfile.TemporaryDirectory() as folder:
        convert(options.checkpoint, Path(folder), (SENSE_LAYERS, ALL_LAYERS))
        glosses = encode_glosses(Encoder(Path(folder), ALL_LAYERS), list(wordnet.values()))
        encoder = Encoder(Path(folder), SENSE_LAYERS)
        documents = [
            (own, encoder.encode([[word.form for word in sentence] for sentence in own]))
            for own in (*semcor.read_semcor(corpora), list(example_sentences(wordnet)))
        ]
    table = build_table(*read_wordnets(find_packages([corpora])))
    np.savez_compressed(CONCEPTS_PATH, **build(corpora, table, glosses, documents))


if __name__ == "__main__":
    main()
