"""Random numbers inside a parallel loop. The host draws today's sequence first, for all turns.

That is possible where every turn draws the same few numbers from one distribution.
"""

from __future__ import annotations

import functools
import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Callable

import numpy as np

from warp_eval.lower.analyses.work import likely
from warp_eval.lower.front.data.elementwise import Numeric, apply, array_of
from warp_eval.lower.front.data.placing import formula
from warp_eval.lower.front.host.hosting import GENERATORS, put_back_on_decline
from warp_eval.lower.front.language.members import item
from warp_eval.lower.front.looping.iterating import length_of, series_of
from warp_eval.lower.front.rules import takes
from warp_eval.lower.front.values import Bound, Host
from warp_eval.lower.front.walker import LeftOut, Walker
from warp_eval.lower.ir.build import ONE, ZERO, cast, const, load, make, plus
from warp_eval.lower.ir.expr import FLOAT, INT, MOST_BUFFER_AXES, Buffer, Expr, Kind
from warp_eval.lower.ir.loops import turn_count, turn_number
from warp_eval.lower.ir.spelling import MISSING, dtype_text, host_text, shape_text
from warp_eval.lower.notes import Unsupported

SECONDS_EACH = 3e-8
"""Roughly what the host takes for one number of many."""
_REASON = "its random numbers are drawn beforehand, in today's order"
_NORMAL = ("gauss", "normalvariate")
_UNIT = const(1.0)


@dataclass
class _Draw:
    """One call in the source. `generator` is the host's name for what it draws from."""

    b: Walker
    generator: str
    kind: type
    is_callers: bool

    def numbers(self, method: str, size: Any, *bounds: Expr) -> Numeric:
        b, kind = self.b, INT if bounds else FLOAT
        sizes = size if isinstance(size, tuple) else () if size is None else (size,)
        if len(sizes) > 1 or not all(isinstance(e, Expr) and e.on_host for e in (*sizes, *bounds)):
            raise Unsupported("each turn draws a table, or numbers from a range of its own")
        count = b.size(sizes[0]) if sizes else ONE
        tape, place, first = self._tape((method, *map(host_text, bounds)), kind, count)
        if not sizes:
            is_numpys = bounds and issubclass(self.kind, np.random.Generator)
            return cast(load(tape, (*place, first)), Kind(kind.dtype) if is_numpys else kind)
        return formula(b, (count,), lambda index: load(tape, (*place, plus(first, index[0]))))

    def _tape(
        self, call: tuple[str, ...], kind: Kind, count: Expr
    ) -> tuple[Buffer, list[Expr], Expr]:
        """The numbers of all turns, this turn's row of them, and where this call's start in it."""
        b = self.b
        scopes = [scope for scope in b.scopes if scope.in_kernel]
        spans = [scope.every_turn for scope in scopes if scope.every_turn]
        is_fixed = all(span.start.on_host and span.stop.on_host for span in spans)
        if len(spans) < len(scopes) or not is_fixed or len(spans) >= MOST_BUFFER_AXES:
            raise Unsupported("turns may draw different amounts of random numbers")
        turn = scopes[0].cache.setdefault("draws", _Turn((self.generator, call, b.scope), ZERO))
        if turn.source != (self.generator, call, b.scope):
            raise Unsupported("a turn draws random numbers of several kinds, or in several loops")
        widths = b.facts.kinds[b.loop_site, "draws"]
        first, turn.width = turn.width, plus(turn.width, count)
        if first is not ZERO and not turn.width.is_const:
            raise Unsupported("a turn draws a long row of random numbers, and others too")
        if turn.width.is_const and turn.width.data not in widths:
            widths.add(turn.width.data)
            b.facts.changed = True
        if turn.tape is None:
            width = const(max(widths)) if count.is_const else count
            rows = [turn_count(span) for span in spans]
            turn.tape = self._drawn(call, kind, (*rows, width))
        seconds = SECONDS_EACH * likely(count)
        b.left_out.append(LeftOut(b.origin, _REASON, b.stack[-1], seconds))
        return turn.tape, [turn_number(span) for span in spans], first

    def _drawn(self, call: tuple[str, ...], kind: Kind, shape: tuple[Expr, ...]) -> Buffer:
        b, (method, *bounds) = self.b, call
        tape = Buffer(b.names.fresh("drawn"), kind.dtype, shape)
        function, host = f"{self.generator}.{method}", b.names.fresh(f"{tape.name}_host")
        b.line("guard", f"require(is_small({' * '.join(f'({host_text(e)})' for e in shape)}))")
        if issubclass(self.kind, random.Random):
            given = ["0.0", "1.0"] if method in _NORMAL else bounds
            arguments = [shape_text(shape), dtype_text(kind.dtype), function, *given]
            b.line("step", f"{host} = one_by_one({', '.join(arguments)})")
        else:
            b.line("step", f"{host} = {function}({', '.join([*bounds, shape_text(shape)])})")
        b.line("transfer", f"{tape.name} = upload({host})")
        b.sealed.add(tape)
        if self.is_callers:
            put_back_on_decline(b, self.generator)
        return tape


@dataclass
class _Turn:
    source: tuple[Any, ...]
    width: Expr
    tape: Buffer | None = None


def _scaled(draw: _Draw, start: Any, width: Any, numbers: Numeric) -> Numeric:
    if not all(isinstance(each, Expr) for each in (start, width)):
        raise Unsupported("random numbers are drawn with an array of parameters")
    step = apply(draw.b, "multiply", [cast(width, FLOAT), numbers], "{} * {}")
    return apply(draw.b, "add", [cast(start, FLOAT), step], "{} + {}")


def _uniform(draw: _Draw, low: Any = ZERO, high: Any = _UNIT, size: Any = None) -> Numeric:
    width = apply(draw.b, "subtract", [high, low], "{} - {}")
    if isinstance(width, Expr) and issubclass(draw.kind, np.random.Generator):
        draw.b.require(make("greater_equal", cast(width, FLOAT), const(0.0)))
    return _scaled(draw, low, width, draw.numbers("random", size))


def _normal(draw: _Draw, loc: Any = ZERO, scale: Any = _UNIT, size: Any = None) -> Numeric:
    result = _scaled(draw, loc, scale, draw.numbers("standard_normal", size))
    draw.b.require(make("greater_equal", cast(scale, FLOAT), const(0.0)))
    return result


def _gaussian(draw: _Draw, mu: Any, sigma: Any, *, method: str) -> Numeric:
    return _scaled(draw, mu, sigma, draw.numbers(method, None))


def _whole(draw: _Draw, low: Any, high: Any = None, size: Any = None) -> Numeric:
    names = {random.Random: "randrange", np.random.Generator: "integers"}
    method = next((name for kind, name in names.items() if issubclass(draw.kind, kind)), "randint")
    return draw.numbers(method, size, *((ZERO, low) if high is None else (low, high)))


def _choice(draw: _Draw, a: Any) -> Any:
    options = a if issubclass(draw.kind, random.Random) else array_of(draw.b, a)
    return item(draw.b, options, _whole(draw, length_of(series_of(draw.b, options))))


def _unit(draw: _Draw, size: Any = None) -> Numeric:
    return draw.numbers("random", size)


def _standard(draw: _Draw, size: Any = None) -> Numeric:
    return draw.numbers("standard_normal", size)


def _in_range(draw: _Draw, start: Any, stop: Any = None) -> Numeric:
    return _whole(draw, start, stop)


_OF_NUMPY: dict[str, Callable[..., Any]] = {
    "random": _unit,
    "random_sample": _unit,
    "rand": lambda draw, *size: _unit(draw, size),
    "standard_normal": _standard,
    "randn": lambda draw, *size: _standard(draw, size),
    "uniform": _uniform,
    "normal": _normal,
    "randint": _whole,
    "integers": _whole,
    "choice": _choice,
}
_OF_PYTHON: dict[str, Callable[..., Any]] = {
    "random": _unit,
    "uniform": _uniform,
    "randrange": _in_range,
    "randint": lambda draw, a, b: _whole(draw, a, apply(draw.b, "add", [b, ONE], "{} + {}")),
    "choice": _choice,
    **{name: functools.partial(_gaussian, method=name) for name in _NORMAL},
}


def drawn_ahead(b: Walker, callee: Any, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
    """MISSING unless a thread calls a method of a generator that has a rule here."""
    if not b.in_kernel or b.numba is not None:
        return MISSING
    owner = getattr(callee, "__self__", None)
    if isinstance(callee, Bound) and isinstance(callee.owner, Host):
        host, name = callee.owner, callee.function
        draw = _Draw(b, host.text, type(host.sample), bool(host.path))
    elif owner is vars(random)["_inst"]:
        draw, name = _Draw(b, "imported('random')", random.Random, True), callee.__name__
    elif owner is np.random.mtrand._rand:
        draw, name = _Draw(b, "np.random", type(owner), True), callee.__name__
    else:
        return MISSING
    found = (_OF_PYTHON if draw.kind is random.Random else _OF_NUMPY).get(name)
    if draw.kind not in GENERATORS or found is None:
        return MISSING
    if not takes(found, draw, *args, **kwargs):
        return MISSING
    return found(draw, *args, **kwargs)
