from http import HTTPStatus
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.projects.models import Project
from corpora.projects.rest import Children, Editable, Endpoint, VersionedSerializer
from corpora.texts import binning, catalogue
from corpora.texts.models import DOCUMENT_DETAILS, Document, Work


class WorkSerializer(VersionedSerializer):
    class Meta:
        model = Work
        fields = ("id", "project", "title", "author", "year", "version")
        read_only_fields = ("project",)


class DocumentSerializer(VersionedSerializer):
    class Meta:
        model = Document
        read_only_fields = ("work", "language", "ready", "word_count", "revision")
        fields = ("id", *read_only_fields, "original", *DOCUMENT_DETAILS, "version")
        validators = ()  # naming a new original demotes the old one


class Works(generics.CreateAPIView[Work], Children):
    serializer_class = WorkSerializer
    parent, relation = Project, "works"
    filterset_fields = ("title", "author")

    def perform_create(self, serializer: serializers.BaseSerializer[Work]) -> None:
        serializer.instance = catalogue.create_work(
            self.user, self.holder, **serializer.validated_data
        )


class OneWork(generics.DestroyAPIView[Work], Editable):
    serializer_class = WorkSerializer
    model = Work
    change = catalogue.change_work

    def perform_destroy(self, instance: Work) -> None:
        binning.bin_work(self.user, instance)


class OneDocument(generics.DestroyAPIView[Document], Editable):
    serializer_class = DocumentSerializer
    model = Document
    change = catalogue.change_document

    def perform_destroy(self, instance: Document) -> None:
        catalogue.remove_document(self.user, instance)


class BinnedSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    name = serializers.CharField(source="__str__")
    binned = serializers.DateTimeField()


class BinSerializer(serializers.Serializer[Any]):
    projects = BinnedSerializer(many=True)
    works = BinnedSerializer(many=True)


class Bin(Endpoint):
    @extend_schema(responses=BinSerializer)
    def get(self, request: Request) -> Response:
        """What you can restore."""
        return Response(BinSerializer(binning.contents(self.user)).data)


class Binned(Endpoint):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, kind: str, pk: int) -> Response:
        """Restore it."""
        binning.restore(self.user, binning.find_binned(self.user, kind, pk))
        return Response(status=HTTPStatus.NO_CONTENT)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, kind: str, pk: int) -> Response:
        """Delete it for good."""
        binning.purge(self.user, binning.find_binned(self.user, kind, pk))
        return Response(status=HTTPStatus.NO_CONTENT)
