"""The manual's samples run, and its links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from segdash.examples.guests import guest_frame
from tests.manual import PAGES, fences, text_of


def samples(page):
    return [(language, sample) for language, sample in fences(page) if language in ("python", "sh")]


def test_no_fence_escapes_the_tests():
    """Console fences and the two of the deployment are in test_docs_commands.py. The last is a diagram."""
    others = [
        (page.name, language)
        for page in PAGES
        for language, _ in fences(page)
        if language not in ("python", "sh", "console")
    ]
    assert sorted(others, reverse=True) == [
        ("deployment.md", "nginx"),
        ("deployment.md", "ini"),
        ("architecture.md", "text"),
    ]


@pytest.mark.parametrize("page", list(filter(samples, PAGES)), ids=lambda page: page.name)
def test_samples_run_in_order(page, tmp_path, monkeypatch, program):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("SEGDASH_DATA_DIR", str(tmp_path / "data"))
    guest_frame().to_csv("guests.csv", index=False)
    names = {}
    for language, sample in samples(page):
        if language == "python":
            exec(sample, names)
        else:
            subprocess.run([program("sh"), "-ec", sample], check=True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text_of(page)):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(linked), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings]
