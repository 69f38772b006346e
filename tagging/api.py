from http import HTTPStatus
from typing import Any, cast

from django.db.models import QuerySet
from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, parsers, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.language.codes import language_code
from corpora.language.errors import InputError, gettext_noop
from corpora.projects.models import Project
from corpora.projects.permissions import visible
from corpora.projects.rest import Children, Download, Editable, Endpoint, VersionedSerializer
from corpora.projects.web import SignedInRequest
from tagging import forms, reports, tag_sets, training_files, views
from tagging.in_use import Taggers
from tagging.models import Tag, TagSet, TrainingFile
from tagging.trying import try_text


class GuessSerializer(serializers.Serializer[Any]):
    tag = serializers.CharField()
    probability = serializers.FloatField()


class DerivationSerializer(serializers.Serializer[Any]):
    root = serializers.CharField()  # type: ignore[assignment]
    pattern = serializers.CharField()
    probability = serializers.FloatField()


class TextSerializer(serializers.Serializer[Any]):
    language = serializers.CharField()
    text = serializers.CharField()
    model = serializers.IntegerField(
        required=False, min_value=1, max_value=2**63 - 1, help_text="Default: those in use."
    )


class TriedWordSerializer(serializers.Serializer[Any]):
    token = serializers.CharField()
    form = serializers.CharField()
    lemma = serializers.CharField()
    root = serializers.CharField()  # type: ignore[assignment]
    pattern = serializers.CharField()
    tags = GuessSerializer(many=True, help_text="The best first.")
    xpos = GuessSerializer(many=True)
    derivations = DerivationSerializer(many=True)


class TriedTextSerializer(serializers.Serializer[Any]):
    words = TriedWordSerializer(many=True)


class TagText(Endpoint):
    only_reads = True

    @extend_schema(request=TextSerializer, responses=TriedTextSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Tag a sentence. Nothing is stored."""
        project, given = self.find(Project), self.given(TextSerializer)
        language, model = language_code(given["language"]), None
        if "model" in given:
            own = project.trained_models.filter(scope=language, layer__in=forms.LAYER_NAMES)
            if not (model := own.filter(pk=given["model"]).first()):
                raise InputError(gettext_noop("The project has no such tagger for this language."))
        words = try_text(Taggers(pk, language, model), given["text"])
        return Response(TriedTextSerializer({"words": words}).data)


class TagSetSerializer(VersionedSerializer):
    class Meta:
        model = TagSet
        fields = ("id", "language", "name", "keeps_tokens", "version")
        read_only_fields = ("language",)


class NewTagSetSerializer(TagSetSerializer):
    language = serializers.CharField()


class TagSets(generics.CreateAPIView[TagSet], Children):
    serializer_class = NewTagSetSerializer
    parent, relation = Project, "tag_sets"

    def perform_create(self, serializer: serializers.BaseSerializer[TagSet]) -> None:
        fields = serializer.validated_data
        serializer.instance = tag_sets.create_tag_set(self.user, self.holder, **fields)


class OneTagSet(generics.DestroyAPIView[TagSet], Editable):
    serializer_class = TagSetSerializer
    model = TagSet
    change = tag_sets.change_tag_set

    def perform_destroy(self, instance: TagSet) -> None:
        tag_sets.remove_tag_set(self.user, instance)


class VisibleTag(serializers.PrimaryKeyRelatedField[Tag]):
    def get_queryset(self) -> QuerySet[Tag]:
        return visible(self.context["request"].user, Tag)


class TagSerializer(VersionedSerializer):
    merged_into = VisibleTag(
        queryset=Tag.objects.none(),
        required=False,
        allow_null=True,
        pk_field=serializers.IntegerField(min_value=1, max_value=2**63 - 1),
    )

    class Meta:
        model = Tag
        fields = ("id", *forms.TAG_FIELDS, "merged_into", "version")


class NewTagSerializer(TagSerializer):
    merged_into = VisibleTag(read_only=True, allow_null=True)


class Tags(generics.CreateAPIView[Tag], Children):
    serializer_class = NewTagSerializer
    parent, relation = TagSet, "tags"

    def perform_create(self, serializer: serializers.BaseSerializer[Tag]) -> None:
        entries = [serializer.validated_data]
        (serializer.instance,) = tag_sets.add_tags(self.user, self.holder, entries)


class FileSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(allow_empty_file=True)


class UploadTags(Endpoint):
    parser_classes = (parsers.MultiPartParser,)

    @extend_schema(request=FileSerializer, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        """Add or describe tags from a spreadsheet: code, name, description, upos."""
        tag_sets.upload_tags(self.user, self.find(TagSet), **self.given(FileSerializer))
        return Response(status=HTTPStatus.NO_CONTENT)


class OneTag(Editable):
    serializer_class = TagSerializer
    model = Tag
    change = tag_sets.change_tag


class TrainingFileSerializer(serializers.ModelSerializer[TrainingFile]):
    class Meta:
        model = TrainingFile
        fields = ("id", "language", "layer", "name", "sentences", "words")


class NewTrainingFileSerializer(FileSerializer):
    language = serializers.CharField()
    layer = serializers.ChoiceField(list(forms.LAYER_NAMES), default="tags")


class TrainingFiles(Children):
    serializer_class = TrainingFileSerializer
    parser_classes = (parsers.MultiPartParser,)
    parent, relation = Project, "training_files"

    def get_queryset(self) -> QuerySet[TrainingFile]:
        return super().get_queryset().defer("content")

    @extend_schema(request=NewTrainingFileSerializer, responses={201: TrainingFileSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Upload tagged sentences: CoNLL-U, vertical or word/TAG."""
        given = self.given(NewTrainingFileSerializer)
        file = training_files.upload(self.user, self.holder, **given)
        return Response(TrainingFileSerializer(file).data, HTTPStatus.CREATED)


class OneTrainingFile(Endpoint):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        training_files.remove(self.user, self.find(TrainingFile))
        return Response(status=HTTPStatus.NO_CONTENT)


class AccuracySerializer(serializers.Serializer[Any]):
    words = serializers.IntegerField()
    unknown_words = serializers.IntegerField()
    overall = serializers.FloatField()
    known = serializers.FloatField(allow_null=True)
    unknown = serializers.FloatField(allow_null=True)


class TaggerReportSerializer(serializers.Serializer[Any]):
    accuracy = AccuracySerializer()
    paper = serializers.DictField(child=AccuracySerializer())
    errors_cut = serializers.FloatField(allow_null=True)
    confusions = serializers.ListField(help_text="Rows of the right tag, the model's, and a count.")
    curve = serializers.ListField(help_text="Rows of words trained on, and accuracy.")


class ModelReport(Endpoint):
    @extend_schema(responses={200: TaggerReportSerializer, 204: None})
    def get(self, request: Request, pk: int) -> Response:
        """A tagger's cross-validation. It is empty if fewer than two sentences were whole."""
        report = reports.report_of(views.find_tagger(cast(SignedInRequest, request), pk))
        if not report:
            return Response(status=HTTPStatus.NO_CONTENT)
        return Response(TaggerReportSerializer(report).data)


class ModelFile(Download):
    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int) -> HttpResponse:
        """A tagger's file, for `carmel tag --model`."""
        return views.model_file(cast(SignedInRequest, request), pk)
