"""How many replicates of what size: by the shape of the data, never by the clock."""

from dataclasses import dataclass

import numpy as np

from segdash.cluster.options import Options
from segdash.cluster.space import Points
from segdash.errors import InputError

PUBLISHED_REPLICATES = 50
LARGEST_SAMPLE = 20_000
# Replicates by cells: the distinct patterns that a sample can hold × their features. Small surveys get most,
# since they cost least and their trees hang on the closest calls.
CELLS = (50_000, 100_000, 1_000_000, 5_000_000)
REPLICATES = (2000, 1000, 1000, 200)
REFIT_REPLICATES = (250, 200, 80, 40)
FULL_EFFORT_WIDTH = 20 * 100
"""Centres × features of one replicate, beyond which replicates are cut in proportion."""
MOST_CENTRES, MOST_MERGED_CENTRES = 500_000, 10_000


@dataclass(frozen=True)
class Effort:
    replicates: int
    draws: int
    """The size of each bootstrap sample."""
    sampled: float
    """That size, as a share of the respondents."""


def default_effort(points: Points, options: Options) -> Effort:
    respondents = int(np.count_nonzero(points.pattern_of >= 0))
    draws = min(respondents, max(LARGEST_SAMPLE, 100 * options.centres))
    cells = min(draws, len(points)) * points.features.shape[1]
    rule = REFIT_REPLICATES if options.quick else REPLICATES
    # A wide basis makes the centres themselves costly, in the tree and on disk.
    room = rule[0] * FULL_EFFORT_WIDTH / (options.centres * points.features.shape[1])
    replicates = round(min(np.interp(np.log(cells), np.log(CELLS), rule), max(room, rule[-1])) / 10) * 10
    return Effort(
        _checked(options.replicates or replicates, options, MOST_CENTRES), draws, draws / respondents
    )


def published_effort(points: Points, options: Options) -> Effort:
    replicates = _checked(options.replicates or PUBLISHED_REPLICATES, options, MOST_MERGED_CENTRES)
    return Effort(replicates, int(np.count_nonzero(points.pattern_of >= 0)), 1.0)


def _checked(replicates: int, options: Options, most: int) -> int:
    if replicates * options.centres > most:
        raise InputError(
            f"{replicates:,} replicates of {options.centres:,} centres make {replicates * options.centres:,} "
            f"centres, and this method's tree takes at most {most:,}. Use fewer replicates or centres."
        )
    return replicates
