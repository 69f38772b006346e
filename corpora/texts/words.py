"""The one service that writes sentences' text and words, and hands out word ids."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count, groupby

from django.db.models import F

from corpora.jobs.runner import Run
from corpora.language.sentences import split_sentences
from corpora.language.tokens import token_spans
from corpora.language.values import Passage, Word
from corpora.texts.models import Document, Sentence
from corpora.texts.reading import BATCH


def tokens_of(sentence: Sentence) -> list[list[Word]]:
    """The sentence's words, grouped by token."""
    return [list(words) for _, words in groupby(sentence.words, lambda word: word.start)]


def touch(document: Document, sentences: Iterable[Sentence] | None) -> None:
    """Count a write, inside its transaction, and stamp the sentences with it: None means all."""
    row = Document.objects.filter(pk=document.pk)
    row.update(revision=F("revision") + 1)
    touched = document.sentences.all()
    if sentences is not None:
        touched = Sentence.objects.filter(pk__in=[sentence.pk for sentence in sentences])
    touched.update(revision=row.values_list("revision", flat=True).get())


def unchanged(sentences: Sequence[Sentence]) -> set[int]:
    """The ids of those whose text and words are still as they were read."""
    rows = Sentence.objects.filter(pk__in=[sentence.pk for sentence in sentences])
    now = {pk: rest for pk, *rest in rows.values_list("pk", "text", "packed_words")}
    return {s.pk for s in sentences if now.get(s.pk) == [s.text, s.packed_words]}


def import_paragraphs(run: Run, document: Document, paragraphs: Sequence[Passage]) -> None:
    """Split and store a new document, which stays invisible until the last write."""
    with run.writing():
        document.sentences.all().delete()  # of an attempt that was cut short
    word_ids, positions = count(1), count()
    for start in range(0, len(paragraphs), BATCH):
        sentences = [
            Sentence(
                document=document,
                position=next(positions),
                text=sentence.text,
                packed_words=list(_first_words(sentence, document.language, word_ids)),
                packed_marks=sentence.marks,
                starts_paragraph=index == 0,
                starts_chapter=sentence.heading,
                aside=sentence.aside,
                revision=1,
            )
            for paragraph in paragraphs[start : start + BATCH]
            for index, sentence in enumerate(split_sentences(paragraph, document.language))
        ]
        for first in range(0, len(sentences), BATCH):
            with run.writing():
                Sentence.objects.bulk_create(sentences[first : first + BATCH])
        run.report(start / len(paragraphs))
    next_id = next(word_ids)
    with run.writing():
        Document.objects.filter(pk=document.pk).update(
            ready=True,
            length=next(positions),
            word_count=next_id - 1,
            next_word_id=next_id,
            revision=1,
        )


def _first_words(sentence: Passage, language: str, ids: Iterator[int]) -> Iterator[Word]:
    if not sentence.aside:
        for start, end in token_spans(sentence.text, language):
            yield Word(next(ids), start, end, sentence.text[start:end])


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
        if sentence.pk not in current:
            continue
        words: list[Word] = []
        for token, forms in zip(tokens_of(sentence), split, strict=True):
            if forms == tuple(word.form for word in token) or any(w.id in judged for w in token):
                words += token
            else:
                words += [token[0]._replace(id=next(ids), form=form) for form in forms]
        if words != sentence.words:
            growth += len(words) - len(sentence.words)
            sentence.words, sentence.packed_words = words, list(map(list, words))
            changed.append(sentence)
    if changed:
        # An upsert, since bulk_update builds a CASE that is many times slower.
        Sentence.objects.bulk_create(
            changed, update_conflicts=True, unique_fields=["id"], update_fields=["packed_words"]
        )
        row.update(next_word_id=next(ids), word_count=F("word_count") + growth)
        touch(document, changed)
