"""Choose a typing tool's questions and length, and try it."""

from typing import Any

import numpy as np
from dash import ALL, Dash, Input, Output, State, ctx, dcc, html, no_update
from dash.development.base_component import Component

from segdash.analysis.typing_tool.questionnaire import Asked, by_stem, questionnaire
from segdash.analysis.typing_tool.search import Typing, askable
from segdash.errors import InputError
from segdash.exports import shelf
from segdash.figures.formats import percent
from segdash.figures.typing_tool import accuracy_figure
from segdash.web.access import EDIT, ROWS
from segdash.web.address import STORE, Address
from segdash.web.components import Chart, Markup, Select, card, fragment
from segdash.web.context import Scene, open_scene
from segdash.web.job_panel import job_done, job_panel
from segdash.web.pages.deliver.downloads import offer

SLOT = "deliver-search"
HOW_TO_READ = (
    "The heavy line is the share of respondents who get the segment that the full survey gave them; thin "
    "lines are the segments. Each respondent is typed by a tool whose questions were chosen without them."
)


def panel(scene: Scene) -> Component:
    choices, locked = shelf.typing_choices(scene.run), not scene.can_edit
    questions = [(variable.name, variable.label) for variable in askable(scene.view.study)]

    def picker(title: str, name: str, options: list[tuple[str, str]], chosen: Any) -> Component:
        select = Select(id=name, label=title, options=options, value=chosen, disabled=locked)
        return html.Div([html.Label(title, htmlFor=name), select], className="field")

    pools = [("", "The basis"), ("yes", "The basis and the background")]
    pickers = [
        picker("Always ask", "typing-forced", questions, choices.forced),
        picker("Never ask", "typing-barred", questions, choices.barred),
        picker("Choose among", "typing-background", pools, "yes" * choices.background),
    ]
    return html.Div(
        [
            html.Div(pickers, className="card typing-choices"),
            html.Div(_result(scene, choices), id="typing-result"),
        ],
        className="stack",
    )


def _result(scene: Scene, choices: shelf.TypingChoices) -> Component:
    run = scene.run
    typing = shelf.stored_typing(run, scene.view.branches, choices.search())
    if typing is None:
        segmentation = scene.view.segmentation.model_dump(mode="json")
        job = run.project.create_job(
            "typing_tool", run_id=run.id, segmentation=segmentation, search=choices.search()
        )
        return card("Finding the questions that predict the segment", job_panel(job, SLOT))
    length = Select(
        id="typing-length",
        label="Number of questions",
        options=[(str(n), f"{n}: {percent(typing.of_length(n).accuracy)} correct") for n in typing.counts],
        value=str(choices.length_in(typing)),
        disabled=not scene.can_edit,
    )
    label = html.Label(f"Number of questions ({typing.suggested} suggested)", htmlFor="typing-length")
    accuracy = card(
        "How many questions?",
        Chart(id="typing-chart", title="Accuracy by number of questions"),
        html.Div([label, length], className="field"),
        Markup(id="typing-accuracy"),
        hint=HOW_TO_READ,
    )
    form = card(
        "Try it",
        html.Div(id="typing-form"),
        Markup(id="typing-answer"),
        hint="Any question may be left blank.",
    )
    workbook = card(
        "The workbook",
        offer(scene, "typing", "Download the typing tool"),
        hint="Live formulas and no macros: a sheet for one person, and a sheet for a pasted batch.",
    )
    return html.Div([accuracy, html.Div([workbook, form], className="stack")], className="columns")


def register(app: Dash) -> None:
    app.callback(
        Output("typing-result", "children"),
        *(Input(f"typing-{name}", "value") for name in ("forced", "barred", "background")),
        job_done(SLOT),
        State(STORE, "data"),
        prevent_initial_call=True,
    )(choose)
    app.callback(
        Output("typing-chart", "figure"),
        Output("typing-accuracy", "html"),
        Output("typing-form", "children"),
        Input("typing-length", "value"),
        State(STORE, "data"),
    )(show_length)
    app.callback(
        Output("typing-answer", "html"),
        Input({"type": "typing-question", "at": ALL}, "value"),
        State(STORE, "data"),
    )(classify)


def choose(forced: Any, barred: Any, background: Any, ended: Any, data: dict[str, Any]) -> Any:
    scene = open_scene(Address.parse(data), ROWS)
    choices = shelf.typing_choices(scene.run)
    if isinstance(ctx.triggered_id, dict):
        return _result(scene, choices) if ended and ended["status"] == "done" else no_update
    changed = shelf.TypingChoices(
        forced=forced or [], barred=barred or [], background=bool(background), questions=choices.questions
    )
    if changed == choices:
        return no_update
    open_scene(scene.address, EDIT).run.documents.write(shelf.CHOICES, changed)
    return _result(scene, changed)


def show_length(chosen: str, data: dict[str, Any]) -> tuple:
    scene, choices, typing = _open(data)
    if int(chosen) in typing.counts and int(chosen) != choices.length_in(typing):
        choices = choices.model_copy(update={"questions": int(chosen)})
        open_scene(scene.address, EDIT).run.documents.write(shelf.CHOICES, choices)
    questions = choices.length_in(typing)
    length = typing.of_length(questions)
    _, asked = questionnaire(scene.view.study.survey, length.tool)
    form: list[Component] = []
    for stem, positions in by_stem(asked):
        form += [*([html.H3(stem)] if stem else []), *(_field(at, asked[at]) for at in positions)]
    return (
        accuracy_figure(scene.view, typing, questions),
        fragment("deliver_accuracy.html", view=scene.view, length=length, typing=typing),
        form,
    )


def _field(at: int, question: Asked) -> Component:
    name = {"type": "typing-question", "at": at}
    if not question.choices:
        control: Component = dcc.Input(id=name, type="number", step="any", placeholder="A number")
    else:
        options = [("", "No answer"), *((choice, choice) for choice in question.choices)]
        control = Select(id=name, label=question.wording, options=options, value="")
    return html.Fieldset([html.Legend(f"{at + 1}. {question.wording}"), control], className="typing-question")


def classify(answers: list[Any], data: dict[str, Any]) -> str:
    if all(answer in (None, "") for answer in answers):
        return ""
    scene, choices, typing = _open(data)
    tool, asked = questionnaire(scene.view.study.survey, typing.of_length(choices.length_in(typing)).tool)
    if len(answers) != len(tool.questions):
        raise InputError("A colleague has changed the typing tool. Reload the page.")
    values = [np.array([question.value_of(answer)]) for question, answer in zip(asked, answers, strict=True)]
    winners, probabilities = tool.classify(values)
    return fragment("deliver_typed.html", view=scene.view, winner=winners[0], probabilities=probabilities[0])


def _open(data: dict[str, Any]) -> tuple[Scene, shelf.TypingChoices, Typing]:
    scene = open_scene(Address.parse(data), ROWS)
    choices = shelf.typing_choices(scene.run)
    typing = shelf.stored_typing(scene.run, scene.view.branches, choices.search())
    if typing is None:
        raise InputError("A colleague has changed the typing tool. Reload the page.")
    return scene, choices, typing
