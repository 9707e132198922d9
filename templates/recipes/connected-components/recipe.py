"""Connected components of a graph or a grid: roles, exact reference and hard inputs."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from warp_eval.binding import graphs
from warp_eval.binding.recipe import (
    FEW,
    FULL_BUDGET,
    Access,
    Array,
    Case,
    Found,
    Inputs,
    Options,
    Outputs,
    Part,
    Score,
    Tolerance,
    UnreadableResult,
    awkward_cases,
    straining,
)
from warp_eval.values.fingerprint import fingerprint

NUMBERINGS = [
    ("consecutive", "by first member"),
    ("least member", "by first member"),
    ("greatest member", "by last member"),
    ("consecutive", "not kept"),
    ("least member", "not kept"),
]
"""Where the order is not kept, labels still have no gaps, or still name a member."""
CASE_NODES, CASE_SIDES = 200, {2: (19, 23), 3: (6, 7, 9)}

_last_roots: dict[str, Array] = {}


def assignments(values: Mapping[Access, Any]) -> Iterator[dict[str, Access]]:
    for edges in graphs.edge_roles(values):
        least = 1 + max(int(values[access].max()) for access in edges.values())
        # Edges have no direction here, so one order of two arrays will do.
        if list(edges.values()) == sorted(edges.values()):
            yield from ({**edges, **count} for count in graphs.count_roles(values, edges, least))
    for grid, cells in values.items():
        if 2 <= np.ndim(cells) <= 5 and cells.size:
            yield {"grid": grid}
            low, high = cells.min(), cells.max()
            for level, value in values.items():
                if not np.ndim(value) and cells.dtype != bool and low <= value <= high:
                    yield {"grid": grid, "level": level}


def outputs(inputs: Inputs) -> Outputs:
    shape = inputs["grid"].shape if "grid" in inputs else (None,)
    parts = {"labels": Part("iuf", shape), "count": Part("iu", ())}
    return Outputs(parts=parts, groups="grid" not in inputs)


def readings(inputs: Inputs, found: Found) -> Iterator[Options]:
    if "row" in found:
        yield from _list_readings(inputs) if len(found) == 2 else ()
        return
    labels = found.get("labels")
    if labels is not None and not (labels == np.round(labels)).all():
        return
    numberings = NUMBERINGS if labels is not None else [("consecutive", "none")]
    starts = [(0, -1), (1, 0)] if labels is not None else [(1, 0)]
    for graph in _grid_readings(inputs) if "grid" in inputs else _graph_readings(inputs):
        members = _members(inputs, graph)
        for (numbering, order), (first, background) in itertools.product(numberings, starts):
            if labels is None or np.array_equal(labels.ravel() != background, members):
                numbers = {"numbering": numbering, "first": first, "background": background}
                yield {**graph, **numbers, "order": order}


def _list_readings(inputs: Inputs) -> Iterator[Options]:
    numbers = {"numbering": "consecutive", "first": 0, "background": -1}
    for graph, order, listed in itertools.product(
        _graph_readings(inputs),
        ("by first member", "not kept"),
        ("all", "with an edge", "not alone"),
    ):
        yield {**graph, **numbers, "listed": listed, "order": order}


def _graph_readings(inputs: Inputs) -> Iterator[Options]:
    return ({"ends": ends} for ends in graphs.ways_to_read(inputs))


def _grid_readings(inputs: Inputs) -> Iterator[Options]:
    grid = inputs["grid"]
    rules = ["nonzero"] if grid.dtype == bool else ["nonzero", "positive", "one"]
    rules += ["equal values"] * (grid.dtype.kind in "iu")
    single = [axis for axis in range(grid.ndim - 2) if grid.shape[axis] == 1]
    for axes in (2, 3) if grid.ndim > 2 and grid.shape[-3] > 1 else (2,):
        for rule in ["above level", "from level"] if "level" in inputs else rules:
            for steps in range(1, axes + 1):
                yield {"axes": axes, "steps": steps, "foreground": rule, "single": single}


def tolerance(inputs: Inputs) -> Tolerance:
    return Tolerance(0, 0)


def size(inputs: Inputs) -> dict[str, int]:
    if "grid" in inputs:
        return {"cells": inputs["grid"].size}
    return {"edges": graphs.edge_count(inputs)}


def moved(inputs: Inputs, options: Options) -> Inputs:
    if "grid" in inputs:
        return {**inputs, "grid": np.roll(inputs["grid"], 3, axis=-1)}
    sources, targets = graphs.ends_of(inputs, options["ends"])
    loops = np.where(np.arange(len(sources)) % 3 == 0, targets, sources)
    return graphs.with_edges(inputs, options["ends"], loops, targets, _nodes(inputs, options))


def resized(inputs: Inputs, options: Options, axis: str, size: int, seed: int) -> Inputs:
    if "grid" not in inputs:
        ends, nodes = graphs.ends_of(inputs, options["ends"]), _nodes(inputs, options)
        grown, _, counts = graphs.regrown(ends, (nodes, nodes), size)
        return graphs.with_edges(inputs, options["ends"], *grown, counts[0])
    grid = inputs["grid"]
    for left in range(options["axes"], 0, -1):
        side = grid.shape[-left]
        wanted = np.arange(max(2, round(side * (size / grid.size) ** (1 / left))))
        # Mirrored, so that shapes go on across the joins.
        grid = grid.take(np.minimum(wanted % (2 * side), ~wanted % (2 * side)), axis=-left)
    return {**inputs, "grid": grid}


def _nodes(inputs: Inputs, options: Options) -> int:
    stated = graphs.stated_count(inputs)
    ends = graphs.ends_of(inputs, options["ends"])
    return int(np.max(ends, initial=-1)) + 1 if stated is None else stated


def _members(inputs: Inputs, options: Options) -> Array:
    if "grid" not in inputs:
        return np.ones(_nodes(inputs, options), dtype=bool)
    test, value = {
        "positive": (np.greater, 0),
        "one": (np.equal, 1),
        "above level": (np.greater, inputs.get("level", 0)),
        "from level": (np.greater_equal, inputs.get("level", 0)),
    }.get(options["foreground"], (np.not_equal, 0))
    members: Array = test(inputs["grid"].ravel(), value)
    return members


def _links(inputs: Inputs, options: Options, members: Array) -> Iterator[graphs.Ends]:
    if "grid" not in inputs:
        yield graphs.ends_of(inputs, options["ends"])
        return
    grid, cells = inputs["grid"], np.flatnonzero(members)
    sides = grid.shape[-options["axes"] :]
    strides = np.cumprod((1, *sides[:0:-1]))[::-1]
    places = cells[:, None] // strides % sides
    for offset in itertools.product((-1, 0, 1), repeat=options["axes"]):
        if offset > (0,) * len(offset) and np.abs(offset).sum() <= options["steps"]:
            here = cells[((places + offset >= 0) & (places + offset < sides)).all(axis=1)]
            there = here + strides @ offset
            joined = members[there]
            if options["foreground"] == "equal values":
                joined &= grid.flat[here] == grid.flat[there]
            yield here[joined], there[joined]


def _roots(count: int, links: list[graphs.Ends]) -> Array:
    """The least node of each node's component, by union-find, one edge at a time."""
    key = fingerprint([count, links])
    if key not in _last_roots:
        parents = list(range(count))
        for sources, targets in links:
            for one, other in zip(sources.tolist(), targets.tolist()):
                while parents[one] != one:
                    parents[one] = one = parents[parents[one]]
                while parents[other] != other:
                    parents[other] = other = parents[parents[other]]
                parents[max(one, other)] = min(one, other)
        for node in range(count):
            parents[node] = parents[parents[node]]
        _last_roots.clear()
        _last_roots[key] = np.array(parents, dtype=np.int64)
    return _last_roots[key]


def score(
    inputs: Inputs, options: Options, found: Found, tolerance: Tolerance, budget: int
) -> Score:
    """Components cannot be sampled. A short budget only shows that no link joins two labels."""
    members = _members(inputs, options)
    links, nodes = list(_links(inputs, options, members)), np.flatnonzero(members)
    labels = found["labels"].ravel() if "labels" in found else None
    if "row" in found:
        labels = _labels_of_lists(found, len(members), options)
        nodes = _listed_nodes(len(members), *links[0], options["listed"])
    if labels is not None and len(labels) != len(members):
        raise UnreadableResult("there is not one label per node")
    wrong = np.zeros(len(members) + 1, dtype=bool)
    if budget < min(FULL_BUDGET, len(members) + sum(len(each) for each, _ in links)):
        for sources, targets in links if labels is not None else ():
            wrong[sources[labels[sources] != labels[targets]]] = True  # type: ignore[index]
    else:
        least, groups = np.unique(_roots(len(members), links)[nodes], return_inverse=True)
        wrong[-1] = found.get("count", len(least)) != len(least)
        if labels is not None:
            wrong[:-1] = labels != options["background"]
            given = labels[nodes].astype(np.int64) - options["first"]
            wrong[nodes] = ~_rightly_named(given, nodes, groups, least, options)
    outputs = ("count" in found) + (0 if labels is None else len(labels))
    return Score(outputs, np.flatnonzero(wrong).tolist())


def _labels_of_lists(found: Found, count: int, options: Options) -> Array:
    rows, columns = found["row"], found["column"].astype(np.int64)
    if len(np.unique(columns)) < len(columns) or not ((columns >= 0) & (columns < count)).all():
        raise UnreadableResult("these are not lists of distinct nodes")
    if options["order"] != "not kept" and (np.diff(rows * count + columns) < 0).any():
        raise UnreadableResult("the members are not in order")
    labels = np.full(count, -1)
    labels[columns] = rows
    return labels


def _listed_nodes(count: int, sources: Array, targets: Array, listed: str) -> Array:
    counted = (sources != targets) | (listed == "with an edge")
    return np.arange(count) if listed == "all" else np.union1d(sources[counted], targets[counted])


def _follows_size(names: Array, groups: Array) -> bool:
    """Callers rely on such an order, so it cannot be given up."""
    sizes = np.bincount(groups)[np.argsort(names)]
    steps = np.sign(np.diff(sizes))
    by_size = np.count_nonzero(steps) > 1 and abs(steps.sum()) == np.count_nonzero(steps)
    return bool(by_size and len(sizes) > 8 and (np.diff(names) < 0).any())


def _rightly_named(
    given: Array, nodes: Array, groups: Array, least: Array, options: Options
) -> Any:
    if options["order"] != "not kept":
        greatest = least.copy()
        np.maximum.at(greatest, groups, nodes)
        names = {"consecutive": groups, "least member": least[groups]}
        return given == names.get(options["numbering"], greatest[groups])
    chosen = given[np.searchsorted(nodes, least)]
    if options["numbering"] == "consecutive":
        names_seen, uses = np.unique(chosen, return_counts=True)
        fitting = np.isin(chosen, names_seen[uses == 1]) & (chosen >= 0) & (chosen < len(least))
        fitting &= not _follows_size(chosen, groups)
    else:
        at = np.minimum(np.searchsorted(nodes, chosen), len(nodes) - 1)
        fitting = (nodes[at] == chosen) & (groups[at] == np.arange(len(least)))
    return fitting[groups] & (given == chosen[groups])


def cases(inputs: Inputs, options: Options) -> Iterator[Case]:
    made = list((_grid_cases if "grid" in inputs else _graph_cases)(inputs, options))
    yield from made
    plain = made[0].inputs
    role = next(role for role in ("grid", "edges", "targets") if role in plain)
    other = plain[role].astype(np.int32 if plain[role].dtype != np.int32 else np.int64)
    yield Case("another dtype", {**plain, role: other})
    yield from (case for case in awkward_cases(plain) if case.name != "another dtype")


def _graph_cases(inputs: Inputs, options: Options) -> Iterator[Case]:
    random, count = np.random.default_rng(0), _nodes(inputs, options)
    used = min(count, CASE_NODES, int(np.max(graphs.ends_of(inputs, options["ends"]))) + 1)

    def graph(sources: Array, targets: Array, nodes: int = count) -> Inputs:
        return graphs.with_edges(inputs, options["ends"], sources, targets, nodes)

    # Edges in one direction show strong components, and a last node with none shows the count.
    sources, targets = random.integers(max(1, used - 1), size=(2, max(3, used // 2)))
    yield Case("fresh edges", graph(sources, targets), ordinary=True)
    yield Case("more nodes", graph(targets, sources, count + 3), ordinary=True)
    yield Case(
        "a node with only a loop",
        graph(np.array([0, 1]) % used, np.array([0, 2]) % used),
        ordinary=True,
    )
    for name, ends in graphs.awkward_graphs(used, random).items():
        yield Case(name, graph(*ends))


def _grid_cases(inputs: Inputs, options: Options) -> Iterator[Case]:
    random, held, axes = np.random.default_rng(0), inputs["grid"], options["axes"]
    shape = (*(min(side, 2) for side in held.shape[:-axes]), *CASE_SIDES[axes])
    off, on = (held.min(), held.max()) if "level" in inputs else (0, 1)
    if "level" in inputs:
        # The captured cells may all lie on one side, and then every case would look alike.
        off = off if off < inputs["level"] else inputs["level"] - 1
        on = on if on > inputs["level"] or off < on == inputs["level"] else inputs["level"] + 1
    if options["foreground"] in ("nonzero", "positive") and held.max() > 0:
        on = held.max()

    def grid(filled: Array, values: Any = on) -> Inputs:
        cells = np.broadcast_to(filled, (*shape[:-axes], *filled.shape[-axes:]))
        return {**inputs, "grid": np.where(cells, values, off).astype(held.dtype)}

    # Sparse cells touch at corners, across borders and from image to image. Dense ones grow large.
    noise, at = random.uniform(size=shape), np.indices(shape[-axes:])
    yield Case("fresh cells", grid(noise < 0.9 / axes**2), ordinary=True)
    yield Case("fresh cells, closer together", grid(noise < 0.6), ordinary=True)
    # A mask of two values shows neither a threshold nor what other values count as.
    if "level" in inputs:
        level = held.dtype.type((inputs["level"] + float(on)) / 2)
        values = random.choice([level, inputs["level"], off, on], shape)
        yield Case("values at the level", grid(noise < 0.7, values), ordinary=True)
        other = {**grid(noise < 0.7, values), "level": type(inputs["level"])(level)}
        yield Case("another level", other, ordinary=True)
    elif held.dtype != bool:
        possible = {"u": [1, 2, 3], "i": [-1, 1, 2]}.get(held.dtype.kind, [-1, 1e-4, 0.7, 1, 2])
        yield Case("other values", grid(noise < 0.6, random.choice(possible, shape)), ordinary=True)
    winding = (at[-2] % 2 == 0) | (at[-1] == np.where(at[-2] % 4 == 1, shape[-1] - 1, 0))
    yield Case("all background", grid(noise < 0))
    yield Case("all foreground", grid(noise >= 0))
    yield straining(FEW, Case("one cell", grid(np.ones((1,) * axes, dtype=bool))))
    yield Case("no cells", grid(np.ones((0,) * axes, dtype=bool)))
    yield Case("a chessboard", grid(at.sum(axis=0) % 2 == 0))
    yield Case("cells at opposite borders", grid(np.isin(at[-1], (0, shape[-1] - 1))))
    yield Case("a long winding path", grid(winding))
