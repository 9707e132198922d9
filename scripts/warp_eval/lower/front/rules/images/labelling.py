"""Connected components of a graph or an image. SciPy numbers them by their least members."""

from __future__ import annotations

from typing import Any

import numpy as np

from warp_eval.lower.front.data.arrays import Array, Index, buffer_name
from warp_eval.lower.front.data.elementwise import array_of, as_type
from warp_eval.lower.front.data.placing import dense, formula, stored, unfilled
from warp_eval.lower.front.host.handing import READ, text_of
from warp_eval.lower.front.host.stand_ins import StandIn
from warp_eval.lower.front.looping.iterating import members_of
from warp_eval.lower.front.rules import NoRule, rule
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import TRUE, ZERO, both, cast, check, const, make, pick, product
from warp_eval.lower.ir.expr import INT, Expr, Kind

_NODE = Kind(np.dtype("int32"))


class _Edges(StandIn):
    """A square sparse matrix. Each entry is an edge, even one that holds a zero."""

    what = "a sparse matrix"

    def __init__(self, b: Walker, ends: list[Array], nodes: Expr) -> None:
        super().__init__(b)

        def end(index: Index) -> Expr:
            node = pick(index[0], [cast(each.at(index[1:]), INT) for each in ends])
            is_node = both(make("greater_equal", node, ZERO), make("less", node, nodes))
            return cast(check(node, is_node), _NODE)

        self.nodes = nodes
        self.ends = stored(b, formula(b, (const(2), *ends[0].sizes), end))

    def attribute(self, b: Walker, name: str) -> Any:
        return (self.nodes, self.nodes) if name == "shape" else super().attribute(b, name)


_Edges.methods = dict.fromkeys(("tocsr", "tocsc", "tocoo"), lambda b, matrix: matrix)


@rule(
    " ".join(
        f"scipy.sparse.{form}_{kind}"
        for form in ("coo", "csr", "csc")
        for kind in ("matrix", "array")
    )
)
def _from_entries(b: Walker, arg1: Any, shape: Any = None, dtype: Any = None) -> _Edges:
    if not isinstance(arg1, tuple) or len(arg1) != 2 or isinstance(arg1[1], Expr):
        raise NoRule
    if not isinstance(shape, tuple) or not all(isinstance(each, Expr) for each in shape):
        raise NoRule
    data, *ends = (dense(b, array_of(b, e)) for e in (arg1[0], *members_of(b, arg1[1], 2)))
    is_plain = dtype is None or np.dtype(dtype).kind in "biuf"
    if len(shape) != 2 or any(e.ndim != 1 for e in (data, *ends)) or not is_plain:
        raise NoRule
    if data.dtype.kind == "c" or any(each.dtype.kind != "i" for each in ends):
        raise NoRule
    for each in ends:
        b.require_equal(each.sizes[0], data.sizes[0], "a sparse matrix's entries and their places")
    rows, columns = (b.size(each) for each in shape)
    if rows is not columns:
        b.require_equal(rows, columns, "the sides of a graph's matrix")
    b.require(make("greater", rows, ZERO))
    return _Edges(b, ends, rows)


@rule("scipy.sparse.csgraph.connected_components")
def _components(
    b: Walker,
    csgraph: Any,
    directed: Any = TRUE,
    connection: Any = "weak",
    return_labels: Any = TRUE,
) -> Any:
    if b.in_kernel or not isinstance(csgraph, _Edges) or not isinstance(connection, str):
        raise NoRule
    if connection != "weak" and (connection != "strong" or b.static(directed, "`directed`")):
        raise NoRule
    labels = unfilled(b, (csgraph.nodes,), "int32", "labels")
    count = b.counted_by(
        f"label_graph({buffer_name(labels)}, {buffer_name(csgraph.ends)})", "n_components"
    )
    return (count, labels) if b.static(return_labels, "`return_labels`") else count


@rule("scipy.ndimage.label")
def _label(b: Walker, input: Any, structure: Any = None) -> tuple[Array, Expr]:
    image = dense(b, array_of(b, input))
    if b.in_kernel or image.ndim > 3 or image.dtype.kind == "c":
        raise NoRule
    b.size(product(image.sizes))
    b.require(make("greater", product(image.sizes), ZERO))
    mask = stored(b, as_type(b, image, bool))
    labels = unfilled(b, image.sizes, "int32", "labels")
    names = [buffer_name(labels), buffer_name(mask), text_of(b, structure, READ)]
    return labels, b.counted_by(f"label_image({', '.join(names)})", "n_components")
