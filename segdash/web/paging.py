"""A table of very many questions is shown a part at a time, so that it still follows the cut."""

from dataclasses import dataclass

from segdash.web.address import Address
from segdash.web.components import fragment

PAGE_QUESTIONS = 400


@dataclass(frozen=True)
class Paging:
    part: slice
    controls: str
    """HTML, and empty where all the questions fit on one page."""


def paging(address: Address, questions: int) -> Paging:
    start = address.number("from") or 0
    start = start if start < questions else 0
    part = slice(start, min(start + PAGE_QUESTIONS, questions))
    if questions <= PAGE_QUESTIONS:
        return Paging(part, "")
    return Paging(part, fragment("paging.html", part=part, questions=questions, step=PAGE_QUESTIONS))
