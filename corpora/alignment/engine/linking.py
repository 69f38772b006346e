"""Word alignment by any of the three methods."""

from collections.abc import Callable

from corpora.alignment import bundled
from corpora.alignment.engine import link_decoder, words
from corpora.alignment.engine.arrays import Singles
from corpora.alignment.engine.cells import Lexicon, Links, TextToLink, no_links, number_cells
from corpora.alignment.engine.clues import link_by_clues
from corpora.alignment.engine.link_decoder import VectorSource
from corpora.alignment.engine.network import Network


def link_words(
    source: TextToLink,
    target: TextToLink,
    *,
    method: str = "fast",
    lexicon: Lexicon | None = None,
    vectors: tuple[VectorSource, VectorSource] | None = None,
    decoder: Network | None = None,
    report: Callable[[float], None] = lambda _: None,
) -> Links:
    """`best` needs `vectors`. The lexicon is evidence from other texts, or from people."""
    cells = number_cells(source, target, lexicon)
    if not cells.starts[-1]:
        return no_links()
    if method == "clues":
        return link_by_clues(cells)
    if method == "fast":
        return words.train(cells, report)[1]
    if method != "best" or vectors is None:
        raise ValueError("The method is clues, fast, or best with vectors.")
    model, _ = words.train(cells, lambda done: report(done / 20))

    def source_vectors(start: int, end: int) -> Singles:
        report(0.05 + 0.95 * start / len(cells.source.words))
        return vectors[0](start, end)

    found = link_decoder.candidates(
        cells, model, (source, target), (source_vectors, vectors[1]), range(len(source.beads))
    )
    return link_decoder.decode(decoder or bundled.load_link_decoder(), found)
