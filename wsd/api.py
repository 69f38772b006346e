from http import HTTPStatus
from typing import Any, cast

from django.db.models import QuerySet
from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, parsers, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.projects.models import Project
from corpora.projects.permissions import visible
from corpora.projects.rest import (
    Children,
    Download,
    Editable,
    Endpoint,
    VersionedSerializer,
    id_field,
)
from corpora.projects.web import SignedInRequest
from corpora.texts.models import Work
from wsd import experiments, inventories, themes, views
from wsd.models import Experiment, OwnInventory, Theme, ThemeMap


class InventorySerializer(serializers.ModelSerializer[OwnInventory]):
    file = serializers.FileField(write_only=True, allow_empty_file=True)
    language = serializers.CharField(
        write_only=True, default="", help_text="If the file names none."
    )

    class Meta:
        model = OwnInventory
        read_only_fields = ("name", "size", "is_typed")
        fields = ("id", *read_only_fields, "licence", "replaces", "file", "language")


class Inventories(generics.CreateAPIView[OwnInventory], Children):
    serializer_class = InventorySerializer
    parser_classes = (parsers.MultiPartParser,)
    parent, relation = Project, "inventories"

    def perform_create(self, serializer: serializers.BaseSerializer[OwnInventory]) -> None:
        serializer.instance = inventories.upload(
            self.user, self.holder, **serializer.validated_data
        )


class OneInventory(Endpoint):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        inventories.remove(self.user, self.find(OwnInventory))
        return Response(status=HTTPStatus.NO_CONTENT)


class TableSerializer(serializers.Serializer[Any]):
    number = serializers.IntegerField(help_text="As in the paper.")
    title = serializers.CharField()
    header = serializers.ListField(child=serializers.CharField(allow_blank=True))
    rows = serializers.ListField(child=serializers.ListField())


class ExperimentSerializer(serializers.ModelSerializer[Experiment]):
    class Meta:
        model = Experiment
        read_only_fields = ("created", "queue")
        fields = ("id", "source", "target", "seed", *read_only_fields)
        extra_kwargs = {"seed": {"max_value": 2**31 - 1}}  # noqa: RUF012


class ResultSerializer(serializers.Serializer[Any]):
    experiment = ExperimentSerializer()
    tables = TableSerializer(many=True, help_text="Empty until its job is done.")


class Experiments(generics.CreateAPIView[Experiment], Children):
    serializer_class = ExperimentSerializer
    parent, relation = Project, "experiments"

    def perform_create(self, serializer: serializers.BaseSerializer[Experiment]) -> None:
        serializer.instance = experiments.start(self.user, self.holder, **serializer.validated_data)


class OneExperiment(Endpoint):
    @extend_schema(responses=ResultSerializer)
    def get(self, request: Request, pk: int) -> Response:
        own = self.find(Experiment)
        return Response(
            ResultSerializer({"experiment": own, "tables": experiments.tables_of(own)}).data
        )


class ExperimentFile(Download):
    @extend_schema(responses={(200, "*/*"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int, extension: str) -> HttpResponse:
        """Its tables as `csv` or `xlsx`."""
        return views.experiment_file(cast(SignedInRequest, request), pk, extension)


class VisibleTheme(serializers.PrimaryKeyRelatedField[Theme]):
    def get_queryset(self) -> QuerySet[Theme]:
        return visible(self.context["request"].user, Theme)


class NewThemeSerializer(VersionedSerializer):
    words = serializers.ListField(child=serializers.CharField(), read_only=True)
    concepts = serializers.DictField(child=serializers.FloatField(), read_only=True)

    class Meta:
        model = Theme
        fields: tuple[str, ...] = ("id", "number", "name", "seeds", "words", "concepts", "version")
        read_only_fields = ("number",)


class ThemeSerializer(NewThemeSerializer):
    merge_into = VisibleTheme(
        queryset=Theme.objects.none(), pk_field=id_field(), write_only=True, required=False
    )

    class Meta(NewThemeSerializer.Meta):
        fields = (*NewThemeSerializer.Meta.fields, "merge_into")


class Themes(generics.CreateAPIView[Theme], Children):
    serializer_class = NewThemeSerializer
    parent, relation = Project, "themes"

    def perform_create(self, serializer: serializers.BaseSerializer[Theme]) -> None:
        serializer.instance = themes.add_theme(self.user, self.holder, **serializer.validated_data)


class CountSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField(
        min_value=2, max_value=themes.MOST_THEMES, default=themes.USUAL_COUNT
    )


class FindThemes(Endpoint):
    @extend_schema(request=CountSerializer, responses={202: None})
    def post(self, request: Request, pk: int) -> Response:
        """Find themes, as a job. Those that there are go on from what they were."""
        themes.request_themes(self.user, self.find(Project), **self.given(CountSerializer))
        return Response(status=HTTPStatus.ACCEPTED)


class OneTheme(generics.DestroyAPIView[Theme], Editable):
    serializer_class = ThemeSerializer
    model = Theme
    change = themes.change_theme

    def perform_destroy(self, instance: Theme) -> None:
        themes.remove_theme(self.user, instance)


class ThemeMapSerializer(serializers.Serializer[Any]):
    rows = serializers.ListField(
        child=serializers.IntegerField(), help_text="Where each stretch starts."
    )
    shares = serializers.DictField(child=serializers.ListField(child=serializers.FloatField()))


class WorkThemes(Endpoint):
    @extend_schema(responses=ThemeMapSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """By theme number, its share of each stretch of the work."""
        found = ThemeMap.objects.filter(work=self.find(Work)).first()
        return Response(ThemeMapSerializer(found or ThemeMap(rows=[], shares={})).data)
