"""The two layers of tags.

A word's universal value is [tag, lemma], and in Arabic [tag, lemma, root, pattern]. Its value in a
project's own tag set is a tag's id. The machine's evidence for either is its runners-up.
"""

from collections.abc import Callable, Collection, Iterable
from typing import Any

from corpora.language.errors import InputError, gettext_noop
from corpora.language.folding import bare, one_line
from corpora.language.values import Word
from corpora.texts.models import Document, Sentence
from corpora.texts.outputs import TAGS, XPOS
from tagging.methods import METHODS
from tagging.models import TrainingFile
from tagging.tag_sets import current_tags, live_tags, tag_set_of
from tagging.universal import UPOS

LONGEST_LEMMA = 200
FIELDS = ("tag", "lemma", "root", "pattern")


def pack_runners_up(others: Iterable[list[Any]]) -> str:
    """As one string, which every reader of the layer parses many times faster than lists."""
    return " ".join(f"{tag} {share:g}" for tag, share in others)


def runners_up(evidence: str | None) -> list[tuple[str, float]]:
    parts = (evidence or "").split()
    return list(zip(parts[::2], map(float, parts[1::2]), strict=True))


class _AnyTags:
    name: str
    has_other_document = False
    methods = METHODS

    def items(self, sentence: Sentence, annotated: Collection[int]) -> list[int]:
        return [word.id for word in sentence.words]

    def other_material(self, project_id: int, scope: str) -> list[object]:
        files = TrainingFile.objects.filter(project=project_id, language=scope, layer=self.name)
        return list(files.values_list("pk", flat=True))


class TagLayer(_AnyTags):
    name = TAGS
    learner = "tagging.learning.UniversalLearner"

    def validate(
        self, sentence: Sentence, word: Word, value: Any, other: Document | None
    ) -> list[str]:
        tag, lemma, root, pattern = map((value if isinstance(value, dict) else {}).get, FIELDS)
        if not isinstance(tag, str) or tag not in UPOS:
            raise InputError(
                gettext_noop("The tag must be one of: %(tags)s."), tags=", ".join(UPOS)
            )
        if not isinstance(lemma, str) or not 0 < len(one_line(lemma)) <= LONGEST_LEMMA:
            message = gettext_noop("Give a lemma of at most %(limit)d characters.")
            raise InputError(message, limit=LONGEST_LEMMA)
        if sentence.document.language != "ar":
            return [tag, one_line(lemma)]
        if root is None and pattern is None:
            from tagging.engine.analyses import derivation_of

            return [tag, one_line(lemma), *derivation_of(word.form, tag)]
        return [tag, one_line(lemma), _letters(root), _letters(pattern)]

    def presenter(self, document: Document) -> Callable[[list[str]], dict[str, str]]:
        return lambda value: dict(zip(FIELDS, value, strict=False))


def _letters(value: Any) -> str:
    """Roots are also written ك ت ب and ك-ت-ب."""
    letters = bare("".join(value.replace("-", " ").split())) if isinstance(value, str) else value
    if letters and not (isinstance(letters, str) and letters.isalpha() and len(letters) < 20):
        raise InputError(gettext_noop("Write a root or a pattern in letters, as كتب and فاعل."))
    return letters or ""


class OwnTagLayer(_AnyTags):
    name = XPOS
    learner = "tagging.learning.OwnLearner"

    def validate(self, sentence: Sentence, word: Word, value: Any, other: Document | None) -> int:
        document = sentence.document
        for tag in live_tags(document.work.project_id, document.language):
            if tag.code == value:
                return tag.pk
        raise InputError(gettext_noop("The project’s tag set has no tag with that code."))

    def presenter(self, document: Document) -> Callable[[int], str]:
        tags = current_tags(document.work.project_id, document.language)
        return lambda value: tags[value].code

    def other_material(self, project_id: int, scope: str) -> list[object]:
        merges = [(pk, t.pk) for pk, t in current_tags(project_id, scope).items() if pk != t.pk]
        tag_set = tag_set_of(project_id, scope)
        files = super().other_material(project_id, scope)
        return [files, merges, bool(tag_set and tag_set.keeps_tokens)]
