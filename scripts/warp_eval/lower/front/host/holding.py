"""Objects of the host that hold on to an array. They get a copy, where today's get the array."""

from __future__ import annotations

import queue
from collections.abc import Collection, Iterator
from typing import Any

from warp_eval.lower.front.data.arrays import Array
from warp_eval.lower.front.data.placing import constant
from warp_eval.lower.front.data.storage import Storage
from warp_eval.lower.front.nesting import leaves_of
from warp_eval.lower.front.values import CONTAINERS, Bound, Host
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import ONE, ZERO


def fills_a_container(callee: Any) -> bool:
    owner = callee.owner if isinstance(callee, Bound) else None
    return isinstance(owner, Host) and isinstance(owner.sample, (Collection, queue.Queue))


def follow_operands(b: Walker, result: Any, operands: list[Any]) -> None:
    """The objects in a result may not be used once an array that they were made of is written."""
    followers = tuple(
        each for part in leaves_of(operands, *CONTAINERS) for each in _followers(b, part)
    )
    for each in leaves_of(result, *CONTAINERS):
        if isinstance(each, Host):
            each.follows = followers


def append_a_copy(b: Walker, target: Host, array: Array) -> None:
    """Threads give a list the numbers of an array, and not the array."""
    follower = _follower(b, array)
    target.follows += (follower,)
    b.sharing.keep(array.storage)
    if target.path:
        b.sharing.hand_over(follower)


def _follower(b: Walker, array: Array) -> Storage:
    follower = constant(b, (ONE,), ZERO).storage
    follower.follow(array.storage, "an object that may hold an array")
    return follower


def _followers(b: Walker, operand: Any) -> Iterator[Storage]:
    if isinstance(operand, Host):
        yield from operand.follows
    elif isinstance(operand, Array) and not operand.storage.is_mirrored:
        yield _follower(b, operand)
