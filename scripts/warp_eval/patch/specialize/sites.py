"""The places that call or launch a function, with the argument for each parameter."""

from __future__ import annotations

import ast
from typing import NamedTuple

from warp_eval.patch.specialize.program import DEVICE_CODE, Function, Program, Scope
from warp_eval.patch.specialize.syntax import assigned_pairs, blocks_within, dotted, is_call_of

TRANSPARENT = {*DEVICE_CODE, "contextlib.contextmanager"}
"""The decorators that pass their arguments on as they are."""


class Site(NamedTuple):
    scope: Scope
    call: ast.Call
    positional: list[ast.expr]
    keywords: list[ast.keyword]
    passed: dict[str, ast.expr]
    """By parameter or keyword. It lacks those that a `*` stands for."""
    defaults: dict[str, ast.expr]

    def argument(self, parameter: str) -> ast.expr | None:
        return self.passed.get(parameter) or self.defaults.get(parameter)

    def arguments_for(self, function: Function) -> dict[str, ast.expr]:
        return {x.arg: value for x in function.parameters if (value := self.argument(x.arg))}

    def drop(self, parameter: str) -> None:
        argument = self.passed.pop(parameter, None)
        self.positional[:] = [each for each in self.positional if each is not argument]
        self.keywords[:] = [each for each in self.keywords if each.value is not argument]
        self.scope.forget()


def sites_of(function: Function, program: Program) -> list[Site]:
    """Empty unless every use of the function is a call that can be read."""
    name, signature = function.node.name, function.node.args
    if program.functions.get(name) is not function or name == program.entry:
        return []
    if function.decorators - TRANSPARENT or signature.vararg or signature.posonlyargs:
        return []
    sites = []
    for scope in program.scopes:
        if name in scope.reads:
            found = [site for call in scope.calls if (site := _site(function, call, scope))]
            if scope.mentions(name):
                if len(found) < scope.reads[name] or scope is function:
                    return []
                sites += found
            elif found:
                return []
    return sites


def defaults_of(signature: ast.arguments) -> dict[str, ast.expr]:
    pairs = [
        *zip(signature.args[::-1], signature.defaults[::-1]),
        *zip(signature.kwonlyargs, signature.kw_defaults),
    ]
    return {parameter.arg: default for parameter, default in pairs if default}


def _site(function: Function, call: ast.Call, scope: Scope) -> Site | None:
    keywords: list[ast.keyword] = []
    if is_call_of(call, function.node.name):
        positional, keywords = call.args, call.keywords
    elif is_call_of(call, "wp.launch") and dotted(call.args[0]) == function.node.name:
        inputs = _launch_inputs(call, scope)
        if not isinstance(inputs, ast.List):
            return None
        positional = inputs.elts
        has_outputs = bool(call.args[3:]) or any(each.arg == "outputs" for each in call.keywords)
        if has_outputs and any(isinstance(each, ast.Starred) for each in positional):
            return None
    else:
        return None
    names, defaults = [x.arg for x in function.node.args.args], defaults_of(function.node.args)
    stars = [at for at, each in enumerate(positional) if isinstance(each, ast.Starred)]
    if any(each.arg is None for each in keywords) or (stars and (keywords or defaults)):
        return None
    passed = dict(zip(names, positional[: stars[0]] if stars else positional))
    if stars:
        passed.update(zip(names[::-1], positional[: stars[-1] : -1]))
    passed.update((str(each.arg), each.value) for each in keywords)
    return Site(scope, call, positional, keywords, passed, defaults)


def _launch_inputs(call: ast.Call, scope: Scope) -> ast.expr | None:
    """A list may be named in the line before, if each list of that name serves one use."""
    given = [*call.args[2:3], *(each.value for each in call.keywords if each.arg == "inputs")]
    inputs = given[0] if given else None
    if not isinstance(inputs, ast.Name) or scope.reads[inputs.id] != scope.locals[inputs.id]:
        return inputs
    for block in blocks_within(scope.node):
        for before, statement in zip(block, block[1:]):
            if getattr(statement, "value", None) is call:
                pairs = assigned_pairs(before)
                return next((value for to, value in pairs if dotted(to) == inputs.id), None)
    return None
