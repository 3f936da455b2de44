"""The features as whole commands: each starts Python and reads the file, and an export also fits."""

import subprocess
import sys
from functools import partial

from benchmarks.everything.in_python import Steps
from benchmarks.everything.workload import EXPORTS, FORMATS, SEGMENTS, Workload, export_title
from segdash.segments.methods import METHODS


def segdash(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", "segdash", *map(str, arguments)], check=True, capture_output=True)


def steps(load: Workload) -> Steps:
    yield "Start", partial(segdash, "--help")
    for extension in FORMATS:
        yield f"Read {extension}", partial(segdash, "inspect", load.file(extension), "--json")
    weight = ["--weight", load.weight] if load.weight else []
    fit = partial(segdash, "fit", load.file(), "--basis", *load.basis, *weight)
    labels = ["--kind", "ids", "--out", load.folder / "out.csv"]
    for method in METHODS:
        yield f"Fit {method}", partial(fit, "--method", method, *labels)
    yield "Select variables", partial(fit, "--method", "latent-class", "--select", *labels)
    cut = partial(fit, "--segments", SEGMENTS)
    yield "Validate", partial(cut, "--out", load.folder / "out.html")
    for kind, extension in EXPORTS:
        out = ["--kind", kind, "--out", load.folder / f"out{extension}", "--no-validation"]
        yield export_title(kind, extension), partial(cut, *out)
    cut(*labels, "--save", load.folder / "model")
    yield "Score", partial(segdash, "score", load.folder / "model", load.file(), *labels)
