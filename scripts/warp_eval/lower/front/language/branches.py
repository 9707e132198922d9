"""`if`, conditional expressions, `and` and `or`."""

from __future__ import annotations

import ast
import contextlib
import functools
from collections.abc import Sequence
from typing import Any, Callable

from warp_eval.lower.analyses.ranges import implied_by
from warp_eval.lower.front.data.arrays import Array
from warp_eval.lower.front.data.scalars import either
from warp_eval.lower.front.host.observe import lines_of
from warp_eval.lower.front.language.objects import call_special
from warp_eval.lower.front.language.variables import read, write
from warp_eval.lower.front.looping.regions import Region
from warp_eval.lower.front.source import RESULT_NAME
from warp_eval.lower.front.values import UNBOUND, Host, Items, Modelled, Record, Series, describe
from warp_eval.lower.front.walker import Leave, Walker
from warp_eval.lower.ir.build import ONE, ZERO, cast, const, negation, python, select
from warp_eval.lower.ir.expr import BOOL, INT, Expr, Var
from warp_eval.lower.ir.spelling import MISSING, host_text, samples_of
from warp_eval.lower.ir.statements import Block, If, Statement
from warp_eval.lower.notes import Unsupported
from warp_eval.target.syntax import in_scope

Arm = Callable[[], None]


def truth(b: Walker, value: Any) -> Expr:
    if isinstance(value, Array):
        if value.is_list or not all(axis is ONE for axis in value.shape):
            raise Unsupported("an array is used as a condition")
        value = value.at((ZERO,) * value.ndim)
    if isinstance(value, Host):
        return question(b, "bool({})", [value])
    if isinstance(value, Record):
        for name in ("bool", "len"):
            if (own := call_special(b, name, value)) is not MISSING:
                return truth(b, own)
        return const(bool(value.fields) or not issubclass(value.maker.sample, tuple))
    if isinstance(value, (Series, Modelled)):
        raise Unsupported(f"{describe(value)} is used as a condition")
    if isinstance(value, Expr):
        if value.kind.family == "c":
            raise Unsupported("a complex number is used as a condition")
        return cast(value, BOOL)
    return const(bool(len(value) if isinstance(value, Items) else value))


def question(b: Walker, template: str, hosts: Sequence[Host]) -> Expr:
    """A flag that the host works out from its objects."""
    asked = python(template, [host.var for host in hosts], BOOL)
    if all(host.path and host.path not in b.facts.written for host in hosts):
        return asked
    answer = Var(b.names.fresh("holds"), BOOL, host=True)
    b.line("step", f"{answer.data} = {host_text(asked)}")
    return answer


def decided(b: Walker, condition: Expr, arms: Sequence[Sequence[ast.AST]]) -> bool | None:
    """Which way every call goes. A way that no capture took is left to today's code, where it
    hangs on a setting or ends the function."""
    if condition.is_const:
        return bool(condition.data)
    for taken, claim in ((True, condition), (False, negation(condition))):
        facts = implied_by(claim)
        if facts and claim.op not in ("logical_and", "logical_not", "cast"):
            if all(b.is_natural(fact, by_guard=False) for fact in facts):
                return taken
    seen = {bool(each) for each in samples_of(condition)}
    if len(seen) != 1:
        return None
    taken = seen.pop()
    is_setting = all(var.kind == BOOL for var in condition.free) or _picks_a_case(condition)
    if not is_setting and not _ends(arms[taken]):
        return None
    b.assume(condition if taken else negation(condition))
    return taken


def _picks_a_case(condition: Expr) -> bool:
    """`order == 3`, of a whole number that no captured call changed."""
    if condition.op not in ("equal", "not_equal") or len(condition.free) != 1:
        return False
    [var] = condition.free
    is_bare = var in condition.args and var.is_input and var.kind == INT and not var.is_size
    return is_bare and len(set(samples_of(var))) == 1


def _ends(arm: Sequence[ast.AST]) -> bool:
    last = arm[-1] if arm else None
    returns = len(arm) <= 3 and any(
        getattr(each, "id", None) == RESULT_NAME for each in in_scope(arm)
    )
    return isinstance(last, ast.Raise) or returns


def if_statement(b: Walker, node: ast.If) -> None:
    condition, nodes = truth(b, b.evaluate(node.test)), (node.body, node.orelse)
    taken = decided(b, condition, nodes)
    raising = [bool(arm) and isinstance(arm[0], ast.Raise) for arm in nodes]
    if taken is None and any(raising):
        taken = raising[1]
        b.require(condition if taken else negation(condition))
    if taken is None:
        branch(
            b,
            node,
            condition,
            (lambda: b.execute(node.body), lambda: b.execute(node.orelse)),
            nodes,
        )
    else:
        b.execute(nodes[not taken])


def branch(
    b: Walker, node: ast.AST, condition: Expr, arms: Sequence[Arm], nodes: Sequence[Sequence[Any]]
) -> None:
    site = (b.chain, node, "branch")
    if failures := b.facts.failures.get(site):
        taken = _always_taken(b, condition, nodes)
        if taken is None or len(failures) > 1:
            raise failures[0]
        b.assume(condition if taken else negation(condition))
        arms[not taken]()
        return
    try:
        _both_ways(b, site, condition, arms, nodes)
    except Unsupported as why:
        why.origin = why.origin or b.origin
        b.facts.failed(site, why)


def _always_taken(b: Walker, condition: Expr, nodes: Sequence[Sequence[Any]]) -> bool | None:
    seen = {bool(each) for each in samples_of(condition)}
    if seen:
        return seen.pop() if len(seen) == 1 else None
    filename = b.frame.function.file.filename
    for taken, arm in zip((False, True), nodes):
        if b.numba is None and arm and isinstance(arm[0], ast.stmt):
            if b.observer.never_ran(lines_of(filename, arm[0])):
                return taken
    return None


def _both_ways(
    b: Walker, site: Any, condition: Expr, arms: Sequence[Arm], nodes: Sequence[Sequence[Any]]
) -> None:
    origin = b.origin
    condition = b.expand(condition) if b.in_kernel else b.to_host(condition)
    claims = (condition, negation(condition))
    bodies: list[list[Statement]] = []
    live: list[Expr] = []
    # The declarations that come first must not change what the condition reads.
    with Region(b, site, [*nodes[0], *nodes[1]], is_loop=False).opened() as region:
        for arm, claim in zip(arms, claims):
            with b.opened() as scope, contextlib.suppress(Leave):
                bodies.append(scope.body)
                scope.known += implied_by(claim)
                region.enter(scope)
                arm()
                region.leave()
                live.append(claim)
        if b.in_kernel:
            b.scope.body.append(If(origin, condition, *bodies))
        else:
            b.scope.body.append(Block(origin, f"if {host_text(condition)}", bodies[0], bodies[1]))
    b.origin = origin
    if not live:
        raise Leave
    if len(live) == 1:
        b.scope.known += implied_by(live[0])


def choice(b: Walker, node: ast.expr, condition: Expr, arms: Sequence[Callable[[], Any]]) -> Any:
    """The value of one of two expressions, of which only that one is evaluated."""
    taken = decided(b, condition, ((), ()))
    if taken is not None:
        return arms[not taken]()
    site = (b.chain, node, "choice")
    if site not in b.facts.pinned:
        values = []
        for arm, claim in zip(arms, (condition, negation(condition))):
            with b.opened() as scope:
                scope.known += implied_by(claim)
                values.append(arm())
                scope.values = values[-1:]
            if scope.body or not isinstance(values[-1], Expr):
                b.facts.pinned.add(site)
                b.facts.restart()
        return either(b, values, functools.partial(select, condition))
    key = (b.frame.key, f"<{b.hint}>")
    b.variables[key] = UNBOUND
    assigning = [lambda arm=arm: write(b, key, arm()) for arm in arms]
    branch(b, node, condition, assigning, ((), ()))
    return read(b, key)
