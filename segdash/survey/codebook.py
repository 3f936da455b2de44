"""All that turns a raw table into values. A codebook is frozen: an edit makes a new one."""

from difflib import get_close_matches
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from segdash.errors import InputError

Kind = Literal["binary", "nominal", "ordinal", "metric", "count", "date", "text", "id"]
Role = Literal["basis", "background", "weight", "ignore"]
CATEGORICAL = ("binary", "nominal", "ordinal")
NUMERIC = ("metric", "count")
SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar"}


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    def but(self, **changes: Any) -> Self:
        """A validated copy with some fields changed."""
        return type(self)(**{**self.__dict__, **changes})


class ReadOptions(Frozen):
    """How to read a file. None leaves the choice to the reader."""

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = Field(default=None, pattern=r"^[\t !#-~]$")
    decimal: Literal[".", ","] | None = None
    skip_rows: int | None = Field(default=None, ge=0, le=1000)
    header_rows: int | None = Field(default=None, ge=0, le=10)


class Derivation(Frozen):
    """The preparation step that computes a variable from others."""

    step: Literal["top", "bottom", "reverse", "merge", "band", "centre", "straight", "mention"]
    sources: tuple[str, ...]
    boxes: int = 0  # top, bottom: how many answers at that end count as yes
    edges: tuple[float, ...] = ()  # band: where each band after the first begins


class Variable(Frozen):
    name: str
    label: str = ""
    kind: Kind
    role: Role = "background"
    battery: str | None = None
    item: str = ""
    answers: tuple[str, ...] = ()
    scores: tuple[float, ...] = ()

    column: str = ""
    # Per answer, the keys (see `cells.key`) of the cells that give it; if derived, of the sources' answers.
    codes: tuple[tuple[str, ...], ...] = ()
    missing: tuple[str, ...] = ()
    # A tick box: a blank cell means "not ticked".
    tick: bool = False
    # What it means when a respondent has no yes anywhere in this variable's battery.
    none_ticked: Literal["no", "missing"] = "no"
    # Set for one option of a multi-select cell. Without codes, the variable pools the write-ins.
    separator: str | None = None
    # The file does not say which value means yes.
    guessed: bool = False
    # The analyst counts the file's no as yes.
    flipped: bool = False
    derived: Derivation | None = None

    @model_validator(mode="before")
    @classmethod
    def _fill_defaults(cls, fields: Any) -> Any:
        if not isinstance(fields, dict):
            return fields
        fields = dict(fields)
        fields["label"] = fields.get("label") or fields.get("name")
        fields["item"] = fields.get("item") or fields["label"]
        if not fields.get("derived"):
            fields["column"] = fields.get("column") or fields.get("name")
        count = len(fields.get("answers", ()))
        if len(fields.get("scores", ())) != count:
            first = 0 if fields.get("kind") == "binary" else 1
            fields["scores"] = tuple(range(first, first + count))
        return fields

    @property
    def categorical(self) -> bool:
        return self.kind in CATEGORICAL

    @property
    def measure(self) -> str:
        """The kind in SPSS's terms."""
        return (
            "scale" if self.kind in (*NUMERIC, "date") else "ordinal" if self.kind == "ordinal" else "nominal"
        )

    @property
    def analysable(self) -> bool:
        """Whether it can be clustered and tabulated: dates, free text and ids cannot."""
        return self.kind in CATEGORICAL or self.kind in NUMERIC


class Condition(Frozen):
    """Keeps the respondents who gave one of `answers`, or whose value lies between the bounds."""

    variable: str
    answers: tuple[str, ...] = ()
    low: float | None = None
    high: float | None = None


class Codebook(Frozen):
    options: ReadOptions = ReadOptions()
    variables: tuple[Variable, ...] = ()
    filters: tuple[Condition, ...] = ()

    def replacing(self, *changed: Variable) -> "Codebook":
        """The codebook with these variables in place of their namesakes."""
        by_name = {variable.name: variable for variable in changed}
        return self.but(variables=tuple(by_name.get(old.name, old) for old in self.variables))


def unknown_variable(name: str, known: list[str]) -> InputError:
    folded = {other.casefold(): other for other in known}
    near = [f"“{folded[match]}”" for match in get_close_matches(str(name).casefold(), folded, 3)]
    remedy = f"Did you mean {' or '.join(near)}?" if near else "`segdash inspect` lists the names."
    return InputError(f"The survey has no variable called “{name}”. {remedy}")
