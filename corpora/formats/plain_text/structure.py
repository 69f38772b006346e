"""Finds what the blocks of a book are: licence, credits, contents, notes and chapter headings."""

from collections import defaultdict

import regex

from corpora.formats.plain_text.blocks import Block
from corpora.formats.plain_text.inline import CALL, INSERTION, NOTE_LABEL
from corpora.language.values import Aside

# Project Gutenberg leaves four blank lines before a section, and one or two inside it.
_SECTION_GAP = 3
_LONGEST_HEADING = 250
_OPENING_BLOCKS = 12  # where the volunteers' credits stand
_LONGEST_TRANSCRIBERS_NOTE = 8  # blocks, where no gap closes it
_LONGEST_NOTE = 6  # blocks between two notes
_LONGEST_ENTRY = 3  # blocks of one entry in a table of contents
_LONGEST_RUNNING_HEAD, _FEWEST_PAGES, _INTERRUPTING_SHARE = 70, 4, 0.25

OPEN_ENDED = regex.compile(r"[\p{Ll},;]")
_DIGITS = regex.compile(r"\d+")
_HEADER_END = regex.compile(
    r"(?im)^ *(?:\*{3} ?START OF (?:THE|THIS) PROJECT GUTENBERG[^*]{0,300}\*{3}"
    r"|\*END\*? ?THE SMALL PRINT).*$"
)
_FOOTER_START = regex.compile(r"(?im)^ *(?:\*{3} ?)?END OF (?:THE |THIS )?PROJECT GUTENBERG")
_CREDIT = regex.compile(
    r"(?i)^(?:produced|e-?text prepared|transcribed|scanned|this e-?(?:book|text) was \w+) "
    r"(?:by|from|and)\b|project gutenberg|distributed proofread|https?://|www[.:]"
)
_TRANSCRIBERS_NOTE = regex.compile(
    r"(?i)\W*(?:transcriber['’]?s?['’]? notes?|not[ea]s? (?:de|del|du|sur la) tra\w?scri\w+"
    r"|note au lecteur)\b"
)
_CONTENTS_TITLE = regex.compile(
    r"(?i)\W*_?(?:(?:table of )?contents|table(?: des (?:matières|chapitres))?|sommaire|[ií]ndices?"
    r"|tabla(?: de .{,60})?|sommario|(?:list of )?illustrations|الفهرس|فهرس|المحتويات)[\W_]*"
)
_NOTES_TITLE = regex.compile(r"(?i)[\W_]*(?:(?:foot|end)?notes?|notas|الهوامش)[\W_]*")
_NOTE_START = regex.compile(NOTE_LABEL)
_HAS_WORDS = regex.compile(rf"[\p{{L}}\p{{N}}{INSERTION}]")
_PAGE_NUMBER = regex.compile(r"(?r)[ .](?:\d{1,4}|[ivxl]{1,6})$")

_ROMAN = r"(?=[IVXL])(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})"
_NUMBER_WORD = (
    r"(?:the\s)?(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|\w+ty"
    r"|first|second|third|\w+th|last|premier|\w+ième|dernier|un|deux|trois"
    r"|primero?|segundo|tercero|cuarto|quinto|sexto|séptimo|octavo|noveno|\w*[eé][cs]imo|[uú]ltimo"
    r"|primo|secondo|terzo|quarto|sesto|settimo|ottavo|nono|uno|dos|due|tres|tre)(?:-\w+)?"
)
_CHAPTER = regex.compile(
    rf"""[_=]?(?:
        (?=\p{{Lu}})(?i:chapter|chapitre|cap[ií]tulo|capitolo|kapitel|hoofdstuk|глава|chap\.|cap\.)
        \s(?:\d{{1,3}}|(?i:[IVXLC]+|{_NUMBER_WORD}))\b(?![\s,]*\p{{Ll}})
      | (?:الفصل|الباب)\s(?:\d+|ال(?:[أا]ول|ثا|حاد|راب|خام|سا|تاس|عا?ش|[أا]خير))
      | 第\w{{1,6}}[章回]
    )""",
    regex.VERBOSE,
)
_BARE_NUMBER = regex.compile(rf"[_=\-— ]*(?:{_ROMAN}|\d{{1,2}})\.?[_=\-— ]*")
_NUMBERED_TITLE = regex.compile(rf"{_ROMAN}\.? ?[-—. ] ?\P{{Ll}}+")
_NUMBERED = regex.compile(rf"(?:{_ROMAN}[.\s—]+\P{{Ll}}|\d{{1,3}}\.)")


def split_licence(text: str) -> tuple[str, str, str]:
    """Project Gutenberg's header, the book, and the footer."""
    header = _HEADER_END.search(text)
    start = header.end() if header else 0
    footer = _FOOTER_START.search(text, start)
    end = footer.start() if footer else len(text)
    return text[:start], text[start:end], text[end:]


def find_structure(blocks: list[Block]) -> None:
    """Set each block's `heading` and `aside`."""
    _find_page_furniture(blocks)
    blocks = [block for block in blocks if not block.aside]
    marked = [block for block in blocks if block.heading]
    # A title page has headings too, so those that look like chapters decide, if there are some.
    trusts_markup = bool(marked) and sum(map(_is_heading, marked)) < 2
    for block in blocks:
        block.heading = block.heading if trusts_markup else _is_heading(block)
        if not _HAS_WORDS.search(block.text) and not set(block.text) & set('?!"«»“”'):
            block.aside = Aside.ORNAMENT
    _find_credits(blocks)
    for index, block in enumerate(blocks):
        if not block.aside and _CONTENTS_TITLE.fullmatch(block.text):
            _set_aside(blocks[index : _contents_end(blocks, index)], Aside.CONTENTS)
    _find_notes(blocks)
    _drop_stray_numbers(blocks if not trusts_markup else [])


def mark_licence(blocks: list[Block]) -> None:
    start = next((at + 1 for at, block in enumerate(blocks) if _HEADER_END.search(block.text)), 0)
    ends = (at for at in range(start, len(blocks)) if _FOOTER_START.search(blocks[at].text))
    _set_aside([*blocks[:start], *blocks[next(ends, len(blocks)) :]], Aside.LICENCE)


def _find_page_furniture(blocks: list[Block]) -> None:
    """Page numbers and running heads: short lines that recur, and that cut sentences in two."""
    places, shapes = defaultdict(list), dict[int, str]()
    for at, block in enumerate(blocks):
        if len(block.text) <= _LONGEST_RUNNING_HEAD and not block.text[0].islower():
            places[shapes.setdefault(at, _DIGITS.sub("0", block.text))].append(at)
    recurring = {at for own in places.values() if len(own) >= _FEWEST_PAGES for at in own}

    def interrupts(at: int) -> bool:
        before = next((k for k in range(at - 1, max(at - 4, -1), -1) if k not in recurring), None)
        after = next(
            (k for k in range(at + 1, min(at + 4, len(blocks))) if k not in recurring), None
        )
        if before is None or after is None:
            return False
        return bool(OPEN_ENDED.match(blocks[before].text[-1])) and blocks[after].text[0].islower()

    for own in places.values():
        if len(own) >= _FEWEST_PAGES and sum(map(interrupts, own)) >= _INTERRUPTING_SHARE * len(
            own
        ):
            _set_aside([blocks[at] for at in own if INSERTION not in blocks[at].text], Aside.PAGE)


def _set_aside(blocks: list[Block], reason: Aside) -> None:
    for block in blocks:
        block.aside, block.heading = reason, False


def _is_heading(block: Block) -> bool:
    if len(block.text) > _LONGEST_HEADING:
        return False
    return bool(
        _CHAPTER.match(block.first_line)
        or _BARE_NUMBER.fullmatch(block.first_line)
        or (block.gap >= _SECTION_GAP and _NUMBERED_TITLE.fullmatch(block.text))
    )


def _drop_stray_numbers(blocks: list[Block]) -> None:
    """In a book that writes "Chapter", a bare number is a stanza or a table's row."""
    headings = [block for block in blocks if block.heading]
    numbers = [block for block in headings if not _CHAPTER.match(block.first_line)]
    if len(headings) - len(numbers) > 1:
        for block in numbers:
            block.heading = False


def _find_credits(blocks: list[Block]) -> None:
    for block in blocks[:_OPENING_BLOCKS]:
        if block.heading:
            break
        if _CREDIT.search(block.text):
            block.aside = Aside.CREDITS
    for index, block in enumerate(blocks):
        if _TRANSCRIBERS_NOTE.match(block.text):
            end = _section_end(blocks, index, _LONGEST_TRANSCRIBERS_NOTE) or index + 1
            _set_aside(blocks[index:end], Aside.CREDITS)


def _section_end(blocks: list[Block], start: int, reach: int) -> int | None:
    """Where a gap, a heading or the book's end closes the section, if that is within reach."""
    for index in range(start + 1, start + reach + 1):
        if index == len(blocks) or blocks[index].heading or blocks[index].gap >= _SECTION_GAP:
            return index
    return None


def _contents_end(blocks: list[Block], title: int) -> int:
    """The index after the last entry; that of the title itself if no entry follows."""
    entries: list[int] = []
    for index in range(title + 1, len(blocks)):
        block = blocks[index]
        last = entries[-1] if entries else title
        if entries and (block.gap >= _SECTION_GAP or _repeats(block, blocks[entries[0]])):
            break
        if index - last > _LONGEST_ENTRY:
            # Prose follows, so a heading just before it opens a real chapter.
            if entries and blocks[last].heading and not _PAGE_NUMBER.search(blocks[last].text):
                entries.pop()
            break
        if _is_entry(block):
            entries.append(index)
    return entries[-1] + 1 if entries else title


def _is_entry(block: Block) -> bool:
    text = block.text
    return bool(
        block.heading or _CHAPTER.match(text) or _NUMBERED.match(text) or _PAGE_NUMBER.search(text)
    )


def _repeats(block: Block, first_entry: Block) -> bool:
    """Whether the block is the heading that the table's first entry announced."""
    heading = block.first_line.casefold().rstrip(".")
    return block.heading and block.text == block.first_line and _starts(first_entry.text, heading)


def _starts(entry: str, heading: str) -> bool:
    return entry.casefold().startswith(heading) and not entry[len(heading) :][:1].isalnum()


def _find_notes(blocks: list[Block]) -> None:
    called: set[str] = set()
    last_note = None
    for index, block in enumerate(blocks):
        start = _NOTE_START.match(block.text)
        titled = index > 0 and _NOTES_TITLE.fullmatch(blocks[index - 1].text)
        if titled and not block.aside and (start or block.text == INSERTION):
            _set_aside(blocks[index - 1 : _notes_end(blocks, index)], Aside.NOTE)
        # With no call before it, "[1]" numbers a paragraph of the text.
        elif start and start["label"] in called:
            first = index
            if last_note is not None and _lies_between_notes(blocks[last_note + 1 : index]):
                first = last_note
            _set_aside(blocks[first : _indented_end(blocks, index)], Aside.NOTE)
            last_note = index
        called.update(call["label"] for call in CALL.finditer(block.text))


def _notes_end(blocks: list[Block], first: int) -> int:
    """The end of a section of notes: after its last note, and what belongs to that."""
    last = first
    for index in range(first + 1, len(blocks)):
        if blocks[index].heading or index - last > _LONGEST_NOTE:
            break
        if _NOTE_START.match(blocks[index].text):
            last = index
    return _section_end(blocks, last, _LONGEST_ENTRY) or last + 1


def _indented_end(blocks: list[Block], note: int) -> int:
    """An indented note runs on through the blocks that are indented as deep."""
    end = note + 1
    while end < len(blocks) and 0 < blocks[note].indent <= blocks[end].indent:
        if blocks[end].heading or blocks[end].gap > 1 or _NOTE_START.match(blocks[end].text):
            break
        end += 1
    return end


def _lies_between_notes(blocks: list[Block]) -> bool:
    """Whether these blocks carry on a note: the text itself would call the next one."""
    return len(blocks) <= _LONGEST_NOTE and not any(
        block.heading or CALL.search(block.text) for block in blocks
    )
