"""Changes a document's text. Words keep their ids where they can, and annotations follow."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any, cast

from django.db.models import F

from corpora.language.errors import InputError, TooLarge, gettext_noop
from corpora.language.folding import one_line
from corpora.language.sentences import LONGEST_GIVEN_SENTENCE
from corpora.language.tokens import token_spans
from corpora.language.values import Aside, Word
from corpora.texts.models import Document, Output, Sentence
from corpora.texts.words import first_words, note_removal, tokens_of, touch

MOST_WORDS_IN_A_TOKEN = 8
LONGEST_WORD = 200
FIELDS = (
    *("number", "label", "text", "packed_words", "packed_marks", "shelved_words"),
    *("starts_paragraph", "starts_chapter", "aside", "given", "kept"),
)

State = dict[str, Any]  # all of a sentence but its place, as JSON. A new one has no number


def state_of(sentence: Sentence, **changes: Any) -> State:
    state = {name: getattr(sentence, name) for name in FIELDS} | changes
    return state | {name: list(map(list, state[name])) for name in ("packed_words", "packed_marks")}


def _check_length(text: str) -> None:
    if len(text) > LONGEST_GIVEN_SENTENCE:
        message = gettext_noop("A sentence has %(limit)d characters at most.")
        raise TooLarge(message, limit=LONGEST_GIVEN_SENTENCE)


def retyped(sentence: Sentence, typed: str, language: str, ids: Iterator[int]) -> State:
    """A token that is unchanged keeps its words, and a mended one of one word keeps its id."""
    text, old = one_line(typed), tokens_of(sentence)
    _check_length(text)
    if not text:
        raise InputError(gettext_noop("A sentence cannot be empty. Set it aside instead."))
    spans = token_spans(text, language)
    before = [sentence.text[token[0].start : token[0].end] for token in old]
    after = [text[start:end] for start, end in spans]
    words: list[Word] = []
    places = {0: 0}  # of the old text in the new one
    for kind, i, i_end, j, j_end in SequenceMatcher(None, before, after, False).get_opcodes():
        is_paired = i_end - i == j_end - j
        for offset, (start, end) in enumerate(spans[j:j_end]):
            token = old[i + offset] if is_paired else []
            if token:
                places |= {token[0].start: start, token[0].end: end}
            if kind == "equal":
                words += (word._replace(start=start, end=end) for word in token)
            else:
                own = token[0].id if len(token) == 1 else next(ids)
                words.append(Word(own, start, end, text[start:end]))

    def moved(place: int) -> int:
        return places[max(each for each in places if each <= place)]

    marks = [mark._replace(start=moved(mark.start), end=moved(mark.end)) for mark in sentence.marks]
    return state_of(sentence, text=text, packed_words=words, packed_marks=marks)


def _token_with(sentence: Sentence, word_id: int) -> list[Word]:
    for token in tokens_of(sentence):
        if any(word.id == word_id for word in token):
            return token
    raise InputError(gettext_noop("That word is not in this sentence. Reload the text."))


def reworded(sentence: Sentence, word_id: int, typed: Sequence[str], ids: Iterator[int]) -> State:
    """Split a token's clitics anew, or with one form, join them. Its text stays."""
    token, forms = _token_with(sentence, word_id), [one_line(form) for form in typed]
    if not 0 < len(forms) <= MOST_WORDS_IN_A_TOKEN or not all(
        0 < len(f) <= LONGEST_WORD for f in forms
    ):
        message = gettext_noop("A token has from 1 to %(limit)d words.")
        raise InputError(message, limit=MOST_WORDS_IN_A_TOKEN)
    if len(forms) == 1:
        forms = [sentence.text[token[0].start : token[0].end]]
    earlier, first = {word.form: word.id for word in token}, sentence.words.index(token[0])
    new = [token[0]._replace(id=earlier.pop(form, 0) or next(ids), form=form) for form in forms]
    words = [*sentence.words[:first], *new, *sentence.words[first + len(token) :]]
    return state_of(sentence, packed_words=words)


def _shifted(sentence: Sentence, by: int, is_kept: Callable[[int], bool]) -> State:
    return {
        "packed_words": [
            w._replace(start=w.start + by, end=w.end + by)
            for w in sentence.words
            if is_kept(w.start)
        ],
        "packed_marks": [
            m._replace(start=m.start + by, end=m.end + by)
            for m in sentence.marks
            if is_kept(m.start)
        ],
    }


def _given_for(given: dict[str, list[Any]] | None, words: Sequence[Word]) -> Any:
    ids = {word.id for word in words}
    return given and {name: [row for row in rows if row[0] in ids] for name, rows in given.items()}


def split(sentence: Sentence, word_id: int) -> list[State]:
    """In two, before that word's token."""
    cut = _token_with(sentence, word_id)[0].start
    if not cut:
        raise InputError(gettext_noop("Choose the word with which the second sentence starts."))
    first = _shifted(sentence, 0, lambda start: start < cut)
    second = _shifted(sentence, -cut, lambda start: start >= cut)
    fresh: dict[str, Any] = {
        "number": None,
        "label": "",
        "starts_paragraph": False,
        "starts_chapter": False,
    }
    return [
        state_of(sentence, **own, given=_given_for(sentence.given, cast(Any, own["packed_words"])))
        for own in (
            first | {"text": sentence.text[:cut].rstrip()},
            second | fresh | {"text": sentence.text[cut:]},
        )
    ]


def merged(first: Sentence, second: Sentence) -> State:
    if first.aside or second.aside:
        raise InputError(gettext_noop("What is set aside cannot be merged. Bring it back first."))
    text, tail = (
        f"{first.text} {second.text}",
        _shifted(second, len(first.text) + 1, lambda _: True),
    )
    _check_length(text)
    given = defaultdict[str, list[Any]](list)
    for sentence in (first, second):
        for name, rows in (sentence.given or {}).items():
            given[name] += rows
    whole = {name: [*getattr(first, name), *rest] for name, rest in tail.items()}
    return state_of(first, text=text, given=dict(given) or None, **whole)


def set_aside(sentence: Sentence) -> State:
    if sentence.aside:
        return state_of(sentence)
    shelved = {"shelved_words": sentence.packed_words, "packed_words": []}
    return state_of(sentence, aside=Aside.OTHER.value, **shelved)


def brought_back(sentence: Sentence, language: str, ids: Iterator[int]) -> State:
    if not sentence.aside:
        return state_of(sentence)
    text = one_line(sentence.text)
    _check_length(text)
    words = sentence.shelved_words or first_words(text, language, ids)
    return state_of(sentence, text=text, aside="", packed_words=words, shelved_words=None)


Follow = Callable[[Sequence[Sentence], dict[int, Sentence], Sequence[Sentence]], None]


def replace(
    document: Document, old: Sequence[Sentence], states: Sequence[State], follow: Follow
) -> list[Sentence]:
    """Put these states in the place of some consecutive sentences. Call it inside `writing`.

    `follow` gets the old sentences, each word's new one, and the new ones, before any is deleted.
    """
    row, start, growth = (
        Document.objects.filter(pk=document.pk),
        old[0].position,
        len(states) - len(old),
    )
    document.refresh_from_db(fields=["edits", "length", "next_sentence_number"])
    document.edits += 1
    outputs = list(Output.objects.filter(sentence__in=old))
    # Positions are unique at every moment, so those that move go by way of free ones.
    parked = 2 * (document.length + len(states))
    if growth:
        later = document.sentences.filter(position__gte=start + min(len(old), len(states)))
        later.update(position=F("position") + parked)
    new = []
    for offset, state in enumerate(states):
        earlier = old[offset] if offset < len(old) else None
        sentence = Sentence(
            document=document, position=start + offset, edited=document.edits, **state
        )
        if not sentence.number:
            sentence.number = document.next_sentence_number
            document.next_sentence_number += 1
        if earlier:
            sentence.pk, sentence.version = earlier.pk, earlier.version + 1
        sentence.save()
        new.append(sentence)
    homes = {word[0]: s for s in new for word in (*s.packed_words, *(s.shelved_words or ()))}
    follow(old, homes, new)
    _move_outputs(outputs, homes, new[0])
    for sentence in old[len(new) :]:
        note_removal(document, sentence)
        Sentence.objects.filter(pk=sentence.pk).delete()
    for before, after in zip(old, new, strict=False):
        if after.aside and not before.aside:
            note_removal(document, before)
    if growth:
        later = document.sentences.filter(position__gte=parked)
        later.update(position=F("position") - parked + growth)
    if not document.sentences.filter(aside="").exists():
        raise InputError(gettext_noop("A document needs one sentence that is not set aside."))
    document.length += growth
    words = sum(len(s.packed_words) for s in new) - sum(len(s.packed_words) for s in old)
    row.update(
        edits=document.edits,
        length=document.length,
        next_sentence_number=document.next_sentence_number,
        word_count=F("word_count") + words,
    )
    touch(document, new)
    return new


def _move_outputs(outputs: Sequence[Output], homes: dict[int, Sentence], first: Sentence) -> None:
    """Rows for word 0 are about the whole sentence."""
    moved: dict[tuple[int, str, int | None], Output] = {}
    for output in outputs:
        for row in output.values:
            home = homes.get(row[0]) if row[0] else first
            if home and not home.aside:
                key = home.pk, output.layer, output.other_document_id
                named = dict(zip(("sentence_id", "layer", "other_document_id"), key, strict=True))
                fresh = Output(**named, model=output.model, values=[], least_confidence=1)
                own = moved.setdefault(key, fresh)
                own.values += [row] if row[0] or not own.values else []
                own.least_confidence = min(own.least_confidence, row[2])
    Output.objects.filter(pk__in=[output.pk for output in outputs]).delete()
    Output.objects.bulk_create(moved.values())
