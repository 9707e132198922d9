"""Reads a list of edges, whether it is held in arrays or in tensors."""

from typing import Any, Optional

MAX_INDEX = 2**30
"""Nodes and edges are counted in 32 bits, with room to sort them."""


def ends_of(edges: Any, sources: Any, targets: Any, ends: str) -> Optional[tuple[Any, Any]]:
    """Sources and targets, from themselves or from two rows or columns. None for another shape."""
    if edges is None:
        return (sources, targets) if sources is None or len(sources) == len(targets) else None
    rows = edges.T if ends.startswith("columns") else edges
    if len(rows) != 2 or not len(rows[0]):
        return None
    return (rows[1], rows[0]) if ends.endswith("reversed") else (rows[0], rows[1])


def count_for(indices: Any, stated: Any) -> Optional[int]:
    """How many nodes there are: as stated, or as the indices need. None if one is out of range."""
    needed = int(indices.max()) + 1
    count = needed if stated is None else int(stated)
    fits = int(indices.min()) >= 0 and needed <= count <= MAX_INDEX and len(indices) <= MAX_INDEX
    return count if fits else None
