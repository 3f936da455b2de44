"""The codebook as a grid, a row per variable. Its distributions are drawn by assets/data.js."""

from typing import Any, get_args

from dash.development.base_component import Component
from dash_ag_grid import AgGrid

from segdash.survey.account import KIND_NAMES, spelled
from segdash.survey.codebook import Role, Variable
from segdash.survey.overview import coding, distribution
from segdash.survey.survey import Survey

GRID = "data-grid"


def layout(survey: Survey, editable: bool) -> Component:
    def column(field: str, title: str, width: int, **more: Any) -> dict[str, Any]:
        return {"field": field, "headerName": title, "width": width, "tooltipField": field, **more}

    def choice(values: Any) -> dict[str, Any]:
        return {
            "editable": editable,
            "cellEditor": "agSelectCellEditor",
            "cellEditorParams": {"values": list(values)},
        }

    return AgGrid(
        id=GRID,
        rowData=[row(survey, variable) for variable in survey.variables],
        getRowId="params.data.name",
        columnDefs=[
            column(
                "label", "Label", 250, editable=editable, cellRenderer="VariableLabel", flex=1, minWidth=215
            ),
            column("kind", "Kind", 84, **choice(KIND_NAMES.values())),
            column(
                "role",
                "Role",
                92,
                **choice(get_args(Role)),
                cellClassRules={"is-basis": "params.value == 'basis'"},
            ),
            column("base", "Base", 62, type="rightAligned", tooltipField=None, cellDataType="number"),
            column("shape", "Distribution", 104, cellRenderer="Distribution", sortable=False),
            column("answers", "Answers", 130, cellClassRules={"is-guess": "params.data.guessed"}),
            column("missing", "Missing", 72, editable=editable),
            column("battery", "Battery", 80, editable=editable),
            column("name", "Name", 84),
        ],
        defaultColDef={"cellDataType": False},
        dashGridOptions={
            "rowSelection": {"mode": "multiRow", "selectAll": "filtered", "enableClickSelection": True},
            "selectionColumnDef": {"width": 34, "minWidth": 34},
            "rowHeight": 38,
            "headerHeight": 32,
            "animateRows": False,
            "stopEditingWhenCellsLoseFocus": True,
            "cacheQuickFilter": True,
            "tooltipShowDelay": 400,
        },
        className="data-grid",
        style={"height": None},
    )


def row(survey: Survey, variable: Variable) -> dict[str, Any]:
    shape = distribution(survey, variable)
    shares = [count / max(shape.base, 1) for count in shape.counts]
    listed = [f"{answer} {share:.0%}" for answer, share in zip(variable.answers[:12], shares, strict=False)]
    return {
        "name": variable.name,
        "label": variable.label,
        "item": variable.item,
        "kind": KIND_NAMES[variable.kind],
        "role": variable.role,
        "base": shape.base,
        "bars": [round(share, 3) for share in shares[:30]] if shape.base else [],
        "shape": ", ".join(listed) or shape.span,
        "answers": coding(survey, variable)[:400] or shape.span,
        "guessed": variable.guessed,
        "missing": "; ".join(spelled(survey, variable, code) for code in variable.missing),
        "battery": variable.battery or "",
    }


def update(before: Survey, after: Survey, edited: set[str]) -> dict[str, Any]:
    """The grid's props after a change. Only the rows that it can have touched travel."""
    old = {variable.name: variable for variable in before.variables}
    if list(old) != [variable.name for variable in after.variables]:
        return {"rowData": [row(after, variable) for variable in after.variables]}
    changed = edited | {variable.name for variable in after.variables if variable != old[variable.name]}
    stems = {survey.variable(name).battery for name in changed & set(old) for survey in (before, after)}
    touched = [
        v
        for v in after.variables
        if v.name in changed or v.derived or (v.none_ticked == "missing" and v.battery in stems)
    ]
    return {"rowTransaction": {"update": [row(after, variable) for variable in touched], "async": False}}
