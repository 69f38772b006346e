from django.db import models
from django.utils.translation import gettext_lazy as _

from corpora.projects.fields import InProject, LineField
from corpora.projects.models import Project, User


class SavedQuery(InProject):
    project = models.ForeignKey(Project, models.CASCADE, related_name="saved_queries")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    name = LineField(_("name"), max_length=200)
    parameters = models.CharField(max_length=12_000)  # the search's query string

    class Meta:
        ordering = ("name", "id")
