"""Neighbours within a radius, by sorting the points into cells as wide as that radius."""

from collections.abc import Iterator
from typing import Any, Optional

from arrays import Array
from cells import pairs_in_adjoining_cells
from neighbour_rules import Search, search_for
from periodic_images import neighbours_among


def _candidates(queries: Array, points: Array, search: Search) -> Iterator[tuple[Array, Array]]:
    return pairs_in_adjoining_cells(queries, points, search.reach)


def neighbours(**call: Any) -> Optional[dict[str, Any]]:
    search = search_for(**call)
    return None if search is None else neighbours_among(_candidates, search)
