"""Writes CoNLL-U, with the columns and comments that a document's file had."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise
from typing import Any

from corpora.exchange.exports.selection import Selection
from corpora.formats import conllu
from corpora.formats.treebanks import ORIGIN_KEYS, OWN_MISC
from corpora.review.layers import layer_named
from corpora.review.resolution import Annotation, Annotations, Origin, reviewed_layers
from corpora.texts.models import Document, Sentence
from corpora.texts.outputs import SENSES, TAGS, XPOS
from wsd.layer import themes_of

END = "# end_of_export = yes\n"
_FROM_FILES = (Origin.GIVEN, Origin.CHECKED)
_TIGHT = "SpaceAfter=No"
_NOTHING_KEPT = "\t".join("_" * 6)


def write(selection: Selection) -> Iterator[str]:
    """The last sentence says that it is the last, so a file that was cut off can be told."""
    held, documents = "", selection.documents
    for document in documents:
        for parts in _batches(selection, document):
            if parts:
                yield "".join([held, *parts[:-1]])
                held = parts[-1]
    yield (
        held.replace("# text = ", f"{END}# text = ", 1)
        if held.startswith("# text")
        else held.replace("\n# text = ", f"\n{END}# text = ", 1)
    )


def _batches(selection: Selection, document: Document) -> Iterator[list[str]]:
    opening = conllu.write_comments({"newdoc id": document.label, **selection.header(document)})
    code_of = cache(layer_named(XPOS).presenter(document))
    names = {theme.number: str(theme) for theme in selection.project.themes.defer("concepts")}
    for sentences, layers in selection.batches(document):
        parts, themes = [], themes_of(sentences) if names else {}
        layers = {name: own for name, own in layers.items() if own}
        for sentence in sentences:
            kept = sentence.kept or {}
            others, usual = kept.get("comments", []), _usual_origins(sentence, layers)
            comments = {
                "newpar": sentence.starts_paragraph
                and not any("newpar" in line for line in others),
                "sent_id": sentence.stable_id(document),
                "starts_chapter": "yes" * sentence.starts_chapter,
                "reviewed": " ".join(reviewed_layers(sentence, layers)),
                "origin": " ".join(f"{name}:{origin}" for name, origin in usual.items()),
            }
            if theme := names.get(themes.get(sentence.pk, 0)):
                others = [
                    *(line for line in others if not line.startswith("# theme =")),
                    f"# theme = {theme}",
                ]
            lines = [
                *others,
                f"# text = {sentence.text}",
                *_rows(sentence, kept, layers, usual, code_of),
            ]
            parts.append(f"{opening}{conllu.write_comments(comments)}{chr(10).join(lines)}\n\n")
            opening = ""
        yield parts


def _usual_origins(sentence: Sentence, layers: dict[str, Annotations]) -> dict[str, Origin]:
    """Where a file gave all of a layer, one comment says so, and its rows stay as they were."""
    found = {}
    for name in layers.keys() & sentence.given if sentence.given else ():
        known = layers[name].get
        origins = {own.origin for word in sentence.packed_words if (own := known(word[0]))}
        if len(origins) == 1 and (origin := origins.pop()) in _FROM_FILES:
            found[name] = origin
    return dict(sorted(found.items()))


def _rows(
    sentence: Sentence,
    kept: dict[str, Any],
    layers: dict[str, Annotations],
    usual: dict[str, Origin],
    code_of: Callable[[int], str],
) -> list[str]:
    words, text = sentence.packed_words, sentence.text + " "
    ids, _, ends, _ = zip(*words, strict=True) if words else [()] * 4
    # Dependencies count words, so they hold only while the words are those of the file.
    first, size = kept.get("span", (0, 0))
    is_as_read = bool(size) and ids == tuple(range(first, first + size))
    columns = kept.get("columns", {})
    if not is_as_read:
        columns = {word: _without_syntax(own) for word, own in columns.items()}
    tags, own_tags, senses = (layers.get(name, {}) for name in (TAGS, XPOS, SENSES))
    quiet = [usual.get(name, Origin.MACHINE) for name in (TAGS, XPOS, SENSES)]
    shared = {a for a, b in pairwise(ends) if a == b}
    lines = []
    for number, (word, _, end, form) in enumerate(words, 1):
        tag, own_tag, sense = tags.get(word), own_tags.get(word), senses.get(word)
        value = tag.value if tag else ("", "")
        fields = []
        if sense or own_tag or len(value) > 2 or (tag and tag.origin is not quiet[0]):
            fields = _fields(tag, own_tag, sense, quiet)
        if not text[end].isspace() and end not in shared:
            fields.append(_TIGHT)
        rest, _, misc = columns.get(str(word), _NOTHING_KEPT).rpartition("\t")
        if own_tag:
            rest = code_of(own_tag.value) + rest[rest.index("\t") :]
        if misc == "_":
            misc = "|".join(fields) if fields else misc
        elif fields != [misc]:
            misc = _merged(misc, fields, number == len(words))
        lines.append(f"{number}\t{form}\t{value[1] or '_'}\t{value[0] or '_'}\t{rest}\t{misc}")
    for end in shared:
        at = ends.index(end)
        tight = [_TIGHT] * (not text[end].isspace())
        misc = _merged(kept.get("ranges", {}).get(str(ids[at]), "_"), tight)
        token = f"{at + 1}-{at + ends.count(end)}\t{text[words[at][1] : end]}"
        lines[at] = f"{token}\t_\t_\t_\t_\t_\t_\t_\t{misc}\n{lines[at]}"
    nodes = kept.get("nodes", {}) if is_as_read else {}
    for after in sorted(map(int, nodes), reverse=True):
        lines[after:after] = nodes[str(after)]
    return lines


def _without_syntax(columns: str) -> str:
    xpos, features, _, _, _, misc = columns.split("\t")
    return f"{xpos}\t{features}\t_\t_\t_\t{misc}"


def _fields(
    tag: Annotation | None,
    own_tag: Annotation | None,
    sense: Annotation | None,
    quiet: list[Origin],
) -> list[str]:
    fields = []
    if tag and len(tag.value) > 2:
        fields += [
            f"{key}={tag.value[at]}" for key, at in (("Pattern", 3), ("Root", 2)) if tag.value[at]
        ]
    if sense and (sense.origin is not quiet[2] or not sense.value):
        fields.append(f"{ORIGIN_KEYS[SENSES]}={sense.origin}")
    if sense and sense.value:
        fields.append(f"Synset={sense.value}")
    if tag and tag.origin is not quiet[0]:
        fields.append(f"{ORIGIN_KEYS[TAGS]}={tag.origin}")
    if own_tag and own_tag.origin is not quiet[1]:
        fields.append(f"{ORIGIN_KEYS[XPOS]}={own_tag.origin}")
    return fields


def _merged(misc: str, fields: list[str], is_last: bool = False) -> str:
    """The file's own MISC in its order, with today's values for the keys that Carmel writes."""
    own, items = {field.partition("=")[0]: field for field in fields}, []
    for item in misc.split("|") if misc != "_" else ():
        key = item.partition("=")[0]
        is_theirs = key not in OWN_MISC or (key == "SpaceAfter" and is_last)
        items.append(own.pop(key, item if is_theirs else ""))
    return "|".join(filter(None, [*items, *own.values()])) or "_"
