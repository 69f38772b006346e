"""Teaches the scorer from a team's reviewed senses, or from what the translations settled."""

from collections import Counter

from corpora.alignment import encoder
from corpora.jobs.runner import Run
from corpora.language.errors import InputError, gettext_noop
from corpora.projects.models import Project
from corpora.review import sample
from corpora.review.retraining import Marks, Trained
from wsd import bundled
from wsd.engine import taught
from wsd.engine.cues import Examples
from wsd.engine.passage import Passage
from wsd.engine.scorer import Scorer
from wsd.inventories import inventory_of
from wsd.layer import TRANSLATIONS
from wsd.reading import dice_of, stretches

# Past this, more of the translations' examples add size and little else.
MOST_UNREVIEWED = 100_000


class SenseLearner:
    def __init__(self, project_id: int, language: str) -> None:
        self._project, self._language = Project.objects.get(pk=project_id), language
        self._checked: list[tuple[list[int], Examples]] = []  # with each one's sentence

    def train(self, run: Run, method: str) -> Trained:
        project, language, counts = self._project, self._language, Counter[str]()
        profile, parts = encoder.profile_of(project), []
        weights, dice = bundled.load_weights(profile), dice_of(project.pk)
        scorer = Scorer(inventory_of(project), bundled.load_concepts(), weights, dice)
        for stretch in stretches(project.pk, [language], method != TRANSLATIONS, profile == "best"):
            run.report(0.5)
            whole, places = stretch.passage, stretch.places
            # What people settled must not reach the scores that it is to correct.
            passage = Passage(whole.texts, whole.links[: len(whole.links) // 2])
            if not (scored := scorer.score(passage)):
                continue
            checked = {
                word
                for word, (sentence, _) in enumerate(places)
                if sample.is_checked(stretch.documents[whole.text[word]].number, sentence.number)
            }
            own = {w: key for w, key in whole.settled.items() if passage.languages[w] == language}
            words, tests = taught.examples_in(
                passage, scored, {w: own[w] for w in own.keys() & checked}
            )
            self._checked.append(([places[word][0].pk for word in words], tests))
            sources = {"reviewed": own}
            if method == TRANSLATIONS and counts[TRANSLATIONS] < MOST_UNREVIEWED:
                sure = taught.sure_senses(passage, scored, language)
                sources[TRANSLATIONS] = {w: key for w, key in sure.items() if w not in own}
            for name, labels in sources.items():
                kept = {word: key for word, key in labels.items() if word not in checked}
                parts.append(taught.examples_in(passage, scored, kept, name == TRANSLATIONS)[1])
                counts[name] += len(parts[-1].cues)
        if not counts.total():
            raise InputError(gettext_noop("No word with several senses has been settled yet."))
        return Trained(taught.teach(taught.joined(parts)).dumps(), dict(counts))

    def marks(self, content: bytes | None) -> list[Marks]:
        model = taught.Taught.loads(content) if content else None
        right, total = Counter[int](), Counter[int]()
        for sentences, examples in self._checked:
            total.update(sentences)
            marks = taught.are_right(examples, model) if sentences else ()
            right.update(pk for pk, is_right in zip(sentences, marks, strict=True) if is_right)
        return [Marks(right[pk], count) for pk, count in total.items()]
