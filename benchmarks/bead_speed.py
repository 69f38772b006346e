"""Sentence alignment's time and memory on Gautier, and on ten times Gautier."""

import resource
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from benchmarks.running import measure, megabytes, timed
from corpora.alignment.bundled import PROFILES, load_bead_model
from corpora.alignment.engine.bitext import Bitext, untagged
from corpora.alignment.engine.sentences import align_sentences
from scripts.data import installed_encoder
from scripts.serving import CARMEL


def _alone(files: list[Path], profile: str, copies: int) -> str:
    """From sentences to beads, in a new process whose kernels and encoder are loaded."""
    vectors = installed_encoder().word_vectors if profile == "best" else None
    model = load_bead_model(profile)
    texts = [path.read_text("utf-8").splitlines() * copies for path in files]

    def align(length: int | None = None) -> float:
        source, target = ([*map(untagged, text[:length])] for text in texts)
        return float(
            align_sentences(Bitext(source, target, word_vectors=vectors), model).paired().mean()
        )

    align(30)
    paired, seconds = timed(align)
    peak = megabytes(resource.getrusage(resource.RUSAGE_SELF))
    return f"{seconds:.2f} CPU s, {peak:.0f} MB; {paired:.0%} of beads paired"


def report(data: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, language) for language in ("fr", "en")]
        for path in files:
            measure(
                CARMEL,
                "read",
                data / f"books/gautier_espagne/{path.name}.txt",
                "--language",
                path.name,
                output=path,
            )
        for profile in PROFILES:
            command = (
                CARMEL,
                "align_sentences",
                *files,
                "--languages",
                "fr",
                "en",
                "--lines",
                "--profile",
                profile,
            )
            measure(*command)  # compiles the kernels
            print(f"{profile}, the whole command:", measure(*command))
            for copies in (1, 10):
                with ProcessPoolExecutor(1, get_context("spawn")) as process:
                    print(
                        f"{profile}, {copies} x Gautier:",
                        process.submit(_alone, files, profile, copies).result(),
                    )
