from http import HTTPStatus
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.alignment import encoder
from corpora.alignment.fixing import MOST_BEADS, alignment_of, set_beads
from corpora.alignment.installing import request_install
from corpora.alignment.lexicon import LexiconView
from corpora.alignment.models import Alignment
from corpora.language.codes import language_code
from corpora.projects.models import Project
from corpora.projects.rest import Editable, Endpoint, VersionedSerializer, version_field
from corpora.review.api import BatchSerializer, MannerSerializer
from corpora.texts import catalogue
from corpora.texts.models import Document


class MethodsSerializer(VersionedSerializer):
    encoder_is_installed = serializers.SerializerMethodField()

    class Meta:
        model = Project
        fields = ("profile", "links_by_clues", "sense_method", "encoder_is_installed", "version")

    def get_encoder_is_installed(self, project: Project) -> bool:
        return encoder.is_installed()


class Methods(Editable):
    serializer_class = MethodsSerializer
    model = Project
    change = catalogue.change_methods


class InstallEncoder(Endpoint):
    @extend_schema(request=None, responses={202: None})
    def post(self, request: Request, pk: int) -> Response:
        """For administrators: install the encoder, as a job of this project."""
        request_install(self.user, self.find(Project))
        return Response(status=HTTPStatus.ACCEPTED)


def _cut() -> serializers.ListField:
    position = serializers.IntegerField(min_value=0, max_value=2**31 - 1)
    return serializers.ListField(child=position, min_length=2, max_length=2)


class AlignmentSerializer(serializers.ModelSerializer[Alignment]):
    cuts = serializers.ListField(child=_cut())
    confidence = serializers.ListField(child=serializers.FloatField())
    fixed = serializers.ListField(child=serializers.IntegerField())

    class Meta:
        model = Alignment
        fields = (
            "source",
            "target",
            "model",
            "is_translation",
            "version",
            "cuts",
            "confidence",
            "fixed",
        )


class BeadsSerializer(MannerSerializer):
    version = version_field()
    cuts = serializers.ListField(child=_cut(), min_length=2, max_length=MOST_BEADS + 1)
    realign = serializers.BooleanField(default=False, help_text="Even if nothing changes.")


class OneAlignment(Endpoint):
    @extend_schema(responses=AlignmentSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """A translation's beads: bead k runs from cuts[k] up to cuts[k + 1], by position."""
        return Response(AlignmentSerializer(alignment_of(self.find(Document))).data)

    @extend_schema(request=BeadsSerializer, responses={201: BatchSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Confirm or set the beads between these cuts, which jobs then keep."""
        batch = set_beads(self.user, self.find(Document), **self.given(BeadsSerializer))
        return Response(BatchSerializer(batch).data, HTTPStatus.CREATED)


class LexiconQuerySerializer(serializers.Serializer[Any]):
    source = serializers.CharField()  # type: ignore[assignment]
    target = serializers.CharField()
    q = serializers.CharField(default="", allow_blank=True, max_length=200)


class QuotationSerializer(serializers.Serializer[Any]):
    sentence = serializers.IntegerField()
    before = serializers.CharField()
    word = serializers.CharField()
    after = serializers.CharField()


class TranslationSerializer(serializers.Serializer[Any]):
    lemma = serializers.CharField()
    count = serializers.IntegerField()
    examples = serializers.ListField(child=QuotationSerializer(many=True))


class EntrySerializer(serializers.Serializer[Any]):
    lemma = serializers.CharField()
    count = serializers.IntegerField()
    translations = TranslationSerializer(many=True)


class ProjectLexicon(Endpoint):
    serializer_class = EntrySerializer

    @extend_schema(parameters=[LexiconQuerySerializer], responses=EntrySerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """One language's lemmas that start with `q`, and their translations in another."""
        project, query = self.find(Project), self.given(LexiconQuerySerializer)
        view = LexiconView(project, language_code(query["source"]), language_code(query["target"]))
        entries = view.entries(self.paginate_queryset(view.headwords(query["q"])) or [])
        return self.get_paginated_response(EntrySerializer(entries, many=True).data)
