from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from carmel_site.management import files
from carmel_site.management.base import CarmelCommand
from corpora.formats import conllu
from corpora.formats.decoding import decode
from corpora.formats.markup import head_of
from corpora.language.codes import language_code
from corpora.language.values import Passage
from tagging import bundled
from tagging.engine import as_conllu
from tagging.engine.model_file import Model, loads, methods_of
from tagging.methods import METHODS

# Memory grows with this many sentences, and not with the book.
BATCH = 20_000


class Command(CarmelCommand):
    help = "Print a text as CoNLL-U. From CoNLL-U, keep the words and tag them anew."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--language", default="", help="default: the model's")
        parser.add_argument("--model", type=Path, help="default: the bundled one")
        parser.add_argument("--method", choices=METHODS, help="default: the model's own")
        files.add_profile_argument(parser, "tagging is the same in both")
        parser.add_argument("--lines", action="store_true", help="each line is one sentence")
        parser.add_argument(
            "--details", action="store_true", help="add confidence, runners-up and all roots"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        model, name = _model(options), str(options["file"])
        annotator, details = bundled.annotator_for(model), options["details"]
        content = files.read_bytes(options["file"])
        is_conllu = conllu.is_conllu(head_of(content).replace("\r", ""))
        text = (
            decode(content, name, model.language)
            if is_conllu or options["lines"] or not content
            else ""
        )
        if is_conllu:
            blocks = list(conllu.read_blocks(text, name))
            for start in range(0, len(blocks), BATCH):
                tagged = as_conllu.tag_anew(annotator, blocks[start : start + BATCH], details)
                self.stdout.write("".join(tagged), ending="")
            return
        if options["lines"]:
            sentences = [
                (Passage(" ".join(line.split())), False)
                for line in text.split("\n")
                if line.strip()
            ]
        else:
            sentences = files.read_book(options["file"], model.language, content)
        for start in range(0, len(sentences), BATCH):
            batch = sentences[start : start + BATCH]
            tagged = as_conllu.tag_text(annotator, batch, model.language, start + 1, details)
            self.stdout.write("".join(tagged), ending="")


def _model(options: dict[str, Any]) -> Model:
    language = options["language"] and language_code(options["language"])
    if options["model"]:
        model = loads(options["model"].read_bytes(), str(options["model"]))
        if language not in ("", model.language):
            raise CommandError(f"{options['model']} is for {model.language}, not for {language}.")
    elif tagger := bundled.tagger_if_any(language):
        model = tagger.model
    else:
        raise CommandError("Give --language en, fr, es, it or ar; or a --model from train_tagger.")
    method = options["method"] or model.method
    if method not in methods_of(model):
        raise CommandError(f"This model can tag only with: {', '.join(methods_of(model))}.")
    return model._replace(method=method)
