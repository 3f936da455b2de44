"""Compile the kernels ahead of the first real fit."""

import numpy as np

from segdash.cluster.answers import Answers
from segdash.cluster.bagged.fit import fit_bagged, fit_published
from segdash.cluster.options import Options
from segdash.cluster.plain import fit_kmeans


def compile_kernels() -> None:
    """Tiny fits through every kernel, the default method's first. What is on disk is only loaded."""
    values = np.random.default_rng(0).integers(2, size=(40, 4)).astype(float)
    answers = Answers(values, ("binary",) * 4, ((0.0, 1.0),) * 4, np.ones(len(values)))
    fit_bagged(answers, Options((2,), replicates=2, centres=4))
    fit_published(answers, Options((2,), replicates=2, centres=4))
    fit_kmeans(answers, Options((2,), replicates=1, refit=True))
