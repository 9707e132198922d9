"""Kernels for NumPy. All threads of a block of rows run at once, and a condition is a mask."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from warp_eval.lower.back.kernels import FAILED, OWN_NAME, Module, name_of, parameters_of
from warp_eval.lower.back.layout import comment, indented, is_comment, statement
from warp_eval.lower.ir.build import minus, product, terms_of
from warp_eval.lower.ir.expr import Buffer, Expr, Range, Var, walk
from warp_eval.lower.ir.loops import signed_turn_count, spans_of
from warp_eval.lower.ir.names import Names
from warp_eval.lower.ir.spelling import (
    INFIX,
    dtype_text,
    host_text,
    number_text,
    sum_text,
    tuple_text,
)
from warp_eval.lower.ir.statements import (
    Assign,
    If,
    Jump,
    Launch,
    Loop,
    Statement,
    Store,
    assigned_in,
    expressions_in,
    stored_in,
    substituted,
)
from warp_eval.lower.notes import Refusal
from warp_eval.lower.passes.in_kernels.elements import is_in_range

_SPELLED = {"wrap": "mod", "quotient": "floor_divide", "whole_power": "power", "select": "where"}
_EVERYWHERE = "True"
_NOWHERE = "False"


class _Axis(NamedTuple):
    """The place of an index variable among the axes of a block, and its range there."""

    place: int
    start: str
    stop: str
    step: int

    def slice(self, shift: str, constant: int) -> str:
        start, stop = (_plus(end, constant) + shift for end in (self.start, self.stop))
        return f"{start}:{stop}:{self.step}" if self.step > 1 else f"{start}:{stop}"


def _plus(end: str, constant: int) -> str:
    """`n - 1` plus 1 is `n`."""
    if end.isdigit():
        return str(int(end) + constant)
    if own := re.search(r" ([-+]) (\d+)$", end):
        end, constant = end[: own.start()], constant + int(own[1] + own[2])
    return f"{end} {'-+'[constant > 0]} {abs(constant)}" if constant else end


def _depth(expr: Expr) -> int:
    """How many axes its reductions add."""
    if not expr.loops:
        return 0
    own = len(expr.data[1]) if expr.op == "reduce" else 0
    return own + max(map(_depth, expr.args), default=0)


def _literal(expr: Expr) -> str:
    is_native = expr.kind.dtype.itemsize == 8 or expr.kind.family == "b"
    number = number_text(expr.data)
    return number if is_native else f"{dtype_text(expr.kind.dtype)}({number})"


def _masked(active: str, condition: str) -> str:
    return condition if active == _EVERYWHERE else f"np.logical_and({active}, {condition})"


def _spread(places: Sequence[int], rank: int) -> str:
    """What brings the axes of a slice to their places in the block."""
    order = [places.index(place) for place in sorted(places)]
    text = "" if order == sorted(order) else f".transpose({order})"
    if 0 < len(places) < rank:
        text += f"[{', '.join(':' if place in places else 'None' for place in range(rank))}]"
    return text


def numpy_kernel(module: Module, launch: Launch, known: Sequence[Expr]) -> list[str]:
    ends = [end for span in launch.threads for end in (span.start, span.stop)]
    names = [name_of(each) for each in parameters_of(launch.body, ends)]
    body = _Vectoriser(launch, Names(names), known).lines()
    name = module.define(launch, [f"def {OWN_NAME}({', '.join(names)}):", *indented(body)], names)
    return [*module.borrowed(name, launch), f"{name}({', '.join(names)})"]


class _Vectoriser:
    def __init__(self, launch: Launch, names: Names, known: Sequence[Expr]) -> None:
        self._launch, self._names, self._known = launch, names, known
        self._roots = expressions_in(launch.body)
        self._rank = len(launch.threads) + max(map(_depth, self._roots), default=0)
        self._uses = Counter([*self._roots, *(a for e in walk(*self._roots) for a in e.args)])
        self._axes: dict[Expr, _Axis] = {}
        self._uniform: set[Var] = set()
        self._ready: dict[Expr, str] = {}
        self._locals: dict[Var, str] = {}
        self._out: list[str] = []
        self._origin = launch.origin

    def _refuse(self, what: str) -> Refusal:
        return Refusal(self._origin, f"NumPy cannot run {what} over a block of rows")

    def lines(self) -> list[str]:
        threads = self._launch.threads
        for place, span in enumerate(threads):
            self._axes[span.var] = _Axis(
                place, host_text(span.start), host_text(span.stop), span.step
            )
        if threads:
            return self._in_blocks(threads)
        if any(isinstance(each, Loop) for each in self._launch.body):
            raise self._refuse("a serial loop")
        self._block(self._launch.body, _EVERYWHERE)
        return self._out

    def _in_blocks(self, threads: Sequence[Range]) -> list[str]:
        whole = self._axes[threads[0].var]
        first, last = self._names.fresh("first"), self._names.fresh("last")
        self._axes[threads[0].var] = _Axis(0, first, last, whole.step)
        self._block(self._launch.body, _EVERYWHERE)
        rows = f"blocks({whole.start}, {whole.stop}, {whole.step}, {host_text(self._row_size())})"
        sizes = ", ".join(host_text(signed_turn_count(span)) for span in threads)
        if_empty = [f"if min({sizes}) <= 0:", "    return"] if threads[1:] else []
        body = ["pass"] if all(map(is_comment, self._out)) else self._out
        return [*if_empty, f"for {first}, {last} in {rows}:", *indented(body)]

    def _row_size(self) -> Expr:
        reductions = [each for each in walk(*self._roots) if each.op == "reduce"]
        lengths = [e.args[4::2] for e in reductions if all(end.on_host for end in e.args[3:])]
        return product(
            [*map(signed_turn_count, self._launch.threads[1:]), *max(lengths, key=len, default=())]
        )

    def _emit(self, source: str) -> None:
        self._out.append(statement(source))

    def _name(self, text: str, hint: str) -> str:
        name = self._names.fresh(hint)
        self._emit(f"{name} = {text}")
        return name

    def _fail(self, where: str) -> None:
        self._emit(f"{FAILED}[0] |= np.any({where})")

    def _block(self, body: Sequence[Statement], active: str) -> str:
        """Gives the mask of the threads that come to its end."""
        for each in body:
            assert isinstance(each, (Assign, Store, Jump, If, Loop))
            if each.origin != self._origin or not self._out:
                self._origin = each.origin
                self._out.append(comment(each.origin))
            if isinstance(each, Assign):
                self._assign(each, active)
            elif isinstance(each, Store):
                self._store(each, active)
            elif isinstance(each, If):
                active = self._branch(each, active)
            elif isinstance(each, Loop):
                self._loop(each, active)
            elif each.to == "break" or (each.to == "return" and self._uniform):
                raise self._refuse("a loop that some turns leave early")
            else:
                if each.to == "fail":
                    self._fail(active)
                return _NOWHERE
            self._forget(assigned_in([each]), stored_in([each]))
        return active

    def _forget(self, changed: set[Var], stored: set[Buffer]) -> None:
        self._ready = {
            expr: text
            for expr, text in self._ready.items()
            if changed.isdisjoint(expr.free) and stored.isdisjoint(expr.buffers)
        }

    def _assign(self, each: Assign, active: str) -> None:
        text = self._owned(each.value, active)
        if each.var in self._locals and each.var.mutable:
            name = self._locals[each.var]
            text = text if active == _EVERYWHERE else f"np.where({active}, {text}, {name})"
            self._emit(f"{name} = {text}")
        else:
            self._locals[each.var] = self._name(text, each.var.data)

    def _owned(self, value: Expr, active: str) -> str:
        """A slice is a view, which a later store would change."""
        text = self._value(value, active)
        may_change = stored_in(self._launch.body) & value.buffers
        return f"np.copy({text})" if may_change else text

    def _store(self, each: Store, active: str) -> None:
        value, own = self._value(each.value, active), [span.var for span in self._launch.threads]
        view = None if each.atomic else self._view(each.buffer, each.index, active)
        if view and all(any(var in place.free for place in each.index) for var in own):
            where = "" if active == _EVERYWHERE else f", where={active}"
            self._emit(f"np.copyto({view}, {value}, 'unsafe'{where})")
            return
        index = tuple_text([self._value(place, active) for place in each.index])
        threads = tuple_text([self._value(var, active) for var in own])
        join = f", np.{each.atomic}, {threads}" if each.atomic else ""
        self._emit(f"scatter({each.buffer.name}, {index}, {value}, {active}{join})")

    def _branch(self, each: If, active: str) -> str:
        holds = self._name(self._owned(each.condition, active), "holds")
        ends, starts = [], []
        for arm, condition in ((each.body, holds), (each.orelse, f"np.logical_not({holds})")):
            mask = _masked(active, condition)
            starts.append(self._name(mask, "active") if arm and mask != holds else mask)
            ready = dict(self._ready)
            ends.append(self._block(arm, starts[-1]))
            self._ready = {expr: text for expr, text in ready.items() if expr in self._ready}
        if ends == starts:
            return active
        live = [end for end in ends if end != _NOWHERE] or [_NOWHERE]
        return self._name(f"np.logical_or({', '.join(live)})" if live[1:] else live[0], "active")

    def _is_uniform(self, expr: Expr) -> bool:
        is_plain = not expr.buffers and not expr.fallible
        return is_plain and all(var.on_host or var in self._uniform for var in expr.free)

    def _loop(self, each: Loop, active: str) -> None:
        span = each.range
        if span is None or not (self._is_uniform(span.start) and self._is_uniform(span.stop)):
            raise self._refuse("a loop whose length differs from turn to turn")
        ends = ", ".join(self._value(end, active) for end in (span.start, span.stop))
        self._locals[span.var] = name = self._names.fresh(span.var.data)
        self._uniform.add(span.var)
        self._forget(assigned_in([each]), stored_in([each]))
        outer, ready, self._out = self._out, dict(self._ready), []
        self._block(each.body, active)
        self._out = [*outer, f"for {name} in range({ends}, {span.step}):", *indented(self._out)]
        self._ready = ready
        self._uniform.remove(span.var)

    def _view(self, buffer: Buffer, index: Sequence[Expr], active: str) -> str | None:
        """The elements as slices, if each index follows one axis of its own or none."""
        if active != _EVERYWHERE and not is_in_range(buffer, tuple(index), self._known):
            return None
        parts: list[str] = []
        places: list[int] = []
        for each in index:
            moving = [atom for atom in terms_of(each)[0] if not self._is_uniform(atom)]
            if not moving:
                parts.append(self._value(each, active))
                continue
            axis, shift = self._axes.get(moving[0]), minus(each, moving[0])
            if not axis or axis.place in places or axis.step < 0 or not self._is_uniform(shift):
                return None
            parts.append(self._slice(axis, shift, active))
            places.append(axis.place)
        subscript = ", ".join(parts if places else [*parts, "..."])
        return f"{buffer.name}[{subscript}]{_spread(places, self._rank)}"

    def _slice(self, axis: _Axis, shift: Expr, active: str) -> str:
        if shift.is_const:
            return axis.slice("", int(shift.data))
        return axis.slice(f" + ({self._value(shift, active)})", 0)

    def _value(self, expr: Expr, active: str) -> str:
        if expr in self._ready:
            return self._ready[expr]
        if isinstance(expr, Var) and expr not in self._axes:
            return str(expr.data) if expr.on_host else self._locals[expr]
        if expr.is_const:
            return _literal(expr)
        text = self._computed(expr, active)
        if hint := self._hint_for(expr):
            text = self._name(text, hint)
            # A check is made for the threads that are active, which may be others next time.
            if active == _EVERYWHERE or not expr.fallible:
                self._ready[expr] = text
        return text

    def _hint_for(self, expr: Expr) -> str | None:
        """A name, for a value that deserves a variable."""
        if expr.op in ("named", "var"):
            return str(expr.data[0] if expr.op == "named" else expr.data)
        is_shared = self._uses[expr] > 1 and expr.op not in ("load", "linear", "cast")
        return "term" if is_shared or expr.op == "reduce" else None

    def _computed(self, expr: Expr, active: str) -> str:
        op = expr.op
        if isinstance(expr, Var):
            axis = self._axes[expr]
            return f"along({axis.start}, {axis.stop}, {axis.step}, {axis.place}, {self._rank})"
        if op == "load":
            return self._view(expr.data, expr.args, active) or self._gathered(expr, active)
        if op == "reduce":
            return self._reduced(expr, active)
        if op == "call":
            return self._inlined(expr, active)
        if op in ("erf", "erfc"):
            raise self._refuse(f"`{op}`")
        return self._operation(expr, list(self._operands(expr, active)), active)

    def _gathered(self, load: Expr, active: str) -> str:
        index = [self._value(place, active) for place in load.args]
        return f"gather({load.data.name}, {', '.join(index)})"

    def _operation(self, expr: Expr, args: Sequence[str], active: str) -> str:
        op = expr.op
        if op == "check":
            self._fail(_masked(active, f"np.logical_not{args[1]}"))
        if op == "cast" and expr.args[0].kind.dtype != expr.kind.dtype:
            return f"np.asarray({args[0]}).astype({dtype_text(expr.kind.dtype)})"
        if op in ("cast", "check", "named", "narrow"):
            return args[0]
        if op == "index":
            return f"checked({args[0]}, {args[1]}, {FAILED}, {active})"
        if op == "linear":
            return sum_text(zip(expr.data[0], args), expr.data[1])
        # Python's own `/` raises for a zero, and its `and` takes no arrays.
        needs_numpy = op.startswith("logical") or (op == "divide" and self._is_uniform(expr))
        if op in INFIX and not needs_numpy:
            return f" {INFIX[op]} ".join(args)
        return f"np.{_SPELLED.get(op, op)}({', '.join(args)})"

    def _operands(self, expr: Expr, active: str) -> Iterator[str]:
        is_lazy = expr.op in ("select", "logical_and", "logical_or")
        first = self._value(expr.args[0], active)
        if is_lazy and any(each.fallible for each in expr.args[1:]) and not first.isidentifier():
            first = self._name(first, "holds")
        yield f"({first})"
        for place, each in enumerate(expr.args[1:]):
            opposite = place or expr.op == "logical_or"
            mask = _masked(active, f"np.logical_not({first})" if opposite else first)
            yield f"({self._value(each, mask if is_lazy else active)})"

    def _reduced(self, expr: Expr, active: str) -> str:
        how, (identity, where, value) = expr.data[0], expr.args[:3]
        outer, lengths = dict(self._axes), {}
        for var, start, stop, step in spans_of(expr):
            if not (self._is_uniform(start) and self._is_uniform(stop)):
                raise self._refuse("a sum whose length differs from turn to turn")
            place = 1 + max((axis.place for axis in self._axes.values()), default=-1)
            self._axes[var] = _Axis(
                place, self._value(start, active), self._value(stop, active), step
            )
            lengths[place] = self._value(minus(stop, start), active)
        holds = _EVERYWHERE if where.is_const else self._name(self._value(where, active), "holds")
        values = self._value(value, active if where.is_const else _masked(active, holds))
        self._axes = outer
        self._forget(set(expr.data[1]), set())
        sizes = ", ".join(f"{place}: {length}" for place, length in lengths.items())
        first = self._value(identity, active)
        return f"reduced(np.{how}, {values}, {{{sizes}}}, {first}, {holds}, {self._rank})"

    def _inlined(self, expr: Expr, active: str) -> str:
        helper, place = expr.data
        own = [Var(each.data, each.kind) for each in helper.parameters]
        for var, arg in zip(own, expr.args):
            self._locals[var] = self._name(self._owned(arg, active), var.data)
        *body, last = substituted(helper.body, dict(zip(helper.parameters, own)))
        assert isinstance(last, Jump)
        for var in assigned_in(body):
            self._locals.pop(var, None)
        if any(each.loops for each in expressions_in([*body, last])):
            raise self._refuse("a helper with a sum in it")
        self._block(body, active)
        return self._name(self._value(last.values[place], active), helper.name)
