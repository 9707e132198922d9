"""Rules for what is known of a tensor and of PyTorch once the guards have passed."""

from __future__ import annotations

import functools
from typing import Any

from warp_eval.lower.front.host.sharing import behind
from warp_eval.lower.front.tensors.shapes import sizes_in
from warp_eval.lower.front.tensors.table import spelled
from warp_eval.lower.front.tensors.values import HOST, example, is_of_torch, is_tensor, torch
from warp_eval.lower.front.values import TensorShape
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import FALSE, const
from warp_eval.lower.notes import Unsupported


def needs_gradients(b: Walker, input: Any) -> Any:
    """Where none are recorded, a parameter and its views still say that they do."""
    for storage in behind([input.storage]):
        if storage.mirror and not storage.is_input:
            raise Unsupported("only the host knows whether this tensor needs gradients")
        if storage.is_input and storage.home:
            given = b.symbols.by_path[str(storage.site)]
            if given.sample.requires_grad:
                raise Unsupported("whether a view of a parameter needs gradients has no rule")
            b.first_guards.append(f"not {given.var.data}.requires_grad")
    return FALSE


def _fact(b: Walker, input: Any, *, name: str) -> Any:
    """What its guards have settled."""
    found = getattr(example(input), name)
    found = found() if callable(found) else found
    return const(found) if isinstance(found, bool) else found


for _name in ".dtype .is_sparse .layout .is_nested .is_complex() .is_floating_point()".split():
    spelled(_name, gives_tensors=False)(functools.partial(_fact, name=_name.strip(".()")))
for _name in ("is_complex", "is_floating_point"):
    spelled(f"torch.{_name}", gives_tensors=False)(functools.partial(_fact, name=_name))
spelled(".device", gives_tensors=False)(lambda b, input: torch().device(input.storage.home))
spelled(".requires_grad", gives_tensors=False)(needs_gradients)
spelled(".is_cuda", gives_tensors=False)(lambda b, input: const(input.storage.home != HOST))
spelled("torch.is_tensor", gives_tensors=False)(
    lambda b, obj: const(is_tensor(obj) or is_of_torch(getattr(obj, "sample", None), "Tensor"))
)
spelled("torch.finfo", gives_tensors=False)(lambda b, type: torch().finfo(type))
spelled("torch.iinfo", gives_tensors=False)(lambda b, type: torch().iinfo(type))
spelled("torch.Size", gives_tensors=False)(lambda b, sizes: TensorShape(sizes_in(b, [sizes])))
spelled("torch.get_default_dtype", gives_tensors=False)(lambda b: torch().get_default_dtype())
spelled(
    """torch.jit.is_scripting torch.jit.is_tracing torch.compiler.is_compiling
    torch.onnx.is_in_onnx_export""",
    gives_tensors=False,
)(lambda b: FALSE)
