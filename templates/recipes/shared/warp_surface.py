"""A mesh on a Warp device, in float64, for a subclass to keep a single-precision tree over."""

from typing import Any

import warp as wp
from kept_mesh import KeptMesh
from triangle_mesh import MAX_REACH
from warp_arrays import to_device

PADDING = 4e-6
"""In mesh sizes. It covers float32 rounding, so that a search of boxes misses no face."""


@wp.struct
class Surface:
    vertices: wp.array[wp.vec3d]
    indices: wp.array[wp.int32]
    centre: wp.vec3d
    size: wp.float64


@wp.func
def corner(surface: Surface, face: int, which: int) -> wp.vec3d:
    return surface.vertices[surface.indices[3 * face + which]]


@wp.func
def in_tree_units(surface: Surface, point: wp.vec3d) -> wp.vec3:
    return wp.vec3((point - surface.centre) / surface.size)


@wp.func
def within_reach(surface: Surface, point: wp.vec3d) -> bool:
    """False too for a point that is not finite."""
    return bool(wp.length(point - surface.centre) <= wp.float64(MAX_REACH) * surface.size)


class DeviceMesh(KeptMesh):
    def __init__(self, device: Any) -> None:
        super().__init__()
        self.device = device
        self.tree: Any = None

    def fit_tree(self) -> None:
        """Refits `tree` to `surface`, or builds it if it is None."""
        raise NotImplementedError

    def build(self, vertices: Any, faces: Any) -> None:
        self.tree, self.surface = None, Surface()
        # Copies, because the caller may change or free its own arrays.
        self.surface.indices = wp.clone(to_device(faces.reshape(-1), wp.int32, self.device))
        self.refit(vertices)

    def refit(self, vertices: Any) -> None:
        self.surface.vertices = wp.clone(to_device(vertices, wp.vec3d, self.device))
        self.surface.centre, self.surface.size = wp.vec3d(*self.centre), self.size
        self.fit_tree()
