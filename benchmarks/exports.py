"""How long each deliverable takes for the example, and how long scoring a large wave takes."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

import segdash
from benchmarks.common import argument_parser, print_table, seconds
from segdash.analysis.scoring import check_wave
from segdash.analysis.study import Study
from segdash.analysis.validation.run import validate
from segdash.examples.guests import guest_frame, guest_survey
from segdash.exports.deliverables import KINDS, write
from segdash.segments.storage import load_model


def export_rows(folder: Path, quick: bool) -> Iterator[tuple]:
    survey = guest_survey()
    solution = segdash.fit(survey, replicates=10 if quick else None)
    validation = validate(Study(survey, solution), pairs=2, replicates=3)

    def export(kind: str, path: Path) -> None:
        """From a new study, so that no table is ready beforehand."""
        write(Study(survey, solution).view(5), path, kind, validation)

    for name, kind in KINDS.items():
        for extension in kind.extensions:
            path = folder / f"{name}{extension}"
            took = seconds(partial(export, name, path), 1 if quick else 3, warm=not quick)
            yield kind.title, extension, took, path.stat().st_size / 1e6


def scoring_rows(folder: Path, respondents: int, quick: bool) -> Iterator[tuple]:
    """The wave is the example's respondents, drawn with replacement under new IDs."""
    frame, survey = guest_frame(), guest_survey()
    wave = frame.iloc[np.random.default_rng(0).integers(len(frame), size=respondents)]
    wave.assign(id=[f"W{row:07}" for row in range(respondents)]).to_csv(folder / "wave.csv", index=False)
    read = segdash.read_survey(folder / "wave.csv")
    command = [sys.executable, "-m", "segdash", "score", "model", "wave.csv", "--out", "scored.csv"]

    def place() -> None:
        solution, segmentation, _ = load_model(folder / "model")
        check_wave(solution, read).score(segmentation)

    for method in ("bagged", "bagged-published", "kmeans", "latent-class"):
        solution = segdash.fit(survey, method=method, segments=5, replicates=5 if quick else None)
        write(Study(survey, solution).view(5), folder / "model", "model")
        placing = seconds(place, 1)
        whole = seconds(
            partial(subprocess.run, command, cwd=folder, check=True, capture_output=True), 1, False
        )
        yield method, placing, whole


def main() -> None:
    quick = argument_parser(__doc__).parse_args().quick
    respondents = 5000 if quick else 1_000_000
    with tempfile.TemporaryDirectory() as name:
        header = ("Deliverable", "Format", "Seconds", "MB")
        print_table("Deliverables for the simulated example", header, export_rows(Path(name), quick))
        header_of_scoring = ("Method", "Checking and placing, s", "`segdash score`, CSV to CSV, s")
        rows = scoring_rows(Path(name), respondents, quick)
        print_table(f"Scoring {respondents:,} simulated respondents", header_of_scoring, rows)


if __name__ == "__main__":
    main()
