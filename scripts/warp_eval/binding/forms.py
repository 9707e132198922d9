"""The forms that one member of a result can take. `shared/layouts.py` builds the same forms.

`plain` is a part as it is. The rest show pairs: `pairs` side by side along an `axis`; `ragged` and
`padded` rows; `counts`, `offsets` and `any` per row; and a dense `mask`.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from warp_eval.binding.access import ARRAYS
from warp_eval.binding.recipe import Array, Found, Outputs, Part, UnreadableResult
from warp_eval.values.arrays import as_array, container_of
from warp_eval.values.subclasses import is_subclassed

Leaf = dict[str, Any]
Sizes = tuple[int, int]
"""How many rows and columns the pairs index."""

INDEX = Part("iu", ())
PYTHON_ROWS = (list, tuple, set)


def leaves_for(value: Any, outputs: Outputs, sizes: Sizes) -> Iterator[Leaf]:
    if getattr(value, "requires_grad", False):
        return
    held, array = _holding(value), _regular(value)
    if held and array is not None:
        held["dtype"] = array.dtype.name
        for name, part in (*outputs.parts.items(), *outputs.also.items()):
            if _fits(array, part.kinds, part.shape) and held["container"] != "set":
                yield {"form": "plain", "parts": [name], **held}
        if outputs.pairs:
            yield from ({**leaf, **held} for leaf in _regular_pairs(array, held, outputs, sizes))
    rows = _rows(value)
    if rows is not None and (outputs.groups or (outputs.pairs and len(rows) == sizes[0])):
        filled = next((row for row in rows if getattr(_regular(row), "ndim", 0) and len(row)), None)
        held, array = _holding(filled), _regular(filled)
        for name, part in {"column": INDEX, **outputs.per_pair}.items():
            if held and array is not None and _fits(array, part.kinds, (None, *part.shape)):
                held |= {"outer": type(value).__name__, "dtype": array.dtype.name}
                yield {"form": "ragged", "parts": [name], "groups": outputs.groups, **held}


def _regular_pairs(array: Array, held: Leaf, outputs: Outputs, sizes: Sizes) -> Iterator[Leaf]:
    rows, columns = sizes
    for axis, shape in ((1, (None, 2)), (0, (2, None))):
        if _fits(array, "iu", shape):
            for parts in (["row", "column"], ["column", "row"]):
                yield {"form": "pairs", "parts": parts, "axis": axis}
    if held["container"] == "set":
        return
    for form, parts, kinds, extent in (
        ("counts", ["count"], "iu", (rows,)),
        ("any", ["any"], "b", (rows,)),
        ("offsets", ["row"], "iu", (rows + 1,)),
        ("mask", ["row", "column"], "b", (rows, columns)),
    ):
        if _fits(array, kinds, extent):
            yield {"form": form, "parts": parts}
    for name, part in {"row": INDEX, "column": INDEX, **outputs.per_pair}.items():
        if _fits(array, part.kinds, (None, *part.shape)):
            yield {"form": "plain", "parts": [name]}
        if name != "row" and not part.shape and _fits(array, part.kinds, (rows, None)):
            fills = ("-1", "columns") if name == "column" else ("inf", "nan", "-1")
            for fill, width in itertools.product(fills, (None, array.shape[1])):
                yield {"form": "padded", "parts": [name], "fill": fill, "width": width}


def _fits(array: Array, kinds: str, shape: tuple[int | None, ...]) -> bool:
    sizes_fit = all(wanted in (None, size) for wanted, size in zip(shape, array.shape))
    return array.dtype.kind in kinds and array.ndim == len(shape) and sizes_fit


def _holding(value: Any) -> Leaf | None:
    """The container, and for Python's own the kind of its members."""
    if type(value) in PYTHON_ROWS:
        inner = type(next(iter(value), 0))
        if inner in (list, tuple):
            return {"container": type(value).__name__, "inner": inner.__name__}
        scalar = issubclass(inner, (int, float, np.generic))
        return {"container": type(value).__name__} if scalar else None
    if isinstance(value, np.generic):
        return {"container": "scalar"}
    # A layout builds plain arrays, which would lose a subclass and its attributes.
    container = None if is_subclassed(value) else container_of(value)
    return {"container": container} if container in (*ARRAYS, "number") else None


def _regular(value: Any) -> Array | None:
    array: Array | None = as_array(
        sorted(value) if type(value) is set and _sortable(value) else value
    )
    return array


def _sortable(members: set[Any]) -> bool:
    return all(isinstance(each, (int, np.integer, tuple)) for each in members)


def _rows(value: Any) -> list[Any] | None:
    if type(value) is dict and list(value) == list(range(len(value))):
        return list(value.values())
    objects = type(value) is np.ndarray and value.dtype.hasobject and value.ndim == 1
    return list(value) if type(value) is list or objects else None


def read_leaf(leaf: Leaf, value: Any, sizes: Sizes) -> Found:
    form, name = leaf["form"], leaf["parts"][0]
    if form == "ragged":
        return _read_ragged(leaf, value, sizes[0])
    array = _regular(value)
    if array is None:
        raise UnreadableResult(f"the {name} is not an array")
    if not array.size:
        array = array.astype(leaf["dtype"])
    if form == "pairs":
        sides = array.reshape(2, 0) if not array.size else np.moveaxis(array, leaf["axis"], 0)
        _require(sides.ndim == 2 and len(sides) == 2, "these are not pairs")
        return dict(zip(leaf["parts"], sides))
    if form == "plain":
        return {name: array}
    _require(array.shape[:1] == (sizes[0] + (form == "offsets"),), "there is not one row each")
    if form == "offsets":
        _require(array[0] == 0 and (np.diff(array) >= 0).all(), "these are not offsets")
        return {"row": np.repeat(np.arange(sizes[0]), np.diff(array))}
    if form == "mask":
        _require(array.shape == sizes, "the mask has another shape")
        return dict(zip(leaf["parts"], np.nonzero(array)))
    return _read_padded(leaf, array, sizes[1]) if form == "padded" else {name: array}


def _read_ragged(leaf: Leaf, value: Any, count: int) -> Found:
    rows = _rows(value)
    count = len(rows or ()) if leaf["groups"] else count
    arrays = [_regular(row) for row in rows or ()]
    lengths = [len(array) for array in arrays if array is not None and array.ndim]
    _require(rows is not None and len(lengths) == len(arrays) == count, "there is not one row each")
    filled = [array for array in arrays if array is not None and len(array)]
    values = np.concatenate(filled) if filled else np.empty(0, leaf["dtype"])
    return {"row": np.repeat(np.arange(count), lengths), leaf["parts"][0]: values}


def _read_padded(leaf: Leaf, array: Array, columns: int) -> Found:
    _require(array.ndim == 2, "the rows are not padded")
    fill = columns if leaf["fill"] == "columns" else float(leaf["fill"])
    used = ~np.isnan(array) if leaf["fill"] == "nan" else array != fill
    width = used.sum(axis=1).max(initial=0) if leaf["width"] is None else leaf["width"]
    _require(array.shape[1] == width, "the rows have another width")
    _require((used[:, 1:] <= used[:, :-1]).all(), "the padding is not at the end of a row")
    return {"row": np.nonzero(used)[0], leaf["parts"][0]: array[used]}


def _require(holds: Any, otherwise: str) -> None:
    if not holds:
        raise UnreadableResult(otherwise)
