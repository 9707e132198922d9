"""Small seams in many styles. `python -m recipes.gallery FOLDER SET` binds a set and prints JSON.

Each seam is a module of its own, whose `calls(seed)` gives its arguments.
"""

import json
import sys
from pathlib import Path

from capture.project import RECIPES, Project

HEADER = """\
import collections, dataclasses, types
import numpy as np
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist
{imports}
CUTOFF, METRIC = 0.25, "euclidean"
Hits = collections.namedtuple("Hits", "offsets columns")


class World:
    def __init__(self, points):
        self._at, self.speed, self.kinds = points, points[::-1] * 2, np.zeros(len(points), int)
        self.decoy, self.size, self.wraps = 0.125, 0.125, False

    @property
    def at(self):
        return self._at


def gaps(a, b):
    return np.linalg.norm(np.asarray(a)[:, None] - np.asarray(b), axis=-1)


def seam({parameters}):
    {body}


def calls(seed):
    random = np.random.default_rng(seed)
    p, q = random.uniform(size=(90, 3)), random.uniform(size=(40, 3))
    b = np.hstack([p[:, :2], p[:, :2] + random.uniform(0.1, 0.3, (90, 2))])
    return [{arguments}]
"""
MAIN = """\
import importlib
for name in {names}:
    module = importlib.import_module(name)
    for seed in range(2):
        module.seam(*module.calls(seed))
"""


def near(result, parameters="p, r", arguments="p, 0.25"):
    return parameters, arguments, f"d = gaps(p, p); return {result}"


IOU = (
    "w = (np.minimum(b[:, None, 2:], b[:, 2:]) - np.maximum(b[:, None, :2], b[:, :2])).clip(0);"
    "i, a = w.prod(2), (b[:, 2:] - b[:, :2]).prod(1); iou = i / (a[:, None] + a - i); "
)
WRAPPED = "v = p - p[:, None]; v -= side * np.rint(v / side); d = np.linalg.norm(v, axis=2); "

BINDING = {
    "pair_array": near("np.argwhere(np.triu(d < r, 1))"),
    "index_arrays": near("np.nonzero(d <= r)", "r, verbose, p", "0.25, False, p"),
    "pair_list": near("[tuple(x) for x in np.argwhere(np.tril(d < r, -1)).tolist()]"),
    "pair_set": near(
        "{tuple(x) for x in np.argwhere(d < r).tolist()}", arguments="p.tolist(), 0.25"
    ),
    "counts": near("((d < r).sum(axis=1) - 1).astype(np.int32)"),
    "lists": near("[np.flatnonzero(row <= r).tolist() for row in d]"),
    "mask_of_literal": near("(d < 0.3) & (d > 0)", "p", "p"),
    "named_parts": near(
        "{'who': [np.flatnonzero(row < r) for row in d], 'far': [row[row < r] for row in d]}"
    ),
    "compressed": near("Hits(np.r_[0, (d < r).sum(1).cumsum()], np.nonzero(d < r)[1])"),
    "padded": near(
        "np.array([[*np.flatnonzero(row < r), *[-1] * ((d < r).sum(1).max() - (row < r).sum())]"
        " for row in d])"
    ),
    "radii": near("np.argwhere(np.triu(d < r[:, None] + r, 1))", arguments="p, p[::-1, 0] / 4"),
    "unread_data": near("np.argwhere(d < r)", "p, r, kinds", "p, 0.25, np.arange(90)"),
    "constant": ("p", "p.astype('float32')", "return (cdist(p, p, METRIC) < CUTOFF).sum(axis=1)"),
    "two_sets": ("r, p, q", "0.2, p, q.tolist()", "return (gaps(q, p) < r).any(axis=1)"),
    "attributes": (
        "world",
        "World(p)",
        "at = world.at % 0.5 if world.wraps else world.at;"
        "return np.argwhere(np.triu(gaps(at, at) < 2 * world.size, 1))",
    ),
    "packed": (
        "*args",
        "types.SimpleNamespace(world=World(p)), 0.25, 'quiet'",
        "return np.argwhere(gaps(args[0].world.at, args[0].world.at) < args[1])",
    ),
    "periodic": (
        "p, side, r",
        "p * 3, 3.0, 0.7",
        WRAPPED + "i, j = np.nonzero(np.triu(d < r, 1)); return i, j, v[i, j]",
    ),
    "tree_order": ("p, r", "p, 0.25", "return cKDTree(p).query_pairs(r, output_type='ndarray')"),
    "sorted_by_chance": near("np.argwhere(d < r)[:: 1 if len(p) == 90 else -1]"),
    "nearest": ("k, p, q", "5, p, q", "return cKDTree(p).query(q, k)"),
    "nearest_one": ("p, q", "p, q", "return p[gaps(q, p).argmin(axis=1)]"),
    "nearest_others": near("np.argsort(d, axis=1)[:, 1:7]", "p", "p"),
    "boxes": (
        "high, low",
        "b[:, 2:], b[:, :2]",
        "hit = ((low[:, None] <= high) & (low <= high[:, None])).all(2);"
        "return np.argwhere(np.triu(hit, 1))",
    ),
    "box_ratios": ("b, t", "b, 0.2", IOU + "return np.argwhere(iou > t), iou[iou > t]"),
}

LOOK_ALIKES = {
    "another_metric": ("p, r", "p, 0.25", "return np.argwhere(cdist(p, p, 'cityblock') < r)"),
    "another_metric_that_agrees": (
        "p, r",
        "np.round(p * 4) + p / 100, 0.25",
        "return np.argwhere(cdist(p, p, 'chebyshev') < r)",
    ),
    "a_filter": near(
        "np.argwhere((d < r) & (kinds == 0))", "p, r, kinds", "p, 0.25, np.arange(90) % 9 // 8"
    ),
    "a_filter_that_agrees": near(
        "np.argwhere((d < r) & (kinds[0] == kinds[-1]))", "p, r, kinds", "p, 0.25, np.zeros(90)"
    ),
    "a_filter_in_an_attribute": (
        "world",
        "World(p)",
        "return np.argwhere((gaps(world.at, world.at) < world.size) & (world.kinds.max() < 1))",
    ),
    "nearest_first": near("[[j for j in np.argsort(row).tolist() if row[j] < r] for row in d]"),
    "nearest_by_another_metric": ("p, q", "p, q", "return cKDTree(p).query(q, 4, p=3)[1]"),
    "another_ratio": (
        "b, t",
        "b, 0.2",
        IOU + "return np.argwhere(i / np.maximum(a[:, None], a) > t)",
    ),
}

TENSORS = {
    "edge_index": (
        "p, r",
        "torch.tensor(p).float(), 0.25",
        "return (torch.cdist(p, p) < r).nonzero().t()",
    ),
    "top_k": (
        "q, p, k",
        "torch.tensor(q), torch.tensor(p), 4",
        "far, index = torch.cdist(q, p).topk(k, largest=False); return index, far",
    ),
    "suppression": (
        "b, scores, t",
        "torch.tensor(b), torch.tensor(p[:, 2]), 0.2",
        "b = b.numpy(); " + IOU + "kept = [];"
        "[kept.append(n) for n in scores.argsort(descending=True).tolist()"
        " if not (iou[n, kept] > t).any()]; return torch.tensor(kept)",
    ),
    "jax_counts": (
        "p, r",
        "jax.numpy.asarray(p), 0.25",
        "return (jax.numpy.linalg.norm(p[:, None] - p, axis=2) < r).sum(axis=1)",
    ),
}
SETS = {"binding": BINDING, "look-alikes": LOOK_ALIKES, "tensors": TENSORS}


def bound(folder, seams, imports=""):
    """By name, the reply of every recipe's search. The modules are in `folder / "root"`."""
    files = {
        f"{name}.py": HEADER.format(
            imports="import jax, torch" if name in TENSORS else imports,
            parameters=parameters,
            arguments=arguments,
            body=body,
        )
        for name, (parameters, arguments, body) in seams.items()
    }
    files["main.py"] = MAIN.format(names=list(seams))
    project = Project(folder, files, *(f"{name}.py::seam" for name in seams))
    for name, site in zip(seams, project.sites):
        site.update(id=name, store=str(folder / "captures" / name))
    recipes = [file.parent for file in sorted(RECIPES.glob("*/recipe.json"))]
    return dict(zip(seams, project.bind_each(recipes)))


if __name__ == "__main__":
    print(json.dumps(bound(Path(sys.argv[1]), SETS[sys.argv[2]])))
