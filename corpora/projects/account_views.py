"""The pages for accounts. Signing in and choosing a password are Django's own."""

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from corpora.projects import accounts, forms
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

    return form_page(request, forms.AdministratorForm, save, "accounts/setup.html", {})


@never_cache
def account(request: SignedInRequest) -> HttpResponse:
    token = accounts.replace_token(request.user) if request.method == "POST" else None
    return render(request, "accounts/account.html", {"token": token})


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
