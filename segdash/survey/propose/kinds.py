"""The kind of a variable, its answers and their order."""

import re
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from segdash.survey.cells import as_number, numbers_among
from segdash.survey.codebook import Kind
from segdash.survey.propose.families import is_write_in, says_yes_or_no, unticked_codes
from segdash.survey.propose.missing import missing_of
from segdash.survey.propose.numbers import missing_codes, numeric_kind
from segdash.survey.propose.scales import direction, natural_order, scale_places
from segdash.survey.propose.tally import Tally, declared_missing
from segdash.survey.propose.words import (
    IDENTIFIER,
    UNORDERED,
    is_dont_know,
    is_marked_missing,
    is_no,
    is_unticked,
    is_yes,
    name_words,
)
from segdash.survey.table import Column, Heading

Fields = dict[str, Any]  # of a Variable
_DATE = re.compile(
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d{4}|\d\d)|\d\d?[ -][a-z]{3,9}\.?[ -]\d{2,4}"
    r"|[a-z]{3,9}\.? \d\d?,? \d{4})([ t,]+\d\d?[:.]\d\d.*)?|\d\d?:\d\d:\d\d",
    re.I,
)


def heading_words(heading: Heading) -> str:
    return name_words(heading.label or heading.name)


def unanalysable_kind(column: Column) -> Kind | None:
    """Ids and dates."""
    heading = column.heading
    if pa.types.is_timestamp(column.values.type):
        return "date"
    used = np.flatnonzero(~column.blank)
    if heading.value_labels or not len(used):
        return None
    answered = int(column.counts[used].sum())
    sample = [text.strip() for text in column.texts(used[:50])]
    if column.is_text and sum(bool(_DATE.fullmatch(text)) for text in sample) >= 0.9 * len(sample):
        return "date"
    numbers = column.numbers[used]
    if (
        re.search(r"date\b|datum|stamp|stempel", name_words(heading.name))
        and (abs(numbers - 45_000) < 15_000).all()
    ):
        return "date"  # as a spreadsheet counts days
    if len(used) <= min(60, answered / 3):
        return None
    whole = bool((numbers == numbers.round()).all())
    if not whole and np.isfinite(numbers).all():
        return None
    named = any(IDENTIFIER.fullmatch(name_words(text)) for text in (heading.name, heading.label))
    if named and (len(used) > 2 or len(used) == answered):
        return "id"
    unique = len(used) >= 0.95 * answered and answered >= 10
    if whole:
        padded = (
            column.is_text
            and len(used) > 60
            and pc.match_substring_regex(column.values, r"^0\d+$").true_count
        )
        counting = len(used) == len(column.codes) >= 20 and bool((np.diff(numbers) == 1).all())
        return "id" if padded or counting or (unique and numbers.min() >= 1e8) else None
    coded = all(" " not in text and re.search(r"\d", text) for text in sample)
    return "id" if unique and coded and np.isnan(numbers).mean() > 0.5 else None


def quantity(column: Column) -> Fields | None:
    """A column with too many values to list, if it is numbers. The odd word among them is missing."""
    numeric = np.isfinite(column.numbers)
    words = np.flatnonzero(~numeric & ~column.blank)
    if len(words) > max(10, len(numeric) // 20) or not numeric.any():
        return None
    keys = column.value_keys(words)
    texts = zip(keys, column.counts[words], strict=True)
    if sum(count for code, count in texts if not is_dont_know(code)) > 0.1 * column.counts[numeric].sum():
        return None
    numbers, counts = column.numbers[numeric], column.counts[numeric]
    labels = column.heading.value_labels
    missing = declared_missing(column) + [code for code, label in labels.items() if is_dont_know(label)]
    missing += filter(is_marked_missing, keys)
    valid = ~np.isin(numbers, numbers_among(missing))
    missing += missing_codes(numbers[valid], counts[valid]) if valid.any() else []
    valid = ~np.isin(numbers, numbers_among(missing))
    kind = numeric_kind(numbers[valid], counts[valid], heading_words(column.heading), shared=False)
    return {"kind": "count" if kind == "count" else "metric", "missing": tuple(dict.fromkeys(missing))}


def tick_box(tally: Tally, code: str) -> Fields:
    """Where the export marks "seen but not ticked" with 0 or -99, a blank means "not asked"."""
    unticked = unticked_codes(tally)
    not_asked = ("n/a",) if "n/a" in tally.blanks and len(tally.blanks) > 1 else ()
    blanks = () if unticked else tuple(blank for blank in tally.blanks if blank and blank not in not_asked)
    return {
        "kind": "binary",
        "answers": ("No", "Yes"),
        "codes": (unticked + blanks, (code,) if code else ()),
        "missing": not_asked + tuple(other for other in tally.missing if other not in (code, *unticked)),
        "tick": not unticked,
    }


def describe(tally: Tally, heading: Heading, shared: bool) -> Fields:
    """For one column, or for a family of them if `shared`."""
    codes = list(dict.fromkeys([*tally.labelled, *tally.counts]))
    fields: Fields = {"missing": missing_of(tally)}
    if not codes:
        return {"kind": "text"}
    if binary := _yes_no(tally, heading, codes, shared):
        return fields | binary
    if heading.typed:
        return fields | categories(tally, "ordinal" if heading.measure == "ordinal" else "nominal", codes)
    if tally.numeric and all(as_number(code) is not None for code in codes):
        return fields | _numbers(tally, heading, sorted(codes, key=float), shared)
    if tally.labelled:
        return fields | categories(tally, "ordinal" if heading.measure == "ordinal" else "nominal", codes)
    order, scores = text_order(tally, codes)
    if scores is not None and len(codes) > 2:
        return fields | categories(tally, "ordinal", order) | {"scores": scores}
    answered = tally.counts.total()
    once = sum(count == 1 for count in tally.counts.values())
    prose = np.mean([len(code) for code in codes]) > 25 or is_write_in(heading)
    if (prose and once > answered / 3) or len(codes) > max(12, min(answered / 3, 60), answered / 20):
        return {"kind": "text"}
    if len(codes) > 2:
        # Among categories that have no order nothing is averaged, so "Don't know" is one more of them.
        declared = (*heading.missing, *filter(is_marked_missing, tally.missing))
        unsure = sorted(code for code in tally.missing if is_dont_know(code) and code not in declared)
        order, fields["missing"] = order + unsure, tuple(c for c in fields["missing"] if c not in unsure)
    return fields | categories(tally, "nominal", order)


def text_order(tally: Tally, codes: list[str]) -> tuple[list[str], tuple[float, ...] | None]:
    """The answers in order. For a scale also its scores, which are empty unless the answers state them."""
    scale = scale_places([tally.shown[code] for code in codes]) if 2 <= len(codes) <= 25 else None
    if scale is None:
        return sorted(codes, key=natural_order), None
    places, stated = scale
    order = [code for _, code in sorted(zip(places, codes, strict=True))]
    return order, tuple(sorted(places)) if stated else ()


def categories(tally: Tally, kind: Kind, order: list[str]) -> Fields:
    answers = [tally.shown.get(code, code) for code in order]
    # Two codes may share a label and are still two answers.
    answers = [f"{a} ({code})" if answers.count(a) > 1 else a for a, code in zip(answers, order, strict=True)]
    numbers = [as_number(code) for code in order]
    rising = None not in numbers and numbers == sorted(numbers, key=lambda number: number or 0)
    scores = tuple(numbers) if kind == "ordinal" and rising else ()
    return {
        "kind": kind,
        "answers": tuple(answers),
        "scores": scores,
        "codes": tuple((code,) for code in order),
    }


def _yes_no(tally: Tally, heading: Heading, codes: list[str], shared: bool) -> Fields | None:
    shown = {code: tally.shown.get(code, code) for code in codes}
    unlabelled = all(as_number(text) is not None for text in shown.values())
    # Alone, N and S are more likely north and south than no and sí.
    if (heading.typed and not says_yes_or_no(tally)) or (not shared and set(codes) == {"n", "s"}):
        return None
    words, guessed = heading_words(heading), False
    if heading.counted is not None and len(codes) <= 2:
        yes = [heading.counted]
    elif says_yes_or_no(tally):
        yes = [code for code in codes if is_yes(shown[code])]
    elif len(codes) == 2 and _opposed(*shown.values()):
        yes = [code for code in codes if not is_no(shown[code])]
    elif (
        all(code in ("0", "1") or is_yes(code) or (is_no(code) and code != "f") for code in codes)
        and not tally.labelled
    ):
        yes = [code for code in codes if code == "1" or is_yes(code)]
        if not yes and set(codes) != {"0"}:
            return None
        yes = yes or ["1"]
    elif set(codes) == {"0", "1"} and as_number(shown["0"]) is not None:
        yes = ["1"]
    elif unlabelled and set(codes) in ({"1", "2"}, {"1", "-1"}):
        if not shared and UNORDERED.search(words) and len(words.split()) <= 4:
            return None
        yes, guessed = ["1"], "2" in codes
    else:
        return None
    no = [code for code in codes if code not in yes] or (["0"] if yes == ["1"] else [])
    return {"kind": "binary", "answers": ("No", "Yes"), "codes": (tuple(no), tuple(yes)), "guessed": guessed}


def _opposed(*pair: str) -> bool:
    """ "Not selected" beside an option's text, or "No" beside "Yes, twice"."""
    no, other = sorted(pair, key=is_no, reverse=True)
    return (
        is_no(no)
        and not is_no(other)
        and (is_unticked(no) or (len(other) > 1 and is_yes(other.split(",")[0])))
    )


def _numbers(tally: Tally, heading: Heading, codes: list[str], shared: bool) -> Fields:
    numbers, counts = np.array(codes, float), np.array([tally.counts[code] or 1e-9 for code in codes])
    unlabelled = [code for code in codes if code not in tally.labelled]
    if tally.labelled and len(unlabelled) <= len(tally.labelled) / 2 and len(codes) - len(unlabelled) != 2:
        worded = not heading.reviewed and direction([tally.shown.get(code, code) for code in codes])
        scale = heading.measure == "ordinal" or worded
        return categories(tally, "ordinal" if scale and len(codes) > 2 else "nominal", codes)
    if tally.labelled and not unlabelled:
        return categories(tally, "nominal", codes)
    if any(re.fullmatch(r"0\d+", tally.shown.get(code, "")) for code in codes):
        return categories(tally, "nominal", codes)
    kind = numeric_kind(numbers, counts, heading_words(heading), shared)
    if heading.reviewed and heading.measure:
        kind = heading.measure if heading.measure != "scale" else "count" if kind == "count" else "metric"
    return categories(tally, kind, codes) if kind in ("nominal", "ordinal") else {"kind": kind}
