"""A forked job finds what it needs loaded."""

import subprocess
import sys

from tests.manual import ROOT

SCRIPT = """
import sys
from pathlib import Path

import segdash.jobs.preload
from tests.jobs.at_once import run_here
from segdash.projects.store import Store
from tests.projects.samples import new_run, small_frame

folder, loaded = Path(sys.argv[1]), set(sys.modules)
small_frame().to_csv(folder / "survey.csv", index=False)
store = Store(folder / "data")
project = store.create("Survey", upload=folder / "survey.csv")

def work(task, **args):
    assert run_here(store, project.create_job(task, **args)).status == "done"

work("read")
run = new_run(project)
work("fit", run_id=run.id)
segmentation = run.study().view(2).segmentation.model_dump()
for kind, extension in (("deck", ".pptx"), ("tables", ".xlsx"), ("data", ".csv")):
    work("export", run_id=run.id, kind=kind, extension=extension, segmentation=segmentation)
late = {name for name in sys.modules.keys() - loaded if "." not in name or name.startswith("segdash")}
assert late <= sys.stdlib_module_names, late
"""


def test_no_job_has_a_library_left_to_import(tmp_path):
    done = subprocess.run([sys.executable, "-c", SCRIPT, tmp_path], cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
