"""Sentences as HTML in which each token knows its words and their links."""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

from django.utils.safestring import SafeString, mark_safe

from corpora.alignment.parallel import WordKey
from corpora.language.values import MarkKind
from corpora.texts.models import Sentence
from corpora.texts.words import tokens_of


def sentence_html(
    sentence: Sentence, links: Mapping[WordKey, Iterable[WordKey]], decided: set[WordKey]
) -> SafeString:
    """A token stays one element, so that Arabic letters join across its clitics."""
    text, document = sentence.text, sentence.document_id
    emphases = [mark for mark in sentence.marks if mark.kind == MarkKind.EMPHASIS]
    calls = [mark for mark in reversed(sentence.marks) if mark.kind == MarkKind.CALL]
    parts, done = [], 0
    for token in tokens_of(sentence):
        start, end = token[0].start, token[0].end
        own = [(document, word.id) for word in token]
        linked = [other for key in own for other in links.get(key, ())]
        classes = ["word"]
        if any(mark.start < end and start < mark.end for mark in emphases):
            classes.append("emphasis")
        if not decided.isdisjoint(own):
            classes.append("decided")
        parts.append(
            f'{escape(text[done:start])}<span class="{" ".join(classes)}" data-words="{_keys(own)}"'
            f' data-links="{_keys(linked)}">{escape(text[start:end])}</span>'
        )
        while calls and calls[-1].start <= end:
            parts.append(f'<sup class="call">{escape(calls.pop().label)}</sup>')
        done = end
    return mark_safe("".join(parts))


def _keys(keys: Sequence[WordKey]) -> str:
    return " ".join(f"{document}:{word}" for document, word in keys)
