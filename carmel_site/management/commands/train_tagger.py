from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from carmel_site.management import files
from carmel_site.management.base import CarmelCommand
from corpora.formats.tagged import read_tagged
from corpora.language.codes import language_code
from corpora.language.values import UPOS_CODES
from tagging import bundled
from tagging.engine import training
from tagging.engine.model_file import Model, dumps
from tagging.methods import COLUMNS, METHODS, PERCEPTRON


class Command(CarmelCommand):
    help = "Train a tagger from CoNLL-U, vertical or word/TAG files, for `carmel tag --model`."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", type=Path, nargs="+", metavar="FILE")
        parser.add_argument("--language", required=True)
        parser.add_argument("-o", "--output", type=Path, required=True, metavar="MODEL")
        parser.add_argument(
            "--column",
            choices=COLUMNS,
            help="CoNLL-U's column to learn and to fill; default: upos, unless the tags are others",
        )
        parser.add_argument("--method", choices=METHODS, default=PERCEPTRON)
        files.add_profile_argument(parser, "tagging is the same in both")
        parser.add_argument(
            "--adapt", action="store_true", help="build on the bundled model, as for a small text"
        )
        parser.add_argument(
            "--keep-tokens", action="store_true", help="the files tag tokens whole, clitics and all"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        language, column = language_code(options["language"]), options["column"]
        sentences, tags = [], set[str]()
        for path in options["files"]:
            found = read_tagged(files.read_text(path, language), str(path), column or "upos")
            if not found.first_lines:
                other = "upos" if column == "xpos" else "xpos"
                raise CommandError(f"{path} has no tags. If it has {other}, add --column {other}.")
            sentences += found.sentences
            tags |= found.first_lines.keys()
        column = column or (
            "upos" if tags <= set(UPOS_CODES) and not options["keep_tokens"] else "xpos"
        )
        if options["keep_tokens"] and column == "upos":
            raise CommandError("Universal tags are for split words: --keep-tokens needs xpos.")
        start, hints = _start(language, column, options), None
        if start.takes_hints:
            words = training.forms_of(training.words_of(sentences))
            hints = bundled.annotator_for(start).hints(words)
        model = training.train(start, sentences, hints)
        options["output"].parent.mkdir(parents=True, exist_ok=True)
        options["output"].write_bytes(dumps(model))
        self.tell(
            f"{options['output']}: {len(tags)} {column} tags, from {len(sentences)} sentences"
        )


def _start(language: str, column: str, options: dict[str, Any]) -> Model:
    if not options["adapt"]:
        blank = training.blank_model(language, column, options["method"])
        return blank._replace(keeps_tokens=options["keep_tokens"])
    base = bundled.tagger_if_any(language)
    if not base or options["method"] != PERCEPTRON:
        raise CommandError("--adapt needs the perceptron, and a language with a bundled model.")
    if column == "upos":
        return base.model
    return training.suggesting_model(language, {}, options["keep_tokens"])
