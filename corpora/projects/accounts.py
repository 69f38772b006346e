"""Accounts, API tokens, and the one-time links that stand in for default passwords."""

import hashlib
import secrets
from typing import Any

from django.contrib.auth.tokens import default_token_generator
from django.core.exceptions import ValidationError
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.http import urlsafe_base64_encode

from corpora.language.errors import Conflict, InputError, gettext_noop
from corpora.projects.membership import give_demo_to_administrators
from corpora.projects.models import Token, User
from corpora.projects.permissions import require_administrator, require_whole_account


def _setup_key() -> str | None:
    if User.objects.filter(is_superuser=True).exists():
        return None
    return salted_hmac("carmel.setup", "", algorithm="sha256").hexdigest()[:32]


def setup_path() -> str | None:
    """The link that creates the administrator, until there is one."""
    key = _setup_key()
    return reverse("setup", args=[key]) if key else None


def is_setup_key(key: str) -> bool:
    expected = _setup_key()
    return expected is not None and constant_time_compare(key, expected)


@transaction.atomic
def create_administrator(key: str, username: str, password: str) -> User:
    if not is_setup_key(key):
        raise Conflict(gettext_noop("This link has been used already."))
    user = User.objects.create_superuser(username, password=password)
    give_demo_to_administrators()
    return user


def create_user(administrator: User | None, username: str) -> User:
    """An account with no password: its owner chooses one through `password_path`."""
    require_administrator(administrator)
    user = User(username=username)
    user.set_unusable_password()
    try:
        user.full_clean()
    except ValidationError as error:
        raise InputError("%(reason)s", reason=" ".join(error.messages)) from error
    user.save()
    return user


def password_path(administrator: User | None, user: User) -> str:
    """A link that works once, within PASSWORD_RESET_TIMEOUT."""
    require_administrator(administrator)
    number = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("choose-password", args=[number, default_token_generator.make_token(user)])


def digest_of(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()


def create_token(user: User, **limits: Any) -> tuple[Token, str]:
    """The token, and its key, which is not stored."""
    require_whole_account(user)
    key = secrets.token_hex(20)
    return Token.objects.create(user=user, digest=digest_of(key), **limits), key


def revoke_token(user: User, pk: int) -> None:
    require_whole_account(user)
    get_object_or_404(user.tokens.all(), pk=pk).delete()


def user_of_token(key: str) -> User | None:
    found = Token.objects.filter(digest=digest_of(key), user__is_active=True)
    token = found.select_related("user").first()
    if token:
        token.user.token = token
    return token.user if token else None
