"""The bundled taggers on the treebanks' test files, given the gold words."""

from pathlib import Path
from statistics import fmean

from corpora.language.folding import bare
from scripts.data import treebank
from scripts.train_taggers import with_names
from tagging.bundled import load_tagger


def report(data: Path) -> None:
    for path in sorted(data.glob("treebanks/*/test-*")):
        language, tokens = path.parent.name, treebank([path])
        tokens = with_names(tokens) if language == "ar" else tokens
        sentences = [[word for token in sentence for word in token.words] for sentence in tokens]
        guesses = load_tagger(language).tag([[word.form for word in each] for each in sentences])
        pairs = [
            pair
            for both in zip(sentences, guesses, strict=True)
            for pair in zip(*both, strict=True)
        ]
        tags = sum(word.tag == guess.tag for word, guess in pairs) / len(pairs)
        lemmas = [
            bare(w.lemma).lower() == guess.lemma.lower() for w, guess in pairs if w.lemma != "_"
        ]
        print(
            f"{language} {path.name}: tags {tags:.1%}",
            f"lemmas {fmean(lemmas):.1%}" if lemmas else "",
        )
