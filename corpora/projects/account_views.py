"""The pages for accounts. Signing in and choosing a password are Django's own."""

from functools import partial
from typing import Any

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.forms import Form
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from corpora.projects import accounts, forms, invitations
from corpora.projects.models import Project, User
from corpora.projects.permissions import require_administrator, visible
from corpora.projects.web import SignedInRequest, form_page


@login_not_required
@sensitive_post_parameters()
def setup(request: HttpRequest, key: str) -> HttpResponse:
    if not accounts.is_setup_key(key):
        raise Http404

    def save(username: str, password1: str, password2: str) -> HttpResponse:
        user = accounts.create_administrator(key, username, password1)
        login(request, user, "django.contrib.auth.backends.ModelBackend")
        demo = visible(user, Project).first()
        return redirect("project", demo.pk) if demo else redirect("projects")

    return form_page(request, forms.SignUpForm, save, "accounts/setup.html", {})


@login_not_required
@sensitive_post_parameters()
def join(request: HttpRequest, key: str) -> HttpResponse:
    """An invitation's page: for someone who is signed in, or who has no account yet."""
    invitation = invitations.invitation_for(key)
    user = request.user if request.user.is_authenticated else None

    def save(username: str = "", password1: str = "", password2: str = "") -> HttpResponse:
        member = invitations.accept(key, user, username, password1)
        if not user:
            login(request, member.user, "django.contrib.auth.backends.ModelBackend")
        return redirect("project", member.project_id)

    form = Form if user else forms.SignUpForm
    return form_page(request, form, save, "accounts/join.html", {"invitation": invitation})


@never_cache
def account(request: SignedInRequest) -> HttpResponse:
    def page(**more: object) -> dict[str, object]:
        tokens = request.user.tokens.select_related("project")
        return {"tokens": tokens, "sends_mail": settings.SENDS_MAIL, **more}

    def save(**limits: Any) -> HttpResponse:
        _, key = accounts.create_token(request.user, **limits)
        return render(request, "accounts/account.html", page(token=key))

    form = partial(forms.TokenForm, request.user)
    return form_page(
        request, lambda *given: form(*given[:1]), save, "accounts/account.html", page()
    )


@require_POST
def revoke_token(request: SignedInRequest, pk: int) -> HttpResponse:
    accounts.revoke_token(request.user, pk)
    return redirect("account")


def email(request: SignedInRequest) -> HttpResponse:
    def save(email: str) -> HttpResponse:
        User.objects.filter(pk=request.user.pk).update(email=email)
        return redirect("account")

    form = partial(forms.EmailForm, initial={"email": request.user.email})
    heading = gettext("Where to mail a link, if you forget your password")
    return form_page(request, form, save, "form.html", {"heading": heading})


class SignIn(auth.LoginView):
    template_name = "accounts/sign_in.html"

    def get_context_data(self, **given: Any) -> dict[str, Any]:
        return super().get_context_data(sends_mail=settings.SENDS_MAIL, **given)


class ForgottenPassword(auth.PasswordResetView):
    template_name = "accounts/forgotten.html"
    email_template_name = "accounts/forgotten.txt"
    subject_template_name = "accounts/forgotten_subject.txt"

    def form_valid(self, form: Any) -> HttpResponse:
        if not settings.SENDS_MAIL:
            raise Http404
        # The link's address comes from the settings, since a request can name any host.
        self.extra_email_context = {"address": settings.CARMEL_URL}
        self.success_url = f"{self.request.path}?sent=yes"
        return super().form_valid(form)


def people(request: SignedInRequest) -> HttpResponse:
    require_administrator(request.user)

    def save(username: str) -> HttpResponse:
        return _show_link(request, accounts.create_user(request.user, username))

    context = {"people": User.objects.order_by("username")}
    return form_page(request, forms.AccountForm, save, "accounts/people.html", context)


@require_POST
def password_link(request: SignedInRequest, pk: int) -> HttpResponse:
    require_administrator(request.user)
    return _show_link(request, get_object_or_404(User, pk=pk))


def _show_link(request: SignedInRequest, person: User) -> HttpResponse:
    link = request.build_absolute_uri(accounts.password_path(request.user, person))
    return render(request, "accounts/link.html", {"person": person, "link": link})
