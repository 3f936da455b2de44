"""Which variables form the segments, which describe them, and which is the weight."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from segdash.survey.codebook import Role, Variable
from segdash.survey.propose import words
from segdash.survey.propose.words import name_words, plain
from segdash.survey.survey import Survey
from segdash.survey.table import Column, Heading

# Further batteries join the basis only up to this size; one battery is cut only beyond the second.
BASIS_SIZE = 36
BATTERY_SIZE = 80
_SAMPLE_ROWS = 10_000

Block = list[Variable]


def is_metadata(heading: Heading) -> bool:
    tool_field = heading.name.startswith("_") and not heading.name.startswith("_Q")
    return (
        heading.metadata
        or tool_field
        or bool(words.METADATA.fullmatch(name_words(heading.name).replace(" ", "")))
    )


def find_weight(columns: list[Column]) -> str | None:
    names = " ".join(name_words(column.name) for column in columns)
    candidates = []
    for column in columns:
        name, label = name_words(column.name), name_words(column.heading.label)
        if column.heading.value_labels or not (words.WEIGHT.fullmatch(name) or words.WEIGHT.fullmatch(label)):
            continue
        numbers = column.numbers[np.isfinite(column.numbers)]
        positive = np.nan_to_num(column.numbers) > 0
        if column.counts[positive].sum() < len(column.codes) / 2 or words.BODY.search(f"{name} {label}"):
            continue
        whole = (numbers == numbers.round()).all()
        typical = np.average(column.numbers[positive], weights=column.counts[positive])
        # A person's weight, or a rating of how much a product's weight matters.
        body = 40 < typical < 250 and numbers.min() > 25 and (whole or words.BODY.search(names))
        if not body and not (whole and numbers.max() <= 11):
            candidates.append((("final" not in name, len(name)), column.name))
    return min(candidates)[1] if candidates else None


def propose_roles(survey: Survey, weight: str | None) -> dict[str, Role]:
    roles: dict[str, Role] = {}
    coverage: dict[str, float] = {}
    sample = _sampled(survey)
    for variable in survey.variables:
        alone = not variable.battery and not variable.derived
        useless = not variable.analysable or (
            alone and is_metadata(survey.table.columns[variable.column].heading)
        )
        roles[variable.name] = "weight" if variable.name == weight else "ignore" if useless else "background"
        if roles[variable.name] == "background":
            values = sample.values(variable.name)
            values = values[~np.isnan(values)]
            if len(values) and values.min() < values.max():
                coverage[variable.name] = len(values) / len(sample)
            elif sample is survey and not variable.battery:
                roles[variable.name] = "ignore"
    # A question that most were not asked would leave most without a segment.
    enough = 0.6 * max(coverage.values(), default=0)
    usable = [v for v in survey.variables if coverage.get(v.name, -1) >= enough]
    return roles | {variable.name: "basis" for variable in _basis(usable)}


def _sampled(survey: Survey) -> Survey:
    if len(survey) <= 3 * _SAMPLE_ROWS:
        return survey
    rows = np.random.default_rng(0).choice(len(survey), _SAMPLE_ROWS, replace=False)
    return Survey(survey.table.rows(rows), survey.codebook)


def _basis(usable: list[Variable]) -> list[Variable]:
    """The largest section of yes/no items; else of ratings; else whatever is not a demographic."""
    blocks = list(_blocks(usable))
    ticks, ratings, amounts = (
        _best_section(blocks, kinds) for kinds in (("binary",), ("ordinal",), ("metric", "count"))
    )
    if len(ticks) >= 6 or (len(ticks) >= 3 and len(ratings) < 2 * len(ticks)):
        return ticks
    if len(ratings) >= 3:
        return ratings
    if len(amounts) >= 4 and amounts[0].battery:
        return amounts
    rest = [v for v in usable if not _personal(v) and not _barred(v) and len(v.answers) <= 12]
    return (rest if len(rest) >= 2 else usable)[:BASIS_SIZE]


def _blocks(usable: list[Variable]) -> Iterator[Block]:
    """Batteries, and runs of neighbours with the same answers."""
    for (battery, *_), run in groupby(usable, lambda v: (v.battery, v.kind, () if v.battery else v.answers)):
        block = list(run)
        if battery and words.NEVER_BASIS.search(name_words(battery)) and len(battery) < 60:
            continue
        block = [variable for variable in block if not _barred(variable)]
        # "children" amid a list of motives is a motive; at the edge of the list it is a demographic.
        while block and not battery and _personal(block[0]):
            block.pop(0)
        while block and not battery and _personal(block[-1]):
            block.pop()
        if block:
            yield block


def _best_section(blocks: list[Block], kinds: tuple[str, ...]) -> Block:
    sections = []
    for wanted, run in groupby(blocks, lambda block: (block[0].kind in kinds, len(block[0].answers))):
        section = list(run)
        if not wanted[0]:
            continue
        largest = max(map(len, section))
        chosen: Block = []
        for block in sorted(section, key=len, reverse=True):
            if not chosen or (len(block) >= max(largest / 3, 2) and len(chosen) + len(block) <= BASIS_SIZE):
                chosen += block[:BATTERY_SIZE]
        sections.append(chosen)
    return max(sections, key=len, default=[])


def _barred(variable: Variable) -> bool:
    item = plain(variable.item)
    if not variable.battery:
        return bool(words.NEVER_BASIS.search(name_words(f"{variable.name} {variable.label}")))
    leftover = words.OTHER.fullmatch(item) and (len(item.split()) <= 2 or "specify" in item)
    return bool(leftover or words.NONE_OF_THESE.fullmatch(item) or words.is_dont_know(item))


def _personal(variable: Variable) -> bool:
    text = name_words(variable.label)
    return bool(words.DEMOGRAPHIC.search(text)) and (variable.kind != "binary" or len(text.split()) <= 2)
