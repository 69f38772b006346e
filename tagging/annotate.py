"""The step that splits a document's clitics, and tags and lemmatises its words."""

from collections.abc import Iterable, Sequence
from typing import Any

from corpora.jobs.runner import Run
from corpora.review.decisions import judged_words
from corpora.texts.models import Document, Output, Sentence
from corpora.texts.outputs import CONFIDENCE_DIGITS, TAGS, XPOS, Row, save_outputs
from corpora.texts.reading import batches
from corpora.texts.words import resplit, written_tokens
from tagging.engine.tagger import Tagging, regrouped
from tagging.in_use import Taggers
from tagging.layer import pack_runners_up


def tag_document(run: Run, document_id: int) -> None:
    document = Document.objects.get(pk=document_id)
    taggers = Taggers(run.job.project_id, document.language)
    width = 4 if document.language == "ar" else 2
    basis = repr(taggers.inputs)
    for batch in batches(document):
        run.report(batch[0].position / document.length if batch else 1)
        sentences = [each for each in batch if run.memo.is_new(basis, each.pk, each.edited)]
        if not sentences:
            continue
        splits = taggers.annotator.split(list(map(written_tokens, sentences)))
        with run.writing():
            resplit(document, sentences, splits, judged_words(document, sentences))
        universal, own = taggers.annotator.tag([[w[3] for w in s.packed_words] for s in sentences])
        rows: dict[str, list[list[Row]]] = {}
        if universal:
            rows[TAGS] = _rows(sentences, universal, [list(a[:width]) for a in universal.analyses])
        if own:
            rows[XPOS] = _rows(sentences, own, map(int, own.tags))
        stored = Output.objects.filter(sentence__among=[each.pk for each in sentences])
        for layer in (TAGS, XPOS):
            # A layer that has lost its tagger loses its output.
            if layer in rows or stored.filter(layer=layer).exists():
                results = zip(sentences, rows.get(layer, [[]] * len(sentences)), strict=True)
                save_outputs(run, document, layer, taggers.names.get(layer, ""), list(results))


def _rows(sentences: Sequence[Sentence], found: Tagging, values: Iterable[Any]) -> list[list[Row]]:
    words = [sentence.packed_words for sentence in sentences]
    ids = [word[0] for own in words for word in own]
    confidences = found.ranked.posteriors[:, 0].astype(float).round(CONFIDENCE_DIGITS).tolist()
    rows = zip(ids, values, confidences, pack_runners_up(*found.rivals), strict=True)
    return regrouped(list(map(list, rows)), words)
