from argparse import ArgumentParser
from itertools import zip_longest
from pathlib import Path
from typing import Any

from carmel_site.management.base import CarmelCommand
from carmel_site.management.files import read_text
from corpora.alignment.engine.scores import Scores, error_rate, link_scores, strict_scores
from corpora.formats import conllu
from corpora.formats.beads import read_beads
from corpora.formats.pharaoh import read_links
from corpora.formats.tagged import read_tagged
from corpora.language.errors import InputError, gettext_noop
from tagging.engine.scores import text_scores
from tagging.methods import COLUMNS
from wsd.engine.scores import sense_scores


class Command(CarmelCommand):
    help = (
        "Score tags (F1, as in CoNLL 2018), senses (F1), beads (strict F1) or links (F1 and AER)."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("layer", choices=list(LAYERS))
        parser.add_argument("gold", type=Path)
        parser.add_argument("predicted", type=Path)

    def handle(self, *args: Any, **options: Any) -> None:
        scores = LAYERS[options["layer"]](options["gold"], options["predicted"])
        self.print_lines(f"{name}\t{value:.4f}" for name, value in scores.items())


def _named(scores: Scores) -> dict[str, float]:
    return {"precision": scores.precision, "recall": scores.recall, "f1": scores.f1}


def _beads(*paths: Path) -> dict[str, float]:
    gold, predicted = (read_beads(read_text(path), str(path)) for path in paths)
    return _named(strict_scores([(gold, predicted)]))


def _links(*paths: Path) -> dict[str, float]:
    """Predictions may run on past the gold, for text that was only aligned along with it."""
    gold = read_links(read_text(paths[0]), str(paths[0]))
    found = read_links(read_text(paths[1], may_be_blank=True), str(paths[1]))
    if found.lines < gold.lines:
        message = gettext_noop("%(name)s has %(lines)d lines, but the gold has %(gold)d.")
        raise InputError(message, name=str(paths[1]), lines=found.lines, gold=gold.lines)
    predicted = {link for link in found.sure | found.possible if link[0] < gold.lines}
    sets = predicted, gold.sure, gold.possible
    return _named(link_scores(*sets)) | {"aer": error_rate(*sets)}


def _tags(*paths: Path) -> dict[str, float]:
    texts = [(read_text(path), str(path)) for path in paths]
    by_column = {
        column: [read_tagged(*each, column).sentences for each in texts]
        for column in (COLUMNS if all(conllu.is_conllu(text) for text, _ in texts) else COLUMNS[:1])
    }
    found = {column: text_scores(*both) for column, both in by_column.items()}
    named = {
        "tokens": found["upos"].tokens,
        "words": found["upos"].words,
        **{column: scores.tags for column, scores in found.items()},
        "lemmas": found["upos"].lemmas,
    }
    return {name: score for name, score in named.items() if score is not None}


def _senses(*paths: Path) -> dict[str, float]:
    """Two CoNLL-U files with the same words, or two key files."""
    texts = [(read_text(path), str(path)) for path in paths]
    if not conllu.is_conllu(texts[0][0]):
        rows = ((line.split() for line in text.split("\n") if line.strip()) for text, _ in texts)
        gold, found = ({row[0]: ",".join(row[1:]) for row in own} for own in rows)
    else:
        words = [
            [row for block in conllu.read_blocks(*each) for row in block.words] for each in texts
        ]
        for number, both in enumerate(
            zip_longest(*([row[conllu.FORM] for row in own] for own in words)), 1
        ):
            if both[0] != both[1]:
                message = gettext_noop(
                    "The two files differ at word %(number)d: they need the same words."
                )
                raise InputError(message, number=number)
        keys = ([conllu.misc_of(row).get("Synset", "") for row in own] for own in words)
        gold, found = (
            {str(at): key.replace("-s", "-a") for at, key in enumerate(own) if key} for own in keys
        )
    if not gold:
        raise InputError(gettext_noop("%(name)s has no senses."), name=str(paths[0]))
    return _named(sense_scores(gold, found))


LAYERS = {"tags": _tags, "senses": _senses, "beads": _beads, "links": _links}
