"""A repeated call does the work that the application's did, and no more."""

import pytest

from capture.project import Project
from harness.children import child_env

pytestmark = pytest.mark.without_warp

MAIN = """
import functools, itertools, time

_cache = {{}}
ticks = itertools.count()
time.perf_counter = lambda: getattr(time, "computed", 0) * 0.01 + next(ticks) * 1e-6

def compute(x):
    time.computed = getattr(time, "computed", 0) + 1
    return x * x

remembered = functools.cache(compute)

class Model:
    def __init__(self):
        self.memo = {{}}

def work(model, x):
    {body}

if __name__ == "__main__":
    model = Model()
    for step in range(6):
        work(model, {passed})
"""
REPEATED = """
import sys, time
from pathlib import Path
from warp_eval.capture.samples import Samples
run = Samples(Path.cwd(), Path(sys.argv[1]), "pickle").run()
for _ in range(2):
    run.reset()
    before = getattr(time, "computed", 0)
    for call in run.calls:
        call()
print((getattr(time, "computed", 0) - before) / len(run.calls))
"""
BODIES = {
    "a helper under functools.cache": "return remembered(x)",
    "a global": "return _cache[x] if x in _cache else _cache.setdefault(x, compute(x))",
    "an attribute": "return model.memo.get(x) or model.memo.setdefault(x, compute(x))",
}


@pytest.mark.parametrize("memo", BODIES)
@pytest.mark.parametrize(("passed", "computed"), [("step + 1", 1), ("7", 0)], ids=["missed", "hit"])
def test_a_memo_is_hit_only_if_the_application_hit_it(tmp_path, memo, passed, computed):
    main = MAIN.format(body=BODIES[memo], passed=passed)
    project = Project(tmp_path, {"main.py": main}, "main.py::work")
    project.run("capture")
    assert project.ask("replay")["forgets"] == bool(computed)
    printed = project.python(["-c", REPEATED, project.sites[0]["store"]], child_env())
    assert float(printed) == computed
