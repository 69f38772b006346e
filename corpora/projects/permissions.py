"""Who may see and do what. Every query starts from `visible`, and every write calls `require`."""

from enum import Enum
from typing import TypeVar

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext, gettext_noop

from corpora.projects.fields import InProject
from corpora.projects.models import Member, Role, User

Owned = TypeVar("Owned", bound=InProject)


class Permission(Enum):
    """Reading and exporting need none: every member may."""

    DECIDE = gettext_noop("confirm or correct annotations")
    ADJUDICATE = gettext_noop("overrule other people's decisions")
    MANAGE_TEXTS = gettext_noop("add, change or remove texts")
    REPAIR = gettext_noop("mend the text")
    MANAGE_REVIEW = gettext_noop("set up queues")
    RUN_JOBS = gettext_noop("start or cancel jobs")
    MANAGE_PROJECT = gettext_noop("change the project or its members")


GRANTED: dict[str, set[Permission]] = {
    Role.OWNER: set(Permission),
    Role.CURATOR: set(Permission) - {Permission.MANAGE_PROJECT},
    Role.ANNOTATOR: {Permission.DECIDE, Permission.REPAIR},
    Role.VIEWER: set(),
}


def memberships(user: User) -> QuerySet[Member]:
    found = Member.objects.filter(user=user)
    return (
        found.filter(project=user.token.project_id)
        if user.token and user.token.project_id
        else found
    )


def visible(user: User, model: type[Owned]) -> QuerySet[Owned]:
    projects = memberships(user).filter(project__binned=None).values("project")
    return model._default_manager.filter(**{f"{model.PROJECT_PATH}__in": projects})


def find(user: User, model: type[Owned], pk: int) -> Owned:
    """The object, which for a non-member does not exist."""
    return get_object_or_404(visible(user, model), pk=pk)


def granted(user: User, project_id: int) -> set[Permission]:
    role = memberships(user).filter(project_id=project_id).values_list("role", flat=True).first()
    return GRANTED[role] if role else set()


def abilities(user: User, project_id: int) -> dict[str, bool]:
    """For templates: {% if may.decide %}."""
    return {permission.name.lower(): True for permission in granted(user, project_id)}


def require(user: User | None, permission: Permission, project_id: int) -> None:
    """Refuse, with the reason. No user means Carmel itself, as when it builds the demo."""
    if user is not None and permission not in granted(user, project_id):
        message = gettext("Your role in this project does not let you %(action)s.")
        raise PermissionDenied(message % {"action": gettext(permission.value)})


def require_whole_account(user: User | None) -> None:
    if user and user.token and (user.token.project_id or user.token.read_only):
        raise PermissionDenied(gettext("This needs a token that has no limits."))


def require_administrator(user: User | None) -> None:
    require_whole_account(user)
    if user is not None and not user.is_superuser:
        raise PermissionDenied(gettext("Only an administrator can do this."))
