from django.contrib.auth import views as auth
from django.urls import include, path, reverse_lazy

from carmel_site import views as overview
from corpora.alignment import views as alignment
from corpora.exchange import views as exchange
from corpora.jobs import views as jobs
from corpora.jobs.queue import ACTIONS
from corpora.projects import account_views as accounts
from corpora.projects import views as projects
from corpora.projects.models import Project
from corpora.reader import views as reader
from corpora.review import model_views
from corpora.texts import views as texts
from corpora.texts.models import Document, Work
from tagging import views as tagging

_PASSWORD_PAGE = "accounts/password.html"

urlpatterns = [
    path("api/v1/", include("carmel_site.api_urls")),
    path("healthz", jobs.healthz),
    path("setup/<key>/", accounts.setup, name="setup"),
    path("sign-in/", auth.LoginView.as_view(template_name="accounts/sign_in.html"), name="sign-in"),
    path("sign-out/", auth.LogoutView.as_view(), name="sign-out"),
    path(
        "password/<uidb64>/<token>/",
        auth.PasswordResetConfirmView.as_view(
            template_name=_PASSWORD_PAGE,
            success_url=reverse_lazy("projects"),
            post_reset_login=True,
            post_reset_login_backend="django.contrib.auth.backends.ModelBackend",
        ),
        name="choose-password",
    ),
    path("account/", accounts.account, name="account"),
    path(
        "account/password/",
        auth.PasswordChangeView.as_view(
            template_name=_PASSWORD_PAGE, success_url=reverse_lazy("account")
        ),
        name="change-password",
    ),
    path("people/", accounts.people, name="people"),
    path("people/<int:pk>/link/", accounts.password_link, name="password-link"),
    path("", projects.projects, name="projects"),
    path("projects/<int:pk>/", overview.project, name="project"),
    path("projects/<int:pk>/edit/", projects.edit_project, name="edit-project"),
    path("projects/<int:pk>/members/", projects.members, name="members"),
    path("projects/<int:pk>/methods/", alignment.methods, name="methods"),
    path("projects/<int:pk>/encoder/", alignment.install_encoder, name="install-encoder"),
    path("projects/<int:pk>/lexicon/", alignment.lexicon, name="lexicon"),
    path("projects/<int:pk>/tagging/", tagging.language_page, name="tagging"),
    path("projects/<int:pk>/tagging/<slug:language>/", tagging.language_page, name="tagging"),
    path(
        "projects/<int:pk>/tagging/<slug:language>/tagset/", tagging.new_tag_set, name="new-tagset"
    ),
    path(
        "projects/<int:pk>/tagging/<slug:language>/file/",
        tagging.new_file,
        name="new-training-file",
    ),
    path("projects/<int:pk>/train/", model_views.train, name="train"),
    path("tagsets/<int:pk>/", tagging.tag_set_page, name="tagset"),
    path("tagsets/<int:pk>/edit/", tagging.edit_tag_set, name="edit-tagset"),
    path("tagsets/<int:pk>/upload/", tagging.upload_tags, name="upload-tags"),
    path("tagsets/<int:pk>/remove/", tagging.remove_tag_set, name="remove-tagset"),
    path("tags/<int:pk>/edit/", tagging.edit_tag, name="edit-tag"),
    path("training_files/<int:pk>/remove/", tagging.remove_file, name="remove-training-file"),
    path("models/<int:pk>/", tagging.model_page, name="model"),
    path("models/<int:pk>/use/", model_views.use, name="use-model"),
    path("models/<int:pk>/file/", tagging.model_file, name="model-file"),
    path("members/<int:pk>/edit/", projects.edit_member, name="edit-member"),
    path("members/<int:pk>/remove/", projects.remove_member, name="remove-member"),
    path("works/<int:pk>/", overview.work, name="work"),
    path("works/<int:pk>/edit/", texts.edit_work, name="edit-work"),
    path("works/<int:pk>/remove/", texts.remove_work, name="remove-work"),
    path("works/<int:pk>/upload/", exchange.upload, name="upload"),
    path("works/<int:pk>/read/", reader.read, name="read"),
    path("documents/<int:pk>/edit/", texts.edit_document, name="edit-document"),
    path("documents/<int:pk>/remove/", texts.remove_document, name="remove-document"),
    path("sentences/<int:pk>/words/<int:word>/", reader.card, name="card"),
    *(
        path(f"jobs/<int:pk>/{action}/", jobs.job_action, {"action": action}, name=f"{action}-job")
        for action in ACTIONS
    ),
    *(
        path(
            f"{name}s/<int:pk>/export/<slug:extension>/",
            exchange.export,
            {"model": model},
            f"export-{name}",
        )
        for name, model in (("project", Project), ("work", Work), ("document", Document))
    ),
]
