"""The taggers that together annotate one language: the universal one, and a team's own."""

from collections.abc import Sequence
from typing import NamedTuple

from corpora.language.tokens import token_spans
from corpora.language.values import Span
from tagging.engine.tagger import Splits, Tagger, Tagging
from tagging.engine.text import Sentences


class Annotated(NamedTuple):
    universal: Tagging | None
    own: Tagging | None


class Annotator(NamedTuple):
    universal: Tagger | None
    own: Tagger | None = None
    keeps_tokens: bool = False

    def split(self, sentences: Sentences) -> Splits:
        """The words of each token. They serve both tag sets."""
        taggers = [each for each in (self.own, self.universal) if each and each.splits_clitics]
        if taggers and not self.keeps_tokens:
            return taggers[0].split(sentences)
        return [[(token,) for token in sentence] for sentence in sentences]

    def split_text(
        self, sentences: Sequence[str], language: str
    ) -> tuple[list[list[Span]], Splits]:
        """Each token's span, and its words."""
        spans = [token_spans(text, language) for text in sentences]
        tokens = [[text[a:b] for a, b in own] for text, own in zip(sentences, spans, strict=True)]
        return spans, self.split(tokens)

    def tag_universally(self, sentences: Sentences) -> Tagging | None:
        if not self.universal:
            return None
        if self.keeps_tokens:
            return self.universal.tag_tokens(sentences)
        return self.universal.tag(sentences)

    def hints(self, sentences: Sentences) -> list[str]:
        found = self.tag_universally(sentences)
        return found.tags if found else [""] * sum(map(len, sentences))

    def tag(self, sentences: Sentences) -> Annotated:
        universal = self.tag_universally(sentences)
        hints = universal.tags if universal else None
        return Annotated(universal, self.own.tag(sentences, hints) if self.own else None)
