"""Moves into a function what all its callers agree on, and removes what it does not read."""

from __future__ import annotations

import ast
import copy

from warp_eval.patch.specialize.effects import is_pure
from warp_eval.patch.specialize.program import Function, Program
from warp_eval.patch.specialize.sites import Site, defaults_of, sites_of
from warp_eval.patch.specialize.syntax import (
    alike,
    assignment,
    dotted,
    name,
    names_read,
    nodes_of,
)


def specialize_parameters(function: Function, program: Program) -> None:
    sites = sites_of(function, program)
    if not sites:
        return
    for parameter in reversed(function.parameters):
        arguments = [(site, site.argument(parameter.arg)) for site in sites]
        if not all(value and is_pure(value, site.scope, program) for site, value in arguments):
            continue
        if function.reads[parameter.arg]:
            value = _settled(parameter, function, sites, program)
            if value is None:
                continue
            function.prepend(assignment(parameter.arg, value))
        _remove(parameter, function, sites)
    signature = function.node.args
    if all(site.passed.keys() >= defaults_of(signature).keys() for site in sites):
        signature.defaults, signature.kw_defaults = [], [None] * len(signature.kwonlyargs)
    if signature.kwarg:
        _spell_out(signature.kwarg.arg, function, sites, program)
    function.forget()


def is_typed_by_its_literal(annotation: ast.expr | None) -> bool:
    """In a kernel, any other literal has another type or precision than what it stands for."""
    return dotted(annotation) in ("int", "bool")


def _settled(
    parameter: ast.arg, function: Function, sites: list[Site], program: Program
) -> ast.expr | None:
    """A constant, or another parameter that is always given the same."""
    if function.on_device and function.locals[parameter.arg] > 1:
        return None
    constant = _constant(parameter.arg, function, sites, program)
    if constant and (not function.on_device or is_typed_by_its_literal(parameter.annotation)):
        return constant
    given = [dotted(site.argument(parameter.arg)) for site in sites]
    if not all(given) or parameter.arg in (each.rpartition(".")[2] for each in given):
        return None
    for other in function.parameters:
        if other is not parameter and given == [dotted(x.argument(other.arg)) for x in sites]:
            return name(other.arg)
    return None


def _constant(key: str, function: Function, sites: list[Site], program: Program) -> ast.expr | None:
    values = [x for site in sites if (x := site.argument(key)) and program.is_static(x, site.scope)]
    if len(values) < len(sites) or not alike(values):
        return None
    is_hidden = names_read(nodes_of(values[0])).keys() & function.locals.keys()
    is_changed = isinstance(values[0], ast.Dict) and key in function.mutated
    return None if is_hidden or is_changed else copy.deepcopy(values[0])


def _remove(parameter: ast.arg, function: Function, sites: list[Site]) -> None:
    signature, defaults = function.node.args, defaults_of(function.node.args)
    signature.args = [each for each in signature.args if each is not parameter]
    signature.kwonlyargs = [each for each in signature.kwonlyargs if each is not parameter]
    signature.defaults = [defaults[each.arg] for each in signature.args if each.arg in defaults]
    signature.kw_defaults = [defaults.get(each.arg) for each in signature.kwonlyargs]
    function.forget()
    for site in sites:
        site.drop(parameter.arg)


def _spell_out(rest: str, function: Function, sites: list[Site], program: Program) -> None:
    """`**rest` becomes a dict of constants and new parameters, which folding then takes apart."""
    named = {each.arg for each in function.parameters}
    keys, *others = ([key for key in site.passed if key not in named] for site in sites)
    constants = {key: _constant(key, function, sites, program) for key in keys}
    varying = {key for key in keys if not constants[key]}
    if any(each != keys for each in others) or any(map(function.mentions, varying)):
        return
    signature = function.node.args
    annotation, signature.kwarg = getattr(signature.kwarg, "annotation", None), None
    for key in keys:
        if constants[key]:
            for site in sites:
                site.drop(key)
        elif signature.defaults:
            signature.kwonlyargs.append(ast.arg(key, annotation))
            signature.kw_defaults.append(None)
        else:
            signature.args.append(ast.arg(key, annotation))
    values = [constants[key] or name(key) for key in keys]
    function.prepend(assignment(rest, ast.Dict([ast.Constant(key) for key in keys], values)))
