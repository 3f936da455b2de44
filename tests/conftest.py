import os
import shutil
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared():
    """The folder of real survey files and reference results."""
    folder = os.environ.get("SEGDASH_SHARED")
    if not folder:
        pytest.skip("SEGDASH_SHARED does not name the folder of real survey files")
    return Path(folder)


@pytest.fixture(scope="session")
def program():
    """Finds a program on PATH. A missing one skips the test, but fails it in CI."""

    def find(*names):
        for name in names:
            if path := shutil.which(name):
                return path
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")

    return find
