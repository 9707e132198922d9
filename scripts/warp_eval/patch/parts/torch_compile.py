"""The present code under `torch.compile`."""

import importlib
from typing import Any

import torch

from warp_eval.patch.parts.calling import PREPARED, taking_names


def prepare(present: Any) -> None:
    # On a GPU it would else fuse multiplications with additions, and round otherwise than today.
    exact = {"emulate_precision_casts": True}
    known = importlib.import_module("torch._inductor").list_options()
    compiled = torch.compile(present, options={name: exact[name] for name in exact.keys() & known})
    PREPARED[present.__module__] = taking_names(present, compiled)


def serve(call: Any, module: Any) -> Any:
    return PREPARED[module.__name__](call)
