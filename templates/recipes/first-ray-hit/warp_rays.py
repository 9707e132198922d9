"""The first hit of each ray on a triangle mesh with NVIDIA Warp.

Warp's tree is single precision, so it only offers faces: its boxes are padded, in coordinates that
are centred on the mesh and scaled to it. Whether and where a ray hits is decided in float64, since
a hit that float32 misses at an outline could not be put right afterwards.
"""

import functools
from typing import Any, Optional

import warp as wp
from ray_rules import EDGE_ON, TOUCHING
from triangle_mesh import indexed
from warp_arrays import room_for, to_device
from warp_surface import PADDING, DeviceMesh, Surface, corner, in_tree_units, within_reach

# Fused arithmetic would let the two faces of an edge disagree about which of them a ray crosses.
wp.set_module_options({"enable_backward": False, "fuse_fp": False})


@wp.kernel
def _bound_faces(surface: Surface, lows: wp.array[wp.vec3], highs: wp.array[wp.vec3]) -> None:
    face = wp.tid()
    a = in_tree_units(surface, corner(surface, face, 0))
    b = in_tree_units(surface, corner(surface, face, 1))
    c = in_tree_units(surface, corner(surface, face, 2))
    lows[face] = wp.min(a, wp.min(b, c)) - wp.vec3(PADDING)
    highs[face] = wp.max(a, wp.max(b, c)) + wp.vec3(PADDING)


@wp.func
def _view_down(heading: wp.vec3d) -> wp.mat33d:
    axis = wp.vec3d()
    axis[int(wp.argmin(wp.abs(heading)))] = wp.float64(1.0)
    across = wp.cross(heading, axis)
    return wp.matrix_from_rows(across, wp.cross(heading, across), heading)


@wp.func
def _depth(a: wp.vec3d, b: wp.vec3d, c: wp.vec3d) -> wp.float64:
    """Where a face crosses the z axis, or minus infinity.

    Faces that share an edge get the same number for it, with opposite signs, so no ray slips
    between them.
    """
    x, y = wp.vec3d(a[0], b[0], c[0]), wp.vec3d(a[1], b[1], c[1])
    weights = wp.cross(x, y)
    area = weights[0] + weights[1] + weights[2]
    crossed = wp.min(weights) >= wp.float64(0.0) or wp.max(weights) <= wp.float64(0.0)
    if crossed and wp.abs(area) > wp.float64(EDGE_ON) * (wp.length_sq(x) + wp.length_sq(y)):
        return wp.dot(weights, wp.vec3d(a[2], b[2], c[2])) / area
    return -wp.float64(wp.inf)


@wp.kernel
def _cast(
    tree: wp.uint64,
    surface: Surface,
    origins: wp.array[wp.vec3d],
    directions: wp.array[wp.vec3d],
    least: wp.float64,
    in_directions: bool,
    no_distance: wp.float64,
    no_point: wp.float64,
    declined: wp.array[wp.int32],
    faces: wp.array[wp.int32],
    distances: wp.array[wp.float64],
    points: wp.array[wp.vec3d],
    hits: wp.array[wp.bool],
) -> None:
    """An input of length 1 serves all rays. An output of length 0 is not wanted."""
    ray = wp.tid()
    origin = origins[wp.min(ray, origins.shape[0] - 1)]
    direction = directions[wp.min(ray, directions.shape[0] - 1)]
    length = wp.length(direction)
    if not (within_reach(surface, origin) and length > wp.float64(0.0) and wp.isfinite(length)):
        declined[0] = 1
        return
    heading = direction / length
    view = _view_down(heading)
    # The search starts beside the mesh, where float32 is as fine as the padding assumes.
    skipped = wp.max(wp.dot(surface.centre - origin, heading) - surface.size, least)
    start = in_tree_units(surface, origin + heading * skipped)
    search = wp.bvh_query_ray(tree, start, wp.vec3(heading))
    best, nearest = wp.int32(-1), wp.float64(wp.inf)
    face, horizon = wp.int32(0), wp.float32(4.0)
    while wp.bvh_query_next(search, face, horizon):
        depth = _depth(
            view * (corner(surface, face, 0) - origin),
            view * (corner(surface, face, 1) - origin),
            view * (corner(surface, face, 2) - origin),
        )
        # The tree's order varies from build to build, so it must not settle a tie.
        if depth >= least and (depth < nearest or (depth == nearest and face < best)):
            best = face
            nearest = depth
            horizon = wp.float32((depth - skipped) / surface.size) + PADDING
    distance, point = no_distance, wp.vec3d(no_point)
    if best >= 0:
        distance = wp.max(nearest, wp.float64(0.0))
        point = origin + heading * distance
        if in_directions:
            distance /= length
    faces[ray] = best
    if distances.shape[0] > 0:
        distances[ray] = distance
    if points.shape[0] > 0:
        points[ray] = point
    if hits.shape[0] > 0:
        hits[ray] = best >= 0


@wp.kernel
def _count_hits(faces: wp.array[wp.int32], counts: wp.array[wp.int32]) -> None:
    ray = wp.tid()
    counts[ray] = wp.where(faces[ray] >= 0, 1, 0)


@wp.kernel
def _list_hits(
    faces: wp.array[wp.int32], totals: wp.array[wp.int32], rays: wp.array[wp.int32]
) -> None:
    ray = wp.tid()
    if faces[ray] >= 0:
        rays[totals[ray] - 1] = ray


class _BoxedMesh(DeviceMesh):
    def fit_tree(self) -> None:
        count = len(self.surface.indices) // 3
        if self.tree is None:
            self.boxes = [wp.empty(count, dtype=wp.vec3, device=self.device) for _ in range(2)]
        wp.launch(_bound_faces, count, [self.surface, *self.boxes], device=self.device)
        if self.tree is None:
            self.tree = wp.Bvh(*self.boxes)
        else:
            self.tree.refit()


@functools.cache
def _mesh_on(device: str) -> _BoxedMesh:
    return _BoxedMesh(device)


def first_hits(
    origins: Any,
    directions: Any,
    unit: str,
    touching: bool,
    no_distance: str,
    no_point: str,
    parts: tuple[str, ...],
    device: Any,
    **call: Any,
) -> Optional[dict[str, Any]]:
    """None for malformed input, a ray with no direction, or one that starts too far away."""
    given, mesh = indexed(**call), _mesh_on(str(device))
    counts = {len(each) for each in (origins, directions) if each.ndim == 2}
    if given is None or len(counts) != 1 or not origins.shape[-1] == directions.shape[-1] == 3:
        return None
    count = counts.pop()
    types = {"face": wp.int32, "distance": wp.float64, "point": wp.vec3d, "hit": wp.bool}
    found = room_for(("face", *parts), {part: ((count,), types[part]) for part in types}, device)
    declined = wp.zeros(1, dtype=wp.int32, device=device)
    rays = [to_device(each.reshape(-1, 3), wp.vec3d, device) for each in (origins, directions)]
    with mesh.lock:
        if not mesh.follow(*given):
            return None
        least = (-TOUCHING if touching else TOUCHING) * mesh.size
        inputs = [mesh.tree.id, mesh.surface, *rays, least, unit == "directions"]
        inputs += [float(no_distance), float(no_point)]
        wp.launch(_cast, count, inputs, [declined, *found.values()], device=device)
        if declined.numpy()[0]:
            return None
    if "ray" not in parts:
        return {part: found[part] for part in parts}
    hit = _rays_that_hit(found["face"], device)
    return {part: hit if part == "ray" else _rows(found[part], hit) for part in parts}


def _rays_that_hit(faces: Any, device: Any) -> Any:
    counts, totals = wp.empty_like(faces), wp.empty_like(faces)
    wp.launch(_count_hits, len(faces), [faces, counts], device=device)
    wp.utils.array_scan(counts, totals, inclusive=True)
    rays = wp.empty(int(totals[len(faces) - 1 :].numpy()[0]), dtype=wp.int32, device=device)
    wp.launch(_list_hits, len(faces), [faces, totals, rays], device=device)
    return rays


def _rows(array: Any, rows: Any) -> Any:
    chosen = wp.empty(len(rows), dtype=array.dtype, device=array.device)
    if len(rows):
        wp.copy(chosen, array[rows])
    return chosen
