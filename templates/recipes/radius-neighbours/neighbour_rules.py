"""What counts as a neighbour, and the envelope that every route shares."""

from dataclasses import dataclass
from typing import Any, Optional

import numpy as np
from arrays import Array, bounds, cast_to, library_of, on_host
from pair_blocks import on_kept_side

MAX_IMAGES = 4096
MAX_WRAPS = 2**30


@dataclass
class Search:
    """One call. A pair's vector is `points[column] - queries[row] + shift @ cell`."""

    queries: Any
    points: Any
    radii: Any
    """One per point, or None."""
    limit: Any
    """With one radius: what the distance, or its square, is compared with."""
    reach: float
    """No neighbour is further away, whatever the rounding."""
    low: Array
    high: Array
    cell: Array
    """Its row is zero for an axis that is open."""
    inverse: Array
    images: Array
    """How many cells away a neighbour can be, along each axis."""
    options: dict[str, Any]


def search_for(
    points: Any,
    radius: Any,
    queries: Any = None,
    cell: Any = None,
    periodic: Any = None,
    **options: Any,
) -> Optional[Search]:
    """None for a call outside the envelope."""
    precision, dimensions = options["precision"], points.shape[1]
    points = cast_to(points, precision)
    queries = points if queries is None else cast_to(queries, precision)
    if dimensions not in (2, 3) or queries.shape[1] != dimensions:
        return None
    radii, limit, rule = None, 0.0, options["reach"]
    if rule in ("radius", "diameter", "root"):
        reach = abs(radius) ** 0.5 if rule == "root" else radius * (1 + (rule == "diameter"))
        limit = (radius if rule == "root" else reach * reach) if options["squared"] else reach
        least = radius
    else:
        radii = cast_to(radius, precision)
        least, reach = float(radii.min()), float(radii.max()) * (1 + (rule == "sum"))
        if len(radii) != len(queries if rule == "query" else points):
            return None
    ends = np.vstack(bounds(points) if queries is points else (*bounds(points), *bounds(queries)))
    low, high = ends.min(axis=0), ends.max(axis=0)
    vectors = _periodic_vectors(cell, periodic, dimensions)
    if vectors is None or not (least >= 0 and 1e-15 < reach < 1e15 and np.isfinite(ends).all()):
        return None
    inverse = np.linalg.pinv(vectors) * vectors.any(axis=1)
    per_length = np.linalg.norm(inverse, axis=0)
    if options["images"] == "nearest" and 2 * reach * per_length.max() >= 1:
        return None
    # Wrapping subtracts large numbers, so its rounding grows with the coordinates.
    furthest = float(np.abs(ends).max()) if vectors.any() else 0.0
    reach = reach * (1 + 1e-5) + 8 * float(np.finfo(precision).eps) * furthest
    images = np.ceil(reach * per_length)
    if np.prod(2 * images + 1) > MAX_IMAGES or 8 * furthest * per_length.max() > MAX_WRAPS:
        return None
    limit, images = np.dtype(precision).type(limit), images.astype(np.int64)
    return Search(
        queries, points, radii, limit, reach, low, high, vectors, inverse, images, options
    )


def _periodic_vectors(cell: Any, periodic: Any, dimensions: int) -> Optional[Array]:
    """From a matrix of rows, the lengths of a box or one length. None if they span too little."""
    if cell is None:
        return np.zeros((dimensions, dimensions))
    vectors = on_host(cell).astype(np.float64)
    flags = np.ones(dimensions, bool) if periodic is None else on_host(periodic).astype(bool)
    if flags.shape != (dimensions,) or vectors.shape != (dimensions,) * vectors.ndim:
        return None
    vectors = (vectors if vectors.ndim == 2 else np.eye(dimensions) * vectors) * flags[:, None]
    spans = np.isfinite(vectors).all() and np.linalg.matrix_rank(vectors) == flags.sum()
    return vectors if spans else None


def exact_pairs(search: Search, row: Any, column: Any, shift: Any = None) -> dict[str, Any]:
    """The candidates that are neighbours, tested in the caller's precision."""
    options, keep = search.options, search.options["keep"]
    if keep in ("later", "earlier", "others"):
        side = column - row
        for axis in range(0 if shift is None else shift.shape[1]):
            side = np.where(side == 0, shift[:, axis], side)
        kept = on_kept_side(keep, side)
        row, column, shift = row[kept], column[kept], None if shift is None else shift[kept]
    vector = search.points[column] - search.queries[row]
    if shift is not None:
        steps, cell = shift.astype(vector.dtype), search.cell.astype(vector.dtype)
        vector += sum(steps[:, axis, None] * cell[axis] for axis in range(len(cell)))
    square: Any = sum(vector[:, axis] * vector[:, axis] for axis in range(vector.shape[1]))
    gap, limit = square if options["squared"] else _root(square), _limits(search, row, column)
    near = gap <= limit if options["closed"] else gap < limit
    if keep == "apart":
        near &= square > 0
    found = {"row": row[near], "column": column[near]}
    for part in {"distance", "square"}.intersection(options["parts"]):
        found[part] = _root(square[near]) if part == "distance" else square[near]
    if "vector" in options["parts"]:
        found["vector"] = options["direction"] * vector[near]
    if "shift" in options["parts"]:
        found["shift"] = options["direction"] * shift[near]
    return found


def _root(square: Any) -> Any:
    return library_of(square).sqrt(square)


def _limits(search: Search, row: Any, column: Any) -> Any:
    radii, rule = search.radii, search.options["reach"]
    if radii is None:
        return float(search.limit)
    reach = radii[column if rule == "point" else row]
    if rule == "sum":
        reach = reach + radii[column]
    elif rule == "larger":
        reach = reach.clip(radii[column], None)
    return reach * reach if search.options["squared"] else reach
