"""The program under construction in one attempt: where statements go, and what is known there."""

from __future__ import annotations

import ast
import contextlib
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from warp_eval.lower.analyses.ranges import implied_by, is_natural
from warp_eval.lower.front.facts import Facts, Site
from warp_eval.lower.front.symbols import Symbols
from warp_eval.lower.ir.build import (
    ONE,
    ZERO,
    cast,
    const,
    factors_of,
    load,
    make,
    minus,
    negation,
    plus,
    terms_of,
)
from warp_eval.lower.ir.expr import (
    INT,
    Buffer,
    Expr,
    Formula,
    Kind,
    Range,
    Var,
    is_stable,
    node,
    walk,
)
from warp_eval.lower.ir.magnitudes import SMALL, magnitude
from warp_eval.lower.ir.names import Names
from warp_eval.lower.ir.spelling import (
    aligned_samples,
    dtype_text,
    host_text,
    natural_text,
    samples_of,
    shape_text,
)
from warp_eval.lower.ir.statements import (
    Assign,
    If,
    Jump,
    Launch,
    Line,
    Statement,
    Store,
    rewritten,
)
from warp_eval.lower.ir.substitution import replace_nodes, substitute
from warp_eval.lower.notes import Origin, Unsupported, Varies


@dataclass(eq=False)
class Scope:
    """The body of the seam, a loop or a branch.

    `thread` is set where it starts a kernel's body, `every_turn` where it is a loop that no jump
    cuts short, and `values` where it is an arm of a conditional expression. One that `is_helper`
    becomes a function or a formula, and so can have no memory of its own. `known` are at least
    zero in it, `used` are the storages from before it that it uses, and `slots` those it carries.
    """

    started: int
    in_kernel: bool
    is_loop: bool = False
    thread: Range | None = None
    is_helper: bool = False
    every_turn: Range | None = None
    turns: int = 1
    body: list[Statement] = field(default_factory=list)
    known: list[Expr] = field(default_factory=list)
    used: dict[Any, None] = field(default_factory=dict)
    slots: list[Any] = field(default_factory=list)
    cache: dict[Hashable, Any] = field(default_factory=dict)
    values: list[Expr] = field(default_factory=list)


@dataclass(eq=False)
class Check:
    """An expression that may fail, in each turn of some ranges, from a place in a scope's body."""

    site: Site
    scope: Scope
    place: int
    ranges: list[Range]
    expr: Expr


class Builder:
    def __init__(self, facts: Facts, symbols: Symbols, origin: Origin) -> None:
        self.facts, self.symbols, self.origin = facts, symbols, origin
        self.names = Names(symbols.names)
        self.scopes = [Scope(0, in_kernel=False)]
        self.input_guards: list[Expr] = []
        self.first_guards: list[str] = []
        """Both are tested before any work: numbers that must be at least zero, and source."""
        self.checks: list[Check] = []
        self.host_checks: list[tuple[Site, Expr]] = []
        """Both are what today's code may raise for, even if nothing reads the result."""
        self.mixed: dict[Expr, set[Kind]] = {}
        self.doubts: list[Unsupported] = []
        """Raised at the end, so that the attempt learns all that it can first."""
        self.unsettled: list[tuple[int, Site]] = []
        """When and where a thread made an array whose dtype depends on the path, with no guard."""
        self.clock = 0
        self.written: dict[Buffer | Var, int] = {}
        """The moment of the last write to each, by the `clock`."""
        self.sealed: set[Buffer] = set()
        """Nothing writes these again, so a value that reads only them needs no pinning."""
        self.owners: dict[Buffer | Var, Any] = {}
        self.storages: list[Any] = []
        self.evaluations: dict[Formula, dict[tuple[Expr, ...], None]] = {}
        """The indexes at which each formula is computed."""
        self.chain: tuple[Hashable, ...] = ()
        """The calls and loops that lead to `node`. With it, they make a `Site`."""
        self.node: ast.AST | None = None
        self.hint = "result"
        """The author's name for what is being computed."""
        self.function = "seam"
        self.numba: dict[str, Any] | None = None
        """The options of the Numba function round this place, whose types and errors then hold."""
        self._made: Counter[ast.AST | None] = Counter()

    @property
    def scope(self) -> Scope:
        return self.scopes[-1]

    @property
    def in_kernel(self) -> bool:
        return self.scope.in_kernel

    @property
    def in_helper(self) -> bool:
        return any(scope.is_helper for scope in self.scopes)

    @property
    def host_scope(self) -> Scope:
        return next(scope for scope in reversed(self.scopes) if not scope.in_kernel)

    @property
    def known(self) -> list[Expr]:
        return [*self.input_guards, *(fact for scope in self.scopes for fact in scope.known)]

    @property
    def loop_starts(self) -> list[int]:
        """Of the loops round this place, the outermost first."""
        return [scope.started for scope in self.scopes if scope.is_loop]

    def tick(self) -> int:
        self.clock += 1
        return self.clock

    @contextlib.contextmanager
    def opened(
        self, *, loop: bool = False, kernel: bool = False, thread: Range | None = None
    ) -> Iterator[Scope]:
        self.scopes.append(Scope(self.tick(), kernel or self.in_kernel, loop, thread))
        try:
            yield self.scope
        finally:
            self.scopes.pop()

    @contextlib.contextmanager
    def at(self, source: ast.AST) -> Iterator[Site]:
        outer, self.node = self.node, source
        self._made[source] = 0
        try:
            yield (self.chain, source)
        finally:
            self.node = outer

    @contextlib.contextmanager
    def apart(self, site: Site) -> Iterator[None]:
        """The values that are made here do not shift the sites of later ones."""
        outer, self.chain = self.chain, (*self.chain, site)
        made, self._made[self.node] = self._made[self.node], 0
        try:
            yield
        finally:
            self.chain, self._made[self.node] = outer, made

    def next_site(self) -> Site:
        """Tells apart the values that one node of the source makes."""
        self._made[self.node] += 1
        return self.chain, self.node, self._made[self.node]

    def has_changed(self, value: Expr, since: int) -> bool:
        cells: list[Buffer | Var] = [*value.buffers, *value.free]
        return any(self.written.get(cell, 0) > since for cell in cells)

    def kinds_of(self, value: Expr) -> set[Kind]:
        """The types that it may have in today's code. Its own holds them all."""
        return self.mixed.get(value) or {value.kind}

    def mix(self, value: Expr, kinds: Iterable[Kind]) -> Expr:
        """Notes that it has one of these types, by the path taken. Under Numba it has its own."""
        found = {value.kind, *kinds}
        if len(found) > 1 and self.numba is None and not value.is_const:
            self.mixed[value] = found | self.kinds_of(value)
        return value

    def doubt_the_type(self) -> None:
        reason = "the type of its result depends on which way an earlier branch or loop went"
        self.doubts.append(Unsupported(reason, self.origin))

    def line(self, role: str, text: str) -> None:
        self.host_scope.body.append(Line(role, text))

    def launch(self, threads: list[Range], body: list[Statement]) -> None:
        name = f"{self.function}_{self.hint}" if self.hint != self.function else self.hint
        self.scope.body.append(Launch(self.origin, name, threads, body))

    def emit(self, statement: Statement) -> None:
        """A statement of a kernel, with nothing nested in it."""
        [expanded] = rewritten([statement], self.expand)
        if isinstance(statement, Assign):
            assert isinstance(expanded, Assign)
            expanded.var = statement.var
        if self.in_kernel:
            self.scope.body.append(expanded)
        else:
            self.launch([], [expanded])

    def expand(self, expr: Expr, count: bool = True) -> Expr:
        """Fuses: puts in the body of each formula for its element."""
        done: dict[Expr, Expr] = {}
        for each in walk(expr) if count else ():
            if each.op == "at":
                self.evaluations.setdefault(each.data, {})[each.args] = None

        def element(each: Expr) -> Expr | None:
            if each.op != "at":
                return None
            if each not in done:
                formula: Formula = each.data
                index = [replace_nodes(arg, element) for arg in each.args]
                body = substitute(formula.body, dict(zip(formula.indexes, index)))
                body = replace_nodes(body, element)
                is_plain = body.op in ("load", "var", "const", "named") or body.kind == INT
                if formula.name and not is_plain and not body.on_host:
                    body = node("named", (body,), body.kind, (formula.name, formula.origin))
                done[each] = body
            return done[each]

        return replace_nodes(expr, element)

    def guard_natural(self, expr: Expr) -> None:
        if all(var.is_input for var in expr.free):
            self.input_guards.append(expr)
        else:
            self.line("guard", f"require({natural_text(expr)})")
            self.host_scope.known.append(expr)

    def is_natural(self, expr: Expr, *, by_guard: bool = True) -> bool:
        guard = self.guard_natural if by_guard else None
        return is_natural(self.symbols.resolved(expr), self.known, guard)

    def require(self, condition: Expr) -> None:
        """Leaves the call to today's code unless the condition holds."""
        if condition.is_const:
            if not condition.data:
                raise Unsupported("it would raise an error")
            return
        facts = implied_by(condition)
        if condition.op in ("less", "less_equal", "greater", "greater_equal", "equal"):
            if facts and all(self.is_natural(fact) for fact in facts):
                return
        always_held = set(map(bool, samples_of(condition))) == {True}
        if always_held and all(var.is_input for var in condition.free):
            self.first_guards.append(host_text(condition))
        elif self.in_kernel and not always_held:
            fail = If(self.origin, self.expand(negation(condition)), [Jump(self.origin, "fail")])
            self.scope.body.append(fail)
        else:
            self.line("guard", f"require({host_text(self.to_host(condition))})")
        self.scope.known += facts

    def require_equal(self, a: Expr, b: Expr, what: str) -> None:
        """Two sizes are equal only by proof or by a guard, never because the captures agree."""
        gap = minus(self.symbols.resolved(a), self.symbols.resolved(b))
        if gap is ZERO or factors_of(self.symbols.resolved(a)) == factors_of(
            self.symbols.resolved(b)
        ):
            return
        if any(samples_of(gap)):
            raise Unsupported(f"{what} differ in length")
        if samples_of(gap) and self.symbols.unify(a, b):
            self.facts.changed = True
        else:
            self.require(make("equal", a, b))

    def may_be_equal(self, a: Expr, b: Expr) -> bool:
        """Whether a guard that they are would pass in every captured call."""
        gaps = samples_of(minus(self.symbols.resolved(a), self.symbols.resolved(b)))
        return bool(gaps) and not any(gaps)

    def static(self, value: Any, what: str) -> Any:
        """A Python value for what must be known now, such as an axis. It is guarded."""
        if isinstance(value, tuple):
            return tuple(self.static(each, what) for each in value)
        if value is None or isinstance(value, (str, int, float)):
            return value
        if not isinstance(value, Expr):
            raise Unsupported(f"{what} is no plain number or word")
        samples = set(samples_of(value))
        if len(samples) != 1 or value.kind.family not in "biu":
            raise Varies(f"{what} varies")
        known = value.kind.of(samples.pop())
        if value.kind == INT:
            self.require_equal(value, const(known), what)
        else:
            self.require(make("equal", value, const(known, value.kind)))
        return bool(known) if value.kind.family == "b" else int(known)

    def small(self, expr: Expr) -> Expr:
        """A whole number that serves as a size or a loop's bound."""
        if not expr.kind.is_whole:
            raise Unsupported("a size or bound is not a whole number")
        whole = cast(expr, INT)
        if magnitude(whole) <= 4 * SMALL:
            return self.pin(whole, "bound")
        terms, constant = terms_of(whole)
        if whole.on_host and abs(constant) < SMALL and [*terms.values()] == [1]:
            # The product stays recognisable, whatever is added to it and taken away again.
            return self.pin(plus(make("narrow", *terms), constant), "bound")
        return self.pin(make("narrow", whole), "bound")

    def size(self, value: Any) -> Expr:
        if not isinstance(value, Expr):
            raise Unsupported("a size is no single number")
        size = self.small(value if self.in_kernel else self.to_host(value))
        self.require(make("greater_equal", size, ZERO))
        return size

    def let(self, expr: Expr, hint: str, role: str = "let") -> Var:
        """Names a value of the host."""
        var = Var(self.names.fresh(hint), expr.kind, host=True)
        var.samples = aligned_samples(expr)
        if expr.kind == INT and is_stable(expr):
            var.definition = expr
        self.line(role, f"{var.data} = {host_text(expr)}")
        return var

    def pin(self, expr: Expr, hint: str, *, named: bool = False) -> Expr:
        """The value as it is now, whatever is written later. `named` also gives it a variable."""
        return self.mix(self._pinned(expr, hint, named), self.kinds_of(expr))

    def pin_if_number(self, value: Any, hint: str | None = None) -> Any:
        """For a value that is put aside. An array goes on showing what is written to it."""
        return (
            self.pin(value, self.hint if hint is None else hint)
            if isinstance(value, Expr)
            else value
        )

    def _pinned(self, expr: Expr, hint: str, named: bool) -> Expr:
        if expr.op == "complex" and not expr.on_host:
            real, imaginary = zip(expr.args, ("re", "im"))
            halves = [
                self.pin(part, f"{hint}_{end}", named=named) for part, end in (real, imaginary)
            ]
            return node("complex", halves, expr.kind)
        inner = expr.args[0] if expr.op == "cast" and expr.args[0].kind == INT else expr
        is_simple = not inner.args or (inner.op == "linear" and all(not a.args for a in inner.args))
        if expr.on_host:
            settled = is_stable(expr) and (is_simple or not named or expr.kind == INT)
            return expr if settled or self.in_kernel else self.let(expr, hint)
        if not self.in_kernel:
            return self._pin_on_device(expr, hint)
        if is_stable(expr) and not expr.fallible and not expr.loops and (is_simple or not named):
            return expr
        if inner is not expr:
            return cast(self.pin(inner, hint, named=named), expr.kind)
        var = Var(hint, expr.kind)
        if expr.kind == INT:
            var.is_small = magnitude(expr) <= SMALL
            var.definition = self.expand(expr) if is_stable(expr) else None
            if not var.definition:
                self._know_bounds(var, expr)
        self.emit(Assign(self.origin, var, expr))
        return var

    def _know_bounds(self, var: Var, value: Expr) -> None:
        """What holds of a value that was read from memory holds of its variable from then on."""
        if value.op in ("wrap", "index"):
            self.scope.known.append(var)
            if is_stable(value.args[1]):
                self.scope.known.append(minus(minus(value.args[1], var), 1))

    def _pin_on_device(self, expr: Expr, hint: str) -> Expr:
        mutable = any(var.mutable for var in expr.free)
        if expr.buffers <= self.sealed and not mutable and not expr.loops and not expr.fallible:
            return expr
        return self.scalar_in_memory(expr, hint)

    def scalar_in_memory(self, expr: Expr, hint: str) -> Expr:
        buffer = self.allocate((ONE,), expr.kind.dtype, hint)
        self.emit(Store(self.origin, buffer, (ZERO,), cast(expr, Kind(expr.kind.dtype))))
        self.sealed.add(buffer)
        return cast(load(buffer, (ZERO,)), expr.kind)

    def allocate(self, shape: tuple[Expr, ...], dtype: Any, hint: str) -> Buffer:
        buffer = Buffer(self.names.fresh(hint), dtype, shape, is_fresh=True)
        stored = (*shape, const(2)) if dtype.kind == "c" else shape
        element = dtype_text(buffer.element.dtype)
        self.line("allocate", f"{buffer.name} = empty({shape_text(stored)}, {element})")
        return buffer

    def counted_by(self, call: str, hint: str) -> Var:
        """The size that a call of support code gives, once the kernels' checks have passed."""
        count = Var(self.names.fresh(hint), INT, host=True)
        count.is_size = count.is_small = True
        self.wait()
        self.line("step", f"{count.data} = {call}")
        return count

    def wait(self) -> None:
        """The host waits for the kernels so far, and declines if one of them has failed."""
        self.line("read", "pass")

    def to_host(self, expr: Expr, hint: str | None = None) -> Expr:
        """Reads one number back, if the device has it."""
        if expr.on_host:
            return expr
        if self.in_kernel:
            raise Unsupported("the host needs a value that each thread computes")
        if expr.op == "complex":
            return node("complex", [self.to_host(part, hint) for part in expr.args], expr.kind)

        def read(each: Expr) -> Expr | None:
            if each.op != "load":
                return None
            var = Var(self.names.fresh(hint or f"{each.data.name}_now"), each.kind, host=True)
            index = ", ".join(host_text(place) for place in each.args)
            self.line("read", f"{var.data} = read({each.data.name}, {index})")
            return var

        inner = expr.args[0] if expr.op == "cast" else expr
        if inner.op != "load" or not all(place.on_host for place in inner.args):
            expr = self.scalar_in_memory(expr, f"{hint or self.hint}_cell")
        return replace_nodes(expr, read)
