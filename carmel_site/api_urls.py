from django.urls import path
from drf_spectacular.views import SpectacularAPIView

from corpora.alignment import api as alignment
from corpora.exchange import api as exchange
from corpora.jobs import api as jobs
from corpora.jobs.queue import ACTIONS
from corpora.projects import api as projects
from corpora.projects.models import Project
from corpora.reader import api as reader
from corpora.review import api as review
from corpora.texts import api as texts
from corpora.texts.models import Document, Work

urlpatterns = [
    path("schema/", SpectacularAPIView.as_view()),
    path("token/", projects.NewToken.as_view()),
    path("users/", projects.Accounts.as_view()),
    path("users/<int:pk>/link/", projects.PasswordLink.as_view()),
    path("projects/", projects.Projects.as_view()),
    path("projects/<int:pk>/", projects.OneProject.as_view()),
    path("projects/<int:pk>/members/", projects.Members.as_view()),
    path("projects/<int:pk>/works/", texts.Works.as_view()),
    path("projects/<int:pk>/jobs/", jobs.Jobs.as_view()),
    path("projects/<int:pk>/methods/", alignment.Methods.as_view()),
    path("projects/<int:pk>/encoder/", alignment.InstallEncoder.as_view()),
    path("projects/<int:pk>/lexicon/", alignment.ProjectLexicon.as_view()),
    path("documents/<int:pk>/alignment/", alignment.OneAlignment.as_view()),
    path("members/<int:pk>/", projects.OneMember.as_view()),
    path("works/<int:pk>/", texts.OneWork.as_view()),
    path("works/<int:pk>/documents/", exchange.Documents.as_view()),
    path("works/<int:pk>/passage/", reader.Passage.as_view()),
    path("documents/<int:pk>/", texts.OneDocument.as_view()),
    path("documents/<int:pk>/sentences/", reader.Sentences.as_view()),
    path("sentences/<int:pk>/words/<int:word>/", reader.WordCard.as_view()),
    path("sentences/<int:pk>/decisions/", review.Decisions.as_view()),
    path("decisions/<int:pk>/undo/", review.Undo.as_view()),
    *(
        path(f"jobs/<int:pk>/{action}/", jobs.JobAction.as_view(), {"action": action})
        for action in ACTIONS
    ),
    *(
        path(
            f"{name}/<int:pk>/export/<slug:extension>/", exchange.Export.as_view(), {"model": model}
        )
        for name, model in (("projects", Project), ("works", Work), ("documents", Document))
    ),
]
