"""Lists the members of each component. Such lists live on the host, whatever made the labels."""

import functools
from typing import Any, Callable, Optional

import numpy as np
from arrays import on_host
from graph_input import graph_of

Labelling = Callable[..., Optional[dict[str, Any]]]


def listing_members(label: Labelling) -> Labelling:
    """Where `listed` names the nodes to list, gives each one's group and itself, in order."""

    @functools.wraps(label)
    def labels_or_lists(listed: Optional[str] = None, **given: Any) -> Optional[dict[str, Any]]:
        found = label(**given)
        graph = listed and graph_of(**given)
        if found is None or not graph:
            return found
        labels = on_host(found["labels"])
        kept = np.bincount(labels) > (1 if listed == "not alone" else 0)
        if listed == "with an edge":
            kept = np.bincount(labels[on_host(graph[0])], minlength=len(kept)) > 0
        nodes = np.argsort(labels, kind="stable")
        nodes = nodes[kept[labels[nodes]]]
        return {"row": (np.cumsum(kept) - 1)[labels[nodes]], "column": nodes}

    return labels_or_lists
