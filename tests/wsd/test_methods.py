"""The paper's worked examples."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsd.engine import experiments, ili, knn
from wsd.engine.candidates import Lexicon
from wsd.engine.dice import Dice
from wsd.engine.inventory import Definition, Inventory, Sense, build_table
from wsd.engine.passage import Line, Passage, Text

WORDS = {"en": {"bank": "money shore slope", "steam engine": "machine", "engine": "motor"}}
WORDS["fr"] = {"rive": "shore", "talus": "shore slope", "plage": "beach"}
INVENTORY = Inventory(
    [
        build_table(
            [
                Sense(code, w, f"{c}-n", 1)
                for code, own in WORDS.items()
                for w in own
                for c in own[w].split()
            ],
            {"beach-n": Definition("", ["shore-n"])},
        )
    ]
)


def text(language, tagged):
    forms, tags = zip(*(item.split("/") for item in tagged.split()), strict=True)
    return Text(language, [Line(forms, forms, tags)])


@pytest.mark.parametrize(
    ("other", "similarity", "kept"),
    [
        ("rive", ili.same_concept, ["shore-n"]),
        ("talus", ili.same_concept, ["shore-n,slope-n"]),
        ("plage", ili.same_concept, []),
        ("plage", ili.nearness, ["shore-n"]),
    ],
)
def test_ili_narrows_and_need_not_pick(other, similarity, kept):
    passage = Passage([text("en", "bank/NOUN"), text("fr", f"{other}/NOUN")], [(0, 1)])
    assert [c.concept for c in ili.choose(INVENTORY, passage, similarity) if c.word == 0] == kept


def test_scarcely_and_presque():
    seen = {"tampoco": 4, "asegurar": 1, "casi": 9, "apenas": 20}
    links = [(("en", "scarcely"), ("es", word), count) for word, count in seen.items()]
    dice = Dice(
        [
            *links,
            (("fr", "presque"), ("es", "casi"), 30),
            (("fr", "presque"), ("en", "scarcely"), 3),
        ]
    )
    assert dice.of(("en", "scarcely"), ("fr", "presque")) == 2 * 1 / (3 + 1)
    assert dice.is_informative(("en", "scarcely"), "fr", "guère")


def test_table_3():
    english = text("en", "strew/VERB with/ADP fine/ADJ sand/NOUN the/DET street/NOUN")
    french = text("fr", "Rue/NOUN poudrer/VERB de/ADP sable/NOUN fin/ADJ")
    example = knn.example_at(
        Passage([english, french], [(0, 7), (1, 8), (2, 10), (3, 9), (5, 6)]), 2
    )
    assert example.contexts == {
        "own": (None, "strew", "with", "fine", "sand", "street", None),
        "fr": (None, "poudrer", "de", "fin", "sable", "rue", None),
    }


@given(st.data())
def test_similarity_is_the_papers_formula(data):
    def context():
        before, after = (data.draw(st.lists(st.integers(0, 2), max_size=3)) for _ in range(2))
        return dict(enumerate([*before, 0, *after], -len(before)))

    a, b = context(), context()
    terms = (
        1 if a[i] == b[i] else (a[i] in (b.get(i - 1), b.get(i + 1))) / 2
        for i in a.keys() & b.keys()
    )
    rows = np.array([[own.get(i, -1) for i in range(-3, 4)] for own in (a, b)])
    assert knn.similarities(rows[0], rows[1:]) == sum(terms) ** 2


def test_the_split_is_stratified():
    senses = ["a"] * 40 + ["b"] * 10
    training, test = experiments.split(senses, 1)
    assert sorted(senses[at] for at in test) == ["a"] * 8 + ["b"] * 2
    assert sorted(training + test) == list(range(50))


def test_a_multiword_lemma_is_offered_to_its_head():
    lexicon = Lexicon(INVENTORY)
    lines = lexicon.candidates(Passage([text("en", "steam/NOUN engine/NOUN engine/NOUN")])).lines
    found = [
        (word, list(lexicon.numbers)[concept]) for word, concept in zip(*lines[:2], strict=True)
    ]
    assert found == [(1, "motor-n"), (1, "machine-n"), (2, "motor-n")]
