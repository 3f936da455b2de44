"""A first name for each segment, made from its marker variables."""

import re
import textwrap
from collections import Counter
from dataclasses import replace

import numpy as np

from segdash.analysis.basis_profiles import BasisProfiles, Column
from segdash.segments.branches import Branch, leaves_under

WHOLE_LETTERS = 40
ITEM_LETTERS = 32
# Below this distance from the total, in standard deviations, an item says nothing about a segment.
FAINT_EFFECT = 0.1
# What a segment does makes a better name than what it does not do.
HIGH_PREFERENCE = 1.5
# "Do you ever gamble?" names a segment as "gamble".
_QUESTION = re.compile(r"(?:do|did|have|are|were) you (?:ever )?(.+)\?", re.IGNORECASE)


def name_branches(branches: tuple[Branch, ...], profiles: BasisProfiles) -> tuple[str, ...]:
    """A name depends on its branch, not on the cut, and differs from all that can stand beside it."""
    effects = profiles.effects() * profiles.kept
    strength = np.abs(effects) * np.where(effects > 0, HIGH_PREFERENCE, 1) * (1 + np.abs(profiles.markers))
    ends = [set(leaves_under(branches, branch.id)) for branch in branches]
    items = _short_labels(profiles.columns)
    names: list[str] = []
    for branch in branches:
        rivals = {
            names[other.id]
            for other in branches[: branch.id]
            if (
                other.level == branch.level if branch.parent is None else not ends[other.id] & ends[branch.id]
            )
        }
        effect = effects[branch.id]
        ranked = [
            at for at in np.argsort(-strength[branch.id], kind="stable") if abs(effect[at]) >= FAINT_EFFECT
        ]
        options = [
            _phrase([(profiles.columns[at], items[at], effect[at] > 0) for at in chosen])
            for chosen in (ranked[:2], ranked[:3], ranked[:4])
        ]
        plain = "Everyone" if branch.level == 1 else options[0]
        distinct = (name for name in (plain, *options) if name not in rivals)
        names.append(next(distinct, f"{plain} ({branch.number})"))
    return tuple(names)


def _short_labels(columns: tuple[Column, ...]) -> list[str]:
    """Labels cut at a word, unless that makes two of them the same."""
    short = [
        replace(column, label=_shortened(column.label), context=_shortened(column.context)).title
        for column in columns
    ]
    uses = Counter(short)
    return [cut if uses[cut] == 1 else column.title for cut, column in zip(short, columns, strict=True)]


def _shortened(label: str) -> str:
    words = label if " " in label else _spaced(label)
    words = asked[1] if (asked := _QUESTION.fullmatch(words)) else re.sub(r"(?<=\w{3})\.$", "", words)
    if len(words) <= WHOLE_LETTERS:
        return words
    # Long wording often starts with its topic, as in "Security - keeping the repository safe".
    topic = re.split(r" [-–] |: | \(", words)[0]
    if 4 <= len(topic) <= WHOLE_LETTERS:
        return topic
    cut = textwrap.shorten(words, ITEM_LETTERS, placeholder="…").replace(",…", "…")
    return words[: ITEM_LETTERS - 1] + "…" if cut == "…" else cut


def _spaced(name: str) -> str:
    """A column name such as "give.back" as words. Codes such as "Q5_1" stay as they are."""
    words = name.replace("_", ".").split(".")
    return " ".join(words) if all(word.isalpha() for word in words) else name


def _phrase(traits: list[tuple[Column, str, bool]]) -> str:
    if not traits:
        return "Close to average"
    groups: dict[str, list[str]] = {"": [], "high ": [], "less ": [], "low ": []}
    for column, item, high in traits:
        lead = ("" if high else "less ") if column.is_share else ("high " if high else "low ")
        groups[lead].append(item)
    parts = [" & ".join(groups.pop("")), *(lead + item for lead, items in groups.items() for item in items)]
    name = ", ".join(filter(None, parts))
    return name[0].upper() + name[1:]
