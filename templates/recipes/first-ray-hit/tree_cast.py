"""The first hit of each ray on a triangle mesh, with a tree of boxes in NumPy."""

from typing import Any, Optional

import numpy as np
from box_tree import BoxTree, least_of_each
from ray_rules import EDGE_ON, TOUCHING
from triangle_mesh import MAX_REACH, indexed

_tree = BoxTree()


def first_hits(
    origins: Any,
    directions: Any,
    unit: str,
    touching: bool,
    no_distance: str,
    no_point: str,
    parts: tuple[str, ...],
    **call: Any,
) -> Optional[dict[str, Any]]:
    """None for malformed input, a ray with no direction, or one that starts too far away."""
    mesh = indexed(**call)
    if mesh is None or not origins.shape[-1] == directions.shape[-1] == 3:
        return None
    if origins.ndim == directions.ndim and len(origins) != len(directions):
        return None
    origins, directions = np.broadcast_arrays(origins.astype(float), directions.astype(float))
    lengths = np.linalg.norm(directions, axis=1)
    with _tree.lock:
        if not (_tree.follow(*mesh) and (np.isfinite(lengths) & (lengths > 0)).all()):
            return None
        if not np.abs(origins - _tree.centre).max() <= MAX_REACH * _tree.size:
            return None
        headings = directions / lengths[:, None]
        distances, chosen = _cast(_tree, origins, headings, touching)
    hit = chosen >= 0
    points = origins + distances[:, None] * headings
    points[~hit] = float(no_point)
    if unit == "directions":
        distances /= lengths
    distances[~hit] = float(no_distance)
    found = {"face": chosen, "distance": distances, "point": points, "hit": hit}
    if "ray" in parts:
        return {"ray": np.flatnonzero(hit), **{part: each[hit] for part, each in found.items()}}
    return found


def _cast(tree: BoxTree, origins: Any, headings: Any, touching: bool) -> tuple[Any, Any]:
    margin, starts = TOUCHING * tree.size, origins.T.copy()
    # A slope of zero becomes one too small to matter, which spares 0 * inf.
    rates = (1 / np.where(np.abs(headings) < 1e-100, 1e-100, headings)).T.copy()

    def pierces(owners: Any, nodes: Any, level: Any) -> Any:
        enter, leave = np.full(len(nodes), -margin), np.full(len(nodes), np.inf)
        for start, rate, lows, highs in zip(starts, rates, level[0], level[1]):
            at, scale = start[owners], rate[owners]
            low, high = (lows[nodes] - at - margin) * scale, (highs[nodes] - at + margin) * scale
            enter = np.maximum(enter, np.minimum(low, high))
            leave = np.minimum(leave, np.maximum(low, high))
        return enter <= leave

    across = np.cross(headings, np.eye(3)[np.abs(headings).argmin(axis=1)])
    frames = np.stack([across, np.cross(headings, across), headings])
    distances, chosen = np.zeros(len(origins)), np.full(len(origins), -1)
    for owners, faces in tree.descend(len(origins), pierces):
        depths = _depths(tree.corners[faces] - origins[owners, None], frames[:, owners])
        ahead = depths >= (-margin if touching else margin)
        if ahead.any():
            owners, faces, depths = owners[ahead], faces[ahead], depths[ahead]
            best = least_of_each(owners, depths)
            distances[owners[best]], chosen[owners[best]] = np.maximum(depths[best], 0), faces[best]
    return distances, chosen


def _depths(corners: Any, frames: Any) -> Any:
    """How far along its line each face is crossed, or minus infinity.

    Faces are seen down the ray. Those that share an edge get the same number for it, with opposite
    signs, so no ray slips between them.
    """
    i, j, k = corners.T
    x, y, z = (i * frame[:, 0] + j * frame[:, 1] + k * frame[:, 2] for frame in frames)
    weights = x[[1, 2, 0]] * y[[2, 0, 1]] - y[[1, 2, 0]] * x[[2, 0, 1]]
    area = weights.sum(axis=0)
    crossed = (weights >= 0).all(axis=0) | (weights <= 0).all(axis=0)
    crossed &= np.abs(area) > EDGE_ON * (x * x + y * y).sum(axis=0)
    return np.where(crossed, (weights * z).sum(axis=0) / np.where(crossed, area, 1), -np.inf)
