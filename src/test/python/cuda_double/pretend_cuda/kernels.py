"""Running a kernel's CPU build from the arguments of a CUDA launch."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from typing import Any

from warp._src import codegen, types

from . import schedule
from .board import memory
from .host import THREADS


class Entry:
    """Stands where Warp keeps a CUDA function's handle."""

    def __init__(self, kernel: Any, function: Any, module: Any, *, adjoint: bool) -> None:
        self._name = kernel.key
        self._function = function
        self._module = module  # Its code must stay loaded while a launch is queued.
        self._bounds = type(types.launch_bounds_t((0,) * kernel.adj.kernel_dim))
        self._fields = [(f"_{i}", _ctype(arg.type)) for i, arg in enumerate(kernel.adj.args)]
        self._struct = type("Arguments", (ctypes.Structure,), {"_fields_": self._fields})
        self._struct_count = 2 if adjoint else 1
        # Gradients are added up inside Warp's headers, where the atomics cannot be made real.
        self._workers = 1 if adjoint else THREADS

    def bind(self, addresses: Any) -> Callable[[], None]:
        """Copy the arguments now, as a launch does, and return the work to queue."""
        remaining = iter(addresses)
        bounds = _copy(self._bounds, next(remaining))
        values = [
            [_copy(ctype, next(remaining)) for _, ctype in self._fields]
            for _ in range(self._struct_count)
        ]
        structs = [self._struct(*each) for each in values]
        reads_host_memory = any(
            isinstance(value, types.array_t) and value.data and not memory.is_reachable(value.data)
            for value in values[0]
        )

        def run() -> None:
            if reads_host_memory:
                raise RuntimeError(f"an illegal memory access was encountered in {self._name}")
            arguments = [ctypes.byref(each) for each in structs]
            schedule.run(lambda dim: self._function(dim, *arguments), bounds, self._workers)

        return run


def _ctype(warp_type: Any) -> Any:
    if types.is_array(warp_type):
        return type(warp_type.__ctype__())
    if isinstance(warp_type, codegen.Struct):
        return warp_type.ctype
    if warp_type is bool:
        return ctypes.c_bool
    if types.type_is_composite(warp_type):
        return warp_type._type_ * warp_type._length_
    return warp_type._type_


def _copy(ctype: Any, address: int) -> Any:
    return ctype.from_buffer_copy(ctypes.string_at(address, ctypes.sizeof(ctype)))
