"""Groups columns into questions by their names and labels."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import takewhile

from segdash.survey.cells import key
from segdash.survey.table import Heading

_BRACKETS = re.compile(r"(.+?)\s*\[(.+)\]\s*", re.S)
_NUMBERED = re.compile(
    r"(.+?)___\w+|(.+?)(?:_-?\d+)(?:_text|_other|_o)?|(.*\d)(?:_?[rc]\d+|_[a-z]{1,2}|[a-z])|(\S+)/[^/\s]+",
    re.I,
)
_PREFIXED = re.compile(r"(\S+)[_.][^_.\s]+|([a-z]+)\d+", re.I)
_MEANINGLESS = re.compile(r"[qvxf]|var|col|column|item|question|frage|is|has|no|nb|num")
_EDGE = " \t\n-–:_./"


@dataclass
class Question:
    headings: list[Heading]
    code: str
    # The layout of the file says that these belong together; a shared prefix only suggests it.
    certain: bool


def find_questions(headings: list[Heading]) -> list[Question]:
    """Groups of two or more. Each column goes to the first rule that finds it a partner."""
    questions: list[Question] = []
    for rule in (_declared, _bracketed, _numbered, _dashed, _word_prefix, _prefixed):
        groups: dict[str, list[Heading]] = defaultdict(list)
        for heading in headings:
            if code := rule(heading):
                groups[key(code)].append(heading)
        certain = rule not in (_word_prefix, _prefixed)
        found = [Question(g, rule(g[0]), certain) for g in groups.values() if len(g) >= (2 if certain else 3)]
        grouped = {heading.name for question in found for heading in question.headings}
        headings = [heading for heading in headings if heading.name not in grouped]
        questions += found
    return questions


def _declared(heading: Heading) -> str:
    return heading.response_set or heading.stem


def _bracketed(heading: Heading) -> str:
    match = _BRACKETS.fullmatch(heading.name)
    return match[1] if match else ""


def _numbered(heading: Heading) -> str:
    match = _NUMBERED.fullmatch(heading.name) if " " not in heading.name else None
    return next(filter(None, match.groups())) if match else ""


def _dashed(heading: Heading) -> str:
    text = heading.label or heading.name
    # An option may hold a dash itself, so the question's end counts before the first dash.
    match = re.match(
        r"(.+?[?.:)]) [-–] .|(.+?) [-–] .|(.+?[?:]) .|(.+?\?)/.", text, re.S
    ) or _BRACKETS.fullmatch(text)
    return next(filter(None, match.groups())) if match else ""


def _word_prefix(heading: Heading) -> str:
    match = re.fullmatch(r"([^\W\d_]+)_\w+", heading.name)
    return match[1] if match and key(match[1]) != "n" and not _MEANINGLESS.fullmatch(key(match[1])) else ""


def _prefixed(heading: Heading) -> str:
    match = _PREFIXED.fullmatch(heading.name)
    code = next(filter(None, match.groups())) if match else ""
    # Qualtrics numbers the separate questions of a block Q2.1, Q2.2…
    block = heading.label and re.fullmatch(r"[Qq]\d+\.\d+", heading.name)
    return "" if block or _MEANINGLESS.fullmatch(key(code)) else code


def stem_and_items(headings: list[Heading], code: str) -> tuple[str, list[str]]:
    """The wording that the columns share, and what is left of each."""
    if all(heading.stem and heading.item for heading in headings):
        return headings[0].stem, [heading.item for heading in headings]
    texts = [" ".join((heading.label or heading.name).split()) for heading in headings]
    if (
        all(matches := [_BRACKETS.fullmatch(text) for text in texts])
        and len({m[1] for m in matches if m}) == 1
    ):
        stem, items = texts[0][: texts[0].index("[")], [match[2].strip() for match in matches if match]
    else:
        stem, items = _shared_wording(texts, code)
    stem = re.sub(
        r"\s*- Selected Choice$",
        "",
        stem.strip(_EDGE if " " not in stem else _EDGE.replace(".", "")),
        flags=re.I,
    ).rstrip("_")
    # "3" or "SQ001" says nothing without its question.
    items = [
        item
        if re.search(r"[^\W\d]{2}|\d\D+\d|\d \w", item) and not re.fullmatch(r"(?i)sq\d+", item)
        else text
        for item, text in zip(items, texts, strict=True)
    ]
    if declared := headings[0].stem:
        # One row of a grid, as in "Q5. [modern] Coke", which the set's own title may leave out.
        row = re.search(r"\[(.+)\]", stem)
        return declared if not row or key(row[1])[:5] in key(declared) else f"{declared}: {row[1]}", items
    return stem if len(stem) >= len(code) else code, items


def _common_start(texts: list[str]) -> str:
    pairs = zip(min(texts), max(texts), strict=False)
    return "".join(first for first, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def _shared_wording(texts: list[str], code: str) -> tuple[str, list[str]]:
    start = _common_start(texts)
    end = _common_start([text[::-1] for text in texts])[::-1]
    # Cut at punctuation, so that "I like hiking" and "I like spas" keep their verb.
    head = re.match(r".*(?: [-–] |[?:\]]\s*-?|\.\s)", start, re.S) or re.match(r".*[-_/.]", start, re.S)
    tail = re.search(r"(?: [-–] |: |\] ).{12,}", end, re.S)
    if tail and len(tail[0]) > (head.end() if head else 0):
        return tail[0].lstrip("] "), [text[: -len(tail[0])].strip(_EDGE + "[") for text in texts]
    if not head:
        return code, texts
    return head[0], [text[head.end() :].strip(" -–") for text in texts]
