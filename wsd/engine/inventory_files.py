"""Reads a sense inventory: WN-LMF, OMW's tab files, or a spreadsheet."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import regex

from corpora.formats.containers import is_zip, unzipped
from corpora.formats.decoding import decode
from corpora.formats.markup import is_xml, parse_xml
from corpora.formats.tables import Columns, read_table
from corpora.language.codes import language_code
from corpora.language.errors import InputError, gettext_noop
from corpora.language.folding import bare, fold, one_line
from wsd.engine.inventory import Definition, Sense

COLUMNS = Columns(
    {
        "lemma": ("word", "headword", "lemme", "lema", "mot", "الكلمة"),
        "part of speech": ("pos", "upos", "tag", "catégorie", "categoría"),
        "sense": ("concept", "synset", "sense id", "sens", "senso", "sentido", "المعنى"),
        "gloss": ("definition", "definición", "definizione", "glose", "التعريف"),
        "language": ("lang", "langue", "idioma", "lingua"),
        "frequency": ("count", "fréquence"),
        "hypernym": ("parent",),
    },
    required=("lemma", "part of speech"),
)
_PARTS = {
    name: part
    for part, names in {
        "n": "n nn noun nom nombre nome sustantivo sostantivo substantif اسم",
        "v": "v vb verb verbe verbo فعل",
        "a": "a s j jj adj adjective adjectif adjetivo aggettivo صفه صفة",
        "r": "r rb adv adverb adverbe adverbio avverbio ظرف",
    }.items()
    for name in names.split()
}
_WORDNET_KEY = regex.compile(r"(?:omw-\w+-)?([0-9]{8})-([nvars])")
_OMW_ROW = regex.compile(r"(?m)^[0-9]{8}-[nvars]\t(?:\w+:)?(?:lemma|def)\t")


class Entries(NamedTuple):
    senses: list[Sense]
    definitions: dict[str, Definition]


def own_key(label: str, part: str) -> str:
    """Safe in every export, and ending in its part of speech."""
    if found := _WORDNET_KEY.fullmatch(label):
        return f"{found[1]}-{found[2].replace('s', 'a')}"
    return regex.sub(r"[^\w.%:-]+", "_", label.removesuffix(f"-{part}"))[:90] + f"-{part}"


def read_inventory(content: bytes, name: str, language: str, index: Sequence[str]) -> Entries:
    """`index` has WordNet 3.0's concepts in the order of the interlingual index."""
    content = unzipped(content, name)
    if is_zip(content):
        found = _from_table(content, name, language)
    elif is_xml(content):
        found = _from_lmf(content, name, index)
    elif _OMW_ROW.search(text := decode(content, name, language)):
        found = _from_omw(text, name, language)
    else:
        found = _from_table(content, name, language)
    if not found.senses:
        raise InputError(gettext_noop("%(name)s has no senses."), name=name)
    return found._replace(senses=list(_ranked(found.senses)))


def _ranked(senses: Iterable[Sense]) -> Iterator[Sense]:
    """Of senses that are equally common, the one that comes first counts for more."""
    seen, ranks = set(), Counter[tuple[str, str, str]]()
    for language, lemma, concept, count in senses:
        if lemma and (language, lemma, concept) not in seen:
            seen.add((language, lemma, concept))
            ranks[key := (language, lemma, concept[-1])] += 1
            yield Sense(language, lemma, concept, round(count + 1 / ranks[key], 3))


def _language(written: str, name: str) -> str:
    if not written:
        raise InputError(gettext_noop("%(name)s does not name its language. Choose it."), name=name)
    return language_code(written)


def _from_table(content: bytes, name: str, language: str) -> Entries:
    found, numbers = Entries([], {}), Counter[str]()
    for line, cells in read_table(content, name, COLUMNS, language):
        lemma, part = cells["lemma"], _PARTS.get(fold(cells["part of speech"]).strip("."))
        count = regex.sub(r"[\s,.](?=\d{3}\b)", "", cells.get("frequency", "")) or "0"
        if (
            not lemma
            or not part
            or not regex.fullmatch(r"[0-9]{1,9}(?:[.,][0-9]+)?(?:[eE][+-]?0?[0-9])?", count)
        ):
            message = gettext_noop(
                "%(name)s, line %(line)d: give a lemma, a part of speech (noun, verb, adjective or "
                "adverb), and for a frequency a number."
            )
            raise InputError(message, name=name, line=line)
        numbers[lemma] += 1
        label = cells.get("sense") or str(numbers[lemma])
        # A sense's number is its lemma's own. Any other label may be shared, across languages too.
        key = own_key(f"{lemma}.{label}" if regex.fullmatch(r"[\d.]+\w?", label) else label, part)
        code = _language(cells.get("language") or language, name)
        found.senses.append(Sense(code, lemma, key, float(count.replace(",", "."))))
        above = [own_key(cells["hypernym"], part)] if cells.get("hypernym") else []
        if cells.get("gloss") or above:
            found.definitions.setdefault(key, Definition(cells.get("gloss", ""), above))
    return found


def _from_omw(text: str, name: str, language: str) -> Entries:
    found, head = Entries([], {}), text.partition("\n")[0].split("\t")
    named = head[1] if head[0].startswith("#") and head[1:] else ""
    for number, line in enumerate(text.split("\n"), 1):
        cells = [one_line(cell) for cell in line.split("\t")]
        if line.startswith("#") or not any(cells):
            continue
        if len(cells) < 3 or not _WORDNET_KEY.fullmatch(cells[0]):
            message = gettext_noop(
                "%(name)s, line %(line)d: no concept, type and value between tabs."
            )
            raise InputError(message, name=name, line=number)
        key, (code, _, kind) = own_key(cells[0], ""), cells[1].rpartition(":")
        if kind == "lemma":
            own = _language(language or code or named, name)
            found.senses.append(Sense(own, bare(cells[2].replace("_", " ")), key, 0))
        elif kind == "def":
            found.definitions.setdefault(key, Definition(" ".join(cells[3:]).strip() or cells[2]))
    return found


def _from_lmf(content: bytes, name: str, index: Sequence[str]) -> Entries:
    root, found = parse_xml(content, name), Entries([], {})
    keys = {}
    for synset in root.iter("Synset"):
        part, place = _PARTS.get(synset.get("partOfSpeech", "")), synset.get("ili", "")[1:]
        is_indexed = place.isdecimal() and len(place) < 7 and 0 < int(place) <= len(index)
        if part:
            keys[synset.get("id")] = (
                index[int(place) - 1] if is_indexed else own_key(synset.get("id", ""), part)
            )
    for synset in root.iter("Synset"):
        relations = synset.iter("SynsetRelation")
        above = [
            keys.get(r.get("target"))
            for r in relations
            if r.get("relType", "").endswith("hypernym")
        ]
        gloss = one_line(synset.findtext("Definition") or "")
        if synset.get("id") in keys and (gloss or any(above)):
            found.definitions[keys[synset.get("id")]] = Definition(gloss, list(filter(None, above)))
    for lexicon in root:
        for entry in lexicon.iter("LexicalEntry"):
            code, lemma = _language(lexicon.get("language", ""), name), entry.find("Lemma")
            for sense in entry.iter("Sense") if lemma is not None else ():
                count = (sense.findtext("Count") or "").strip()
                if key := keys.get(sense.get("synset")):
                    written = bare(one_line(lemma.get("writtenForm", "")))
                    found.senses.append(
                        Sense(code, written, key, int(count[:9]) if count.isdecimal() else 0)
                    )
    return found
