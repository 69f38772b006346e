"""The senses that apply to a work: the wordnets', and its own."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

from corpora.texts.models import Document, Work
from wsd import wordnets
from wsd.engine.inventory import Inventory, Sense, Table, build_table
from wsd.models import OwnConcept, OwnInventory, OwnSense


def inventory_of(work: Work) -> Inventory:
    tables: list[Table] = []
    concepts = OwnConcept.objects.filter(inventory__work=work)
    if glosses := dict(concepts.values_list("key", "gloss")):
        senses = OwnSense.objects.filter(concept__in=concepts)
        rows = senses.values_list("language", "lemma", "concept__key", "weight")
        tables.append(build_table(map(Sense._make, rows), glosses))
    if installed := wordnets.installed():
        tables.append(installed)
    return Inventory(tables)


def inventory_name(work: Work) -> str:
    """Changes when `inventory_of` does. Empty if the work has no inventory at all."""
    own = [f"own/{pk}" for pk in work.inventories.values_list("pk", flat=True)]
    return "+".join(filter(None, [wordnets.installed_name(), *own]))


def dictionary_of(document: Document) -> Callable[[str], Iterable[str]]:
    """The concepts of any lemma in the document's language."""
    return partial(inventory_of(document.work).senses, document.language)


def add_inventory(
    work: Work, name: str, licence: str, senses: Iterable[Sense], glosses: Mapping[str, str]
) -> None:
    inventory = OwnInventory.objects.create(work=work, name=name, licence=licence)
    rows = (OwnConcept(inventory=inventory, key=key, gloss=gloss) for key, gloss in glosses.items())
    concepts = {concept.key: concept for concept in OwnConcept.objects.bulk_create(rows)}
    OwnSense.objects.bulk_create(
        OwnSense(concept=concepts[concept], language=language, lemma=lemma, weight=weight)
        for language, lemma, concept, weight in senses
    )
