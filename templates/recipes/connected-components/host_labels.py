"""Gives components the numbers that the caller expects, in NumPy."""

from typing import Any

import numpy as np


def renumbered(
    groups: Any, members: Any, count: int, numbering: str, first: int, background: int
) -> dict[str, Any]:
    """From the group of each member, in 0..count-1. `members` masks the nodes that have one."""
    nodes = np.flatnonzero(members)
    if numbering == "greatest member":
        names = np.zeros(count, dtype=np.int64)
        np.maximum.at(names, groups, nodes)
    else:
        names = np.full(count, members.size, dtype=np.int64)
        np.minimum.at(names, groups, nodes)
    if numbering == "consecutive":
        names[names.argsort(kind="stable")] = np.arange(count)
    labels = np.full(members.shape, background, dtype=np.int64)
    labels[members] = (names + first)[groups]
    return {"labels": labels, "count": count}
