"""The basis profile of a segmentation, and what splitting one of its segments would bring."""

from dataclasses import dataclass

import numpy as np

from segdash.analysis.basis_profiles import BasisProfiles, Column
from segdash.analysis.study import Study, View

PREVIEW_ITEMS = 5
MOST_SHOWN = 80


def profile(view: View) -> BasisProfiles:
    """One row per segment, in the order shown."""
    return view.study.profiles.take(view.branches)


def shown_columns(profiles: BasisProfiles) -> list[int]:
    """The columns worth a chart: not those set aside as masking, and of very many the strongest."""
    kept = (profiles.kept.sum(axis=0) > 0) | ~profiles.kept.any()
    strongest = np.argsort(-np.abs(profiles.effects()).max(axis=0), kind="stable")
    return sorted(strongest[kept[strongest]][:MOST_SHOWN].tolist())


def shown_by_stem(profiles: BasisProfiles) -> list[tuple[str, list[int]]]:
    """The shown columns under their questions' stems. Single questions come first, without one."""
    groups: dict[str, list[int]] = {"": []}
    for at in shown_columns(profiles):
        groups.setdefault(profiles.columns[at].variable.battery or "", []).append(at)
    return [(stem, columns) for stem, columns in groups.items() if columns]


@dataclass(frozen=True)
class SplitPreview:
    branches: tuple[int, ...]
    respondents: tuple[int, ...]
    shares: tuple[float, ...]
    differences: tuple[tuple[Column, float, float], ...]
    """The columns on which the two parts differ most, with each part's mean."""


def preview_split(study: Study, branch: int) -> SplitPreview | None:
    children = list(study.solution.branches[branch].children)
    if not children:
        return None
    parts = study.profiles.take(children)
    gaps = np.abs(np.subtract(*parts.effects())) * np.isfinite(parts.means).all(axis=0)
    widest = [at for at in np.argsort(-gaps, kind="stable")[:PREVIEW_ITEMS] if gaps[at] > 0]
    return SplitPreview(
        tuple(children),
        tuple(study.respondents[children].tolist()),
        tuple(study.shares[children].tolist()),
        tuple((parts.columns[at], float(parts.means[0, at]), float(parts.means[1, at])) for at in widest),
    )


def split_gains(study: Study) -> dict[int, float]:
    """For each level from 2, the further share of the basis's variance that it explains.

    Yes/no items alone count as they are; in a mix every variable counts the same, as in the fit.
    """
    profiles, solution = study.profiles, study.solution
    variance = np.nan_to_num(profiles.deviation**2)
    scale = np.ones(len(variance))
    if any(column.variable.kind != "binary" for column in profiles.columns):
        _, owners = np.unique([column.variable.name for column in profiles.columns], return_inverse=True)
        totals = np.bincount(owners, variance)[owners]
        scale = np.divide(1, totals, out=np.zeros_like(totals), where=totals > 0)
    between = study.shares * (np.nan_to_num(profiles.means - profiles.total) ** 2 @ scale)
    explained = {1: 0.0} | {
        k: between[list(solution.cut(k))].sum() / (variance @ scale) for k in solution.levels
    }
    return {k: float(explained[k] - explained[k - 1]) for k in explained if k - 1 in explained}
