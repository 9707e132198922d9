"""Lists the members of each component. Such lists live on the host, whatever made the labels."""

from typing import Any, Optional

import numpy as np
from arrays import on_host
from graph_input import graph_of


def member_lists(found: dict[str, Any], listed: str, **given: Any) -> Optional[dict[str, Any]]:
    """The group of each node that is listed, and the node itself, in order."""
    labels = on_host(found["labels"])
    kept = np.bincount(labels) > (1 if listed == "not alone" else 0)
    if listed == "with an edge":
        graph = graph_of(**given)
        if graph is None:
            return None
        kept = np.bincount(labels[on_host(graph[0])], minlength=len(kept)) > 0
    nodes = np.argsort(labels, kind="stable")
    nodes = nodes[kept[labels[nodes]]]
    return {"row": (np.cumsum(kept) - 1)[labels[nodes]], "column": nodes}
