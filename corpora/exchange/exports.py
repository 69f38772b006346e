"""Streams documents as CoNLL-U and TMX."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from corpora.alignment.parallel import Parallel, aligned_documents
from corpora.formats import conllu, tmx
from corpora.language.errors import Conflict, InputError, gettext_noop
from corpora.projects.models import Project, User
from corpora.review.layers import layer_named
from corpora.review.resolution import Annotation, Origin, reviewed_layers
from corpora.texts.models import Document, Work
from corpora.texts.outputs import SENSES, TAGS, XPOS
from corpora.texts.reading import batches
from corpora.texts.words import tokens_of
from tagging.methods import derivation_fields
from wsd.layer import word_layers

Exportable = Project | Work | Document


class Format(NamedTuple):
    media_type: str
    write: Callable[[Exportable, User | None], Iterator[str]]


def export_format(name: str) -> Format:
    if name not in FORMATS:
        raise InputError(
            gettext_noop("The format must be one of: %(names)s."), names=", ".join(FORMATS)
        )
    return FORMATS[name]


def _works(subject: Exportable) -> list[Work]:
    if isinstance(subject, Project):
        return list(subject.works.all())
    return [subject if isinstance(subject, Work) else subject.work]


def _details(document: Document) -> dict[str, object]:
    work = document.work
    about = {"title": work.title, "author": work.author, "work_year": work.year}
    filled = {name: value for name, value in about.items() if value}
    return {**filled, "language": document.language, **document.details}


def as_conllu(subject: Exportable, viewer: User | None) -> Iterator[str]:
    documents = [
        document
        for work in _works(subject)
        for document in work.documents.filter(ready=True)
        if not isinstance(subject, Document) or document == subject
    ]
    if not documents:
        raise Conflict(gettext_noop("There is nothing to export until a document has been read."))
    return (batch for document in documents for batch in _conllu_batches(document, viewer))


def _conllu_batches(document: Document, viewer: User | None) -> Iterator[str]:
    opening = {"newdoc id": f"d{document.pk}", **_details(document)}
    code_of = layer_named(XPOS).presenter(document)
    for sentences in batches(document):
        layers = word_layers(sentences, viewer)
        tags, own_tags, senses = layers[TAGS], layers[XPOS], layers[SENSES]
        parts = []
        for sentence in sentences:
            if sentence.aside:
                continue
            comments = {
                "newpar": sentence.starts_paragraph,
                "sent_id": f"d{document.pk}-s{sentence.pk}",
                "starts_chapter": "yes" * sentence.starts_chapter,
                "reviewed": " ".join(reviewed_layers(sentence, layers)),
            }
            columns = (
                _columns(tags.get(word), own_tags.get(word), senses.get(word), code_of)
                for word, *_ in sentence.packed_words
            )
            tokens = tokens_of(sentence)
            spans = ((token[0].start, token[0].end) for token in tokens)
            splits = ([word.form for word in token] for token in tokens)
            parts.append(conllu.write_comments(opening | comments))
            parts.append(conllu.write_sentence(sentence.text, spans, splits, columns))
            opening = {}
        yield "".join(parts)


def _columns(
    tag: Annotation | None,
    own_tag: Annotation | None,
    sense: Annotation | None,
    code_of: Callable[[int], str],
) -> str:
    upos, lemma, *derivation = tag.value if tag else ("", "")
    misc = derivation_fields(*derivation) if derivation else []
    if sense and sense.origin != Origin.MACHINE:
        misc.append(f"SenseOrigin={sense.origin}")
    if sense and sense.value:
        misc.append(f"Synset={sense.value}")
    if tag and tag.origin != Origin.MACHINE:
        misc.append(f"TagOrigin={tag.origin}")
    if own_tag and own_tag.origin != Origin.MACHINE:
        misc.append(f"XposOrigin={own_tag.origin}")
    return conllu.columns(lemma, upos, code_of(own_tag.value) if own_tag else "", misc)


def as_tmx(subject: Exportable, viewer: User | None) -> Iterator[str]:
    """A translation comes with its original; the original, or a work, with all translations."""
    groups = [aligned_documents(work) for work in _works(subject)]
    if isinstance(subject, Document) and groups[0][:1] != [subject]:
        groups = [[each for index, each in enumerate(groups[0]) if index == 0 or each == subject]]
    groups = [documents for documents in groups if len(documents) > 1]
    if not groups:
        raise Conflict(
            gettext_noop("There is nothing to export until a translation has been aligned.")
        )
    originals = {documents[0].language for documents in groups}
    notes = [
        f"d{document.pk}: "
        + "; ".join(f"{name} = {value}" for name, value in _details(document).items())
        for documents in groups
        for document in documents
    ]
    units = (unit for documents in groups for unit in _units(documents))
    return tmx.write(units, originals.pop() if len(originals) == 1 else None, notes)


def _units(documents: Sequence[Document]) -> Iterator[tmx.Unit]:
    for rows in Parallel(documents).batches():
        for row in rows:
            variants = [
                tmx.Variant(
                    document.language,
                    " ".join(sentence.text for sentence in sentences),
                    {"sentences": " ".join(f"d{document.pk}-s{s.pk}" for s in sentences)},
                )
                for document, cell in zip(documents, row, strict=True)
                if (sentences := [sentence for sentence in cell if not sentence.aside])
            ]
            if len(variants) > 1:
                yield tmx.Unit(documents[0].language, variants)


FORMATS = {
    "conllu": Format("text/plain; charset=utf-8", as_conllu),
    "tmx": Format("application/x-tmx+xml; charset=utf-8", as_tmx),
}
