"""What a program has put off importing stays asleep while it is watched."""

import os
import textwrap

import pytest

from audit.test_routes_against_today import Audited
from capture.project import RECIPES, TODAY, Project
from harness.children import child_env

LAZY = """
import importlib.machinery, importlib.util, os, sys, traceback, types

def wake(name):
    with open(os.environ["WOKEN"], "a") as log:
        print(name, *traceback.format_stack(limit=7), file=log)
    raise ImportError(name)

class Waking:
    def create_module(self, spec): return None
    def exec_module(self, module): wake(module.__name__)

def by_loader(name):
    spec = importlib.machinery.ModuleSpec(name, importlib.util.LazyLoader(Waking()))
    module = importlib.util.module_from_spec(spec)
    module.__file__ = f"/elsewhere/{name}.py"
    spec.loader.exec_module(module)
    return module

class by_subclass(types.ModuleType):
    def __getattr__(self, name): wake(name)
    __dict__ = property(lambda self: wake("__dict__"))

def by_function(name):
    module = types.ModuleType(name)
    module.__getattr__ = wake
    return module

class by_proxy:
    def __init__(self, name): self.name = name
    def __getattr__(self, name): wake(name)
    def __call__(self): wake("call")

class by_total_proxy:
    __slots__ = ("name", "target")
    def __init__(self, name): self.name = name
    def __getattribute__(self, name): wake(name)

def later(name):
    if name not in sys.modules:
        sys.modules[name] = globals()[os.environ["LAZINESS"]](name)
    return sys.modules[name]
"""
LIBRARY = """
    import lazy, toolbox
    from scipy.special import erf
    charts, torch, *others = map(lazy.later, "charts torch jax cupy numba warp".split())
    BACK_ENDS = {"fast": torch}

    def gaps_of(points):
        return np.sqrt(((points[:, None] - points[None]) ** 2).sum(axis=-1))

    def near(points, reach, shape=erf):
        if reach < -1e9:
            charts.draw(torch.tensor(points), BACK_ENDS)
        return np.argwhere(np.triu(gaps_of(points) < reach, 1))

    def spread(points):
        if len(points) > 10**6:
            charts.draw(points)
        if len(points) > 10**7:
            toolbox.sketches.draw(points)
        if len(points) > 10**8:
            import numba
        return np.exp(-gaps_of(points)).sum(axis=1)

    class Scene:
        def __init__(self):
            self.points, self.viewer, self.tools = np.ones(4), charts, [torch, 1]

        def move(self):
            self.points += 1
            return lambda: self.viewer

        def grow(self, by):
            self.points, self.shown = self.points + by, self.viewer
            return self.viewer, self.points
"""
MAIN = """
scene = lib.Scene()
for step in range(3):
    points = np.random.default_rng(step).random((60, 3))
    print(len(lib.near(points, 0.2)), lib.spread(points).sum(), scene.grow(step)[1])
    scene.move()
"""


@pytest.fixture(params=["loader", "subclass", "function", "proxy", "total_proxy"])
def files(request, tmp_path, monkeypatch):
    woken = tmp_path / "woken"
    woken.touch()
    monkeypatch.setenv("WOKEN", str(woken))
    monkeypatch.setenv("LAZINESS", f"by_{request.param}")
    (tmp_path / "root").mkdir()
    (tmp_path / "root" / "lazy.py").write_text(LAZY)
    (tmp_path / "root" / "toolbox.py").write_text("from lazy import wake as __getattr__")
    library = "import numpy as np\n" + textwrap.dedent(LIBRARY)
    yield {"lib.py": library, "main.py": f"import numpy as np, lib\n{MAIN}"}
    assert not woken.read_text()


@pytest.mark.heavy
def test_in_every_pass_and_operation(tmp_path, files):
    seams = (f"lib.py::{name}" for name in ("near", "spread", "Scene.grow", "Scene.move"))
    project = Project(tmp_path, files, *seams)
    for mode in ("sample", "census", "time", "capture", "floor"):
        project.run(mode)
    assert not project.notes("near", "stand_in_problem")
    results = {"seed": 1, "racing_clocks": True, "folder": str(tmp_path / "results")}
    project.run("time", results=results)
    assert project.ask("replay")["problem"] is None
    assert project.ask(
        "bind", recipes=[str(RECIPES / "radius-neighbours")], tolerance=None, **TODAY
    )["fit"]
    # A module cannot be saved, lazy or not.
    problem = project.ask("replay", store=project.sites[2]["store"])["problem"]
    assert (problem is None) == ("proxy" in os.environ["LAZINESS"])
    store = project.sites[1]["store"]
    assert project.ask("lower", store=store, folder=str(tmp_path))["refusal"] is None


@pytest.mark.heavy
def test_in_the_audit(tmp_path, files):
    routes = "def sound(points):\n    import lib\n    return lib.today(points)"
    audited = Audited(tmp_path, "spread", LIBRARY, MAIN, routes)
    assert not audited.failed("sound")
    assert not {"charts", "torch"} & {*audited.reply["packages"]}


def test_in_the_harness_and_in_what_a_patch_holds(tmp_path, files):
    script = f"""
        import sys
        sys.path.append({str(RECIPES / "shared")!r})
        import arrays, lib, measure
        from warp_eval.patch.parts.cuda_start import library_is_on_side_stream

        with measure.watch_launches(), measure.watch_warp_parts():
            measure.time_it(lambda: lib.spread(lib.np.ones((4, 3))))
        assert "torch" not in measure.env_fingerprint()["versions"]
        assert not (arrays.is_foreign(lib.np.ones(1)) or library_is_on_side_stream())
    """
    Project(tmp_path, files).python(["-c", textwrap.dedent(script)], child_env())


WOKEN_LATER = {
    "loader": """
        spec = importlib.util.find_spec("heavy")
        spec.loader = importlib.util.LazyLoader(spec.loader)
        sys.modules["heavy"] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules["heavy"])
    """,
    "proxy that keeps its place": """
        class Proxy:
            real = None
            def __getattr__(self, name):
                if Proxy.real is None:
                    del sys.modules["heavy"]
                    Proxy.real = importlib.import_module("heavy")
                    sys.modules["heavy"] = self
                return getattr(Proxy.real, name)
        sys.modules["heavy"] = Proxy()
    """,
}


@pytest.mark.parametrize("kind", WOKEN_LATER)
@pytest.mark.parametrize("hook_first", [True, False])
def test_one_that_the_program_wakes_is_seen(tmp_path, kind, hook_first):
    files = {"heavy/__init__.py": "from heavy.core import SIZE", "heavy/core.py": "SIZE = 3"}
    hook = "after_import('heavy', lambda: seen.append(awake('heavy').SIZE))"
    steps = [hook, textwrap.dedent(WOKEN_LATER[kind])]
    lines = [
        "import importlib.util, sys",
        "from warp_eval.harness.import_hook import after_import",
        "from warp_eval.harness.loaded import awake",
        "seen = []",
        *(steps if hook_first else steps[::-1]),
        "assert awake('heavy') is None and not seen and 'heavy.core' not in sys.modules",
        "sys.modules['heavy'].SIZE",
        "assert seen == [3] and awake('heavy').SIZE == 3",
    ]
    Project(tmp_path, files).python(["-c", "\n".join(lines)], child_env())
