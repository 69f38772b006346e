"""The layer of word links. A word's value is the ids of the other document's words."""

from collections.abc import Callable, Collection
from typing import Any

from corpora.alignment.parallel import Parallel, aligned_documents, link_order
from corpora.language.errors import Conflict, InputError, gettext_noop
from corpora.language.values import Word
from corpora.texts.models import Document, Sentence
from corpora.texts.outputs import LINKS


class LinkLayer:
    name = LINKS
    has_other_document = True
    learner = ""
    methods = ()

    def items(self, sentence: Sentence, annotated: Collection[int]) -> list[int]:
        return [word.id for word in sentence.words]

    def validate(
        self, sentence: Sentence, word: Word, value: Any, other: Document | None
    ) -> list[int]:
        own = sentence.document
        if other is None or other == own or link_order(own, other)[0] != own:
            raise InputError(gettext_noop("Links are decided from the document with the lower id."))
        if not {own, other} <= set(aligned_documents(own.work)):
            raise Conflict(gettext_noop("These two documents are not aligned."))
        parallel = Parallel([own, other])
        place = parallel.row_of(own, sentence.position)
        ((_, opposite),) = parallel.rows(place, place + 1)
        ids = {own.id for each in opposite for own in each.words}
        if not isinstance(value, list) or not all(
            type(each) is int and each in ids for each in value
        ):
            raise InputError(gettext_noop("Give a list of ids of words in the same bead."))
        return sorted(set(value))

    def presenter(self, document: Document) -> Callable[[list[int]], list[int]]:
        return list

    def other_material(self, project_id: int, scope: str) -> list[object]:
        return []
