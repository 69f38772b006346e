"""Defines a project's own tag sets, and renames and merges their tags."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db.models import Q

from corpora.formats.tables import Columns, Row, read_table
from corpora.formats.tagged import LONGEST_TAG, is_tag
from corpora.language.codes import language_code
from corpora.language.errors import Conflict, InputError, TooLarge, gettext_noop
from corpora.language.folding import one_line
from corpora.projects.locking import writing
from corpora.projects.models import Project, User
from corpora.projects.permissions import Permission, require
from corpora.review.models import Decision
from corpora.review.retraining import models_of
from corpora.texts.catalogue import plan_project
from corpora.texts.models import Document, Output, Sentence
from corpora.texts.outputs import XPOS
from corpora.texts.words import touch
from tagging.methods import MOST_TAGS
from tagging.models import Tag, TagSet

COLUMNS = Columns(
    {
        "code": ("tag", "xpos", "étiquette", "etiqueta", "الرمز", "الوسم"),
        "name": ("label", "nom", "nombre", "nome", "الاسم"),
        "description": ("definition", "descripción", "descrizione", "الوصف"),
        "upos": ("universal", "universal tag", "ud"),
    },
    required=("code",),
)


def tag_set_of(project_id: int, language: str) -> TagSet | None:
    return TagSet.objects.filter(project=project_id, language=language).first()


def current_tags(project_id: int, language: str) -> dict[int, Tag]:
    """By each number that an annotation may hold, the tag that it means now."""
    tags = Tag.objects.filter(tag_set__project=project_id, tag_set__language=language).in_bulk()

    def follow(tag: Tag) -> Tag:
        return follow(tags[tag.merged_into_id]) if tag.merged_into_id else tag

    return {tags[pk].number: follow(tags[pk]) for pk in sorted(tags)}


def live_tags(project_id: int, language: str) -> list[Tag]:
    return [tag for n, tag in current_tags(project_id, language).items() if n == tag.number]


@contextmanager
def _changing(user: User | None, tag_set: TagSet, renames: bool = False) -> Iterator[None]:
    require(user, Permission.MANAGE_TEXTS, tag_set.project_id)
    with writing(tag_set.project_id):
        yield
        for document in _documents(tag_set) if renames else ():
            touch(document, None)
        plan_project(tag_set.project_id)


def _documents(tag_set: TagSet) -> Iterable[Document]:
    own = Q(work__project=tag_set.project_id) | Q(work__project__bin_of=tag_set.project_id)
    return Document.objects.filter(own, language=tag_set.language)


def create_tag_set(
    user: User | None,
    project: Project,
    language: str,
    file: "File[Any] | None" = None,
    **fields: Any,
) -> TagSet:
    tag_set = TagSet(project=project, language=language_code(language), **fields)
    with _changing(user, tag_set):
        if tag_set_of(project.pk, tag_set.language):
            raise Conflict(gettext_noop("This language has a tag set already."))
        tag_set.save()
        if file:
            upload_tags(user, tag_set, file)
    return tag_set


def change_tag_set(user: User, tag_set: TagSet, version: int, **fields: Any) -> None:
    with _changing(user, tag_set):
        tag_set.change(version, **fields)


def remove_tag_set(user: User, tag_set: TagSet) -> None:
    project, language = tag_set.project, tag_set.language
    with _changing(user, tag_set, renames=True):
        if Decision.objects.filter(document__in=_documents(tag_set), layer=XPOS).exists():
            raise Conflict(gettext_noop("This cannot be removed, because people have used it."))
        if Sentence.objects.filter(document__in=_documents(tag_set), given__has_key=XPOS).exists():
            raise Conflict(gettext_noop("This cannot be removed, because uploaded texts use it."))
        if project.training_files.filter(language=language, layer=XPOS).exists():
            raise Conflict(gettext_noop("Remove the training files that use this tag set first."))
        models_of(project.pk, XPOS, language).delete()
        Output.objects.filter(layer=XPOS, sentence__document__in=_documents(tag_set)).delete()
        tag_set.delete()


def _check(tag: Tag, others: Sequence[Tag]) -> None:
    if not is_tag(tag.code):
        message = gettext_noop("A tag’s code has no spaces, and %(limit)d characters at most.")
        raise InputError(message, limit=LONGEST_TAG)
    if any(other.code == tag.code and other.pk != tag.pk for other in others):
        message = gettext_noop("There is a tag %(code)s already. To join two tags, merge them.")
        raise Conflict(message, code=tag.code)
    if tag.pk is None and len(others) >= MOST_TAGS:
        raise TooLarge(gettext_noop("A tag set has %(limit)d tags at most."), limit=MOST_TAGS)


def add_tags(user: User | None, tag_set: TagSet, entries: Iterable[dict[str, str]]) -> list[Tag]:
    with _changing(user, tag_set):
        tags = list(tag_set.tags.all())
        first = len(tags)
        for fields in entries:
            tag = Tag(tag_set=tag_set, **{name: one_line(own) for name, own in fields.items()})
            tag.number = len(tags) + 1
            _check(tag, tags)
            tag.save()
            tags.append(tag)
    return tags[first:]


def upload_tags(user: User | None, tag_set: TagSet, file: "File[Any]") -> None:
    """Adds the spreadsheet's tags. Those that are there already take its other cells."""
    with _changing(user, tag_set):
        rows = read_table(file.read(), str(file.name), COLUMNS, tag_set.language)
        if not rows:
            raise InputError(gettext_noop("%(name)s has no tags."), name=str(file.name))
        entries: dict[str, dict[str, str]] = {}
        for row in rows:
            entries[row.cells["code"]] = _entry(row, str(file.name), entries)
        for tag in tag_set.tags.all():
            if fields := entries.pop(tag.code, None):
                tag.change(tag.version, **{name: own for name, own in fields.items() if own})
        add_tags(user, tag_set, entries.values())


def _entry(row: Row, name: str, earlier: dict[str, dict[str, str]]) -> dict[str, str]:
    fields = row.cells | {"upos": row.cells.get("upos", "").upper()}
    if not is_tag(fields["code"]) or earlier.get(fields["code"], fields) != fields:
        message = gettext_noop(
            "%(name)s, line %(line)d: the code “%(code)s” is empty, too long, given twice, "
            "or has a space."
        )
        raise InputError(message, name=name, line=row.line, code=fields["code"][:LONGEST_TAG])
    try:
        Tag(**fields).clean_fields(exclude=["tag_set", "number"])
    except ValidationError as error:
        column, (fault, *_) = error.message_dict.popitem()
        message = gettext_noop("%(name)s, line %(line)d, %(column)s: %(fault)s")
        raise InputError(message, name=name, line=row.line, column=column, fault=fault) from error
    return fields


def change_tag(user: User, tag: Tag, version: int, **fields: Any) -> None:
    """Rename it, or merge it. Emptying `merged_into` undoes a merge."""
    tag_set = tag.tag_set
    with _changing(user, tag_set, renames=True):
        tags = tag_set.tags.in_bulk()
        target = fields.get("merged_into")
        while target:
            if target.pk == tag.pk or target.pk not in tags:
                raise InputError(gettext_noop("Merge it into another tag of the same tag set."))
            target = tags.get(tags[target.pk].merged_into_id)
        tag.change(version, **fields)
        _check(Tag.objects.get(pk=tag.pk), list(tags.values()))
