"""The target's own `torch.autograd.Function`s, which without gradients are just their `forward`."""

from __future__ import annotations

import contextlib
import inspect
from typing import Any

from warp_eval.lower.front.language.members import attribute
from warp_eval.lower.front.rules import NoRule
from warp_eval.lower.front.tensors.properties import needs_gradients
from warp_eval.lower.front.tensors.table import FOR_TENSORS, spelled
from warp_eval.lower.front.tensors.values import guard_modes, is_tensor, torch
from warp_eval.lower.front.values import Host, Record, Ruled
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import FALSE
from warp_eval.lower.notes import Unsupported

_FOR_BACKWARD = (
    "save_for_backward",
    "save_for_forward",
    "mark_dirty",
    "mark_non_differentiable",
    "set_materialize_grads",
)


@spelled("torch.autograd.Function.apply", gives_tensors=False)
def _apply(b: Walker, kind: Host, *args: Any) -> Any:
    if not kind.is_targets:
        raise NoRule
    guard_modes(b)
    own, plain = (
        inspect.getattr_static(each, "setup_context", None)
        for each in (kind.sample, torch().autograd.Function)
    )
    context = [_context(b, kind, args)] if own is plain else []
    with b.in_modes(("no_grad",)):
        return b.call(attribute(b, kind, "forward"), [*context, *args], {})


def _ignored(b: Walker, *_: Any) -> None:
    """No backward pass follows."""


FOR_TENSORS.add(_ignored)


def _context(b: Walker, kind: Host, args: tuple[Any, ...]) -> Record:
    fields: dict[str, Any] = dict.fromkeys(_FOR_BACKWARD, Ruled(_ignored))
    with contextlib.suppress(Unsupported):
        needs = (needs_gradients(b, each) if is_tensor(each) else FALSE for each in args)
        fields["needs_input_grad"] = tuple(needs)
    return Record(kind, fields, b.scope)
