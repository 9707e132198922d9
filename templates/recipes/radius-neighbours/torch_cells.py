"""Neighbours within a radius, with a cell list in PyTorch that stays on the tensors' device."""

from typing import Any, Optional

from cells import pairs_in_adjoining_cells
from neighbour_rules import exact_pairs, search_for
from pair_blocks import in_index_order


def neighbours(**call: Any) -> Optional[dict[str, Any]]:
    search = search_for(**call)
    if search is None or search.periodic:
        return None
    candidates = pairs_in_adjoining_cells(search.queries, search.points, search.reach)
    blocks = [exact_pairs(search, row, column) for row, column in candidates]
    return in_index_order(blocks, len(search.points))
