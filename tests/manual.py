"""The manual's pages, and the samples and commands in them."""

import re
from pathlib import Path

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]

_FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
_IN_A_SENTENCE = re.compile(r"`((?:python3?|pip|pytest|segdash|celery|docker|git) [^`]+|gunicorn)`")


def text_of(page):
    return page.read_text(encoding="utf-8")


def fences(page):
    """The language and the text of each."""
    return _FENCE.findall(text_of(page))


def commands():
    """Those in console fences and in sentences. Where a fence has prompts, its other lines are output."""
    found = []
    for page in PAGES:
        found += _IN_A_SENTENCE.findall(_FENCE.sub("", text_of(page)))
        for language, sample in fences(page):
            if language == "console":
                found += re.findall(r"^\$ (.*)", sample, re.MULTILINE) or sample.splitlines()
    return list(dict.fromkeys(" ".join(command.partition(" #")[0].split()) for command in found))


def command(pattern):
    """The one command that matches."""
    (found,) = (command for command in commands() if re.fullmatch(pattern, command))
    return found
