"""Sentence boundaries: a gold file's lines are joined by spaces, and split again."""

from collections import defaultdict
from itertools import accumulate
from pathlib import Path

from corpora.alignment.engine.scores import Scores
from corpora.language.folding import one_line
from corpora.language.sentences import sentence_spans
from scripts.data import DEVELOPMENT_BOOKS


def report(data: Path) -> None:
    groups = defaultdict(list)
    for path in sorted(data.glob("sentences/transread/*_*.??")):
        groups["TransRead"].append(path)
        groups[f"TransRead {path.suffix[1:]}"].append(path)
        if not path.name.startswith(DEVELOPMENT_BOOKS):
            groups["TransRead, the nine other books"].append(path)
    groups["Manzoni"] = list(data.glob("sentences/splitting/*.it"))
    for name, paths in groups.items():
        right = predicted = expected = 0
        for path in paths:
            lines = [*filter(None, map(one_line, path.read_text("utf-8").splitlines()))]
            gold = set(accumulate(len(line) + 1 for line in lines[:-1]))
            found = {start for start, _ in sentence_spans(" ".join(lines), path.suffix[1:])[1:]}
            right, predicted, expected = (
                right + len(gold & found),
                predicted + len(found),
                expected + len(gold),
            )
        scores = Scores(right / predicted, right / expected)
        print(f"{name}: F1 {scores.f1:.3f} (P {scores.precision:.3f}, R {scores.recall:.3f})")
