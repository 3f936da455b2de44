"""From an address to the run and the segmentation that it shows."""

from contextlib import suppress
from dataclasses import dataclass

from segdash.analysis.study import View
from segdash.analysis.validation import report
from segdash.errors import InputError
from segdash.projects.run import Run
from segdash.segments import workshop
from segdash.segments.segmentation import read_cut
from segdash.segments.solution import Solution
from segdash.web.access import Right, open_run, right_to
from segdash.web.address import Address
from segdash.web.components import fragment


@dataclass(frozen=True)
class Scene:
    """All that a page about one segmentation draws on."""

    address: Address
    run: Run
    workshop: workshop.Workshop
    validation: report.Validation | None
    view: View

    @property
    def can_edit(self) -> bool:
        return holds(self.address, Right.EDIT)

    @property
    def focus(self) -> int | None:
        """The highlighted segment's branch, while it is one of the cut."""
        branch = self.address.number("focus")
        return branch if branch in self.view.branches else None


def holds(address: Address, right: Right) -> bool:
    return right_to(address.project, address.run) >= right


def open_scene(address: Address, right: Right = Right.VIEW) -> Scene:
    run = open_run(address.project, address.run, right)
    study = run.study()
    edits = run.documents.read(workshop.DOCUMENT, workshop.Workshop) or workshop.Workshop()
    validation = run.documents.read(report.DOCUMENT, report.Validation)
    segmentation = edits.segmentation(_cut(study.solution, address, edits))
    return Scene(
        address,
        run,
        edits,
        validation,
        study.view(segmentation, validation.stability if validation else None),
    )


def open_view(address: Address, right: Right = Right.VIEW) -> View:
    return open_scene(address, right).view


def _cut(solution: Solution, address: Address, edits: workshop.Workshop) -> tuple[int, ...]:
    # A cut carried over from another run may not exist in this one.
    with suppress(InputError):
        return read_cut(solution, address.cut)
    return edits.opening_cut or solution.cut(solution.first_level)


def cut_bar(view: View) -> str:
    """A small control for the number of segments, for pages without the tree."""
    count, levels = len(view.segments), view.study.solution.levels
    fewer = max((k for k in levels if 1 < k < count), default=None)
    more = min((k for k in levels if k > count), default=None)
    return fragment("cut_bar.html", view=view, fewer=fewer, more=more)
