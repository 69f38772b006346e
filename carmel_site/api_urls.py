from typing import Any

from django.urls import URLPattern, path
from drf_spectacular.views import SpectacularAPIView

from carmel_site.views import ApiBrowser
from corpora.alignment import api as alignment
from corpora.editors import api as editors
from corpora.exchange import api as exchange
from corpora.jobs import api as jobs
from corpora.jobs.queue import ACTIONS
from corpora.projects import api as projects
from corpora.projects.models import Project
from corpora.reader import api as reader
from corpora.reader import senses
from corpora.review import api as review
from corpora.review import model_api
from corpora.search import api as search
from corpora.search.asking import PROJECT_TABLES, TABLES
from corpora.texts import api as texts
from corpora.texts.binning import KINDS
from corpora.texts.models import Document, Work
from tagging import api as tagging
from wsd import api as wsd


def _at(route: str, view: Any, **arguments: Any) -> URLPattern:
    found: URLPattern = path(route.replace("#", "<int:pk>"), view.as_view(), arguments)
    return found


urlpatterns = [
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path("docs/", ApiBrowser.as_view(), name="api-docs"),
    _at("tokens/", projects.Tokens),
    _at("tokens/#/", projects.OneToken),
    _at("users/", projects.Accounts),
    _at("users/#/link/", projects.PasswordLink),
    _at("archives/", exchange.ImportArchive),
    _at("bin/", texts.Bin),
    *(_at(f"bin/{kind}/#/", texts.Binned, kind=kind) for kind in KINDS),
    _at("projects/", projects.Projects),
    _at("projects/#/", projects.OneProject),
    _at("projects/#/members/", projects.Members),
    _at("projects/#/invitations/", projects.Invitations),
    _at("projects/#/works/", texts.Works),
    _at("projects/#/preview/", exchange.Preview),
    _at("projects/#/jobs/", jobs.Jobs),
    _at("projects/#/methods/", alignment.Methods),
    _at("projects/#/encoder/", alignment.InstallEncoder),
    _at("projects/#/lexicon/", alignment.ProjectLexicon),
    _at("projects/#/tag/", tagging.TagText),
    _at("projects/#/tagsets/", tagging.TagSets),
    _at("projects/#/training_files/", tagging.TrainingFiles),
    _at("projects/#/models/", model_api.Models),
    _at("projects/#/schedules/", model_api.Schedules),
    _at("projects/#/inventories/", wsd.Inventories),
    _at("projects/#/senses/", senses.Senses),
    _at("projects/#/experiments/", wsd.Experiments),
    _at("projects/#/themes/", wsd.Themes),
    _at("projects/#/themes/find/", wsd.FindThemes),
    _at("projects/#/decisions/", review.ManyDecisions),
    _at("projects/#/queues/", editors.Queues),
    _at("projects/#/occurrences/", editors.Occurrences),
    _at("projects/#/history/", editors.History),
    _at("projects/#/progress/", editors.Progress),
    _at("projects/#/search/", search.Concordance),
    *(_at(f"projects/#/search/{name}/", search.MatchTable, table=name) for name in TABLES),
    _at("projects/#/search/download/<slug:extension>/", search.SearchFile),
    *(
        _at(f"projects/#/statistics/{name}/", search.ProjectTable, table=name)
        for name in PROJECT_TABLES
    ),
    _at("projects/#/saved_queries/", search.SavedQueries),
    _at("projects/#/removals/", exchange.Removals),
    _at("projects/#/snapshots/", exchange.Snapshots),
    _at("projects/#/archive/", exchange.Archive),
    _at("members/#/", projects.OneMember),
    _at("invitations/#/", projects.OneInvitation),
    _at("works/#/", texts.OneWork),
    _at("works/#/documents/", exchange.Documents),
    _at("works/#/passage/", reader.Passage),
    _at("works/#/themes/", wsd.WorkThemes),
    _at("documents/#/", texts.OneDocument),
    _at("documents/#/sentences/", reader.Sentences),
    _at("documents/#/alignment/", alignment.OneAlignment),
    _at("sentences/#/words/<int:word>/", reader.WordCard),
    _at("sentences/#/items/<slug:layer>/", editors.Item),
    _at("sentences/#/decisions/", review.Decisions),
    _at("sentences/#/repairs/", review.Repairs),
    _at("sentences/#/comments/", editors.Comments),
    _at("comments/#/", editors.OneComment),
    _at("decisions/#/undo/", review.UndoDecision),
    _at("batches/#/undo/", review.UndoBatch, redo=False),
    _at("batches/#/redo/", review.UndoBatch, redo=True),
    _at("queues/#/", editors.OneQueue),
    _at("queues/#/next/", editors.NextItem),
    _at("queues/#/agreement/", editors.Agreement),
    _at("tasks/#/", editors.TaskItem),
    _at("tagsets/#/", tagging.OneTagSet),
    _at("tagsets/#/tags/", tagging.Tags),
    _at("tagsets/#/upload/", tagging.UploadTags),
    _at("tags/#/", tagging.OneTag),
    _at("training_files/#/", tagging.OneTrainingFile),
    _at("models/#/", model_api.OneModel),
    _at("models/#/report/", tagging.ModelReport),
    _at("models/#/file/", tagging.ModelFile),
    _at("inventories/#/", wsd.OneInventory),
    _at("experiments/#/", wsd.OneExperiment),
    _at("experiments/#/download/<slug:extension>/", wsd.ExperimentFile),
    _at("themes/#/", wsd.OneTheme),
    _at("saved_queries/#/", search.OneSavedQuery),
    _at("snapshots/#/", exchange.OneSnapshot),
    *(_at(f"jobs/#/{action}/", jobs.JobAction, action=action) for action in ACTIONS),
    *(
        _at(f"{name}/#/export/<slug:extension>/", exchange.Export, model=model)
        for name, model in (("projects", Project), ("works", Work), ("documents", Document))
    ),
]
