import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import check_grad

from corpora.alignment.bundled import load_bead_model
from corpora.alignment.engine import bead_training
from corpora.alignment.engine.bitext import Bitext, untagged
from corpora.alignment.engine.cells import TextToLink
from corpora.alignment.engine.linking import link_words
from corpora.alignment.engine.sentences import align_sentences
from corpora.formats.catalogue import File, read_files
from corpora.language.sentences import split_sentences
from tests.support import DEMO


def sentences(content, language):
    paragraphs = read_files([File("book.txt", content)], language)[0].paragraphs
    passages = [s for p in paragraphs if not p.aside for s in split_sentences(p, language)]
    return [untagged(passage.text, starts_chapter=passage.heading) for passage in passages]


def demo(language):
    return sentences(DEMO[language].encode(), language)


def aligned(source, target, fixed=()):
    return align_sentences(Bitext(source, target), load_bead_model("fast"), fixed)


@pytest.mark.parametrize(
    ("language", "uneven"), [("fr", [[1, 2]]), ("es", [[2, 1]]), ("it", [[2, 1]]), ("ar", [])]
)
def test_the_demo(language, uneven):
    sizes = np.diff(aligned(demo("en"), demo(language)).cuts, axis=0).tolist()
    assert [size for size in sizes if size != [1, 1]] == uneven


def test_a_dropped_chapter_is_left_untranslated():
    english, french = demo("en"), demo("fr")
    first = [sentence.text for sentence in english].index("Chapter II")
    ladder = aligned(english, french[first + 1 :])
    assert ladder.cuts.tolist() == [[i, max(i - first, 0)] for i in range(len(english) + 1)]


@given(st.lists(st.integers(0, 30), min_size=4, max_size=4), st.integers(0, 34))
def test_any_two_texts_give_a_ladder_that_keeps_a_fixed_bead(numbers, length):
    source, target = demo("en"), demo("fr")[:length]
    i, next_i = sorted(numbers[:2])
    j, next_j = sorted(min(number, length) for number in numbers[2:])
    ladder = aligned(source, target, [((i, j), (next_i + 1, next_j))])
    cuts, sizes = ladder.cuts.tolist(), np.diff(ladder.cuts, axis=0)
    assert (cuts[0], cuts[-1]) == ([0, 0], [len(source), len(target)])
    assert (sizes >= 0).all() and sizes.any(axis=1).all()
    assert cuts[cuts.index([i, j]) + 1] == [next_i + 1, next_j]
    assert len(ladder.confidence) == len(sizes)
    assert ((ladder.confidence >= 0) & (ladder.confidence <= 1)).all()


def test_training_follows_the_true_gradient():
    gold = np.array([(k, k) for k in range(9)])
    example = bead_training.make_example(Bitext(demo("en")[:8], demo("it")[:8]), gold)
    start = np.random.default_rng(0).normal(scale=0.1, size=sum(bead_training._SIZES))
    loss, gradient = (lambda x, k=k: bead_training._loss(x, [example])[k] for k in (0, 1))
    assert check_grad(loss, gradient, start, epsilon=1e-3) < 0.02 * np.linalg.norm(gradient(start))


def test_extracts_are_found_in_the_whole_book(data):
    folder = data / "books" / "darwin_beagle"
    whole = sentences((folder / "en.txt").read_bytes(), "en")
    extracts = sentences((folder / "fr.extracts.txt").read_bytes(), "fr")
    cuts = aligned(whole, extracts).cuts
    paired = cuts[:-1][np.diff(cuts, axis=0).all(axis=1), 0]
    galapagos = next(k for k, sentence in enumerate(whole) if sentence.text == "CHAPTER XVII")
    assert len(paired) > 200
    assert (paired >= galapagos).mean() > 0.9


def test_three_volumes_with_their_prefaces_meet_one_chapter_by_chapter(data):
    folder = data / "books" / "borrow_bible_in_spain"
    english = sentences((folder / "en.txt").read_bytes(), "en")
    spanish = [
        s for path in sorted(folder.glob("es.*")) for s in sentences(path.read_bytes(), "es")
    ]
    headings = [[k for k, s in enumerate(text) if s.starts_chapter] for text in (english, spanish)]
    assert set(zip(*headings, strict=True)) <= set(map(tuple, aligned(english, spanish).cuts))


def test_unrelated_texts_are_not_paired():
    ladder = aligned(demo("en")[:17], demo("fr")[20:])
    assert not ladder.is_translation
    assert not ladder.paired().any() and not ladder.confidence.any()
    assert ladder.cuts[-1].tolist() == [17, len(demo("fr")) - 20]


def test_two_books_of_one_author_are_unrelated(data):
    files = ("verne_80days/fr", "verne_capitaine15/en")
    source, target = (
        sentences((data / f"books/{name}.txt").read_bytes(), name[-2:])[:500] for name in files
    )
    assert not aligned(source, target).is_translation


def pairs(links):
    return set(zip(links.source.tolist(), links.target.tolist(), strict=True))


@pytest.mark.parametrize("method", ["fast", "clues"])
def test_links_are_learnt_from_co_occurrence_against_word_order(method):
    colours, things = (
        {"red": "ahmar", "black": "aswad", "white": "abyad"},
        {"horse": "hisan", "house": "bayt", "boat": "qarib"},
    )
    source = [[word] for word in colours | things] + [[c, t] for c in colours for t in things]
    target = [[(colours | things)[word] for word in reversed(bead)] for bead in source]
    found = pairs(link_words(TextToLink(source), TextToLink(target), method=method))
    assert found == {(k, k if k < 6 else k ^ 1) for k in range(24)}


def test_a_dictionary_links_words_that_are_seen_once():
    concepts = {"red": ["1"], "ahmar": ["1"], "horse": ["2"], "hisan": ["2"]}.__getitem__
    source, target = (
        TextToLink([words], None, concepts) for words in (["red", "horse"], ["hisan", "ahmar"])
    )
    assert pairs(link_words(source, target)) == {(0, 1), (1, 0)}


def test_a_lexicon_from_elsewhere_outweighs_word_order():
    texts = TextToLink([["red", "horse"]]), TextToLink([["hisan", "ahmar"]])
    assert pairs(link_words(*texts)) == {(0, 0), (1, 1)}
    lexicon = {("red", "ahmar"): 5, ("horse", "hisan"): 5}
    assert pairs(link_words(*texts, lexicon=lexicon)) == {(0, 1), (1, 0)}


def test_the_best_aligner_follows_the_vectors():
    """Two words change places, which only their vectors show."""
    texts = TextToLink([list("abcdef")]), TextToLink([list("uvwxyz")])
    order = [0, 1, 3, 2, 4, 5]
    sides = np.eye(6, dtype=np.float32), np.eye(6, dtype=np.float32)[order]
    vectors = tuple(lambda start, end, side=side: 0.9 * side[start:end] for side in sides)
    assert pairs(link_words(*texts, method="best", vectors=vectors)) == set(enumerate(order))


def test_untranslated_beads_have_no_links():
    assert not pairs(link_words(TextToLink([["a"], []]), TextToLink([[], ["a"]])))
