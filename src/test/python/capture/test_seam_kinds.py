"""Seams under decorators and compilers, closures, and the arrays of other libraries."""

import pytest

from capture.project import Project


def seams(path, names):
    return [f"{path}::{name}" for name in names.split()]


def test_decorated_seams_are_counted_and_keep_their_interface(tmp_path):
    files = {
        "tools.py": "def logged(f):\n    return lambda *args: f(*args)",
        "lib.py": """
            import asyncio, functools
            from tools import logged

            @functools.lru_cache(maxsize=None)
            def cached(x):
                return x + 1

            @logged
            def bare(x):
                return x

            class Shape:
                @functools.cached_property
                def area(self):
                    return 6
                @functools.cache
                def side(self, n):
                    return n

            async def later(x):
                await asyncio.sleep(0)
                return x
        """,
        "main.py": """
            import asyncio, pickle
            from lib import *
            shape = Shape()
            print(cached(1), cached(1), cached.cache_info().hits, bare(3), shape.area, shape.area)
            print(shape.side(2), asyncio.run(later(5)), end=" ")
            print(pickle.loads(pickle.dumps(cached)) is cached)
        """,
    }
    project = Project(tmp_path, files, *seams("lib.py", "cached bare Shape.area Shape.side later"))
    seen = project.run("capture")
    assert project.output == "2 2 1 3 6 6\n2 5 True\n"
    assert [tally["calls"] for tally in seen.values()] == [2, 1, 1, 1, 1]
    assert "coroutine" in seen["later"]["stand_in_problem"]
    assert project.ask("replay")["problem"] is None


def test_the_work_of_a_closure_belongs_to_the_function_that_made_it(tmp_path):
    main = """
        import inspect, time, types
        def make(pause):
            def wait(times=1):
                time.sleep(pause * times)
                return times
            return types.SimpleNamespace(wait=wait)
        def keeps_its_own(x):
            return sorted(x, key=lambda each: -each)
        made = make(0.02)
        print(made.wait(), made.wait(times=2), inspect.signature(made.wait), keeps_its_own([1, 2]))
    """
    project = Project(tmp_path, {"main.py": main}, *seams("main.py", "make keeps_its_own"))
    seen = project.run("time")
    assert project.output == "1 2 (times=1) [2, 1]\n"
    assert (seen["make"]["calls"], seen["make"]["busy_s"] >= 0.06) == (3, True)
    seen = project.run("capture")
    assert "inner functions" in seen["make"]["stand_in_problem"]
    assert seen["keeps_its_own"]["stand_in_problem"] is None
    assert "inner functions" in project.ask("replay")["problem"]


def test_a_closure_may_become_a_method(tmp_path):
    main = """
        import types
        class Solver:
            def register(self, step):
                def operator(self):
                    return step * 2
                self.operator = types.MethodType(operator, self)
                return self.operator
        solver = Solver()
        print(solver.register(4).__self__ is solver, solver.operator())
    """
    project = Project(tmp_path, {"main.py": main}, "main.py::Solver.register")
    for mode in ("time", "capture"):
        assert project.run(mode)["Solver.register"]["calls"] == 2
        assert project.output == "True 8\n"


STAND_IN_TORCH = """
    import time, types
    import numpy as np

    allocations = 0

    class Tensor:
        device, __cuda_array_interface__ = "cuda:0", {}
        def __init__(self, values):
            global allocations
            allocations += 1
            self._values = values
            self.shape, self.dtype, self.nbytes = values.shape, values.dtype, values.nbytes
        def get(self):
            return self._values.copy()
        def kernel(self):
            time.sleep(0.05)
            return Tensor(self._values + 1)

    cuda = types.SimpleNamespace(
        is_initialized=lambda: True,
        synchronize=lambda: None,
        memory_stats=lambda: {"allocation.all.allocated": allocations},
    )
"""


def test_a_host_fallback_behind_device_arrays_is_detected(tmp_path):
    main = """
        import time, numpy as np, torch
        def copies_and_returns(x):
            values = x.get()
            time.sleep(0.05)
            return torch.Tensor(values)
        def reads_in_native_code(x):
            return x._values + 1
        def on_the_device(x):
            return x.kernel().kernel().get()
        def on_the_host(x):
            return x + 1
        x = torch.Tensor(np.ones(100))
        copies_and_returns(x), reads_in_native_code(x), on_the_device(x), on_the_host(np.ones(3))
    """
    names = "copies_and_returns reads_in_native_code on_the_device on_the_host"
    project = Project(
        tmp_path, {"main.py": main, "torch.py": STAND_IN_TORCH}, *seams("main.py", names)
    )
    copied, native, *honest = (tally["host_fallback"] for tally in project.run("census").values())
    assert "on cuda:0, but most of their size was copied to the host by `get`" in copied
    assert "allocated nothing there" in native
    assert honest == [None, None]


@pytest.mark.heavy
def test_numba_compiles_the_seam_itself_whenever_it_is_asked_to(tmp_path):
    library = """
        import numba
        @numba.njit
        def fill(out):
            for i in range(len(out)):
                out[i] = inner(i) + rebound(i)
        @numba.njit
        def inner(i):
            return i * i
        def rebound(i):
            return i
        rebound = numba.njit(rebound)
        def plain(i):
            return -i
        fast = numba.njit(plain)
    """
    main = """
        import numpy, lib
        out = numpy.zeros(3)
        lib.fill(out)
        print(out, lib.fast(1), lib.rebound(2))
    """
    project = Project(
        tmp_path, {"lib.py": library, "main.py": main}, *seams("lib.py", "fill inner rebound plain")
    )
    seen = project.run("capture")
    assert project.output == "[0. 2. 6.] -1 2\n"
    assert [tally["calls"] for tally in seen.values()] == [1, 0, 1, 1]
    assert "compiled code cannot be seen" in seen["inner"]["problem"]
    assert "under another name" in seen["plain"]["stand_in_problem"]
    reply = project.ask("replay")
    assert (reply["problem"], reply["written"]) == (None, ["out"])


@pytest.mark.heavy
def test_a_jitted_seam_is_captured_and_a_traced_one_says_why_not(tmp_path):
    library = """
        import jax
        @jax.jit
        def outer(state, mode="sum"):
            return {"x": inner(state["x"]), "total": getattr(state["x"], mode)()}
        def inner(x):
            return x * 2
    """
    main = "import jax.numpy as np, lib\nprint(lib.outer(lib.outer({'x': np.ones(3)}))['x'])"
    project = Project(
        tmp_path, {"lib.py": library, "main.py": main}, *seams("lib.py", "outer inner")
    )
    seen = project.run("capture")
    assert (seen["outer"]["untimed"], seen["outer"]["stand_in_problem"]) == (None, None)
    assert "JAX traces it" in seen["inner"]["untimed"]
    assert "JAX traces it" in project.ask("replay", store=project.sites[1]["store"])["problem"]
    assert project.ask("replay")["problem"] is None
    assert project.run("floor", seams=["outer"])["outer"]["stand_in_problem"] is None
    assert project.output == "[4. 4. 4.]\n"


def test_a_module_that_is_passed_is_saved_by_its_name(tmp_path):
    library = "def root(x, library):\n    return library.sqrt(x)"
    main = "import lib, math\nlib.root(2.0, math)"
    project = Project(tmp_path, {"lib.py": library, "main.py": main}, *seams("lib.py", "root"))
    project.run("capture")
    assert project.ask("replay")["problem"] is None


@pytest.mark.heavy
def test_tensors_in_objects_replay_and_gradients_forbid_a_stub(tmp_path):
    library = """
        import torch
        class Cloud:
            def __init__(self):
                self.points = torch.arange(6.0).reshape(3, 2)
        def move(cloud):
            cloud.points += 1
            return cloud.points.sum(0)
        def loss(weights):
            return (weights * weights).sum()
        def double(x):
            return x * 2
    """
    main = """
        import sys, torch, lib
        cloud, weights = lib.Cloud(), torch.ones(2, requires_grad=True)
        lib.move(cloud), lib.loss(weights).backward()
        if "compile" in sys.argv:
            compiled = torch.compile(lambda x: lib.double(x), backend="eager", fullgraph=True)
            assert compiled(torch.ones(1)) == 2
        print(lib.move(cloud), cloud.points[0], weights.grad)
    """
    project = Project(
        tmp_path, {"lib.py": library, "main.py": main}, *seams("lib.py", "move loss double")
    )
    assert (
        "gradients flow" in project.run("capture", "main.py", "compile")["loss"]["stand_in_problem"]
    )
    expected = project.output
    reply = project.ask("replay")
    assert (reply["problem"], reply["result"]) == (None, "torch float32[2] on cpu")
    assert project.run("floor", seams=["move"])["move"]["stand_in_problem"] is None
    assert project.output == expected
