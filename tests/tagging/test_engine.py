from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.language.tokens import token_spans
from corpora.language.values import TaggedToken, TaggedWord
from tagging.bundled import load_tagger
from tagging.engine.hmm import forward_backward, viterbi
from tagging.engine.tagger import Tagger, train
from tagging.engine.wazn import matching_patterns


def tagged(language, text):
    tagger = load_tagger(language)
    tokens = [text[start:end] for start, end in token_spans(text, language)]
    words = [word for token in tagger.split([tokens])[0] for word in token]
    return {word: guess[:2] for word, guess in zip(words, tagger.tag([words])[0], strict=True)}


@given(st.integers(0, 999), st.integers(1, 4))
def test_the_kernels_agree_with_trying_every_path(seed, length):
    random = np.random.default_rng(seed)
    initial, transitions, emissions = (random.random(shape) for shape in (3, (3, 3), (length, 3)))
    emissions[:, 0] *= random.integers(2, size=length)
    weights = {
        path: initial[path[0]]
        * transitions[list(path[:-1]), list(path[1:])].prod()
        * emissions[range(length), path].prod()
        for path in product(range(3), repeat=length)
    }
    posteriors = np.zeros((length, 3))
    for path, weight in weights.items():
        posteriors[range(length), path] += weight / sum(weights.values())
    assert tuple(viterbi(initial, transitions, emissions)) == max(weights, key=weights.get)
    np.testing.assert_allclose(forward_backward(initial, transitions, emissions), posteriors)


def test_a_word_may_fit_several_patterns():
    """The paper's open problem: نجار is both فعال and نفعل."""
    assert {"12ا3", "ن123"} <= set(matching_patterns("نجار"))


def test_an_unknown_word_is_tagged_by_its_pattern():
    words = [("مكتوب", "ADJ"), ("معلوم", "ADJ"), ("يكتبون", "VERB"), ("يعلمون", "VERB")]
    sentences = [[TaggedToken(form, (TaggedWord(form, tag, form),))] for form, tag in words]
    guesses = Tagger(train(sentences, "ar")).tag([["مشروب"], ["يشربون"]])
    assert [sentence[0].tag for sentence in guesses] == ["ADJ", "VERB"]


@pytest.mark.parametrize(
    ("language", "token", "words"),
    [
        ("fr", "du", "de le"),
        ("fr", "Au", "À le"),
        ("it", "della", "di la"),
        ("it", "parlarne", "parlar ne"),
        ("es", "díjole", "dijo le"),
        ("es", "vuelo", "vuelo"),
        ("en", "don’t", "do n’t"),
        ("en", "Passepartout's", "Passepartout 's"),
        ("en", "its", "its"),
        ("ar", "وبكتابه", "و ب كتاب ه"),
        ("ar", "للمدينة", "ل المدينة"),
        ("ar", "مَدِينَتهم", "مدينة هم"),
    ],
)
def test_clitics(language, token, words):
    assert load_tagger(language).split([[token]]) == [[tuple(words.split())]]


@pytest.mark.parametrize(
    ("language", "text", "word", "expected"),
    [
        ("en", "We saw the sea.", "saw", ("VERB", "see")),
        ("en", "They miss the boat.", "miss", ("VERB", "miss")),
        ("fr", "Le voyageur regarda les chevaux.", "regarda", ("VERB", "regarder")),
        ("fr", "Il ouvre la porte.", "porte", ("NOUN", "porte")),
        ("es", "Los caballos bebieron agua.", "bebieron", ("VERB", "beber")),
        ("it", "I viaggiatori dormivano.", "dormivano", ("VERB", "dormire")),
        ("ar", "وصلنا إلى المدينة.", "المدينة", ("NOUN", "مدينة")),
        ("ar", "زار الرئيس برلين.", "برلين", ("PROPN", "برلين")),
    ],
)
def test_bundled_models(language, text, word, expected):
    assert tagged(language, text)[word] == expected


def test_vowels_and_tatweel_change_no_tag():
    plain, typed = tagged("ar", "وصل الرجل إلى المدينة"), tagged("ar", "وَصَلَ الرَّجُلُ إلى المديـــنة")
    assert list(plain.values()) == list(typed.values())


@given(st.text(min_size=1, max_size=12), st.sampled_from(["en", "es", "ar"]))
def test_any_token_gets_words_with_a_tag_and_a_lemma(text, language):
    for form, (tag, lemma) in tagged(language, "".join(filter(str.isprintable, text))).items():
        assert tag.isupper()
        assert form.strip() == form != ""
        assert lemma.strip() == lemma != ""
