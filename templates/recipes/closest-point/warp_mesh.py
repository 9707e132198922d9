"""Closest points on a triangle mesh with NVIDIA Warp.

Warp's mesh queries are single precision, so they only choose the face, in coordinates that are
centred on the mesh and scaled to it. The point on that face is then computed in float64.
"""

from typing import Any, Optional

import numpy as np
import warp as wp
from numpy.typing import NDArray

wp.set_module_options({"enable_backward": False})

Array = NDArray[Any]

MAX_REACH = 1e6
"""How far a query may lie from the mesh, in mesh sizes."""
SLIVER_SHAPE = 1e-4
MAX_SLIVERS = 1024


@wp.func
def _on_edge(start: wp.vec3d, end: wp.vec3d) -> wp.vec3d:
    edge = end - start
    length = wp.length_sq(edge)
    if length == wp.float64(0.0):
        return start
    return start + edge * wp.clamp(-wp.dot(start, edge) / length, wp.float64(0.0), wp.float64(1.0))


@wp.func
def _nearer(first: wp.vec3d, second: wp.vec3d) -> wp.vec3d:
    if wp.length_sq(second) < wp.length_sq(first):
        return second
    return first


@wp.func
def _offset_to_face(
    query: wp.vec3d, vertices: wp.array[wp.vec3d], indices: wp.array[wp.int32], face: int
) -> wp.vec3d:
    a = vertices[indices[3 * face]] - query
    b = vertices[indices[3 * face + 1]] - query
    c = vertices[indices[3 * face + 2]] - query
    normal = wp.cross(b - a, c - a)
    area = wp.length_sq(normal)
    span = wp.length_sq(b - a) + wp.length_sq(c - a)
    side = wp.min(wp.dot(wp.cross(a, b - a), normal), wp.dot(wp.cross(b, c - b), normal))
    side = wp.min(side, wp.dot(wp.cross(c, a - c), normal))
    if side > wp.float64(0.0) and area > wp.float64(1e-24) * span * span:
        return normal * (wp.dot(a, normal) / area)
    return _nearer(_on_edge(a, b), _nearer(_on_edge(b, c), _on_edge(c, a)))


@wp.kernel
def _query(
    mesh: wp.uint64,
    centre: wp.vec3d,
    size: wp.float64,
    vertices: wp.array[wp.vec3d],
    indices: wp.array[wp.int32],
    slivers: wp.array[wp.int32],
    queries: wp.array[wp.vec3d],
    points: wp.array[wp.vec3d],
    distances: wp.array[wp.float64],
    faces: wp.array[wp.int32],
) -> None:
    row = wp.tid()
    query = queries[row]
    hit = wp.mesh_query_point_no_sign(mesh, wp.vec3((query - centre) / size), 4.0 * MAX_REACH)
    best = wp.int32(0)
    if hit.result:
        best = hit.face
    offset = _offset_to_face(query, vertices, indices, best)
    # Warp's query passes over faces that have almost no area.
    for sliver in range(slivers.shape[0]):
        other = _offset_to_face(query, vertices, indices, slivers[sliver])
        if wp.length_sq(other) < wp.length_sq(offset):
            best = slivers[sliver]
            offset = other
    points[row] = query + offset
    distances[row] = wp.length(offset)
    faces[row] = best


class _DeviceMesh:
    def __init__(self, vertices: Array, faces: Array, device: Any) -> None:
        self.source = (vertices.copy(), faces.copy())
        self.device = device
        low, high = vertices.min(axis=0).astype(float), vertices.max(axis=0).astype(float)
        self.centre, self.size = (low + high) / 2, float((high - low).max()) or 1.0
        scaled = ((vertices - self.centre) / self.size).astype(np.float32)
        self.slivers = wp.array(_slivers(scaled[faces]), dtype=wp.int32, device=device)
        self.vertices = wp.array(vertices.astype(np.float64), dtype=wp.vec3d, device=device)
        self.indices = wp.array(faces.astype(np.int32).ravel(), dtype=wp.int32, device=device)
        self.mesh = wp.Mesh(wp.array(scaled, dtype=wp.vec3, device=device), self.indices)

    def holds(self, vertices: Array, faces: Array, device: Any) -> bool:
        return self.device == device and all(map(np.array_equal, self.source, (vertices, faces)))


def _slivers(corners: Array) -> Array:
    edges = (np.roll(corners, -1, axis=1) - corners).astype(np.float64)
    areas = np.linalg.norm(np.cross(edges[:, 0], edges[:, 1]), axis=1)
    return np.flatnonzero(areas <= SLIVER_SHAPE * (edges**2).sum(axis=(1, 2))).astype(np.int32)


_kept: Optional[_DeviceMesh] = None


def closest_points(
    vertices: Array, faces: Array, queries: Array, device: Any
) -> Optional[tuple[Array, Array, Array]]:
    """The point, distance and face for each query, or None for input outside the envelope."""
    global _kept
    if not np.isfinite(vertices).all():
        return None
    mesh = _kept
    if mesh is None or not mesh.holds(vertices, faces, device):
        mesh = _kept = _DeviceMesh(vertices, faces, device)
    within_reach = np.abs(queries - mesh.centre).max() <= MAX_REACH * mesh.size
    if not within_reach or len(mesh.slivers) > MAX_SLIVERS:
        return None
    points, distances, chosen = outputs = [
        wp.empty(len(queries), dtype=dtype, device=device)
        for dtype in (wp.vec3d, wp.float64, wp.int32)
    ]
    frame = [mesh.mesh.id, wp.vec3d(*mesh.centre), mesh.size]
    uploaded = wp.array(np.ascontiguousarray(queries, np.float64), dtype=wp.vec3d, device=device)
    inputs = [*frame, mesh.vertices, mesh.indices, mesh.slivers, uploaded]
    wp.launch(_query, dim=len(queries), inputs=inputs, outputs=outputs, device=device)
    return points.numpy(), distances.numpy(), chosen.numpy()
