"""Warp's native library, with its CUDA entry points answered by their host twins, in a queue."""

from __future__ import annotations

import ctypes
import itertools
import os
import re
import time
from functools import partial
from typing import Any

from . import board
from .board import memory
from .graphs import Graphs
from .work_queue import WorkQueue

_CONTEXT = 1
_NOT_READY = 600
_LAUNCH_FAILED = 719
_UNINITIALIZED_BYTE = 0xCD
_SAH, _LBVH = 0, 2

_FIXED_ANSWERS = {
    "driver_is_initialized": True,
    "driver_version": board.CUDA_VERSION,
    "device_get_count": 1,
    "device_get_name": board.NAME.encode(),
    "device_get_arch": board.ARCHITECTURE,
    "device_get_sm_count": 1,
    "device_get_max_shared_memory": 48 << 10,
    "device_is_uva": 1,
    "device_is_mempool_supported": 1,
    "context_is_primary": 1,
    "stream_is_blocking": 1,
}
# Features that the device lacks, and calls with nothing to do when there is only one queue.
_ANSWERED_WITH_ZERO = re.compile(
    r"wp_cuda_(device_get_pci_\w+|device_\w+_(access|supported|from_host)|event_destroy"
    r"|context_(set_stream|get_device_ordinal)"
    r"|stream_((un)?register|destroy|wait_event|wait_stream|get_priority))"
)
# These take the same arguments as their host twins.
_QUEUED_AS_IS = re.compile(
    r"wp_(array_(scan|sum|inner)_\w+|\w+_sort_pairs_\w+|runlength_encode_int"
    r"|(hash_grid|mesh|bvh)_(update|reserve|refit|destroy|set_points|set_velocities))_device"
)
_NEEDS_A_DEVICE = re.compile(
    r"wp_(cuda_(?!toolkit|compile)\w+|\w+_device(_\w+)?|memcpy_(p2p|batch))"
)


def _complain(code: int, words: str, function: str) -> None:
    """Warp's library writes each of CUDA's errors out itself, past Python's `sys.stderr`."""
    os.write(2, f"Warp CUDA error {code}: {words} (in function {function})\n".encode())


class NativeLibrary:
    def __init__(self, real: ctypes.CDLL) -> None:
        self._real = real
        self._device = _Device(real)

    def __getattr__(self, name: str) -> Any:
        # Warp sets argtypes on what it gets, which a partial accepts and a method does not.
        stand_in = self._stand_in(name)
        function = getattr(self._real, name) if stand_in is None else partial(stand_in)
        setattr(self, name, function)
        return function

    def _stand_in(self, name: str) -> Any:
        for part in (self._device, self._device.graphs):
            if hasattr(part, name):
                return getattr(part, name)
        if name.removeprefix("wp_cuda_") in _FIXED_ANSWERS:
            return lambda *args: _FIXED_ANSWERS[name.removeprefix("wp_cuda_")]
        if _ANSWERED_WITH_ZERO.fullmatch(name):
            return lambda *args: 0
        if _QUEUED_AS_IS.fullmatch(name):
            twin = getattr(self._real, name.removesuffix("device") + "host")
            return partial(self._device.graphs.submit, twin)
        return partial(_unsupported, name) if _NEEDS_A_DEVICE.fullmatch(name) else None


def _unsupported(name: str, *args: object) -> None:
    raise NotImplementedError(f"the CUDA test double has no {name}")


class _Device:
    """Each method has the name and the arguments of the native function that it replaces."""

    def __init__(self, host: ctypes.CDLL) -> None:
        self.work = WorkQueue()
        self.graphs = Graphs(self.work)
        self._host = host
        self._contexts: list[int | None] = [None]
        self._handles = itertools.count(1)
        self._event_times: dict[int, float] = {}

    def wp_get_error_string(self) -> bytes:
        self._host.wp_get_error_string.restype = ctypes.c_char_p
        return self.work.error.encode() if self.work.error else self._host.wp_get_error_string()

    def wp_cuda_device_get_uuid(self, ordinal: int, buffer: Any) -> None:
        buffer.raw = bytes.fromhex(board.UUID[4:].replace("-", ""))

    def wp_cuda_device_get_memory_info(self, ordinal: int, free: Any, total: Any) -> None:
        """CUDA needs a context to answer, so Warp makes one for the moment."""
        known = self.work.is_usable() and memory.admits_context()
        sizes = (memory.free(), board.TOTAL_BYTES) if known else (0, 0)
        for out, size in zip((free, total), sizes):
            if out is not None:
                out._obj.value = size

    def wp_cuda_device_get_mempool_used_mem_current(self, ordinal: int) -> int:
        return memory.used

    def wp_cuda_device_get_mempool_used_mem_high(self, ordinal: int) -> int:
        return memory.high_water

    def wp_cuda_device_get_mempool_release_threshold(self, ordinal: int) -> int:
        return memory.release_threshold

    def wp_cuda_device_set_mempool_release_threshold(self, ordinal: int, size: int) -> bool:
        memory.release_threshold = size
        return True

    # Contexts, streams and events

    def wp_cuda_device_get_primary_context(self, ordinal: int) -> int | None:
        if self.work.is_usable() and not memory.make_context():
            _complain(46, "busy or unavailable", "wp_cuda_device_get_primary_context")
        return _CONTEXT if self.work.is_usable() and memory.has_context else None

    def wp_cuda_context_get_current(self) -> int | None:
        return self._contexts[-1]

    def wp_cuda_context_set_current(self, context: int | None) -> None:
        self._contexts[-1] = context

    def wp_cuda_context_push_current(self, context: int) -> None:
        self._contexts.append(context)

    def wp_cuda_context_pop_current(self) -> None:
        self._contexts.pop()

    def wp_cuda_context_synchronize(self, handle: int) -> bool:
        succeeded = self._wait()
        memory.trim()
        return succeeded

    def _wait(self) -> bool:
        return not self.graphs.forbids_waiting() and self.work.drain()

    wp_cuda_stream_synchronize = wp_cuda_event_synchronize = wp_cuda_context_synchronize

    def wp_cuda_context_check(self, context: int) -> int:
        return int(not self.work.drain())

    def wp_cuda_stream_create(self, context: int, options: int) -> int:
        return next(self._handles)

    wp_cuda_event_create = wp_cuda_stream_create

    def wp_cuda_stream_query(self, handle: int) -> int:
        if not self.work.is_idle():
            return _NOT_READY
        return 0 if self.work.drain() else _LAUNCH_FAILED

    wp_cuda_event_query = wp_cuda_stream_query

    def wp_cuda_event_record(self, event: int, stream: int, external: bool) -> None:
        self.work.submit(lambda: self._event_times.update({event: time.perf_counter()}))

    def wp_cuda_event_elapsed_time(self, start: int, stop: int) -> float:
        return (self._event_times[stop] - self._event_times[start]) * 1000

    def wp_cuda_launch_kernel(self, context: int, entry: Any, *launch: Any) -> int:
        *_, addresses, _stream, _capture = launch
        return 0 if self.graphs.submit(entry.bind(addresses)) else _LAUNCH_FAILED

    # Memory

    def wp_alloc_device_async(self, context: int, size: int, *stream_and_tag: object) -> int | None:
        self.graphs.refuse("an allocation")
        if not self.work.is_usable():
            return None
        if not memory.take(size):
            _complain(2, "out of memory", "wp_alloc_device_async")
            return None
        address = self._host.wp_alloc_host(size, None)
        memory.blocks[address] = size
        self.work.submit(ctypes.memset, address, _UNINITIALIZED_BYTE, size)
        return address

    def wp_free_device_async(self, context: int, address: int, *node: object) -> None:
        self._free(address, keep=True)

    wp_alloc_device_default = wp_alloc_device_async

    def wp_free_device_default(self, context: int, address: int) -> None:
        self._free(address, keep=False)

    def _free(self, address: int, *, keep: bool) -> None:
        memory.give_back(memory.blocks.pop(address), keep=keep)
        self.work.submit(self._host.wp_free_host, address)

    def wp_alloc_pinned(self, size: int, tag: object) -> int:
        address = self._host.wp_alloc_host(size, None)
        memory.pinned[address] = size
        return address

    def wp_free_pinned(self, address: int) -> None:
        del memory.pinned[address]
        self.work.submit(self._host.wp_free_host, address)

    def wp_memcpy_h2d(self, context: int, to: int, source: int, size: int, stream: int) -> bool:
        self.graphs.refuse("an upload")
        staged = (ctypes.c_char * size)()
        ctypes.memmove(staged, source, size)
        return self.work.submit(ctypes.memmove, to, staged, size)

    def wp_memcpy_d2d(self, context: int, to: int, source: int, size: int, stream: int) -> bool:
        return self.graphs.submit(ctypes.memmove, to, source, size)

    def wp_memcpy_d2h(self, context: int, to: int, source: int, size: int, stream: int) -> bool:
        return self.graphs.submit(ctypes.memmove, to, source, size) and self._wait()

    def wp_memset_device(self, context: int, to: int, value: int, size: int, stream: int) -> bool:
        return self.graphs.submit(ctypes.memset, to, value, size)

    def wp_memtile_device(self, context: int, to: int, value: Any, size: int, count: int) -> None:
        pattern = ctypes.string_at(value, size)
        self.graphs.submit(self._host.wp_memtile_host, to, pattern, size, count)

    def wp_array_copy_device(self, context: int, *args: object) -> bool:
        return self.graphs.submit(self._host.wp_array_copy_host, *args)

    def wp_array_fill_device(self, context: int, *args: object) -> None:
        self.graphs.submit(self._host.wp_array_fill_host, *args)

    # Spatial structures

    def wp_hash_grid_create_device(self, context: int, *args: int) -> int:
        return self._create(self._host.wp_hash_grid_create_host, *args)

    def wp_mesh_create_device(self, context: int, *args: Any) -> int:
        return self._create_tree(self._host.wp_mesh_create_host, *args)

    def wp_bvh_create_device(self, context: int, *args: Any) -> int:
        return self._create_tree(self._host.wp_bvh_create_host, *args)

    def wp_bvh_rebuild_device(self, tree: int) -> None:
        self.graphs.submit(self._host.wp_bvh_rebuild_host, tree, _SAH)

    def _create_tree(self, create: Any, *args: Any) -> int:
        *geometry, constructor, groups, leaf_size = args
        on_host = _SAH if constructor == _LBVH else constructor
        return self._create(create, *geometry, on_host, groups, leaf_size)

    def _create(self, create: Any, *args: Any) -> int:
        """The caller needs the handle now, so this cannot be queued."""
        return create(*args) if self._wait() else 0
