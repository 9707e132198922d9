"""SciPy's k-d trees. A ball is a formula over all pairs, of which a later pass makes a search."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from warp_eval.lower.analyses.row_order import shows_row_order
from warp_eval.lower.front.data.arrays import SHORT, Array, Index, buffer_name
from warp_eval.lower.front.data.checks import insist_on
from warp_eval.lower.front.data.elementwise import array_of, as_type, mapped, numeric, reader
from warp_eval.lower.front.data.indexing import checked, places_where
from warp_eval.lower.front.data.placing import dense, formula, stored, unfilled
from warp_eval.lower.front.data.reducing import reduce
from warp_eval.lower.front.facts import Site
from warp_eval.lower.front.host.stand_ins import StandIn
from warp_eval.lower.front.language.members import attribute
from warp_eval.lower.front.rules import NoRule, Rule, rule
from warp_eval.lower.front.values import Host, Series
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import (
    FALSE,
    ONE,
    TRUE,
    TWO,
    ZERO,
    both,
    cast,
    check,
    const,
    make,
    pick,
    plus,
)
from warp_eval.lower.ir.expr import FLOAT, FLOAT64, INT, INT64, Expr
from warp_eval.lower.ir.program import Program
from warp_eval.lower.ir.spelling import samples_of
from warp_eval.lower.notes import Unsupported

MOST_NEIGHBOURS = 32
_INFINITY, _LEAF = const(np.inf), const(16)
_CLEAR = 1e-13
"""Squared distances that differ by this part compare alike, however a library rounds them."""


def _real(value: float) -> Expr:
    return const(value, FLOAT64)


def _coordinates(b: Walker, given: Any) -> Array:
    """SciPy raises for those that are not finite, and where squares overflow."""
    array = dense(b, array_of(b, given))
    if array.dtype.kind not in "iuf" or array.ndim > 2:
        raise NoRule
    if not (array.sizes[-1].is_const and 0 < array.sizes[-1].data <= SHORT):
        raise Unsupported(f"a tree of over {SHORT} dimensions has no rule")
    found: Array = as_type(b, array, float)
    return found


def _validated(b: Walker, points: Array) -> Array:
    found: Array = mapped(
        b, [points], lambda x: check(x, make("less", make("absolute", x), _real(1e100)))
    )
    return found


def _expect(b: Walker, given: Any, value: float) -> None:
    """Of a setting for which only this value has a rule."""
    if not isinstance(given, Expr) or set(samples_of(given)) != {value}:
        raise NoRule
    b.require(make("equal", cast(given, FLOAT), const(float(value))))


class _Tree(StandIn):
    what = "a k-d tree"

    def __init__(self, b: Walker, data: Any, site: Site = None) -> None:
        super().__init__(b, site)
        given = _coordinates(b, data)
        if given.ndim != 2:
            raise NoRule
        b.require(make("greater", given.sizes[0], ZERO))
        self.points = stored(b, _validated(b, given))
        # SciPy keeps the array itself, and has no defined answer once that is written.
        self.points.storage.follow(array_of(b, data).storage, "a tree's points")
        self.size, self.dimensions = self.points.sizes
        self.index = b.names.fresh("tree")
        b.line("read", f"{self.index} = point_tree({buffer_name(self.points)})")

    def attribute(self, b: Walker, name: str) -> Any:
        sizes = {"n": self.size, "m": self.dimensions}
        return sizes[name] if name in sizes else super().attribute(b, name)

    def queries(self, b: Walker, x: Any, p: Any, eps: Any) -> Array:
        _expect(b, p, 2)
        _expect(b, eps, 0)
        queries = _coordinates(b, x)
        b.require_equal(queries.sizes[-1], self.dimensions, "a tree's points and its queries")
        return queries

    def gaps(self, queries: Array, row: Index, point: Expr) -> list[Expr]:
        axes = map(const, range(self.dimensions.data))
        return [make("subtract", queries.at((*row, k)), self.points.at((point, k))) for k in axes]


def _squared(gaps: list[Expr]) -> Expr:
    return functools.reduce(lambda x, y: make("add", x, y), (make("square", gap) for gap in gaps))


def _is_within(gaps: list[Expr], radius: Expr) -> Expr:
    """A pair that rounding would decide fails the call. On a lattice nothing is rounded."""
    squared, bound = _squared(gaps), make("square", cast(radius, FLOAT64))
    steps = [make("multiply", gap, _real(1024)) for gap in gaps]
    is_exact = both(
        make("less", squared, _real(2**30)), *(make("equal", e, make("rint", e)) for e in steps)
    )
    is_clear = functools.reduce(
        lambda x, y: make("logical_or", x, y),
        [
            make("greater", squared, make("multiply", bound, _real(1 + _CLEAR))),
            make("less", squared, make("multiply", bound, _real(1 - _CLEAR))),
            is_exact,
        ],
    )
    return check(make("less_equal", squared, bound), is_clear)


def _radii(b: Walker, r: Any) -> Any:
    radii = numeric(b, r)
    if radii.kind.family not in "iuf":
        raise NoRule
    if isinstance(radii, Expr):
        radii = b.pin(radii, "radius") if b.in_kernel else b.to_host(b.pin(radii, "radius"))
        b.require(make("greater_equal", cast(radii, FLOAT), const(0.0)))
        return radii
    radii = as_type(b, dense(b, radii), float)
    radii = stored(b, mapped(b, [radii], lambda x: check(x, make("greater_equal", x, _real(0)))))
    if not b.in_kernel:
        # The host sizes the search by the largest, so no later kernel may take this one in.
        b.wait()
    return radii


class _Balls(StandIn):
    """For each query, the list of the points within reach, in order."""

    what = "the lists of a tree's neighbours"

    def __init__(self, b: Walker, tree: _Tree, mask: Array) -> None:
        super().__init__(b, tree.site)
        self._mask = mask

    def item(self, b: Walker, key: Any) -> Any:
        if not isinstance(key, Expr):
            return super().item(b, key)
        row = b.pin(checked(b, key, self._mask.sizes[0]), "row")
        insist_on(b, row)
        return _listed(b, self._mask.view(self._mask.shape[1:], lambda i: (row, *i), None))

    def series(self, b: Walker) -> Series:
        return Series(ZERO, self._mask.sizes[0], 1, lambda k: self.item(b, k))


def _listed(b: Walker, mask: Array) -> Array:
    [places] = places_where(b, mask)
    places.is_list, places.storage.read_only = True, "it changes a list of a tree's neighbours"
    return places


def _query_ball_point(
    b: Walker,
    tree: _Tree,
    x: Any,
    r: Any,
    p: Any = TWO,
    eps: Any = ZERO,
    workers: Any = ONE,
    return_sorted: Any = None,
    return_length: Any = FALSE,
) -> Any:
    queries, radii = tree.queries(b, x, p, eps), _radii(b, r)
    rows = queries.sizes[:-1]
    insist_on(b, _validated(b, queries))
    if isinstance(radii, Array):
        if (radii.ndim, queries.ndim) != (1, 2):
            raise NoRule
        b.require_equal(radii.sizes[0], rows[0], "the queries and their radii")
    radius = reader(radii, rows)

    def element(index: Index) -> Expr:
        return _is_within(tree.gaps(queries, index[:-1], index[-1]), radius(index[:-1]))

    mask = formula(b, (*rows, tree.size), element, [queries, tree.points])
    if b.static(return_length, "`return_length`"):
        return reduce(b, mask, "add", const(-1), kind=INT64)
    if not (bool(rows) if return_sorted is None else b.static(return_sorted, "`return_sorted`")):
        raise Unsupported("the order of a point's neighbours is the tree's own")
    return _Balls(b, tree, mask) if rows else _listed(b, mask)


def _count_neighbors(b: Walker, tree: _Tree, other: Any, r: Any, p: Any = TWO) -> Expr:
    if not isinstance(other, _Tree) or not isinstance(r, Expr):
        raise NoRule
    counts = _query_ball_point(b, tree, other.points, r, p, return_length=TRUE)
    return cast(reduce(b, counts, "add", None, kind=INT64), INT)


class _PairSet(StandIn):
    what = "a set of pairs"

    def __init__(self, b: Walker, tree: _Tree, ends: list[Array]) -> None:
        super().__init__(b, tree.site)
        self._ends = ends

    def series(self, b: Walker) -> Series:
        def pair(k: Expr) -> tuple[Expr, ...]:
            return tuple(cast(end.at((k,)), INT) for end in self._ends)

        return Series(ZERO, self._ends[0].sizes[0], 1, pair)


def _query_pairs(
    b: Walker, tree: _Tree, r: Any, p: Any = TWO, eps: Any = ZERO, output_type: Any = "set"
) -> Any:
    """They are listed by index, so the rule holds only if nothing depends on their order."""
    points, radius = tree.queries(b, tree.points, p, eps), _radii(b, r)
    if b.in_kernel or not isinstance(radius, Expr) or output_type not in ("set", "ndarray"):
        raise NoRule

    def element(index: Index) -> Expr:
        i, j = index
        return both(make("less", i, j), _is_within(tree.gaps(points, (i,), j), radius))

    mask = formula(b, (tree.size, tree.size), element, [tree.points])
    ends = [dense(b, each) for each in places_where(b, mask)]
    [count] = ends[0].sizes

    def review(program: Program) -> None:
        if shows_row_order(program, count):
            tree.give_up("the order of a tree's pairs is its own, and may show in the result")

    b.reviews.append(review)
    if output_type == "set":
        return _PairSet(b, tree, ends)
    return formula(b, (count, TWO), lambda i: pick(i[1], [e.at(i[:1]) for e in ends]), ends)


def _query(
    b: Walker,
    tree: _Tree,
    x: Any,
    k: Any = ONE,
    eps: Any = ZERO,
    p: Any = TWO,
    distance_upper_bound: Any = _INFINITY,
    workers: Any = ONE,
) -> tuple[Array, Array]:
    """One more neighbour is found than is asked for, to see a tie, which the tree would decide."""
    _expect(b, distance_upper_bound, np.inf)
    count = b.static(k, "the number of neighbours") if isinstance(k, Expr) else 0
    given = tree.queries(b, x, p, eps)
    if b.in_kernel or given.ndim != 2 or not 0 < count <= MOST_NEIGHBOURS:
        raise NoRule
    b.require(make("greater", tree.size, const(count)))
    queries, rows = stored(b, _validated(b, given)), given.sizes[0]
    found = unfilled(b, (rows, const(count + 1)), "int32", "nearest")
    b.line("device", f"find_nearest({buffer_name(found)}, {tree.index}, {buffer_name(queries)})")

    def squared(row: Expr, rank: Expr) -> Expr:
        return _squared(tree.gaps(queries, (row,), cast(found.at((row, rank)), INT)))

    def is_ahead(row: Expr, rank: Expr) -> Expr:
        margin = make("multiply", squared(row, plus(rank, 1)), _real(1 - _CLEAR))
        return make("less", squared(row, rank), margin)

    def place(index: Index) -> Expr:
        row, rank = (*index, ZERO)[:2]
        before = make("maximum", plus(rank, -1), ZERO)
        is_alone = both(*(is_ahead(row, each) for each in dict.fromkeys([rank, before])))
        return check(cast(found.at((row, rank)), INT64), is_alone)

    shape = (rows,) if count == 1 else (rows, const(count))
    distances = formula(b, shape, lambda i: make("sqrt", squared(*(*i, ZERO)[:2])), [found])
    return distances, formula(b, shape, place, [found])


_Tree.methods = {
    "query": _query,
    "query_ball_point": _query_ball_point,
    "query_pairs": _query_pairs,
    "count_neighbors": _count_neighbors,
}


@rule("scipy.spatial.cKDTree scipy.spatial.KDTree")
def _tree(
    b: Walker,
    data: Any,
    leafsize: Any = _LEAF,
    compact_nodes: Any = TRUE,
    copy_data: Any = FALSE,
    balanced_tree: Any = TRUE,
    boxsize: Any = None,
) -> _Tree:
    if boxsize is not None or not isinstance(leafsize, Expr):
        raise NoRule
    b.require(make("greater", cast(leafsize, INT), ZERO))
    return _Tree(b, data)


def _of_given_tree(name: str) -> Rule:
    def method(b: Walker, host: Host, /, *args: Any, **kwargs: Any) -> Any:
        if not host.path or b.in_kernel or attribute(b, host, "boxsize") is not None:
            raise NoRule
        data, scopes = attribute(b, host, "data"), b.scopes
        if not isinstance(data, Array) or not data.storage.is_mirrored:
            raise NoRule
        # Nothing writes its points, so it is built ahead of any loop that the query is in.
        b.scopes = scopes[:1]
        try:
            tree = _Tree(b, data)
        finally:
            b.scopes = scopes
        return tree.attribute(b, name).rule(b, *args, **kwargs)

    return method


for _name in _Tree.methods:
    rule(f"scipy.spatial.cKDTree.{_name} scipy.spatial.KDTree.{_name}")(_of_given_tree(_name))
