"""What the mesh routes ask of a mesh, whether it is held in arrays or in tensors."""

from typing import Any, Optional

import numpy as np
from arrays import bounds

MAX_FACES = 2**29
"""Corners are counted in 32 bits."""


MAX_REACH = 1e6
"""How far from the mesh a query may lie, in mesh sizes."""


def indexed(
    vertices: Any = None, faces: Any = None, triangles: Any = None, **_: Any
) -> Optional[tuple[Any, Any]]:
    """Vertices and faces, from themselves or from loose triangles. None for another shape."""
    if triangles is not None:
        if tuple(triangles.shape[1:]) != (3, 3):
            return None
        return triangles.reshape(-1, 3), np.arange(3 * len(triangles)).reshape(-1, 3)
    return (vertices, faces) if vertices.shape[1] == faces.shape[1] == 3 else None


def frame_of(vertices: Any, faces: Any) -> Optional[tuple[Any, float]]:
    """The centre and longest side of the mesh's box. None for a bad index or coordinate."""
    low, high = bounds(vertices)
    if not (np.isfinite([low, high]).all() and len(faces) <= MAX_FACES):
        return None
    if int(faces.min()) < 0 or int(faces.max()) >= len(vertices):
        return None
    return (low + high) / 2, float((high - low).max()) or 1.0
