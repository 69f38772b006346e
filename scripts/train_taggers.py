"""Rebuild the bundled taggers."""

from corpora.language.codes import TAGGED_LANGUAGES
from corpora.language.values import TaggedToken, TaggedWord
from scripts.data import data_folder, treebank
from tagging.bundled import model_path
from tagging.engine.patterns import is_arabic
from tagging.engine.tagger import train


def with_names(sentences: list[list[TaggedToken]]) -> list[list[TaggedToken]]:
    """PADT tags most names X; users expect PROPN."""

    def renamed(word: TaggedWord) -> TaggedWord:
        return word._replace(tag="PROPN") if word.tag == "X" and is_arabic(word.form) else word

    return [
        [token._replace(words=tuple(map(renamed, token.words))) for token in sentence]
        for sentence in sentences
    ]


def has_lost_apostrophe(sentence: list[TaggedToken]) -> bool:
    """EWT splits the web's "its" and "wont" as it's and won't. In books they are words."""
    return any(
        len(token.words) > 1 and token.written.isalpha() and token.written.lower() != "cannot"
        for token in sentence
    )


def main() -> None:
    treebanks = data_folder(__doc__) / "treebanks"
    for language in TAGGED_LANGUAGES:
        sentences = treebank((treebanks / language).glob("train-*"))
        if language == "en":
            sentences = [sentence for sentence in sentences if not has_lost_apostrophe(sentence)]
        if language == "ar":
            # These PADT files have no lemmas.
            model = train(with_names(sentences), language, treebank(treebanks.glob("ar/pud.*")))
        else:
            model = train(sentences, language)
        model_path(language).write_bytes(model)
        print(f"{language}: {len(sentences)} sentences, {len(model)} bytes")


if __name__ == "__main__":
    main()
