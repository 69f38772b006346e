"""Tagged sentences to train on: CoNLL-U, vertical, or lines of word/TAG."""

import html
from collections.abc import Iterator
from typing import NamedTuple

import regex

from corpora.formats import conllu
from corpora.formats.conllu import refusal
from corpora.language.errors import InputError, gettext_noop
from corpora.language.values import TaggedToken, TaggedWord

LONGEST_TAG = 50
_STRUCTURE = regex.compile(r"<[/?!]?\p{L}[^\t]*>|<!--.*-->")
_INSIDE_SENTENCES = regex.compile(r"</?(?:g|hi|name|phr|seg|mwe)\b")
_HEADER = regex.compile(r"(?i)(?:word|form|token)s?\s+.*\b(?:tag|[ux]?pos)s?\b.*")
_FORMATTING = regex.compile(r"\p{Cf}")
_SENTENCE_ENDS = (".", "!", "?", "؟")
_NO_LEMMA = ("", "-", "_", "<unknown>")
# A column that repeats the word in this share of the rows holds lemmas.
_LEMMA_LIKENESS = 0.2
_SAMPLE, _GLANCE, _PLAINLY = 1000, 60, 0.8
_COMPOUND_TAG = regex.compile(
    r"[A-Z$+-]{2,}(?: (?:[A-Z$+-]{2,}|\*))+"
)  # Brown's "DOD *", for "didn't"
_WORD_AND_TAG = regex.compile(r"[^\t]{1,60}\t\S{1,50}(?:\t[^\t]{0,80})*")


class Tagged(NamedTuple):
    sentences: list[list[TaggedToken]]
    first_lines: dict[str, int]  # where each tag first stands


def read_tagged(text: str, name: str, column: str = "upos") -> Tagged:
    """`column` matters only for CoNLL-U, in which a word may also have no tag."""
    lines = text.split("\n")
    if conllu.is_conllu(text):
        return _checked(_from_conllu(text, name, column), name)
    sample = [line for line in lines[:_SAMPLE] if line.strip() and not _is_structure(line)]
    items = [item for line in sample for item in line.split()]
    has_slashes = 2 * sum("/" in item[1:] for item in items) > len(items)
    return _checked(
        _from_slashes(lines, name) if has_slashes else _from_vertical(lines, name), name
    )


def is_tagged(text: str) -> bool:
    """Whether it is plainly vertical, or word/TAG, and not prose."""
    lines = [
        line
        for line in text.split("\n", _GLANCE)[:_GLANCE]
        if line.strip() and not _is_structure(line)
    ]
    items = [item for line in lines for item in line.split()]
    columns = sum(bool(_WORD_AND_TAG.fullmatch(line)) for line in lines)
    slashed = sum("/" in item[1:-1] and "<" not in item[:-1] for item in items)
    return (len(lines) > 1 and columns > _PLAINLY * len(lines)) or slashed > max(
        _PLAINLY * len(items), 1
    )


def _checked(found: Tagged, name: str) -> Tagged:
    found.first_lines.pop("", None)
    for tag, line in found.first_lines.items():
        if not is_tag(tag):
            message = gettext_noop(
                "%(name)s, line %(line)d: “%(tag)s” cannot be a tag, which has no spaces "
                "and %(limit)d characters at most."
            )
            raise refusal(name, line, message, tag=tag[:LONGEST_TAG], limit=LONGEST_TAG)
    return found


def is_tag(text: str) -> bool:
    return len(text) <= LONGEST_TAG and text.split() == [text] and text != "_"


def _from_conllu(text: str, name: str, column: str) -> Tagged:
    found, place = Tagged([], {"_": 0}), conllu.TAG_COLUMNS[column]
    for block in conllu.read_blocks(text, name):
        found.sentences.append(conllu.tokens_of(block, column))
        for line, row in enumerate(block.rows, block.line):
            if row[place] not in found.first_lines and row[conllu.ID].isdigit():
                found.first_lines.setdefault(row[place].strip(), line)
    del found.first_lines["_"]
    return found


def _token(found: Tagged, line: int, form: str, tag: str, lemma: str = "") -> TaggedToken:
    # Editors of right-to-left text put direction marks around Latin tags.
    tag = tag if tag.isascii() else _FORMATTING.sub("", tag)
    tag = tag.replace(" ", "_") if _COMPOUND_TAG.fullmatch(tag) else tag
    found.first_lines.setdefault(tag, line)
    return TaggedToken(form, (TaggedWord(form, tag, lemma),))


def _from_slashes(lines: list[str], name: str) -> Tagged:
    found = Tagged([], {})
    for number, line in enumerate(lines, 1):
        sentence = []
        for item in line.split():
            form, _, tag = item.rpartition("/")
            if not form or not tag:
                message = gettext_noop("%(name)s, line %(line)d: “%(text)s” is not word/TAG.")
                raise refusal(name, number, message, text=item[:40])
            sentence.append(_token(found, number, form, tag))
        found.sentences.extend(filter(None, [sentence]))
    return found


def _is_structure(line: str) -> bool:
    return line.lstrip().startswith("<") and bool(_STRUCTURE.fullmatch(line.strip()))


def _rows(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    """Each word's line and cells. No cells mark the end of a sentence."""
    is_xml = any(map(_is_structure, lines[:_SAMPLE]))
    separator = "\t" if any("\t" in line for line in lines[:_SAMPLE]) else None
    for number, line in enumerate(lines, 1):
        if _is_structure(line):
            if not _INSIDE_SENTENCES.match(line.strip()):
                yield number, []
        elif not line.strip():
            yield number, []
        elif not (number == 1 and _HEADER.fullmatch(line)) and not (
            line[:2] == "# " and "\t" not in line and separator
        ):
            cells = (html.unescape(line) if is_xml and ";" in line else line).split(separator)
            yield number, [_unquoted(" ".join(cell.split())) for cell in cells]


def _unquoted(cell: str) -> str:
    """As spreadsheets save cells."""
    return cell[1:-1].replace('""', '"') if len(cell) > 2 and cell[0] == cell[-1] == '"' else cell


def _from_vertical(lines: list[str], name: str) -> Tagged:
    rows = list(_rows(lines))
    words = [cells for _, cells in rows if cells]
    sample = words[:_SAMPLE]
    lemma_columns = [
        column
        for column in (1, 2)
        if sum(
            cells[column : column + 1] == [cells[0].lower()] and cells[0].isalpha()
            for cells in sample
        )
        > _LEMMA_LIKENESS * len(sample)
    ]
    tag_column = 2 if lemma_columns == [1] else 1
    pairs = [(cells[0], cells[tag_column]) for cells in sample if len(cells) > tag_column]
    if len({tag for _, tag in pairs}) > len({form for form, _ in pairs}) + 1:
        message = gettext_noop(
            "%(name)s has more tags than words. Put the word first on each line."
        )
        raise InputError(message, name=name)
    width = None if any("\t" in line for line in lines[:_SAMPLE]) else 3
    sentences: list[list[TaggedToken]] = [[]]
    found = Tagged([], {})
    for number, cells in rows:
        if not cells:
            sentences.append([])
            continue
        if (
            len(cells) <= tag_column
            or not cells[0]
            or not cells[tag_column]
            or cells[:width] != cells
        ):
            message = gettext_noop(
                "%(name)s, line %(line)d: no word and tag. Give CoNLL-U; or a word, a tab and its "
                "tag on each line; or a sentence of word/TAG on each line."
            )
            raise refusal(name, number, message)
        lemmas = [
            cells[at] for at in lemma_columns if at < len(cells) and cells[at] not in _NO_LEMMA
        ]
        sentences[-1].append(_token(found, number, cells[0], cells[tag_column], *lemmas[:1]))
    sentences = list(filter(None, sentences))
    return found._replace(sentences=list(_cut(sentences[0])) if len(sentences) == 1 else sentences)


def _cut(tokens: list[TaggedToken]) -> Iterator[list[TaggedToken]]:
    """For a file that marks no sentences, as TreeTagger writes it."""
    start = 0
    for end, token in enumerate(tokens, 1):
        if token.written in _SENTENCE_ENDS or end == len(tokens):
            yield tokens[start:end]
            start = end
