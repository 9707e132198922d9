"""Python's lists. A short one is its members, a table of numbers is an array, and one that grows
in a loop is a real list on the host."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from warp_eval.lower.front.data.arrays import Array
from warp_eval.lower.front.data.elementwise import joined_rows
from warp_eval.lower.front.data.path_types import joined_dtype, settle_dtype
from warp_eval.lower.front.data.placing import constant
from warp_eval.lower.front.data.storage import fixed_shape
from warp_eval.lower.front.host.handing import KEEP, text_of
from warp_eval.lower.front.host.holding import append_a_copy
from warp_eval.lower.front.host.hosting import append_to
from warp_eval.lower.front.looping.iterating import MOST_SPELLED_OUT, members_of
from warp_eval.lower.front.values import Host, Items
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import ZERO, make
from warp_eval.lower.ir.expr import BOOL, Expr, Var
from warp_eval.lower.ir.spelling import dtype_text, tuple_text
from warp_eval.lower.ir.statements import Append
from warp_eval.lower.notes import Unsupported


def new_list(b: Walker, members: Sequence[Any]) -> Any:
    site = b.next_site()
    members = [b.pin_if_number(each) for each in members]
    if (site, "table") in b.facts.in_memory:
        if not members or not all(
            isinstance(e, Expr) and e.kind == members[0].kind for e in members
        ):
            raise Unsupported("a list that is stored into does not hold numbers of one type")
        return _as_list(joined_rows(b, members), members[0])
    if site not in b.facts.in_memory:
        made = Items(members, b.scope, site)
        b.lists += [made] if any(isinstance(each, slice) for each in members) else []
        return made
    var = Var(b.names.fresh(b.hint), BOOL, host=True)
    b.line("step", f"{var.data} = {text_of(b, Items(members, None), KEEP)}")
    return Host(var, [])


def _as_list(array: Array, element: Expr) -> Array:
    if not element.kind.weak:
        raise Unsupported("a list of NumPy scalars is used as a table")
    array.is_list = True
    return array


def repeated(b: Walker, items: Items | tuple[Any, ...], count: Expr) -> Any:
    """`[0.0] * n`."""
    members = list(items)
    if count.is_const and count.data * len(members) <= MOST_SPELLED_OUT:
        many = members * count.data
        return tuple(many) if isinstance(items, tuple) else new_list(b, many)
    if len(members) != 1 or not isinstance(members[0], Expr) or isinstance(items, tuple):
        raise Unsupported("a list of several items, or of lists, is repeated")
    length = make("maximum", b.small(count), ZERO) if not b.is_natural(count) else b.small(count)
    settle_dtype(b, members, joined_dtype)
    return _as_list(constant(b, (length,), members[0]), members[0])


def append(b: Walker, target: Any, value: Any) -> None:
    if isinstance(target, Items):
        if target.scope is b.scope:
            target.members.append(b.pin_if_number(value))
            return
        if not target.scope or target.scope.in_kernel or target.site in b.facts.in_memory:
            raise Unsupported("a list grows in a loop or a branch")
        b.facts.in_memory.add(target.site)
        b.facts.restart()
    if not isinstance(target, Host) or type(target.sample) is not list:
        raise Unsupported("`append` has a rule only for a list")
    if b.in_kernel:
        scalars: list[Expr] = []
        b.emit(Append(b.origin, (target, _layout(b, target, value, scalars)), tuple(scalars)))
    else:
        append_to(b, target, f"{target.text}.append({text_of(b, value, KEEP)})")


def _layout(b: Walker, target: Host, value: Any, scalars: list[Expr]) -> str:
    """Source for the item, with a `{}` for each of its numbers."""
    if isinstance(value, Expr):
        scalars.append(value)
        return "{}"
    is_plain = isinstance(value, Array) and not value.is_list and not value.storage.home
    if is_plain and fixed_shape(value.shape):
        append_a_copy(b, target, value)
        rows = _layout(b, target, tuple(members_of(b, value)), scalars)
        return f"np.array({rows}, {dtype_text(value.dtype)})"
    if not isinstance(value, (tuple, Items)):
        raise Unsupported("threads append something other than numbers")
    if isinstance(value, Items):
        b.sharing.keep_a_copy(value)
    members = [_layout(b, target, member, scalars) for member in value]
    return tuple_text(members) if isinstance(value, tuple) else f"[{', '.join(members)}]"
