"""Rebuild the lists of lemmas that are drawn from the wordnets, and the ranking of Arabic roots."""

import json
import lzma
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from corpora.language.codes import TAGGED_LANGUAGES
from corpora.language.folding import all_bare, bare
from scripts.data import data_folder, treebank
from tagging.engine import roots
from tagging.engine.hashing import Integers, letters_of
from tagging.engine.wazn import patterns
from tagging.engine.word_list import PARTS_OF_SPEECH, parts_path, word_list
from wsd.engine.inventory import PART_OF_SPEECH
from wsd.engine.nltk_packages import find_packages, read_wordnets

EM_ROUNDS = 8
# Arabic WordNet's roots get this many sightings beforehand, for each lemma up to a few.
SIGHTINGS_PER_LEMMA, MOST_LEMMAS = 0.5, 6
_AS_ROOT = str.maketrans("أإآؤئى", "ءءءءءي")


def save(path: Path, content: object) -> None:
    path.write_bytes(lzma.compress(json.dumps(content, ensure_ascii=False).encode()))
    print(f"{path.name}: {path.stat().st_size} bytes")


def lemma_roots(omw: Path) -> dict[str, str]:
    """Arabic WordNet gives roots by concept. A lemma has the one that its patterns allow."""
    folder = omw if omw.is_dir() else zipfile.Path(omw, "omw-1.4/")
    rows: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for line in (folder / "arb/wn-data-arb.tab").read_text("utf-8").splitlines()[1:]:
        concept, kind, word = line.split("\t")[:3]
        rows[kind][concept].append(bare(word.strip()))
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for concept, found in rows["arb:lemma:root"].items():
        for lemma in rows["arb:lemma"][concept]:
            votes[lemma].update(root.translate(_AS_ROOT) for root in found)
    lemmas = sorted(votes)
    untrained = roots.build_base(roots.Frequencies(roots={}, parts={}))
    matches = roots.match(letters_of(lemmas), np.zeros(len(lemmas), np.int64), untrained)
    chosen = {}
    for lemma, allowed in zip(lemmas, np.split(matches.roots, matches.starts[1:-1]), strict=True):
        if fitting := sorted(votes[lemma].keys() & map(roots.root_text, allowed.tolist())):
            chosen[lemma] = max(fitting, key=votes[lemma].__getitem__)
    return chosen


def root_frequencies(words: list[str], known: dict[str, str]) -> roots.Frequencies:
    """Expectation-maximisation over words whose roots nobody gave."""
    attested = Counter(known.values())
    prior = {root: SIGHTINGS_PER_LEMMA * min(n, MOST_LEMMAS) for root, n in attested.items()}
    frequencies = roots.Frequencies(roots=prior, parts={})
    listed = word_list("ar").look_up(words).root
    for _ in range(EM_ROUNDS):
        found = roots.match(letters_of(words), listed, roots.build_base(frequencies))
        owners = np.repeat(np.arange(len(words)), np.diff(found.starts))
        shares = found.weights / np.bincount(owners, found.weights)[owners]
        parts, counts = defaultdict[str, float](float), defaultdict(float, prior)
        for pattern, count in _totals(found.patterns, shares):
            for part in roots.parts_of(patterns()[pattern]):
                parts[part] += count
        for number, count in _totals(found.roots, shares):
            root = roots.root_text(number)
            if root in attested:
                counts[root] += count
            elif count > 1 and not set(root) & set("ءوي"):
                # One word does not prove a root, and weak letters can be read into any word.
                counts[root] += (count - 1) / 2
        frequencies = roots.Frequencies(roots=_rounded(counts), parts=_rounded(parts))
    return frequencies


def _totals(keys: Integers, shares: NDArray[np.float64]) -> Iterator[tuple[int, float]]:
    totals = np.bincount(keys, shares)
    return ((int(key), float(totals[key])) for key in totals.nonzero()[0])


def _rounded(counts: dict[str, float]) -> dict[str, float]:
    return {key: round(count, 2) for key, count in sorted(counts.items()) if count >= 0.01}


def main() -> None:
    data = data_folder(__doc__)
    packages = find_packages([data / "nltk_data"])
    bits = {letter: PARTS_OF_SPEECH[tag] for tag, letter in PART_OF_SPEECH.items()}
    parts: dict[str, Counter[str]] = {language: Counter() for language in TAGGED_LANGUAGES}
    for language, lemma, concept, _ in read_wordnets(packages)[0]:
        if lemma.replace("-", "").isalpha():
            is_name = lemma[0].isupper()
            parts[language][lemma] |= PARTS_OF_SPEECH["PROPN"] if is_name else bits[concept[-1]]
    known = lemma_roots(packages["omw-1.4"])
    for language, lemmas in parts.items():
        save(
            parts_path(language), [dict(sorted(lemmas.items())), known if language == "ar" else {}]
        )
    content_words = {
        word.form
        for sentence in treebank(data.glob("treebanks/ar/train-*"))
        for token in sentence
        for word in token.words
        if word.tag in ("NOUN", "VERB", "ADJ")
    }
    save(roots.FREQUENCIES, root_frequencies(all_bare(sorted(content_words)), known))


if __name__ == "__main__":
    main()
