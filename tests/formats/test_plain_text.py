import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.formats.catalogue import File, read_files
from corpora.language.errors import InputError
from corpora.language.sentences import split_sentences
from corpora.language.values import Mark
from tests.support import DEMO

BOOK = """\
The Project Gutenberg eBook of A Walk

*** START OF THE PROJECT GUTENBERG EBOOK A
WALK ***

Produced by volunteers



CONTENTS

  CHAPTER I. The Road      1

  CHAPTER II. The Inn      9




CHAPTER I

We took the _old coach-
road_--the only one[1]--and
walked

[Illustration: The road [north].

From a drawing.]

until dark.[Footnote 2: About six.] It rained.

[1] It is paved now.

       *       *       *

CHAPTER II

[3] is how the landlord numbered our room.

End of Project Gutenberg's A Walk

*** END OF THE PROJECT GUTENBERG EBOOK A WALK ***
The licence.
"""


def read(text, language="en", encoding="utf-8"):
    return read_files([File("book.txt", text.encode(encoding))], language)[0].paragraphs


def texts(paragraphs):
    return [paragraph.text for paragraph in paragraphs if not paragraph.aside]


def test_a_gutenberg_book():
    paragraphs = read(BOOK)
    assert texts(paragraphs) == [
        "CHAPTER I",
        "We took the old coach-road—the only one—and walked until dark. It rained.",
        "CHAPTER II",
        "[3] is how the landlord numbered our room.",
    ]
    assert [p.text for p in paragraphs if p.heading] == ["CHAPTER I", "CHAPTER II"]
    assert [p.aside for p in paragraphs if p.aside] == [
        *("licence", "credits", "contents", "contents", "contents"),
        *("illustration", "note", "note", "ornament", "licence"),
    ]
    walk = next(p for p in paragraphs if p.text.startswith("We took"))
    assert walk.marks == (Mark("emphasis", 12, 26), Mark("call", 39, 39, "1"))


@pytest.mark.parametrize(
    ("language", "encoding"),
    [
        *(("fr", name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "latin-1", "mac-roman")),
        *(("es", "cp1252"), ("it", "cp850"), ("ar", "cp1256"), ("ar", "utf-16")),
    ],
)
def test_usual_encodings_read_alike(language, encoding):
    assert read(DEMO[language], language, encoding) == read(DEMO[language], language)


def test_a_short_text_is_read_in_its_own_languages_code_page():
    assert texts(read("Él llegó mañana.", "es", "cp1252")) == ["Él llegó mañana."]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", "  \n"),
        lambda text: text.replace(" ", "\xa0"),
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: "\n".join(" ".join(block.split()) for block in text.split("\n\n")),
    ],
    ids=["crlf", "cr", "trailing spaces", "no-break spaces", "decomposed", "a paragraph a line"],
)
def test_ways_of_saving_read_alike(saved):
    assert read(saved(DEMO["fr"]), "fr") == read(DEMO["fr"], "fr")


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("l'_Institution_ et _esq._, =bold=", "l'Institution et esq., bold"),
        ("A file_name_here stays, and 2 = 1 + 1.", "A file_name_here stays, and 2 = 1 + 1."),
        ("An _unclosed mark.", "An unclosed mark."),
        ("It is said [3] , so {93a} and [sic] in [1845].", "It is said, so and [sic] in [1845]."),
        ("An open [Illustration: bracket stays.", "An open [Illustration: bracket stays."),
        ("Il dit «9» et sortit.", "Il dit «9» et sortit."),
        ("خرجت «9» من طنجة «12» .", "خرجت من طنجة."),
    ],
)
def test_markup(written, meant):
    assert texts(read(written)) == [meant]


@pytest.mark.parametrize(
    "text", ["Chapter 3 of that book is dull.", "Contents\n\nThe box held nothing.", "I went."]
)
def test_prose_is_not_taken_for_structure(text):
    assert not any(paragraph.heading or paragraph.aside for paragraph in read(text))


def test_text_after_an_unspaced_table_of_contents_is_kept():
    text = (
        "Contents\n\nChapter I\n\nChapter II\n\nChapter I\n\nWe left in 1840\n\nChapter II\n\nEnd."
    )
    assert texts(read(text)) == ["Chapter I", "We left in 1840", "Chapter II", "End."]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf \r\n\t", "is empty"),
        (b"%PDF-1.7\n...", "is PDF"),
        (bytes(range(256)) * 9, "binary file"),
        (b"* * *\n\n[Illustration]\n\n1845", "has no words"),
    ],
)
def test_what_is_no_book_is_refused_with_the_cause(content, cause):
    with pytest.raises(InputError, match=f"book.txt.*{cause}"):
        read_files([File("book.txt", content)], "en")


@given(
    st.lists(
        st.sampled_from(
            [
                *"_=[]\n .,e\u0301\xa0",
                "--",
                "\n\n",
                "[1]",
                "[Footnote: ",
                "word",
                "Contents",
                "I",
                "Notes",
            ]
        ),
        max_size=40,
    )
)
def test_no_word_is_lost_and_marks_stay_inside_their_text(parts):
    text = "Éh bien.\n\n" + "".join(parts)
    passages = [s for paragraph in read(text) for s in split_sentences(paragraph, "en")]
    assert sum(passage.text.count("word") for passage in passages) == text.count("word")
    for passage in passages:
        assert passage.text == unicodedata.normalize("NFC", passage.text.strip()) != ""
        assert all(0 <= mark.start <= mark.end <= len(passage.text) for mark in passage.marks)


@pytest.mark.parametrize(
    ("name", "chapters"),
    [
        *((f"verne_80days/{language}", 37) for language in ("fr", "en", "it")),
        *((f"voltaire_candide/{language}", 30) for language in ("fr", "en", "es")),
        ("borrow_bible_in_spain/en", 57),
        ("darwin_beagle/en", 21),
        ("ibn_battuta/ar", 18),
    ],
)
def test_real_books(data, name, chapters):
    paragraphs = read_files([File(name, (data / f"books/{name}.txt").read_bytes())], name[-2:])[
        0
    ].paragraphs
    assert sum(paragraph.heading for paragraph in paragraphs) == chapters
    text = " ".join(texts(paragraphs))
    assert not [mark for mark in ("Gutenberg", "_", "--", "[1]", "[Illus") if mark in text]
