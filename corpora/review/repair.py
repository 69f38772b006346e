"""Mends a document's text, as decisions that can be undone."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import Any

from django.utils.translation import gettext_lazy as _

from corpora.language.errors import Conflict, InputError, gettext_noop
from corpora.projects.fields import stale
from corpora.projects.locking import writing
from corpora.projects.models import User
from corpora.projects.permissions import Permission, require
from corpora.review.decisions import Manner, record
from corpora.review.layers import Layer, layers
from corpora.review.models import Batch, Comment, Decision, Task
from corpora.texts import editing
from corpora.texts.editing import State
from corpora.texts.models import Document, Sentence
from corpora.texts.outputs import TEXT
from corpora.texts.reading import sentences_between

ACTIONS = ("retype", "words", "split", "merge", "aside", "restore")
MOST_SENTENCES = 2000  # set aside, or brought back, at a time


def repair(
    user: User,
    sentence: Sentence,
    version: int,
    action: str,
    *,
    text: str = "",
    word: int = 0,
    forms: Sequence[str] = (),
    length: int = 1,
) -> Batch:
    """`length` is the number of sentences, from this one, to set aside or to bring back."""
    project_id = sentence.document.work.project_id
    require(user, Permission.REPAIR, project_id)
    with writing(project_id):
        document = Document.objects.select_related("work").get(pk=sentence.document_id)
        first = document.sentences.filter(pk=sentence.pk, version=version).first()
        if not first or not document.ready:
            raise stale()
        wanted = {"merge": 2, "aside": length, "restore": length}.get(action, 1)
        old = sentences_between(document, first.position, first.position + wanted)
        if action == "merge" and len(old) < wanted:
            raise InputError(gettext_noop("No sentence follows this one."))
        if first.aside and action in ("retype", "words", "split"):
            raise InputError(gettext_noop("This is set aside. Bring it back first."))
        ids, language = count(document.next_word_id), document.language
        states = _states(old, language, ids, text, word, forms)[action]()
        before = list(map(editing.state_of, old))
        if states == before and action != "words":
            raise InputError(gettext_noop("That changes nothing."))
        Document.objects.filter(pk=document.pk).update(next_word_id=next(ids))
        new = _apply(document, old, states)
        value: dict[str, Any] = {"action": action, "sentences": list(map(editing.state_of, new))}
        if action == "words":
            start = next(each.start for each in first.words if each.id == word)
            value["words"] = [each.id for each in new[0].words if each.start == start]
        made = Decision(layer=TEXT, sentence=new[0], value=value, before=before, corrects=True)
        return record(user, [made], Manner())


def _states(
    old: list[Sentence],
    language: str,
    ids: Iterator[int],
    text: str,
    word: int,
    forms: Sequence[str],
) -> dict[str, Callable[[], list[State]]]:
    return {
        "retype": lambda: [editing.retyped(old[0], text, language, ids)],
        "words": lambda: [editing.reworded(old[0], word, forms, ids)],
        "split": lambda: editing.split(old[0], word),
        "merge": lambda: [editing.merged(*old)],
        "aside": lambda: list(map(editing.set_aside, old)),
        "restore": lambda: [editing.brought_back(each, language, ids) for each in old],
    }


def _apply(document: Document, old: list[Sentence], states: Sequence[State]) -> list[Sentence]:
    new = editing.replace(document, old, states, _follow)
    for layer in layers().values():
        layer.follow_edit(document, old, new)
    return new


def _follow(old: Sequence[Sentence], homes: dict[int, Sentence], new: Sequence[Sentence]) -> None:
    """What people said of a word goes with it. Words that are new return to their queues."""
    if len(old) != len(new):
        for model in (Decision, Comment, Task):
            rows = model.objects.filter(sentence__in=old)
            rows.update(sentence=new[0])
            for sentence in new[1:]:
                moved = [word for word, home in homes.items() if home is sentence]
                rows.filter(word_id__in=moved).update(sentence=sentence)
    known = {word[0] for each in old for word in (*each.packed_words, *(each.shelved_words or ()))}
    if homes.keys() - known:
        tasks = Task.objects.filter(sentence__in=new)
        tasks.exclude(word_id__in=homes).update(word_id=None, is_open=True)


class TextLayer(Layer):
    name, label = TEXT, _("Text")
    is_by_word = False

    def restore(self, decision: Decision, forward: bool) -> None:
        now, wanted = (decision.value["sentences"], decision.before)[:: -1 if forward else 1]
        document = Document.objects.select_related("work").get(pk=decision.document_id)
        first = document.sentences.filter(number=now[0]["number"]).first()
        old = (
            sentences_between(document, first.position, first.position + len(now)) if first else []
        )
        if [(s.number, s.text, s.aside) for s in old] != [
            (state["number"], state["text"], state["aside"]) for state in now
        ]:
            raise Conflict(gettext_noop("The text has been changed since. Undo that first."))
        _apply(document, old, _with_later_splits(old, now, wanted))

    def presenter(self, document: Document) -> Callable[[Any], Any]:
        def present(value: Any) -> list[str]:
            states = value["sentences"] if isinstance(value, dict) else value
            return [f"[{own['text']}]" if own["aside"] else own["text"] for own in states]

        return present


def _with_later_splits(old: list[Sentence], now: list[State], wanted: list[State]) -> list[State]:
    """Tokens that were split anew since keep their present words, and what was said of them."""
    later: dict[int, list[list[Any]]] = {}
    for sentence, state in zip(old, now, strict=True):
        present = sentence.packed_words or sentence.shelved_words or []
        stored = state["packed_words"] or state["shelved_words"] or []
        for word in stored:
            token = [each for each in present if each[1] == word[1]]
            own = [each for each in stored if each[1] == word[1]]
            if token != own:
                later[word[0]] = token if word == own[0] else []

    def renewed(words: list[list[Any]] | None) -> list[list[Any]] | None:
        return words and [
            [each[0], word[1], word[2], each[3]]
            for word in words
            for each in later.get(word[0], [word])
        ]

    names = "packed_words", "shelved_words"
    return [state | {name: renewed(state[name]) for name in names} for state in wanted]
