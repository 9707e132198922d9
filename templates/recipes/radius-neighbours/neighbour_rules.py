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
    """What the distance, or its square, is compared with, if all points have one radius."""
    reach: float
    low: Array
    high: Array
    periodic: bool
    """Otherwise the next three are None."""
    cell: Any
    """Its row is zero for an axis that is open."""
    inverse: Any
    images: Any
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
    if dimensions not in (2, 3) or (queries is not points and queries.shape[1] != dimensions):
        return None
    radii, limit, rule = None, 0.0, options["reach"]
    if rule in ("radius", "diameter", "root"):
        reach = (
            abs(radius) ** 0.5 if rule == "root" else 2 * radius if rule == "diameter" else radius
        )
        limit = (radius if rule == "root" else reach * reach) if options["squared"] else reach
        least = radius
    else:
        radii = cast_to(radius, precision)
        least = float(radii.min())
        reach = 2 * float(radii.max()) if rule == "sum" else float(radii.max())
        if len(radii) != len(queries if rule == "query" else points):
            return None
    low, high = bounds(points)
    if queries is not points:
        ends = np.vstack([low, high, *bounds(queries)])
        low, high = ends.min(axis=0), ends.max(axis=0)
    if not (least >= 0 and 1e-15 < reach < 1e15 and np.isfinite([low, high]).all()):
        return None
    vectors = inverse = images = None
    if cell is None:
        reach = reach * (1 + 1e-5)  # So that no rounding puts a neighbour out of reach.
    else:
        vectors = _periodic_vectors(cell, periodic, dimensions)
        if vectors is None:
            return None
        inverse = np.linalg.pinv(vectors) * vectors.any(axis=1)
        per_length = np.linalg.norm(inverse, axis=0)
        if options["images"] == "nearest" and 2 * reach * per_length.max() >= 1:
            return None
        # Wrapping subtracts large numbers, so its rounding grows with the coordinates.
        furthest = float(np.abs([low, high]).max()) if vectors.any() else 0.0
        reach = reach * (1 + 1e-5) + 8 * float(np.finfo(precision).eps) * furthest
        images = np.ceil(reach * per_length)
        if np.prod(2 * images + 1) > MAX_IMAGES or 8 * furthest * per_length.max() > MAX_WRAPS:
            return None
        images = images.astype(np.int64)
    limit, has_cell = getattr(np, precision)(limit), cell is not None
    return Search(
        queries, points, radii, limit, reach, low, high, has_cell, vectors, inverse, images, options
    )


def _periodic_vectors(cell: Any, periodic: Any, dimensions: int) -> Optional[Array]:
    """From a matrix of rows, the lengths of a box or one length. None if they span too little."""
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
        if shift is not None:
            for axis in range(shift.shape[1]):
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
    if "square" in options["parts"]:
        found["square"] = square[near]
    if "distance" in options["parts"]:
        found["distance"] = _root(square[near])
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
