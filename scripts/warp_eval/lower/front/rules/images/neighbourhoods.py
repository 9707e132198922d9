"""What the rules for `scipy.ndimage` share: its arguments, and the window round each element."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Callable

import numpy as np

from warp_eval.lower.front.data.along import replaced
from warp_eval.lower.front.data.arrays import Array, Filter, Index
from warp_eval.lower.front.data.borders import brought_inside, is_inside, is_near
from warp_eval.lower.front.data.elementwise import array_of
from warp_eval.lower.front.data.placing import dense, formula, reused
from warp_eval.lower.front.data.ranking import Row
from warp_eval.lower.front.data.reducing import axes_of
from warp_eval.lower.front.data.storage import fixed_shape, places_of
from warp_eval.lower.front.data.storing import assign
from warp_eval.lower.front.host.demands import option
from warp_eval.lower.front.host.inputs import as_sequence
from warp_eval.lower.front.looping.iterating import members_of
from warp_eval.lower.front.rules import FUNCTIONS, NoRule
from warp_eval.lower.front.rules.making import dtype_of
from warp_eval.lower.front.values import Items
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import ONE, ZERO, both, cast, const, make, minus, pick, plus, select
from warp_eval.lower.ir.expr import FLOAT, Expr

MODES = {
    "reflect": "symmetric",
    "grid-mirror": "symmetric",
    "mirror": "reflect",
    "nearest": "edge",
    "wrap": "wrap",
    "grid-wrap": "wrap",
    "constant": "constant",
    "grid-constant": "constant",
}
"""What `np.pad` calls each."""


def real_array(b: Walker, value: Any, rank: int | None = None) -> Array:
    array = dense(b, array_of(b, as_sequence(b, value)))
    if array.dtype.kind == "c" or rank not in (None, array.ndim):
        raise NoRule
    return array


def real_number(b: Walker, value: Any) -> Expr:
    if not isinstance(value, Expr) or value.kind.family == "c":
        raise NoRule
    return b.pin(cast(value, FLOAT), "number")


def per_axis(b: Walker, value: Any, count: int) -> list[Any]:
    value = as_sequence(b, value)
    is_listed = isinstance(value, (tuple, Items, Array))
    return members_of(b, value, count) if is_listed else [value] * count


def chosen_axes(b: Walker, axes: Any, rank: int) -> tuple[int, ...]:
    found = axes_of(b, as_sequence(b, axes), rank)
    # SciPy's versions pair unsorted axes with their settings in different ways.
    if not found or list(found) != sorted(set(found)):
        raise NoRule
    return found


def output_dtype(image: Array, output: Any) -> np.dtype[Any]:
    dtype = output.dtype if isinstance(output, Array) else dtype_of(output, image.dtype)
    overlaps = isinstance(output, Array) and output.storage is image.storage and output is not image
    if dtype.kind == "c" or (overlaps and (output.locate or image.locate)):
        raise NoRule
    return dtype


def delivered(b: Walker, result: Array, output: Any) -> Array:
    if not isinstance(output, Array):
        return result
    target = real_array(b, output, result.ndim)
    for own, size in zip(target.sizes, result.sizes):
        b.require_equal(own, size, "a result and the array that takes it")
    assign(b, target, result)
    return output


def flipped(b: Walker, array: Array) -> Array:
    turned: Array = FUNCTIONS[id(np.flip)](b, array)
    return turned


@dataclass(frozen=True)
class Window:
    """`before` says how far it starts ahead of its element, along each axis."""

    sizes: tuple[Expr, ...]
    before: tuple[Expr, ...]

    def turned(self) -> Window:
        """For a convolution or a dilation."""
        after = (minus(minus(size, 1), own) for size, own in zip(self.sizes, self.before))
        return replace(self, before=tuple(after))


def window_of(b: Walker, sizes: Sequence[Any], origin: Any = ZERO) -> Window:
    origins = per_axis(b, origin, len(sizes))
    if not all(isinstance(each, Expr) for each in [*sizes, *origins]):
        raise NoRule
    sizes = [b.size(each) for each in sizes]
    before = [plus(make("quotient", n, const(2)), b.small(o)) for n, o in zip(sizes, origins)]
    for size, own in zip(sizes, before):
        b.require(is_inside(own, size))
    return Window(tuple(sizes), tuple(before))


def line_window(b: Walker, rank: int, axis: int, size: Any, origin: Any = ZERO) -> Window:
    sizes, origins = replaced([ONE] * rank, axis, size), replaced([ZERO] * rank, axis, origin)
    return window_of(b, sizes, origins)


def mode_of(b: Walker, mode: Any) -> str:
    return MODES[option(b, mode, MODES)]


def over_windows(
    b: Walker,
    image: Array,
    window: Window,
    mode: str,
    filler: Expr,
    element: Callable[[Callable[[Index], Expr]], Expr],
) -> Array:
    """`element` is given a reader of the window. Its values have the type of `filler`."""
    moving = [k for k, size in enumerate(window.sizes) if size is not ONE]
    near = {}
    for k in moving if mode != "constant" else ():
        b.require(make("greater", image.sizes[k], ZERO))
        reaches = window.before[k], window.turned().before[k]
        near[k] = all(is_near(b, image.sizes[k], reach) for reach in reaches)
    reused(image)

    def read(index: Index, offset: Index) -> Expr:
        place = list(map(minus, map(plus, index, offset), window.before))
        moved = [k for k in moving if place[k] is not index[k]]
        if mode == "constant":
            inside = both(*(is_inside(place[k], image.sizes[k]) for k in moved))
            return select(inside, cast(image.at(tuple(place)), filler.kind), filler)
        for k in moved:
            place[k] = brought_inside(place[k], image.sizes[k], mode, near=near[k])
        return cast(image.at(tuple(place)), filler.kind)

    return formula(b, image.shape, lambda i: element(lambda offset: read(i, offset)), [image])


def require_reach(b: Walker, image: Array, window: Window, mode: str) -> None:
    """SciPy's filters of several axes misplace what lies more than two reflections away."""
    for size, width in zip(image.sizes, window.sizes) if mode == "symmetric" else ():
        b.require(make("less_equal", width, plus(plus(size, size), 1)))


def covered(window: Window, footprint: Array | None, read: Callable[[Index], Expr]) -> Row:
    """The elements under a footprint. One that is written out in the source is spelled out."""
    if footprint is None:
        return Row(window.sizes, read)
    if places := known_places(footprint):
        members = [read(place) for place in places]
        return Row([const(len(members))], lambda index: pick(index[0], members))
    return Row([Filter(footprint)], lambda index: read(index[0]))


def known_places(footprint: Array) -> list[Index]:
    fixed = fixed_shape(footprint.shape)
    places = [tuple(map(const, key)) for key in places_of(fixed)] if fixed else []
    marks = [footprint.at(place) for place in places]
    is_known = all(mark.is_const for mark in marks)
    return [place for place, mark in zip(places, marks) if mark.data] if is_known else []
