"""Rules for Python's built-in functions."""

from __future__ import annotations

import ast
import dataclasses
import functools
from typing import Any

import numpy as np

from warp_eval.lower.back.support.guards import made_of
from warp_eval.lower.front.arrays import Array
from warp_eval.lower.front.branches import question, truth
from warp_eval.lower.front.elementwise import Numeric, apply, on_host, operand
from warp_eval.lower.front.expressions import binary
from warp_eval.lower.front.iterating import length_of, members_of, nth, series_of
from warp_eval.lower.front.lists import new_list
from warp_eval.lower.front.members import attribute
from warp_eval.lower.front.objects import special
from warp_eval.lower.front.placing import twin
from warp_eval.lower.front.promotion import common
from warp_eval.lower.front.reducing import count, reduce
from warp_eval.lower.front.rules import NoRule, rule
from warp_eval.lower.front.rules.arithmetic import to_whole
from warp_eval.lower.front.rules.shapes import unravelled
from warp_eval.lower.front.rules.statistics import total
from warp_eval.lower.front.rules.words import worked_out
from warp_eval.lower.front.scalars import convert
from warp_eval.lower.front.tensors.values import example, is_tensor, torch
from warp_eval.lower.front.values import (
    UNBOUND,
    Bound,
    Function,
    Host,
    Items,
    Modelled,
    Parent,
    Partial,
    Record,
    Ruled,
    Series,
    TensorShape,
    Vectorised,
)
from warp_eval.lower.front.variables import look_up, named, peek
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import (
    ONE,
    TRUE,
    ZERO,
    cast,
    check,
    const,
    make,
    minus,
    negation,
    pair,
    plus,
    product,
    select,
    times,
)
from warp_eval.lower.ir.expr import BOOL, COMPLEX, FLOAT, INT, Expr, Kind
from warp_eval.lower.ir.spelling import MISSING
from warp_eval.target.syntax import parameters_of


@rule("range")
def _range(b: Walker, *ends: Any) -> Series:
    if not 1 <= len(ends) <= 3 or not all(isinstance(each, Expr) for each in ends):
        raise NoRule
    bounds = [b.small(each if b.in_kernel else b.to_host(each)) for each in ends]
    start, stop, step = [ZERO, *bounds, ONE] if len(ends) == 1 else [*bounds, ONE][:3]
    if step.is_const and step.data:
        return Series(start, stop, step.data, lambda k: k, counts=True)
    b.require(make("greater", step, ZERO))
    turns = b.small(make("quotient", plus(minus(stop, start), minus(step, 1)), step))
    return Series(ZERO, turns, 1, lambda k: plus(start, times(k, step)))


@rule("enumerate")
def _enumerate(b: Walker, iterable: Any, start: Any = ZERO) -> Series:
    inner, first = series_of(b, iterable), b.small(start)
    return Series(ZERO, length_of(inner), 1, lambda k: (plus(first, k), nth(inner, k)))


@rule("zip")
def _zip(b: Walker, *iterables: Any) -> Series:
    inner = [series_of(b, each) for each in iterables]
    length = length_of(inner[0])
    for other in map(length_of, inner[1:]):
        if b.may_be_equal(length, other):
            b.equal(length, other, "two sequences")
        else:
            length = make("minimum", length, other)
    return Series(ZERO, length, 1, lambda k: tuple(nth(each, k) for each in inner))


@rule("map")
def _map(b: Walker, function: Any, *iterables: Any) -> Series:
    inner = _zip(b, *iterables)
    return Series(ZERO, inner.stop, 1, lambda k: b.call(function, inner.item(k), {}))


@rule("dict")
def _dict(b: Walker, **entries: Any) -> dict[str, Any]:
    return {key: b.pin(e, key) if isinstance(e, Expr) else e for key, e in entries.items()}


@rule("reversed")
def _reversed(b: Walker, iterable: Any) -> Series:
    inner = series_of(b, iterable)
    last = plus(inner.start, times(minus(length_of(inner), 1), inner.step))
    return Series(last, minus(inner.start, inner.step), -inner.step, inner.item, inner.counts)


@rule("iter")
def _iter(b: Walker, iterable: Any) -> Series:
    if isinstance(iterable, Series) and iterable.made is not None:
        return iterable
    return dataclasses.replace(series_of(b, iterable), counts=False)


@rule("next")
def _next(b: Walker, iterator: Any) -> Any:
    """Only the first item, since the iterator then counts as spent."""
    if not isinstance(iterator, Series) or iterator.made is None or iterator.holds:
        raise NoRule
    series = series_of(b, iterator)
    b.require(make("greater", length_of(series), ZERO))
    return nth(series, ZERO)


@rule("len")
def _len(b: Walker, value: Any) -> Expr:
    if isinstance(value, Array) and value.ndim:
        return count(b, value, [0])
    if (own := special(b, "len", value)) is not MISSING:
        return cast(own, INT)
    if isinstance(value, Host):
        raise NoRule
    return make("maximum", length_of(series_of(b, value)), ZERO)


@rule("tuple")
def _tuple(b: Walker, iterable: Any) -> tuple[Any, ...]:
    return tuple(members_of(b, iterable))


@rule("list")
def _list(b: Walker, iterable: Any = ()) -> Any:
    if isinstance(iterable, Array) and iterable.is_list and iterable.ndim == 1:
        return twin(b, iterable)
    return new_list(b, members_of(b, iterable))


@rule("slice")
def _slice(b: Walker, *ends: Any) -> slice:
    return slice(*(b.pin(each, "end") if isinstance(each, Expr) else each for each in ends))


@rule("abs")
def _abs(b: Walker, x: Any) -> Numeric:
    if isinstance(x, Expr) and x.kind == COMPLEX:
        return cast(apply(b, "absolute", [x]), FLOAT)
    return apply(b, "absolute", [x], "abs({})")


@rule("pow")
def _pow(b: Walker, base: Any, exp: Any) -> Numeric:
    return apply(b, "power", [base, exp], "{} ** {}")


@rule("divmod")
def _divmod(b: Walker, x: Any, y: Any) -> tuple[Numeric, Numeric]:
    return apply(b, "floor_divide", [x, y], "{} // {}"), apply(b, "remainder", [x, y], "{} % {}")


def _scalar(b: Walker, value: Any) -> Expr:
    if isinstance(value, Expr):
        return value
    raise NoRule


@rule("int")
def _int(b: Walker, x: Any) -> Expr:
    return worked_out(int)(b, x) if isinstance(x, str) else to_whole(b, _scalar(b, x), name="trunc")


@rule("round")
def _round(b: Walker, number: Any) -> Expr:
    return to_whole(b, _scalar(b, number), name="rint")


@rule("float")
def _float(b: Walker, x: Any) -> Expr:
    return const(float(x)) if isinstance(x, str) else convert(_scalar(b, x), FLOAT)


@rule("complex")
def _complex(b: Walker, real: Any = ZERO, imag: Any = None) -> Expr:
    if imag is None:
        return cast(_scalar(b, real), COMPLEX)
    return pair(_float(b, real), _float(b, imag))


rule("bool")(truth)


def _extreme(b: Walker, *values: Any, how: str) -> Expr:
    """Python's keeps the first unless a later one beats it, so it drops a later NaN."""
    if len(values) == 1 and isinstance(values[0], Array) and values[0].ndim == 1:
        found = reduce(b, values[0], how, None, kind=Kind(values[0].dtype))
        sound = negation(make("isnan", found, kind=BOOL)) if found.kind.family == "f" else TRUE
        return cast(check(found, sound), values[0].kind)
    members = [
        _scalar(b, each) for each in (members_of(b, values[0]) if len(values) == 1 else values)
    ]
    if not members or any(each.kind.family == "c" for each in members):
        raise NoRule
    kind = common([operand(each) for each in members], b.numba is not None)
    kind = INT if kind.is_whole and kind.dtype != np.uint64 and b.numba is not None else kind
    kinds = [own for each in members for own in b.kinds_of(each)]
    return b.mix(_first_extreme(b, members, kind, how), kinds)


def _first_extreme(b: Walker, members: list[Expr], kind: Kind, how: str) -> Expr:
    typed = [convert(each, kind) for each in members]
    if kind.is_whole:
        return functools.reduce(lambda x, y: make(how, x, y), typed)
    if all(each.on_host for each in members) and not all(each.is_const for each in members):
        if found := on_host(b, f"{how[:3]}({', '.join(['{}'] * len(members))})", members, kind):
            return found
    beats = "less" if how == "minimum" else "greater"
    return functools.reduce(lambda x, y: select(make(beats, y, x), y, x), typed)


rule("min")(functools.partial(_extreme, how="minimum"))
rule("max")(functools.partial(_extreme, how="maximum"))


@rule("sum")
def _sum(b: Walker, iterable: Any, start: Any = ZERO) -> Numeric:
    if isinstance(iterable, Array) and not is_tensor(iterable):
        if iterable.dtype.kind in "iu" and iterable.dtype.itemsize < 8 and b.numba is None:
            return apply(b, "add", [start, total(b, iterable, ZERO, iterable.dtype)], "{} + {}")
        summed = total(b, iterable, ZERO)
        members = [
            cast(summed, iterable.kind) if iterable.is_list and iterable.ndim == 1 else summed
        ]
    else:
        members = members_of(b, iterable)
    return functools.reduce(lambda x, y: binary(b, ast.Add(), x, y), members, start)


def _quantifier(b: Walker, iterable: Any, *, how: str) -> Expr:
    if isinstance(iterable, Array) and iterable.ndim == 1:
        return cast(reduce(b, iterable, how, None, kind=Kind(BOOL.dtype)), BOOL)
    flags = [truth(b, each) for each in members_of(b, iterable)]
    return functools.reduce(lambda x, y: make(how, x, y), flags, const(how == "logical_and"))


rule("any")(functools.partial(_quantifier, how="logical_or"))
rule("all")(functools.partial(_quantifier, how="logical_and"))


def _example(value: Any) -> Any:
    """Something of the value's type, which is guarded."""
    if is_tensor(value):
        return example(value)
    if isinstance(value, Array):
        return [] if value.is_list else np.zeros((1,) * value.ndim, value.dtype)
    if isinstance(value, Expr):
        return value.kind.of(0)
    if isinstance(value, Modelled):
        raise NoRule
    if isinstance(value, TensorShape):
        return torch().Size()
    if isinstance(value, Record):
        made = value.maker.sample
        if not issubclass(made, tuple) and made.__new__ is not object.__new__:
            raise NoRule
        return tuple.__new__(made) if issubclass(made, tuple) else made_of(made, **value.fields)
    return [] if isinstance(value, Items) else value.sample if isinstance(value, Host) else value


@rule("isinstance")
def _is_instance(b: Walker, value: Any, kinds: Any) -> Expr:
    classes = tuple(_example(each) for each in (kinds if isinstance(kinds, tuple) else (kinds,)))
    if not all(isinstance(each, type) for each in classes):
        raise NoRule
    if is_tensor(value) and torch().nn.Parameter in classes and torch().Tensor not in classes:
        raise NoRule
    return const(isinstance(_example(value), classes))


@rule("np.isscalar")
def _is_scalar(b: Walker, element: Any) -> Expr:
    return const(bool(np.isscalar(_example(element))))


@rule("np.iscomplexobj")
def _is_complex(b: Walker, x: Any) -> Expr:
    return const(bool(np.iscomplexobj(_example(x))))


@rule("np.finfo")
def _float_limits(b: Walker, dtype: Any) -> Any:
    return np.finfo(dtype)


@rule("np.iinfo")
def _whole_limits(b: Walker, dtype: Any) -> Any:
    return np.iinfo(dtype)


@rule("hasattr")
def _has_attribute(b: Walker, value: Any, name: Any) -> Expr:
    if not isinstance(name, str):
        raise NoRule
    if not isinstance(value, Host):
        return const(hasattr(_example(value), name))
    if (value.path, f".{name}") in b.variables and peek(b, (value.path, f".{name}")) is not UNBOUND:
        attribute(b, value, name)
        return TRUE
    return question(b, f"hasattr({{}}, {name!r})", [value])


@rule("getattr")
def _get_attribute(b: Walker, value: Any, name: Any, *default: Any) -> Any:
    if not isinstance(name, str):
        raise NoRule
    is_there = not default or b.static(_has_attribute(b, value, name), f"whether `{name}` is set")
    return attribute(b, value, name) if is_there else default[0]


@rule("tqdm.tqdm tqdm.auto.tqdm")
def _progress(b: Walker, iterable: Any, *_: Any, **__: Any) -> Series:
    """In a loop's header, where nothing else can use it. The route shows no bar."""
    if not isinstance(b.frame.statement, ast.For):
        raise NoRule
    return series_of(b, iterable)


@rule("tqdm.trange tqdm.auto.trange")
def _progress_range(b: Walker, *ends: Any, **_: Any) -> Series:
    return _progress(b, _range(b, *ends))


@rule("copy.deepcopy")
def _deep_copy(b: Walker, x: Any) -> Any:
    if isinstance(x, Array) and x.storage.listed and x.ndim > 1:
        # Rows that are one list would stay one.
        b.line("guard", f"require(owns_rows({x.storage.listed}))")
    return twin(b, x) if isinstance(x, Array) else _scalar(b, x)


@rule("copy.copy")
def _copy(b: Walker, x: Any) -> Any:
    if isinstance(x, Array) and x.is_list and x.ndim > 1:
        raise NoRule
    return _deep_copy(b, x)


@rule("dataclasses.astuple")
def _as_tuple(b: Walker, obj: Any) -> tuple[Any, ...]:
    if not isinstance(obj, Record) or not dataclasses.is_dataclass(obj.maker.sample):
        raise NoRule
    fields = dataclasses.fields(obj.maker.sample)
    return tuple(_deep_copy(b, attribute(b, obj, each.name)) for each in fields)


@rule("functools.partial")
def _partial(b: Walker, function: Any, /, *args: Any, **kwargs: Any) -> Partial:
    return Partial(function, named(b, args, "result"), _dict(b, **kwargs))


@rule("typing.cast")
def _as_annotated(b: Walker, typ: Any, val: Any) -> Any:
    return val


@rule("type")
def _type(b: Walker, value: Any) -> Any:
    if isinstance(value, Host) and value.path:
        return attribute(b, value, "__class__")
    is_plain = isinstance(value, Array) and not value.is_list and not is_tensor(value)
    if not is_plain and not isinstance(value, str):
        raise NoRule
    return type(_example(value))


@rule("callable")
def _is_callable(b: Walker, value: Any) -> Expr:
    is_function = isinstance(value, (Function, Bound, Partial, Ruled, Vectorised))
    if isinstance(value, Record):
        raise NoRule
    return const(is_function or callable(_example(value)))


@rule("super")
def _super(b: Walker, *_: Any) -> Parent:
    function = b.frame.function
    if not isinstance(function.closure, tuple):
        raise NoRule
    own = look_up(b, parameters_of(function.definition.args)[0])
    return Parent(own, function.closure[0].__qualname__.rpartition(".")[0])


@rule("itertools.product")
def _product(b: Walker, *iterables: Any, repeat: Any = ONE) -> Series:
    inner = [series_of(b, each) for each in iterables] * b.static(repeat, "`repeat`")
    sizes = [b.size(length_of(each)) for each in inner]

    def item(k: Expr) -> tuple[Any, ...]:
        return tuple(nth(each, place) for each, place in zip(inner, unravelled(k, sizes)))

    return Series(ZERO, b.small(product(sizes)), 1, item)


@rule("itertools.combinations")
def _pairs(b: Walker, iterable: Any, r: Any) -> Series:
    """In a loop's header, as the turns of the full square that lie above its diagonal."""
    if getattr(b.frame.statement, "iter", None) is not b.node or b.static(r, "`r`") != 2:
        raise NoRule
    inner = series_of(b, iterable)
    sizes = [b.size(length_of(inner))] * 2

    def item(k: Expr) -> tuple[Any, ...]:
        return tuple(nth(inner, place) for place in unravelled(k, sizes))

    def holds(k: Expr) -> Expr:
        return make("less", *unravelled(k, sizes))

    return Series(ZERO, b.small(product(sizes)), 1, item, holds=holds)


ON_OBJECTS = (
    _as_annotated,
    _type,
    _is_callable,
    _partial,
    _is_instance,
    _is_scalar,
    _has_attribute,
    _get_attribute,
)
"""These look at a list as it is, where other rules take its numbers."""
