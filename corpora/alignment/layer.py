"""The layer of word links. A word's value is the ids of the other document's words."""

from collections.abc import Callable, Hashable
from functools import cache
from typing import Any

from django.utils.translation import gettext_lazy as _

from corpora.alignment import bundled, encoder
from corpora.alignment.lexical import dictionary_name
from corpora.alignment.lexicon import evidence_level
from corpora.alignment.parallel import Parallel, aligned_documents, link_order
from corpora.jobs.models import TrainedModel
from corpora.language.errors import Conflict, InputError, gettext_noop
from corpora.language.values import Word
from corpora.review.decisions import corrections
from corpora.review.layers import Describer, Layer, Validator
from corpora.review.models import Decision
from corpora.review.retraining import active_model
from corpora.texts.models import Document, Sentence, Work
from corpora.texts.outputs import LINKS
from corpora.texts.reading import sentences_between


class LinkLayer(Layer):
    name, label = LINKS, _("Word links")
    has_other_document = True
    learner = "corpora.alignment.learning.LinkLearner"
    methods = ("best",)

    def validator(self, document: Document, other: Document | None) -> Validator:
        if other is None or other == document or link_order(document, other)[0] != document:
            raise InputError(gettext_noop("Links are decided from the document with the lower id."))
        if not _are_aligned(document, other):
            raise Conflict(gettext_noop("These two documents are not aligned."))

        opposite = _forms_opposite(document, other)

        def validate(sentence: Sentence, word: Word, value: Any) -> list[int]:
            ids = opposite(sentence)
            if not isinstance(value, list) or not all(type(v) is int and v in ids for v in value):
                raise InputError(gettext_noop("Give a list of ids of words in the same bead."))
            return sorted(set(value))

        return validate

    def describer(self, document: Document, other: Document | None) -> Describer:
        """A word that has left the bead since is a question mark."""
        is_aligned = other and _are_aligned(document, other)
        opposite = _forms_opposite(document, other) if other and is_aligned else lambda _: {}
        return lambda sentence, ids: " ".join(opposite(sentence).get(n, "?") for n in ids) or "–"

    def units(self, decision: Decision) -> set[Hashable]:
        return {(decision.word_id, other) for other in decision.value}


def _are_aligned(document: Document, other: Document) -> bool:
    return {document, other} <= set(aligned_documents(document.work))


def _forms_opposite(document: Document, other: Document) -> Callable[[Sentence], dict[int, str]]:
    """Gives the other side of a sentence's bead, by word id."""
    parallel = Parallel([document, other])

    @cache
    def opposite(sentence: Sentence) -> dict[int, str]:
        row = parallel.row_of(document, sentence.position)
        cell = sentences_between(other, *parallel.cuts[row : row + 2, 1].tolist())
        return {word[0]: word[3] for own in cell for word in own.packed_words}

    return opposite


def link_model_of(one: Document, other: Document) -> tuple[str, TrainedModel | None, str]:
    """The method, the team's own decoder if it applies, and a name for both."""
    method, scope = encoder.link_method_of(one.work.project), sorted([one.language, other.language])
    trained = (
        active_model(one.work.project_id, LINKS, "-".join(scope)) if method == "best" else None
    )
    return method, trained, trained.name if trained else bundled.link_model_name(method)


def relinking_inputs(one: Document, other: Document) -> list[object]:
    """If one of these changes, all words are linked again. Corrections count as they double."""
    return [
        link_model_of(one, other)[2],
        dictionary_name(one.work),
        evidence_level(one, other),
        corrections([LINKS], one, other).count().bit_length(),
    ]


def realigning_inputs(work: Work) -> list[object]:
    profile = encoder.profile_of(work.project)
    model = encoder.installed_name() if profile == "best" else ""
    return [bundled.bead_model_name(profile), model, dictionary_name(work)]
