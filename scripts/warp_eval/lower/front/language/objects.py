"""Objects of the target's own classes: making them, and finding their methods."""

from __future__ import annotations

import abc
import dataclasses
import inspect
from collections.abc import Sequence
from typing import Any

from warp_eval.lower.front.functions import function_of
from warp_eval.lower.front.values import Bound, Host, Parent, Record
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.expr import Expr
from warp_eval.lower.ir.spelling import MISSING
from warp_eval.lower.notes import Unsupported

_PLAIN_KINDS = (type, abc.ABCMeta)
_OWN_WAYS = ("__array_ufunc__", "__array_function__", "__array_priority__", "__array_wrap__")


def class_of(value: Any) -> type | None:
    if isinstance(value, Record):
        kind: type = value.maker.sample
        return kind
    return type(value.sample) if isinstance(value, Host) and value.is_targets else None


def method(b: Walker, value: Any, name: str) -> Any:
    """The target's own method or property of that name, or MISSING."""
    owner = value.owner if isinstance(value, Parent) else value
    kind = class_of(owner)
    order = list(kind.__mro__) if kind else []
    if isinstance(value, Parent):
        names = [each.__qualname__ for each in order]
        if value.below not in names:
            raise Unsupported("`super` is used outside a method of an object")
        order = order[names.index(value.below) + 1 :]
    found = next((vars(each)[name] for each in order if name in vars(each)), None)
    if isinstance(found, property) and (getter := function_of(b, found.fget, None)):
        return b.call(getter, [owner], {})
    if isinstance(found, classmethod) or not (
        function := function_of(b, getattr(found, "__func__", found), None)
    ):
        return MISSING
    return function if isinstance(found, staticmethod) else Bound(function, owner)


def call_special(b: Walker, name: str, value: Any, *args: Any) -> Any:
    """The result of a method such as `__add__`, or MISSING."""
    found = method(b, value, f"__{name}__")
    return found if found is MISSING else b.call(found, args, {})


def construct(b: Walker, maker: Host, args: Sequence[Any], kwargs: dict[str, Any]) -> Record:
    """It is only its fields, until it is handed to the caller."""
    kind, record = maker.sample, Record(maker, {}, b.scope)
    is_tuple = issubclass(kind, tuple) and hasattr(kind, "_fields")
    if not is_tuple and (kind.__new__ is not object.__new__ or type(kind) not in _PLAIN_KINDS):
        raise Unsupported(f"it makes an object of the class `{kind.__name__}`")
    if inspect.isabstract(kind):
        raise Unsupported("it would raise an error")
    if (initialiser := method(b, record, "__init__")) is not MISSING:
        b.call(initialiser, args, kwargs)
    elif is_tuple or dataclasses.is_dataclass(kind):
        for name, value in _fields(kind, args, kwargs).items():
            set_field(b, record, name, value)
        call_special(b, "post_init", record)
    elif kind.__init__ is not object.__init__:
        raise Unsupported(f"a library sets up objects of the class `{kind.__name__}`")
    return record


def _fields(kind: type, args: Sequence[Any], kwargs: dict[str, Any]) -> dict[str, Any]:
    signature = inspect.signature(kind)
    try:
        given = dict(signature.bind(*args, **kwargs).arguments)
    except TypeError as error:
        raise Unsupported(f"the call does not fit `{kind.__name__}`") from error
    if len(given) < len(signature.parameters):
        raise Unsupported(f"a `{kind.__name__}` is made with default fields")
    return given


def set_field(b: Walker, record: Record, name: str, value: Any) -> None:
    if record.scope is not b.scope:
        raise Unsupported("an object that it made is changed in a loop or a branch")
    record.fields[name] = b.pin(value, name, named=True) if isinstance(value, Expr) else value


def as_numpy_takes(b: Walker, value: Any) -> Any:
    """The array that an object of the target's stands for, if it leaves the rest to NumPy."""
    kind = class_of(value)
    if not hasattr(kind, "__array__") or any(hasattr(kind, each) for each in _OWN_WAYS):
        return value
    array = call_special(b, "array", value)
    return value if array is MISSING else array
