"""Connected components in PyTorch, on the input's device, by hooking roots and jumping pointers."""

from typing import Any, Optional

import torch
from graph_input import grouped
from member_lists import member_lists


def components(listed: Optional[str] = None, **given: Any) -> Optional[dict[str, Any]]:
    """None for malformed input."""
    found = _labels(**given)
    return member_lists(found, listed, **given) if listed and found else found


def _labels(numbering: str, first: int, background: int, **given: Any) -> Optional[dict[str, Any]]:
    found = grouped(_torch_groups, **given)
    if found is None:
        return None
    groups, members, count = found
    if numbering != "consecutive":
        nodes = members.flatten().nonzero()[:, 0]
        extreme = "amin" if numbering == "least member" else "amax"
        names = nodes.new_zeros(count).scatter_reduce_(
            0, groups, nodes, extreme, include_self=False
        )
        groups = names[groups]
    labels = groups.new_full(members.shape, background)
    labels[members] = groups + first
    return {"labels": labels, "count": count}


def _torch_groups(sources: Any, targets: Any, nodes: int) -> tuple[Any, int]:
    sources, targets = sources.long(), targets.long()
    parents = torch.arange(nodes, device=sources.device)
    while len(sources):
        low, high = torch.minimum(sources, targets), torch.maximum(sources, targets)
        parents.scatter_reduce_(0, high, low, "amin")
        while not torch.equal(above := parents[parents], parents):
            parents = above
        low, high = parents[low], parents[high]
        apart = (low != high).nonzero()[:, 0]
        sources, targets = low[apart], high[apart]
    is_root = parents == torch.arange(nodes, device=parents.device)
    return (is_root.cumsum(0) - 1)[parents], int(is_root.sum())
