"""Trains a project's taggers on its uploaded and its reviewed sentences."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from corpora.jobs.runner import Run
from corpora.language.errors import InputError, gettext_noop
from corpora.language.values import TaggedToken, TaggedWord
from corpora.review import sample
from corpora.review.resolution import reviewed_batches
from corpora.review.retraining import Marks, Trained
from corpora.texts.outputs import TAGS, XPOS
from corpora.texts.words import tokens_of
from tagging import bundled, training_files
from tagging.engine import training
from tagging.engine.annotator import Annotator
from tagging.engine.assessment import Example, assess, tags_by
from tagging.engine.model_file import Model, dumps, loads
from tagging.engine.tagger import regrouped
from tagging.in_use import Taggers
from tagging.methods import FROM_SCRATCH, PERCEPTRON
from tagging.models import TrainingFile

Tokens = list[TaggedToken]


def _engine_method(method: str) -> str:
    return PERCEPTRON if method == FROM_SCRATCH else method


class _Learner(ABC):
    layer: str

    def __init__(self, project_id: int, language: str) -> None:
        self.project_id, self.language = project_id, language
        self.taggers, self.base = Taggers(project_id, language), bundled.tagger_if_any(language)
        uploaded, reviewed = list(self._uploaded()), list(self._reviewed())
        self.counts = {"uploaded": len(uploaded), "reviewed": len(reviewed)}
        self.examples = [own for own, is_checked in (*uploaded, *reviewed) if not is_checked]
        self.checked = [own for own, is_checked in (*uploaded, *reviewed) if is_checked]

    @abstractmethod
    def word(self, form: str, value: Any) -> TaggedWord:
        """From a stored value."""

    @abstractmethod
    def start(self, method: str) -> Model:
        """What training begins from."""

    def fitted(self, sentences: list[Tokens]) -> list[Tokens]:
        """Reviewed sentences, with their tokens as the model will meet them."""
        return sentences

    def _uploaded(self) -> Iterator[tuple[Tokens, bool]]:
        scope = {"project": self.project_id, "language": self.language, "layer": self.layer}
        for file in TrainingFile.objects.filter(**scope).iterator(1):
            tags = {code: str(self.taggers.tags[pk].number) for code, pk in file.tag_ids.items()}
            for sentence in training_files.read_file(file).sentences:
                tokens = (
                    [
                        TaggedToken(text, tuple(w._replace(tag=tags.get(w.tag, "")) for w in words))
                        for text, words in sentence
                    ]
                    if tags
                    else sentence
                )
                yield tokens, sample.is_checked_text(" ".join(t.written for t in sentence))

    def _reviewed(self) -> Iterator[tuple[Tokens, bool]]:
        for sentences, found in reviewed_batches(self.project_id, self.layer, self.language):
            tagged = [
                [
                    TaggedToken(
                        sentence.text[token[0].start : token[0].end],
                        tuple(
                            self.word(w.form, found[w.id].value)
                            if w.id in found
                            else TaggedWord(w.form, "")
                            for w in token
                        ),
                    )
                    for token in tokens_of(sentence)
                ]
                for sentence in sentences
            ]
            checks = (
                sample.is_checked(sentence.document.number, sentence.number)
                for sentence in sentences
            )
            yield from zip(self.fitted(tagged), checks, strict=True)

    def _with_hints(self, sentences: Sequence[Tokens]) -> list[Example]:
        words = training.words_of(sentences)
        if self.layer == TAGS or not words:
            return list(map(Example, words))
        hinting = self.taggers.annotator._replace(own=None)
        return list(map(Example, words, regrouped(hinting.hints(training.forms_of(words)), words)))

    def train(self, run: Run, method: str) -> Trained:
        usable = [own for own in self.examples if any(w.tag for t in own for w in t.words)]
        if not usable:
            raise InputError(gettext_noop("There are no tagged words to train on."))
        start, examples = self.start(method), self._with_hints(usable)
        hints = list(chain.from_iterable(e.hints for e in examples)) if start.takes_hints else None
        model = training.train(start, usable, hints)
        run.report(0.3)
        assessment = assess(start, examples, lambda done: run.report(0.3 + 0.7 * done))
        words = sum(bool(word.tag) for each in examples for word in each.words)
        about = {"words": words, "is_adapted": bool(self.base and start is self.base.model)}
        return Trained(dumps(model), self.counts | about | {"assessment": assessment})

    def marks(self, content: bytes | None) -> list[Marks] | None:
        if not content and not (self.layer == TAGS and self.base):
            return None
        model = loads(content) if content else self.start(PERCEPTRON)
        test = [each for each in self._with_hints(self.checked) if each.is_whole]
        words = [each.words for each in test]
        found = [self.current(tag) for tag in tags_by(model, test)] if test else []
        return [
            Marks(sum(word.tag == tag for word, tag in zip(own, tags, strict=True)), len(own))
            for own, tags in zip(words, regrouped(found, words), strict=True)
        ]

    def current(self, tag: str) -> str:
        return tag


class UniversalLearner(_Learner):
    layer = TAGS

    def word(self, form: str, value: list[str]) -> TaggedWord:
        return TaggedWord(form, value[0], value[1])

    def start(self, method: str) -> Model:
        if self.base and method == PERCEPTRON:
            return self.base.model
        return training.blank_model(self.language, method=_engine_method(method))

    def fitted(self, sentences: list[Tokens]) -> list[Tokens]:
        """The universal tagger reads split words even where tokens are kept whole."""
        if not self.taggers.keeps_tokens:
            return sentences
        splits = Annotator(self.base).split([[t.written for t in own] for own in sentences])
        return [
            [
                token._replace(words=tuple(TaggedWord(form, "") for form in forms))
                if len(forms) > len(token.words)
                else token
                for token, forms in zip(own, split, strict=True)
            ]
            for own, split in zip(sentences, splits, strict=True)
        ]


class OwnLearner(_Learner):
    layer = XPOS

    def word(self, form: str, value: int) -> TaggedWord:
        return TaggedWord(form, self.current(str(value)))

    def current(self, tag: str) -> str:
        return str(self.taggers.tags[int(tag)].number)

    def start(self, method: str) -> Model:
        if method == PERCEPTRON and TAGS in self.taggers.names:
            return self.taggers.suggesting_model()
        blank = training.blank_model(self.language, "xpos", _engine_method(method))
        return blank._replace(keeps_tokens=self.taggers.keeps_tokens)
