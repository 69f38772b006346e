"""The senses that apply to a project or a work: the wordnets', and its own."""

import hashlib
import json
import zlib
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files import File
from django.db.models import Q, QuerySet

from corpora.formats.decoding import check_size
from corpora.language.codes import language_code
from corpora.language.errors import Conflict, InputError, gettext_noop
from corpora.language.folding import one_line
from corpora.projects.locking import writing
from corpora.projects.models import Project, User
from corpora.projects.permissions import Permission, require
from corpora.review.models import Decision
from corpora.texts.catalogue import plan_project
from corpora.texts.models import Document, Work
from corpora.texts.outputs import SENSES
from wsd import wordnets
from wsd.engine.inventory import PART_OF_SPEECH, Definition, Inventory, Sense, Table, build_table
from wsd.engine.inventory_files import Entries, own_key, read_inventory
from wsd.engine.mapped_table import MappedTable, write_table
from wsd.models import OwnInventory

_TABLES_IN_MEMORY = 32


def _own(subject: Project | Work) -> QuerySet[OwnInventory]:
    if isinstance(subject, Project):
        return subject.inventories.all()
    return OwnInventory.objects.filter(Q(work=None, project=subject.project_id) | Q(work=subject))


def _entries(inventory: OwnInventory) -> Entries:
    senses, definitions = json.loads(zlib.decompress(inventory.content))
    return Entries(
        list(map(Sense._make, senses)), {k: Definition(*v) for k, v in definitions.items()}
    )


@lru_cache(_TABLES_IN_MEMORY)
def _table(folder: Path, pk: int, digest: str, replaces: bool) -> Table:
    path = folder / f"{pk}-{hashlib.sha256(f'{digest}{replaces}'.encode()).hexdigest()[:16]}.table"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        write_table(path, build_table(*_entries(OwnInventory.objects.get(pk=pk)), replaces))
    return MappedTable(path)


def inventory_of(subject: Project | Work, without: int = 0) -> Inventory:
    folder = Path(settings.CARMEL_HOME) / "cache" / "inventories"
    rows = _own(subject).exclude(pk=without).values_list("pk", "digest", "replaces", "work")
    # A work's own senses, such as the demo's, stand in for the wordnets, which know better.
    early, late = list[Table](), list[Table]()
    for pk, digest, replaces, work in rows:
        (early if work and not replaces else late).append(_table(folder, pk, digest, replaces))
    installed = wordnets.installed()
    return Inventory([*early, *([installed] if installed else []), *late])


def wordnet_name(work: Work) -> str:
    """Of what the aligners use, which a sense that someone adds is not worth changing."""
    own = _own(work).filter(is_typed=False).values_list("digest", flat=True)
    return "+".join(filter(None, [wordnets.installed_name(), *(each[:8] for each in own)]))


def inventory_name(work: Work) -> str:
    """Changes when `inventory_of` does. Empty if the work has no inventory at all."""
    typed = _own(work).filter(is_typed=True).values_list("digest", flat=True)
    return "+".join(filter(None, [wordnet_name(work), *typed]))


def dictionary_of(document: Document) -> Callable[[str], Iterable[str]]:
    """The concepts of any lemma in the document's language."""
    return partial(inventory_of(document.work).senses, document.language)


def store(inventory: OwnInventory, entries: Entries) -> OwnInventory:
    """Call it inside `writing`, unless nothing else can see the project yet."""
    content = json.dumps(entries, ensure_ascii=False).encode()
    inventory.content, inventory.size = zlib.compress(content), len(entries.senses)
    inventory.digest = hashlib.sha256(content).hexdigest()
    inventory.save()
    plan_project(inventory.project_id)
    return inventory


def upload(
    user: User, project: Project, file: "File[Any]", language: str = "", **fields: Any
) -> OwnInventory:
    """`language` is for a file that names none."""
    require(user, Permission.MANAGE_TEXTS, project.pk)
    check_size(file.size)
    name, code = str(file.name)[-255:], language and language_code(language)
    entries = read_inventory(file.read(), name, code, wordnets.interlingual_index())
    with writing(project.pk):
        return store(OwnInventory(project=project, name=name, **fields), entries)


def add_sense(
    user: User,
    project: Project,
    language: str,
    lemma: str,
    tag: str,
    gloss: str = "",
    concept: str = "",
) -> str:
    """Give a lemma a concept that there is, or a new one with this gloss. Returns its key."""
    require(user, Permission.DECIDE, project.pk)
    language, lemma, gloss = language_code(language), one_line(lemma), one_line(gloss)
    if tag not in PART_OF_SPEECH or not lemma:
        raise InputError(gettext_noop("Only a noun, verb, adjective or adverb can have a sense."))
    with writing(project.pk):
        known, part = inventory_of(project), PART_OF_SPEECH[tag]
        if not (known.concept(concept) and concept.endswith(part) if concept else gloss):
            raise InputError(gettext_noop("Give a gloss, or a concept of the same part of speech."))
        if concept in known.senses(language, lemma, tag):
            raise Conflict(gettext_noop("The lemma has that sense already."))
        typed = project.inventories.filter(is_typed=True).first()
        entries = _entries(typed) if typed else Entries([], {})
        if not concept:
            concept = own_key(f"{lemma}.added{len(entries.definitions) + 1}", part)
            entries.definitions[concept] = Definition(gloss)
        entries.senses.append(Sense(language, lemma, concept, 1.0))
        store(typed or OwnInventory(project=project, is_typed=True), entries)
    return concept


def remove(user: User, inventory: OwnInventory) -> None:
    project = inventory.project
    require(user, Permission.MANAGE_TEXTS, project.pk)
    with writing(project.pk):
        own, rest = _entries(inventory), inventory_of(project, without=inventory.pk)
        keys = {sense.concept for sense in own.senses}
        decided = Decision.objects.filter(batch__project=project, layer=SENSES, undoes=None)
        if any(
            key in keys and not rest.concept(key) for key in decided.values_list("value", flat=True)
        ):
            raise Conflict(gettext_noop("This cannot be removed, because people have used it."))
        inventory.delete()
        plan_project(project.pk)
