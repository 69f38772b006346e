from django.contrib.auth import views as auth
from django.contrib.auth.decorators import login_not_required
from django.urls import include, path, reverse_lazy
from django.views.i18n import JavaScriptCatalog, set_language

from carmel_site import views as overview
from corpora.alignment import views as alignment
from corpora.editors import views as editors
from corpora.exchange import views as exchange
from corpora.jobs import views as jobs
from corpora.jobs.queue import ACTIONS
from corpora.projects import account_views as accounts
from corpora.projects import views as projects
from corpora.projects.models import Project
from corpora.reader import senses
from corpora.reader import views as reader
from corpora.review import model_views
from corpora.search import views as search
from corpora.texts import views as texts
from corpora.texts.binning import KINDS
from corpora.texts.models import Document, Work
from tagging import views as tagging
from wsd import views as wsd

_PASSWORD_PAGE = "accounts/password.html"

handler500 = overview.server_error
urlpatterns = [
    path("api/v1/", include("carmel_site.api_urls")),
    path("healthz", jobs.healthz),
    path("setup/<key>/", accounts.setup, name="setup"),
    path("sign-in/", accounts.SignIn.as_view(), name="sign-in"),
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
    path("forgotten/", accounts.ForgottenPassword.as_view(), name="forgotten"),
    path("join/<key>/", accounts.join, name="join"),
    path(
        "texts.js",
        login_not_required(JavaScriptCatalog.as_view(packages=["carmel_site"])),
        name="script-texts",
    ),
    path("language/", login_not_required(set_language), name="language"),
    path("account/email/", accounts.email, name="email"),
    path("tokens/<int:pk>/revoke/", accounts.revoke_token, name="revoke-token"),
    path("bin/", texts.bin_page, name="bin"),
    *(
        path(f"bin/{kind}/<int:pk>/", texts.binned, {"kind": kind}, f"binned-{kind}")
        for kind in KINDS
    ),
    path("archives/", exchange.import_archive, name="import-archive"),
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
    path("projects/<int:pk>/bin/", projects.bin_project, name="bin-project"),
    path("projects/<int:pk>/invite/", projects.invite, name="invite"),
    path("invitations/<int:pk>/withdraw/", projects.withdraw, name="withdraw"),
    path("projects/<int:pk>/upload/", exchange.new_work, name="new-work"),
    path("projects/<int:pk>/preview/", exchange.preview, name="preview"),
    path("projects/<int:pk>/archive/", exchange.archive, name="archive"),
    path("snapshots/<int:pk>/", exchange.snapshot_file, name="snapshot"),
    path("snapshots/<int:pk>/remove/", exchange.remove_snapshot, name="remove-snapshot"),
    path("projects/<int:pk>/senses/", senses.senses_page, name="senses"),
    path("projects/<int:pk>/senses/add/", wsd.add_sense, name="add-sense"),
    path("projects/<int:pk>/senses/upload/", wsd.upload_inventory, name="upload-inventory"),
    path("inventories/<int:pk>/remove/", wsd.remove_inventory, name="remove-inventory"),
    path("projects/<int:pk>/experiments/", wsd.experiments_page, name="experiments"),
    path("experiments/<int:pk>/", wsd.experiment_page, name="experiment"),
    path(
        "experiments/<int:pk>/download/<slug:extension>/",
        wsd.experiment_file,
        name="experiment-file",
    ),
    path("projects/<int:pk>/themes/", wsd.themes_page, name="themes"),
    path("projects/<int:pk>/themes/find/", wsd.find_themes, name="find-themes"),
    path("themes/<int:pk>/edit/", wsd.edit_theme, name="edit-theme"),
    path("themes/<int:pk>/remove/", wsd.remove_theme, name="remove-theme"),
    path("projects/<int:pk>/search/", search.search_page, name="search"),
    path("projects/<int:pk>/search/save/", search.save_query, name="save-query"),
    path(
        "projects/<int:pk>/search/download/<slug:extension>/", search.download, name="search-file"
    ),
    path("projects/<int:pk>/statistics/", search.statistics_page, name="statistics"),
    path("saved_queries/<int:pk>/", search.saved_query, name="saved-query"),
    path("projects/<int:pk>/review/", editors.review_page, name="review"),
    path("projects/<int:pk>/review/new/", editors.new_queue, name="new-queue"),
    path("projects/<int:pk>/history/", editors.history_page, name="history"),
    path("queues/<int:pk>/", editors.queue_page, name="queue"),
    path("queues/<int:pk>/work/", editors.work_queue, name="work-queue"),
    path("queues/<int:pk>/remove/", editors.remove_queue, name="remove-queue"),
    path("batches/<int:pk>/undo/", editors.undo_batch, name="undo-batch"),
    path("sentences/<int:pk>/edit/<slug:layer>/", editors.edit_sentence, name="edit-sentence"),
    path("projects/<int:pk>/models/", model_views.models_page, name="models"),
    path(
        "projects/<int:pk>/models/<slug:layer>/<slug:scope>/", model_views.schedule, name="schedule"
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
        path(f"{name}s/<int:pk>/export/{rest}", view, {"model": model}, f"export-{name}")
        for name, model in (("project", Project), ("work", Work), ("document", Document))
        for rest, view in (("", exchange.export_page), ("<slug:extension>/", exchange.export))
    ),
]
