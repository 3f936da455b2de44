"""The page's HTML: the account, the panel for the selected variables, and the list of preparation steps."""

from dataclasses import dataclass
from typing import get_args

from segdash.survey.account import KIND_NAMES, findings, shown_code, summary, weight_report
from segdash.survey.advice import basis_warnings
from segdash.survey.cells import number_text
from segdash.survey.codebook import Condition, Role, Variable
from segdash.survey.overview import coding, distribution
from segdash.survey.survey import Survey
from segdash.web.address import Address
from segdash.web.components import fragment

_LISTED_ANSWERS = 60
_COUNTED_VARIABLES = 50


@dataclass(frozen=True)
class Answer:
    text: str
    codes: tuple[str, ...]
    share: float | None = None
    missing: bool = False


def summary_html(address: Address, survey: Survey) -> str:
    weight, basis = survey.proposed_weight(), survey.proposed_basis()
    return fragment(
        "data_summary.html",
        lines=summary(survey),
        weight=weight and weight_report(survey, weight),
        basis=basis,
        build=address.to("build").href,
    )


def findings_html(survey: Survey, editable: bool) -> str:
    return fragment(
        "data_findings.html",
        findings=findings(survey),
        warnings=basis_warnings(survey, survey.proposed_basis()),
        survey=survey,
        editable=editable,
    )


def selection_html(survey: Survey, names: list[str], editable: bool) -> str:
    chosen = set(names)
    variables = [variable for variable in survey.variables if variable.name in chosen]

    def common(field: str) -> object:
        values = {getattr(variable, field) for variable in variables}
        return values.pop() if len(values) == 1 else None

    alike = common("kind") and common("answers") and len(variables[0].answers) <= _LISTED_ANSWERS
    return fragment(
        "data_selection.html",
        variables=variables,
        common=common,
        answers=_answers(survey, variables) if alike else [],
        coding=coding(survey, variables[0]) if common("kind") == "binary" and common("codes") else "",
        prepared=any(variable.derived or variable.separator for variable in variables),
        quantities=all(variable.kind in ("ordinal", "metric", "count") for variable in variables),
        kinds=KIND_NAMES,
        roles=[(role, role) for role in get_args(Role)],
        editable=editable,
    )


def steps_html(survey: Survey, editable: bool) -> str:
    groups: dict[tuple[str, str], list[Variable]] = {}
    for variable in survey.variables:
        if variable.derived:
            groups.setdefault((variable.derived.step, variable.battery or variable.label), []).append(
                variable
            )
    flagged = {
        variable.name: int((survey.values(variable.name) == 1).sum())
        for variable in survey.variables
        if variable.derived and variable.derived.step == "straight"
    }
    return fragment(
        "data_steps.html",
        groups=groups,
        flagged=flagged,
        filters={c.variable: _condition(survey, c) for c in survey.codebook.filters},
        included=int(survey.included().sum()),
        respondents=len(survey),
        editable=editable,
    )


def _answers(survey: Survey, variables: list[Variable]) -> list[Answer]:
    """The answers that the variables share, then their missing codes."""
    first = variables[0]
    shares: list[float | None] = [None] * len(first.answers)
    if len(variables) <= _COUNTED_VARIABLES:
        counts = [
            sum(each) for each in zip(*(distribution(survey, v).counts for v in variables), strict=True)
        ]
        shares = [count / max(sum(counts), 1) for count in counts]
    codes = first.codes or [()] * len(first.answers)
    missing = {code: variable for variable in variables for code in variable.missing}
    return [
        *(Answer(*answer) for answer in zip(first.answers, codes, shares, strict=True)),
        *(
            Answer(shown_code(survey, variable, code), (code,), missing=True)
            for code, variable in missing.items()
        ),
    ]


def _condition(survey: Survey, condition: Condition) -> str:
    parts = [" or ".join(condition.answers)] if condition.answers else []
    parts += [f"at least {number_text(condition.low)}"] if condition.low is not None else []
    parts += [f"at most {number_text(condition.high)}"] if condition.high is not None else []
    return f"{survey.variable(condition.variable).label}: {' and '.join(parts)}"
