from http import HTTPStatus
from typing import Any, cast

from django.db.models import QuerySet
from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import parsers, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.exchange import archives, snapshots, uploads, views
from corpora.exchange.exports import FORMATS
from corpora.exchange.models import Snapshot
from corpora.language.values import Aside
from corpora.projects.api import ProjectSerializer
from corpora.projects.models import Project
from corpora.projects.rest import Children, Download, Endpoint
from corpora.projects.web import SignedInRequest
from corpora.texts.api import DocumentSerializer
from corpora.texts.models import DOCUMENT_DETAILS, Document, Removal, Work

_FILE = {(200, "*/*"): OpenApiTypes.BINARY, 304: None}


def _texts(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(allow_blank=True), **options)


class ReadingSerializer(serializers.Serializer[Any]):
    file = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True),
        min_length=1,
        help_text="Repeat it for several volumes, in order, or for aligned texts.",
    )
    language = serializers.CharField(
        default="", allow_blank=True, help_text="Of aligned texts, the original's."
    )
    languages = _texts(default=list, help_text="Of aligned texts that name none, in order.")
    keep = serializers.ListField(
        child=serializers.ChoiceField(list(Aside)),
        default=list,
        help_text="What is not to be set aside.",
    )
    lines = serializers.BooleanField(default=False, help_text="The files are aligned line by line.")


class UploadSerializer(ReadingSerializer, serializers.ModelSerializer[Document]):
    original = serializers.BooleanField(allow_null=True, default=None)
    checked = serializers.BooleanField(
        default=False, help_text="Whether people checked its annotations."
    )

    class Meta:
        model = Document
        fields = (
            "file",
            "language",
            "languages",
            "keep",
            "lines",
            "checked",
            "original",
            *DOCUMENT_DETAILS,
        )


class UploadedSerializer(DocumentSerializer):
    """The first document that the files made."""

    documents = serializers.ListField(
        child=serializers.IntegerField(), help_text="All that they made."
    )
    warnings = _texts()

    class Meta(DocumentSerializer.Meta):
        fields = (*DocumentSerializer.Meta.fields, "documents", "warnings")  # type: ignore[assignment]


class Documents(Children):
    serializer_class = DocumentSerializer
    parser_classes = (parsers.MultiPartParser,)
    parent, relation = Work, "documents"
    filterset_fields = ("language", "ready")

    @extend_schema(request=UploadSerializer, responses={201: UploadedSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Upload a document, and start the pipeline."""
        documents, warnings = uploads.upload(self.user, self.holder, **self.given(UploadSerializer))
        more = {"documents": [each.pk for each in documents], "warnings": warnings}
        return Response(DocumentSerializer(documents[0]).data | more, HTTPStatus.CREATED)


class AsideSerializer(serializers.Serializer[Any]):
    kind = serializers.CharField()
    count = serializers.IntegerField()
    examples = _texts()


class SummarySerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    format = serializers.CharField()
    language = serializers.CharField(allow_blank=True)
    title = serializers.CharField(allow_blank=True)
    author = serializers.CharField(allow_blank=True)
    words = serializers.IntegerField()
    is_annotated = serializers.BooleanField()
    sentences = _texts()
    chapters = _texts()
    asides = AsideSerializer(many=True)


class PreviewSerializer(serializers.Serializer[Any]):
    documents = SummarySerializer(many=True)
    warnings = _texts()


class Preview(Endpoint):
    parser_classes = (parsers.MultiPartParser,)

    @extend_schema(request=ReadingSerializer, responses=PreviewSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """What an upload would make. Nothing is stored."""
        found = uploads.preview(self.user, self.find(Project), **self.given(ReadingSerializer))
        return Response(PreviewSerializer(found).data)


class Export(Download):
    @extend_schema(
        parameters=[views.ExportQuery],
        responses=_FILE,
        description=f"Streams one of: {', '.join(FORMATS)}.",
    )
    def get(self, request: Request, **subject: Any) -> HttpResponseBase:
        return views.export(cast(SignedInRequest, request), **subject)


class RemovalSerializer(serializers.ModelSerializer[Removal]):
    class Meta:
        model = Removal
        fields = ("document", "sentence", "language", "revision")


class SinceSerializer(serializers.Serializer[Any]):
    since = serializers.IntegerField(min_value=0, max_value=2**62, default=0)


@extend_schema(parameters=[SinceSerializer])
class Removals(Children):
    """The sentences and documents that have gone since a revision."""

    serializer_class = RemovalSerializer
    parent, relation = Project, "removals"

    def get_queryset(self) -> QuerySet[Removal]:
        return super().get_queryset().filter(revision__gt=self.given(SinceSerializer)["since"])


class SnapshotSerializer(serializers.ModelSerializer[Snapshot]):
    class Meta:
        model = Snapshot
        fields = ("id", "name", "format", "filters", "created", "revision", "size", "sha256")


class NewSnapshotSerializer(views.Filters):
    name = serializers.CharField(max_length=200)
    format = serializers.ChoiceField(list(FORMATS))


class Snapshots(Children):
    serializer_class = SnapshotSerializer
    parent, relation = Project, "snapshots"

    @extend_schema(request=NewSnapshotSerializer, responses={201: SnapshotSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Freeze an export, as a job."""
        given = self.given(NewSnapshotSerializer)
        made = snapshots.create(
            self.user, self.holder, given.pop("name"), given.pop("format"), given
        )
        return Response(SnapshotSerializer(made).data, HTTPStatus.CREATED)


class OneSnapshot(Download):
    @extend_schema(responses=_FILE)
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        return views.snapshot_file(cast(SignedInRequest, request), pk)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        snapshots.remove(self.user, self.find(Snapshot))
        return Response(status=HTTPStatus.NO_CONTENT)


class Archive(Download):
    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """The whole project, for another server."""
        return views.archive(cast(SignedInRequest, request), pk)


class ArchiveSerializer(serializers.Serializer[Any]):
    file = serializers.FileField()


class ImportArchive(Endpoint):
    parser_classes = (parsers.MultiPartParser,)

    @extend_schema(request=ArchiveSerializer, responses={201: ProjectSerializer})
    def post(self, request: Request) -> Response:
        """Make a new project from an archive."""
        file = self.given(ArchiveSerializer)["file"]
        return Response(
            ProjectSerializer(archives.read(self.user, file, file.name)).data, HTTPStatus.CREATED
        )
