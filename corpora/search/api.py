from http import HTTPStatus
from typing import Any, cast

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from corpora.projects.models import Project
from corpora.projects.rest import Children, Download, Endpoint
from corpora.projects.web import SignedInRequest, checked_query
from corpora.search import asking, views
from corpora.search.models import SavedQuery


class BesideSerializer(serializers.Serializer[Any]):
    document = serializers.IntegerField(source="document.pk")
    language = serializers.CharField(source="document.language")
    text = serializers.CharField(allow_blank=True)
    linked = serializers.ListField(child=serializers.CharField())


class LineSerializer(serializers.Serializer[Any]):
    work = serializers.IntegerField(source="document.work_id")
    document = serializers.IntegerField(source="document.pk")
    language = serializers.CharField(source="document.language")
    sentence = serializers.IntegerField(source="sentence.pk")
    version = serializers.IntegerField(source="sentence.version")
    words = serializers.ListField(child=serializers.IntegerField())
    left = serializers.CharField(allow_blank=True)
    match = serializers.CharField()
    right = serializers.CharField(allow_blank=True)
    aligned = BesideSerializer(many=True)


class ConcordanceSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField()
    next = serializers.CharField(allow_null=True)
    results = LineSerializer(many=True)
    preparing = serializers.ListField(
        child=serializers.IntegerField(),
        help_text="New documents that were left out, as jobs are still at work on them.",
    )


class StatisticsSerializer(serializers.Serializer[Any]):
    header = serializers.ListField(child=serializers.CharField())
    rows = serializers.ListField(child=serializers.ListField())


class Concordance(Endpoint):
    @extend_schema(parameters=[asking.Question], responses=ConcordanceSerializer)
    def get(self, request: Request, pk: int) -> Response:
        project, given = self.find(Project), checked_query(asking.Question, request.query_params)
        answer = asking.Answer(project, given, waits=False)
        later = replace_query_param(request.build_absolute_uri(), "page", given["page"] + 1)
        found = {
            "count": answer.count,
            "next": later if answer.has_next else None,
            "results": answer.lines(),
            "preparing": [each.pk for each in answer.search.corpus.preparing],
        }
        return Response(ConcordanceSerializer(found).data)


class MatchTable(Endpoint):
    @extend_schema(parameters=[asking.Question], responses=StatisticsSerializer)
    def get(self, request: Request, pk: int, table: str) -> Response:
        """About all the matches. `page_size` is the most rows."""
        project, given = self.find(Project), checked_query(asking.Question, request.query_params)
        return Response(
            StatisticsSerializer(
                asking.Answer(project, given).table(table, given["page_size"])
            ).data
        )


class ProjectTable(Endpoint):
    @extend_schema(parameters=[asking.Listing], responses=StatisticsSerializer)
    def get(self, request: Request, pk: int, table: str) -> Response:
        project, given = self.find(Project), checked_query(asking.Listing, request.query_params)
        return Response(StatisticsSerializer(asking.project_table(project, table, given)).data)


class SearchFile(Download):
    @extend_schema(parameters=[asking.Question], responses={(200, "*/*"): OpenApiTypes.BINARY})
    def get(self, request: Request, pk: int, extension: str) -> HttpResponse:
        """As `csv` or `xlsx`: the lines, or with `view`, a table of either kind."""
        return views.download(cast(SignedInRequest, request), pk, extension)


class SavedQuerySerializer(serializers.ModelSerializer[SavedQuery]):
    author = serializers.CharField(source="author.username", read_only=True)

    class Meta:
        model = SavedQuery
        fields = ("id", "name", "parameters", "author")


class SavedQueries(generics.CreateAPIView[SavedQuery], Children):
    serializer_class = SavedQuerySerializer
    parent, relation = Project, "saved_queries"

    def perform_create(self, serializer: serializers.BaseSerializer[SavedQuery]) -> None:
        serializer.instance = asking.save_query(self.user, self.holder, **serializer.validated_data)


class OneSavedQuery(Endpoint):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        asking.remove_query(self.user, self.find(SavedQuery))
        return Response(status=HTTPStatus.NO_CONTENT)
