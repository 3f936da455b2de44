"""Stores a small simulated project with one of everything: `python -m tests.projects.make_fixture`.

Run it once for each new format version. The file of a released version is never made again, since it
stands for what users have on their disks.
"""

import json
import shutil
import tempfile
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
from pptx import Presentation

from segdash.analysis import targeting
from segdash.exports import shelf
from segdash.projects.project import FORMAT_VERSION
from segdash.projects.sharing import GuestLink, Right
from segdash.projects.store import Store
from segdash.segments import workshop
from segdash.segments.methods import METHODS
from segdash.segments.segmentation import split
from segdash.survey.codebook import Condition, Derivation
from segdash.web.pages.build import form
from tests.jobs.at_once import run_here
from tests.projects.samples import SECRET, fitted_run, small_frame

FIXTURES = Path(__file__).parent / "formats"


def prepared_project(store, folder):
    frame, chance = small_frame(), np.random.default_rng(0)
    frame = frame.rename(columns=lambda name: name.replace(SECRET, "Activity"))
    frame["id"] = range(1001, 1001 + len(frame))
    frame["rating"] = chance.choice(["Disagree", "Neither agree nor disagree", "Agree"], len(frame))
    frame["age"] = chance.integers(18, 80, len(frame))
    frame["weight"] = chance.uniform(0.5, 1.5, len(frame)).round(2)
    frame.to_csv(folder / "wave.csv", index=False)
    project = store.create(
        "One of everything (simulated)", "owner", upload=folder / "wave.csv", simulated=True
    )
    run_here(store, project.create_job("read"))
    survey = project.survey()
    agrees = survey.variable("Activity 0").but(
        name="agrees", label="Agrees", item="Agrees", role="background", battery=None, column="", codes=()
    )
    agrees = agrees.but(derived=Derivation(step="top", sources=("rating",), boxes=1))
    codebook = survey.codebook.replacing(survey.variable("region").but(label="Home region"))
    project.update_codebook(
        lambda _: codebook.but(
            variables=(*codebook.variables, agrees), filters=(Condition(variable="age", low=20),)
        )
    )
    return project


def add_documents(store, project, run, basis):
    solution = run.study().solution
    even = solution.cut(3)
    uneven = split(solution, even, next(branch for branch in even if solution.branches[branch].children))
    edits = workshop.Workshop().edit(even, names={even[0]: "Named"}, notes={even[0]: "Noted"})
    edits = edits.edit(even, uneven, colours={1: "#123456"}).save("Three", even).save("Four", uneven)
    edits = edits.mark_final("Three")
    run.documents.write(workshop.DOCUMENT, edits)
    run.documents.write(targeting.DOCUMENT, targeting.Axes(x={targeting.SIZE: 2}))
    run.documents.write(shelf.CHOICES, choices := shelf.TypingChoices(questions=3))
    project.documents.write(form.DOCUMENT, form.Draft(seed="7"))
    Presentation().save(shelf.template_path(project))
    link = GuestLink(
        secret="expired", run=run.id, cut="3", name="Three", expires=datetime(2020, 1, 1, tzinfo=UTC)
    )
    project.share(
        lambda sharing: (sharing.colleagues.update(colleague=Right.ROWS), sharing.links.append(link))
    )

    final = {"run_id": run.id, "segmentation": edits.segmentation(even).model_dump(mode="json")}
    for task, args in {
        "validate": {"run_id": run.id},
        "compare_methods": {"run_id": run.id, "runs": 3},
        "select_variables": {"basis": basis, "levels": [2, 3]},
        "typing_tool": {**final, "search": choices.search()},
        "export": {**final, "kind": "ids", "extension": ".csv", "slot": "ids"},
    }.items():
        job = run_here(store, project.create_job(task, **args))
        assert job.status == "done", (task, job.error)
    unfitted = project.create_run(run.recipe, "Cancelled")
    project.cancel_job(project.create_job("fit", run_id=unfitted.id).id)


def main():
    with tempfile.TemporaryDirectory() as folder:
        store = Store(Path(folder, "data"))
        project = prepared_project(store, Path(folder))
        basis = [variable.name for variable in project.survey().variables if "Activity" in variable.name]
        mixed = {"basis": [*basis, "rating", "age"], "segments": range(2, 5), "weight": "weight"}
        runs = [fitted_run(project, method=method, **mixed) for method in METHODS]
        runs.append(fitted_run(project, basis=basis))
        add_documents(store, project, runs[-1], basis)

        expected = {run.id: run.study().solution.labels(3).tolist() for run in runs}
        Path(store.data_dir, "expected.json").write_text(json.dumps(expected))
        for part in ("queue", "incoming"):
            shutil.rmtree(store.data_dir / part)
        print(shutil.make_archive(str(FIXTURES / f"version-{FORMAT_VERSION}"), "zip", store.data_dir))


if __name__ == "__main__":
    main()
