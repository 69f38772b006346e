"""Cuts Arabic where its clean text would be cut, however it was typed."""

from bisect import bisect_right
from collections.abc import Callable
from functools import cache

import regex

from corpora.language.folding import bare
from corpora.language.values import Span

# Vowels, tatweel and direction marks, unless they are all that stands between two spaces;
# presentation forms, but not the ligatures of whole phrases; and Persian letters.
_SILENT = r"[\u064b-\u065f\u0670\u0640\u061c\u200c-\u200f\u202a-\u202e\u2066-\u2069\ufe70-\ufe7f]"
_TYPED = regex.compile(rf"(?P<silent>{_SILENT}++)|[\ufb50-\ufdf9\ufe80-\ufefcیکٱ]")


@cache
def _clean(letter: str) -> str:
    return bare(letter)


def spans_as_typed(text: str, find: Callable[[str], list[Span]]) -> list[Span]:
    """The spans that `find` gives in the clean text, as they stand in this one."""
    pieces, clean_ends, typed_ends = [], [0], [0]
    for found in _TYPED.finditer(text):
        start, end = found.span()
        if found["silent"] and not (text[max(start - 1, 0) : start] + text[end : end + 1]).strip():
            continue
        pieces.append(text[typed_ends[-1] : start] + ("" if found["silent"] else _clean(found[0])))
        clean_ends.append(clean_ends[-1] + len(pieces[-1]))
        typed_ends.append(end)
    if not pieces:
        return find(text)
    spans, done = [], 0
    for clean_start, clean_end in find("".join(pieces) + text[typed_ends[-1] :]):
        before, last = (
            bisect_right(clean_ends, clean_start) - 1,
            bisect_right(clean_ends, clean_end) - 1,
        )
        start = max(typed_ends[before] + clean_start - clean_ends[before], done)
        while start > done and not text[start - 1].isspace():
            start -= 1  # a mark that opens the word
        end = typed_ends[last] + clean_end - clean_ends[last]
        if end > start:
            spans.append((start, end))
            done = end
    return spans
