"""The module that switches a seam to one route. Until then it needs only the standard library."""

from __future__ import annotations

import ast
import re
import textwrap
from dataclasses import dataclass

from warp_eval.patch.literals import literal, prose
from warp_eval.patch.pieces import Module
from warp_eval.patch.standalone import standalone

HEAD = '''"""Optional route for `{symbol}`: {title}.

It is off unless {variable}={route} is set.{more}
"""

import functools
import os
import sys
import warnings
from typing import Any

from warp_eval.patch.parts.cuda_start import LateDevice
from warp_eval.patch.parts.switching import switched

SWITCH = "{variable}"


def {function}(present: Any) -> Any:
    if os.environ.get(SWITCH) != "{route}":
        return present
'''
ON_DEVICE = "\n{variable}_DEVICE names the device for host data, and is cuda:0 by default."
LOADING = """\
    try:
        {statement} as route
    except {errors} as error:
        warnings.warn(f"{{SWITCH}}={route} is ignored: {{error}}", stacklevel=2)
        return present
"""
SERVING = """\
result = route.serve({call}, sys.modules[present.__module__]{device})
if result is not NotImplemented:
    return result
"""
TAKEN = {"device", "late", "present", "result", "route", "sys", "NotImplemented"}
"""The names that a wrapper with the seam's own parameters reads."""


@dataclass(frozen=True)
class Switch:
    """`variable` and `route` are the tool's own words. `symbol` and `title` may be any text."""

    variable: str
    route: str
    title: str
    symbol: str
    on_warp: bool
    in_package: bool

    def function(self) -> str:
        """Named for the seam, so that two seams of one file can be patched together."""
        return _identifier(f"{self.route} for {self.symbol}")

    def route_module(self) -> str:
        return "_" + _identifier(f"{self.variable.removesuffix('_ROUTE')} {self.route}")

    def module(self) -> str:
        return f"{self.route_module()}_switch"

    def import_statement(self) -> str:
        return f"from {'.' * self.in_package}{self.module()} import {self.function()}"

    def around_function(self, route: str, signature: ast.arguments, decorated: bool) -> str:
        """A decorator. It hands the present code to the route's `prepare`, if there is one."""
        statement = f"{'from . ' * self.in_package}import {self.route_module()}"
        # An author's route may ask Warp for a device as it loads.
        errors = "(ImportError, RuntimeError, ValueError)" if self.on_warp else "ImportError"
        body = LOADING.format(statement=statement, errors=errors, route=self.route)
        if any(getattr(each, "name", "") == "prepare" for each in ast.parse(route).body):
            body += "    route.prepare(present)\n"
        if self.on_warp:
            body += f'    late = LateDevice(SWITCH, "{self.route}")\n'
        if not decorated and (names := _plain_parameters(signature)):
            return self._source(body + self._wrapper(names), "routed")
        routed = f"switched(present, route{', late.for_this_call' * self.on_warp})"
        return self._source(body, f"passing_for(present, {routed})" if decorated else routed)

    def _wrapper(self, names: list[str]) -> str:
        """Python itself names the arguments, where `switched` has to work that out."""
        listed, call = ", ".join(names), ", ".join(f"{literal(name)}: {name}" for name in names)
        serving = SERVING.format(call=f"{{{call}}}", device=", device" * self.on_warp)
        if self.on_warp:
            serving = f"if (device := late.for_this_call()) is not None:\n{_indented(serving)}"
        body = _indented(f"{serving}return present({listed})\n")
        return _indented(f"\n@functools.wraps(present)\ndef routed({listed}):\n{body}\n")

    def around_expression(self, part: str) -> str:
        """A function of a value in the seam, which hands that value to one of the parts."""
        return self._source("", f"{part}(present)")

    def _source(self, body: str, result: str) -> str:
        head = HEAD.format(
            symbol=prose(self.symbol),
            title=prose(self.title),
            variable=self.variable,
            route=self.route,
            more=ON_DEVICE.format(variable=self.variable) * self.on_warp,
            function=self.function(),
        )
        return standalone([Module(f"{head}{body}    return {result}\n")])


def _plain_parameters(signature: ast.arguments) -> list[str]:
    """Empty unless each must be given, by position or by a name that the wrapper can spare."""
    names = [each.arg for each in signature.args]
    others = signature.posonlyargs, signature.kwonlyargs, signature.vararg, signature.kwarg
    # A class changes the names that start with two underscores.
    is_taken = any(name in TAKEN or name.startswith("__") for name in names)
    return [] if is_taken or signature.defaults or any(others) else names


def _indented(text: str) -> str:
    return textwrap.indent(text, "    ")


def _identifier(text: str) -> str:
    return re.sub("[^a-z0-9]+", "_", text.lower()).strip("_")
