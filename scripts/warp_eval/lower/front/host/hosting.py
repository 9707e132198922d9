"""What cannot be lowered is evaluated on the host, as it was written."""

from __future__ import annotations

import ast
import enum
import math
import random
from collections.abc import Iterator
from typing import Any

import numpy as np

from warp_eval.harness.loaded import awake
from warp_eval.lower.front.data.arrays import Array, arrays_in
from warp_eval.lower.front.host.handing import KEEP, READ, SHOW, WRAP, function_text, text_of
from warp_eval.lower.front.host.holding import fills_a_container, follow_operands
from warp_eval.lower.front.host.inputs import adopt, made_read_only
from warp_eval.lower.front.host.probing import Sighting
from warp_eval.lower.front.host.rewriting import LOOKS, Rewritten, is_a_copy
from warp_eval.lower.front.language.signatures import boxed
from warp_eval.lower.front.tensors.values import is_of_torch, torch
from warp_eval.lower.front.values import Bound, Function, Host, Partial, Vectorised
from warp_eval.lower.front.walker import LeftOut, Walker
from warp_eval.lower.ir.expr import Expr
from warp_eval.lower.ir.spelling import MISSING
from warp_eval.lower.notes import Unsupported
from warp_eval.target.syntax import quoted

COMPUTING = """numpy scipy torch math cmath builtins itertools operator statistics time re string
    fractions decimal""".split()
"""Packages whose functions are taken to have no effect, unless one is seen in a replay."""
_WITH_EFFECTS = (print, input, open, exec, eval, next, setattr, delattr)
UNSEEN_EFFECTS = "those that no capture came to are left to today's code"
_ALSO = ", and on the host "
GENERATORS = (np.random.Generator, np.random.RandomState, random.Random)


def _package(value: Any) -> str:
    holder = value if hasattr(value, "__name__") else type(value)
    owner = getattr(value, "__self__", None)
    name = getattr(holder, "__module__", None) or type(value if owner is None else owner).__module__
    return str(name).partition(".")[0]


def _generators(rewritten: Rewritten) -> Iterator[tuple[str, Any]]:
    for value in rewritten.values:
        if isinstance(value, Host) and isinstance(value.sample, GENERATORS):
            yield value.text, value
    for callee in rewritten.callees:
        if isinstance(getattr(callee, "__self__", None), random.Random):
            yield "imported('random')", None


def _may_have_effect(rewritten: Rewritten) -> bool:
    def computes(callee: Any) -> bool:
        if isinstance(callee, Function):
            return True
        if not isinstance(callee, Bound):
            is_random = isinstance(getattr(callee, "__self__", None), GENERATORS)
            known = callee.sample if isinstance(callee, Host) else callee
            return is_random or (_package(known) in COMPUTING and known not in _WITH_EFFECTS)
        if not isinstance(callee.owner, Host) or isinstance(
            callee.owner.sample, (str, *GENERATORS)
        ):
            return True
        if awake("torch") and isinstance(callee.owner.sample, torch().nn.Module):
            return bool(callee.function == "forward")
        package = _package(type(callee.owner.sample))
        return callee.function in LOOKS if package == "builtins" else package in COMPUTING

    return not all(map(computes, rewritten.callees))


def left_to_host(b: Walker, node: ast.expr, why: Unsupported, *, is_used: bool) -> Any:
    try:
        return _left_to_host(b, node, why, is_used)
    except Unsupported as also:
        if also.origin:
            raise
        adds_nothing = why.reason in also.reason or why.origin not in (None, b.origin)
        adds_nothing |= _ALSO in why.reason or _ALSO in also.reason
        reason = why.reason if adds_nothing else f"{why.reason}{_ALSO}{also.reason}"
        raise Unsupported(reason, why.origin) from None


def _left_to_host(b: Walker, node: ast.expr, why: Unsupported, is_used: bool) -> Any:
    for inner in ast.walk(node):
        if isinstance(inner, (ast.NamedExpr, ast.Await, ast.Yield, ast.YieldFrom)):
            raise Unsupported(why.reason)
    rewritten = Rewritten(b, node)
    has_effect, sighting = _may_have_effect(rewritten), None
    own: list[Any] = [
        each for each in rewritten.callees if isinstance(each, (Function, Vectorised, Partial))
    ]
    if own and not _only_computes(b, own, rewritten):
        raise Unsupported(why.reason)
    # The host gets a copy of a list that is held here, so a replay must show that it only reads.
    gets_a_list = any(map(is_a_copy, rewritten.values)) and print not in rewritten.callees
    if is_used or not has_effect or gets_a_list:
        sighting = b.observer.sighting(b.stack, rewritten.probe, own[0].closure[0] if own else None)
        if own and (sighting.has_effect or sighting.value is None):
            raise Unsupported(why.reason)
        has_effect |= sighting.has_effect or (sighting.value is None and not sighting.draws)
    is_view = sighting is not None and sighting.is_view
    is_object = sighting is not None and sighting.is_object
    is_kept = is_view or (has_effect and any(map(fills_a_container, rewritten.callees)))
    sources = _random_sources(rewritten, sighting)
    if b.numba is not None and (has_effect or sources):
        text, sources = _as_numba_does(b, node, rewritten, sources)
    else:
        use = SHOW if has_effect else WRAP if is_object else READ
        text = rewritten.text(KEEP if is_kept else use)
    for mode in dict.fromkeys(b.modes):
        text = f"imported('torch').{mode}()(lambda: {text})()"
    for source in sources:
        put_back_on_decline(b, source)
    if has_effect:
        why = Unsupported(f"{quoted(getattr(node, 'func', node))} may have an effect")
        _note_changes(b, rewritten)
        effect(b, "pass" if is_used else text)
    elif not is_used:
        b.line("step", text)
    _leave_out(b, node, why, sighting)
    if not is_used or not sighting:
        return None
    result = adopt(b, text, "", (sighting.value,), b.hint)
    viewed = [each.storage for each in arrays_in(rewritten.values)]
    if is_view and viewed and isinstance(result, Host) and is_of_torch(result.sample, "Tensor"):
        raise Unsupported("it gives a view of another type, which no kernel can follow")
    # A second evaluation says nothing of a call that changes its object, such as `pop`.
    is_taken = has_effect and any(isinstance(each, Host) for each in rewritten.values)
    for array in arrays_in(result) if is_view or is_taken else ():
        array.storage.read_only = f"it writes to a view that {quoted(node)} gave"
        array.storage.viewed = viewed
    if is_object:
        follow_operands(b, result, rewritten.values)
    return result


def _only_computes(b: Walker, own: list[Any], rewritten: Rewritten) -> bool:
    """Whether it calls one plain function of the target's, with values that it cannot change.

    That function may read what the caller sees, so no write to that may be pending.
    """
    is_plain = isinstance(own[0], Function) and function_text(own[0]) and not own[1:]
    if not is_plain or b.numba is not None or not all(map(_is_a_value, rewritten.values[1:])):
        return False
    if any(scope.is_loop for scope in b.scopes):
        b.read_ahead.append(b.origin)
    is_written = any(each.is_input and each.dirty for each in b.storages)
    return not is_written and not any(isinstance(owner, str) for owner, _ in b.variables)


def _is_a_value(value: Any) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_a_value, value))
    if isinstance(value, Host):
        return isinstance(value.sample, (str, type, enum.Enum))
    is_array = isinstance(value, Array) and not value.is_list
    return is_array or value is None or isinstance(value, (Expr, str, type, np.dtype))


def _as_numba_does(
    b: Walker, node: ast.expr, rewritten: Rewritten, sources: list[str]
) -> tuple[str, list[str]]:
    """Numba prints Python's own numbers, and draws from generators of its own."""
    given = getattr(node, "args", [])
    computed = [each for each in given if not isinstance(each, ast.Constant)]
    if any(isinstance(each, (ast.Starred, ast.JoinedStr)) for each in computed):
        raise Unsupported("Numba has its own way with it")
    callee, *operands = rewritten.values
    is_plain = isinstance(node, ast.Call) and len(operands) == len(computed)
    draws = sources and not isinstance(callee, Bound) and not any(arrays_in(operands))
    if not is_plain or getattr(node, "keywords", []) or not (callee is print or draws):
        raise Unsupported("Numba has its own way with it")
    texts = {each: text_of(b, boxed(value), SHOW) for each, value in zip(computed, operands)}
    arguments = ", ".join(texts.get(each) or ast.unparse(each) for each in given)
    if callee is print:
        return f"print({arguments})", []
    return f"under_numba({text_of(b, callee, READ)})({arguments})", ["NumbaGenerators()"]


def _note_changes(b: Walker, rewritten: Rewritten) -> None:
    for value in rewritten.values:
        if isinstance(value, Host) and value.path and not isinstance(value.sample, str):
            b.facts.note(b.facts.written, value.path)


def _leave_out(b: Walker, node: ast.expr, why: Unsupported, sighting: Sighting | None) -> None:
    in_numba = b.numba is not None
    if sighting is None:
        seconds = 0.0 if in_numba else None
    else:
        seconds = sighting.seconds if in_numba or not _is_all_of(b.frame.statement, node) else None
    turns = math.prod(scope.turns for scope in b.scopes)
    b.left_out.append(
        LeftOut(why.origin or b.origin, why.reason, b.stack[-1], seconds, in_numba, turns)
    )


def _is_all_of(statement: ast.stmt | None, node: ast.expr) -> bool:
    """Whether the statement computes nothing else, so that all its time is this expression's."""
    inner = [each for each in ast.walk(node) if each is not node]
    is_plain = not any(isinstance(each, (ast.BinOp, ast.Call, ast.Compare)) for each in inner)
    return is_plain and getattr(statement, "value", None) is node


def effect(b: Walker, text: str) -> None:
    """From here on the call cannot be left to today's code, which would do this again."""
    if UNSEEN_EFFECTS in b.facts.pinned and len(b.scopes) > 1 and b.observer.never_ran(b.stack[-1]):
        b.may_decline(b.origin)
        b.line("step", "raise Unproven")
        return
    b.effects.append((min(b.loop_starts, default=b.clock), b.origin))
    b.line("effect", text)


def _random_sources(rewritten: Rewritten, sighting: Sighting | None) -> list[str]:
    """The generators that it draws from, and that were there before the call."""
    found = list(_generators(rewritten))
    drawn_from = sighting.draws if sighting else ()
    return [*drawn_from, *(text for text, host in found if host is None or host.path)]


def put_back_on_decline(b: Walker, generator: str) -> None:
    if generator not in b.undo:
        saved = b.names.fresh("random_state")
        b.undo[generator] = f"{saved} = state_of({generator})", f"restore({generator}, {saved})"


def append_to(b: Walker, host: Host, text: str) -> None:
    """`text` appends to a list of the host. The caller's is cut back if the call is declined."""
    if host.path:
        b.facts.note(b.facts.written, host.path)
        if host.text not in b.undo:
            saved = b.names.fresh(f"{host.text}_length")
            b.undo[host.text] = f"{saved} = len({host.text})", f"del {host.text}[{saved}:]"
    b.line("step", text)


def element_of(b: Walker, source: str, target: ast.expr, body: ast.stmt) -> Any:
    """What a loop of the host is given in each turn. Its type is that of the first."""
    frame = b.frame
    statement, frame.statement = frame.statement, body
    sample = b.observer.sighting(b.stack, ast.unparse(target)).value
    frame.statement = statement
    return made_read_only(adopt(b, source, "", (sample, MISSING), b.hint))
