"""Small simulated projects."""

import pandas as pd

from segdash.examples.planted import six_types
from segdash.segments.fit import fit_recipe
from segdash.segments.recipe import Recipe
from segdash.survey.survey import Survey

SECRET = "Zebrafish"
"""In a question's name and in a project's, to look for where they must not appear."""
ROW_SECRET = "quagga"
"""In respondents' ids and comments, which no aggregate shows."""


def small_frame(respondents=120):
    items = six_types(0).items
    items = items[:: len(items) // respondents][:respondents, ::2]
    frame = pd.DataFrame(items.astype(int), columns=[f"{SECRET} {j}" for j in range(items.shape[1])])
    frame.insert(0, "id", [f"{ROW_SECRET}{row:04}" for row in range(respondents)])
    frame["region"] = [("North", "South", "West")[row % 3] for row in range(respondents)]
    return frame


def small_project(store, owner=None):
    return store.create(f"{SECRET} study", owner, survey=Survey.from_frame(small_frame()), simulated=True)


def new_run(project, **settings):
    return project.create_run(Recipe.of(project.survey(), **{"replicates": 4, "centres": 8, **settings}))


def fitted_run(project, **settings):
    run = new_run(project, **settings)
    run.save_solution(fit_recipe(run.survey(), run.recipe))
    return run
