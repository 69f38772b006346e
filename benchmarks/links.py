"""Word alignment, from tokens to links: error rates and CPU time, beside eflomal and fast_align."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from benchmarks import peers
from benchmarks.running import timed
from corpora.alignment.engine.linking import link_words
from corpora.alignment.engine.scores import error_rate, link_scores
from corpora.alignment.pairs import by_line, link_pairs, tagged
from corpora.formats.pharaoh import Link
from scripts.data import LinkedPairs, installed_encoder, linked_pairs
from tagging.bundled import load_tagger

SETS = ("alibi.en-fr", "hansards.en-fr", "xlwa.en-es")
FUNCTION_WORDS = 100
PAIRS_PER_PAGE = 15

# Each method gives one set of links, or several of which the best counts.
Method = Callable[[], Sequence[Collection[Link]]]


def _methods(pairs: LinkedPairs) -> dict[str, Method]:
    def ours(method: str) -> list[Collection[Link]]:
        load_tagger.cache_clear()  # so that each run pays for its own tagging
        encoder = installed_encoder() if method == "best" else None
        return [link_pairs(pairs.sides, pairs.languages, method, encoder)]

    def as_in_pipeline() -> list[Collection[Link]]:
        return [by_line(link_words(source, target), pairs.sides)]

    source, target = map(tagged, pairs.sides, pairs.languages)
    return {
        "fast": partial(ours, "fast"),
        "fast, on words that are tagged already": as_in_pipeline,
        "clues": partial(ours, "clues"),
        "best": partial(ours, "best"),
        "systran-align": partial(peers.by_systran, pairs.sides, pairs.judged),
        "eflomal, 4-letter stems": partial(peers.by_eflomal, pairs.sides, pairs.judged, 4),
    }


def _content_f(pairs: LinkedPairs, predicted: set[Link]) -> float:
    """Over links between two alphabetic words outside each language's 100 commonest."""
    common = [
        {word for word, _ in Counter(map(str.lower, chain(*side))).most_common(FUNCTION_WORDS)}
        for side in pairs.sides
    ]

    def of_content(links: set[Link]) -> set[Link]:
        return {
            link
            for link in links
            for words in [[side[link[0]][link[k]].lower() for k, side in enumerate(pairs.sides, 1)]]
            if all(
                word.isalpha() and word not in own for word, own in zip(words, common, strict=True)
            )
        }

    return link_scores(*map(of_content, (predicted, pairs.sure, pairs.possible))).f1


def report(data: Path) -> None:
    encoder = installed_encoder()
    for name in SETS:
        pairs = linked_pairs(data / "words", name, "test")
        words = sum(map(len, chain(*pairs.sides)))
        print(f"{name}, {words} words")
        # First, since it also loads the kernels and taggers.
        for method in ("fast", "clues", "best"):
            found = set()
            for start in range(0, pairs.judged, PAIRS_PER_PAGE):
                page = [
                    side[start : min(start + PAIRS_PER_PAGE, pairs.judged)] for side in pairs.sides
                ]
                links = link_pairs(
                    page, pairs.languages, method, encoder if method == "best" else None
                )
                found |= {(start + line, i, j) for line, i, j in links}
            rate = error_rate(found, pairs.sure, pairs.possible)
            print(f"  {method}, a page at a time: AER {100 * rate:.1f}")
        for label, run in _methods(pairs).items():
            results, seconds = timed(run)
            judged = [{link for link in links if link[0] < pairs.judged} for links in results]
            rate, best = min(
                (error_rate(links, pairs.sure, pairs.possible), k) for k, links in enumerate(judged)
            )
            content = _content_f(pairs, judged[best])
            print(
                f"  {label}: AER {100 * rate:.1f}, content-word F {100 * content:.1f},",
                f"{seconds:.2f} CPU s, {words / seconds:.0f} words/s",
                flush=True,
            )
