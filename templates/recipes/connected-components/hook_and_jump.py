"""Connected components in NumPy: roots hook on to smaller roots, then pointers jump to the top."""

from typing import Any, Optional

import numpy as np
from graph_input import grouped
from host_labels import renumbered
from member_lists import member_lists


def components(listed: Optional[str] = None, **given: Any) -> Optional[dict[str, Any]]:
    """None for malformed input."""
    found = _labels(**given)
    return member_lists(found, listed, **given) if listed and found else found


def _labels(numbering: str, first: int, background: int, **given: Any) -> Optional[dict[str, Any]]:
    found = grouped(_groups, **given)
    return None if found is None else renumbered(*found, numbering, first, background)


def _groups(sources: Any, targets: Any, nodes: int) -> tuple[Any, int]:
    parents = np.arange(nodes, dtype=np.int32)
    while len(sources):
        sources, targets = parents[sources], parents[targets]
        apart = sources != targets
        sources, targets = sources[apart], targets[apart]
        np.minimum.at(parents, np.maximum(sources, targets), np.minimum(sources, targets))
        while not np.array_equal(above := parents[parents], parents):
            parents = above
    is_root = parents == np.arange(nodes)
    return (np.cumsum(is_root) - 1)[parents], int(is_root.sum())
