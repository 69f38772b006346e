import io
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.alignment.engine.rungs import is_rising, ladder_of_units
from corpora.formats.catalogue import File, read_files
from corpora.language.errors import InputError


def books(*paths, language=""):
    return read_files([File(path.name, path.read_bytes()) for path in paths], language)


def sentences(book):
    return [entry.passage.text for entry in book.sentences() if not entry.passage.aside]


@pytest.mark.parametrize(
    ("pattern", "counts"),
    [
        ("vertical/brown-ref.vrt", [308]),
        ("vertical/T990507.2.vrt", [2]),
        ("conllu/ar_pud*", [100]),
        ("conllu/valid/tanl*", [3]),
        ("tei/dkpro*", [2]),
        ("senseval/senseval2ls.xml", [2]),
        ("docx/simple-list*", [2]),
        ("docx/strict*", [1]),
        ("docx/footnotes*", [1]),
        ("tmx/omegat/*en-ca*", [259, 259]),
        ("tmx/compliance/ImportTest1G*", [3, 3]),
        ("xces-intertext/intertext/*.xml", [113, 131]),
        ("xces-intertext/uplug/*[zs]", [286, 291]),  # two of the 288 are empty
    ],
)
def test_samples_have_their_counts(data, pattern, counts):
    assert [len(sentences(book)) for book in books(*(data / "formats").glob(pattern))] == counts


def test_every_other_sample_is_read_or_refused_with_a_cause(data):
    refused = set()
    for path in (data / "formats").rglob("*.*"):
        try:
            assert all(map(sentences, books(path)))
        except InputError as error:
            assert path.name.removesuffix(".gz") in str(error)
            refused.add(path)
    wanted = (
        path
        for path in refused
        if path.suffix in (".tmx", ".docx", ".epub") or path.parent.name in ("valid", "tei")
    )
    assert all("empty" in path.name and "node" not in path.name for path in wanted)


@pytest.mark.parametrize("name", ["verne_80days/en", "verne_80days/it", "gautier_espagne/fr"])
def test_text_and_html_give_the_same_sentences(data, name):
    text, page = (
        sentences(books(data / f"books/{name}.{end}", language=name[-2:])[0])
        for end in ("txt", "html")
    )
    page = [sentence.replace("œ", "oe") for sentence in page]  # the editions spell it differently
    assert len(set(text) & set(page)) >= 0.99 * len(set(text))


def zipped(content, times):
    for _ in range(times):
        with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("../../a", content)
        content = file.getvalue()
    return content


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (
            b'<!DOCTYPE t [<!ENTITY x SYSTEM "secret.txt">]><TEI><text><p>&x;</p></text></TEI>',
            "no entity",
        ),
        (b"<tmx>\n<tu></tmx>", "line 2"),
        (b"<html>" + b"<div>" * 300 + b"Deep", "200 deep"),
        (zipped(b"Text.", 3), "zips in zips"),
        (zipped(b"Text.", 1)[:-9], "damaged"),
        (b"<TEI><s>" + b"a " * 20_000 + b"</s></TEI>", "20000 characters"),
    ],
    ids=range(6),
)
def test_limits(content, cause):
    with pytest.raises(InputError, match=cause):
        read_files([File("a", content)])


PORTS = ["Cadiz", "Oran", "Tunis", "Malta", "Genoa", "Nice"]


def test_page_numbers_and_running_heads_are_set_aside():
    text = "".join(
        f"We sailed to {port} and\n\n{page} A VOYAGE\n\ncame to land.\n\n"
        for page, port in enumerate(PORTS, 8)
    )
    assert sentences(read_files([File("a", text.encode())], "en")[0]) == [
        f"We sailed to {port} and came to land." for port in PORTS
    ]


PIECES = [
    "<TEI>",
    "<tmx>",
    "<html>",
    "<s>",
    "</s>",
    "<w>",
    "</w>",
    "<p>",
    "</TEI>",
    "1\ta" + "\t_" * 8,
    "en,fr",
    "a/N",
    "0-0",
]


@given(
    st.lists(
        st.sampled_from([*PIECES, "\n", "\t", " ", "sea", '"', "[1]", "<i>", "<note>"]), max_size=12
    ),
    st.sampled_from(["a", "a.csv", "a.conllu", "a.vrt"]),
)
def test_any_file_is_read_whole_or_refused(pieces, name):
    with suppress(InputError):
        for book in read_files([File(name, "".join(pieces).encode())], "en"):
            for entry in book.sentences():
                assert all(
                    entry.passage.text[start:end].strip() for start, end, _ in entry.words or ()
                )


@given(
    *[st.lists(st.none() | st.tuples(st.integers(0, 4), st.just("g")), min_size=1, max_size=6)] * 2
)
def test_crossing_units_make_a_ladder_that_cuts_none(a, b):
    cuts = ladder_of_units(a, b).cuts
    assert is_rising(cuts) and cuts[-1] == [len(a), len(b)]
    assert not any({*a[:i], *b[:j]} & {*a[i:], *b[j:]} - {None} for i, j in cuts)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_vertical_text_with_any_line_end(line_end):
    content = "<text>\n<s>\nThe\tDET\tthe\nsea\tNOUN\tsea\n</s>\n</text>\n".replace("\n", line_end)
    (book,) = read_files([File("a", content.encode())], "en")
    assert [entry.passage.text for entry in book.sentences()] == ["The sea"]


@pytest.mark.parametrize(
    "content",
    [
        "".join(f"{n}\t{'a' * 99}" + "\t_" * 8 + "\n" for n in range(1, 251)),
        "<TEI><text><s>?" + "<w>abc</w>" * 6000 + "</s></text></TEI>",
    ],
    ids=["conllu", "tei"],
)
def test_a_sentence_made_anew_from_its_tokens_keeps_to_the_limit(content):
    with pytest.raises(InputError, match="more than 20000 characters"):
        read_files([File("a", content.encode())], "en")


def test_an_empty_language_column_is_named():
    with pytest.raises(InputError, match=r"a\.csv names the language es, but has no words in it"):
        read_files([File("a.csv", b"fr,en,Spanish\nLa mer.,The sea.,\n")])
