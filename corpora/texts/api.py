from typing import Any

from rest_framework import generics, serializers

from corpora.projects.models import Project
from corpora.projects.rest import Children, Editable, VersionedSerializer
from corpora.texts import catalogue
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

    def perform_create(self, serializer: serializers.BaseSerializer[Work]) -> None:
        serializer.instance = catalogue.create_work(
            self.user, self.holder, **serializer.validated_data
        )


class Removable(generics.DestroyAPIView[Any], Editable):
    def perform_destroy(self, instance: Work | Document) -> None:
        catalogue.remove(self.user, instance)


class OneWork(Removable):
    serializer_class = WorkSerializer
    model = Work
    change = catalogue.change_work


class OneDocument(Removable):
    serializer_class = DocumentSerializer
    model = Document
    change = catalogue.change_document
