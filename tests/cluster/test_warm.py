import subprocess
import sys

SCRIPT = """
import gc
from segdash.cluster.options import Options
from segdash.cluster.warm import compile_kernels
from segdash.progress import silent
from segdash.segments.methods import METHODS
from tests.cluster.bagged.samples import mixed

def loaded():
    kernels = [each for each in gc.get_objects() if type(each).__name__ == "CPUDispatcher"]
    return {(k.__name__, str(s)) for k in kernels if k.__module__.startswith("segdash") for s in k.signatures}

compile_kernels()
before = loaded()
for method in METHODS.values():
    method.fit(mixed(respondents=120)[0], Options((2, 3), replicates=5, base="lvq"), silent)
assert len(before) > 5 and loaded() == before, loaded() - before
"""


def test_no_method_has_a_kernel_left_to_compile(pytestconfig):
    command = [sys.executable, "-c", SCRIPT]
    done = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
