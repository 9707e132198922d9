"""The nearest points in PyTorch, a few queries at a time, on the tensors' device."""

from typing import Any, Optional

import torch
from nearest_blocks import nearest_in_blocks
from nearest_rules import nearest_for, nearest_parts


def nearest(**call: Any) -> Optional[dict[str, Any]]:
    search = nearest_for(**call)
    if search is None:
        return None
    rows = torch.arange(len(search.queries), device=search.points.device)
    return nearest_parts(search, nearest_in_blocks(search, rows))
