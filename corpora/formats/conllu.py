"""CoNLL-U, the format of Universal Dependencies."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple, TextIO

from corpora.language.values import TaggedToken, TaggedWord, Word


class Columns(NamedTuple):
    """What is known of a word. An empty value is written as "_"."""

    lemma: str = ""
    tag: str = ""
    misc: tuple[str, ...] = ()


def read_treebank(file: TextIO) -> Iterator[list[TaggedToken]]:
    """Each sentence's tokens, with their words."""
    import conllu

    for sentence in conllu.parse_incr(file):
        tokens: list[TaggedToken] = []
        token_end = 0
        for row in sentence:
            if isinstance(row["id"], int):
                # A typo's lemma is that of the word which was meant: "misinformed" for "miss".
                is_typo = "Typo" in (row["feats"] or {})
                word = TaggedWord(row["form"], row["upos"], "_" if is_typo else row["lemma"])
                if row["id"] <= token_end:
                    tokens[-1] = tokens[-1]._replace(words=(*tokens[-1].words, word))
                else:
                    tokens.append(TaggedToken(word.form, (word,)))
            elif row["id"][1] == "-":
                token_end = row["id"][2]
                tokens.append(TaggedToken(row["form"], ()))
        yield tokens


def write_comments(comments: Mapping[str, object]) -> str:
    """Comment lines. True gives a bare key; empty values are left out."""
    return "".join(
        f"# {key}\n" if value is True else f"# {key} = {' '.join(str(value).split())}\n"
        for key, value in comments.items()
        if value
    )


def write_sentence(text: str, words: Sequence[Word], columns: Iterable[Columns]) -> str:
    """The text line and the word lines, with the blank line that ends a sentence."""
    lines = [f"# text = {text}"]
    number = 1
    annotated = zip(words, columns, strict=True)
    for (start, end), group in groupby(annotated, lambda pair: (pair[0].start, pair[0].end)):
        token = list(group)
        written = text[start:end]
        spacing = ("SpaceAfter=No",) if text[end : end + 1].strip() else ()
        if len(token) > 1:
            lines.append(_line(f"{number}-{number + len(token) - 1}", written, Columns(), spacing))
        for word, known in token:
            lines.append(
                _line(number, word.form, known, ())
                if len(token) > 1
                else _line(number, written, known, spacing)
            )
            number += 1
    return "\n".join(lines) + "\n\n"


def _line(number: int | str, form: str, known: Columns, spacing: tuple[str, ...]) -> str:
    misc = "|".join(known.misc + spacing) or "_"
    return f"{number}\t{form}\t{known.lemma or '_'}\t{known.tag or '_'}\t_\t_\t_\t_\t_\t{misc}"
