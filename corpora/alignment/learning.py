"""Teaches the `best` link decoder a team's own conventions."""

import json
from itertools import combinations
from typing import NamedTuple

import numpy as np

from corpora.alignment import bundled, encoder
from corpora.alignment.engine import link_decoder, words
from corpora.alignment.engine.arrays import Singles
from corpora.alignment.engine.cells import number_cells
from corpora.alignment.engine.network import Network
from corpora.alignment.lexicon import counts_from, other_lexicons
from corpora.alignment.links import Linked, Side, reviewed_links, sides_of
from corpora.alignment.parallel import link_order
from corpora.jobs.runner import Run
from corpora.language.errors import InputError, gettext_noop
from corpora.review import sample
from corpora.review.retraining import Marks, Trained
from corpora.texts.models import documents_of


class _Example(NamedTuple):
    """The reviewed words of one sentence."""

    features: Singles  # (2, cells, features)
    is_linked: "np.typing.NDArray[np.bool_]"
    links: int  # also those that no cell offers
    is_checked: bool


class LinkLearner:
    def __init__(self, project_id: int, scope: str) -> None:
        encoder.require()
        self._examples: list[_Example] = []
        documents = documents_of(project_id).filter(language__in=scope.split("-"))
        for one, other in combinations(documents, 2):
            if one.work_id == other.work_id and sorted(
                [one.language, other.language]
            ) == scope.split("-"):
                first, second = link_order(one, other)
                if (reviewed := reviewed_links(first, second)) and (
                    sides := sides_of(first, second)
                ):
                    self._add(*sides, reviewed)

    def _add(self, source: Side, target: Side, reviewed: Linked) -> None:
        first, second, texts = source.document, target.document, (source.text, target.text)
        cells = number_cells(*texts, counts_from(other_lexicons(first, second), first, second))
        beads = [
            number
            for number, bead in enumerate(source.beads)
            if any(word in reviewed for own in bead for word in own.ids)
        ]
        vectors = source.vectors(), target.vectors()
        numbers = dict(first.sentences.values_list("pk", "number"))
        counts = dict.fromkeys(numbers, 0)
        for word, sentence in zip(source.ids, source.sentences, strict=True):
            counts[sentence] += len(reviewed.get(word, ()))
        for found in link_decoder.candidates(cells, words.train(cells)[0], texts, vectors, beads):
            own = [(source.ids[i], source.sentences[i]) for i in found.source.tolist()]
            pairs = zip(own, found.target.tolist(), strict=True)
            is_linked = np.array([target.ids[j] in reviewed.get(w, ()) for (w, _), j in pairs])
            for sentence in sorted({home for word, home in own if word in reviewed}):
                kept = np.array([home == sentence and word in reviewed for word, home in own])
                is_checked = sample.is_checked(first.number, numbers[sentence])
                self._examples.append(
                    _Example(found.features[:, kept], is_linked[kept], counts[sentence], is_checked)
                )

    def train(self, run: Run, method: str) -> Trained:
        used = [each for each in self._examples if not each.is_checked]
        if not used:
            raise InputError(gettext_noop("There are no reviewed links to train on."))
        network = link_decoder.adapted(
            bundled.load_link_decoder(),
            np.concatenate([each.features for each in used], axis=1),
            np.concatenate([each.is_linked for each in used]).astype(float),
        )
        return Trained(json.dumps(network.stored()).encode(), {"reviewed": len(used)})

    def marks(self, content: bytes | None) -> list[Marks]:
        """Their sums make the F-score."""
        network = Network.load(json.loads(content)) if content else bundled.load_link_decoder()
        found = []
        for features, is_linked, links, is_checked in self._examples:
            if is_checked:
                drawn = (
                    link_decoder.probabilities(network, features) > link_decoder.LEAST_PROBABILITY
                )
                found.append(Marks(2 * int((drawn & is_linked).sum()), int(drawn.sum()) + links))
        return found
