"""The one service that writes sentences' text and words, and hands out word ids."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count, groupby, islice
from operator import itemgetter
from typing import Any

from django.db import connection
from django.db.models import F

from corpora.jobs.runner import Run
from corpora.language.tokens import token_spans
from corpora.language.values import Word
from corpora.projects.bulk import analyse, insert_rows
from corpora.texts.models import Document, Removal, Sentence
from corpora.texts.reading import BATCH

_form = itemgetter(3)


def tokens_of(sentence: Sentence) -> list[list[Word]]:
    """The sentence's words, grouped by token."""
    return [list(words) for _, words in groupby(sentence.words, lambda word: word.start)]


def touch(document: Document, sentences: Iterable[Sentence] | None) -> int:
    """Count a write, inside its transaction, and stamp the sentences with it: None means all."""
    with connection.cursor() as cursor:  # every save comes this way, and `update` returns nothing
        cursor.execute(
            "UPDATE projects_project SET revision = revision + 1 WHERE id = %s RETURNING revision",
            [document.work.project_id],
        )
        revision: int = cursor.fetchone()[0]
    Document.objects.filter(pk=document.pk).update(revision=revision)
    if sentences is None:
        touched = document.sentences.all()
    else:
        touched = Sentence.objects.filter(pk__among=[sentence.pk for sentence in sentences])
    touched.update(revision=revision)
    return revision


def note_removal(document: Document, sentence: Sentence | None = None) -> None:
    Removal.objects.create(
        project_id=document.work.project_id,
        work_id=document.work_id,
        document_number=document.number,
        language=document.language,
        document=document.label,
        sentence=sentence.stable_id(document) if sentence else "",
        revision=touch(document, []),
    )


def unchanged(sentences: Sequence[Sentence]) -> set[int]:
    """The ids of those whose text and words are still as they were read."""
    read = {sentence.pk: sentence for sentence in sentences}
    revisions = dict(Sentence.objects.filter(pk__among=read).values_list("pk", "revision"))
    found = {pk for pk, revision in revisions.items() if revision == read[pk].revision}
    touched = Sentence.objects.filter(pk__among=revisions.keys() - found)
    return found.union(
        pk
        for pk, text, words in touched.values_list("pk", "text", "packed_words")
        if (text, words) == (read[pk].text, read[pk].packed_words)
    )


def import_sentences(run: Run, document: Document, sentences: Iterable[dict[str, Any]]) -> None:
    """Store a new document, which stays invisible until the last write.

    The sentences come as their fields, with their words numbered from 1 through the document.
    """
    with run.writing():
        document.sentences.all().delete()  # of an attempt that was cut short
    length, words, waiting = 0, 0, iter(sentences)
    while batch := list(islice(waiting, BATCH)):
        for sentence in batch:
            sentence |= {"document_id": document.pk, "position": length, "number": length + 1}
            length, words = length + 1, words + len(sentence["packed_words"])
        with run.writing():
            insert_rows(Sentence, batch)
    with run.writing():
        Document.objects.filter(pk=document.pk).update(
            ready=True,
            length=length,
            word_count=words,
            next_word_id=words + 1,
            next_sentence_number=length + 1,
            kept=document.kept,
        )
        touch(document, None)
    if length > BATCH:
        analyse(Sentence)


def first_words(text: str, language: str, ids: Iterator[int]) -> list[tuple[int, int, int, str]]:
    return [(next(ids), a, b, text[a:b]) for a, b in token_spans(text, language)]


def written_tokens(sentence: Sentence) -> list[str]:
    ends = {start: end for _, start, end, _ in sentence.packed_words}
    return [sentence.text[start:end] for start, end in ends.items()]


def resplit(
    document: Document,
    sentences: Sequence[Sentence],
    splits: Sequence[Sequence[tuple[str, ...]]],
    judged: Collection[int],
) -> None:
    """Give each token its new words, under new ids, unless someone has judged one of its words.

    Call this inside a transaction. The sentences passed in are updated too.
    """
    row = Document.objects.filter(pk=document.pk)
    ids = count(row.values_list("next_word_id", flat=True).get())
    current, changed, growth = unchanged(sentences), [], 0
    for sentence, split in zip(sentences, splits, strict=True):
        before = sentence.packed_words
        if sentence.pk not in current or split == list(zip(map(_form, before))):
            continue
        words: list[list[Any]] = []
        for (_, grouped), forms in zip(groupby(before, itemgetter(1)), split, strict=True):
            token = list(grouped)
            if forms == tuple(map(_form, token)) or any(word[0] in judged for word in token):
                words += token
            else:
                words += [[next(ids), *token[0][1:3], form] for form in forms]
        if words != before:
            growth += len(words) - len(before)
            sentence.packed_words = words
            vars(sentence).pop("words", None)
            changed.append(sentence)
    if changed:
        # An upsert, since bulk_update builds a CASE that is many times slower.
        Sentence.objects.bulk_create(
            changed, update_conflicts=True, unique_fields=["id"], update_fields=["packed_words"]
        )
        row.update(next_word_id=next(ids), word_count=F("word_count") + growth)
        revision = touch(document, changed)
        for sentence in changed:
            sentence.revision = revision
