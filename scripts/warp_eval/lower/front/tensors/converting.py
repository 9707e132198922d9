"""Rules that change a tensor's dtype, device or library."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from warp_eval.lower.front.data.arrays import Array
from warp_eval.lower.front.data.elementwise import as_type
from warp_eval.lower.front.data.placing import copy
from warp_eval.lower.front.data.storage import fixed_shape
from warp_eval.lower.front.language.lists import new_list
from warp_eval.lower.front.looping.iterating import members_of
from warp_eval.lower.front.rules import NoRule
from warp_eval.lower.front.tensors.devices import placed
from warp_eval.lower.front.tensors.operators import tensor_item
from warp_eval.lower.front.tensors.shapes import tensor_shape
from warp_eval.lower.front.tensors.table import as_numpy, spelled
from warp_eval.lower.front.tensors.values import (
    HOST,
    is_of_torch,
    is_tensor,
    number_of,
    numpy_dtype,
    torch_dtype,
)
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import ONE, ZERO

_CASTS = {"float": "f4", "double": "f8", "long": "i8", "int": "i4", "short": "i2", "byte": "u1"}


def borrowed(b: Walker, source: Array) -> Array:
    """The same memory in the other library."""
    made = copy(b, source)
    made.storage.follow(source.storage, "memory that a tensor and an array share")
    return made


@spelled(".numpy()", gives_tensors=False)
def as_array(b: Walker, input: Any) -> Array:
    if input.storage.home != HOST or not input.ndim:
        raise NoRule
    return borrowed(b, input)


@spelled(".to()")
def converted(
    b: Walker,
    input: Any,
    *targets: Any,
    dtype: Any = None,
    device: Any = None,
    non_blocking: Any = None,
) -> Any:
    for each in targets:
        if is_tensor(each):
            dtype, device = torch_dtype(each.dtype), each.storage.home
        elif is_of_torch(each, "dtype") or isinstance(each, type):
            dtype = each
        elif each is not None:
            device = each
    wanted = input.dtype if dtype is None else numpy_dtype(dtype)
    made = placed(b, as_type(b, input, wanted), device, input)
    return input if (wanted, made.storage.home) == (input.dtype, input.storage.home) else made


def _cast(b: Walker, input: Any, *, code: str) -> Any:
    return converted(b, input, dtype=torch_dtype(np.dtype(code)))


for _name, _code in {**_CASTS, "bool": "?"}.items():
    spelled(f".{_name}()")(functools.partial(_cast, code=_code))
spelled(".type()")(lambda b, input, dtype: converted(b, input, dtype=dtype))
spelled(".type_as()")(lambda b, input, other: converted(b, input, other))
spelled(".cpu()")(lambda b, input: converted(b, input, device=HOST))
spelled(".cuda()")(lambda b, input: converted(b, input, device="cuda"))
spelled("torch.clone .clone()")(lambda b, input: copy(b, input))
spelled(".detach() .data")(lambda b, input: input.view(input.shape, lambda i: i, "{}.detach()"))


@spelled(".contiguous()")
def _contiguous(b: Walker, input: Any) -> Any:
    return as_numpy(b, "ascontiguousarray", input)


@spelled(".item()", gives_tensors=False)
def only_number(b: Walker, input: Any) -> Any:
    for size in tensor_shape(b, input):
        b.require_equal(size, ONE, "a tensor and a number")
    return number_of(tensor_item(b, input, (ZERO,) * input.ndim))


@spelled(".tolist()", gives_tensors=False)
def _to_list(b: Walker, input: Any) -> Any:
    if not input.ndim:
        return number_of(input)
    if not fixed_shape(input.shape):
        raise NoRule
    return new_list(b, [_to_list(b, each) for each in members_of(b, input)])
