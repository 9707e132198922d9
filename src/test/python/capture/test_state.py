"""A result is the return value plus the state written: in replays and in floors."""

import os
import subprocess
import sys

import numpy as np
import pytest

from capture.project import Project
from harness.children import child_env
from warp_eval.capture import store
from warp_eval.capture.agreement import ROUNDING, compare_outcomes
from warp_eval.capture.outcome import observe

pytestmark = pytest.mark.without_warp

SIMULATION = """
    import random
    import numpy as np

    LOG = []
    STIFFNESS = 1.0

    class Body:
        def __init__(self, number):
            self.number, self.hits = number, 0

    class World:
        def __init__(self):
            self.x, self.bodies = np.arange(4.0), [Body(n) for n in range(50)]
            self.rng, self._cache, self._table = np.random.default_rng(0), {}, None

        def push(self, out, step):
            print("computed")
            if step == 3:
                raise KeyError("skipped")
            self._cache[step] = lambda: 0
            self._table = self._table or [1.0, 2.0]
            self.x += STIFFNESS * self._table[0] * self.rng.random() + random.random()
            self.energy = {"total": float(self.x.sum())}
            out[:] = self.x * 2
            self.bodies[step].hits += 1
            LOG.append(step)
            return self.bodies[step], self.x
"""
MAIN = """
    import random
    import numpy as np
    import lib
    from warp_eval.capture import sampling

    sampling.RUN_SECONDS = 600
    random.seed(1)
    lib.STIFFNESS = 3.0
    world, out = lib.World(), np.zeros(4)
    for step in range(22):
        try:
            body, x = world.push(out, step)
        except KeyError:
            continue
        assert body is world.bodies[step] and x is world.x
        world.x *= 0.5
    print(world.x, world.energy, out, lib.LOG, [body.hits for body in world.bodies])
    print(world.rng.random(), random.random())
"""


@pytest.fixture(scope="module")
def stateful(tmp_path_factory):
    # The cache holds a function, so the world pickles only as it drops that.
    library = (
        SIMULATION
        + """
        def __getstate__(self):
            return {**vars(self), "_cache": {}}
    """
    )
    files = {"lib.py": library, "main.py": MAIN}
    project = Project(tmp_path_factory.mktemp("state"), files, "lib.py::World.push")
    assert project.run("capture")["World.push"]["stand_in_problem"] is None
    project.real_output = project.output
    return project


def test_a_stub_writes_what_the_seam_wrote_and_returns_the_live_objects(stateful):
    assert stateful.run("floor")["World.push"]["stand_in_problem"] is None
    assert stateful.output == stateful.real_output.replace("computed\n", "")


def test_a_replay_has_the_globals_of_its_moment_and_names_what_is_written(stateful):
    reply = stateful.ask("replay")
    assert reply["problem"] is None
    assert reply["written"] == [
        "<module>.LOG",
        "out",
        "self.bodies",
        "self.energy",
        "self.rng",
        "self.x",
    ]


def test_a_run_repeats_consecutive_calls_on_shared_objects_after_a_reset(stateful):
    assert stateful.ask("replay")["consecutive"] == 16
    script = f"""
from pathlib import Path
from warp_eval.capture.samples import Samples
run = Samples(Path.cwd(), Path({stateful.sites[0]["store"]!r}), "pickle").run()
seen = []
for _ in range(2):
    results = [(body.number, body.hits, x.sum(), id(x)) for body, x in (c() for c in run.calls)]
    seen.append(results)
    run.reset()
assert seen[0] == seen[1] and len({{each[3] for each in results}}) == 1
assert [each[:2] for each in results] == [(step, 1) for step in range(4, 20)]
"""
    stateful.python(["-c", script], child_env())


class Holder:
    def __init__(self):
        self.values, self._hidden = np.ones(3), 0.0


def differences(first, second):
    outcomes = [observe(each, {"holder": Holder()}) for each in (first, second)]
    return compare_outcomes(*outcomes, ROUNDING).where


def test_outcomes_agree_however_the_state_was_written():
    assert not differences(
        lambda holder: holder.values.fill(2),
        lambda holder: setattr(holder, "values", np.full(3, 2.0)),
    )
    assert not differences(lambda holder: holder.values.fill(1 + 1e-12), lambda holder: None)
    assert differences(lambda holder: None, lambda holder: holder.values.fill(2)) == [
        "holder.values"
    ]
    assert differences(lambda holder: [1, 2], lambda holder: (1, 2)) == ["result (type)"]


def test_a_private_attribute_counts_only_when_it_is_all_that_a_call_does():
    def hide(value, result):
        return lambda holder: setattr(holder, "_hidden", value) or result

    assert differences(hide(1.0, None), hide(2.0, None)) == ["holder._hidden"]
    assert not differences(hide(1.0, 5), hide(2.0, 5))


def test_a_generator_is_recorded_item_by_item(tmp_path):
    main = """
        def rows(count):
            print("computed")
            row = [0]
            for row[0] in range(count):
                yield row
        if __name__ == "__main__":
            print([row[0] for row in rows(3)], next(rows(10**9)))
    """
    project = Project(tmp_path, {"main.py": main}, "main.py::rows")
    assert project.run("capture")["rows"]["stand_in_problem"] is None
    assert project.run("floor")["rows"]["stand_in_problem"] is None
    assert project.output == "[0, 1, 2] [0]\n"
    reply = project.ask("replay")
    assert (reply["calls"], reply["problem"], reply["result"]) == ([0], None, "list of 3")


def test_an_argument_that_cannot_be_saved_is_named_and_still_has_a_floor(tmp_path):
    main = """
        def constant(value):
            return lambda: value
        class Calculator:
            def __init__(self):
                self.rule = eval("lambda x: 2 * x")
            def calculate(self, x):
                self.result = constant(self.rule(x))
        calculator = Calculator()
        calculator.calculate(4)
        print(calculator.result())
    """
    project = Project(tmp_path, {"main.py": main}, "main.py::Calculator.calculate")
    project.run("capture")
    assert "the argument `self` cannot be saved" in project.ask("replay")["problem"]
    assert project.run("floor")["Calculator.calculate"]["stand_in_problem"] is None
    assert project.output == "8\n"


def test_a_wrapper_from_another_module_keeps_its_constants_to_itself(tmp_path):
    tools = """
        SCALE = 1000
        def timed(function):
            def wrapper(x):
                return function(x) + SCALE
            return wrapper
    """
    main = """
        from tools import timed
        SCALE = 2
        @timed
        def scaled(x):
            return x * SCALE
        print(scaled(4))
    """
    project = Project(tmp_path, {"tools.py": tools, "main.py": main}, "main.py::scaled")
    project.run("capture")
    assert project.ask("replay")["problem"] is None


RULES = """
    def scaling(factor):
        calls = 0
        def scale(x, offset=1):
            {}
            return factor * x + offset
        return scale
    class Calculator:
        def __init__(self):
            self.rules = [scaling(2), lambda x: x + len(self.rules), lambda x: -x]
        def calculate(self, x, report=lambda value: value):
            return report([rule(x) for rule in self.rules])
    print(Calculator().calculate(4))
"""


def test_inner_functions_among_the_arguments_are_replayed(tmp_path):
    project = Project(tmp_path, {"main.py": RULES.format("")}, "main.py::Calculator.calculate")
    project.run("capture")
    assert project.ask("replay")["problem"] is None


def test_an_inner_function_that_rebinds_a_shared_variable_is_not_saved(tmp_path):
    main = RULES.format("nonlocal calls; calls += 1")
    project = Project(tmp_path, {"main.py": main}, "main.py::Calculator.calculate")
    project.run("capture")
    assert "`scale` rebinds a variable of its closure" in project.ask("replay")["problem"]


def test_a_saved_inner_function_runs_the_code_of_a_patched_copy(tmp_path):
    script = "import pickle, sys, rules; from warp_eval.values.pickling import dumps; "

    def run(body, statement, given=b""):
        (tmp_path / "rules.py").write_text(f"def make(k):\n    {body}\n")
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
        command = [sys.executable, "-B", "-c", script + statement]
        return subprocess.check_output(command, input=given, cwd=tmp_path, env=environment)

    saved = run("return lambda x: k * x", "sys.stdout.buffer.write(dumps(rules.make(3)))")
    loading = "print(pickle.load(sys.stdin.buffer)(2))"
    assert run("return lambda x: k + x + 100", loading, saved) == b"105\n"
    assert run("other = lambda x: k - x; return lambda x: k * x", loading, saved) == b"6\n"


def test_an_object_that_can_be_saved_only_before_its_first_call_is_not_replayed(tmp_path):
    main = """
        import threading
        class Calculator:
            def calculate(self, x):
                self._lock = threading.Lock()
                return 2 * x
        calculator = Calculator()
        print(calculator.calculate(4), calculator.calculate(5))
    """
    project = Project(tmp_path, {"main.py": main}, "main.py::Calculator.calculate")
    project.run("capture")
    assert "the argument `self` cannot be saved" in project.ask("replay")["problem"]


def test_a_replay_that_writes_something_else_does_not_count(tmp_path):
    main = """
        import os
        def stamp(out):
            out["pid"] = os.getpid()
        if __name__ == "__main__":
            stamp({})
    """
    project = Project(tmp_path, {"main.py": main}, "main.py::stamp")
    project.run("capture")
    assert project.ask("replay")["problem"].endswith("differs from the recorded one, at `out`")


def test_one_cap_holds_for_all_seams_and_processes(tmp_path):
    main = """
        import os
        from warp_eval.capture import store
        store.CAPS.update(samples=300_000, spool=500_000)
        def first(data):
            return data[::-1]
        def second(data):
            return data[::-1]
        for worker in range(3):
            if os.fork() == 0:
                for call in range(40):
                    first(os.urandom(20_000)), second(os.urandom(20_000))
                os._exit(0)
        for worker in range(3):
            os.wait()
    """
    project = Project(tmp_path, {"main.py": main}, "main.py::first", "main.py::second")
    project.run("capture")
    files = [file for file in (tmp_path / "captures").rglob("*") if file.is_file()]
    assert 400_000 < sum(file.stat().st_size for file in files) <= 801_000
    assert project.total("first") == 120
    assert project.notes("first", "stand_in_problem") == {
        "its results exceed the cap on the replay spool"
    }
    assert sum(store.CAPS.values()) == 3 * 2**30


def test_calls_that_only_the_recording_causes_are_not_counted(tmp_path):
    main = """
        def size(mesh):
            return 3
        class Mesh:
            def copy(self):
                return size(self) and Mesh()
        def query(mesh):
            return 0
        query(Mesh()), size(Mesh())
    """
    seen = Project(tmp_path, {"main.py": main}, "main.py::query", "main.py::size").run("capture")
    assert (seen["query"]["calls"], seen["size"]["calls"]) == (1, 1)


def test_a_recursive_seam_is_one_call_with_one_effect(tmp_path):
    main = """
        def fill(seen, n):
            seen.append(n)
            return n and fill(seen, n - 1)
        seen = []
        fill(seen, 3)
        print(seen)
    """
    project = Project(tmp_path, {"main.py": main}, "main.py::fill")
    for mode in ("capture", "floor"):
        seen = project.run(mode)["fill"]
        assert (seen["calls"], seen["stand_in_problem"]) == (1, None)
        assert project.output == "[3, 2, 1, 0]\n"


def test_objects_that_are_only_keys_come_back_live(tmp_path):
    main = """
        class Agent:
            def __init__(self, space):
                self.space = space
        class Space:
            def first(self):
                return next(iter(self.index))
        if __name__ == "__main__":
            space = Space()
            space.index = {Agent(space): number for number in range(100)}
            print(space.index[space.first()])
    """
    project = Project(tmp_path, {"main.py": main}, "main.py::Space.first")
    for mode in ("capture", "floor"):
        assert project.run(mode)["Space.first"]["stand_in_problem"] is None
        assert project.output == "0\n"
    assert project.ask("replay")["problem"] is None
