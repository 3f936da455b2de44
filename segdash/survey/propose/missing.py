"""Which of a column's few values are no answers, where the file does not declare that."""

import numpy as np

from segdash.survey.cells import as_number
from segdash.survey.propose.numbers import missing_codes
from segdash.survey.propose.scales import natural_order, scale_places
from segdash.survey.propose.tally import Tally
from segdash.survey.propose.words import is_marked_missing, is_no, is_yes


def set_missing_codes(tally: Tally) -> None:
    """Labelled values are answers, unless their label says otherwise."""
    if any(map(is_marked_missing, tally.missing)):  # an export marks all of a column's codes, or none
        return
    codes = [code for code in tally.counts if as_number(code) is not None]
    if codes and tally.numeric:
        numbers, counts = np.array(codes, float), np.array([tally.counts[code] for code in codes])
        tally.set_missing([code for code in missing_codes(numbers, counts) if code not in tally.labelled])
    elif strays := _strays(tally):
        tally.set_missing(strays)
    elif len(codes) <= 2 and len(tally.counts) > len(codes) + 1:  # a code among answers given as text
        tally.set_missing(
            [c for c in codes if (float(c) < -5 or c in ("99", "999")) and c not in tally.labelled]
        )


def _strays(tally: Tally) -> list[str]:
    """The odd slip among numbers, yes and no, or a scale's words, which must not make them categories."""
    if tally.labelled:
        return []
    for fits in (lambda code: as_number(code) is not None, lambda code: is_yes(code) or is_no(code)):
        strays = [code for code in tally.counts if not fits(code)]
        rare = sum(tally.counts[code] for code in strays) <= tally.counts.total() / 100
        if strays and rare and not scale_places(list(tally.counts)[:25]):
            return strays
    slips = [code for code, count in tally.counts.items() if count <= min(2, tally.counts.total() / 100)]
    points = [code for code in tally.counts if code not in slips]
    if slips and len(points) >= 3 and len(tally.counts) <= 25 and scale_places(points):
        # A rare answer that has a place on the scale is no slip.
        return [code for code in slips if not scale_places([*points, code])]
    return []


def missing_of(tally: Tally) -> tuple[str, ...]:
    return tuple(sorted({*tally.missing, *tally.blanks} - {""}, key=natural_order))
