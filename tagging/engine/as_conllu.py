"""Tags sentences into CoNLL-U."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, repeat

from corpora.formats import conllu
from corpora.language.values import Passage
from tagging.engine.analyses import all_derivations
from tagging.engine.annotator import Annotator
from tagging.engine.tagger import Analysis, Tagging, words_in
from tagging.engine.text import Sentences
from tagging.methods import derivation_fields

_OWN_KEYS = ("Root=", "Pattern=", "Roots=", "Confidence=", "RunnersUp=")


def _columns(annotator: Annotator, sentences: Sentences, details: bool) -> Iterator[str]:
    """For each word, what follows its form."""
    universal, own = annotator.tag(sentences)
    has_own_lemmas = bool(annotator.own and annotator.own.model.lemmas["words"]) or not universal

    def line(known: Analysis, team: Analysis, more: tuple[str, ...] = ()) -> str:
        misc = sorted((*derivation_fields(known.root, known.pattern), *more))
        return conllu.columns((team if has_own_lemmas else known).lemma, known.tag, team.tag, misc)

    analyses = [each.analyses if each else repeat(Analysis("", "")) for each in (universal, own)]
    if details and (asked := own or universal):
        return map(line, *analyses, _details(asked, universal or asked, sentences))
    return map(cache(line), *analyses)


def _details(asked: Tagging, universal: Tagging, sentences: Sentences) -> Iterator[tuple[str, ...]]:
    derivations = all_derivations(list(chain.from_iterable(sentences)), universal.tags)
    for sure, others, found in zip(asked.confidences, asked.runners_up, derivations, strict=True):
        fields = {
            "Confidence": f"{sure:.3f}",
            "Roots": ",".join(f"{each.root}:{each.pattern}" for each in found),
            # A bar would end the field.
            "RunnersUp": ",".join(f"{tag.replace('|', '+')}:{share}" for tag, share in others),
        }
        yield tuple(f"{key}={value}" for key, value in fields.items() if value)


def tag_text(
    annotator: Annotator,
    sentences: Sequence[tuple[Passage, bool]],
    language: str,
    first_number: int,
    details: bool,
) -> Iterator[str]:
    """Each sentence comes with whether it starts a paragraph."""
    spans, splits = annotator.split_text([sentence.text for sentence, _ in sentences], language)
    columns = _columns(annotator, words_in(splits), details)
    for index, (sentence, opens) in enumerate(sentences):
        yield conllu.write_comments({"newpar": opens, "sent_id": first_number + index})
        yield conllu.write_sentence(sentence.text, spans[index], splits[index], columns)


def tag_anew(annotator: Annotator, blocks: Sequence[conllu.Block], details: bool) -> Iterator[str]:
    """The words stay, and so does every column that the taggers do not fill."""
    words = [block.words for block in blocks]
    columns = _columns(annotator, [[row[conllu.FORM] for row in own] for own in words], details)
    for row, rest in zip(chain.from_iterable(words), columns, strict=True):
        row[conllu.LEMMA], upos, xpos, *_, misc = rest.split("\t")
        for column, tag in ((conllu.UPOS, upos), (conllu.XPOS, xpos)):
            row[column] = row[column] if tag == "_" else tag
        if row[conllu.MISC] != "_":
            kept = [each for each in row[conllu.MISC].split("|") if not each.startswith(_OWN_KEYS)]
            misc = "|".join([misc] * (misc != "_") + kept) or "_"
        row[conllu.MISC] = misc
    return map(conllu.write_block, blocks)
