"""Rules that read and write tensors through indexes."""

from __future__ import annotations

import functools
from typing import Any

from warp_eval.lower.front.data.along import WHOLE_AXIS
from warp_eval.lower.front.data.arrays import Array
from warp_eval.lower.front.data.checks import insist_on
from warp_eval.lower.front.data.elementwise import apply, mapped
from warp_eval.lower.front.data.indexing import selection
from warp_eval.lower.front.data.placing import constant, copy, dense, formula
from warp_eval.lower.front.data.reducing import identity
from warp_eval.lower.front.data.storing import assign
from warp_eval.lower.front.rules import NoRule
from warp_eval.lower.front.rules.shapes import with_new_axes
from warp_eval.lower.front.tensors.elementwise import torch_ufunc
from warp_eval.lower.front.tensors.operators import in_kind, tensor_item, write_tensor
from warp_eval.lower.front.tensors.shapes import axis_of, expand, item_along, tensor_shape
from warp_eval.lower.front.tensors.table import as_numpy, spelled
from warp_eval.lower.front.tensors.values import number_of
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import FALSE, ONE, TRUE, ZERO, cast, check, const, make, plus
from warp_eval.lower.ir.expr import INT, INT64, Expr
from warp_eval.lower.notes import Unsupported


def _not_negative(b: Walker, index: Array) -> Array:
    """Unlike a subscript, these functions raise for a negative index."""
    zero = const(0, index.kind)
    made: Array = mapped(b, [index], lambda i: check(i, make("greater_equal", i, zero)))
    return made


@spelled("torch.index_select .index_select()")
def _index_select(b: Walker, input: Any, dim: Any, index: Any) -> Array:
    return item_along(
        b, input, dim, _not_negative(b, index if index.ndim else with_new_axes(index, [0]))
    )


@spelled("torch.masked_select .masked_select()")
def _masked_select(b: Walker, input: Any, mask: Any) -> Array:
    return tensor_item(b, input, expand(b, mask, tensor_shape(b, input)))


@spelled("torch.nonzero .nonzero() torch.argwhere .argwhere()")
def _nonzero(b: Walker, input: Any, *, as_tuple: Any = FALSE) -> Any:
    if not input.ndim:
        raise NoRule
    return as_numpy(b, "nonzero" if b.static(as_tuple, "`as_tuple`") else "argwhere", input)


def _corner(b: Walker, tensor: Array, sizes: tuple[Expr, ...], skipped: int = -1) -> Array:
    """An index tensor may be smaller than what it goes with."""
    own = tensor_shape(b, tensor)
    if len(own) != len(sizes) or not own:
        raise NoRule
    cuts = []
    for axis, (size, wanted) in enumerate(zip(own, sizes)):
        if axis != skipped:
            b.require(make("less_equal", wanted, size))
        cuts.append(WHOLE_AXIS if axis == skipped or size is wanted else slice(None, wanted))
    return selection(b, tensor, tuple(cuts))[0]


def _targets(b: Walker, input: Array, dim: Any, index: Array) -> Array:
    """The view of the elements that `gather` reads and `scatter` writes."""
    axis, sizes = axis_of(b, dim, input), tensor_shape(b, index)
    index = _not_negative(b, dense(b, index))

    def counting(k: int) -> Array:
        shape = [size if place == k else ONE for place, size in enumerate(sizes)]
        return formula(b, shape, lambda i: cast(i[k], INT64))

    key = tuple(index if k == axis else counting(k) for k in range(len(sizes)))
    return selection(b, _corner(b, input, sizes, axis), key)[0]


@spelled("torch.gather .gather()")
def gather(b: Walker, input: Any, dim: Any, index: Any) -> Array:
    return copy(b, _targets(b, input, dim, index))


def _apart(target: Array, *operands: Any) -> None:
    if any(getattr(each, "storage", None) is target.storage for each in operands):
        raise Unsupported("PyTorch may refuse to scatter from a tensor into itself")


def _join(b: Walker, input: Array, view_of: Any, source: Any, how: str | None, own: bool) -> None:
    """`view_of` gives the elements of a tensor that the values of `source` go to."""
    _apart(input, source)
    if how in (None, "sum", "add") and own:
        assign(b, view_of(input), source, how and "add")
        return
    if how not in ("sum", "mean", "amax", "amin") or input.kind.family == "b":
        raise NoRule
    sizes, sums = tensor_shape(b, input), how in ("sum", "mean")

    def sign(tensor: Any) -> Any:
        """The least is found as the greatest of the opposites."""
        return torch_ufunc(b, "neg", tensor) if how == "amin" else tensor

    if (how == "mean" or how == "amin") and input.kind.family != "f":
        raise NoRule
    join = "add" if sums else "maximum"
    joined = copy(b, sign(input)) if own else constant(b, sizes, identity(join, input.kind))
    counts = constant(b, sizes, const(int(own), INT64))
    assign(b, view_of(joined), sign(source), join)
    if how == "mean" or not own:
        assign(b, view_of(counts), ONE, "add")
    result = sign(joined)
    if how == "mean":
        result = apply(b, "divide", [result, in_kind(b, counts, input.kind)])
    assign(b, input, as_numpy(b, "where", torch_ufunc(b, "gt", counts, ZERO), result, input))


def _scatter_reduce(
    b: Walker, input: Any, dim: Any, index: Any, src: Any, reduce: Any, *, include_self: Any = TRUE
) -> Any:
    _apart(input, index)
    source = number_of(src)
    if isinstance(source, Array):
        source = _corner(b, source, tensor_shape(b, index))
    if not isinstance(reduce, (str, type(None))):
        raise NoRule
    own = b.static(include_self, "`include_self`")
    view_of = functools.partial(_targets, b, dim=dim, index=index)
    _join(b, input, view_of, in_kind(b, source, input.kind), reduce, own)
    return input


def _scatter(
    b: Walker, input: Any, dim: Any, index: Any, src: Any = None, value: Any = None
) -> Any:
    return _scatter_reduce(b, input, dim, index, src or value, None)


def _scatter_add(b: Walker, input: Any, dim: Any, index: Any, src: Any) -> Any:
    return _scatter_reduce(b, input, dim, index, src, "sum")


def _rows(b: Walker, input: Array, dim: Any, index: Array) -> Array:
    rows = _not_negative(b, index if index.ndim else with_new_axes(index, [0]))
    return selection(b, input, (*[WHOLE_AXIS] * axis_of(b, dim, input), rows))[0]


def _index_add(
    b: Walker, input: Any, dim: Any, index: Any, source: Any, *, alpha: Any = ONE
) -> Any:
    _apart(input, index, source)
    scaled = source if alpha is ONE else torch_ufunc(b, "mul", source, alpha)
    assign(b, _rows(b, input, dim, index), scaled, "add")
    return input


def _index_copy(b: Walker, input: Any, dim: Any, index: Any, source: Any) -> Any:
    _apart(input, index, source)
    write_tensor(b, _rows(b, input, dim, index), source)
    return input


def _index_put(b: Walker, input: Any, indices: Any, values: Any, accumulate: Any = FALSE) -> Any:
    _apart(input, values, *indices)
    adds = b.static(accumulate, "`accumulate`")
    assign(b, selection(b, input, tuple(indices))[0], values, "add" if adds else None)
    return input


def _on_a_copy(function: Any) -> Any:
    @functools.wraps(function)
    def call(b: Walker, input: Any, *args: Any, **kwargs: Any) -> Any:
        return function(b, copy(b, input), *args, **kwargs)

    return call


for _each in (_scatter, _scatter_add, _scatter_reduce, _index_add, _index_copy, _index_put):
    _name = _each.__name__.strip("_")
    spelled(f".{_name}_()")(_each)
    spelled(f"torch.{_name} .{_name}()")(_on_a_copy(_each))


@spelled("F.one_hot")
def _one_hot(b: Walker, input: Any, num_classes: Any = None) -> Array:
    if num_classes is None or num_classes is const(-1):
        num_classes = plus(cast(as_numpy(b, "max", input), INT), 1)
    count, input = b.size(number_of(num_classes)), dense(b, _not_negative(b, input))
    classes = mapped(b, [input], lambda i: check(i, make("less", cast(i, INT), count)))
    insist_on(b, classes)
    places = as_numpy(b, "arange", count)
    made: Array = in_kind(
        b, apply(b, "equal", [with_new_axes(classes, [input.ndim]), places]), INT64
    )
    return made


@spelled("torch.bincount .bincount()")
def _bin_count(b: Walker, input: Any, weights: Any = None, minlength: Any = ZERO) -> Any:
    counts = as_numpy(b, "bincount", input, weights, number_of(minlength))
    return in_kind(b, counts, weights.kind) if weights and weights.kind.family == "f" else counts
