"""Which taggers work for a project's language: the team's models, or else the bundled ones."""

from datetime import datetime
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from corpora.jobs.models import TrainedModel
from corpora.language.codes import TAGGED_LANGUAGES
from corpora.review.retraining import active_model
from corpora.texts.outputs import TAGS, XPOS
from tagging import bundled
from tagging.models import Tag
from tagging.tag_sets import current_tags, tag_set_of

if TYPE_CHECKING:
    from tagging.engine.annotator import Annotator
    from tagging.engine.model_file import Model
    from tagging.engine.tagger import Tagger

_MODELS_IN_MEMORY = 4


@lru_cache(_MODELS_IN_MEMORY)
def _load(pk: int, created: datetime) -> "Tagger":
    from tagging.engine.model_file import loads

    return bundled.tagger_for(loads(bytes(TrainedModel.objects.get(pk=pk).content)))


class Taggers:
    """A model of the project's own tag set knows its tags by their numbers."""

    def __init__(self, project_id: int, language: str, trying: TrainedModel | None = None) -> None:
        self.language, self.tag_set = language, tag_set_of(project_id, language)
        self.keeps_tokens = bool(self.tag_set and self.tag_set.keeps_tokens)
        self.tags: dict[int, Tag] = current_tags(project_id, language) if self.tag_set else {}
        self.models = {layer: active_model(project_id, layer, language) for layer in (TAGS, XPOS)}
        if trying:
            self.models[trying.layer] = trying

    @property
    def upos_of(self) -> dict[str, str]:
        return {str(n): tag.upos for n, tag in self.tags.items() if n == tag.number}

    @cached_property
    def names(self) -> dict[str, str]:
        """For each layer that has a tagger, a name that changes with it."""
        found = {layer: model.name for layer, model in self.models.items() if model}
        if self.language in TAGGED_LANGUAGES:
            found.setdefault(TAGS, bundled.model_name(self.language))
        if TAGS in found and any(self.upos_of.values()):
            found.setdefault(XPOS, "suggested")
        return found

    @property
    def inputs(self) -> list[object]:
        """All that their output depends on."""
        suggestions = self.upos_of if self.names.get(XPOS) == "suggested" else {}
        return [sorted(self.names.items()), self.keeps_tokens, suggestions]

    def suggesting_model(self) -> "Model":
        from tagging.engine.training import suggesting_model

        return suggesting_model(self.language, self.upos_of, self.keeps_tokens)

    @cached_property
    def annotator(self) -> "Annotator":
        from tagging.engine.annotator import Annotator

        universal, own = (_load(m.pk, m.created) if m else None for m in self.models.values())
        if not own and XPOS in self.names:
            own = bundled.tagger_for(self.suggesting_model())
        return Annotator(universal or bundled.tagger_if_any(self.language), own, self.keeps_tokens)

    def model_file(self, model: TrainedModel) -> bytes:
        """For `carmel tag --model`, with today's codes for its tags."""
        from tagging.engine.model_file import dumps, loads

        if model.layer == TAGS:
            return bytes(model.content)
        loaded = loads(bytes(model.content))
        return dumps(loaded._replace(tags=[self.tags[int(pk)].code for pk in loaded.tags]))
