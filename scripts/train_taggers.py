"""Rebuild the bundled taggers."""

from collections.abc import Callable
from itertools import chain
from pathlib import Path

from corpora.language.codes import TAGGED_LANGUAGES
from corpora.language.values import TaggedToken, TaggedWord
from scripts.data import data_folder, treebank
from scripts.padt_names import Sentences, with_names
from tagging.bundled import model_path
from tagging.engine.lemmas import learn_lemmas
from tagging.engine.model_file import Model, dumps
from tagging.engine.training import blank_model, train, words_of

_UPOS_OF_FINE_TAG = {"N": "NOUN", "A": "ADJ", "V": "VERB"}


def changed(sentences: Sentences, change: Callable[[TaggedWord], TaggedWord]) -> Sentences:
    return [
        [token._replace(words=tuple(map(change, token.words))) for token in sentence]
        for sentence in sentences
    ]


def has_lost_apostrophe(sentence: list[TaggedToken]) -> bool:
    """EWT splits the web's "its" and "wont" as it's and won't. In books they are words."""
    return any(
        len(token.words) > 1 and token.written.isalpha() and token.written.lower() != "cannot"
        for token in sentence
    )


def training_text(treebanks: Path, language: str) -> Sentences:
    sentences = treebank((treebanks / language).glob("train-*"))
    if language == "ar":
        return with_names(sentences)
    if language == "en":
        return [sentence for sentence in sentences if not has_lost_apostrophe(sentence)]
    # MarkIT gives every sign this lemma.
    return changed(sentences, lambda w: w._replace(lemma=w.form) if w.lemma == "[PUNCT]" else w)


def with_arabic_lemmas(model: Model, treebanks: Path) -> Model:
    """The PADT files that teach the tags have no lemmas."""
    fine = changed(
        treebank(treebanks.glob("ar/fine-train.*"), "xpos"),
        lambda word: word._replace(tag=_UPOS_OF_FINE_TAG.get(word.tag[0], "")),
    )
    pud = changed(
        treebank(treebanks.glob("ar/pud.*")),
        lambda word: word._replace(lemma=word.lemma.replace("`", "")),  # its dagger alef
    )
    words = chain.from_iterable(words_of(pud + fine))
    return model._replace(lemmas=learn_lemmas(words, "ar"))


def main() -> None:
    treebanks = data_folder(__doc__) / "treebanks"
    for language in TAGGED_LANGUAGES:
        model = train(blank_model(language), training_text(treebanks, language))
        stored = dumps(with_arabic_lemmas(model, treebanks) if language == "ar" else model)
        model_path(language).write_bytes(stored)
        print(f"{language}: {len(stored)} bytes")


if __name__ == "__main__":
    main()
