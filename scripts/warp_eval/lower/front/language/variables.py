"""Reads and binds variables: locals, attributes and globals alike."""

from __future__ import annotations

import ast
import builtins
from typing import Any

from warp_eval.lower.front.data.arrays import Array
from warp_eval.lower.front.data.placing import in_registers
from warp_eval.lower.front.functions import function_of, imported_text, library_text
from warp_eval.lower.front.host.inputs import adopt, given_member
from warp_eval.lower.front.values import UNBOUND, Host, Key, Maybe, Unknown, Unmade, Unset
from warp_eval.lower.front.walker import Frame, Walker
from warp_eval.lower.ir.expr import Expr, Var
from warp_eval.lower.notes import Unsupported


def name_in(key: Key) -> str:
    return str(key[1]).strip(".[]'<>")


def peek(b: Walker, key: Key) -> Any:
    if key in b.variables:
        return b.variables[key]
    if not isinstance(key[0], str):
        return UNBOUND
    if key[0] not in b.adopted:
        raise Unsupported(
            f"a loop or branch sets `{name_in(key)}` of an object that it first finds"
        )
    return given_member(b, b.adopted[key[0]], key[1])


def settled(b: Walker, value: Any) -> Any:
    """A variable that turns out to be read across a loop or branch is carried from then on."""
    if isinstance(value, Unmade):
        b.facts.pinned.add(value.site)
        b.facts.restart()
    if isinstance(value, Unknown):
        if value.key in b.facts.carried[value.site]:
            raise Unsupported(f"`{name_in(value.key)}` may be read before it is assigned")
        b.facts.carried[value.site][value.key] = None
        b.facts.restart()
    return value


def read(b: Walker, key: Key) -> Any:
    value = settled(b, peek(b, key))
    if isinstance(value, Unset):
        for region in b.regions if key in b.last_given else ():
            region.expect(key, b.last_given[key])
        raise Unsupported(f"`{name_in(key)}` may be read before it is assigned")
    return value


def write(b: Walker, key: Key, value: Any) -> None:
    for region in b.regions:
        region.notice(key)
    carrier, b.last_given[key] = b.carriers.get(key), value
    b.variables[key] = carrier.assign(value) if carrier else named(b, value, name_in(key))


def named(b: Walker, value: Any, name: str) -> Any:
    """The value as a variable keeps it."""
    if isinstance(value, Var) and value in b.symbols.unnamed:
        _rename(b, value, name)
    if isinstance(value, Expr):
        return b.pin(value, name if name != "result" else b.hint, named=name != "result")
    if isinstance(value, Maybe):
        held = value.value if isinstance(value.value, Array) else b.pin(value.value, name)
        return Maybe(b.pin(value.is_set, f"has_{name}"), held)
    if isinstance(value, tuple):
        return type(value)(
            each if isinstance(each, Array) else named(b, each, "result") for each in value
        )
    if isinstance(value, Array) and name != "result":
        if b.in_kernel:
            in_registers(b, value, name)
        if value.locate is None:
            value.storage.name(name)
    return value


def _rename(b: Walker, size: Var, name: str) -> None:
    """`n = len(x)` gives that size its name everywhere."""
    if name.isidentifier() and name not in b.names.taken and not name.startswith("_"):
        b.symbols.unnamed.remove(size)
        size.data = b.names.fresh(name)
        b.symbols.names.add(size.data)
        b.facts.changed = True


def key_of(b: Walker, name: str) -> Key | None:
    """None for a cell of a closure that the call was given."""
    frame: Any = b.frame
    while isinstance(frame, Frame):
        if name in frame.locals:
            return frame.key, name
        frame = frame.function.closure
    if frame and name in frame[0].__code__.co_freevars:
        return None
    return b.frame.function.module.path, f".{name}"


def is_own(b: Walker, name: str) -> bool:
    """Whether it is a local that no inner function can rebind."""
    inner = (e for e in ast.walk(b.frame.function.definition) if isinstance(e, ast.Nonlocal))
    return name in b.frame.locals and not any(name in each.names for each in inner)


def look_up(b: Walker, name: str) -> Any:
    key = key_of(b, name)
    if key is None:
        return _cell(b, name)
    if isinstance(key[0], str) and peek(b, key) is UNBOUND and hasattr(builtins, name):
        return getattr(builtins, name)
    return read(b, key)


def _cell(b: Walker, name: str) -> Any:
    closure: Any = b.frame
    while isinstance(closure, Frame):
        closure = closure.function.closure
    function, holder = closure
    place = function.__code__.co_freevars.index(name)
    content = function.__closure__[place].cell_contents
    if isinstance(holder, Host) and holder.path:
        step = f".__closure__[{place}].cell_contents"
        return adopt(b, holder.text + step, holder.path + step, (content,), name)
    if found := function_of(b, content, None):
        return found
    names = (e.names for e in ast.walk(b.frame.function.file.tree) if isinstance(e, ast.Nonlocal))
    is_word = isinstance(content, str) and content.isidentifier()
    is_librarys = callable(content) and (library_text(content) or imported_text(b, content))
    if (is_word or is_librarys) and not any(name in each for each in names):
        # An attribute's name or a library's function, from which it was made as its class was.
        return content
    raise Unsupported(f"`{name}` is held by a decorator, where a patch cannot reach it")
