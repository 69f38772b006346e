from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.language.errors import InputError
from corpora.language.values import TaggedToken, TaggedWord
from tagging.bundled import load_tagger
from tagging.engine import lattice, model_file, training
from tagging.engine.analyses import all_derivations, derivation_of
from tagging.engine.annotator import Annotator
from tagging.engine.tagger import Tagger, words_in
from tagging.engine.wazn import patterns
from tagging.methods import METHODS


def analysed(language, text):
    """Each word, with its analysis."""
    tagger = load_tagger(language)
    words = words_in(Annotator(tagger).split_text([text], language)[1])
    return list(zip(words[0], tagger.tag(words).analyses, strict=True))


def tagged(language, text):
    return {word: analysis[:2] for word, analysis in analysed(language, text)}


def sentences_of(*lines):
    pairs = ([item.split("/") for item in line.split()] for line in lines)
    return [[TaggedToken(form, (TaggedWord(form, tag),)) for form, tag in own] for own in pairs]


@given(st.integers(0, 999), st.integers(1, 4))
def test_the_kernels_agree_with_trying_every_path(seed, length):
    random = np.random.default_rng(seed)
    scores, steps = (3 * random.standard_normal(s, np.float32) for s in ((length, 3), (4, 3)))
    weights = {
        path: np.exp(steps[[3, *path[:-1]], path].sum() + scores[range(length), path].sum())
        for path in product(range(3), repeat=length)
    }
    posteriors = np.zeros((length, 3))
    for path, weight in weights.items():
        posteriors[range(length), path] += weight / sum(weights.values())
    own = lattice.Lattice(scores, steps, np.array([0, length]))
    best = lattice.best_tags(own)
    assert tuple(best) == max(weights, key=weights.get)
    ranked = lattice.ranked(own, best)
    assert (np.sort(ranked.tags) == [0, 1, 2]).all()
    expected = np.take_along_axis(posteriors, ranked.tags, 1)
    np.testing.assert_allclose(ranked.posteriors, expected, atol=2e-3)


def test_the_base_is_as_large_as_the_papers():
    assert len({pattern.shape for pattern in patterns()}) >= 3800


def test_a_word_gets_all_its_patterns_ranked():
    """The paper's open problem: نجار is both فعال and نفعل."""
    (found,) = all_derivations(["نجار"], ["NOUN"])
    assert found[0][:2] == ("نجر", "فعال")
    assert "نفعل" in {each.pattern for each in found}
    assert sorted(found, key=lambda each: -each.probability) == found


@pytest.mark.parametrize(
    ("word", "tag", "root", "pattern"),
    [
        ("تدحرج", "VERB", "دحرج", "تفعلل"),
        ("يكتبون", "VERB", "كتب", "يفعلون"),
        ("قال", "VERB", "قول", "فعل"),
        ("استقبال", "NOUN", "قبل", "استفعال"),
        ("المساجد", "NOUN", "سجد", "المفاعل"),
        ("على", "ADP", "", ""),
    ],
)
def test_roots(word, tag, root, pattern):
    best = all_derivations([word], [tag])[0][0][:2] if len(root) == 4 else derivation_of(word, tag)
    assert best == (root, pattern)


@pytest.mark.parametrize(
    ("method", "expected"),
    [("hmm", ["ADJ", "ADJ"]), ("hmm-patterns", ["ADJ", "VERB"]), ("perceptron", ["ADJ", "VERB"])],
)
def test_an_unknown_word_is_tagged_by_its_pattern(method, expected):
    sentences = sentences_of("مكتوب/ADJ", "معلوم/ADJ", "يكتبون/VERB", "يعلمون/VERB")
    model = training.train(training.blank_model("ar", method=method), sentences)
    assert Tagger(model).tags([["مشروب"], ["يشربون"]]) == expected


@pytest.mark.parametrize("method", METHODS)
def test_a_model_survives_its_file_and_gives_runners_up(method):
    sentences = sentences_of("the/D saw/N cuts/V", "we/P saw/V the/D sea/N") * 3
    model = training.train(training.blank_model("en", "xpos", method), sentences)
    found = Tagger(model_file.loads(model_file.dumps(model))).tag([["we", "saw", "the", "saw"]])
    assert found.tags == ["P", "V", "D", "N"]
    for tag, sure, others in zip(found.tags, found.confidences, found.runners_up, strict=True):
        assert tag not in dict(others)
        assert sure > others[0][1] >= others[1][1]


@pytest.mark.parametrize("cut", [0, 10, -40])
def test_a_damaged_model_is_refused(cut):
    model = training.train(training.blank_model("en"), sentences_of("sea/NOUN"))
    with pytest.raises(InputError):
        model_file.loads(model_file.dumps(model)[:cut], "own.model")


def test_clitics_are_learnt_for_any_language():
    zum = TaggedToken("zum", (TaggedWord("zu", "ADP"), TaggedWord("dem", "DET")))
    sentences = [[zum, *own] for own in sentences_of("Meer/NOUN", "Hafen/NOUN")]
    tagger = Tagger(training.train(training.blank_model("de"), sentences))
    assert tagger.split([["zum", "Fluss"]]) == [[("zu", "dem"), ("Fluss",)]]


def test_corrections_adapt_a_model_and_leave_the_rest():
    base = load_tagger("en")
    corrected = sentences_of(*(f"We/ {v}/ the/ Nautilus/X ./" for v in ("saw", "left", "met")))
    adapted = Tagger(training.train(base.model, corrected))
    rest = [["The", "old", "captain", "sailed", "to", "Paris", "in", "May", "."]]
    assert adapted.tags([["They", "found", "the", "Nautilus", "."]])[3] == "X"
    assert adapted.tags(rest) == base.tags(rest)


@pytest.mark.parametrize(
    ("language", "token", "words"),
    [
        ("fr", "du", "de le"),
        ("fr", "Au", "À le"),
        ("it", "della", "di la"),
        ("it", "parlarne", "parlar ne"),
        ("es", "díjole", "dijo le"),
        ("es", "dámelo", "da me lo"),
        ("es", "vuelo", "vuelo"),
        ("en", "don’t", "do n’t"),
        ("en", "Passepartout's", "Passepartout 's"),
        ("en", "its", "its"),
        ("ar", "وبكتابه", "و ب كتاب ه"),
        ("ar", "بالله", "ب الله"),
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
        ("es", "Cándido dixo que no.", "dixo", ("VERB", "decir")),
        ("fr", "Il parloit bas.", "parloit", ("VERB", "parler")),
        ("it", "I viaggiatori dormivano.", "dormivano", ("VERB", "dormire")),
        ("ar", "وصلنا إلى المدينة.", "المدينة", ("NOUN", "مدينة")),
        ("ar", "زار الرئيس برلين.", "برلين", ("PROPN", "برلين")),
    ],
)
def test_bundled_models(language, text, word, expected):
    assert tagged(language, text)[word] == expected


CLEAN = "وصل الرجل إلى مدينتهم الكبيرة في 1325 وكتب كتابا"


@pytest.mark.parametrize(
    "typed",
    [
        "وَصَلَ الرَّجُلُ إِلَى مَدِينَتِهِمْ الكَبِيرَةِ فِي 1325 وَكَتَبَ كِتَابًا",
        CLEAN.replace("ين", "يـــن").replace("وك", "وـك"),
        CLEAN.replace("ي", "\u06cc").replace("ك", "\u06a9"),
        CLEAN.replace("1325", "١٣٢٥"),
        "\u200f" + CLEAN.replace(" ", "\u200e \u200f"),
        CLEAN.replace("ل", "\ufedf").replace("ك", "\ufedb").replace("و", "\ufeed"),
    ],
    ids=["vowels", "tatweel", "persian", "digits", "marks", "presentation"],
)
def test_arabic_as_it_is_typed(typed):
    clean, found = ([each for _, each in analysed("ar", text)] for text in (CLEAN, typed))
    assert [(a.tag, a.root, a.pattern) for a in found] == [
        (a.tag, a.root, a.pattern) for a in clean
    ]
    assert [a.lemma for a in found if a.tag != "NUM"] == [a.lemma for a in clean if a.tag != "NUM"]


@given(st.text(min_size=1, max_size=12), st.sampled_from(["en", "es", "ar"]))
def test_any_token_gets_words_with_a_tag_and_a_lemma(text, language):
    for form, (tag, lemma) in tagged(language, "".join(filter(str.isprintable, text))).items():
        assert tag.isupper()
        assert form.strip() == form != ""
        assert lemma.strip() == lemma != ""
