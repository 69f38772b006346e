"""Takes in tagged sentences to train on."""

from typing import Any

from django.core.files import File

from corpora.formats.decoding import check_size, decode
from corpora.formats.tagged import Tagged, read_tagged
from corpora.language.codes import language_code
from corpora.language.errors import Conflict, InputError, gettext_noop
from corpora.language.values import UPOS_CODES
from corpora.projects.locking import writing
from corpora.projects.models import Project, User
from corpora.projects.permissions import Permission, require
from corpora.texts.outputs import TAGS
from tagging import tag_sets
from tagging.methods import COLUMNS
from tagging.models import TrainingFile


def read_file(file: TrainingFile) -> Tagged:
    return read_tagged(
        decode(bytes(file.content), file.name, file.language), file.name, file.column
    )


def upload(
    user: User | None, project: Project, language: str, layer: str, file: "File[Any]"
) -> TrainingFile:
    """For `xpos`, the file's tags make the project's tag set, if that has none yet."""
    require(user, Permission.MANAGE_TEXTS, project.pk)
    check_size(file.size)
    own = TrainingFile(
        project=project,
        language=language_code(language),
        layer=layer,
        name=str(file.name)[-255:],
        content=file.read(),
    )
    # People also put their own tags in CoNLL-U's universal column.
    for own.column in COLUMNS[:1] if layer == TAGS else COLUMNS[::-1]:
        found = read_file(own)
        if found.first_lines:
            break
    else:
        raise InputError(gettext_noop("%(name)s has no tags of this kind."), name=own.name)
    own.sentences = len(found.sentences)
    own.words = sum(len(token.words) for sentence in found.sentences for token in sentence)
    with writing(project.pk):
        same = {"language": own.language, "layer": layer, "content": own.content}
        if twin := project.training_files.filter(**same).values_list("name", flat=True).first():
            raise Conflict(gettext_noop("This file is here already, as %(name)s."), name=twin)
        own.tag_ids = {} if layer == TAGS else _tag_ids(user, own, found)
        known = UPOS_CODES if layer == TAGS else own.tag_ids
        for tag, line in found.first_lines.items():
            if tag not in known:
                raise InputError(_UNKNOWN[layer == TAGS], name=own.name, line=line, tag=tag)
        own.save()
    return own


_UNKNOWN = {
    True: gettext_noop(
        "%(name)s, line %(line)d: “%(tag)s” is not a universal tag. If the file has tags of your "
        "own, upload it for your own tag set."
    ),
    False: gettext_noop(
        "%(name)s, line %(line)d: “%(tag)s” is not in the tag set. Correct it, or add that tag."
    ),
}


def _tag_ids(user: User | None, file: TrainingFile, found: Tagged) -> dict[str, int]:
    tag_set = tag_sets.tag_set_of(file.project_id, file.language) or tag_sets.create_tag_set(
        user, file.project, file.language, name=file.name[:200]
    )
    if not tag_set.tags.exists():
        tag_sets.add_tags(user, tag_set, ({"code": code} for code in sorted(found.first_lines)))
    return dict(tag_set.tags.values_list("code", "number"))


def remove(user: User, file: TrainingFile) -> None:
    """Models that were trained on it stay."""
    require(user, Permission.MANAGE_TEXTS, file.project_id)
    file.delete()
