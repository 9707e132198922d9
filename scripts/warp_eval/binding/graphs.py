"""What the recipes for lists of edges have in common: roles, made-up graphs and larger graphs."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from warp_eval.binding.recipe import Access, Array, Inputs, NotResizable

Ends = tuple[Array, Array]


def index_arrays(values: Mapping[Access, Any], rank: int) -> list[Access]:
    return [
        access
        for access, value in values.items()
        if np.ndim(value) == rank and value.dtype.kind in "iu" and value.size and value.min() >= 0
    ]


def edge_roles(values: Mapping[Access, Any]) -> Iterator[dict[str, Access]]:
    for edges in index_arrays(values, 2):
        if 2 in values[edges].shape:
            yield {"edges": edges}
    for sources, targets in itertools.permutations(index_arrays(values, 1), 2):
        if len(values[sources]) == len(values[targets]):
            yield {"sources": sources, "targets": targets}


def count_roles(
    values: Mapping[Access, Any], taken: Mapping[str, Access], least: int
) -> Iterator[dict[str, Access]]:
    """The number of nodes may be a number, or nothing, or the length of an array."""
    free = {access: value for access, value in values.items() if access not in taken.values()}
    yield from (
        {"nodes": at} for at, value in free.items() if type(value) is int and value >= least
    )
    yield {}
    yield from (
        {"per_node": at} for at, value in free.items() if np.ndim(value) and len(value) >= least
    )


def stated_count(inputs: Inputs) -> int | None:
    count: int | None = len(inputs["per_node"]) if "per_node" in inputs else inputs.get("nodes")
    return count


def edge_count(inputs: Inputs) -> int:
    return int(inputs["edges"].size // 2 if "edges" in inputs else len(inputs["targets"]))


def ways_to_read(inputs: Inputs) -> list[str]:
    """Where the two ends of an edge are: the values of the option `ends`."""
    if "edges" not in inputs:
        return ["apart"]
    return [way for way, size in zip(("rows", "columns"), inputs["edges"].shape) if size == 2]


def ends_of(inputs: Inputs, ends: str) -> Ends:
    """Without sources, each edge is its own source."""
    if "edges" in inputs:
        both = inputs["edges"].T if ends.startswith("columns") else inputs["edges"]
        sources, targets = both[::-1] if ends.endswith("reversed") else both
    else:
        targets = inputs["targets"]
        sources = inputs.get("sources", np.arange(len(targets)))
    return sources.astype(np.int64), targets.astype(np.int64)


def with_edges(inputs: Inputs, ends: str, sources: Array, targets: Array, count: int) -> Inputs:
    """The inputs with another graph. An array that only counts the nodes gets other contents."""
    both = np.stack([targets, sources] if ends.endswith("reversed") else [sources, targets])
    made = {"edges": both.T.copy() if ends.startswith("columns") else both}
    made |= {"sources": sources, "targets": targets}
    changed = {role: made[role].astype(inputs[role].dtype) for role in made if role in inputs}
    if any(not np.array_equal(changed[role], made[role]) for role in changed):
        raise NotResizable("the dtype of the edges cannot index that many nodes")
    if "per_node" in inputs:
        held = inputs["per_node"]
        noise = np.random.default_rng(0).integers(-1, 3, (count, *held.shape[1:]))
        changed["per_node"] = noise.astype(held.dtype)
    return {**inputs, **changed, **({"nodes": count} if "nodes" in inputs else {})}


def awkward_graphs(nodes: int, random: np.random.Generator) -> dict[str, Ends]:
    """Edges among that many nodes, by the name of the case."""
    every, some = np.arange(nodes), random.integers(nodes, size=(2, nodes))
    shuffled = random.permutation(nodes)
    return {
        "no edges": (every[:0], every[:0]),
        "one edge": (every[:1], every[-1:]),
        "only self-loops": (every, every),
        "repeated edges": (np.tile(some[0, :9], 5), np.tile(some[1, :9], 5)),
        "both directions": (some.ravel(), some[::-1].ravel()),
        "a hub": (np.tile(every, 4), np.full(4 * nodes, nodes - 1)),
        "a long chain": (every[:0:-1], every[-2::-1]),
        "a shuffled chain": (shuffled[1:], shuffled[:-1]),
    }


def regrown(ends: Ends, counts: tuple[int, int], size: int) -> tuple[Ends, Array, list[int]]:
    """`size` edges, the edge that each copies, and the numbers of sources and of targets.

    Copies of the graph are laid side by side, and the last is cut down to its first nodes.
    """
    copies = np.arange(math.ceil(size / len(ends[0])))[:, None]
    tiled = [(end + copies * count).ravel() for end, count in zip(ends, counts)]
    depth = np.maximum(*((end + 1) / count for end, count in zip(tiled, counts)))
    kept = np.sort(np.argsort(depth, kind="stable")[:size])
    grown = [math.ceil(depth[kept].max() * count - 1e-6) for count in counts]
    return (tiled[0][kept], tiled[1][kept]), kept % len(ends[0]), grown
