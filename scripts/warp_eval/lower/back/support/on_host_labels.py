"""Labelling on the host, by the SciPy that the source calls."""

from typing import Any

import numpy as np

from warp_eval.lower.back.support.guards import imported


def label_graph(labels: Any, ends: Any) -> int:
    entries = (np.ones(ends.shape[1], bool), tuple(ends))
    matrix = imported("scipy.sparse").coo_matrix(entries, shape=labels.shape * 2)
    count, labels[:] = imported("scipy.sparse.csgraph").connected_components(matrix, False)
    return int(count)


def label_image(labels: Any, mask: Any, structure: Any) -> int:
    return int(imported("scipy.ndimage").label(mask, structure, labels))
