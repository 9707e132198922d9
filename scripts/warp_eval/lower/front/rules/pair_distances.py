"""`pdist` is the upper triangle of `cdist`, as a filtered axis that `squareform` unfolds again."""

from __future__ import annotations

from typing import Any

from warp_eval.lower.front.data.arrays import Array, Index
from warp_eval.lower.front.data.elementwise import array_of
from warp_eval.lower.front.data.placing import dense, filter_by, formula
from warp_eval.lower.front.rules import NoRule, rule
from warp_eval.lower.front.rules.composed import cross_distances
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import ZERO, const, make, select


@rule("scipy.spatial.distance.pdist")
def _condensed(b: Walker, X: Any, metric: Any = "euclidean") -> Array:
    points = dense(b, array_of(b, X))
    if points.dtype.kind == "c":
        raise NoRule
    square = cross_distances(b, points, points, metric)
    axis = filter_by(b, formula(b, square.shape, lambda index: make("less", *index)))
    b.scopes[0].cache["triangle", axis] = square.shape
    return formula(b, (axis,), lambda index: square.at(index[0]), [square])


@rule("scipy.spatial.distance.squareform")
def _square_form(b: Walker, X: Any) -> Array:
    condensed = array_of(b, X)
    shape = b.scopes[0].cache.get(("triangle", *condensed.shape))
    if shape is None:
        raise NoRule
    # No points give the same empty triangle as one does.
    b.require(make("greater", shape[0], ZERO))

    def element(index: Index) -> Any:
        i, j = index
        other = select(make("less", i, j), condensed.at(((i, j),)), condensed.at(((j, i),)))
        return select(make("equal", i, j), const(0, condensed.kind), other)

    made = formula(b, shape, element, [condensed])
    made.storage.expanded = True
    return made
