"""Each engine at work on a few sentences, which makes numba compile what real work will call.

Imports are local, since a process runs only some of these.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from corpora.language.codes import TAGGED_LANGUAGES


def _sentences(language: str) -> list[list[str]]:
    text = (Path(__file__).with_name("demo") / f"{language}.txt").read_text("utf-8")
    return [paragraph.split() for paragraph in text.split("\n\n")]


def list_words(language: str) -> None:
    from tagging.engine.word_list import word_list

    word_list(language)


def tag() -> None:
    from corpora.language.values import UPOS_CODES, TaggedToken, TaggedWord
    from tagging.bundled import load_tagger, tagger_for
    from tagging.engine import training
    from tagging.engine.analyses import all_derivations
    from tagging.methods import METHODS

    tagger, sentences = load_tagger("ar"), _sentences("ar")
    tagged = [
        [
            TaggedToken(
                token, tuple(TaggedWord(form, UPOS_CODES[len(form) % 3], form) for form in forms)
            )
            for token, forms in zip(tokens, split, strict=True)
        ]
        for tokens, split in zip(sentences, tagger.split(sentences), strict=True)
    ]
    starts = tagger.model, *(training.blank_model("ar", "upos", method) for method in METHODS)
    trained = (training.train(start, tagged) for start in starts)
    for each in (tagger, *map(tagger_for, trained)):
        found = each.tag(sentences[:1])
        found.ranked  # noqa: B018
        all_derivations(sentences[0], found.tags)


def align() -> None:
    from corpora.alignment.bundled import load_bead_model
    from corpora.alignment.engine.bitext import Bitext, untagged
    from corpora.alignment.engine.sentences import align_sentences

    source, target = ([untagged(" ".join(s)) for s in _sentences(code)] for code in ("en", "fr"))
    align_sentences(Bitext(source, target), load_bead_model("fast"))


def link() -> None:
    from corpora.alignment.engine.cells import TextToLink
    from corpora.alignment.engine.linking import link_words

    text = TextToLink(_sentences("en"))
    for method in ("fast", "clues"):
        link_words(text, text, method=method)


def choose_senses() -> None:
    from wsd.bundled import load_concepts, load_weights
    from wsd.engine import taught
    from wsd.engine.inventory import Inventory, Sense, build_table
    from wsd.engine.passage import Line, Passage, Text
    from wsd.engine.scorer import Scorer

    keys, words = ("09213565-n", "08420278-n"), ["bank"] * 2
    inventory = Inventory([build_table([Sense("en", "bank", key, 1) for key in keys], {})])
    passage = Passage([Text("en", [Line(words, words, ["NOUN"] * 2)])] * 2, [(0, 2)])
    scorer = partial(Scorer, inventory, load_concepts(), load_weights("fast"))
    scored = scorer().score(passage)
    assert scored
    examples = taught.joined([taught.examples_in(passage, scored, dict(enumerate(keys)))[1]])
    model = taught.Taught.loads(taught.teach(examples).dumps())
    taught.are_right(examples, model)
    scorer(taught={"en": model}).choose(passage)


def search() -> None:
    from corpora.search.engine.matching import compile_pattern, find_matches, gather
    from corpora.search.engine.query import parse

    automaton, _ = compile_pattern(parse("[] []").pattern)
    for kind in (np.uint8, np.uint16, np.uint32):
        holds = gather(np.ones(1, bool), np.frombuffer(bytes(8), kind))  # read-only, as if mapped
        find_matches(automaton, [holds], np.array([0, len(holds)]))


# The longest first.
REHEARSALS: tuple[Callable[[], None], ...] = (
    tag,
    align,
    link,
    *(partial(list_words, code) for code in TAGGED_LANGUAGES if code != "ar"),
    choose_senses,
    search,
)
