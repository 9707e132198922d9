"""Loops. One that the host meets is tried in several ways, the best first."""

from __future__ import annotations

import ast
import contextlib
import functools
from collections.abc import Iterator
from typing import Any, Callable

from warp_eval.lower.analyses.ranges import implied_by
from warp_eval.lower.analyses.work import (
    UNKNOWN_TURNS,
    has_loop,
    is_wide,
    likely,
    roots_of,
    widths_of,
    work_of,
)
from warp_eval.lower.front.builder import Scope
from warp_eval.lower.front.data.arrays import SHORT
from warp_eval.lower.front.host.handing import READ, text_of
from warp_eval.lower.front.host.hosting import effect, element_of
from warp_eval.lower.front.host.inputs import as_sequence
from warp_eval.lower.front.host.observe import lines_of
from warp_eval.lower.front.language.branches import truth
from warp_eval.lower.front.language.generators import loop_over
from warp_eval.lower.front.language.variables import peek
from warp_eval.lower.front.looping.counting import as_range_loop, count_through
from warp_eval.lower.front.looping.iterating import (
    MOST_SPELLED_OUT,
    length_of,
    masked_series,
    nth,
    series_of,
)
from warp_eval.lower.front.looping.parallel import Carried, launch_in_parallel, launch_one_thread
from warp_eval.lower.front.looping.peeling import LoopNode, after_first_turn, can_be_peeled
from warp_eval.lower.front.looping.regions import Region
from warp_eval.lower.front.looping.slots import ChangesForm, MaybeForm
from warp_eval.lower.front.looping.stepping import Stepper, steppers_of
from warp_eval.lower.front.source import located
from warp_eval.lower.front.values import Generator, Host, Series
from warp_eval.lower.front.walker import Leave, LeftOut, Walker
from warp_eval.lower.ir.build import TRUE, ZERO, const, negation
from warp_eval.lower.ir.expr import INT, Range, Var
from warp_eval.lower.ir.loops import signed_turn_count
from warp_eval.lower.ir.spelling import host_text, samples_of
from warp_eval.lower.ir.statements import Block, If, Jump, Line, Loop, flattened, launches_in
from warp_eval.lower.notes import Unsupported
from warp_eval.target.syntax import in_scope, jumps_in

Way = Callable[[Walker, LoopNode, Any], object]
FEW_TURNS = 16


def loop_statement(b: Walker, node: LoopNode) -> None:
    counting = (b.chain, node, "counted")
    if node.orelse:
        b.execute(_without_else(node, b.frame.locals.add))
    elif isinstance(node, ast.For):
        over = as_sequence(b, b.evaluate(node.iter), of_layers=True)
        (loop_over if isinstance(over, Generator) else _in_the_best_way)(b, node, over)
    elif (counted := as_range_loop(node)) and not b.facts.failures[counting]:
        try:
            count_through(b, node, counted)
        except Unsupported as why:
            b.facts.failed(counting, why)
    else:
        _in_the_best_way(b, node, None)


def _in_the_best_way(b: Walker, node: LoopNode, over: Any) -> None:
    if over is not None and not isinstance(over, Host):
        over = (b.in_kernel and masked_series(over)) or series_of(b, over)
    peeling = (b.chain, node, "peeled")
    is_peeled = can_be_peeled(over) and peeling in b.facts.pinned
    if is_peeled:
        node, over = after_first_turn(b, node, over)
    site = (b.chain, node, "loop")
    ways, failures = _ways(b, node, over), b.facts.failures[site]
    reasons = [each for each in failures if not isinstance(each, _MayJump)]
    if len(failures) >= len(ways):
        # What stopped the last way stopped them all. The first may only have found it serial.
        raise reasons[0 if ways[0] is _spelled_out and reasons[0] is failures[0] else -1]
    chain, b.chain = b.chain, (*b.chain, node, len(failures), is_peeled)
    origin, hint, may_spell_out = b.origin, b.hint, b.may_spell_out
    b.may_spell_out |= _spelled_out in ways[len(failures) + 1 :]
    if not b.in_kernel:
        b.loop_site = site
    try:
        ways[len(failures)](b, node, over)
    except Unsupported as why:
        why.origin = why.origin or origin
        # What has only been None so far was taken for a number.
        is_unsettled = MaybeForm(None) in b.facts.carried[b.chain, node].values()
        if (is_unsettled or isinstance(why, ChangesForm)) and can_be_peeled(over):
            if not b.facts.changed:
                b.facts.note(b.facts.pinned, peeling)
        b.facts.failed(site, why)
    finally:
        b.chain, b.origin, b.hint, b.may_spell_out = chain, origin, hint, may_spell_out
    if ways[len(failures)] in (_as_serial_kernel, _as_any_host_loop):
        first = reasons[0]
        lines = lines_of(b.frame.function.file.filename, node)
        reason = f"the loop at line {node.lineno} is serial: {first.reason}"
        b.left_out.append(LeftOut(first.origin or origin, reason, lines, None, b.numba is not None))


def _ways(b: Walker, node: LoopNode, over: Any) -> list[Way]:
    ways: list[Way] = (
        [_as_thread_loop] if b.in_kernel else [_as_host_loop, _as_serial_kernel, _as_any_host_loop]
    )
    if not isinstance(over, Series):
        return ways
    ways = ways if b.in_kernel else [_in_parallel, *ways]
    length = length_of(over)
    if not length.is_const or length.data > MOST_SPELLED_OUT or over.holds:
        return ways
    is_flat = not any(isinstance(each, (ast.For, ast.While)) for each in in_scope(node.body))
    is_short = length.data <= SHORT and (is_flat or length.data <= 1)
    if is_short or not b.frame.is_real:
        return [_spelled_out, *ways]
    return [*ways, _spelled_out] if b.in_kernel else [*ways[:2], _spelled_out, *ways[2:]]


def _without_else(node: LoopNode, declare: Callable[[str], None]) -> list[ast.stmt]:
    declare(f"<finished {node.lineno}>")
    return _with_flag(node)


@functools.cache
def _with_flag(node: LoopNode) -> list[ast.stmt]:
    name = f"<finished {node.lineno}>"

    def flag(value: bool) -> ast.stmt:
        return located(ast.Assign([ast.Name(name, ast.Store())], ast.Constant(value)), node)

    def marked(body: list[ast.stmt]) -> list[ast.stmt]:
        result: list[ast.stmt] = []
        for each in body:
            if isinstance(each, ast.If):
                each = ast.copy_location(
                    ast.If(each.test, marked(each.body), marked(each.orelse)), each
                )
            elif not isinstance(each, ast.Break) and ast.Break in jumps_in([each]):
                raise Unsupported("a loop with an `else` is left from inside a `with` or `try`")
            result += [flag(False), each] if isinstance(each, ast.Break) else [each]
        return result

    plain = type(node)(**{**dict(ast.iter_fields(node)), "body": marked(node.body), "orelse": []})
    return [
        flag(True),
        located(plain, node),
        located(ast.If(ast.Name(name, ast.Load()), node.orelse, []), node),
    ]


def _spelled_out(b: Walker, node: LoopNode, over: Series) -> None:
    assert isinstance(node, ast.For)
    with _innermost(b, b.scope):
        for place in range(length_of(over).data):
            b.assign(node.target, nth(over, const(place)))
            try:
                b.execute(node.body)
            except _Jumped as jumped:
                if jumped.args == ("break",):
                    break


class _Jumped(Exception):
    """Out of a turn that is spelled out, on a path that every call takes."""


class _MayJump(Unsupported):
    """The loop cannot be spelled out. That says nothing of why other ways fail."""


@contextlib.contextmanager
def _innermost(b: Walker, spelled_out_in: Scope | None) -> Iterator[None]:
    outer, b.spelled_out_in = b.spelled_out_in, spelled_out_in
    try:
        yield
    finally:
        b.spelled_out_in = outer


def _span(b: Walker, node: LoopNode, over: Any) -> Range | None:
    if isinstance(over, Host) and b.in_kernel:
        raise Unsupported(f"it iterates over an object of type {type(over.sample).__name__}")
    if not isinstance(over, Series):
        return None
    assert isinstance(node, ast.For)
    name = node.target.id if over.counts and isinstance(node.target, ast.Name) else "k"
    name = name.strip("_") or "turn"
    var = Var(name if b.in_kernel else b.names.fresh(name), INT, host=not b.in_kernel)
    return Range(var, over.start, over.stop, over.step)


def _turn(b: Walker, node: LoopNode, region: Region, item: Callable[[], Any]) -> None:
    with contextlib.suppress(Leave), _innermost(b, None):
        if isinstance(node, ast.For):
            b.assign(node.target, item())
        b.execute(node.body)
        region.leave()


def _region(b: Walker, node: LoopNode) -> Region:
    return Region(b, (b.chain, node), [node], is_loop=True)


def _steppers(b: Walker, node: LoopNode, over: Any, span: Range | None) -> list[Stepper]:
    if not isinstance(node, ast.For) or not span or over.holds:
        return []
    return steppers_of(b, node, span)


def _begin_turn(
    b: Walker, node: LoopNode, over: Series, span: Range, skip: str, steppers: list[Stepper]
) -> None:
    for each in steppers:
        each.enter(b)
    if over.holds:
        skipped = negation(b.expand(over.holds(span.var)))
        b.scope.body.append(If(b.origin, skipped, [Jump(b.origin, skip)]))
    elif not jumps_in(node.body):
        b.scope.every_turn = span


def _as_thread_loop(b: Walker, node: LoopNode, over: Any) -> dict[Any, Any]:
    origin, span = b.origin, _span(b, node, over)
    # Freed of its steps, such a loop may become a second axis of threads.
    steppers = _steppers(b, node, over, span) if b.scope.thread else []
    with _region(b, node).opened() as region:
        with b.opened(loop=True) as scope:
            region.enter(scope)
            if isinstance(node, ast.While):
                holds = b.expand(truth(b, b.evaluate(node.test)))
                if holds is not TRUE:
                    scope.body.append(If(origin, negation(holds), [Jump(origin, "break")]))
                    scope.known += implied_by(holds)
            elif span:
                _begin_turn(b, node, over, span, "continue", steppers)
            _turn(b, node, region, lambda: over.item(span and span.var))
        if span:
            span.start, span.stop = b.expand(span.start), b.expand(span.stop)
        b.scope.body.append(Loop(origin, span, scope.body))
    for each in steppers:
        each.leave(b)
    return region.slots


def _carried(b: Walker, node: LoopNode) -> Callable[[dict[Any, Any]], Carried]:
    before = {key: peek(b, key) for key in b.facts.carried[b.chain, node]}
    return lambda slots: {key: (slot, before[key]) for key, slot in slots.items()}


def _in_parallel(b: Walker, node: LoopNode, over: Series) -> None:
    if ast.Break in jumps_in(node.body):
        raise Unsupported("a turn may end the loop")
    origin, with_old_values = b.origin, _carried(b, node)
    with b.opened(kernel=True):
        span = _span(b, node, over)
    assert span
    steppers = _steppers(b, node, over, span)
    with (
        b.opened(loop=True, kernel=True, thread=span) as scope,
        _region(b, node).opened() as region,
    ):
        region.is_parallel = True
        region.enter(scope)
        _begin_turn(b, node, over, span, "return", steppers)
        _turn(b, node, region, lambda: over.item(span.var))
    turns = likely(signed_turn_count(span))
    if samples_of(signed_turn_count(span)) and turns <= FEW_TURNS and has_loop(scope.body):
        if work_of(scope.body) > FEW_TURNS**2 * turns:
            raise Unsupported("it has too few turns to fill a device")
    b.origin, b.hint = origin, f"line{node.lineno}"
    launch_in_parallel(b, span, scope.body, with_old_values(region.slots))
    for each in steppers:
        each.leave(b)


def _as_serial_kernel(b: Walker, node: LoopNode, over: Any) -> None:
    origin, with_old_values = b.origin, _carried(b, node)
    with b.opened(kernel=True) as scope:
        slots = _as_thread_loop(b, node, over)
    b.origin, b.hint = origin, f"line{node.lineno}"
    launch_one_thread(b, scope.body, with_old_values(slots))


def _as_any_host_loop(b: Walker, node: LoopNode, over: Any) -> Block:
    if isinstance(over, Series) and over.holds:
        raise Unsupported("its turns depend on each other, and the host cannot count them")
    origin, span = b.origin, _span(b, node, over)
    block = Block(origin, "while True", [], range=span)
    item = b.names.fresh("item") if isinstance(over, Host) else ""
    if span:
        ends = [span.start, span.stop] if span.start is not ZERO or span.step != 1 else [span.stop]
        bounds = ", ".join([*map(host_text, ends), *([str(span.step)] if span.step != 1 else [])])
        block.header = f"for {span.var.data} in range({bounds})"
    elif item:
        block.header = f"for {item} in {text_of(b, over, READ)}"
        if over.path and not isinstance(over.sample, (list, tuple, dict, set, range)):
            effect(b, "pass")

    def next_item() -> Any:
        assert isinstance(node, ast.For)
        return over.item(span.var) if span else element_of(b, item, node.target, node.body[0])

    with _region(b, node).opened() as region:
        with b.opened(loop=True) as scope:
            scope.turns = likely(signed_turn_count(span)) if span else UNKNOWN_TURNS
            region.enter(scope)
            if isinstance(node, ast.While):
                _test_on_host(b, node, block)
            _turn(b, node, region, next_item)
        block.body = scope.body
        b.scope.body.append(block)
    return block


def _test_on_host(b: Walker, node: ast.While, block: Block) -> None:
    holds = b.to_host(truth(b, b.evaluate(node.test)))
    if b.scope.body:
        b.scope.body.append(
            Block(b.origin, f"if {host_text(negation(holds))}", [Line("step", "break")])
        )
    else:
        block.header = f"while {host_text(holds)}"


def _as_host_loop(b: Walker, node: LoopNode, over: Any) -> None:
    """Its arrays stay on the device. It is no use if its launches grow with their elements."""
    block = _as_any_host_loop(b, node, over)
    if not any(map(is_wide, launches_in(block.body))):
        raise Unsupported("no turn has work for many threads")
    inner = [each for each in flattened(block.body) if isinstance(each, Block)]
    if _counts_elements(block) and any(map(_counts_elements, inner)):
        raise Unsupported("it would take a launch for each element")


def _counts_elements(block: Block) -> bool:
    sizes = [size for launch in launches_in(block.body) for size in widths_of(launch)]
    widths = {root for size in sizes for root in roots_of(size)}
    return block.range is not None and not widths.isdisjoint(
        roots_of(signed_turn_count(block.range))
    )


def jump(b: Walker, to: str) -> None:
    """`break` or `continue`."""
    if b.spelled_out_in:
        raise _Jumped(to) if b.spelled_out_in is b.scope else _MayJump("a turn may end early")
    region = next(each for each in reversed(b.regions) if each.is_loop)
    region.leave()
    if b.in_kernel:
        b.emit(Jump(b.origin, "return" if region.is_parallel else to))
    else:
        b.scope.body.append(Line("step", to))
    raise Leave
