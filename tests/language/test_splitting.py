import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.language.codes import direction, language_code
from corpora.language.errors import InputError
from corpora.language.folding import normalise
from corpora.language.sentences import LONGEST_SENTENCE, sentence_spans, split_sentences
from corpora.language.tokens import token_spans
from corpora.language.values import Mark, Passage

LANGUAGES = st.sampled_from(["en", "fr", "es", "it", "ar", "zh", "de"])
PROSE = st.lists(
    st.sampled_from([*"aBé l'.?!»«\"—-,1٣و؟。中\u200f\u0301\xa0", "Mr.", "etc. ", "-il", ". T"])
    | st.characters(codec="utf-8")
).map(lambda parts: normalise("".join(parts)))


def pieces(text, spans):
    return [text[start:end] for start, end in spans]


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("en", "Mr. Fogg lives at No. 7.| He is out."),
        ("en", "We were in lat. 50 degs. south.| It froze."),
        ("en", '"Stop!" he cried.| "Who goes?"| No one came.'),
        ("en", '"Far?" I asked.| "No!" Mr. Fogg said.| "Go!"| Fix went.'),
        ("en", '"But I—"| "Enough!"'),
        ("fr", 'Il dit : " Non . "| " Si ! " dis-je .| Il partit .| " Adieu . "'),
        ("en", "J. R. Smith came, said I.| He left."),
        ("en", "1. The first rule.| It is short."),
        ("fr", "MM. Baring paient.| —Vraiment? dit-il.| « Oui. »| Il sort."),
        ("fr", "Bayonne.|—La frontière."),
        ("es", "Vino el Sr. Gil.| ¿Qué quiere?| ¡Nada!"),
        ("it", "Il sig. Rossi tacque...| Poi rise... e uscì."),
        ("ar", "هل وصلت؟| نعم وصلت.| ثم خرجنا."),
        ("zh", "我们到了。|天很冷。"),
        ("en", "no capitals here.| none at all."),
    ],
)
def test_sentences(language, marked):
    text = marked.replace("|", "")
    assert pieces(text, sentence_spans(text, language)) == [s.strip() for s in marked.split("|")]


def test_an_arabic_run_on_is_cut_at_its_commas():
    text = "ووصلنا إلى المدينة الكبيرة، " * 200
    sentences = pieces(text, sentence_spans(text, "ar"))
    assert all(len(sentence) <= 400 and sentence.endswith("،") for sentence in sentences)


def test_no_sentence_passes_the_limit():
    assert max(end - start for start, end in sentence_spans("a" * 9000, "en")) == LONGEST_SENTENCE


def test_marks_follow_their_sentences():
    marks = (Mark("emphasis", 3, 11), Mark("call", 8, 8, "1"))
    first, second = split_sentences(Passage("We left. It rained.", marks), "en")
    assert first.marks == (Mark("emphasis", 3, 8), Mark("call", 8, 8, "1"))
    assert second.marks == (Mark("emphasis", 0, 2),)


@pytest.mark.parametrize(
    ("language", "text", "tokens"),
    [
        ("en", "Mr. Fogg's well-known £20,000...", "Mr. Fogg's well - known £ 20,000 ..."),
        ("en", "Figs, etc., and dates, etc.", "Figs , etc. , and dates , etc ."),
        ("fr", "L’eau—dit-il aujourd'hui lui-même", "L’ eau — dit -il aujourd'hui lui-même"),
        ("fr", "Donnez-le-moi, peut-être", "Donnez -le -moi , peut-être"),
        ("it", "Un po' dell’acqua", "Un po' dell’ acqua"),
        ("ar", "وَصَلْنا، ثم ١٢٫٥", "وَصَلْنا ، ثم ١٢٫٥"),
        ("zh", "我们 ok", "我 们 ok"),
    ],
)
def test_tokens(language, text, tokens):
    assert pieces(text, token_spans(text, language)) == tokens.split()


@given(PROSE, LANGUAGES)
def test_no_character_is_lost_or_doubled(text, language):
    sentences = pieces(text, sentence_spans(text, language))
    tokens = [token for each in sentences for token in pieces(each, token_spans(each, language))]
    assert "".join(tokens) == "".join(text.split())


@pytest.mark.parametrize("written", ["fr", "FR", "fr-CA", "fr_FR", "fra", " fr "])
def test_language_codes_are_standardised(written):
    assert language_code(written) == "fr"


@pytest.mark.parametrize("written", ["", "xx", "French!", "../fr", "x-private", "und"])
def test_what_is_no_language_is_refused(written):
    with pytest.raises(InputError, match="not a language code"):
        language_code(written)


def test_direction():
    assert [direction(code) for code in ("ar", "he", "fa", "fr")] == ["rtl", "rtl", "rtl", "ltr"]
