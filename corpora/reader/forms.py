from typing import Any

from django import forms

from corpora.texts.outputs import TAGS, XPOS
from tagging.layer import FIELDS

_LARGEST_ID = 2**31 - 2


def _number(required: bool = False) -> forms.IntegerField:
    return forms.IntegerField(required=required, min_value=0, max_value=_LARGEST_ID)


class PlaceForm(forms.Form):
    row = _number()
    chapter = _number()
    sentence = _number()


class CardForm(forms.Form):
    """A decision from the word card, or the undoing of one."""

    version = _number(required=True)
    undo = _number()
    layer = forms.CharField(required=False)
    tag = forms.CharField(required=False)
    lemma = forms.CharField(required=False)
    root = forms.CharField(required=False)
    pattern = forms.CharField(required=False)
    concept = forms.CharField(required=False)

    def value(self) -> Any:
        fields = self.cleaned_data
        if fields["layer"] == TAGS:
            return {name: fields[name] for name in FIELDS if name in self.data}
        if fields["layer"] == XPOS:
            return fields["tag"]
        # With no sense ticked the field is absent, which is not the same as "none of these".
        return fields["concept"] if "concept" in self.data else None
