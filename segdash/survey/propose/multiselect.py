"""Multi-select questions whose choices share one cell."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

import numpy as np

from segdash.survey.cells import key
from segdash.survey.codebook import Variable
from segdash.survey.decode import split_cell
from segdash.survey.propose.scales import natural_order
from segdash.survey.table import Column, unique_name

Cells = list[tuple[list[str], int]]  # the parts of each distinct cell, and how many gave it
_SAMPLE = 3000
_MAX_OPTIONS = 120
_CODE_LIST = re.compile(r"[1-9]\d?(,[1-9]\d?)*")
_NAME_LIST = re.compile(r"[\w-]+( [\w-]+)*")


def find_options(column: Column) -> tuple[str, list[str]] | None:
    """The separator and the options, if the column is a multi-select. Rare write-ins are left out."""
    if not column.is_text or column.heading.value_labels:
        return None
    if len(column.values) <= 30 and all(text.isalnum() for text in column.texts() if text):
        return None
    used = np.flatnonzero(~column.blank)
    used = used[np.argsort(-column.counts[used], kind="stable")[:_SAMPLE]]
    texts, counts = column.texts(used), column.counts[used].tolist()
    numeric = np.isfinite(column.numbers[used]).mean() > 0.9 if len(used) else True
    if numeric and not _lists_codes(texts):
        return None
    for separator in (";", "|", "\n", ",", " "):
        if any(separator in text.strip() for text in texts) and (
            options := _options(texts, counts, separator)
        ):
            return separator, options
    return None


def option_variables(column: Column, separator: str, options: list[str], taken: set[str]) -> list[Variable]:
    question = column.heading.label or column.name
    # Routing past a question leaves more than the odd empty cell.
    empty = len(column.codes) - column.counts[~column.blank].sum()
    all_asked = 0 < empty < len(column.codes) / 100
    return [
        Variable(
            name=unique_name(f"{column.name} - {option or 'Other answers'}", taken),
            label=f"{question} - {option or 'Other answers'}",
            kind="binary",
            battery=question,
            item=option or "Other answers",
            answers=("No", "Yes"),
            column=column.name,
            codes=((), (key(option),)),
            separator=separator,
            none_ticked="no" if all_asked else "missing",
        )
        for option in options
    ]


def _lists_codes(texts: list[str]) -> bool:
    """ "1,3" and "2,4" are choices, not decimals, when the numbers in every cell rise."""
    if not all(_CODE_LIST.fullmatch(text) for text in texts):
        return False
    lists = [list(map(int, text.split(","))) for text in texts if "," in text]
    rising = all(a < b for codes in lists for a, b in pairwise(codes))
    return rising and len(lists) >= 3 and len({codes[-1] for codes in lists}) > 1


def _options(texts: list[str], counts: list[int], separator: str) -> list[str]:
    """An empty option at the end stands for the pooled write-ins."""
    if separator == " " and not all(_NAME_LIST.fullmatch(text) for text in texts):
        return []
    if separator == "," and sum(bool(re.search(r"\d,\d{3}\b", text)) for text in texts) > len(texts) / 2:
        return []
    spelling: dict[str, str] = {}
    cells: Cells = []
    for text, count in zip(texts, counts, strict=True):
        parts = split_cell(text, separator)
        cells.append(([spelling.setdefault(key(part), part) for part in parts], count))
    if separator == ",":
        cells = _rejoined(cells)
    mentions: Counter[str] = Counter()
    for parts, count in cells:
        mentions.update(dict.fromkeys(parts, count))
    answered = sum(counts)
    least = 1 if answered < 20 else max(2, answered / 200)
    options = [part for part, count in mentions.items() if count >= least]
    repeated = sum(count for count in mentions.values() if count > 1) / max(mentions.total(), 1)
    if (
        not 2 <= len(options) <= _MAX_OPTIONS
        or repeated < 0.6
        or sum(map(mentions.__getitem__, options)) < 0.6 * mentions.total()
    ):
        return []
    # An option comes first in one cell and later in another. In "Yes, often" each part keeps its place.
    moving = (
        {parts[0] for parts, _ in cells if parts}
        & {p for parts, _ in cells for p in parts[1:]}
        & set(options)
    )
    combinations = len({frozenset(parts) for parts, _ in cells})
    if separator == " ":
        named = any("_" in option for option in options)
        sure = len(moving) >= 2 and (named or combinations > max(1.3 * len(mentions), 8))
    elif separator == ",":
        sure = len(moving) >= (1 if len(options) <= 4 else 2)
    else:
        sure = bool(moving) or all(t.rstrip().endswith(separator) for t in texts)
    return sorted(options, key=natural_order) + [""] * (len(options) < len(mentions)) if sure else []


def _rejoined(cells: Cells) -> Cells:
    """Puts options with a comma inside together again: their parts never appear without each other."""
    before: dict[str, set[str]] = defaultdict(set)
    after: dict[str, set[str]] = defaultdict(set)
    for parts, _ in cells:
        for first, second in pairwise(["", *parts, ""]):
            after[first].add(second)
            before[second].add(first)
    heads = {
        a for a, nexts in after.items() if a and "" not in nexts and all(before[b] == {a} for b in nexts)
    }
    tails = {
        b for b, lasts in before.items() if b and "" not in lasts and all(after[a] == {b} for a in lasts)
    }
    rejoined = []
    for parts, count in cells:
        joined = parts[:1]
        for first, second in pairwise(parts):
            bracketed = joined[-1].count("(") > joined[-1].count(")") and ")" in "".join(parts)
            if first in heads or second in tails or bracketed:
                joined[-1] += f", {second}"
            else:
                joined.append(second)
        rejoined.append((joined, count))
    return rejoined
