"""Finds the columns that share one set of answers, so that they are read alike.

An item that nobody agreed with is still a yes/no item, and a rating that nobody gave a 5 still has one.
"""

from collections.abc import Sequence

import numpy as np

from segdash.survey.cells import as_number, key
from segdash.survey.propose.numbers import missing_codes
from segdash.survey.propose.tally import Tally
from segdash.survey.propose.words import LETTERS, WRITE_IN, is_no, is_unticked, is_yes, name_words, plain
from segdash.survey.table import Heading


def unticked_codes(tally: Tally) -> tuple[str, ...]:
    """With which an export marks an option as seen but not ticked."""
    codes = dict.fromkeys((*tally.counts, *tally.missing, *tally.labelled))
    shown = {code: tally.shown.get(code, code) for code in codes}
    return tuple(code for code, text in shown.items() if text in ("0", "-99") or is_unticked(text))


def tick_code(heading: Heading, tally: Tally) -> str | None:
    """The one value of a column that could be a tick box ("" if nobody ticked it), or None."""
    unticked = unticked_codes(tally)
    given = dict.fromkeys((*tally.counts, *tally.missing, *tally.labelled))
    codes = [code for code in given if code not in unticked and code not in heading.missing]
    if not codes:
        return None if "0" in tally.counts else ""
    code, shown = codes[0], tally.shown.get(codes[0], codes[0])
    if len(codes) > 1 or is_no(shown) or (shown == "1" and "0" in tally.counts):
        return None
    wrote_in = is_write_in(heading) and not self_named(heading, tally, code) and code != "1"
    return None if wrote_in and tally.counts[code] == 1 and not is_yes(code) else code


def is_write_in(heading: Heading) -> bool:
    """ "Other (please specify)", Q5_TEXT, A1[other]."""
    return any(
        WRITE_IN.search(" ".join(name_words(text).split()[-3:])) for text in (heading.name, heading.label)
    )


def self_named(heading: Heading, tally: Tally, code: str) -> bool:
    """Whether a tick holds the text of its own option."""
    shown = key(tally.shown.get(code, code))
    return as_number(shown) is None and any(shown in key(text) for text in (heading.name, heading.label))


def says_yes_or_no(tally: Tally) -> bool:
    shown = [tally.shown.get(code, code) for code in (*tally.counts, *tally.labelled)]
    return all(is_yes(text) or is_no(text) for text in shown) and not set(map(plain, shown)) <= LETTERS - {
        "t"
    }


def alike(first: Tally, second: Tally, certain: bool) -> bool:
    """`certain`: the columns belong to one question, so a few shared answers are enough."""
    if first.labelled or second.labelled:
        return [(c, first.shown.get(c)) for c in first.labelled] == [
            (c, second.shown.get(c)) for c in second.labelled
        ]
    ours, theirs = set(first.counts), set(second.counts)
    if not ours or not theirs:
        return certain
    if ours == theirs:
        return True
    if first.numeric != second.numeric:
        return certain and len(ours & theirs) >= 2
    if not first.numeric:
        if says_yes_or_no(first) or says_yes_or_no(second):
            return (says_yes_or_no(first) and says_yes_or_no(second)) or (certain and bool(ours & theirs))
        return len(ours & theirs) >= (
            min(len(ours), len(theirs)) / 2 if certain else 0.6 * len(ours | theirs)
        )
    few, many = sorted((_without_codes(first), _without_codes(second)), key=len)
    if len(few | many) <= 2:
        return True
    if len(few) <= 2:
        # Two values among few respondents may be part of a longer scale; among many they are not.
        return certain and min(first.counts.total(), second.counts.total()) < 30
    if certain:
        return max(few | many) <= 11 or len(few & many) >= len(few) / 2
    return few <= many and len(many) - len(few) <= 1


def _without_codes(tally: Tally) -> set[float]:
    numbers = np.array(list(tally.counts), float)
    return set(numbers) - set(map(float, missing_codes(numbers, np.array(list(tally.counts.values())))))


def split_families(members: Sequence[str], tallies: dict[str, Tally], certain: bool) -> list[list[str]]:
    """Where the grouping is not certain, only neighbours form a family."""
    families: list[list[str]] = []
    for name in members:
        for family in families[-8:] if certain else families[-1:]:
            if alike(tallies[family[0]], tallies[name], certain):
                family.append(name)
                # The fullest member speaks for the family.
                if len(tallies[name].counts) > len(tallies[family[0]].counts):
                    family[0], family[-1] = name, family[0]
                break
        else:
            families.append([name])
    position = {name: index for index, name in enumerate(members)}
    return [sorted(family, key=position.__getitem__) for family in families]
