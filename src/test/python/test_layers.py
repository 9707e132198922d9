"""The packages of `warp_eval` import only downwards, and no two modules import each other."""

import ast
import graphlib
import importlib.util

import pytest

from harness.children import SCRIPTS

pytestmark = pytest.mark.without_warp

LAYERS = [
    "__init__",
    "messages",
    "harness",
    "target",
    "values",
    "capture",
    "profile",
    "patch",
    "binding",
    "audit",
    "whole_run",
    "lower",
    "sweep",
    "operations",
    "trial",
]

MODULES = {
    ".".join(file.relative_to(SCRIPTS).with_suffix("").parts): file
    for file in SCRIPTS.glob("warp_eval/**/*.py")
}


def imported_by(module):
    names = set()
    for node in ast.walk(ast.parse(MODULES[module].read_bytes())):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            written = "." * node.level + (node.module or "")
            source = importlib.util.resolve_name(written, module.rpartition(".")[0])
            names |= {source, *(f"{source}.{alias.name}" for alias in node.names)}
    return MODULES.keys() & {*names, *(f"{name}.__init__" for name in names)}


def layer(module):
    return [*LAYERS, module.split(".")[1]].index(module.split(".")[1])


def test_imports_lead_downwards_and_never_in_a_circle():
    graph = {module: imported_by(module) for module in MODULES}
    assert "warp_eval.target.__init__" in graph["warp_eval.audit.footprint"]
    assert [(a, b) for a in graph for b in graph[a] if layer(a) < layer(b)] == []
    graphlib.TopologicalSorter(graph).prepare()
