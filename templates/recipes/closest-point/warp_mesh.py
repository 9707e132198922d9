"""Closest points and signed distances on a triangle mesh with NVIDIA Warp.

Warp's mesh queries are single precision, so they only choose faces, in coordinates that are centred
on the mesh and scaled to it. The point on the face and the side are then computed in float64.
"""

import functools
from typing import Any, Optional

import warp as wp
from closed_mesh import SIGN_INSIDE, encloses
from triangle_mesh import MAX_REACH, indexed
from warp_arrays import room_for, to_device
from warp_surface import PADDING, DeviceMesh, Surface, corner, in_tree_units, within_reach

# Fused arithmetic would let the two faces of an edge disagree about which of them a ray crosses.
wp.set_module_options({"enable_backward": False, "fuse_fp": False})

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
def _offset_to_face(surface: Surface, face: int, query: wp.vec3d) -> wp.vec3d:
    a = corner(surface, face, 0) - query
    b = corner(surface, face, 1) - query
    c = corner(surface, face, 2) - query
    normal = wp.cross(b - a, c - a)
    area = wp.length_sq(normal)
    span = wp.length_sq(b - a) + wp.length_sq(c - a)
    side = wp.min(wp.dot(wp.cross(a, b - a), normal), wp.dot(wp.cross(b, c - b), normal))
    side = wp.min(side, wp.dot(wp.cross(c, a - c), normal))
    if side > wp.float64(0.0) and area > wp.float64(1e-24) * span * span:
        return normal * (wp.dot(a, normal) / area)
    return _nearer(_on_edge(a, b), _nearer(_on_edge(b, c), _on_edge(c, a)))


@wp.func
def _side(start: wp.vec3d, end: wp.vec3d) -> int:
    """A ray through the edge is nudged sideways, the same way for both faces of that edge."""
    area = wp.cross(start, end)[2]
    if area == wp.float64(0.0):
        area = start[1] - end[1]
    if area == wp.float64(0.0):
        area = end[0] - start[0]
    return int(area > wp.float64(0.0)) - int(area < wp.float64(0.0))


@wp.func
def _winding(tree: wp.uint64, surface: Surface, query: wp.vec3d) -> int:
    """How many more times an upward ray leaves the mesh than it enters."""
    at = in_tree_units(surface, query)
    winding = wp.int32(0)
    top = wp.vec3(at[0] + PADDING, at[1] + PADDING, wp.max(at[2], 1.0))
    for face in wp.mesh_query_aabb(tree, at - wp.vec3(PADDING), top):
        a = corner(surface, face, 0) - query
        b = corner(surface, face, 1) - query
        c = corner(surface, face, 2) - query
        side = _side(a, b)
        if side == _side(b, c) and side == _side(c, a):
            height = wp.cross(b, c)[2] * a[2] + wp.cross(c, a)[2] * b[2] + wp.cross(a, b)[2] * c[2]
            if wp.float64(side) * height > wp.float64(0.0):
                winding += side
    return int(winding)


@wp.kernel
def _place_vertices(surface: Surface, placed: wp.array[wp.vec3]) -> None:
    vertex = wp.tid()
    placed[vertex] = in_tree_units(surface, surface.vertices[vertex])


@wp.kernel
def _list_slivers(surface: Surface, count: wp.array[wp.int32], slivers: wp.array[wp.int32]) -> None:
    """Warp's query passes over faces that have almost no area, so they are tried one by one."""
    face = wp.tid()
    a = in_tree_units(surface, corner(surface, face, 0))
    b = in_tree_units(surface, corner(surface, face, 1))
    c = in_tree_units(surface, corner(surface, face, 2))
    span = wp.length_sq(b - a) + wp.length_sq(c - b) + wp.length_sq(a - c)
    if wp.length(wp.cross(b - a, c - a)) <= SLIVER_SHAPE * span:
        slot = wp.atomic_add(count, 0, 1)
        if slot < slivers.shape[0]:
            slivers[slot] = face


@wp.kernel
def _query(
    tree: wp.uint64,
    surface: Surface,
    slivers: wp.array[wp.int32],
    sliver_count: int,
    queries: wp.array[wp.vec3d],
    squared: bool,
    sided: bool,
    sign_inside: int,
    declined: wp.array[wp.int32],
    points: wp.array[wp.vec3d],
    distances: wp.array[wp.float64],
    faces: wp.array[wp.int32],
    inside: wp.array[wp.bool],
) -> None:
    """An output of length 0 is not wanted."""
    row = wp.tid()
    query = queries[row]
    if not within_reach(surface, query):
        declined[0] = 1
        return
    winding = wp.int32(0)
    if sided:
        winding = _winding(tree, surface, query)
        if inside.shape[0] > 0:
            inside[row] = winding > 0
    unclear = sided and (winding < 0 or winding > 1)
    if not unclear and points.shape[0] == 0 and distances.shape[0] == 0 and faces.shape[0] == 0:
        return
    hit = wp.mesh_query_point_no_sign(tree, in_tree_units(surface, query), 4.0 * MAX_REACH)
    best = wp.int32(0)
    if hit.result:
        best = hit.face
    offset = _offset_to_face(surface, best, query)
    for slot in range(sliver_count):
        other = _offset_to_face(surface, slivers[slot], query)
        gain = wp.length_sq(offset) - wp.length_sq(other)
        # The slivers' order varies from build to build, so it must not settle a tie.
        if gain > wp.float64(0.0) or (gain == wp.float64(0.0) and slivers[slot] < best):
            best = slivers[slot]
            offset = other
    distance = wp.length(offset)
    if unclear and distance > wp.float64(PADDING) * surface.size:
        declined[0] = 1
    if squared:
        distance = wp.length_sq(offset)
    if sign_inside != 0:
        distance *= wp.float64(wp.where(winding > 0, sign_inside, -sign_inside))
    if points.shape[0] > 0:
        points[row] = query + offset
    if distances.shape[0] > 0:
        distances[row] = distance
    if faces.shape[0] > 0:
        faces[row] = best


class _SearchableMesh(DeviceMesh):
    def fit_tree(self) -> None:
        surface, device = self.surface, self.device
        if self.tree is None:
            self.placed = wp.empty(len(surface.vertices), dtype=wp.vec3, device=device)
            self.slivers = wp.empty(MAX_SLIVERS, dtype=wp.int32, device=device)
        wp.launch(_place_vertices, len(self.placed), [surface, self.placed], device=device)
        if self.tree is None:
            self.tree = wp.Mesh(self.placed, surface.indices)
        else:
            self.tree.refit()
        count = wp.zeros(1, dtype=wp.int32, device=device)
        faces = len(surface.indices) // 3
        wp.launch(_list_slivers, faces, [surface, count, self.slivers], device=device)
        self.sliver_count = int(count.numpy()[0])


@functools.cache
def _mesh_on(device: str) -> _SearchableMesh:
    return _SearchableMesh(device)


def closest_points(
    queries: Any, measure: str, parts: tuple[str, ...], device: Any, **call: Any
) -> Optional[dict[str, Any]]:
    """None for input outside the envelope, and for a side where the mesh has no clear inside."""
    given, mesh = indexed(**call), _mesh_on(str(device))
    if given is None or queries.shape[1] != 3:
        return None
    squared, sign_inside = measure == "squared", SIGN_INSIDE.get(measure, 0)
    sided = sign_inside != 0 or "inside" in parts
    types = {"point": wp.vec3d, "distance": wp.float64, "face": wp.int32, "inside": wp.bool}
    with mesh.lock:
        if not mesh.follow(*given) or mesh.sliver_count > MAX_SLIVERS:
            return None
        if sided and not encloses(mesh, *given):
            return None
        found = room_for(parts, {part: ((len(queries),), types[part]) for part in types}, device)
        declined = wp.zeros(1, dtype=wp.int32, device=device)
        tree, surface, slivers, count = mesh.tree.id, mesh.surface, mesh.slivers, mesh.sliver_count
        asked = to_device(queries, wp.vec3d, device)
        inputs = [tree, surface, slivers, count, asked, squared, sided, sign_inside]
        wp.launch(_query, len(queries), inputs, [declined, *found.values()], device=device)
        return None if declined.numpy()[0] else {part: found[part] for part in parts}
