"""Clouds of points: finding them among the arguments, and making one of another size."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from warp_eval.binding.recipe import Access, Array, Inputs


def point_sets(
    values: Mapping[Access, Any], widths: tuple[int, ...]
) -> Iterator[dict[str, Access]]:
    """The roles `points`, alone and with `queries`, among float arrays with so many columns."""
    clouds = [
        access
        for access, value in values.items()
        if np.ndim(value) == 2
        and value.shape[1] in widths
        and value.dtype.name in ("float32", "float64")
        and len(value)
        and np.isfinite(value).all()
    ]
    yield from ({"points": points} for points in clouds)
    for queries, points in itertools.permutations(clouds, 2):
        first, second = values[queries], values[points]
        if first.shape[1] == second.shape[1] and first.dtype == second.dtype:
            yield {"queries": queries, "points": points}


def queries_of(inputs: Inputs) -> Array:
    """Within one set, the points themselves."""
    queries: Array = inputs["queries" if "queries" in inputs else "points"]
    return queries


def resampled(points: Array, size: int, seed: int) -> Array:
    """Points in the same region, so the density changes with the size."""
    return resampled_rows(points, size, seed)[0]


def resampled_rows(points: Array, size: int, seed: int) -> tuple[Array, Array]:
    """As `resampled`, with the row that each point came from."""
    random = np.random.default_rng(seed)
    if size <= len(points):
        source = np.sort(random.choice(len(points), size, replace=False))
        return points[source], source
    drawn = random.integers(len(points), size=size - len(points))
    spacing = np.ptp(points, axis=0) / len(points) ** (1 / points.shape[1])
    jittered = points[drawn] + random.uniform(-0.5, 0.5, (len(drawn), points.shape[1])) * spacing
    return np.vstack([points, jittered]).astype(points.dtype), np.r_[: len(points), drawn]


def regrown(points: Array, size: int, seed: int) -> tuple[Array, Array, Array]:
    """Points at the same density, the row that each came from, and the growth along each axis.

    Copies of the cloud are laid side by side, and the block is cut down to `size` points.
    """
    placed, source, growth = tiled(points, size, seed)
    return placed.astype(points.dtype), source, growth


def tiled(
    points: Array, size: int, seed: int, period: Array | None = None
) -> tuple[Array, Array, Array]:
    """As `regrown`, in float64. `period` is the step between copies along each axis."""
    low, extent = points.min(axis=0), np.ptp(points, axis=0).astype(float)
    wide = extent > 0
    dimensions = max(int(wide.sum()), 1)
    # The gap keeps the points on one face from landing on those of the opposite face.
    gap = extent / max(len(points) ** (1 / dimensions) - 1, 1) * _on_faces(points)
    step = extent + gap if period is None else period
    copies = math.ceil((size / len(points)) ** (1 / dimensions))
    grid = itertools.product(*(range(copies if axis else 1) for axis in wide))
    offsets = np.array(list(grid) if wide.any() else [0 * step] * copies) * step
    block = (points + offsets[:, None]).reshape(-1, points.shape[1])
    depth = ((block - low) / np.where(step > 0, step, 1)).max(axis=1)
    shuffled = np.random.default_rng(seed).permutation(len(block))
    kept = np.sort(shuffled[np.argsort(depth[shuffled], kind="stable")[:size]])
    growth = np.where(wide, (size / len(points)) ** (1 / dimensions), 1.0)
    return block[kept], kept % len(points), growth


def _on_faces(points: Array) -> Array:
    """Per axis, 1 for a lattice, whose outer layers are full, and near 0 for a random cloud."""
    layer = len(points) ** (1 - 1 / points.shape[1])
    outermost = np.isclose(points, points.max(axis=0), rtol=0, atol=1e-6 * np.ptp(points))
    share: Array = np.minimum(1, outermost.sum(axis=0) / layer)
    return share
