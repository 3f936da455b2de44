"""Results of long experiments, kept on disk so that a stopped run goes on where it was."""

import argparse
import re
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

Result = TypeVar("Result", bound=BaseModel)


def add_keep_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--keep", type=Path, metavar="FOLDER", help="save results here, and reuse those found"
    )


def kept(folder: Path | None, name: str, model: type[Result], compute: Callable[[], Result]) -> Result:
    if folder is None:
        return compute()
    path = folder / (re.sub(r"\W+", "-", name) + ".json")
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        path.write_text(compute().model_dump_json())
    return model.model_validate_json(path.read_text())
