"""Other taggers. Each function trains one, and returns a function that tags sentences of words."""

import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain
from pathlib import Path

import pycrfsuite
from nltk.tag import AffixTagger, DefaultTagger, TnT
from ufal import udpipe

from corpora.language.values import TaggedWord

Tagged = Sequence[Sequence[TaggedWord]]
Tag = Callable[[Sequence[Sequence[str]]], list[str]]


def _affix_features(words: Sequence[str]) -> list[list[str]]:
    padded = ["", "", *map(str.lower, words), "", ""]
    return [
        [
            f"w={word}",
            f"shape={written[0].isupper()} {written.isdigit()} {'-' in word}",
            *(f"p{n}={word[:n]}" for n in range(1, 5)),
            *(f"s{n}={word[-n:]}" for n in range(1, 5)),
            *(f"w{offset}={padded[t + 2 + offset]}" for offset in (-2, -1, 1, 2)),
            *(f"s2{offset}={padded[t + 2 + offset][-2:]}" for offset in (-1, 1)),
        ]
        for t, (written, word) in enumerate(zip(words, padded[2:], strict=False))
    ]


def crfsuite(sentences: Tagged) -> Tag:
    trainer = pycrfsuite.Trainer(
        params={"c1": 0.1, "c2": 0.01, "max_iterations": 100}, verbose=False
    )
    for sentence in sentences:
        trainer.append(_affix_features([w.form for w in sentence]), [w.tag for w in sentence])
    tagger = pycrfsuite.Tagger()
    with tempfile.TemporaryDirectory() as folder:
        trainer.train(str(Path(folder, "model")))
        tagger.open(str(Path(folder, "model")))
    return lambda texts: [tag for words in texts for tag in tagger.tag(_affix_features(words))]


def tnt(sentences: Tagged) -> Tag:
    pairs = [[(word.form, word.tag) for word in sentence] for sentence in sentences]
    commonest = DefaultTagger(Counter(tag for _, tag in chain(*pairs)).most_common(1)[0][0])
    tagger = TnT(unk=AffixTagger(pairs, affix_length=-2, backoff=commonest), Trained=True)
    tagger.train(pairs)
    return lambda texts: [tag for words in texts for _, tag in tagger.tag(list(words))]


def _udpipe_sentence(words: Sequence[str], tags: Sequence[str] = ()) -> udpipe.Sentence:
    sentence = udpipe.Sentence()
    for index, form in enumerate(words):
        sentence.addWord(form).upostag = tags[index] if tags else ""
    return sentence


def udpipe_1(sentences: Tagged) -> Tag:
    """Two iterations, and no lemmas or features: its default of twenty takes half an hour."""
    training, error = udpipe.Sentences(), udpipe.ProcessingError()
    for sentence in sentences:
        training.append(_udpipe_sentence([w.form for w in sentence], [w.tag for w in sentence]))
    options = "iterations=2;" + ";".join(
        f"{verb}_{column}=0"
        for verb in ("use", "provide")
        for column in ("lemma", "xpostag", "feats")
    )
    stored = udpipe.Trainer.train(
        "morphodita_parsito", training, udpipe.Sentences(), "none", options, "none", error
    )
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "model").write_bytes(stored)
        model = udpipe.Model.load(str(Path(folder, "model")))

    def tag(words: Sequence[str]) -> list[str]:
        sentence = _udpipe_sentence(words)
        model.tag(sentence, udpipe.Model.DEFAULT)
        return [word.upostag for word in sentence.words][1:]

    return lambda texts: list(chain.from_iterable(map(tag, texts)))
