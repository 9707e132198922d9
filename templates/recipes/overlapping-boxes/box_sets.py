"""Converts between a seam's boxes and their corners, and tests every pair of them."""

from __future__ import annotations

from typing import Any

import numpy as np

from warp_eval.binding.pairs import blocks, kept
from warp_eval.binding.recipe import Array, Found, Inputs, Options

Corners = tuple[Array, Array]

FORMATS = ("corners", "corner and size", "centre and size", "centre and half size")
ENDS = {"boxes": "box_ends", "queries": "query_ends"}
"""The role of a set's second array, where it has two."""


def corners(inputs: Inputs, role: str, options: Options) -> Corners:
    role = role if role in inputs else "boxes"
    if ENDS[role] in inputs:
        halves = [inputs[role], inputs[ENDS[role]]]
    else:
        joined = inputs[role]
        halves = np.split(joined.reshape(len(joined), int(np.prod(joined.shape[1:]))), 2, axis=1)
    first, second = (half.astype(options["precision"]) for half in halves)
    return {
        "corners": (first, second),
        "corner and size": (first, first + second),
        "centre and size": (first - second / 2, first + second / 2),
        "centre and half size": (first - second, first + second),
    }[options["format"]]


def as_roles(inputs: Inputs, role: str, options: Options, low: Array, high: Array) -> Inputs:
    """Boxes with these corners, as the seam takes that set."""
    first, second = {
        "corners": (low, high),
        "corner and size": (low, high - low),
        "centre and size": ((low + high) / 2, high - low),
        "centre and half size": ((low + high) / 2, (high - low) / 2),
    }[options["format"]]
    like = inputs[role]
    if ENDS[role] in inputs:
        return {role: first.astype(like.dtype), ENDS[role]: second.astype(like.dtype)}
    return {role: np.hstack([first, second]).reshape(-1, *like.shape[1:]).astype(like.dtype)}


def reference(inputs: Inputs, options: Options, rows: Array) -> Found:
    """The overlaps of these rows, with their volumes."""
    (lows, highs), (box_lows, box_highs) = (
        corners(inputs, r, options) for r in ("queries", "boxes")
    )
    meets = np.less_equal if options["test"] == "touch" else np.less
    tables = []
    for block in blocks(rows, len(box_lows)):
        along = meets(lows[block, None], box_highs) & meets(box_lows, highs[block, None])
        at, column = np.nonzero(along.all(axis=2))
        tables.append((block[at], column))
    row, column = map(np.concatenate, zip(*tables))
    sides = np.minimum(highs[row], box_highs[column]) - np.maximum(lows[row], box_lows[column])
    volume = sides.prod(axis=1)
    both = (highs - lows).prod(axis=1)[row] + (box_highs - box_lows).prod(axis=1)[column]
    with np.errstate(invalid="ignore", divide="ignore"):
        iou = volume / (both - volume)
    threshold = volume.dtype.type(inputs.get("threshold", 0))
    tests: dict[str, Any] = {"volume": volume > 0, "iou above": iou > threshold}
    tests["iou at least"] = iou >= threshold
    enough = tests.get(options["test"], True) & kept(row, column, options["keep"])
    found = {"row": row, "column": column, "volume": volume, "iou": iou}
    return {name: part[enough] for name, part in found.items()}
