"""A codebook for a raw table."""

from itertools import groupby

from segdash.progress import Progress, silent
from segdash.survey.cells import as_number
from segdash.survey.codebook import Codebook, ReadOptions, Variable
from segdash.survey.propose import kinds
from segdash.survey.propose.families import is_write_in, self_named, split_families, tick_code
from segdash.survey.propose.kinds import Fields
from segdash.survey.propose.missing import set_missing_codes
from segdash.survey.propose.multiselect import find_options, option_variables
from segdash.survey.propose.questions import Question, find_questions, stem_and_items
from segdash.survey.propose.response_sets import mention_variables
from segdash.survey.propose.roles import find_weight, is_metadata, propose_roles
from segdash.survey.propose.scales import scale_places
from segdash.survey.propose.tally import MAX_ANSWERS, Tally, pooled, tally
from segdash.survey.propose.words import is_yes
from segdash.survey.survey import Survey
from segdash.survey.table import Column, Table, unique_name


def propose_survey(table: Table, options: ReadOptions | None = None, progress: Progress = silent) -> Survey:
    weight = find_weight(list(table.columns.values()))
    draft = Survey(table, Codebook(variables=_Proposal(table, weight, progress).variables()))
    draft = draft.with_codebook(Codebook(variables=mention_variables(draft)))
    progress(0.8, "Proposing a basis")
    roles = propose_roles(draft, weight)
    variables = tuple(v.model_copy(update={"role": roles[v.name]}) for v in draft.variables)
    return Survey(table, Codebook(options=options or ReadOptions(), variables=variables))


class _Proposal:
    """Settles first the columns that speak for themselves, then questions, then runs of neighbours."""

    def __init__(self, table: Table, weight: str | None, progress: Progress) -> None:
        self.columns = table.columns
        self.fields: dict[str, Fields] = {}
        self.tallies: dict[str, Tally] = {}
        self.options: dict[str, tuple[str, list[str]]] = {}
        self.stems: set[str] = set()
        # Kobo gives a multi-select twice: as one cell, and as a column per option.
        self.parents = {
            name[:cut] for name in self.columns for cut in (name.rfind("/"), name.rfind(".")) if cut > 0
        }
        for position, column in enumerate(self.columns.values()):
            if position % 100 == 0:
                progress(0.6 * position / len(self.columns), "Looking at the variables")
            self._read_alone(column, column.name == weight)
        headings = [
            c.heading for c in self.columns.values() if c.name in self.tallies or self._is_amount(c.name)
        ]
        for question in find_questions(headings):
            self._read_question(question)
        for unsettled, run in groupby(self.columns, lambda name: name not in self.fields):
            if unsettled:
                self._read_run(list(run))

    def variables(self) -> tuple[Variable, ...]:
        taken = set(self.columns)
        variables = []
        for name, column in self.columns.items():
            variables.append(
                Variable(name=name, label=" ".join(column.heading.label.split()), **self.fields[name])
            )
            if name in self.options:
                variables += option_variables(column, *self.options[name], taken)
        return tuple(variables)

    def _is_amount(self, name: str) -> bool:
        return self.fields[name]["kind"] in ("metric", "count")

    def _read_alone(self, column: Column, is_weight: bool) -> None:
        name, listable = column.name, len(column.values) <= MAX_ANSWERS
        if is_weight:
            self.fields[name] = {"kind": "metric"}
        elif kind := kinds.unanalysable_kind(column):
            self.fields[name] = {"kind": kind}
        elif len(column.values) > 2 and (found := find_options(column)) and not self._is_scale(column):
            self.fields[name] = {"kind": "text"}
            if name not in self.parents:
                self.options[name] = found
        elif len(column.values) > 30 + len(column.heading.value_labels) and (
            fields := kinds.quantity(column)
        ):
            self.fields[name] = fields
        elif listable:
            self.tallies[name] = tally(column)
        else:
            self.fields[name] = {"kind": "text"}

    def _is_scale(self, column: Column) -> bool:
        answers = list(tally(column).counts) if len(column.values) <= 12 else []
        return (
            len(answers) > 2 and not any(";" in answer for answer in answers) and bool(scale_places(answers))
        )

    def _read_question(self, question: Question) -> None:
        names = [heading.name for heading in question.headings]
        listed = [name for name in names if name in self.tallies]
        ticks = self._ticks(listed)
        least = 2 if question.certain else max(3, len(names) / 2)
        families = split_families(
            [name for name in listed if name not in ticks], self.tallies, question.certain
        )
        families = [family for family in families if len(family) >= least]
        for family in families:
            self._read_family(family)
        amounts = [name for name in names if name not in self.tallies]
        for family in (ticks, *families, amounts):
            members = [name for name in family if self.fields[name]["kind"] != "text"]
            if len(members) < least:
                continue
            stem, items = stem_and_items([self.columns[name].heading for name in members], question.code)
            stem = unique_name(stem, self.stems)
            # REDCap writes zeros for a form that was never opened.
            unasked = (
                family is ticks and any(self.fields[name]["tick"] for name in members)
            ) or "___" in members[0]
            for name, item in zip(members, items, strict=True):
                self.fields[name] |= {
                    "battery": stem,
                    "item": self._item(name, item) if family is ticks else item,
                }
                if unasked and self.fields[name]["kind"] == "binary":
                    self.fields[name]["none_ticked"] = "missing"

    def _item(self, name: str, item: str) -> str:
        """Under a bare name such as Q5_1, the tick's own text is the option."""
        shown = [self.tallies[name].shown.get(code, code) for code in self.fields[name]["codes"][1]]
        if item != name or not shown or as_number(shown[0]) is not None or is_yes(shown[0]):
            return item
        return shown[0]

    def _ticks(self, names: list[str]) -> list[str]:
        """Reads the tick boxes among these, if they are not just the unanimous items of a scale."""
        codes = {name: tick_code(self.columns[name].heading, self.tallies[name]) for name in names}
        elsewhere = {code for name in names if codes[name] is None for code in self.tallies[name].counts}
        others = sum(code is None for code in codes.values())
        marked = [name for name, code in codes.items() if code]
        shared = sum(codes[name] in elsewhere for name in marked)
        gaps = any(self.tallies[name].blanks or len(self.tallies[name].shown) > 1 for name in marked)
        yes_no = any(code in elsewhere and (code == "1" or is_yes(code)) for code in codes.values() if code)
        if not gaps or (shared and (others >= len(marked) or (yes_no and self._has_no(names, codes)))):
            return []
        ticks = [
            n
            for n, code in codes.items()
            if code or (code == "" and not is_write_in(self.columns[n].heading))
        ]
        if len(ticks) < 2:
            return []
        for name in ticks:
            self.fields[name] = kinds.tick_box(self.tallies[name], codes[name] or "")
        return ticks

    def _has_no(self, names: list[str], codes: dict[str, str | None]) -> bool:
        return any(codes[name] is None and len(self.tallies[name].counts) <= 2 for name in names)

    def _read_family(self, family: list[str]) -> None:
        total = pooled([self.tallies[name] for name in family])
        column = self.columns[family[0]]
        if not column.heading.missing and not column.heading.typed:
            set_missing_codes(total)
        fields = kinds.describe(total, column.heading, shared=len(family) > 1)
        if (
            len(family) == 1
            and fields["kind"] in ("nominal", "text")
            and not total.numeric
            and len(total.counts) > 12
        ):
            fields = kinds.quantity(column) or fields
        for name in family:
            empty = not self.tallies[name].counts and is_write_in(self.columns[name].heading)
            self.fields[name] = {"kind": "text"} if empty else dict(fields)

    def _read_run(self, names: list[str]) -> None:
        """Neighbours without a shared question."""
        for could_tick, run in groupby(names, self._could_tick):
            members = list(run)
            if could_tick and (len(members) >= 3 or all(map(self._surely_tick, members))):
                self._lone_ticks(members)
        for unsettled, run in groupby(names, lambda name: name not in self.fields):
            for family in split_families(list(run), self.tallies, certain=False) if unsettled else []:
                for group in [family] if len(family) >= 3 else [[name] for name in family]:
                    self._read_family(group)

    def _could_tick(self, name: str) -> bool:
        heading, found = self.columns[name].heading, self.tallies[name]
        code = tick_code(heading, found)
        gaps = bool(found.blanks) or len(found.shown) > 1
        return (
            bool(code)
            and gaps
            and not is_metadata(heading)
            and (found.counts.total() > 1 or self._surely_tick(name))
        )

    def _surely_tick(self, name: str) -> bool:
        heading, found = self.columns[name].heading, self.tallies[name]
        code = tick_code(heading, found) or ""
        return code == "1" or is_yes(found.shown.get(code, code)) or self_named(heading, found, code)

    def _lone_ticks(self, names: list[str]) -> None:
        """Nothing says that these are one question, so a respondent without a tick still counts as "no"."""
        stem = unique_name(f"{names[0]} … {names[-1]}", self.stems) if len(names) > 1 else None
        for name in names:
            code = tick_code(self.columns[name].heading, self.tallies[name]) or ""
            self.fields[name] = kinds.tick_box(self.tallies[name], code) | {"battery": stem}
