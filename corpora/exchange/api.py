from http import HTTPStatus
from typing import Any, cast

from django.http import StreamingHttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import parsers, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.exchange import exports, uploads, views
from corpora.projects.rest import Children, Download
from corpora.projects.web import SignedInRequest
from corpora.texts.api import DocumentSerializer
from corpora.texts.models import DOCUMENT_DETAILS, Document, Work


class UploadSerializer(serializers.ModelSerializer[Document]):
    file = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True),
        min_length=1,
        help_text="Repeat it for several volumes, in order.",
    )
    language = serializers.CharField()
    original = serializers.BooleanField(allow_null=True, default=None)

    class Meta:
        model = Document
        fields = ("file", "language", "original", *DOCUMENT_DETAILS)


class Documents(Children):
    serializer_class = DocumentSerializer
    parser_classes = (parsers.MultiPartParser,)
    parent, relation = Work, "documents"

    @extend_schema(request=UploadSerializer, responses={201: DocumentSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Upload a document, and start the pipeline."""
        document = uploads.upload(self.user, self.holder, **self.given(UploadSerializer))
        return Response(DocumentSerializer(document).data, HTTPStatus.CREATED)


class Export(Download):
    @extend_schema(responses={(200, each.media_type): str for each in exports.FORMATS.values()})
    def get(self, request: Request, **subject: Any) -> StreamingHttpResponse:
        """Stream `conllu` or `tmx`."""
        return views.export(cast(SignedInRequest, request), **subject)
