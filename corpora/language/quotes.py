"""Tells which straight quotation marks close a quotation, where spaces on both sides hide it."""

import regex

_QUOTE = regex.compile(r"""["']""")
_FREE = regex.compile(r"""(?<!\S)["'](?!\S)""")


def closing_quotes(text: str) -> set[int]:
    """The offsets of the free-standing marks that close.

    Marks alternate, but one that is missing must not turn all later ones round, so what stands
    beside a mark overrules the count.

    >>> sorted(closing_quotes('He said : " Go . " " No , " I said .'))
    [17, 26]
    """
    if not _FREE.search(text):
        return set()
    closing, is_open = set(), {'"': False, "'": False}
    for quote in _QUOTE.finditer(text):
        at, mark = quote.start(), quote[0]
        left, right = text[max(at - 2, 0) : at].rjust(2), text[at + 1 : at + 3].ljust(2)
        if left[1] != " " or right[0] != " ":
            if mark == '"':  # a single one may be an apostrophe
                is_open[mark] = left[1] == " "
            continue
        if left[0] in (mark, ":", " "):
            closes = False
        elif right[1] in (mark, *",.;)") or (left[0] in "!?" and right[1].islower()):
            closes = True
        else:
            closes = is_open[mark]
        is_open[mark] = not closes
        if closes:
            closing.add(at)
    return closing
