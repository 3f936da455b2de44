"""A survey: an immutable raw table, and the codebook that gives it meaning."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from segdash.errors import InputError
from segdash.survey.codebook import NUMERIC, Codebook, Role, Variable, unknown_variable
from segdash.survey.decode import decode, decode_options
from segdash.survey.derive import Source, derive, recode, respondent_means, scored
from segdash.survey.table import Table

if TYPE_CHECKING:
    import pandas as pd

    from segdash.survey.original import Original

# Decoding is one look-up per cell, so only this many bytes of decoded values are worth keeping.
CACHE_BYTES = 64_000_000


class Survey:
    def __init__(self, table: Table, codebook: Codebook) -> None:
        self.table = table
        self.codebook = codebook
        self._by_name = {variable.name: variable for variable in codebook.variables}
        self._decoded: dict[str, np.ndarray] = {}
        self._shared: dict[object, Any] = {}

    @classmethod
    def from_frame(
        cls,
        frame: "pd.DataFrame",
        labels: Mapping[str, str] | None = None,
        batteries: Mapping[str, Iterable[str]] | None = None,
        roles: Mapping[str, Role] | None = None,
        kinds: Mapping[str, str] | None = None,
    ) -> "Survey":
        """A survey from a row per respondent. The mappings override what is proposed.

        `labels`, `roles` and `kinds` are by variable name; `batteries` maps a question to its variables.
        """
        from segdash.survey.edits import edit
        from segdash.survey.formats.frames import table_from_frame
        from segdash.survey.propose.survey import propose_survey

        survey = propose_survey(table_from_frame(frame))
        stems = {name: stem for stem, names in (batteries or {}).items() for name in names}
        changes: dict[str, dict[str, Any]] = {}
        for field, by_name in (("kind", kinds), ("label", labels), ("battery", stems), ("role", roles)):
            for name, value in (by_name or {}).items():
                changes.setdefault(name, {})[field] = value
        return survey.with_codebook(edit(survey, changes)) if changes else survey

    def __len__(self) -> int:
        return len(self.table)

    def __repr__(self) -> str:
        return f"<Survey: {len(self):,} respondents, {len(self.variables):,} variables>"

    @property
    def variables(self) -> tuple[Variable, ...]:
        return self.codebook.variables

    @cached_property
    def batteries(self) -> dict[str, list[Variable]]:
        """The variables under each shared question stem."""
        groups: dict[str, list[Variable]] = {}
        for variable in self.variables:
            if variable.battery:
                groups.setdefault(variable.battery, []).append(variable)
        return groups

    def variable(self, name: str) -> Variable:
        if name not in self._by_name:
            raise unknown_variable(name, list(self._by_name))
        return self._by_name[name]

    def sources(self, name: str) -> frozenset[str]:
        """The variables from which this one is prepared, at any remove."""
        derived = self.variable(name).derived
        direct = derived.sources if derived else ()
        return frozenset(direct).union(*map(self.sources, direct))

    def with_codebook(self, codebook: Codebook) -> "Survey":
        return Survey(self.table, codebook)

    def values(self, name: str) -> np.ndarray:
        """(n,) float64, read-only. NaN is missing; a category is its index into the variable's answers."""
        if name in self._decoded:
            return self._decoded[name]
        variable = self.variable(name)
        values = self._derive(variable) if variable.derived else self._decode(variable)
        if variable.none_ticked == "missing" and variable.battery:
            values = np.where(self.none_ticked(variable.battery), np.nan, values)
        if variable.flipped:
            values = 1 - values
        values.flags.writeable = False
        if (len(self._decoded) + 1) * values.nbytes <= CACHE_BYTES:
            self._decoded[name] = values
        return values

    def scores(self, name: str) -> np.ndarray:
        """Like `values`, with each category replaced by its score."""
        return scored(self.variable(name), self.values(name))

    def text(self, name: str) -> np.ndarray:
        """(n,) strings: the cells as the file spells them, or a derived variable's answers; "" if empty."""
        variable = self.variable(name)
        if not variable.derived and not variable.separator:
            column = self.table.columns[variable.column]
            return column.spread(np.array(column.texts(), object), "")
        values = self.values(name)
        if not variable.categorical:
            return np.where(np.isnan(values), "", values.astype(str)).astype(object)
        return np.array([*variable.answers, ""], object)[np.nan_to_num(values, nan=-1).astype(np.intp)]

    def none_ticked(self, battery: str) -> np.ndarray:
        """(n,) bool: who has no yes in any of a battery's yes/no items."""

        def find() -> np.ndarray:
            none = np.ones(len(self), bool)
            for variable in self.batteries[battery]:
                if variable.kind == "binary":
                    none &= (self._derive(variable) if variable.derived else self._decode(variable)) != 1
            return none

        return self._once(("none ticked", battery), find)

    def included(self) -> np.ndarray:
        """(n,) bool: who passes every filter."""
        keep = np.ones(len(self), bool)
        for condition in self.codebook.filters:
            variable = self.variable(condition.variable)
            if condition.answers:
                kept = [answer in condition.answers for answer in variable.answers]
                keep &= recode(self.values(variable.name), kept) == 1
            if condition.low is not None:
                keep &= self.scores(variable.name) >= condition.low
            if condition.high is not None:
                keep &= self.scores(variable.name) <= condition.high
        return keep

    def raw_weights(self, name: str) -> np.ndarray:
        variable = self.variable(name)
        if variable.kind in NUMERIC:
            return self.values(name)
        # A weight with few distinct values may have been read as a scale.
        if not variable.derived and not variable.separator:
            numbers = decode(self.table.columns[variable.column], variable.but(kind="metric"))
            if not np.isnan(numbers).all():
                return numbers
        raise InputError(f"“{name}” holds no numbers, so it cannot be the weight. Choose a numeric column.")

    def weights(self, name: str | None) -> np.ndarray:
        """(n,) with mean 1 over the usable weights, and 0 where the weight is zero, negative or missing."""
        if name is None:
            return np.ones(len(self))
        raw = self.raw_weights(name)
        usable = raw > 0
        if not usable.any():
            raise InputError(f"The weight “{name}” has no positive value. Choose another column, or none.")
        relative = np.where(usable, raw, 0) / raw[usable].max()
        # Rounding removes the last-digit noise of rescaling, unless a weight lies on the very boundary.
        # More bits make that likelier; fewer would show in the seventh digit of a p-value.
        fraction, exponent = np.frexp(relative)
        rounded = np.ldexp(np.round(fraction * 2**28), exponent - 28)
        return rounded / rounded[usable].mean()

    def proposed_basis(self) -> tuple[str, ...]:
        return tuple(variable.name for variable in self.variables if variable.role == "basis")

    def proposed_weight(self) -> str | None:
        return next((variable.name for variable in self.variables if variable.role == "weight"), None)

    def original(self, coded: bool = False) -> "Original":
        """Every row and column as uploaded, with the labels and missing codes that an export needs.

        With `coded`, answers given as text become numbers with value labels, in the codebook's order.
        """
        from segdash.survey.original import original

        return original(self, coded)

    def _decode(self, variable: Variable) -> np.ndarray:
        column = self.table.columns[variable.column]
        if not variable.separator:
            return decode(column, variable)

        def split() -> dict[str, np.ndarray]:
            return decode_options(
                column, [v for v in self.variables if v.separator and v.column == column.name]
            )

        return column.spread(self._once(("options", column.name), split)[variable.name], 0)

    def _derive(self, variable: Variable) -> np.ndarray:
        assert variable.derived is not None
        if variable.derived.step != "centre":
            return derive(variable, self._source)
        own, battery = variable.derived.sources[0], variable.derived.sources[1:]
        return self.scores(own) - self._once(battery, lambda: respondent_means(battery, self._source))

    def _source(self, name: str) -> Source:
        return self.variable(name), self.values(name)

    def _once(self, what: object, compute: Callable[[], Any]) -> Any:
        """Work that the variables of one battery share."""
        if what not in self._shared:
            self._shared[what] = compute()
        return self._shared[what]
