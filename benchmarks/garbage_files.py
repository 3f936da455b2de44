"""The simulated files of Chrzan's experiment, and fresh ones of other shapes."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

import segdash
from benchmarks.common import run_r, shared_folder

DESIGNS = {"i9_n9": "9 / 9", "i6_n12": "6 / 12", "i3_n15": "3 / 15", "i6_n94": "6 / 94"}
"""Informative / masking variables."""
PEER_METHODS = {
    "forest-pam": "forest-pam",
    "forest-cull": "forest-cull",
    "tree-pam": "tree-pam",
    "tree-kmeans": "tree-kmeans",
    "latent-class": "varsellcm-bic",
}
"""Each method's counterpart in peers.csv."""

GENERATE = """
set.seed({seed})
invisible(capture.output(made <- suppressWarnings(genRandomClust(
  numClust = {clusters}, sepVal = {separation}, numNonNoisy = 6, numNoisy = 12, numReplicate = 1,
  rangeN = c(50, 200), outputDatFlag = FALSE, outputLogFlag = FALSE, outputEmpirical = FALSE,
  outputInfo = FALSE))))
cat(made$noisyList[[1]], t(cbind(made$datList[[1]], made$memList[[1]])))
"""


@dataclass(frozen=True)
class Case:
    frame: pd.DataFrame
    truth: np.ndarray
    informative: frozenset[str]

    def survey(self) -> "segdash.Survey":
        return segdash.Survey.from_frame(self.frame)


def peers() -> pd.DataFrame:
    """The R packages' ARI and CPU seconds, indexed by method and file."""
    return pd.read_csv(
        shared_folder() / "garbage-can" / "peers.csv", index_col=["method", "file"]
    ).sort_index()


def stored_case(name: str) -> Case:
    """With the letters of each nominal variable shuffled, so that their order tells nothing."""
    folder, rng = shared_folder() / "garbage-can", np.random.default_rng(list(name.encode()))
    frame = pd.read_csv(folder / "data" / f"{name}.csv.gz")
    truth = frame.pop("truth").to_numpy()
    for column in frame.select_dtypes(exclude="number"):
        frame[column] = _shuffled(pd.factorize(frame[column])[0], rng)
    informative = pd.read_csv(folder / "informative.csv", index_col="file").informative[name]
    return Case(frame, truth, frozenset(informative.split()))


def fresh_case(clusters: int, separation: float, mixed: bool, seed: int) -> Case:
    """6 informative and 12 masking variables. If mixed, half are cut at quantiles into 2 to 6 categories."""
    printed = run_r(GENERATE.format(clusters=clusters, separation=separation, seed=seed), "clusterGeneration")
    if printed is None:
        raise SystemExit("Fresh files need R with the package clusterGeneration.")
    masking, table = printed[:12], np.reshape(printed[12:], (-1, 19))
    rng = np.random.default_rng(seed)
    table = rng.permutation(table)
    frame = pd.DataFrame(table[:, :-1].round(2), columns=[f"v{number:03}" for number in range(1, 19)])
    for at in rng.choice(18, 9 * mixed, replace=False):
        frame.isetitem(at, _shuffled(pd.qcut(table[:, at], int(rng.integers(2, 7)), labels=False), rng))
    informative = frozenset(name for number, name in enumerate(frame, start=1) if number not in masking)
    return Case(frame, table[:, -1].astype(int), informative)


def _shuffled(codes: np.ndarray, rng: np.random.Generator) -> pd.Categorical:
    count = codes.max() + 1
    return pd.Categorical.from_codes(rng.permutation(count)[codes], list("abcdef")[:count])
