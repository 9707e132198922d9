"""Keeps a tree of boxes on the device: as it is, refitted after small moves, or built anew."""

import contextlib
import threading
from collections.abc import Iterator
from typing import Any

import numpy as np
import warp as wp
from arrays import bounds, in_three_dimensions, snapshot
from warp_arrays import REALS, to_device

wp.set_module_options({"enable_backward": False})

MAX_REACH = 1e6
"""How far a query may lie from the tree, in its half widths."""


@wp.func
def in_tree_units(point: Any, centre: wp.vec3d, unit: wp.float64, side: float) -> wp.vec3:
    """In float32, moved past its rounding error towards `side`."""
    placed = wp.vec3((wp.vec3d(point) - centre) / unit)
    return placed + (wp.abs(placed) + wp.vec3(1.0)) * (side * 1e-6)


@wp.kernel
def _fit_boxes(
    lows: wp.array[Any],
    highs: wp.array[Any],
    centre: wp.vec3d,
    unit: wp.float64,
    placed_lows: wp.array[wp.vec3],
    placed_highs: wp.array[wp.vec3],
) -> None:
    box = wp.tid()
    placed_lows[box] = in_tree_units(lows[box], centre, unit, -1.0)
    placed_highs[box] = in_tree_units(highs[box], centre, unit, 1.0)


for _, _corner, _ in REALS.values():
    wp.overload(_fit_boxes, {"lows": wp.array[_corner], "highs": wp.array[_corner]})


class DeviceTree:
    """`lows` and `highs` are the boxes in the caller's precision. A point is a box of no size."""

    def __init__(self, lows: Any, highs: Any, vector: Any, device: Any) -> None:
        low, high = bounds(lows)[0], bounds(highs)[1]
        self.centre = wp.vec3d(np.pad((low + high) / 2, (0, 3 - len(low))))
        self.unit = float((high - low).max()) / 2 or 1.0
        self._vector, self._device = vector, device
        self._built_from = (
            (snapshot(lows),) * 2 if lows is highs else (snapshot(lows), snapshot(highs))
        )
        self._placed = [wp.empty(len(lows), dtype=wp.vec3, device=device) for _ in range(2)]
        self._fit(*self._built_from)
        self._refitted = False
        self.bvh = wp.Bvh(*self._placed)

    def arguments(self) -> list[Any]:
        """What a kernel needs to search it: `tree`, `centre` and `unit`."""
        return [wp.uint64(self.bvh.id), self.centre, wp.float64(self.unit)]

    def _fit(self, lows: Any, highs: Any) -> None:
        self.lows = self.highs = to_device(in_three_dimensions(lows), self._vector, self._device)
        if highs is not lows:
            self.highs = to_device(in_three_dimensions(highs), self._vector, self._device)
        inputs = [self.lows, self.highs, self.centre, wp.float64(self.unit), *self._placed]
        wp.launch(_fit_boxes, dim=len(lows), inputs=inputs, device=self._device)

    def follows(self, lows: Any, highs: Any) -> bool:
        """Refits, unless a box has moved by more than the boxes' spacing since the build."""
        moved = max(
            float(abs(now - then).max()) for now, then in zip((lows, highs), self._built_from)
        )
        if moved > 2 * self.unit / len(lows) ** (1 / lows.shape[1]):
            return False
        if moved or self._refitted:
            self._fit(lows, highs)
            self.bvh.refit()
            self._refitted = True
        return True


_tree_in_use = threading.Lock()
_kept_tree: dict[Any, DeviceTree] = {}


@contextlib.contextmanager
def tree_of(lows: Any, highs: Any, precision: str, device: Any) -> Iterator[DeviceTree]:
    kind = (tuple(lows.shape), lows.dtype, str(getattr(lows, "device", "")), str(device))
    with _tree_in_use:
        if kind not in _kept_tree or not _kept_tree[kind].follows(lows, highs):
            _kept_tree.clear()
            _kept_tree[kind] = DeviceTree(lows, highs, REALS[precision][1], device)
        yield _kept_tree[kind]
