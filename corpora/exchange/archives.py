"""Moves a whole project to another server. Rows are numbered from 1, so ids leave no trace."""

import json
import secrets
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import IO, Any
from urllib.parse import parse_qsl, urlencode

from django.apps import apps
from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, models
from django.utils import timezone

from corpora.alignment.engine.rungs import is_rising
from corpora.alignment.models import ORIGINS, Alignment
from corpora.exchange import records
from corpora.formats.containers import DAMAGE, write_zip
from corpora.formats.decoding import MEGABYTE
from corpora.language.errors import TooLarge, gettext_noop
from corpora.projects.locking import reading, writing
from corpora.projects.models import Project, Role, User
from corpora.projects.permissions import Permission, require, require_whole_account
from corpora.texts.catalogue import plan_project
from corpora.texts.models import Document, Work
from corpora.texts.words import touch

KIND = "project"
LARGEST_ARCHIVE, LARGEST_UNPACKED = 2000 * MEGABYTE, 20_000 * MEGABYTE
# Each after those that it points to, with its path to the project.
ARCHIVED = {
    "projects.project": "pk",
    "texts.work": "project",
    "texts.document": "work__project",
    "texts.sourcefile": "document__work__project",
    "texts.sentence": "document__work__project",
    "texts.output": "sentence__document__work__project",
    "alignment.alignment": "source__work__project",
    "jobs.trainedmodel": "project",
    "tagging.tagset": "project",
    "tagging.tag": "tag_set__project",
    "tagging.trainingfile": "project",
    "review.queue": "project",
    "review.task": "sentence__document__work__project",
    "review.batch": "project",
    "review.decision": "work__project",
    "review.comment": "sentence__document__work__project",
    "review.schedule": "project",
    "wsd.owninventory": "project",
    "wsd.experiment": "project",
    "wsd.theme": "project",
    "search.savedquery": "project",
    "exchange.snapshot": "project",
}
# What belongs to the server that the project is on.
_OF_THE_SERVER = {
    "projects.project": ("created", "revision", "binned", "bin_of", "is_demo", "version"),
    **dict.fromkeys(("texts.document", "texts.sentence", "alignment.alignment"), ("revision",)),
}
_SAVED_QUERY = "search.savedquery"
_NOTHING = 2**31 - 1  # the id of what a saved query names, once that is gone
_ORDER = {"texts.output": ("sentence", "layer", "other_document_id")}


def _fields(model: type[models.Model]) -> list[Any]:
    left_out = _OF_THE_SERVER.get(model._meta.label_lower, ())
    return [
        field
        for field in model._meta.fields
        if not field.primary_key and field.name not in left_out
    ]


def _renumbered(parameters: str, numbers: Mapping[Any, Mapping[int, Any]]) -> str:
    """A query string, with new numbers for the works and documents that it names."""
    named = {"work": numbers[Work], "document": numbers[Document]}
    pairs = [
        (key, named[key].get(int(value), _NOTHING) if key in named and value.isdecimal() else value)
        for key, value in parse_qsl(parameters, keep_blank_values=True)
    ]
    return urlencode(pairs)


def write(user: User | None, project: Project) -> Iterator[bytes]:
    """Only for those who may see blind decisions."""
    require(user, Permission.ADJUDICATE, project.pk)
    return _written(project)


def _written(project: Project) -> Iterator[bytes]:
    numbers: dict[type[models.Model], dict[int, Any]] = defaultdict(dict)

    def rows(label: str) -> Iterator[records.Record]:
        model = apps.get_model(label)
        own = model._base_manager.filter(**{ARCHIVED[label]: project.pk}).order_by(
            *_ORDER.get(label, ["pk"])
        )
        if label not in _ORDER:
            numbers[model] = {
                pk: at for at, pk in enumerate(own.values_list("pk", flat=True).iterator(), 1)
            }
        keys = [field for field in _fields(model) if field.is_relation]
        for record in records.records_of(own, [field.attname for field in _fields(model)]):
            is_binned = (
                record.get("work_id") not in (None, *numbers[Work])
                if label == "wsd.owninventory"
                else False
            )
            if label == _SAVED_QUERY:
                record["parameters"] = _renumbered(record["parameters"], numbers)
            if not is_binned:
                yield record | {
                    key.attname: numbers[key.related_model].get(record[key.attname]) for key in keys
                }

    with reading():
        # A stand-in for someone on another server keeps that person's name.
        numbers[User] = {
            each.pk: each.username if each.is_active else each.first_name or each.username
            for each in User.objects.all()
        }
        members = ((f"{label}.jsonl", records.lines_of(rows(label))) for label in ARCHIVED)
        yield from write_zip(
            [(records.MANIFEST, [json.dumps({"kind": KIND, "format": records.FORMAT})]), *members]
        )


def read(user: User, file: IO[bytes], name: str) -> Project:
    """As a new project, which nobody sees until all of it is there."""
    require_whole_account(user)
    project = Project.objects.create(binned=timezone.now())
    try:
        with zipfile.ZipFile(file) as archive:
            records.manifest_of(archive, KIND, name)
            if sum(each.file_size for each in archive.infolist()) > LARGEST_UNPACKED:
                message = gettext_noop("%(name)s is too large: unpacked, it passes %(limit)d MB.")
                raise TooLarge(message, name=name, limit=LARGEST_UNPACKED // MEGABYTE)
            _Import(user, project).load(archive)
        _open(user, project)
    except BaseException as error:
        project.delete()
        if isinstance(
            error, (*DAMAGE, LookupError, TypeError, ValidationError, IntegrityError, DataError)
        ):
            raise records.not_ours(name) from error
        raise
    return project


class _Import:
    def __init__(self, user: User, project: Project) -> None:
        self._user, self._project, self._people = user, project, dict[str, int]()
        self._ids: dict[type[models.Model], list[int]] = defaultdict(list, {Project: [project.pk]})

    def _person(self, name: str) -> int:
        """Only an administrator can vouch that a name here is the same person as there."""
        if name not in self._people:
            may_match = self._user.is_superuser or name == self._user.username
            known = User.objects.filter(username=name).first() if may_match else None
            stand_in = {
                "username": f"{name[:130]}+{secrets.token_hex(3)}",
                "first_name": name[:150],
            }
            self._people[name] = (known or User.objects.create_user(**stand_in, is_active=False)).pk
        return self._people[name]

    def _id(self, model: type[models.Model], number: Any) -> int | None:
        if number is None:
            return None
        return self._person(number) if model is User else self._ids[model][abs(number) - 1]

    def load(self, archive: zipfile.ZipFile) -> None:
        for model in map(apps.get_model, ARCHIVED):
            names = {field.attname for field in _fields(model)}
            keys = {
                field.attname: field.related_model for field in _fields(model) if field.is_relation
            }
            later = []  # a row may point to one of its own kind that is not there yet
            for batch in records.batches_in(archive, model):
                if not all(names.issuperset(record) for record in batch):
                    raise ValueError("unknown fields")
                if model is Project:
                    Project.objects.filter(pk=self._project.pk).update(**batch[0])
                    continue
                for at, record in enumerate(batch, len(self._ids[model])):
                    if model._meta.label_lower == _SAVED_QUERY:
                        ids = {own: dict(enumerate(self._ids[own], 1)) for own in (Work, Document)}
                        record["parameters"] = _renumbered(record["parameters"], ids)
                    for name, target in keys.items():
                        if target is model and record.get(name):
                            later.append((at, name, record.pop(name)))
                        record[name] = self._id(target, record.get(name))
                with writing(self._project.pk):
                    made = model._base_manager.bulk_create(model(**record) for record in batch)
                self._ids[model] += (
                    each.pk for each in made if model._meta.label_lower not in _ORDER
                )
            with writing(self._project.pk):
                for at, name, number in later:
                    model._base_manager.filter(pk=self._ids[model][at]).update(
                        **{name: self._id(model, number)}
                    )


def _open(user: User, project: Project) -> None:
    from corpora.review.schedules import tell_scheduler

    for own in Alignment.objects.filter(source__work__project=project):
        is_whole = [own.cuts[0], own.cuts[-1]] == [[0, 0], [own.source.length, own.target.length]]
        sizes = {len(own.cuts) - 1, len(own.confidence), len(own.origins)}
        if not (
            is_whole
            and is_rising(own.cuts)
            and len(sizes) == 1
            and set(own.origins) <= ORIGINS.keys()
        ):
            raise ValueError("a broken ladder")
    for document in Document.objects.filter(work__project=project):
        with writing(project.pk):
            touch(document, None)
    with writing(project.pk):
        project.members.create(user=user, role=Role.OWNER)
        Project.objects.filter(pk=project.pk).update(binned=None)
        for schedule in project.schedules.all():
            tell_scheduler(schedule)
        plan_project(project.pk)
    project.refresh_from_db()
