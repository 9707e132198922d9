"""Made-up inputs for a neighbour search, at the scale of the captured ones."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
from all_pairs import cell_of, cells_in_reach, furthest_reach

from warp_eval.binding.recipe import (
    FAR,
    FEW,
    NEGATIVE,
    TINY,
    Array,
    Case,
    Inputs,
    Options,
    awkward_cases,
    straining,
)

MAX_PAIRS = 40_000


def cases(inputs: Inputs, options: Options) -> Iterator[Case]:
    maker = _Maker(inputs, options)
    yield Case("fresh points", maker.like_captured(), ordinary=True)
    # This tells the radius from another number that happens to be equal to it.
    yield Case("another radius", maker.like_captured(0.8), ordinary=True)
    yield from _open_cases(maker)
    if "cell" in inputs:
        yield from _periodic_cases(maker)


def crowded(inputs: Inputs, options: Options, count: int) -> Inputs:
    maker = _Maker(inputs, options)
    return maker.in_the_open(maker.random.uniform(0, 0.1, (count, maker.dimensions)))


class _Maker:
    def __init__(self, inputs: Inputs, options: Options) -> None:
        self.inputs, self.options, self.random = inputs, options, np.random.default_rng(0)
        self.reach, self.dimensions = furthest_reach(inputs, options), inputs["points"].shape[1]
        # A power of two keeps ties exact, and suits a radius that cannot be changed as well.
        self.unit = 2.0 ** round(np.log2(self.reach))

    def made(self, points: Array, reach: float, vary: bool = False, **changed: Any) -> Inputs:
        real, rule = self.inputs, self.options["reach"]
        made = {**real, "points": points.astype(real["points"].dtype)}
        if "queries" in real:
            made["queries"] = points[::-1][: len(points) // 2 + 1].astype(real["queries"].dtype)
        radius = reach**2 if rule == "root" else reach / (1 + (rule in ("diameter", "sum")))
        made["radius"] = radius
        if np.ndim(real["radius"]):
            count = len(made.get("queries" if rule == "query" else "points", points))
            shares = self.random.uniform(0.3, 1, count) if vary else np.ones(count)
            made["radius"] = (radius * shares).astype(real["radius"].dtype)
        for role in changed.keys() & real.keys():
            made[role] = _shaped_like(real[role], np.asarray(changed[role]))
        return made

    def in_the_open(self, points: Array, reach: float = 1.0, scale: float = 1.0) -> Inputs:
        """Lengths are in units. A cell that cannot be switched off is made wide."""
        unit, off = self.unit * scale, np.zeros(self.dimensions, bool)
        side = 1 if "periodic" in self.inputs or not len(points) else np.ceil(np.ptp(points)) + 3
        cell = np.eye(self.dimensions) * side * unit
        return self.made(points * unit, reach * unit, cell=cell, periodic=off)

    def like_captured(self, share: float = 1.0) -> Inputs:
        """Points on opposite walls expose a periodic cell; close copies expose another metric."""
        real, cell = self.inputs["points"], cell_of(self.inputs)
        low, high = real.min(axis=0), real.max(axis=0)
        seeds = [
            *itertools.product(*zip(low, high)),
            *real[self.random.integers(len(real), size=60)],
        ]
        points = np.repeat(seeds, 4, axis=0)
        points = points + self.random.uniform(-1, 1, points.shape) * self.reach
        if cell.any(axis=1).all():
            fractions = np.vstack([self.at_walls(40), points @ np.linalg.inv(cell) % 1])
            points = fractions @ cell
        else:
            points = np.clip(points, low, high)
        images = np.prod(np.maximum(2 * cells_in_reach(self.inputs, self.options), 1))
        count = max(4, int((2 * MAX_PAIRS / images) ** 0.5))
        return self.made(self.random.permutation(points)[:count], share * self.reach, vary=True)

    def at_walls(self, count: int) -> Array:
        """Fractions of a cell, near its corners."""
        return self.random.normal(0, 0.04, (count, self.dimensions)) % 1


def _shaped_like(real: Any, value: Array) -> Any:
    """A cell as the seam takes it: its vectors, their lengths, or one length."""
    while value.ndim > np.ndim(real):
        value = np.diag(value) if value.ndim == 2 else value[0]
    return value.astype(real.dtype) if np.ndim(real) else float(value)


def _open_cases(maker: _Maker) -> Iterator[Case]:
    dimensions, random, made = maker.dimensions, maker.random, maker.in_the_open
    cloud, axis = random.uniform(0, 8, (150, dimensions)), np.eye(dimensions)[0]
    lattice = np.array(list(itertools.product(range(5), repeat=dimensions)), dtype=float)
    one = maker.inputs["points"].dtype.type(1)
    steps = np.outer([0, np.nextafter(one, -one), one, np.nextafter(one, 2 * one), 0], axis)
    directions = random.normal(size=(80, dimensions))
    shell = directions / np.linalg.norm(directions, axis=1, keepdims=True)
    shell = np.vstack([0 * axis, shell, axis, 0 * axis])
    yield Case("no points", made(cloud[:0]))
    yield straining(FEW, Case("one point", made(cloud[:1])))
    yield Case("no neighbours", made(lattice * 2))
    yield Case("repeated points", made(np.tile(lattice[:8] / 8, (3, 1))), decisive=True)
    yield Case("exact ties", made(lattice), decisive=True)
    yield Case("one step either side of the radius", made(steps))
    for name, reach in (("the", maker.reach / maker.unit), ("a small", 0.6), ("a large", 1.4)):
        yield Case(f"within rounding of {name} radius", made(shell * reach, reach))
    yield Case("every pair is in reach", made(cloud / 100))
    yield Case("points on a line", made(cloud * axis, 0.2))
    yield straining(NEGATIVE, Case("negative coordinates", made(cloud - 6)))
    yield straining(FAR, Case("far from the origin", made(cloud + 2e6)))
    if "periodic" in maker.inputs or "cell" not in maker.inputs:
        yield straining(FAR, Case("one distant point", made(np.vstack([cloud, cloud[0] + 2e9]))))
        yield straining(TINY, Case("a tiny scale", made(cloud, scale=1e-9)))
        yield straining(FAR, Case("a huge scale", made(cloud, scale=1e9)))
    yield from awkward_cases(made(cloud))


def _periodic_cases(maker: _Maker) -> Iterator[Case]:
    dimensions, random, unit = maker.dimensions, maker.random, maker.unit
    box, on = np.eye(dimensions) * unit, np.ones(dimensions, bool)
    skewed = box + np.tril(np.full_like(box, 0.3 * unit), -1)
    slanted = skewed if np.ndim(maker.inputs["cell"]) == 2 else box
    inside = np.vstack([maker.at_walls(40), random.uniform(size=(80, dimensions))])

    def made(fractions: Array, cell: Array, periodic: Array = on) -> Inputs:
        return maker.made(fractions @ cell, unit, vary=True, cell=cell, periodic=periodic)

    # A cell and flags that the captures never vary must be shown to do what their roles say.
    yield Case("another cell", made(inside, 5 * box), ordinary=True)
    if "periodic" in maker.inputs:
        slab = np.arange(dimensions) != 1
        yield Case("one open axis", made(inside, 5 * box, slab), ordinary=True)
    yield Case("a slanted cell", made(inside, 4 * slanted))
    yield Case("a cell narrower than the radius", made(inside[-5:], 0.7 * slanted))
    yield Case(
        "points outside the cell", made(inside + random.integers(-3, 4, inside.shape), 4 * slanted)
    )
    faces = np.array(list(itertools.product((0, 0.125, 0.875, 1), repeat=dimensions)))
    yield Case("points on the faces of the cell", made(faces, 4 * box))
