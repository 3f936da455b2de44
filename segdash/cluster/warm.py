"""Compile the kernels ahead of the first real fit."""

import numpy as np

from segdash.cluster.answers import Answers
from segdash.cluster.bagged.fit import fit_bagged, fit_published
from segdash.cluster.forests.fit import fit_forest_cull, fit_forest_pam, fit_tree_kmeans, fit_tree_pam
from segdash.cluster.options import Options
from segdash.cluster.plain import fit_kmeans
from segdash.progress import silent

METHODS = (
    fit_bagged,
    fit_published,
    fit_kmeans,
    fit_forest_pam,
    fit_forest_cull,
    fit_tree_pam,
    fit_tree_kmeans,
)


def compile_kernels() -> None:
    """Tiny fits through every kernel, the default method's first. What is on disk is only loaded."""
    random = np.random.default_rng(0)
    values = (random.random((80, 4)) < random.choice((0.1, 0.9), (80, 1))).astype(float)
    answers = Answers(values, ("binary",) * 4, ((0.0, 1.0),) * 4, np.ones(len(values)))
    for fit in METHODS:
        fit(answers, Options((2,), replicates=4, centres=4, refit=True), silent)
