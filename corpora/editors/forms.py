from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from corpora.projects.fields import LARGEST_VERSION
from corpora.projects.models import Project, User
from corpora.projects.web import VersionedForm
from corpora.review.layers import layers
from corpora.review.models import Order, Queue
from corpora.review.queues import MOST_COPIES, MOST_TASKS
from corpora.texts.models import documents_of, language_name
from corpora.texts.outputs import TEXT


def _members(project: Project) -> forms.ModelMultipleChoiceField:  # type: ignore[type-arg]
    return forms.ModelMultipleChoiceField(
        User.objects.filter(memberships__project=project).order_by("username"),
        label=_("Only for"),
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )


class QueueForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=200)
    layer = forms.ChoiceField(
        label=_("What to review"),
        choices=lambda: {n: own.label for n, own in layers().items() if n != TEXT},
    )
    order = forms.ChoiceField(label=_("Order"), choices=Order)
    size = forms.IntegerField(label=_("How many"), min_value=1, max_value=MOST_TASKS, initial=100)
    language = forms.ChoiceField(label=_("Language"), required=False)
    document = forms.TypedChoiceField(
        label=_("Document"), required=False, coerce=int, empty_value=None
    )
    chapter = forms.IntegerField(
        label=_("Chapter"), required=False, min_value=1, max_value=LARGEST_VERSION
    )
    lemma = forms.CharField(label=_("Lemma"), required=False, max_length=200)
    q = forms.CharField(label=_("Matches of this search"), required=False)
    seed = forms.IntegerField(label=_("Seed"), min_value=0, max_value=LARGEST_VERSION, initial=0)
    copies = forms.IntegerField(
        label=_("People for each item"),
        min_value=1,
        max_value=MOST_COPIES,
        initial=1,
        help_text=_("With two or more, they work blind."),
    )
    by_word = forms.BooleanField(
        label=_("For tags: single words, not whole sentences"), required=False
    )
    works = forms.TypedMultipleChoiceField(
        required=False, coerce=int, widget=forms.MultipleHiddenInput
    )

    def __init__(self, project: Project, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        documents, fields = list(documents_of(project.pk)), dict[str, Any](self.fields)
        fields["language"].choices = {"": _("All")} | {
            d.language: language_name(d.language) for d in documents
        }
        fields["document"].choices = {"": _("All")} | {d.pk: f"{d.work} · {d}" for d in documents}
        fields["works"].choices = {each.work_id: "" for each in documents}
        self.fields["assignees"] = _members(project)


class EditQueueForm(VersionedForm):
    class Meta:
        model = Queue
        fields = ("name", "assignees")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["assignees"] = _members(self.instance.project)
