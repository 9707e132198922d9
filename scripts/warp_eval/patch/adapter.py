"""The `serve` of a recipe's route: it guards a call, passes it on and lays out the result."""

from __future__ import annotations

import ast
import json
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from warp_eval.patch.literals import expression, literal
from warp_eval.patch.pieces import Module
from warp_eval.patch.result_layout import FOREIGN, laid_out, leaves, suits_warp
from warp_eval.patch.specialize.specializer import specialized
from warp_eval.patch.standalone import read_module, standalone

IMPORTS = """\
import importlib
import os
import cupy
import jax
import numpy as np
import torch
import warp as wp
from arrays import is_foreign, on_host
from guards import Named, Unproven, dense_tensor, host_array, number
from layouts import as_array, as_tensor
from warp_arrays import callers_device
from warp_layouts import handed_to
"""
CONTAINERS = {
    "array": "np.ndarray",
    "sequence": "(list, tuple)",
    "jax": "jax.Array",
    "cupy": "cupy.ndarray",
}
NOT_FOR_ROUTES = ("layout", "order", "too_costly", "envelope")
"""The options of a binding that only the checks and the guards read."""
ENVIRONMENT = "<environment>"
"""Starts the access of a variable. `<a/b>` starts one in the module `a.b`."""
ABSENT = "Absent()"
"""Among a setting's values, it says that some captured call had nothing in that place."""
LENGTH, KIND, PRESENCE, QUESTION = "__len__()", "__class__()", "has ", "? "
"""An access may end in what is asked of a value, as in `has periodic` or `? (x % 10) == 0`."""


class Adapter:
    def __init__(self, binding: dict[str, Any], entry: str, requires: str, on_warp: bool) -> None:
        self._binding, self._entry, self._on_warp = binding, entry, on_warp
        self._on_torch = requires == "torch"
        self._roles: dict[str, dict[str, Any]] = binding["roles"]
        self._layout = binding["options"]["layout"]
        self._shown = list(leaves(self._layout["result"]))
        self._laid_out_in_warp = on_warp and suits_warp(self._layout["result"])
        self._gives_tensors = any(leaf["container"] == "tensor" for leaf in self._shown)
        self._tensors = [name for name, x in self._roles.items() if x["container"] == "tensor"]
        self._placed = [name for name in self._tensors if self._roles[name]["rank"]]
        self._foreign = [name for name, x in self._roles.items() if x["container"] in FOREIGN]

    def fitted(self, route_file: Path) -> str:
        """`around`, without what this binding cannot reach."""
        general = self.around(route_file)
        containers = {each["container"] for each in (*self._roles.values(), *self._shown)}
        absent = {
            "is_tensor": not self._on_torch and "tensor" not in containers,
            "is_foreign": containers.isdisjoint(FOREIGN),
        }
        answers = {question: False for question in absent if absent[question]}
        precision = self._binding["options"].get("precision")
        reals = [precision] if precision else [x.get("dtype") for x in self._roles.values()]
        fitted = specialized(general, "serve", answers, {"REALS": reals})
        # The engine proves its checks by putting the route's fault into this text.
        return fitted if all(each in fitted for each in _faults_of(route_file)) else general

    def around(self, route_file: Path) -> str:
        """One file, with the route and all that it uses."""
        shared = [route_file.parent, route_file.parent.with_name("shared")]
        return standalone([read_module(route_file), self._module()], shared)

    def _module(self) -> Module:
        body = [
            '"""The result for these arguments, or NotImplemented for the present code."""',
            "try:",
            *_indented(self._guards()),
            "except (Unproven, AttributeError, LookupError, TypeError, ValueError):",
            "    return NotImplemented",
            *self._placing(),
        ]
        work = [*self._call(), *self._result()]
        if self._on_warp:
            work = [f"with {self._device()}:", *_indented(work)]
        head = f"def serve(call, module{', device' * self._on_warp}):"
        return Module("\n".join([IMPORTS, head, *_indented([*body, *work])]))

    def _guards(self) -> Iterator[str]:
        for name, values in self._binding["settings"].items():
            seen = ", ".join(map(expression, values))
            value = _value(name.split("."))
            if ABSENT in values:
                value = f"if_present(lambda: {value})"
            yield f"require_setting({value}, {seen})"
        for name, role in self._roles.items():
            if role["container"] != "literal":
                yield f"{name} = {_input(role, self._on_warp)}"
        for role, *bounds in self._binding["options"].get("envelope", ()):
            yield f"require_within({role}, {', '.join(map(literal, bounds))})"
        if self._tensors and any(leaf["dtype"].startswith("float") for leaf in self._shown):
            tensors = ", ".join(_value(self._roles[name]["access"]) for name in self._tensors)
            yield f"require_no_gradients([{tensors}])"

    def _placing(self) -> Iterator[str]:
        if self._gives_tensors or self._on_torch:
            yield f"place = {self._placed[0]}.device" if self._placed else 'place = "cpu"'
        for name, role in self._roles.items():
            if role["container"] == "literal":
                yield f"{name} = {expression(role['access'][1])}"
            elif self._on_torch and role["rank"]:
                yield f"{name} = torch.as_tensor({name}, device=place).detach()"
            elif name in self._placed and not self._on_warp:
                yield f"{name} = on_host({name})"

    def _device(self) -> str:
        if movable := [*self._placed, *self._foreign]:
            return f"callers_device([{', '.join(movable)}], device) as device"
        return "wp.ScopedDevice(device)"

    def _call(self) -> Iterator[str]:
        options = {**self._binding["options"], "parts": self._layout["parts"]}
        keywords = [
            *(f"{name}={name}" for name in self._roles),
            *(f"{name}={literal(x)}" for name, x in options.items() if name not in NOT_FOR_ROUTES),
            *["device=device"] * self._on_warp,
        ]
        yield f"found = {self._entry}({', '.join(keywords)})"
        yield "if found is None:"
        yield "    return NotImplemented"

    def _result(self) -> Iterator[str]:
        if self._laid_out_in_warp:
            yield f"came_from_device = any(map(is_foreign, [{', '.join(self._foreign)}]))"
        else:
            part = "as_tensor(part, place)" if self._gives_tensors else "on_host(part)"
            yield f"found = {{name: {part} for name, part in found.items()}}"
        result = laid_out(self._layout["result"], self._laid_out_in_warp)
        read = {node.id for node in ast.walk(ast.parse(result)) if isinstance(node, ast.Name)}
        for at, length in enumerate(("rows", "columns")):
            if length in read:
                yield f"{length} = len({self._layout['pairs'][at]})"
        if any(leaf["form"] == "padded" for leaf in self._shown):
            yield "try:"
            yield textwrap.indent(f"return {result}", "    ")
            yield "except OverflowError:"
            yield "    return NotImplemented"
        else:
            yield f"return {result}"


def _faults_of(route_file: Path) -> list[str]:
    """The texts that the route's mutants replace."""
    routes = json.loads(route_file.with_name("recipe.json").read_text(encoding="utf-8"))["routes"]
    return [each["mutant"]["find"] for each in routes if each["file"] == route_file.name]


def _indented(lines: Iterable[str]) -> list[str]:
    return [textwrap.indent(line, "    ") for line in lines]


def _value(access: Sequence[str]) -> str:
    root, last = access[0], access[-1]
    if root == ENVIRONMENT:
        return f"os.environ.get({literal(last)})"
    if last == LENGTH:
        return f"len({_value(access[:-1])})"
    if last == KIND:
        return f"type({_value(access[:-1])})"
    if last.startswith(PRESENCE):
        return f"hasattr({_value(access[:-1])}, {literal(last.removeprefix(PRESENCE))})"
    if last.startswith(QUESTION):
        question = last.removeprefix(QUESTION).replace(",", ".")
        return expression(f"bool({question.replace('x', f'number({_value(access[:-1])})')})")
    start = f"call[{literal(root)}]"
    if root.startswith("<"):
        other = f"importlib.import_module({literal(root[1:-1].replace('/', '.'))})"
        start = "module" if root == "<module>" else other
    return expression(start + "".join(s if s.startswith("[") else f".{s}" for s in access[1:]))


def _input(role: dict[str, Any], on_warp: bool) -> str:
    container, access = role["container"], role["access"]
    if container == "number":
        return f"number({_value(access)})"
    kind = f"{literal(role['dtype'])}, {role['rank']}"
    if container == "tensor":
        guarded = f"dense_tensor({_value(access)}, {kind})"
    else:
        guard = "array_for_warp" if on_warp and container in FOREIGN else "host_array"
        kind += f", {literal(role['subclass'])}" if role.get("subclass") else ""
        guarded = f"{guard}({_value(access)}, {CONTAINERS[container]}, {kind})"
    return guarded if role["rank"] else f"{guarded}.item()"
