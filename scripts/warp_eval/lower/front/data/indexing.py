"""Subscripts. Each index is proven to be in range, or guarded, or checked where it is used."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Callable

from warp_eval.lower.front.builder import Builder
from warp_eval.lower.front.data.along import WHOLE_AXIS
from warp_eval.lower.front.data.arrays import Array, Axis, Filter, Index
from warp_eval.lower.front.data.checks import insist_on
from warp_eval.lower.front.data.elementwise import aligned, as_listed
from warp_eval.lower.front.data.placing import copy_of_its_sort, dense, filter_by, formula, reused
from warp_eval.lower.front.values import Items, describe
from warp_eval.lower.ir.build import ONE, ZERO, both, cast, const, make, minus, plus, select, times
from warp_eval.lower.ir.expr import INT, INT64, Expr, node
from warp_eval.lower.ir.spelling import host_text
from warp_eval.lower.notes import Unsupported


def checked(b: Builder, index: Expr, size: Expr) -> Expr:
    if not index.kind.is_whole:
        raise Unsupported("an index is not a whole number")
    index = cast(index, INT)
    if index.is_const and size.is_const and not -size.data <= index.data < size.data:
        raise Unsupported("an index is out of range")
    if b.is_natural(index) and b.is_natural(minus(minus(size, index), 1)):
        return index
    if b.is_natural(minus(times(index, -1), 1)) and b.is_natural(plus(size, index)):
        return plus(size, index)
    if index.on_host and size.on_host and not b.in_kernel:
        b.require(both(make("less", index, size), make("greater_equal", plus(index, size), ZERO)))
        var = b.let(make("wrap", index, size), "index")
        var.is_small = var.is_size = True
        return var
    # A failed check reads element 0, which must be there.
    b.require(make("greater", size, ZERO))
    return node("index", (index, size), INT)


@dataclass(frozen=True)
class _Slice:
    start: Expr
    length: Expr
    step: int


def _bound(b: Builder, value: Any, size: Expr, step: int, default: Expr) -> Expr:
    """As Python reads it: counted from the end if negative, and clamped."""
    if value is None:
        return default
    if not isinstance(value, Expr):
        raise Unsupported(f"{describe(value)} bounds a slice")
    bound = b.small(value if b.in_kernel else b.to_host(value))
    low, high = (ZERO, size) if step > 0 else (const(-1), minus(size, 1))
    if not b.is_natural(bound):
        from_end = plus(size, bound)
        negative = b.is_natural(minus(times(bound, -1), 1))
        if not (negative and b.is_natural(minus(from_end, low))):
            from_end = make("maximum", from_end, low)
        if negative:
            return from_end
        chosen = select(make("less", bound, ZERO), from_end, make("minimum", bound, high))
        return _clamped(b, chosen, low, high)
    return bound if b.is_natural(minus(high, bound)) else make("minimum", bound, high)


def _clamped(b: Builder, value: Expr, low: Expr, high: Expr) -> Expr:
    pinned = b.pin(value, "edge", named=True)
    b.scope.known += [minus(pinned, low), minus(high, pinned)]
    return pinned


def _slice(b: Builder, part: slice, size: Expr) -> _Slice:
    step = 1 if part.step is None else b.static(part.step, "a slice's step")
    if not step:
        raise Unsupported("a slice's step is zero")
    ends = (ZERO, size) if step > 0 else (minus(size, 1), const(-1))
    start = _bound(b, part.start, size, step, ends[0])
    span = times(minus(_bound(b, part.stop, size, step, ends[1]), start), 1 if step > 0 else -1)
    if not b.is_natural(span):
        span = make("maximum", span, ZERO)
    return _Slice(start, make("quotient", plus(span, abs(step) - 1), const(abs(step))), step)


def _spelled(part: Any) -> str | None:
    if isinstance(part, slice):
        ends = [
            _spelled(end) if end is not None else "" for end in (part.start, part.stop, part.step)
        ]
        return None if None in ends else ":".join(map(str, ends)).removesuffix(":")
    if isinstance(part, Expr):
        is_fixed = part.on_host and not any(var.mutable for var in part.free)
        return host_text(part) if is_fixed else None
    return "None" if part is None else None


def _parts(b: Builder, array: Array, key: Any) -> list[Any]:
    parts = list(key) if isinstance(key, tuple) else [key]
    parts = [as_listed(b, p) if isinstance(p, (tuple, Items, Array)) else p for p in parts]
    taken = sum(p.ndim if _is_mask(p) else p is not None and p is not ... for p in parts)
    if taken > array.ndim or parts.count(...) > 1:
        raise Unsupported("there are more indexes than axes")
    rest: list[Any] = [WHOLE_AXIS] * (array.ndim - taken)
    place = next((k for k, part in enumerate(parts) if part is ...), len(parts))
    # An ellipsis parts two index arrays even where it stands for no axis.
    return [*parts[:place], *(rest or [...] * (place < len(parts))), *parts[place + 1 :]]


def _is_mask(part: Any) -> bool:
    return isinstance(part, Array) and part.dtype.kind == "b"


def _is_whole_axis(part: Any) -> bool:
    return isinstance(part, slice) and part.start is part.stop is part.step is None


def selection(b: Builder, array: Array, key: Any) -> tuple[Array, bool]:
    """A view of the elements that a subscript names, and whether reading them makes a copy."""
    parts = _parts(b, array, key)
    indexing = [part for part in parts if part is not None and part is not ...]
    masked = any(_is_mask(part) for part in parts)
    for mask in filter(_is_mask, parts):
        if mask.storage is array.storage and (mask.locate or array.locate):
            raise Unsupported("NumPy reads a mask while it writes, and this one overlaps its array")
    if masked or any(
        isinstance(a, Filter) and not _is_whole_axis(p) for a, p in zip(array.shape, indexing)
    ):
        array = dense(b, array)
    is_cut_list = array.is_list and array.ndim == 1 and isinstance(key, slice)
    if array.is_list and not is_cut_list and not isinstance(key, Expr):
        raise Unsupported("a list of lists is sliced")
    is_fancy = any(isinstance(part, Array) for part in parts)
    is_element = all(isinstance(part, Expr) for part in parts)
    axes = iter(array.shape)
    shape: list[Axis] = []
    pickers: list[Any] = []
    gathers: list[tuple[Any, Any]] = []
    spots: list[int] = []
    for position, part in enumerate(parts):
        if part is None:
            shape.append(ONE)
        elif isinstance(part, slice):
            axis = next(axes)
            cut = (
                None if isinstance(axis, Filter) or _is_whole_axis(part) else _slice(b, part, axis)
            )
            pickers.append((len(shape), cut))
            shape.append(cut.length if cut else axis)
        elif part is not ...:
            found = _gathered(b, part if is_element else _pinned_index(b, part), axes)
            if is_fancy:
                first_axis = gathers[0][1] if gathers else len(shape)
                spots.append(position)
                pickers += range(len(gathers), len(gathers) + len(found))
                gathers += [(each, first_axis) for each in found]
            else:
                pickers += found
    if not is_fancy:
        texts = [_spelled(part) for part in parts if part is not ...]
        spelling = None if None in texts else "{}[" + ", ".join(map(str, texts)) + "]"
        if all(_is_whole_axis(part) or part is ... for part in parts):
            return array, is_cut_list
        return array.view(shape, _locator(pickers, 0, 0, []), spelling), is_cut_list
    gathered, readers, _ = aligned(b, [each for each, _ in gathers])
    at = gathers[0][1] if spots[-1] - spots[0] == len(spots) - 1 else 0
    shape[at:at] = gathered
    view = array.view(shape, _locator(pickers, at, len(gathered), readers), None)
    view.scattered = True
    if not masked:
        reused(array)
    return view, True


def _pinned_index(b: Builder, part: Any) -> Any:
    """A view goes on meaning the same row, whatever becomes of its index."""
    if not isinstance(part, Expr):
        return part
    return b.pin(part if b.in_kernel else b.to_host(part), "index")


def _gathered(b: Builder, part: Any, axes: Any) -> list[Any]:
    """The index that a number, an index array or a mask gives for each axis that it takes."""
    if isinstance(part, Expr):
        if part.kind.family == "b":
            raise Unsupported("a flag is used as an index")
        size = next(axes)
        index = checked(b, part if b.in_kernel else b.to_host(part), size)
        insist_on(b, index)
        return [index]
    if not isinstance(part, Array):
        raise Unsupported(f"{describe(part)} is used as an index")
    if not _is_mask(part):
        size = next(axes)
        indexes = formula(b, part.shape, lambda index: checked(b, part.at(index), size), [part])
        insist_on(b, indexes)
        return [indexes]
    mask = dense(b, part)
    for own in mask.sizes:
        b.require_equal(own, next(axes), "a mask and its array")
    return list(places_where(b, mask))


def places_where(b: Builder, mask: Array) -> tuple[Array, ...]:
    axis = filter_by(b, mask)
    kind = INT64
    return tuple(
        formula(b, (axis,), lambda index, k=k: cast(index[0][k], kind))  # type: ignore[misc]
        for k in range(mask.ndim)
    )


def _locator(
    pickers: Sequence[Any], at: int, rank: int, readers: Sequence[Callable[[Index], Expr]]
) -> Callable[[Index], Index]:
    def locate(index: Index) -> Index:
        gathered, sliced = index[at : at + rank], (*index[:at], *index[at + rank :])

        def along(picker: Any) -> Any:
            if isinstance(picker, Expr):
                return picker
            if isinstance(picker, int):
                return cast(readers[picker](gathered), INT)
            axis, cut = picker
            return plus(cut.start, times(sliced[axis], cut.step)) if cut else sliced[axis]

        return tuple(map(along, pickers))

    return locate


def subscript(b: Builder, array: Array, key: Any) -> Any:
    view, copies = selection(b, array, key)
    if not view.ndim:
        if any(part is ... for part in (key if isinstance(key, tuple) else (key,))):
            raise Unsupported("an array with no axes has no rule")
        return view.at(())
    return copy_of_its_sort(b, view) if copies else view
