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
from corpora.review import model_api
from corpora.texts import api as texts
from corpora.texts.models import Document, Work
from tagging import api as tagging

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
    path("projects/<int:pk>/tag/", tagging.TagText.as_view()),
    path("projects/<int:pk>/tagsets/", tagging.TagSets.as_view()),
    path("projects/<int:pk>/training_files/", tagging.TrainingFiles.as_view()),
    path("projects/<int:pk>/models/", model_api.Models.as_view()),
    path("tagsets/<int:pk>/", tagging.OneTagSet.as_view()),
    path("tagsets/<int:pk>/tags/", tagging.Tags.as_view()),
    path("tagsets/<int:pk>/upload/", tagging.UploadTags.as_view()),
    path("tags/<int:pk>/", tagging.OneTag.as_view()),
    path("training_files/<int:pk>/", tagging.OneTrainingFile.as_view()),
    path("models/<int:pk>/", model_api.OneModel.as_view()),
    path("models/<int:pk>/report/", tagging.ModelReport.as_view()),
    path("models/<int:pk>/file/", tagging.ModelFile.as_view()),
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
