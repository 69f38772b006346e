"""The corpus query language (CQL), parsed into plain values."""

from functools import cache
from typing import Any, NamedTuple

import regex
from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from corpora.language.errors import InputError, TooLarge, gettext_noop

LONGEST_QUERY, MOST_GROUPS = 1000, 60
LONGEST_MATCH = 100  # words
ATTRIBUTES = (
    *("word", "token", "lemma", "tag", "xpos", "root", "pattern"),
    *("sense", "concept", "theme", "reviewed", "link"),
)
_ALIASES = {"form": "word", "pos": "tag", "upos": "tag", "synset": "sense"}
_LINK = regex.compile(r"link_[a-z]{2,3}")
_IS_CQL = regex.compile(r'\[|^\s*["“(].*["”]')
_COUNT = regex.compile(r"\{(\d*),?(\d*)\}")
_MOST_REPEATS = 10_000  # the counts in one regular expression, multiplied

_GRAMMAR = r"""
    start: either limit*
    limit: "within" ("s" | "<s/>" | "<s />" | "<s>") -> in_sentence
         | [NOT] "within" NAME ":" either -> beside
    ?either: sequence ("|" sequence)*
    ?sequence: repeated+
    ?repeated: atom | atom TIMES
    ?atom: "[" "]" -> anything | "[" one_of "]" -> one | STRING [FLAGS] -> word | "(" either ")"
    ?one_of: all_of ("|" all_of)*
    ?all_of: condition ("&" condition)*
    ?condition: NAME SIGN STRING [FLAGS] -> test | NOT condition -> negated | "(" one_of ")"
    NOT: "!"
    SIGN: "!=" | "==" | "="
    NAME: /[a-z_]+/
    TIMES: /[?*+]|\{ *(\d{1,4} *(, *\d{0,4})?|, *\d{1,4}) *\}/
    FLAGS: /%[cdl]+/
    STRING: /"(\\.|[^"\\])*"/ | /'(\\.|[^'\\])*'/
    %ignore /\s+/
"""


class Test(NamedTuple):
    attribute: str
    pattern: str
    flags: str = ""  # c: any case; d: any accents; l: not a regular expression


class Logic(NamedTuple):
    operator: str  # "&", "|" or "!"
    parts: tuple["Condition", ...]


Condition = Test | Logic
ANY = Logic("&", ())


class One(NamedTuple):
    condition: Condition


class Series(NamedTuple):
    operator: str  # " " or "|"
    parts: tuple["Pattern", ...]


class Repeated(NamedTuple):
    part: "Pattern"
    least: int
    most: int | None


Pattern = One | Series | Repeated


class Beside(NamedTuple):
    """The aligned passage in that language has a match, or has none."""

    language: str
    pattern: Pattern
    is_wanted: bool


class Query(NamedTuple):
    pattern: Pattern
    in_sentence: bool = False
    beside: tuple[Beside, ...] = ()


class SyntaxProblem(InputError):
    def __init__(self, message: str, place: int, **values: object) -> None:
        """`place` counts characters from 0."""
        super().__init__(message, place=place + 1, **values)


def is_plain(text: str) -> bool:
    return not _IS_CQL.search(text)


def quoted(text: str) -> str:
    """As a string that matches only itself."""
    return '"' + regex.sub(r'[\\"\[\]().*+?{}|^$]', r"\\\g<0>", text) + '"'


def _test(name: str, place: int, string: Token, flags: Token | None) -> Test:
    attribute, pattern = _ALIASES.get(name, name), string[1:-1]
    if attribute not in ATTRIBUTES and not _LINK.fullmatch(attribute):
        message = gettext_noop("At character %(place)d: the attribute must be one of: %(names)s.")
        raise SyntaxProblem(message, place, names=", ".join(ATTRIBUTES))
    letters, start = flags[1:] if flags else "", string.start_pos or 0
    if "l" in letters:
        return Test(attribute, regex.sub(r"\\(.)", r"\1", pattern), letters)
    repeats = 1
    for counts in _COUNT.findall(pattern):
        repeats *= max(int(count[:9] or 1) for count in counts) or 1
    try:
        if repeats > _MOST_REPEATS:
            raise regex.error("{…}")
        regex.compile(pattern)
    except (regex.error, RecursionError, ValueError, KeyError) as error:
        message = gettext_noop(
            "At character %(place)d: this regular expression is wrong (%(why)s)."
        )
        offset = getattr(error, "pos", None) or 0
        raise SyntaxProblem(message, start + 1 + offset, why=getattr(error, "msg", "")) from error
    return Test(attribute, pattern, letters)


@v_args(inline=True)
class _Builder(Transformer[Token, Any]):
    def start(self, pattern: Pattern, *limits: Beside | None) -> Query:
        return Query(pattern, None in limits, tuple(filter(None, limits)))

    def in_sentence(self) -> None:
        return None

    def beside(self, negation: Token | None, language: Token, pattern: Pattern) -> Beside:
        return Beside(str(language), pattern, not negation)

    def either(self, *parts: Pattern) -> Series:
        return Series("|", parts)

    def sequence(self, *parts: Pattern) -> Series:
        return Series(" ", parts)

    def repeated(self, part: Pattern, times: Token) -> Repeated:
        written = {"?": "0,1", "*": "0,", "+": "1,"}.get(times, times.strip("{}").replace(" ", ""))
        least, comma, most = written.partition(",")
        found = Repeated(
            part, int(least or 0), int(most) if most else None if comma else int(least)
        )
        if found.most is not None and found.most < found.least:
            message = gettext_noop("At character %(place)d: the smaller number comes first.")
            raise SyntaxProblem(message, times.start_pos or 0)
        return found

    def anything(self) -> One:
        return One(ANY)

    def one(self, condition: Condition) -> One:
        return One(condition)

    def word(self, string: Token, flags: Token | None) -> One:
        return One(_test("word", 0, string, flags))

    def one_of(self, *parts: Condition) -> Logic:
        return Logic("|", parts)

    def all_of(self, *parts: Condition) -> Logic:
        return Logic("&", parts)

    def negated(self, _: Token, part: Condition) -> Logic:
        return Logic("!", (part,))

    def test(self, name: Token, sign: Token, string: Token, flags: Token | None) -> Condition:
        found = _test(str(name), name.start_pos or 0, string, flags)
        return Logic("!", (found,)) if sign == "!=" else found


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", transformer=_Builder())


def check_length(text: str) -> None:
    if len(text) > LONGEST_QUERY or text.count("(") + text.count("!") > MOST_GROUPS:
        message = gettext_noop("A query has %(limit)d characters at most, and %(groups)d groups.")
        raise TooLarge(message, limit=LONGEST_QUERY, groups=MOST_GROUPS)


def parse(text: str) -> Query:
    """
    >>> parse('"sea"%c').pattern
    One(condition=Test(attribute='word', pattern='sea', flags='c'))
    """
    check_length(text)
    # Word processors curl quotation marks.
    straight = text if '"' in text else regex.sub("[“”]", '"', text)
    try:
        found: Any = _parser().parse(straight.rstrip().removesuffix(";"))
    except UnexpectedInput as error:
        is_end = getattr(getattr(error, "token", None), "type", "") == "$END"
        if is_end:
            message = gettext_noop(
                "At character %(place)d: the query stops short. Is a bracket open?"
            )
            raise SyntaxProblem(message, len(text.rstrip())) from error
        place = error.pos_in_stream or 0
        message = gettext_noop("At character %(place)d: “%(text)s” cannot stand here.")
        raise SyntaxProblem(message, place, text=text[place : place + 12]) from error
    return Query(*found)
