"""Calls of the target's own functions. They are inlined, or become helpers of a kernel."""

from __future__ import annotations

import ast
import dataclasses
import inspect
import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from warp_eval.lower.front.data.arrays import Array
from warp_eval.lower.front.functions import is_named_in
from warp_eval.lower.front.host import inputs
from warp_eval.lower.front.language.signatures import as_declared, boxed, fitting
from warp_eval.lower.front.language.variables import named, read
from warp_eval.lower.front.nesting import leaves_of
from warp_eval.lower.front.source import RESULT_NAME, RETURNED_NAME, single_exit
from warp_eval.lower.front.values import ANYTHING, Function, Generator
from warp_eval.lower.front.walker import Frame, Walker
from warp_eval.lower.ir.build import complex_from, complex_parts, const, make
from warp_eval.lower.ir.expr import INT, Expr, Var, kind_of, node
from warp_eval.lower.ir.magnitudes import SMALL, magnitude
from warp_eval.lower.ir.spelling import samples_of
from warp_eval.lower.ir.statements import (
    Append,
    Helper,
    Jump,
    Loop,
    Store,
    assigned_in,
    can_fail,
    expressions_in,
    flattened,
    loaded_in,
)
from warp_eval.lower.notes import Unsupported
from warp_eval.target.syntax import declared_in, defaults_of, locals_of, parameters_of, yields

MOST_FRAMES, MOST_RECURSIONS = 24, 32


def bind(
    b: Walker, function: Function, args: Sequence[Any], kwargs: dict[str, Any]
) -> dict[str, Any]:
    given = function.definition.args
    positional = [each.arg for each in [*given.posonlyargs, *given.args]]
    bound = dict(zip(positional, args))
    keywords = [*positional, *(each.arg for each in given.kwonlyargs)]
    extra = {name: value for name, value in kwargs.items() if name not in keywords}
    too_many = len(args) > len(positional) and not given.vararg
    if too_many or (extra and not given.kwarg) or bound.keys() & kwargs.keys():
        raise Unsupported(f"the call does not fit `{function.name}`")
    bound.update({name: value for name, value in kwargs.items() if name in keywords})
    if given.vararg:
        bound[given.vararg.arg] = tuple(args[len(positional) :])
    if given.kwarg:
        bound[given.kwarg.arg] = extra
    return {n: bound[n] if n in bound else _default(b, function, n) for n in parameters_of(given)}


def _default(b: Walker, function: Function, name: str) -> Any:
    if name in function.defaults:
        return function.defaults[name]
    if isinstance(function.closure, tuple):
        given = inspect.signature(function.closure[0], follow_wrapped=False).parameters.get(name)
        if given and isinstance(given.default, (list, dict, set, np.ndarray)):
            return _changeable_default(b, function, given)
        if given and given.default is not given.empty:
            return _literal(function, name, given.default)
    raise Unsupported(f"`{function.name}` is called without `{name}`")


def _changeable_default(b: Walker, function: Function, given: inspect.Parameter) -> Any:
    """It lasts from call to call, so it is an input like any that the module holds."""
    real, path = function.closure[0], f".{function.closure[0].__qualname__}"
    if given.kind is given.KEYWORD_ONLY:
        path += f".__kwdefaults__[{given.name!r}]"
    else:
        path += f".__defaults__[{[*map(id, real.__defaults__)].index(id(given.default))}]"
    if not is_named_in(function.module, real):
        raise Unsupported(f"the default of `{given.name}` in `{function.name}` can change")
    return inputs.given_member(b, function.module, path)


def _literal(function: Function, name: str, value: Any) -> Any:
    source = defaults_of(function.definition.args)[name]
    if isinstance(value, type) and value.__module__ in ("builtins", "numpy"):
        return value
    names = [each.id for each in ast.walk(source) if isinstance(each, ast.Name)]
    if not names and (value is None or isinstance(value, str) or kind_of(value)):
        return const(value) if kind_of(value) else value
    return _Default(source, value)


@dataclasses.dataclass
class _Default:
    """A default that was computed when its function was defined."""

    source: ast.expr
    value: Any


def call_function(
    b: Walker, function: Function, args: Sequence[Any], kwargs: dict[str, Any]
) -> Any:
    arguments = bind(b, function, args, kwargs)
    if len(b.frames) > MOST_FRAMES or any(
        f.function.definition is function.definition for f in b.frames
    ):
        arguments = _one_level_deeper(b, function, arguments)
    if isinstance(function.definition, ast.FunctionDef) and yields(function.definition.body):
        if not b.frames or getattr(b.frame.statement, "iter", None) is not b.node:
            raise Unsupported(f"`{function.name}` is a generator, and no loop's header calls it")
        return Generator(function, arguments)
    if not function.signatures:
        return _called(b, function, arguments)
    signature = fitting(function.signatures, list(arguments.values()))
    typed = zip(arguments, map(as_declared, arguments.values(), signature.args))
    result = as_declared(_called(b, function, dict(typed)), signature.return_type)
    return boxed(result) if b.numba is None else result


def _one_level_deeper(b: Walker, function: Function, arguments: dict[str, Any]) -> dict[str, Any]:
    """Recursion is spelled out where a small setting, such as a degree, counts it down."""
    settings = {name: value for name, value in arguments.items() if _is_a_small_setting(value)}
    b.recursions += 1
    if not settings or b.in_kernel or b.recursions > MOST_RECURSIONS or len(b.frames) > MOST_FRAMES:
        raise Unsupported(f"`{function.name}` calls itself")
    return {**arguments, **{name: const(b.static(each, name)) for name, each in settings.items()}}


def _is_a_small_setting(value: Any) -> bool:
    if not isinstance(value, Expr) or value.kind != INT or any(v.is_size for v in value.free):
        return False
    seen = set(samples_of(value))
    return len(seen) == 1 and abs(seen.pop()) < MOST_FRAMES


def _called(b: Walker, function: Function, arguments: dict[str, Any]) -> Any:
    site = (b.chain, b.node, "helper")
    if b.in_kernel and isinstance(function.closure, tuple) and not b.facts.failures.get(site):
        try:
            return _as_helper(b, function, arguments)
        except Unsupported as why:
            b.facts.failed(site, why)
    return inline(b, function, arguments)


def inline(
    b: Walker, function: Function, arguments: dict[str, Any], *, is_real: bool = True
) -> Any:
    body = single_exit(function.definition)
    if declared_in(body, ast.Nonlocal) and not isinstance(function.closure, Frame):
        raise Unsupported(f"`{function.name}` rebinds a variable of its closure")
    outer = b.chain, b.function, b.numba, b.origin, b.hint
    b.chain = (*b.chain, b.node, function.definition)
    frame = Frame(
        function,
        b.chain,
        {*locals_of(function.definition), RESULT_NAME, RETURNED_NAME},
        None,
        is_real,
    )
    b.variables = {key: value for key, value in b.variables.items() if key[0] != frame.key}
    if is_real and isinstance(function.definition, ast.FunctionDef):
        b.function = function.name.strip("_")
    b.numba = function.numba if function.numba is not None else b.numba
    b.frames.append(frame)
    try:
        for name, value in arguments.items():
            value = _current(b, function, name, value) if isinstance(value, _Default) else value
            b.variables[frame.key, name] = named(b, value, name)
        b.variables[frame.key, RESULT_NAME] = ANYTHING
        with b.in_modes(function.modes):
            b.execute(body)
        result = read(b, (frame.key, RESULT_NAME))
        leaves_numba = b.numba is not None and outer[2] is None
        return boxed(result) if leaves_numba else result
    finally:
        b.frames.pop()
        b.chain, b.function, b.numba, b.origin, b.hint = outer


def _current(b: Walker, function: Function, name: str, default: _Default) -> Any:
    """The default's expression is read again, and guarded to give what it gave then."""
    value = b.evaluate(default.source)
    if (
        isinstance(value, Expr)
        and kind_of(default.value)
        and set(samples_of(value)) == {default.value}
    ):
        b.require(make("equal", value, const(default.value, value.kind)))
    elif not isinstance(value, (Function, tuple)) and value is not default.value:
        raise Unsupported(f"the default of `{name}` in `{function.name}` is no plain value")
    return value


def _scalars(value: Any) -> Iterator[Expr]:
    for each in leaves_of(value, tuple):
        if isinstance(each, Expr):
            yield from complex_parts(each) if each.kind.family == "c" else [each]


def _named_scalars(name: str, value: Any) -> Iterator[tuple[str, Expr]]:
    is_complex = isinstance(value, Expr) and value.kind.family == "c"
    return zip(
        (f"{name}_re", f"{name}_im") if is_complex else itertools.repeat(name), _scalars(value)
    )


def _refilled(value: Any, scalars: Iterator[Expr]) -> Any:
    if isinstance(value, tuple):
        return tuple(_refilled(member, scalars) for member in value)
    if not isinstance(value, Expr):
        return value
    return complex_from(next(scalars), next(scalars)) if value.kind.family == "c" else next(scalars)


def _as_helper(b: Walker, function: Function, arguments: dict[str, Any]) -> Any:
    """A function of scalars keeps its shape. Whatever this rejects is inlined instead."""
    started = next(scope.started for scope in b.scopes if scope.in_kernel)
    for array in (value for value in arguments.values() if isinstance(value, Array)):
        if array.locate or array.storage.scope.in_kernel or array.storage.last_write > started:
            raise Unsupported("it takes an array that the thread makes or writes")
    passed = [pair_ for name, value in arguments.items() for pair_ in _named_scalars(name, value)]
    parameters = [Var(name, each.kind) for name, each in passed]
    for parameter, (_, given) in zip(parameters, passed):
        parameter.is_small = given.kind == INT and magnitude(given) <= SMALL
    stand_ins = _refilled(tuple(arguments.values()), iter(parameters))
    with b.opened() as scope:
        scope.is_helper = True
        result = inline(b, function, dict(zip(arguments, stand_ins)))
        values = tuple(_scalars(result))
        b.emit(Jump(b.origin, "return", values))
    statements = list(flattened(scope.body))
    members = result if isinstance(result, tuple) else (result,)
    is_index = all(value.kind.is_whole for value in values) and not loaded_in(scope.body)
    free = {var for expr in expressions_in(scope.body) for var in expr.free}
    free -= {*parameters, *assigned_in(scope.body)}
    if not all(isinstance(each, Expr) for each in members) or (is_index and len(statements) < 4):
        raise Unsupported("it gives no numbers, or an index that the analyses must see")
    if any(isinstance(each, (Store, Append)) for each in statements) or not all(
        v.on_host for v in free
    ):
        raise Unsupported("it writes, or reads a variable of its caller")
    helper = Helper(
        frozenset(free),
        frozenset(loaded_in(scope.body)),
        can_fail(scope.body),
        any(isinstance(each, Loop) for each in statements),
        function.file.origin(function.definition),
        function.name.strip("_"),
        parameters,
        scope.body,
        [value.kind for value in values],
    )
    operands = [each for _, each in passed]
    calls = (
        b.mix(node("call", operands, value.kind, (helper, k)), b.kinds_of(value))
        for k, value in enumerate(values)
    )
    return _refilled(result, calls)
