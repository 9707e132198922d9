"""Puts what is left of a function in the place of its calls, where that is little."""

from __future__ import annotations

import ast
import copy

from warp_eval.patch.specialize.effects import is_pure
from warp_eval.patch.specialize.merging import merge
from warp_eval.patch.specialize.program import Function, Program
from warp_eval.patch.specialize.remarks import remarks_of
from warp_eval.patch.specialize.sites import Site, sites_of
from warp_eval.patch.specialize.syntax import (
    YIELDS,
    dotted,
    names_bound,
    names_read,
    nodes_of,
    replace_nodes,
    substitute,
)

MAX_NODES_ONCE, MAX_NODES_ANYWHERE = 24, 8
"""The size of an expression that replaces a function's only call, and any number of them."""


def inline(function: Function, program: Program) -> None:
    sites, code = sites_of(function, program), function.code
    if function.decorators - {"wp.func"} or function.node.args.kwarg:
        return
    if not sites or any(isinstance(each, YIELDS) for each in function.nodes):
        return
    needed = set(names_read(nodes_of(*code))) - set(function.locals)
    for site in sites:
        is_whole = len(site.arguments_for(function)) == len(function.parameters)
        if not is_whole or needed & set(site.scope.locals):
            return
    if function.on_device and _needs_its_types(function, sites, program):
        return
    if len(code) == 1 and isinstance(code[0], ast.Return) and code[0].value:
        limit = MAX_NODES_ONCE if len(sites) == 1 else MAX_NODES_ANYWHERE
        if len(nodes_of(code[0].value)) <= limit and not remarks_of(code[0]).above:
            # The last first, so that a call among the arguments of another is not copied as it is.
            done = [_as_expression(code[0].value, function, x, program) for x in reversed(sites)]
            if any(done):
                return
    if len(sites) == 1 and code:
        merge(function, sites[0], program)


def _needs_its_types(function: Function, sites: list[Site], program: Program) -> bool:
    """A parameter rounds a float. In Warp 1.17 a cast retypes a constant for its whole function."""
    passed = nodes_of(*(each for site in sites for each in site.passed.values()))
    has_float = any(isinstance(getattr(each, "value", None), float) for each in passed)
    return has_float or not program.values.keys().isdisjoint(function.reads + names_read(passed))


def _as_expression(result: ast.expr, function: Function, site: Site, program: Program) -> bool:
    arguments, nodes = site.arguments_for(function), nodes_of(result)
    if names_bound(nodes).keys() & {*arguments, *names_read(nodes_of(*arguments.values()))}:
        return False
    # Otherwise an argument might be worked out twice, later, or not at all.
    is_straight = not names_bound(nodes) and not any(
        isinstance(each, (ast.IfExp, ast.BoolOp, ast.Lambda)) for each in nodes
    )
    costly = {
        name: x
        for name, x in arguments.items()
        if not dotted(x) and not program.is_static(x, site.scope)
    }
    if costly and not (is_straight and all(names_read(nodes)[name] == 1 for name in costly)):
        return False
    if not all(is_pure(each, site.scope, program) for each in costly.values()):
        return False
    holder = ast.Expr(copy.deepcopy(result))
    substitute(holder, arguments)
    replace_nodes(site.scope.node, {site.call: holder.value})
    site.scope.forget()
    return True
