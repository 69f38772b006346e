import pytest
from hypothesis import given
from hypothesis import strategies as st

from corpora.formats.tagged import read_tagged
from corpora.language.errors import InputError

EXPECTED = [[("We", "P"), ("sail", "V"), (".", "S")], [("1/2", "N"), (".", "S")]]


def row(number, form, tag):
    return f"{number}\t{form}\t_\t{tag}\t_\t_\t_\t_\t_\t_\n"


def as_conllu(sentences):
    return "".join(
        "".join(row(number, *word) for number, word in enumerate(own, 1)) + "\n"
        for own in sentences
    )


def pairs(text):
    found = read_tagged(text, "file").sentences
    return [[word[:2] for token in sentence for word in token.words] for sentence in found]


@pytest.mark.parametrize(
    "text",
    [
        as_conllu(EXPECTED),
        "We/P sail/V ./S\n\n1/2/N   ./S",
        "We\tP\nsail\tV\n.\tS\n\n1/2\tN\n.\tS\n",
        "word\ttag\nWe\tP\nsail\tV\n.\tS\n1/2\tN\n.\tS\n",
        '"We"\t"P"\n"sail"\t"V"\n"."\t"S"\n\t\n"1/2"\t"N"\n"."\t"S"\n',
        "We P\nsail V\n. S\n\n1/2 N\n. S\n",
        "<doc id='a'>\n<s>\nWe\tP\nsail\tV\n<g/>\n.\tS\n</s>\n<s>\n1/2\tN\n.\tS\n</s>\n</doc>\n",
        "We\twe\tP\nsail\tsail\tV\n.\t.\tS\n\n1/2\t1/2\tN\n.\t.\tS\n",
    ],
)
def test_every_format_gives_the_same_sentences(text):
    assert pairs(text) == EXPECTED


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (row(1, "a", "D") + "2\tb\t_\n", 2),
        (row(1, "a", "D") + row(3, "b", "N"), 2),
        (row(1, "a", "D") + row("2-3", "du", "_") + row(2, "de", "P"), 2),
        (row(1, "a", "D") + "# text = b\n" + row(1, "b", "N"), 2),
        ("a\tD\nb\tN\nc\n", 3),
        ("a\tD\nb\tN N\n", 2),
        ("a/D b/N\n\nc/D d/\n", 3),
    ],
)
def test_a_malformed_file_is_refused_with_its_line(text, line):
    with pytest.raises(InputError, match=f"file, line {line}:"):
        read_tagged(text, "file")


_WORDS = st.tuples(st.text("abé/#ك", min_size=1, max_size=4), st.sampled_from(["N", "فعل"]))


@given(st.lists(st.lists(_WORDS, min_size=1, max_size=4), min_size=1, max_size=4))
def test_what_is_written_is_read(sentences):
    slashed = "\n".join(" ".join(map("/".join, own)) for own in sentences)
    assert pairs(as_conllu(sentences)) == pairs(slashed) == sentences


def test_swapped_columns_are_refused():
    with pytest.raises(InputError, match="Put the word first"):
        read_tagged("N\tsea\nN\tport\nN\tboat\nV\tsail\n", "file")
