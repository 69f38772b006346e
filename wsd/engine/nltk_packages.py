"""Reads Princeton WordNet 3.0 and the Open Multilingual Wordnet from NLTK's data packages."""

import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import NamedTuple

from corpora.language.folding import bare, normalise
from wsd.engine.inventory import Definition, Sense

PACKAGES = ("wordnet", "omw-1.4", "extended_omw")

# Where a named folder may hold them: itself, as NLTK's data folder, or as a conda environment.
_PLACES = ("", "corpora", "nltk_data/corpora", "lib/nltk_data/corpora")
_DATA_FILES = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}
_PART_OF_SENSE_KEY = dict(zip("12345", "nvara", strict=True))
# (package, file, the type of its lemma rows). Other rows are definitions, roots, or Albanian.
_OTHER_LANGUAGES = {
    "fr": [
        ("omw-1.4", "fra/wn-data-fra.tab", "fra:lemma"),
        ("extended_omw", "wikt/wn-wikt-fra.tab", "fra:lemma"),
    ],
    "es": [
        ("omw-1.4", "mcr/wn-data-spa.tab", "spa:lemma lemma"),
        ("extended_omw", "wikt/wn-wikt-spa.tab", "spa:lemma"),
    ],
    "it": [
        ("omw-1.4", "ita/wn-data-ita.tab", "ita:lemma"),
        ("omw-1.4", "iwn/wn-data-ita.tab", "ita:lemma"),
        ("extended_omw", "wikt/wn-wikt-ita.tab", "ita:lemma"),
    ],
    "ar": [
        ("omw-1.4", "arb/wn-data-arb.tab", "arb:lemma"),
        ("extended_omw", "wikt/wn-wikt-arb.tab", "arb:lemma arn:lemma"),
    ],
}


def find_packages(folders: Iterable[Path]) -> dict[str, Path]:
    """The folder or zip file of each package that is there."""
    places = [folder / place for folder in folders for place in _PLACES]
    found = {}
    for name in PACKAGES:
        paths = (place / f"{name}{suffix}" for place in places for suffix in (".zip", ""))
        if path := next(filter(Path.exists, paths), None):
            found[name] = path
    return found


class Synset(NamedTuple):
    kind: int  # its lexicographer's file: animal, motion, and so on
    words: list[str]
    pointers: list[tuple[str, str]]  # a symbol and a concept
    gloss: str
    examples: list[str]

    @property
    def hypernyms(self) -> list[str]:
        return [concept for symbol, concept in self.pointers if symbol in ("@", "@i")]


def opened(package: Path, name: str) -> Traversable:
    return package if package.is_dir() else zipfile.Path(package, f"{name}/")


def read_wordnets(packages: Mapping[str, Path]) -> tuple[list[Sense], dict[str, Definition]]:
    """The five languages' senses, and each concept's English gloss and hypernyms."""
    roots = {name: opened(path, name) for name, path in packages.items()}
    glosses = {key: Definition(own.gloss, own.hypernyms) for key, own in synsets(roots["wordnet"])}
    senses, frequencies = [], Counter[str]()
    for _, lemma, concept, number, count in english_senses(roots["wordnet"]):
        senses.append(Sense("en", lemma, concept, round(count + 1 / number, 3)))
        frequencies[concept] += count
    for language, files in _OTHER_LANGUAGES.items():
        sources = Counter(
            row
            for package, name, types in files
            for row in _rows(roots[package] / name, types.split())
        )
        # Only English has sense counts. Elsewhere a sense is as common as its concept, and more
        # credible for each wordnet that lists it.
        senses += [
            Sense(language, lemma, concept, round((frequencies[concept] + 1) ** 0.5 * count**2, 3))
            for (lemma, concept), count in sorted(sources.items(), key=lambda item: -item[1])
            if concept in glosses
        ]
    return senses, glosses


def sense_keys(packages: Mapping[str, Path]) -> dict[str, list[str]]:
    """The entries that `Inventory.sense_key` reads."""
    found: dict[str, list[str]] = {}
    for key, _, concept, _, _ in english_senses(opened(packages["wordnet"], "wordnet")):
        found.setdefault(f"%{concept}", []).append(key)
    return found


def _lines(file: Traversable) -> list[str]:
    return file.read_text(encoding="utf-8").splitlines()


def synsets(wordnet: Traversable) -> Iterator[tuple[str, Synset]]:
    for name, part in _DATA_FILES.items():
        for line in _lines(wordnet / f"data.{name}"):
            if not line.startswith(" "):
                head, _, text = line.partition("| ")
                fields, (gloss, *examples) = head.split(), text.split('; "')
                end = 4 + 2 * int(fields[3], 16)
                pointers = [
                    (fields[at], f"{fields[at + 1]}-{fields[at + 2].replace('s', 'a')}")
                    for at in range(end + 1, end + 1 + 4 * int(fields[end]), 4)
                ]
                words = [word.partition("(")[0].replace("_", " ") for word in fields[4:end:2]]
                examples = [each.partition('"')[0] for each in examples]
                own = Synset(int(fields[1]), words, pointers, gloss.strip(), examples)
                yield f"{line[:8]}-{part}", own


def english_senses(wordnet: Traversable) -> Iterator[tuple[str, str, str, int, int]]:
    """Sense key, lemma, concept, sense number, and the count in SemCor."""
    for line in _lines(wordnet / "index.sense"):
        key, offset, number, count = line.split()
        lemma, _, rest = key.partition("%")
        concept = f"{offset}-{_PART_OF_SENSE_KEY[rest[0]]}"
        yield key, lemma.replace("_", " "), concept, int(number), int(count)


def _rows(file: Traversable, types: list[str]) -> list[tuple[str, str]]:
    rows = (line.split("\t") for line in _lines(file))
    return list(
        dict.fromkeys(
            (bare(normalise(row[2].replace("_", " "))), row[0].replace("-s", "-a"))
            for row in rows
            if len(row) > 2 and row[1] in types and row[2].strip()
        )
    )
