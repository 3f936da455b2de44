"""What a deliverable is made from."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from segdash.progress import Progress, silent

if TYPE_CHECKING:
    from segdash.analysis.study import View
    from segdash.analysis.typing_tool.search import Typing
    from segdash.analysis.validation.report import Validation


@dataclass(frozen=True)
class Brief:
    view: "View"
    title: str = "Market segmentation"
    simulated: bool = False
    validation: "Validation | None" = None
    template: Path | str | None = None
    """The agency's .pptx or .potx."""
    typing: "Typing | None" = None
    """Without one, the typing tool is searched with no question forced or barred."""
    questions: int | None = None
    """The length of the typing tool. Without one, the suggested length."""
    progress: Progress = silent
