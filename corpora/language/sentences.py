"""Splits paragraphs into sentences."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import regex

from corpora.language.abbreviations import abbreviations
from corpora.language.quotes import closing_quotes
from corpora.language.typed import spans_as_typed
from corpora.language.values import Mark, Passage, Span

# In characters. Longer runs are cut at their strongest pause, so that beads stay readable and
# word alignment, which is quadratic in a sentence's length, stays cheap.
LONGEST_SENTENCE = 1500
LONGEST_GIVEN_SENTENCE = 20_000  # which a file or a person marks as one, and is not cut
# Classical Arabic strings whole pages together with commas.
_LONGEST_BY_LANGUAGE = {"ar": 400, "zh": 400, "ja": 400}

_END = regex.compile(
    r"""(?P<stop>[.!?…؟۔।](?<![.!?…؟۔।]{2})[.!?…؟۔।]*+(?:\s[.…]++(?=\s|$))*+
               | (?:—|--)(?=\s?["'’”»]\s))
        (?:["'’”»«“)\]_\p{Cf}]|\s[»”’)\]](?=\s|$))*+
        (?=\s|—|--)
      | (?P<wide>[。！？]++)[」』”’）]*+""",
    regex.VERBOSE,
)
_NEXT_LETTER = regex.compile(r"""[\s—–\-_"'‘’“„«»(\[¿¡.…\p{Cf}]{0,12}+([\p{L}\p{N}])""")
_LAST_WORD = regex.compile(r"(?r)[\p{L}\p{M}\p{N}][\p{L}\p{M}\p{N}.\-]{0,30}")
_INITIALS = regex.compile(r"(?:\p{Lu}\.-?)*\p{Lu}|(?=\p{Arabic})\p{L}")
_ITEM_NUMBER = regex.compile(r"\s*(?:\d{1,3}|[IVXL]{1,6})")
_AFTER_SMALL_WORD = regex.compile(r"(?r)\b\p{Ll}+,? ")
# In '"Why?" I asked.' the capital is no new sentence.
_SPEAKER = regex.compile(
    r"(?<=(?:[?!…—]|\.\.|--)\s?['\"’”»])\s(?:\p{Lu}[\w'’.\-]*\s){1,3}"
    r"(?:said|asked|cried|replied|answered|exclaimed|shouted|inquired|whispered|repeated|added"
    r"|thought|muttered|murmured|demanded|continued|called|went\son)\b(?!\s?[:\"“])"
)
_PAUSES = [
    regex.compile(pause)
    for pause in (r"[;؛；]\s?", r":\s", r"،\s(?=ثم\s|و|ف)", r"[,،]\s|，", r"\s(?=ثم\s|و)", r"\s")
]


def split_sentences(paragraph: Passage, language: str) -> list[Passage]:
    """The paragraph's sentences, each with its share of the marks."""
    if paragraph.aside or paragraph.heading:
        return [paragraph]
    spans = sentence_spans(paragraph.text, language)
    return [
        Passage(paragraph.text[start:end], tuple(marks))
        for (start, end), marks in zip(spans, _share_marks(paragraph.marks, spans), strict=True)
    ]


def sentence_spans(text: str, language: str) -> list[Span]:
    """
    >>> sentence_spans("Mr. Fogg left. He won.", "en")
    [(0, 14), (15, 22)]
    """
    if language in ("ar", ""):
        return spans_as_typed(text, partial(_clean_spans, language=language))
    return _clean_spans(text, language)


def _clean_spans(text: str, language: str) -> list[Span]:
    longest = _LONGEST_BY_LANGUAGE.get(language, LONGEST_SENTENCE)
    cuts = [0, *_sentence_ends(text, language), len(text)]
    pieces = (piece for span in pairwise(cuts) for piece in _cut_run_on(text, *span, longest))
    spans = []
    for start, end in pieces:
        piece = text[start:end]
        if length := len(piece.strip()):
            first = end - len(piece.lstrip())
            spans.append((first, first + length))
    return spans


def _sentence_ends(text: str, language: str) -> Iterator[int]:
    start = 0
    has_capitals, closing = not text.islower(), closing_quotes(text)
    for end in _END.finditer(text):
        cut = end.end()
        while cut + 1 in closing:
            cut += 2
        following = _NEXT_LETTER.match(text, cut)
        if not following or (has_capitals and following[1].islower() and not end["wide"]):
            continue
        if end[0] in ("—", "--") and cut == end.end():
            continue  # only speech that breaks off ends in a dash
        if language in ("en", "") and _SPEAKER.match(text, cut):
            continue
        if end["stop"] == "." and _ITEM_NUMBER.fullmatch(text, start, end.start()):
            continue
        if text[end.start() : cut] == "." and _abbreviates(
            text, end.start(), following[1], language
        ):
            continue
        start = cut
        yield start


def _abbreviates(text: str, stop: int, next_letter: str, language: str) -> bool:
    """Whether the full stop at `stop` only closes an abbreviation."""
    last = _LAST_WORD.match(text, 0, stop - (text[stop - 1 : stop] == " "))
    if not last:
        return False
    known = abbreviations(language)
    word = last[0].lower()
    if word in known.titles:
        return True
    if not next_letter.isupper() and (word in known.before_number or word in known.other):
        return True
    if last[0] == "I" and _AFTER_SMALL_WORD.match(text, 0, last.start()):
        return False  # "said I.", not an initial
    return bool(_INITIALS.fullmatch(last[0]))


def _cut_run_on(text: str, start: int, end: int, longest: int) -> Iterator[Span]:
    while end - start > longest:
        # Neither piece may be a stub.
        low, high = start + longest // 4, min(start + longest, end - longest // 4)
        pause = next(filter(None, (kind.search(text, low, high) for kind in _PAUSES)), None)
        cut = pause.end() if pause else high
        yield start, cut
        start = cut
    yield start, end


def _share_marks(marks: tuple[Mark, ...], spans: list[Span]) -> list[list[Mark]]:
    shares: list[list[Mark]] = [[] for _ in spans]
    ends = [end for _, end in spans]
    for mark in marks:
        # A call right after a sentence's last character belongs to that sentence.
        first = bisect_left(ends, mark.start + (mark.end > mark.start))
        for index in range(first, min(bisect_left(ends, mark.end) + 1, len(spans))):
            start, end = spans[index]
            low, high = (min(max(offset, start), end) - start for offset in (mark.start, mark.end))
            shares[index].append(mark._replace(start=low, end=high))
    return shares
