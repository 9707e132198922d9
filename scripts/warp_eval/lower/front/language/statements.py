"""Executes a statement of the source."""

from __future__ import annotations

import ast
import contextlib
import importlib.util
from typing import Any, Callable

from warp_eval.harness.loaded import awake
from warp_eval.lower.front.data.arrays import Array
from warp_eval.lower.front.data.elementwise import apply
from warp_eval.lower.front.data.storing import assign, require_apart, require_castable
from warp_eval.lower.front.functions import WITHOUT_GRADIENTS, module_of
from warp_eval.lower.front.host.inputs import as_sequence, has_no_axes
from warp_eval.lower.front.language.branches import if_statement, truth
from warp_eval.lower.front.language.expressions import SPECIAL_NAMES, binary, define, private_name
from warp_eval.lower.front.language.generators import yield_statement
from warp_eval.lower.front.language.lists import append, new_list
from warp_eval.lower.front.language.members import (
    attribute,
    index_of,
    item,
    set_attribute,
    set_item,
)
from warp_eval.lower.front.language.objects import call_special, class_of
from warp_eval.lower.front.language.variables import key_of, look_up, write
from warp_eval.lower.front.lazy_imports import before_importing
from warp_eval.lower.front.looping.iterating import members_of
from warp_eval.lower.front.looping.loops import jump, loop_statement
from warp_eval.lower.front.rules import NoRule
from warp_eval.lower.front.tensors import operators
from warp_eval.lower.front.tensors.values import is_tensor
from warp_eval.lower.front.values import UNBOUND, Bound, Host, Items
from warp_eval.lower.front.walker import Leave, Walker
from warp_eval.lower.ir.expr import Expr
from warp_eval.lower.ir.spelling import MISSING
from warp_eval.lower.ir.statements import Jump
from warp_eval.lower.notes import Unsupported
from warp_eval.target.syntax import quoted

_QUIET_CONTEXTS = ("numpy", "warnings")


def assign_to(b: Walker, target: ast.expr, value: Any) -> None:
    if isinstance(target, ast.Name):
        key = key_of(b, target.id)
        assert key
        write(b, key, value)
    elif isinstance(target, (ast.Tuple, ast.List)):
        members = _unpacked(b, target.elts, value)
        hints = [hint_for(each) for each in target.elts]
        if not all(
            isinstance(each, ast.Name) and key_of(b, each.id) not in b.carriers
            for each in target.elts
        ):
            # Each is then safe from the stores that come before its own.
            members = [b.pin_if_number(each, hint) for each, hint in zip(members, hints)]
        for each, member, b.hint in zip(target.elts, members, hints):
            with b.at(each):
                assign_to(b, each.value if isinstance(each, ast.Starred) else each, member)
    elif isinstance(target, ast.Attribute):
        set_attribute(b, b.evaluate(target.value), private_name(b, target.attr), value)
    else:
        assert isinstance(target, ast.Subscript)
        set_item(b, b.evaluate(target.value), b.evaluate(target.slice), value)


def _unpacked(b: Walker, targets: list[ast.expr], value: Any) -> list[Any]:
    star = next((k for k, each in enumerate(targets) if isinstance(each, ast.Starred)), None)
    if star is None:
        return members_of(b, value, len(targets))
    members = members_of(b, value)
    end = len(members) - (len(targets) - 1 - star)
    if end < star:
        raise Unsupported("it would raise an error")
    return [*members[:star], new_list(b, members[star:end]), *members[end:]]


def hint_for(target: ast.expr) -> str:
    if isinstance(target, (ast.Tuple, ast.List)) and target.elts:
        return hint_for(target.elts[0])
    if isinstance(target, ast.Subscript):
        return hint_for(target.value)
    return (
        str(getattr(target, "id", None) or getattr(target, "attr", "value")).strip("_") or "value"
    )


def _assign(b: Walker, node: ast.Assign | ast.AnnAssign) -> None:
    targets = node.targets if isinstance(node, ast.Assign) else [node.target]
    if node.value is None:
        return
    if isinstance(node.value, ast.GeneratorExp):
        raise Unsupported("a generator is kept, to run later")
    if not (hint := hint_for(targets[0])).startswith("<"):
        b.hint = hint
    is_plain = all(isinstance(each, ast.Name) for each in targets)
    value = b.evaluate_optional(node.value) if is_plain else b.evaluate(node.value)
    value = b.pin_if_number(value) if len(targets) > 1 else value
    for target in targets:
        with b.at(target):
            assign_to(b, target, value)


def _augmented(b: Walker, node: ast.AugAssign) -> None:
    target = node.target
    if not (hint := hint_for(target)).startswith("<"):
        b.hint = hint
    store: Callable[[Any], None]
    if isinstance(target, ast.Name):
        old, store = look_up(b, target.id), lambda new: assign_to(b, target, new)
    elif isinstance(target, ast.Attribute):
        owner, name = b.evaluate(target.value), private_name(b, target.attr)
        old, store = attribute(b, owner, name), lambda new: set_attribute(b, owner, name, new)
    else:
        assert isinstance(target, ast.Subscript)
        owner, key = as_sequence(b, b.evaluate(target.value)), b.evaluate(target.slice)
        key = (
            tuple(b.pin_if_number(k, "index") for k in key)
            if isinstance(key, tuple)
            else b.pin_if_number(key, "index")
        )
        old, store = item(b, owner, key), lambda new: set_item(b, owner, key, new)
    if has_no_axes(old):
        raise Unsupported("it updates an array without axes")
    site = (b.chain, target)
    old = b.pin_if_number(old) if site in b.facts.pinned else old
    moment, change = b.clock, b.evaluate(node.value)
    if isinstance(old, Expr) and b.has_changed(old, moment):
        b.facts.note(b.facts.pinned, site)
    if (
        updated := call_special(b, f"i{SPECIAL_NAMES.get(type(node.op))}", old, change)
    ) is not MISSING:
        store(updated)
        return
    # An array's own operator comes before a list's, and gives a new array.
    is_numpys = isinstance(change, Array) and not change.is_list and not is_tensor(change)
    if isinstance(old, (Items, Host)) and not class_of(old) and not is_numpys:
        if isinstance(node.op, ast.Add):
            for member in members_of(b, change):
                append(b, old, member)
            return
        if isinstance(node.op, ast.Mult) and isinstance(getattr(old, "sample", []), list):
            raise Unsupported("a list is repeated in place")
    # Numba updates an array by the ufunc, which for this operator rounds otherwise.
    by_ufunc = b.numba is not None and isinstance(old, Array) and isinstance(node.op, ast.FloorDiv)
    new = apply(b, "floor_divide", [old, change]) if by_ufunc else binary(b, node.op, old, change)
    if not isinstance(old, Array):
        store(new)
        return
    if is_tensor(old):
        is_picked = isinstance(target, ast.Subscript) and is_tensor(owner)
        operators.update(
            b,
            operators.to_be_written(b, owner, index_of(b, key), old) if is_picked else old,
            new,
            [change],
        )
        return
    if is_tensor(new):
        raise Unsupported("an array is updated by a tensor")
    require_castable(new, old.dtype)
    require_apart(b, old, [change])
    if isinstance(target, ast.Subscript) and isinstance(owner, Array):
        store(new)
    else:
        assign(b, old, new)


def _expression(b: Walker, node: ast.Expr) -> None:
    if isinstance(node.value, ast.Yield):
        yield_statement(b, node.value)
        return
    if isinstance(node.value, ast.Call) and node.value.args:
        b.hint = hint_for(node.value.args[0])
    b.unused = node.value
    b.evaluate(node.value)


def _raise(b: Walker, node: ast.Raise) -> None:
    """Today's code raises it, once the call has been left to it."""
    if len(b.scopes) == 1:
        raise Unsupported("it raises an error")
    if b.in_kernel:
        b.emit(Jump(b.origin, "fail"))
    else:
        b.line("step", "raise Unproven")
    b.may_decline(b.origin)
    raise Leave


def _assert(b: Walker, node: ast.Assert) -> None:
    (b.assume if b.in_definition else b.require)(truth(b, b.evaluate(node.test)))


def _with(b: Walker, node: ast.With) -> None:
    modes: list[str] = []
    for each in node.items:
        call = each.context_expr
        own = _modes_of(b, call) if isinstance(call, ast.Call) and not each.optional_vars else None
        if own is None:
            raise Unsupported(f"{quoted(call)} is a context that has no rule")
        modes += own
    with b.in_modes(tuple(modes)):
        b.execute(node.body)


def _modes_of(b: Walker, context: ast.Call) -> list[str] | None:
    """None unless it only turns off warnings, gradients or autocast. Kernels have none of those."""
    maker = b.evaluate(context.func)
    package = str(getattr(maker, "__module__", "")).partition(".")[0]
    name, given = getattr(maker, "__name__", ""), {e.arg: e.value for e in context.keywords}
    if package in _QUIET_CONTEXTS:
        return None if "raise" in ast.unparse(context) else []
    if not context.args and not given:
        is_mode = package == "torch" and name in WITHOUT_GRADIENTS
        return [name] if is_mode else [] if maker is contextlib.nullcontext else None
    if (package, name) == ("torch", "set_grad_enabled"):
        switch, modes = [*context.args, *given.values()][0], ["no_grad"]
    elif (package, name) == ("torch", "autocast") and "enabled" in given:
        switch, modes = given["enabled"], []
    else:
        return None
    return modes if b.static(b.evaluate(switch), "whether a mode is on") is False else None


def _try(b: Walker, node: ast.Try) -> None:
    """Whatever raises leaves the call to today's code, handlers and all."""
    origin = b.origin
    try:
        b.execute(node.body)
    finally:
        if node.handlers:
            b.may_decline(origin)
    b.execute([*node.orelse, *node.finalbody])


def _import(b: Walker, node: ast.Import | ast.ImportFrom) -> None:
    for alias in node.names:
        if isinstance(node, ast.ImportFrom):
            package = vars(b.frame.function.module.sample).get("__package__")
            name = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            value = attribute(b, _module(b, name), alias.name)
        else:
            value = _module(b, alias.name)
            value = value if alias.asname else _module(b, alias.name.partition(".")[0])
        assign_to(b, ast.Name((alias.asname or alias.name).partition(".")[0], ast.Store()), value)


def _module(b: Walker, name: str) -> Any:
    is_targets = b.sources.is_targets_package(name)
    if not awake(name):
        before_importing(b)
    if is_targets and not awake(name):
        raise Unsupported("it imports a part of the target that no captured call has loaded")
    module = importlib.import_module(name)
    return module_of(b, vars(module)) if is_targets else module


def _define(b: Walker, node: ast.FunctionDef) -> None:
    if node.decorator_list:
        raise Unsupported(f"the inner function `{node.name}` is decorated")
    assign_to(b, ast.Name(node.name, ast.Store()), define(b, node))


def _delete(b: Walker, node: ast.Delete) -> None:
    for target in node.targets:
        if isinstance(target, ast.Name) and target.id in b.frame.locals:
            b.variables[b.frame.key, target.id] = UNBOUND
            continue
        owner = b.evaluate(target.value) if isinstance(target, ast.Subscript) else None
        if not isinstance(target, ast.Subscript) or not isinstance(owner, Items):
            raise Unsupported("it deletes part of an object")
        place = b.evaluate(target.slice)
        try:
            b.call(Bound("pop", owner), [place], {})
        except NoRule:
            raise Unsupported(
                "it deletes from a list in a loop or a branch, or by a slice"
            ) from None


def _nothing(b: Walker, node: ast.stmt) -> None:
    """`pass`, and declarations, which `locals_of` has read."""


STATEMENTS: dict[type[ast.AST], Callable[[Walker, Any], None]] = {
    ast.Assign: _assign,
    ast.AnnAssign: _assign,
    ast.AugAssign: _augmented,
    ast.Expr: _expression,
    ast.If: if_statement,
    ast.For: loop_statement,
    ast.While: loop_statement,
    ast.Break: lambda b, _: jump(b, "break"),
    ast.Continue: lambda b, _: jump(b, "continue"),
    ast.Raise: _raise,
    ast.Assert: _assert,
    ast.With: _with,
    ast.Try: _try,
    ast.Import: _import,
    ast.ImportFrom: _import,
    ast.FunctionDef: _define,
    ast.Delete: _delete,
    ast.Pass: _nothing,
    ast.Global: _nothing,
    ast.Nonlocal: _nothing,
}
