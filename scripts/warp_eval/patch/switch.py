"""The module that switches a seam to one route. Until then it needs only the standard library."""

from __future__ import annotations

import ast
import re
from dataclasses import dataclass

from warp_eval.patch.literals import prose
from warp_eval.patch.pieces import Module
from warp_eval.patch.standalone import standalone

HEAD = '''"""Optional route for `{symbol}`: {title}.

It is off unless {variable}={route} is set.{more}
"""

import os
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

    def around_function(self, route: str, decorated: bool) -> str:
        """A decorator. It hands the present code to the route's `prepare`, if there is one."""
        statement = f"{'from . ' * self.in_package}import {self.route_module()}"
        # An author's route may ask Warp for a device as it loads.
        errors = "(ImportError, RuntimeError, ValueError)" if self.on_warp else "ImportError"
        body = LOADING.format(statement=statement, errors=errors, route=self.route)
        if any(getattr(each, "name", "") == "prepare" for each in ast.parse(route).body):
            body += "    route.prepare(present)\n"
        if self.on_warp:
            body += f'    device = LateDevice(SWITCH, "{self.route}")\n'
        routed = f"switched(present, route{', device.for_this_call' * self.on_warp})"
        return self._source(body, f"passing_for(present, {routed})" if decorated else routed)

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


def _identifier(text: str) -> str:
    return re.sub("[^a-z0-9]+", "_", text.lower()).strip("_")
