"""Spares work where a mask is false everywhere, or is bound to stay false."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from warp_eval.lower.ir.build import TRUE, ZERO, negation
from warp_eval.lower.ir.expr import Buffer, Expr, Range, Var
from warp_eval.lower.ir.host_lines import bottom_up, each_launch, has_role
from warp_eval.lower.ir.loops import spans_of
from warp_eval.lower.ir.statements import (
    Assign,
    Block,
    Body,
    If,
    Jump,
    Launch,
    Line,
    Loop,
    Statement,
    Store,
)
from warp_eval.lower.ir.substitution import substitute
from warp_eval.lower.passes.in_kernels.elements import with_blocks
from warp_eval.lower.passes.in_kernels.tidying import tidied


class _Mask(NamedTuple):
    """Its element, and the variable, start, stop and step of each axis."""

    element: Expr
    spans: list[tuple[Var, Expr, Expr, int]]


def without_any_tests(body: Body) -> Body:
    """`if mask.any():` round stores under that mask only costs a reduction and a wait."""

    def flatten(block: Body) -> Body:
        result: Body = []
        for each in block:
            result += each.body if isinstance(each, Block) and _is_idle(each, result) else [each]
        return result

    return bottom_up(body, flatten)


def _is_idle(block: Block, before: Body) -> bool:
    mask = None if block.orelse else _tested_by(block, _without_names(before))
    return mask is not None and all(_is_under(each, mask) for each in _without_names(block.body))


def _without_names(body: Body) -> Body:
    return [each for each in body if not has_role(each, "let", "allocate")]


def _tested_by(block: Block, before: Body) -> _Mask | None:
    """The host has just read the answer, which one launch, or two for rows, has just found."""
    header = re.fullmatch(r"if (?:bool\()?(\w+)\)?", block.header)
    first, last, read = [None, None, None, *before][-3:]
    whole, rows = _any_of(last), _any_of(first)
    if not (header and whole and isinstance(read, Line)) or whole[0].index != (ZERO,):
        return None
    store, mask = whole
    if read.text != f"{header[1]} = read({store.buffer.name}, 0)":
        return None
    return rows[1] if rows and _is_all_of(mask, rows[0].buffer) else mask


def _is_all_of(mask: _Mask, rows: Buffer) -> bool:
    [(var, *ends), *others] = mask.spans
    is_row = mask.element.data is rows and mask.element.args == (var,)
    return is_row and not others and ends == [ZERO, *rows.shape, 1]


def _any_of(launch: Statement | None) -> tuple[Store, _Mask] | None:
    """For a launch in which each thread only stores whether a mask holds anywhere."""
    if not isinstance(launch, Launch) or len(launch.body) != 1:
        return None
    [store], own = launch.body, tuple(span.var for span in launch.threads)
    if not isinstance(store, Store) or store.index != (own or (ZERO,)):
        return None
    value = _plain(store.value)
    is_any = value.op == "reduce" and value.data[0] == "logical_or" and value.args[1] is TRUE
    if not is_any or store.buffer in value.buffers:
        return None
    spans = [(span.var, *_ends(span)) for span in launch.threads] + spans_of(value)
    return store, _Mask(_plain(value.args[2]), spans)


def _ends(span: Range) -> tuple[Expr, Expr, int]:
    return span.start, span.stop, span.step


def _is_under(launch: Statement, mask: _Mask) -> bool:
    if not isinstance(launch, Launch):
        return False
    threads = launch.threads[: len(mask.spans)]
    if list(map(_ends, threads)) != [span[1:] for span in mask.spans]:
        return False
    same: dict[Var, Expr] = {var: span.var for (var, *_), span in zip(mask.spans, threads)}
    tested = set(_operands(substitute(mask.element, same), "logical_or"))

    def needs_mask(each: Statement) -> bool:
        if not isinstance(each, If) or each.orelse or each.condition.fallible:
            return False
        return _implies_one(each.condition, tested)

    return all(map(needs_mask, launch.body))


def _implies_one(condition: Expr, claims: set[Expr]) -> bool:
    parts = _operands(condition, "logical_and")
    return any(claims.issuperset(_operands(each, "logical_or")) for each in [condition, *parts])


def _operands(expr: Expr, op: str) -> Iterator[Expr]:
    expr = _plain(expr)
    if expr.op != op:
        yield expr
    else:
        yield from (operand for arg in expr.args for operand in _operands(arg, op))


def _plain(flag: Expr) -> Expr:
    while flag.op in ("cast", "named") and flag.args[0].kind.family == "b":
        flag = flag.args[0]
    return flag


def with_early_exits(body: Body) -> Body:
    """A turn that does nothing unless a mask holds leaves the mask as it is, so the loop ends."""
    return each_launch(body, lambda launch: [replace(launch, body=_exiting(tidied(launch.body)))])


def _exiting(body: Body) -> Body:
    def exiting(each: Statement) -> Statement:
        if isinstance(each, Loop):
            return replace(each, body=_turn_with_exit(each.body, each.range))
        return each

    return [exiting(with_blocks(each, _exiting)) for each in body]


def _turn_with_exit(turn: Body, span: Range | None) -> Body:
    if not turn or not span:
        return turn
    *before, last = turn
    if not isinstance(last, If) or last.orelse or span.var in last.condition.free:
        return turn
    for each in before:
        if not isinstance(each, Assign) or each.var.mutable or span.var in each.value.free:
            return turn
    leaving = If(last.origin, negation(last.condition), [Jump(last.origin, "break")])
    return [*before, leaving, *last.body]
