"""The exact reference: a test of every pair and every periodic image that could be in reach."""

from __future__ import annotations

import itertools
from typing import Any

import numpy as np

from warp_eval.binding.pairs import blocks
from warp_eval.binding.recipe import Array, Found, Inputs, Options

DOUBTFUL_SHARE = 1e-3


def cell_of(inputs: Inputs) -> Array:
    """The cell's vectors as rows, with zeros for the axes that are open."""
    dimensions = inputs["points"].shape[1]
    cell = np.asarray(inputs.get("cell", 0.0), dtype=float)
    flags = np.asarray(inputs.get("periodic", [True] * dimensions), dtype=bool)
    vectors: Array = (cell if cell.ndim == 2 else np.eye(dimensions) * cell) * flags[:, None]
    return vectors


def furthest_reach(inputs: Inputs, options: Options) -> float:
    radius = float(np.max(inputs["radius"], initial=0.0))
    doubled = options["reach"] in ("diameter", "sum")
    return float(radius**0.5 if options["reach"] == "root" else radius * (1 + doubled))


def cells_in_reach(inputs: Inputs, options: Options) -> Array:
    """The reach along each axis, in widths of the cell."""
    cell = cell_of(inputs)
    if not cell.any():
        return np.zeros(len(cell))
    per_length: Array = np.linalg.norm(np.linalg.pinv(cell), axis=0) * cell.any(axis=1)
    return furthest_reach(inputs, options) * per_length


def image_counts(inputs: Inputs, options: Options) -> Array:
    """How far from the image that rounding picks another one may be in reach."""
    counts: Array = np.floor(cells_in_reach(inputs, options) + 0.501)
    return counts


def reference(inputs: Inputs, options: Options, rows: Array) -> tuple[Found, Array]:
    """The pairs of these rows with all their parts, and the rows that rounding could change."""
    points = inputs["points"].astype(options["precision"])
    queries = inputs.get("queries", points).astype(options["precision"])
    cell, reach = cell_of(inputs), furthest_reach(inputs, options)
    counts = image_counts(inputs, options).astype(int)
    tables = []
    by_axis = points.T.astype(float, order="C")[:, None]
    for block in blocks(rows, len(points)):
        # By axis, row and column, since NumPy is slow along a last axis of three.
        direct, nearest = by_axis - queries.T[:, block, None], None
        if cell.any():
            nearest = -np.rint(np.tensordot(np.linalg.pinv(cell).T, direct, 1))
            direct += np.tensordot(cell.T, nearest, 1)
        for step in itertools.product(*(range(-count, count + 1) for count in counts)):
            gaps = direct + (step @ cell)[:, None, None] if any(step) else direct
            at, column = np.nonzero(np.einsum("kij,kij->ij", gaps, gaps) <= (1.5 * reach) ** 2)
            shift = (
                np.zeros((len(at), len(cell)))
                if nearest is None
                else nearest[:, at, column].T + step
            )
            tables.append((block[at], column, shift.astype(np.int64)))
    row, column, shift = map(np.concatenate, zip(*tables))
    steps, vectors = shift.astype(points.dtype), cell.astype(points.dtype)
    vector = points[column] - queries[row]
    vector += sum(steps[:, axis, None] * vectors[axis] for axis in range(len(cell)))
    square: Any = sum(vector[:, axis] ** 2 for axis in range(len(cell)))
    distance, (bound, bound_squared) = np.sqrt(square), _bounds(inputs, options, row, column)
    gap, limit = (square, bound_squared) if options["squared"] else (distance, bound)
    near = (gap <= limit if options["closed"] else gap < limit) & _kept(
        row, column, shift, square, options
    )
    if options["images"] == "nearest":
        by_length = np.argsort(square, kind="stable")
        _, first = np.unique((row * len(points) + column)[by_length], return_index=True)
        near &= np.isin(np.arange(len(row)), by_length[first])
    found = {"row": row, "column": column, "shift": options["direction"] * shift}
    found |= {"vector": options["direction"] * vector, "distance": distance, "square": square}
    doubtful = (distance != bound) & (np.abs(distance - bound) < _rounding(inputs, options))
    return {name: part[near] for name, part in found.items()}, row[doubtful]


def _bounds(inputs: Inputs, options: Options, row: Array, column: Array) -> tuple[Any, Any]:
    """What a pair's distance is compared with, and what its square is."""
    rule, real = options["reach"], np.dtype(options["precision"]).type
    if not np.ndim(inputs["radius"]):
        reach = furthest_reach(inputs, options)
        return real(reach), real(inputs["radius"] if rule == "root" else reach * reach)
    radii = inputs["radius"].astype(real)
    if rule in ("query", "point"):
        bound = radii[row if rule == "query" else column]
    else:
        bound = (np.add if rule == "sum" else np.maximum)(radii[row], radii[column])
    return bound, bound * bound


def _kept(row: Array, column: Array, shift: Array, square: Array, options: Options) -> Any:
    """A point's own images come later than it if their first shift that is not zero is positive."""
    steps = np.column_stack([column - row, shift])
    side = steps[np.arange(len(steps)), (steps != 0).argmax(axis=1)]
    rules = {"later": side > 0, "earlier": side < 0, "others": side != 0, "apart": square > 0}
    return rules.get(options["keep"], True)


def _rounding(inputs: Inputs, options: Options) -> float:
    """How far off a float32 distance may be that comes from a product of matrices."""
    if options["rounding"] == "exact":
        return 0.0
    reach, size = furthest_reach(inputs, options), np.abs(inputs["points"]).max(initial=0.0)
    error = 8 * float(np.finfo(np.float32).eps) * (float(size) + reach) ** 2 / reach
    return min(error, DOUBTFUL_SHARE * reach)
