"""Calls of PyTorch's modules. The target's own are inlined, and a plain layer is its function."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

from warp_eval.harness.loaded import awake
from warp_eval.lower.front.host.inputs import given_member, known_word
from warp_eval.lower.front.language.members import attribute
from warp_eval.lower.front.language.objects import method
from warp_eval.lower.front.rules import NoRule, rule
from warp_eval.lower.front.tensors.values import torch
from warp_eval.lower.front.values import Host, Series
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import ZERO, const
from warp_eval.lower.ir.expr import Expr
from warp_eval.lower.ir.spelling import MISSING

_SLIDING = "kernel_size stride padding"
_LAYERS = {
    "Linear": "linear weight bias",
    "ReLU": "relu inplace",
    "LeakyReLU": "leaky_relu negative_slope inplace",
    "SiLU": "silu inplace",
    "Softplus": "softplus beta threshold",
    "Sigmoid": "sigmoid",
    "Tanh": "tanh",
    "Softmax": "softmax dim",
    "Dropout": "dropout p training",
    "Unfold": f"unfold {_SLIDING} dilation",
    **{f"Conv{n}d": f"conv{n}d weight bias stride padding dilation groups" for n in "123"},
    **{f"MaxPool{n}d": f"max_pool{n}d {_SLIDING} dilation ceil_mode return_indices" for n in "123"},
}
"""The function of `torch.nn.functional`, and the attributes that it is given."""


def is_layer(value: Any) -> bool:
    return bool(awake("torch")) and type(value).__call__ is torch().nn.Module.__call__


@rule("torch.nn.Module.parameters")
def _parameters(b: Walker, layer: Host) -> Series:
    if not layer.path or b.has_pending_writes(layer):
        raise NoRule
    names = [name for name, _ in layer.sample.named_parameters()]
    b.first_guards.append(f"[*dict({layer.text}.named_parameters())] == {names}")

    def parameter(place: Expr) -> Any:
        *inner, own = names[b.static(place, "which parameter it is")].split(".")
        steps = [*(f"._modules[{each!r}]" for each in inner), f"._parameters[{own!r}]"]
        return functools.reduce(lambda owner, step: given_member(b, owner, step), steps, layer)

    return Series(ZERO, const(len(names)), 1, parameter)


def call_layer(b: Walker, layer: Host, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
    if not layer.path:
        raise NoRule
    b.first_guards.append(f"is_unhooked({layer.text})")
    if (forward := method(b, layer, "forward")) is not MISSING:
        return b.call(forward, args, kwargs)
    kind = type(layer.sample)
    if kind is not getattr(torch().nn, kind.__name__, None) or kwargs or len(args) != 1:
        raise NoRule
    [value] = args
    if kind.__name__ == "Sequential":
        b.first_guards.append(f"len({layer.text}) == {len(layer.sample)}")
        for place in range(len(layer.sample)):
            value = b.call(given_member(b, layer, f"[{place}]"), [value], {})
    if kind.__name__ in ("Sequential", "Identity"):
        return value
    if kind.__name__ not in _LAYERS:
        raise NoRule
    if hasattr(layer.sample, "padding_mode"):
        known_word(b, attribute(b, layer, "padding_mode"), ["zeros"])
    function, *settings = _LAYERS[kind.__name__].split()
    given = {name: attribute(b, layer, name) for name in settings}
    return b.call(getattr(torch().nn.functional, function), args, given)
