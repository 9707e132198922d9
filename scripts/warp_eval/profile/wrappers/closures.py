"""Follows a seam into the inner functions that it hands out, since they do its work."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Iterator
from types import CodeType, FunctionType, MethodType
from typing import Any, Callable

from warp_eval.profile.wrappers.disguise import show_to_compilers
from warp_eval.target import Function, namespace_of, source_function
from warp_eval.values.kinds import is_a

MAX_MEMBERS = 64
_PLACEHOLDER = "the wrapper"
_PLAIN = (FunctionType, MethodType)


def inner_functions(function: Function) -> set[int]:
    """The ids of their code."""
    code = getattr(source_function(function), "__code__", None)
    return set(map(id, _inner_code(code))) if code else set()


def _inner_code(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            if not constant.co_name.endswith(("comp>", "genexpr>")):
                yield constant
            yield from _inner_code(constant)


def follow(
    result: Any,
    holders: tuple[Any, ...],
    inner: set[int],
    counting: Callable[[Function], Function],
    wrap: Callable[[Function], Function],
) -> Any:
    """Looks at the result, and one step into it and into `holders`."""

    def escapes(value: Any) -> bool:
        source = _written(value)
        return is_a(source, FunctionType) and id(source.__code__) in inner

    def compiled(value: Any) -> Any:
        return wrap(value) if escapes(value) and type(value) not in _PLAIN else value

    members = [result, *(member for each in (result, *holders) for member in _members(each))]
    found = list(filter(escapes, members))
    if not found:
        return result
    if type(result) is tuple:
        handed_out, given = tuple(map(compiled, result)), result
    else:
        handed_out, given = compiled(result), (result,)
    for closure in found:
        if type(closure) in _PLAIN or all(closure is not each for each in given):
            _redirect(_written(closure), counting, wrap)
    return handed_out


def _written(value: Any) -> Any:
    """Also through the method that an inner function was made into."""
    source = source_function(value)
    return source_function(source.__func__) if is_a(source, MethodType) else source


def _members(value: Any) -> list[Any]:
    if is_a(value, (tuple, list)):
        return list(value[:MAX_MEMBERS])
    held = value if is_a(value, dict) else namespace_of(value)
    return list(held.values()) if len(held) <= MAX_MEMBERS else []


def _redirect(
    closure: Any, counting: Callable[[Function], Function], wrap: Callable[[Function], Function]
) -> None:
    """In place, since others hold the closure already, and JAX compares such functions."""
    if "__signature__" in vars(closure):
        return
    code = closure.__code__
    twin = FunctionType(code, closure.__globals__, None, closure.__defaults__, closure.__closure__)
    twin.__kwdefaults__ = closure.__kwdefaults__
    closure.__signature__ = inspect.signature(closure)
    template, wrapper = _forwarder(len(code.co_freevars)), counting(twin)
    constants = tuple(wrapper if each == _PLACEHOLDER else each for each in template.co_consts)
    closure.__code__ = template.replace(co_consts=constants)
    show_to_compilers(closure, twin, wrap)


@functools.cache
def _forwarder(cells: int) -> CodeType:
    """A function's new code must close over as many variables as the old."""
    names = "".join(f"cell{number}, " for number in range(cells))
    source = (
        f"def outer({names}):\n"
        "  def forward(*args, **kwargs):\n"
        f"    wrapper = {_PLACEHOLDER!r}\n"
        "    return wrapper(*args, **kwargs)\n"
        f"    ({names})\n"
    )
    return next(
        each for each in _inner_code(compile(source, __file__, "exec")) if each.co_name == "forward"
    )
