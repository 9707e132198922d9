"""Made-up inputs for a search of overlapping boxes."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

import numpy as np
from box_sets import as_roles, corners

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


def cases(inputs: Inputs, options: Options) -> Iterator[Case]:
    random, (lows, highs) = np.random.default_rng(0), corners(inputs, "boxes", options)
    dimensions, real = lows.shape[1], lows.dtype.type

    def made(low: Array, high: Array, threshold: float | None = None) -> Inputs:
        boxes = {**inputs, **as_roles(inputs, "boxes", options, low, high)}
        if "queries" in inputs:
            some = slice(None, len(low) // 2 + 1)
            boxes |= as_roles(inputs, "queries", options, low[::-1][some], high[::-1][some])
        if "scores" in inputs:
            ranks = random.permutation(len(low)) + 1
            boxes["scores"] = (ranks / (len(low) + 1)).astype(inputs["scores"].dtype)
        if threshold is not None and "threshold" in inputs:
            boxes["threshold"] = threshold
        return boxes

    # Copies that are moved and stretched by all amounts expose another measure of overlap.
    chosen = np.repeat(random.integers(len(lows), size=40), 6)
    sides = (highs - lows)[chosen].astype(float)
    amounts = random.uniform(size=(len(chosen), 1)) ** 2
    low = lows[chosen] + sides * amounts * random.uniform(-1, 1, sides.shape)
    high = low + sides * (1 + amounts * random.uniform(-0.6, 1, sides.shape))
    yield Case("fresh boxes", made(low, high), ordinary=True)
    if "threshold" in inputs:
        other = 0.6 * inputs["threshold"] + 0.1
        yield Case("another threshold", made(low, high, other), ordinary=True)

    low = random.uniform(0, 6, (200, dimensions))
    high = low + random.uniform(1, 2, low.shape)
    tiles = np.array(list(itertools.product(range(4), repeat=dimensions)), dtype=float)
    axis, none = np.eye(dimensions)[0], np.zeros((5, dimensions))
    steps = np.outer(
        [0, np.nextafter(real(1), real(0)), 1, np.nextafter(real(1), real(2)), 0], axis
    )
    nested = np.tile([[0.0], [1.0]], (len(tiles), 1)) * axis
    apart = np.repeat(tiles, 2, axis=0) * 4
    yield Case("no boxes", made(low[:0], high[:0]))
    yield straining(FEW, Case("one box", made(low[:1], high[:1])))
    yield Case("no overlaps", made(tiles * 2, tiles * 2 + 1))
    yield Case("repeated boxes", made(np.tile(low[:20], (3, 1)), np.tile(high[:20], (3, 1))))
    yield Case("boxes that only touch", made(tiles, tiles + 1), decisive=True)
    yield Case("one step either side of touching", made(steps, steps + 1))
    yield Case(
        "ratios exactly at the threshold", made(apart, apart + 1 + nested, 0.5), decisive=True
    )
    yield Case(
        "boxes without volume",
        made(np.vstack([none, none + 1, none]), np.vstack([none + 2, none + 1, none + 2])),
    )
    yield Case("every pair overlaps", made(low / 100, high / 100 + 1))
    yield Case(
        "one box around all others",
        made(np.vstack([low, none[0]]), np.vstack([high, none[0] + 900])),
    )
    yield straining(NEGATIVE, Case("negative coordinates", made(low - 5, high - 5)))
    yield straining(FAR, Case("far from the origin", made(low + 1e6, high + 1e6)))
    yield straining(TINY, Case("a tiny scale", made(low * 1e-9, high * 1e-9)))
    yield straining(FAR, Case("a huge scale", made(low * 1e9, high * 1e9)))
    if "scores" in inputs:
        plain = made(low, high)
        yield Case("equal scores", {**plain, "scores": plain["scores"].round(1)})
    yield from awkward_cases(made(low, high))
