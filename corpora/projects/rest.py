"""What all of the API shares: tokens, one error shape, and views scoped to the user's projects."""

from collections.abc import Callable
from typing import Any, ClassVar, cast

from django.db.models import QuerySet
from django.utils.translation import gettext
from django_filters.rest_framework import DjangoFilterBackend
from rest_framework import exceptions, generics, negotiation, serializers
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from corpora.projects.fields import LARGEST_VERSION, InProject
from corpora.projects.models import User
from corpora.projects.permissions import Owned, find, visible


def version_field() -> serializers.IntegerField:
    return serializers.IntegerField(
        min_value=0, max_value=LARGEST_VERSION, help_text="The version that you last read."
    )


def id_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=LARGEST_VERSION, **options)


class Endpoint(generics.GenericAPIView[Any]):
    only_reads: ClassVar[bool] = False  # whether even its POST stores nothing

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def find(self, model: type[Owned]) -> Owned:
        """The object that the URL names."""
        return find(self.user, model, self.kwargs["pk"])

    def given(self, serializer: type[serializers.BaseSerializer[Any]]) -> dict[str, Any]:
        """The request's fields, validated: its body's, or those of a GET's query."""
        data = self.request.query_params if self.request.method == "GET" else self.request.data
        checked = serializer(data=data, context={"request": self.request})
        checked.is_valid(raise_exception=True)
        return dict(checked.validated_data)


class Children(generics.ListAPIView[Any], Endpoint):
    """The objects that belong to the one which the URL names."""

    filter_backends = (DjangoFilterBackend,)
    parent: ClassVar[type[InProject]]
    relation: ClassVar[str]
    holder: Any

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.holder = self.find(self.parent)

    def get_queryset(self) -> QuerySet[Any]:
        holder = (
            cast(Any, self.parent)(pk=0)
            if getattr(self, "swagger_fake_view", False)
            else self.holder
        )
        return cast(QuerySet[Any], getattr(holder, self.relation).all())


class Editable(generics.RetrieveUpdateAPIView[Any], Endpoint):
    """One object. PATCH names the version that it saw, and goes to the service `change`."""

    http_method_names = ("get", "patch", "delete", "head", "options")
    model: ClassVar[type[InProject]]
    change: ClassVar[Callable[..., None]]

    def get_queryset(self) -> QuerySet[Any]:
        return visible(self.user, self.model)

    def perform_update(self, serializer: serializers.BaseSerializer[Any]) -> None:
        if "version" not in serializer.validated_data:
            raise exceptions.ValidationError({"version": [gettext("This field is required.")]})
        type(self).change(self.user, serializer.instance, **serializer.validated_data)


class VersionedSerializer(serializers.ModelSerializer[Any]):
    version = serializers.IntegerField(
        min_value=0, max_value=LARGEST_VERSION, required=False, help_text="PATCH must name it."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if self.instance is None:
            attrs.pop("version", None)
        return attrs


class AnyAccept(negotiation.DefaultContentNegotiation):
    """The URL names a file's format, whatever the Accept header says."""

    def select_renderer(
        self, request: Request, renderers: Any, *_: Any, **__: Any
    ) -> tuple[BaseRenderer, str]:
        return renderers[0], renderers[0].media_type


class Download(Endpoint):
    content_negotiation_class = AnyAccept
