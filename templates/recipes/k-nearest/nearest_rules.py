"""What a search for the nearest points is asked, and how its answer is put together."""

from dataclasses import dataclass
from typing import Any, Optional

import numpy as np
from arrays import bounds, cast_to, dtype_name, library_of, on_host

SAMPLED_POINTS = 256
TIE = 1e-14
"""Squares of distances this close to each other are equal but for rounding."""


@dataclass
class Nearest:
    """One call. With `others`, a point is not its own neighbour.

    With `leaves_ties`, a call that has one is the present code's to decide. `count` is then one
    more than `wanted`, if there is another point, to see a tie for the last place.
    """

    queries: Any
    points: Any
    count: int
    others: bool
    flat: bool
    parts: tuple[str, ...]
    wanted: int
    leaves_ties: bool


def nearest_for(points: Any, queries: Any = None, k: Any = 1, **options: Any) -> Optional[Nearest]:
    """None for a call outside the envelope."""
    points = cast_to(points, dtype_name(points))
    queries = points if queries is None else cast_to(queries, dtype_name(points))
    if points.shape[1] not in (2, 3) or (
        queries is not points and queries.shape[1] != points.shape[1]
    ):
        return None
    count, others = k + options["extra"] if options["extra"] else k, options["others"]
    if not isinstance(k, int) or not 1 <= count <= len(points) - others:
        return None
    # Libraries drop the axis of the neighbours when there is one, and only then.
    shape, keeps_axis = options["shape"], options["keeps_axis"]
    if not keeps_axis and ((shape == "rows" and count == 1) or (shape == "single" and count != 1)):
        return None
    ends = bounds(points) if queries is points else (*bounds(points), *bounds(queries))
    if not np.abs(ends).max() < 1e15:
        return None
    parts, flat = options["parts"], shape != "rows"
    leaves_ties = options.get("leaves_ties", False) and bool(
        {"index", "column", "point"} & {*parts}
    )
    searched = min(count + 1, len(points) - others) if leaves_ties else count
    return Nearest(queries, points, searched, others, flat, parts, count, leaves_ties)


def usual_reach(search: Nearest) -> float:
    """About how far the last neighbour of a point is, judged from a sample."""
    sample = on_host(search.points[:: -(-len(search.points) // SAMPLED_POINTS)]).astype(np.float64)
    gaps = np.linalg.norm(sample[:, None] - sample, axis=2)
    spacing = float(np.median(np.where(gaps > 0, gaps, gaps.max()).min(axis=1)))
    share = (search.count + 1) * len(sample) / len(search.points)
    return float(spacing * share ** (1 / sample.shape[1])) or 1.0


def nearest_parts(search: Nearest, index: Any) -> Optional[dict[str, Any]]:
    """The wanted parts, from each query's neighbours, with distances computed in float64."""
    library, found = library_of(index), {}
    if search.leaves_ties or "distance" in search.parts or "square" in search.parts:
        gaps = cast_to(search.points[index], "float64") - search.queries[:, None]
        square = (gaps * gaps).sum(2)
        if (
            search.leaves_ties
            and (abs(square[:, 1:] - square[:, :-1]) <= TIE * square[:, 1:]).any()
        ):
            return None
        found["square"] = square[:, : search.wanted] + 0
        found["distance"] = library.sqrt(found["square"])
    index = found["index"] = found["column"] = index[:, : search.wanted] + 0
    if "row" in search.parts:
        found["row"] = library.ones_like(index).cumsum(0) - 1
    if "point" in search.parts:
        found["point"] = search.points[index]
    return flattened(search, found)


def flattened(search: Nearest, found: dict[str, Any]) -> dict[str, Any]:
    wanted = {name: part for name, part in found.items() if name in search.parts}
    if not search.flat:
        return wanted
    return {name: part.reshape((-1, *part.shape[2:])) for name, part in wanted.items()}
