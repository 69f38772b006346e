"""The step that splits a document's clitics, and tags and lemmatises its words."""

from corpora.jobs.runner import Run
from corpora.review.decisions import judged_words
from corpora.texts.models import Document
from corpora.texts.outputs import TAGS, row, save_outputs
from corpora.texts.reading import batches
from corpora.texts.words import resplit, tokens_of
from tagging.bundled import load_tagger, model_name


def tag_document(run: Run, document_id: int) -> None:
    document = Document.objects.get(pk=document_id)
    tagger = load_tagger(document.language)
    for sentences in batches(document):
        splits = tagger.split(
            [[s.text[token[0].start : token[0].end] for token in tokens_of(s)] for s in sentences]
        )
        with run.writing():
            resplit(document, sentences, splits, judged_words(document, sentences))
        guesses = tagger.tag([[word.form for word in sentence.words] for sentence in sentences])
        results = [
            (
                sentence,
                [
                    row(word.id, [guess.tag, guess.lemma], guess.confidence)
                    for word, guess in zip(sentence.words, own, strict=True)
                ],
            )
            for sentence, own in zip(sentences, guesses, strict=True)
        ]
        save_outputs(run, document, TAGS, model_name(document.language), results)
        run.report(sentences[-1].position / document.length)
