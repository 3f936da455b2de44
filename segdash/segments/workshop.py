"""What analysts have made of one run: their edits with undo and redo, and the saved segmentations."""

from typing import Any

from pydantic import BaseModel, ConfigDict

from segdash.errors import InputError
from segdash.segments.segmentation import Segmentation, Styles

DOCUMENT = "workshop"
UNDO_DEPTH = 50


class Workshop(BaseModel):
    """Every change returns a new workshop with the next revision."""

    model_config = ConfigDict(frozen=True)

    revision: int = 0
    editor: str = ""
    """The browser tab that made the last change."""
    styles: Styles = Styles()
    cut: tuple[int, ...] = ()
    """The cut that was last edited."""
    past: tuple[Segmentation, ...] = ()
    future: tuple[Segmentation, ...] = ()
    saved: dict[str, tuple[int, ...]] = {}
    """Cuts by the name that they were saved under."""
    final: str | None = None

    def segmentation(self, cut: tuple[int, ...]) -> Segmentation:
        """A cut with the edits, under its saved name if it has one."""
        names = [name for name, branches in self.saved.items() if set(branches) == set(cut)]
        name = self.final if self.final in names else next(iter(names), "")
        return Segmentation(branches=cut, name=name or "", styles=self.styles)

    def segmentations(self) -> list[Segmentation]:
        return [Segmentation(branches=cut, name=name, styles=self.styles) for name, cut in self.saved.items()]

    @property
    def opening_cut(self) -> tuple[int, ...]:
        """What a link without a cut shows. Empty until something is edited."""
        return self.saved[self.final] if self.final else self.cut

    def edit(self, shown: tuple[int, ...], cut: tuple[int, ...] | None = None, **styles: Any) -> "Workshop":
        """One step that can be undone, taken from the cut on screen."""
        return self._next(
            cut=cut or shown,
            styles=Styles(**{**dict(self.styles), **styles}),
            past=(*self.past, self.segmentation(shown))[-UNDO_DEPTH:],
            future=(),
        )

    def undo(self) -> "Workshop":
        if not self.past:
            raise InputError("There is nothing to undo.")
        future = (*self.future, self.segmentation(self.cut))
        return self._next(
            cut=self.past[-1].branches, styles=self.past[-1].styles, past=self.past[:-1], future=future
        )

    def redo(self) -> "Workshop":
        if not self.future:
            raise InputError("There is nothing to redo.")
        past = (*self.past, self.segmentation(self.cut))
        ahead = self.future[-1]
        return self._next(cut=ahead.branches, styles=ahead.styles, past=past, future=self.future[:-1])

    def save(self, name: str, cut: tuple[int, ...]) -> "Workshop":
        if not (name := name.strip()):
            raise InputError("Give the segmentation a name.")
        if set(self.saved.get(name, cut)) != set(cut):
            raise InputError(f"Another segmentation is saved as “{name}”. Choose another name, or remove it.")
        return self._next(saved={**self.saved, name: cut}, cut=cut)

    def remove(self, name: str) -> "Workshop":
        saved = {other: cut for other, cut in self.saved.items() if other != name}
        return self._next(saved=saved, final=None if self.final == name else self.final)

    def mark_final(self, name: str) -> "Workshop":
        if name not in self.saved:
            raise InputError(f"No segmentation is saved as “{name}”.")
        return self._next(final=name)

    def _next(self, **changes: Any) -> "Workshop":
        return self.model_copy(update={**changes, "revision": self.revision + 1})
