"""Connected components with SciPy: `csgraph` for edges, and `ndimage.label` for grids."""

from typing import Any, Optional

import numpy as np
from graph_input import classes_of, graph_of
from host_labels import renumbered
from member_lists import member_lists
from scipy import ndimage, sparse


def components(listed: Optional[str] = None, **given: Any) -> Optional[dict[str, Any]]:
    """None for malformed input."""
    found = _labels(**given)
    return member_lists(found, listed, **given) if listed and found else found


def _labels(numbering: str, first: int, background: int, **given: Any) -> Optional[dict[str, Any]]:
    if "grid" in given:
        classes = classes_of(**given)
        if classes is None:
            return None
        labels, count = _label_grid(classes, given["axes"], given["steps"])
        labels = labels.reshape(given["grid"].shape)
        if (numbering, first, background) == ("consecutive", 1, 0) and classes.dtype == bool:
            return {"labels": labels, "count": count}
        members = labels > 0
        return renumbered(labels[members] - 1, members, count, numbering, first, background)
    graph = graph_of(**given)
    if graph is None:
        return None
    sources, targets, nodes = graph
    nonzero = sparse.coo_matrix((np.ones(len(sources)), (sources, targets)), shape=(nodes, nodes))
    count, groups = sparse.csgraph.connected_components(nonzero, directed=False)
    if numbering == "consecutive":
        return {"labels": groups + first, "count": count}
    return renumbered(groups, np.ones(nodes, dtype=bool), count, numbering, first, background)


def _label_grid(classes: Any, axes: int, steps: int) -> tuple[Any, int]:
    structure = ndimage.generate_binary_structure(axes, steps)
    labels, total = np.zeros(classes.shape, dtype=np.int32), 0
    shape = classes.shape[-axes:]
    for image, into in zip(classes.reshape(-1, *shape), labels.reshape(-1, *shape)):
        masks = (
            [image] if image.dtype == bool else (image == each for each in np.unique(image) if each)
        )
        for nonzero in masks:
            found, count = ndimage.label(nonzero, structure)
            np.add(found, total, out=into, where=nonzero)
            total += count
    return labels, total
