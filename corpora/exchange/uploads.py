"""Takes in a document: checked while the user waits, then split and stored by a job."""

from collections.abc import Sequence
from typing import Any

from django.core.files import File as DjangoFile

from corpora.formats import plain_text
from corpora.formats.decoding import check_size
from corpora.jobs.runner import Run
from corpora.language.codes import language_code
from corpora.projects.models import User
from corpora.projects.permissions import Permission, require
from corpora.texts.catalogue import File, create_document
from corpora.texts.models import Document, Work
from corpora.texts.words import import_paragraphs


def upload(
    user: User | None, work: Work, file: "Sequence[DjangoFile[Any]]", language: str, **fields: Any
) -> Document:
    """`file` holds the volumes, in order. If one is refused, nothing is stored."""
    require(user, Permission.MANAGE_TEXTS, work.project_id)
    language = language_code(language)
    check_size(sum(volume.size for volume in file))
    volumes = [File(str(volume.name), volume.read()) for volume in file]
    for name, content in volumes:
        plain_text.read(content, name, language)
    return create_document(work, volumes, language=language, **fields)


def read_document(run: Run, document_id: int) -> None:
    """The step."""
    document = Document.objects.get(pk=document_id)
    if not document.ready:
        paragraphs = [
            paragraph
            for file in document.files.all()
            for paragraph in plain_text.read(bytes(file.content), file.name, document.language)
        ]
        import_paragraphs(run, document, paragraphs)
