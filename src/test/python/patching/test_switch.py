"""Patched code, run with its switch on and off."""

import textwrap

import pytest

from patching.patches import module_source, printed, write_patch

NAMING = "def serve(call, module):\n    return module.__name__, sorted(call.items())\n"


def library(root, text, path="lib.py"):
    (root / path).parent.mkdir(exist_ok=True)
    (root / path).write_text(textwrap.dedent(text))


def test_a_write_in_place_happens_once_whether_served_or_declined(root):
    library(root, "def step(u):\n    u.append('present')\n", "pack/lib.py")
    route = """
        def serve(call, module):
            if call["u"]:
                return NotImplemented
            call["u"].append("route")
        """
    reply, on = write_patch(root, "pack/lib.py::step", module_source(root, route))
    program = "from pack.lib import step; u = []; print(step(u), step(u), u)"
    assert reply["route_file"] == "_lib_step_fast.py"
    assert printed(root, program, on) == "None None ['route', 'present']"
    assert printed(root, program, {}) == "None None ['present', 'present']"


@pytest.mark.parametrize(
    "parameters", ["a, c", "a, route", "a, b=2, c=3", "a, /, b=2, *rest, c=3, **more"]
)
def test_a_route_gets_the_arguments_as_python_names_them(root, parameters):
    library(root, f"def seam({parameters}):\n    return 'lib', sorted(locals().items())\n")
    _, on = write_patch(root, "lib.py::seam", module_source(root, NAMING))
    program = """
        from lib import seam
        for args in [(), (1,), (1, 5), (1, 5, 6, 7)]:
            for kwargs in [{}, {"a": 8}, {"c": 9}, {"c": 9, "b": 4}, {"z": 0}]:
                try:
                    print(seam(*args, **kwargs))
                except TypeError as error:
                    print(error)
        """
    assert printed(root, program, on) == printed(root, program, {})


def test_two_seams_of_one_file_each_get_their_own_route(root):
    library(root, "import os\ndef one(): ...\nclass A:\n  @staticmethod\n  def two(): ...\n")
    on = {}
    for symbol in ("one", "A.two"):
        route = module_source(root, f"def serve(call, module): return {symbol!r}")
        on |= write_patch(root, f"lib.py::{symbol}", route)[1]
    assert printed(root, "import lib; print(lib.one(), lib.A().two())", on) == "one A.two"


@pytest.mark.parametrize("route", ["fast", "warp"])
def test_a_route_without_its_package_or_device_is_ignored_with_a_warning(root, route):
    library(root, "def seam():\n    return 'present'\n")
    source = module_source(root, "import not_installed" if route == "fast" else NAMING)
    _, on = write_patch(root, "lib.py::seam", source, route)
    program = """
        import warnings
        with warnings.catch_warnings(record=True) as caught:
            import lib
            print(lib.seam(), caught[-1].message)
        """
    said = printed(root, program, {**on, "LIB_SEAM_ROUTE_DEVICE": "cpu"})
    assert f"present LIB_SEAM_ROUTE={route} is ignored" in said


def test_a_cached_method_keeps_its_attributes_and_binds(root):
    library(root, "import functools\nclass A:\n  @functools.lru_cache\n  def seam(self, x): ...\n")
    route = module_source(root, "def serve(call, module): return type(call['self']).__name__")
    _, on = write_patch(root, "lib.py::A.seam", route)
    program = "from lib import A; print(A().seam(1), A.seam.cache_info().maxsize, A.seam.__name__)"
    assert printed(root, program, on) == "A 128 seam"


@pytest.mark.heavy
def test_a_jitted_seam_still_serves_jitted_callers(root):
    library(
        root,
        """
        from numba import njit
        @njit
        def seam(x, y=1):
            return x + y
        @njit
        def outer(x):
            return 2 * seam(x)
        @njit
        def given(function):
            return function(1, 1)
        """,
    )
    _, on = write_patch(root, "lib.py::seam", module_source(root, NAMING))
    program = """
        import pickle
        from lib import *
        print(seam(1)[1], outer(2), given(seam), seam.py_func(3), len(seam.signatures) > 0)
        print(pickle.loads(pickle.dumps(seam)) is seam)
        """
    assert printed(root, program, on) == "[('x', 1), ('y', 1)] 6 2 4 True\nTrue"


@pytest.mark.parametrize(
    ("body", "setting", "off", "on"),
    [
        ("def seam(x, workers=1, z=0):\n  return workers", "workers", 1, 3),
        ("def seam(x):\n  return dict(é=')', n_jobs=1)['n_jobs']", "n_jobs", 1, 3),
        ("def seam(x):\n  return dict(parallel=False)['parallel']", "parallel", False, True),
        ("def seam(x):\n  return x.query(\n  ')',  # (\n  )", None, 0, 3),
    ],
)
def test_a_serial_setting_is_undone_only_when_switched(root, body, setting, off, on):
    (root / "lib.py").write_bytes(f"# coding: latin-1\n{body}\n".encode("latin-1"))
    source = {"kind": "threads", "setting": setting, "line": 3}
    _, variables = write_patch(root, "lib.py::seam", source, "threads")
    program = """
        import lib, os, types
        os.cpu_count, os.sched_getaffinity = lambda: 64, lambda process: {4, 5, 9}
        print(lib.seam(types.SimpleNamespace(query=lambda x, workers=0: workers)))
        """
    assert [printed(root, program, each) for each in ({}, variables)] == [str(off), str(on)]


def test_a_setting_that_is_not_there_changes_nothing(root):
    library(root, "def seam(x):\n  return x(workers=2)\n")
    write_patch(root, "lib.py::seam", {"kind": "threads", "setting": "workers", "line": 2})
    assert [file.read_text() for file in root.iterdir()] == [
        "def seam(x):\n  return x(workers=2)\n"
    ]
