"""CoNLL-U, the format of Universal Dependencies."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import regex

from corpora.language.errors import InputError, gettext_noop
from corpora.language.values import Span, TaggedToken, TaggedWord

ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
TAG_COLUMNS = {"upos": UPOS, "xpos": XPOS}
_FIRST_WORD = regex.compile(
    r"(?m)^1(?:-\d+)?(?:\t[^\t\n]*){9}\s*$|\A\s*(?:#.*\n)*# ?(?:sent_id|text) ?="
)
_SENTENCE = re.compile(r"(?m)^((?:#.*\n?)*+)((?:[^\S\n]*+\S.*\n?)*+)")
_RANGE = regex.compile(r"([1-9][0-9]{0,8})-([1-9][0-9]{0,8})")
_EMPTY_NODE = regex.compile(r"([0-9]{1,9})\.[1-9][0-9]*")
_HEAD_LENGTH = 20_000
_IDS = [str(number) for number in range(1, 200)]


class Block(NamedTuple):
    """A sentence as it stands in a file."""

    line: int  # of its first row, from 1
    comments: list[str]
    rows: list[list[str]]  # words, ranges and empty nodes, each with ten columns

    @property
    def words(self) -> list[list[str]]:
        return [row for row in self.rows if row[ID].isdigit()]


def is_conllu(text: str) -> bool:
    return bool(_FIRST_WORD.search(text[:_HEAD_LENGTH]))


def refusal(name: str, line: int, message: str, **values: object) -> InputError:
    return InputError(message, name=name, line=line, **values)


class Chunk(NamedTuple):
    """A sentence whose rows are yet to be read."""

    line: int
    comments: list[str]
    rows: str

    def block(self, name: str) -> Block:
        """Refuses what would be misread. The `conllu` library lets most of that pass."""
        rows = [row.rstrip().split("\t") for row in self.rows.split("\n")]
        _check(block := Block(self.line, self.comments, rows), name)
        return block


def read_chunks(text: str) -> Iterator[Chunk]:
    line, place = 1, 0
    comments: list[str] = []
    for found in _SENTENCE.finditer(text):
        comments += found[1].splitlines()
        if found[2]:
            line += text.count("\n", place, place := found.start(2))
            yield Chunk(line, comments, found[2].removesuffix("\n"))
            comments = []


def read_blocks(text: str, name: str) -> Iterator[Block]:
    return (chunk.block(name) for chunk in read_chunks(text))


def _check(block: Block, name: str) -> None:
    ids = [row[ID] for row in block.rows if len(row) == 10 and all(row) and row[FORM].strip()]
    if len(ids) == len(block.rows) and ids == _IDS[: len(ids)]:
        return  # as most are
    words, range_end, range_line = 0, 0, 0
    for line, row in enumerate(block.rows, block.line):
        if row[ID].startswith("#"):
            message = gettext_noop(
                "%(name)s, line %(line)d: a comment inside a sentence. Is a blank line missing?"
            )
            raise refusal(name, line, message)
        if len(row) != 10:
            message = gettext_noop(
                "%(name)s, line %(line)d: %(count)d columns, and CoNLL-U has 10, between tabs."
            )
            raise refusal(name, line, message, count=len(row))
        if "" in row or row[FORM].isspace():
            message = gettext_noop(
                "%(name)s, line %(line)d: a column is empty. Write _ for no value."
            )
            raise refusal(name, line, message)
        if row[ID] == str(words + 1):
            words += 1
        elif (span := _RANGE.fullmatch(row[ID])) and range_end < int(span[1]) == words + 1 <= int(
            span[2]
        ):
            range_end, range_line = int(span[2]), line
        elif not ((node := _EMPTY_NODE.fullmatch(row[ID])) and int(node[1]) == words):
            message = gettext_noop(
                "%(name)s, line %(line)d: the id is “%(id)s”, where word %(word)d should come."
            )
            raise refusal(name, line, message, id=row[ID][:20], word=words + 1)
    if range_end > words or not words:
        message = gettext_noop(
            "%(name)s, line %(line)d: the sentence ends before the words that this line needs."
        )
        raise refusal(name, range_line or block.line, message)


def tokens_of(block: Block, column: str = "upos") -> list[TaggedToken]:
    tokens: list[TaggedToken] = []
    missing, place = 0, TAG_COLUMNS[column]
    for row in block.rows:
        if row[ID].isdigit():
            # A typo's lemma is that of the word which was meant: "misinformed" for "miss".
            has_lemma = row[LEMMA] != "_" and "Typo=Yes" not in row[FEATS]
            tag = "" if row[place] == "_" else row[place].strip()
            word = TaggedWord(row[FORM], tag, row[LEMMA] if has_lemma else "")
            if missing:
                tokens[-1] = TaggedToken(tokens[-1].written, (*tokens[-1].words, word))
                missing -= 1
            else:
                tokens.append(TaggedToken(word.form, (word,)))
        elif "-" in row[ID]:
            first, last = row[ID].split("-")
            missing = int(last) - int(first) + 1
            tokens.append(TaggedToken(row[FORM], ()))
    return tokens


def misc_of(row: Sequence[str]) -> dict[str, str]:
    items = (item.partition("=") for item in row[MISC].split("|") if item != "_")
    return {key: value for key, _, value in items}


def write_block(block: Block) -> str:
    return "\n".join([*block.comments, *map("\t".join, block.rows)]) + "\n\n"


def write_comments(comments: Mapping[str, object]) -> str:
    """Comment lines. True gives a bare key; empty values are left out."""
    return "".join(
        f"# {key}\n" if value is True else f"# {key} = {' '.join(str(value).split())}\n"
        for key, value in comments.items()
        if value
    )


def columns(lemma: str = "", upos: str = "", xpos: str = "", misc: Iterable[str] = ()) -> str:
    """All that follows a word's form on its line."""
    return f"{lemma or '_'}\t{upos or '_'}\t{xpos or '_'}\t_\t_\t_\t_\t{'|'.join(misc) or '_'}"


def write_sentence(
    text: str, spans: Iterable[Span], splits: Iterable[Sequence[str]], rests: Iterator[str]
) -> str:
    """The text line and the word lines, with the blank line that ends a sentence.

    Each token has a span and its words' forms; each word takes its `columns` from `rests`.
    """
    lines, number, spaced, blank = [f"# text = {text}"], 1, text + " ", columns()
    for (start, end), forms in zip(spans, splits, strict=True):
        is_whole = len(forms) == 1
        rest = next(rests) if is_whole else blank
        if not spaced[end].isspace():
            rest = (rest[:-1] if rest.endswith("\t_") else rest + "|") + "SpaceAfter=No"
        if is_whole:
            lines.append(f"{number}\t{text[start:end]}\t{rest}")
            number += 1
            continue
        lines.append(f"{number}-{number + len(forms) - 1}\t{text[start:end]}\t{rest}")
        for form in forms:
            lines.append(f"{number}\t{form}\t{next(rests)}")
            number += 1
    return "\n".join(lines) + "\n\n"
