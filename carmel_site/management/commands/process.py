from argparse import ArgumentParser
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files import File
from django.core.management import call_command
from django.core.management.base import CommandError

from carmel_site.management.base import CarmelCommand, progress_bars
from carmel_site.management.files import add_profile_argument, chosen_profile
from corpora.alignment.parallel import aligned_documents
from corpora.exchange import uploads
from corpora.exchange.exports import Export
from corpora.exchange.exports.selection import Selection, file_names
from corpora.jobs.models import State
from corpora.jobs.runner import run_next
from corpora.projects.models import Project


class Command(CarmelCommand):
    help = "Tag, align and disambiguate a book and its translations; write CoNLL-U and TMX."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "documents",
            nargs="+",
            metavar="LANGUAGE=FILE",
            help="the original first; join volumes with commas, as in es=1.txt,2.txt",
        )
        parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
        add_profile_argument(parser)
        parser.add_argument("--method", choices=["clues"], help="link words by the paper's clues")

    def handle(self, *args: Any, **options: Any) -> None:
        if not getattr(settings, "IS_SCRATCH", False):
            raise CommandError("Run this as `carmel process`, which leaves the site's data alone.")
        arguments = [_parse(argument) for argument in options["documents"]]
        call_command("migrate", run_syncdb=True, verbosity=0, skip_checks=True)
        project = Project.objects.create(
            name="process",
            profile=chosen_profile(options["profile"]),
            links_by_clues=bool(options["method"]),
        )
        work = project.works.create(title=arguments[0][1][0].stem)
        for language, paths in arguments:
            with ExitStack() as stack:
                volumes = [File(stack.enter_context(path.open("rb")), str(path)) for path in paths]
                for warning in uploads.upload(None, work, volumes, language).warnings:
                    self.tell(warning)
        options["output"].mkdir(parents=True, exist_ok=True)

        with progress_bars() as show:
            while run_next(lambda job, done: show(f"{job.label} {job.subject}".strip(), done)):
                pass
        for job in project.jobs.exclude(state=State.DONE):
            if job.state != State.WAITING:
                raise CommandError(f"{job.label} {job.subject}: {job.message}")
            self.tell(job.message)

        named = [(name, each) for each, name in file_names(list(work.documents.all())).items()]
        for index, (name, document) in enumerate(named):
            self._write(options["output"] / f"{name}.conllu", Export(Selection(document), "conllu"))
            if index and document not in aligned_documents(work):
                self.tell(f"{name} is no translation of {named[0][0]}, so it gets no TMX file.")
            elif index:
                self._write(
                    options["output"] / f"{named[0][0]}-{name}.tmx",
                    Export(Selection(document), "tmx"),
                )

    def _write(self, path: Path, parts: Iterable[bytes]) -> None:
        with path.open("wb") as file:
            file.writelines(parts)
        self.stdout.write(str(path))


def _parse(argument: str) -> tuple[str, list[Path]]:
    language, _, files = argument.partition("=")
    if not files:
        raise CommandError(f"Write {argument} as LANGUAGE=FILE, such as fr=book.txt.")
    whole = Path(files).expanduser()
    return language, [whole] if whole.exists() else [
        Path(name).expanduser() for name in files.split(",")
    ]
