"""The features as Python calls, and the libraries that they are compared with."""

from collections.abc import Callable, Iterator
from functools import partial

import pandas as pd
import pyreadstat
from sklearn.cluster import KMeans

import segdash
from benchmarks.everything.workload import EXPORTS, FORMATS, SEGMENTS, Workload, export_title
from segdash.analysis.banner import banner
from segdash.analysis.cards import cards
from segdash.analysis.scoring import check_wave
from segdash.analysis.selection import rank_variables
from segdash.analysis.study import Study
from segdash.analysis.validation.run import validate
from segdash.exports.deliverables import write
from segdash.segments.methods import METHODS
from segdash.segments.recipe import Recipe

Steps = Iterator[tuple[str, Callable[[], object]]]


def steps(load: Workload) -> Steps:
    for extension in FORMATS:
        yield f"Read {extension}", partial(segdash.read_survey, load.file(extension))
    survey = segdash.read_survey(load.file())
    fit = partial(segdash.fit, survey, load.basis, weight=load.weight)
    for method in METHODS:
        yield f"Fit {method}", partial(fit, method)
    selecting = Recipe.of(survey, load.basis, "latent-class", weight=load.weight, select=True)
    yield "Select variables", partial(rank_variables, survey, selecting)
    study = Study(survey, fit())
    yield "Validate", partial(validate, study)
    yield "Describe: cards", lambda: cards(study.view(SEGMENTS))
    yield "Describe: banner", lambda: banner(study.view(SEGMENTS))
    view = study.view(SEGMENTS)
    for kind, extension in EXPORTS:
        yield export_title(kind, extension), partial(write, view, load.folder / f"out{extension}", kind)
    yield "Score", lambda: check_wave(study.solution, segdash.read_survey(load.file())).score(view.frozen())


def peers(load: Workload) -> Steps:
    """The bare library call. The R packages, faiss and StepMix have benchmarks of their own."""
    yield "Read .csv", partial(pd.read_csv, load.file())
    yield "Read .xlsx", partial(pd.read_excel, load.file(".xlsx"), engine="calamine")
    yield "Read .sav", partial(pyreadstat.read_sav, str(load.file(".sav")))
    yield "Read .dta", partial(pyreadstat.read_dta, str(load.file(".dta")))
    yield "Read .parquet", partial(pd.read_parquet, load.file(".parquet"))
    items = pd.read_csv(load.file(), usecols=load.basis).to_numpy("float32")
    yield "Fit bagged-published", lambda: [KMeans(20, n_init=1, init="random").fit(items) for _ in range(50)]
