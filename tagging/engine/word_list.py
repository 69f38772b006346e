"""What dictionaries say of a word, whether or not the training text had it.

simplemma gives forms and their lemmas; the bundled lists, drawn from the wordnets, give lemmas'
parts of speech and Arabic roots. The two are compiled once into arrays that open at once.
"""

import hashlib
import json
import lzma
import os
from collections import Counter
from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from os.path import commonprefix
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corpora.language.cache import CACHE
from corpora.language.folding import all_bare
from tagging.engine.hashing import Integers, combined, hashes, numbered, places, starts_of
from tagging.engine.roots import root_number

PARTS_OF_SPEECH = {"NOUN": 1, "VERB": 2, "AUX": 2, "ADJ": 4, "ADV": 8, "PROPN": 16}
_ARABIC_VARIANTS = (("أ", "ا"), ("إ", "ا"), ("آ", "ا"), ("ى", "ي"))
# Which of these a word takes tells its part of speech: only Arabic nominals take ال.
_PROBES = {
    "ar": ("ال_", "ي_", "_ة", "_ات", "_ت", "_ون", "ال_ة", "_وا"),
    "en": ("_s", "_ed", "_d", "_ing", "_ly", "_ness", "_est"),
    "fr": ("_s", "_e", "_ment", "_ement", "_r", "_nt"),
    "es": ("_s", "_es", "_mente", "_r", "_n"),
    "it": ("_mente", "_re", "_no"),
}


class Entries(NamedTuple):
    """Columns with a row for each word. All are 0 for a word that is not listed."""

    lemma: Integers  # from 1: see `WordList.lemma`
    lemma_key: Integers
    lemma_parts: Integers  # bits, as in PARTS_OF_SPEECH
    own_parts: Integers  # those of the word itself, taken as a lemma
    paradigm: Integers  # a hash of what kind of lemma it has
    inflection: Integers  # a hash of how it differs from its lemma
    probes: Integers
    root: Integers


def parts_path(language: str) -> Path:
    return Path(__file__).with_name("data") / f"lemmas-{language}.json.xz"


def key_of(text: str) -> str:
    """The spelling under which a bare word is looked up."""
    text = text.lower()
    for variant, usual in _ARABIC_VARIANTS:
        text = text.replace(variant, usual)
    return text


def keys_of(bare_words: Sequence[str]) -> list[str]:
    return key_of("\n".join(bare_words)).split("\n") if bare_words else []


class WordList:
    def __init__(self, content: NDArray[np.uint8]) -> None:
        """Layout: the number of words, their hashes in order, their rows, the lemmas' letters."""
        size = int(content[:8].view(np.int64)[0])
        width = 4 * (len(Entries._fields) + 2)
        rows_end = 8 * (size + 1) + width * (size + 1)
        self._hashes = content[8 : 8 * (size + 1)].view(np.int64)
        self._rows = content[8 * (size + 1) : rows_end].view(np.int32).reshape(size + 1, -1)
        self._letters = content[rows_end:].data

    def entries(self, key_hashes: Integers) -> Entries:
        rows = self._rows[places(self._hashes, key_hashes) + 1, : len(Entries._fields)]
        return Entries(*rows.T.astype(np.int64, order="C"))

    def look_up(self, bare_words: Sequence[str]) -> Entries:
        return self.entries(hashes(keys_of(bare_words)))

    def lemmas(self, entries: Entries) -> list[str]:
        """Empty for a word that is not listed."""
        spans = self._rows[entries.lemma, -2:].tolist()
        return [str(self._letters[start:end], "utf-8") for start, end in spans]


@cache
def word_list(language: str) -> WordList:
    sources = [Path(__file__), *filter(Path.exists, [parts_path(language)])]
    digest = hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()[:16]
    name = f"{language.encode().hex()}-{version('simplemma')}-{digest}"
    path = CACHE / "word-lists" / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f"{name}.{os.getpid()}")
        partial.write_bytes(_compile(language))
        partial.replace(path)
    return WordList(np.asarray(np.memmap(path, mode="r")))


def _compile(language: str) -> bytes:
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory, dictionary_factory

    parts: dict[str, int] = {}
    roots: dict[str, str] = {}
    if parts_path(language).exists():
        parts, roots = json.loads(lzma.decompress(parts_path(language).read_bytes()))
    listed = {word: word for word in parts}
    if language in dictionary_factory.SUPPORTED_LANGUAGES:
        listed |= DefaultDictionaryFactory().get_dictionary(language)
    # Of words that share a key, the last one stands: "paris" over "Paris", and إلى over الي.
    forms = sorted(listed, key=lambda form: form.islower() or key_of(form) != form.lower())
    lemma_of = dict(
        zip(keys_of(all_bare(forms)), all_bare([listed[form] for form in forms]), strict=True)
    )
    keys = list(lemma_of)
    lemmas, numbers = numbered(list(lemma_of.values()))
    lemma_keys, sizes = keys_of(lemmas), Counter(lemma_of.values())
    parts_by_key: Counter[str] = Counter()
    for key, bits in zip(keys_of(list(parts)), parts.values(), strict=True):
        parts_by_key[key] |= bits
    root_by_key = dict(zip(keys_of(list(roots)), map(root_number, roots.values()), strict=True))
    lemma_parts = np.array([parts_by_key.get(key, 0) for key in lemma_keys], np.int64)
    kinds = [
        f"{sizes[lemma].bit_length()} {lemma[0].isupper()} {lemma[-2:] * (language != 'ar')}"
        for lemma in lemmas
    ]
    own_lemma_keys = [lemma_keys[number] for number in numbers.tolist()]
    key_hashes = hashes(keys)
    order = key_hashes.argsort()
    probes = np.zeros(len(keys), np.int64)
    for before, _, after in (probe.partition("_") for probe in _PROBES.get(language, ())):
        probes = 2 * probes + np.array([before + key + after in lemma_of for key in keys])
    letters = [lemma.encode() for lemma in lemmas]
    starts = starts_of(letters)
    columns = Entries(
        lemma=order.argsort() + 1,
        lemma_key=hashes(lemma_keys)[numbers],
        lemma_parts=lemma_parts[numbers],
        own_parts=np.array([parts_by_key.get(key, 0) for key in keys], np.int64),
        paradigm=combined(hashes(kinds), lemma_parts)[numbers],
        inflection=hashes(list(map(_inflection, keys, own_lemma_keys))),
        probes=probes,
        root=np.array(
            [
                root_by_key.get(key, root_by_key.get(own, 0))
                for key, own in zip(keys, own_lemma_keys, strict=True)
            ],
            np.int64,
        ),
    )
    rows = np.zeros((len(keys) + 1, len(columns) + 2), np.int32)
    for index, column in enumerate((*columns, starts[numbers], starts[numbers + 1])):
        rows[1:, index] = column[order]
    return b"".join(
        [np.int64(len(keys)).tobytes(), key_hashes[order].tobytes(), rows.tobytes(), *letters]
    )


def _inflection(form: str, lemma: str) -> str:
    """What stands before and after the part that the two share."""
    start = max(form.find(lemma[:2]), 0)
    shared = len(commonprefix([form[start:], lemma]))
    return f"{form[:start]} {form[start + shared :]} {lemma[shared:]}" if shared > 1 else "other"
