"""Rules that look at an object, copy it or wrap it."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable
from typing import Any

import numpy as np

from warp_eval.lower.back.support.guards import made_of
from warp_eval.lower.front.data.arrays import Array
from warp_eval.lower.front.data.elementwise import numeric
from warp_eval.lower.front.data.placing import copy_of_its_sort
from warp_eval.lower.front.language.branches import question
from warp_eval.lower.front.language.members import attribute
from warp_eval.lower.front.language.variables import look_up, named, peek
from warp_eval.lower.front.rules import NoRule, rule
from warp_eval.lower.front.rules.built_in.iterables import keyword_dict
from warp_eval.lower.front.rules.built_in.numbers import one_number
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
    TensorShape,
    Vectorised,
)
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import TRUE, const
from warp_eval.lower.ir.expr import Expr
from warp_eval.target.syntax import parameters_of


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


def _by_type(b: Walker, value: Any, test: Callable[[Any], Any]) -> Expr:
    """For a test that looks only at the type, which for a number may depend on the path taken."""
    if isinstance(value, Expr) and len({bool(test(k.of(0))) for k in b.kinds_of(value)}) > 1:
        b.doubt_the_type()
    return const(bool(test(_example(value))))


@rule("isinstance")
def _is_instance(b: Walker, value: Any, kinds: Any) -> Expr:
    classes = tuple(_example(each) for each in (kinds if isinstance(kinds, tuple) else (kinds,)))
    if not all(isinstance(each, type) for each in classes):
        raise NoRule
    if is_tensor(value) and torch().nn.Parameter in classes and torch().Tensor not in classes:
        raise NoRule
    return _by_type(b, value, lambda each: isinstance(each, classes))


@rule("np.isscalar")
def _is_scalar(b: Walker, element: Any) -> Expr:
    return _by_type(b, element, np.isscalar)


@rule("np.iscomplexobj")
def _is_complex(b: Walker, x: Any) -> Expr:
    if isinstance(x, (tuple, Items)) or (isinstance(x, Array) and x.is_list):
        x = numeric(b, x)
    return _by_type(b, x, np.iscomplexobj)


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
        return _by_type(b, value, lambda each: hasattr(each, name))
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


@rule("copy.deepcopy")
def _deep_copy(b: Walker, x: Any) -> Any:
    if isinstance(x, Array) and x.storage.listed and x.ndim > 1:
        # Rows that are one list would stay one.
        b.line("guard", f"require(owns_rows({x.storage.listed}))")
    return copy_of_its_sort(b, x) if isinstance(x, Array) else one_number(x)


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
    return Partial(function, named(b, args, "result"), keyword_dict(b, **kwargs))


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
