"""Tagging: models trained by the commands, beside the peers; the bundled ones; roots; speed."""

import gzip
import io
import os
import tempfile
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr
from functools import partial
from itertools import chain, count
from pathlib import Path
from statistics import fmean, median

import django
import numpy as np
from django.core.management import call_command

from benchmarks import peer_taggers
from benchmarks.running import measure, timed
from corpora.language.folding import bare
from corpora.language.values import TaggedWord
from scripts.data import treebank
from scripts.padt_names import as_name
from scripts.serving import CARMEL
from scripts.train_taggers import changed
from tagging.bundled import load_tagger
from tagging.engine.analyses import all_derivations
from tagging.engine.tagger import Tagger
from tagging.engine.training import blank_model, forms_of, train_tags, words_of
from tagging.methods import METHODS

Sentences = Sequence[Sequence[TaggedWord]]
ARABIC_SETS = (
    ("train-padt", "test-padt", "upos"),
    ("small-padt500", "test-padt", "upos"),
    ("fine-train", "fine-test", "xpos"),
)
PEERS = {
    "CRFsuite": peer_taggers.crfsuite,
    "TnT": peer_taggers.tnt,
    "UDPipe 1": peer_taggers.udpipe_1,
}
REPEATS = 5
CORRECTIONS = 300


def carmel(*arguments: object) -> str:
    output = io.StringIO()
    with redirect_stderr(io.StringIO()):
        call_command(*map(str, arguments), stdout=output)
    return output.getvalue()


def evaluated(gold: Path, *tag_arguments: object) -> str:
    with tempfile.TemporaryDirectory() as folder:
        found = Path(folder, "found.conllu")
        found.write_text(carmel("tag", *tag_arguments), "utf-8")
        return " ".join(carmel("evaluate", "tags", gold, found).split())


def from_text(gold: Path, *tag_arguments: object) -> str:
    """The gold file's own sentences, tokenised and split by Carmel."""
    lines = gzip.decompress(gold.read_bytes()).decode().split("\n")
    with tempfile.TemporaryDirectory() as folder:
        text = Path(folder, "text.txt")
        text.write_text("\n".join(line[9:] for line in lines if line[:9] == "# text = "), "utf-8")
        return evaluated(gold, text, "--lines", *tag_arguments)


def accuracy(test: Sentences, tags: Sequence[str]) -> float:
    return fmean(word.tag == tag for word, tag in zip(chain(*test), tags, strict=True))


def compare(
    name: str, train: Callable[[Sentences], peer_taggers.Tag], data: tuple[Sentences, Sentences]
) -> None:
    """Tagging starts from the words, and nothing of one run is kept for the next."""
    tag, seconds = timed(partial(train, data[0]))
    runs = [timed(partial(tag, forms_of(data[1]))) for _ in range(REPEATS)]
    tags, known = runs[0][0], {word.form for word in chain(*data[0])}
    unknown = fmean(
        w.tag == t for w, t in zip(chain(*data[1]), tags, strict=True) if w.form not in known
    )
    print(
        f"  {name}: {accuracy(data[1], tags):.2%} (unknown words {unknown:.1%}); trains in "
        f"{seconds:.2f} s; {len(tags) / median(each[1] for each in runs):,.0f} words/s",
        flush=True,
    )


def own_tagger(method: str, everything: bool, sentences: Sentences) -> peer_taggers.Tag:
    tagger = Tagger(train_tags(blank_model("ar", method=method), sentences))

    def with_everything(texts: Sequence[Sequence[str]]) -> list[str]:
        found = tagger.tag(texts)
        return found.tags if found.confidences else []

    return with_everything if everything else tagger.tags


def arabic(folder: Path) -> None:
    for train, test, column in ARABIC_SETS:
        paths = [folder / f"{name}.conllu.gz" for name in (train, test)]
        data = words_of(treebank(paths[:1], column)), words_of(treebank(paths[1:], column))
        print(f"{train}, {test}")
        own_tagger(METHODS[0], True, data[1][:20])(forms_of(data[1][:20]))  # loads the kernels
        for method in METHODS:
            compare(method, partial(own_tagger, method, False), data)
        compare("with confidences, lemmas, roots", partial(own_tagger, METHODS[0], True), data)
        for name, peer in PEERS.items():
            compare(name, peer, data)
        with tempfile.TemporaryDirectory() as scratch:
            model = Path(scratch, "model")
            arguments = paths[0], "--language", "ar", "--column", column, "-o", model
            print(f"  train_tagger: {measure(CARMEL, 'train_tagger', *arguments).seconds:.1f} s")
            print("  tag:", evaluated(paths[1], paths[1], "--model", model))
            if column == "upos":
                print("  from text:", from_text(paths[1], "--model", model))


def bundled(treebanks: Path) -> None:
    for language in ("en", "fr", "es", "it"):
        peer = peer_taggers.crfsuite(words_of(treebank((treebanks / language).glob("train-*"))))
        for path in sorted((treebanks / language).glob("test-*")):
            test = words_of(treebank([path]))
            print(f"{language} {path.name}: CRFsuite {accuracy(test, peer(forms_of(test))):.4f}")
            lemmas = (each.lemma for each in load_tagger(language).tag(forms_of(test)).analyses)
            pairs = zip(chain(*test), lemmas, strict=True)
            alike = fmean(word.lemma.lower() in ("", lemma.lower()) for word, lemma in pairs)
            print(f"  lemmas, whatever their case: {alike:.4f}")
            print("  gold words:", evaluated(path, path, "--language", language))
            print("  from text:", from_text(path, "--language", language), flush=True)
    tagger = load_tagger("ar")
    for name in ("test-padt", "pud"):
        test = words_of(changed(treebank(treebanks.glob(f"ar/{name}.*")), as_name))
        print(f"ar {name}, X as PROPN: {accuracy(test, tagger.tags(forms_of(test))):.2%}")
    print("  from text:", from_text(treebanks / "ar/test-padt.conllu.gz", "--language", "ar"))
    test = words_of(treebank(treebanks.glob("ar/fine-test.*"), "xpos"))
    analysed = zip(chain(*test), tagger.tag(forms_of(test)).analyses, strict=True)
    right = [bare(word.lemma) == found.lemma for word, found in analysed if word.tag[0] in "NAV"]
    print(f"ar lemmas of nouns, adjectives and verbs in fine-test: {fmean(right):.1%}")


def roots(folder: Path) -> None:
    words, gold = zip(
        *map(str.split, (folder / "roots.tsv").read_text("utf-8").splitlines()), strict=True
    )
    found = [[each.root for each in own] for own in all_derivations(words, [""] * len(words))]
    first = fmean(own[:1] == [root] for own, root in zip(found, gold, strict=True))
    among = fmean(root in own for own, root in zip(found, gold, strict=True))
    print(
        f"roots: first {first:.1%};",
        f"among {fmean(len(set(own)) for own in found):.1f} returned, {among:.1%}",
    )


def adaptation(treebanks: Path) -> None:
    """Single words are corrected in one half of PUD, whose conventions differ from PADT's."""
    pud, base = words_of(treebank(treebanks.glob("ar/pud.*"))), load_tagger("ar")
    old = words_of(changed(treebank(treebanks.glob("ar/test-padt.*")), as_name))
    seen, unseen = pud[::2], pud[1::2]
    wrong = np.flatnonzero(
        [w.tag != t for w, t in zip(chain(*seen), base.tags(forms_of(seen)), strict=True)]
    )
    chosen, places = (
        set(np.random.default_rng(0).permutation(wrong)[:CORRECTIONS].tolist()),
        count(),
    )
    corrected = [[w if next(places) in chosen else w._replace(tag="") for w in own] for own in seen]
    adapted = Tagger(train_tags(base.model, [own for own in corrected if any(w.tag for w in own)]))
    for name, test in (("the other half of PUD", unseen), ("PADT", old)):
        before, after = (accuracy(test, each.tags(forms_of(test))) for each in (base, adapted))
        print(f"{CORRECTIONS} corrections, on {name}: {before:.2%} to {after:.2%}")


def book(path: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        line = Path(folder, "line.txt")
        line.write_text(path.read_text("utf-8").split("\n")[2], "utf-8")
        costs = [
            sorted(measure(CARMEL, "tag", each, "--language", "ar") for _ in range(REPEATS))[
                REPEATS // 2
            ]
            for each in (line, path)
        ]
    print(f"Ibn Battuta: {costs[1].cpu_seconds:.2f} CPU s")
    print(f"  after start-up: {costs[1].cpu_seconds - costs[0].cpu_seconds:.2f} CPU s")


def report(data: Path) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "carmel_site.settings"
    django.setup()
    treebanks = data / "treebanks"
    roots(treebanks / "ar")
    adaptation(treebanks)
    arabic(treebanks / "ar")
    bundled(treebanks)
    book(data / "books/ibn_battuta/ar.txt")
