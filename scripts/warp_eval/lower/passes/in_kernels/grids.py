"""The host's statements that list the points round each cell of a grid, and a thread's look-up."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from warp_eval.lower.analyses.gaps import Gap, Sides
from warp_eval.lower.ir.build import (
    TRUE,
    ZERO,
    both,
    cast,
    check,
    const,
    load,
    make,
    minus,
    plus,
    product,
    select,
    times,
)
from warp_eval.lower.ir.expr import FLOAT, INT, Buffer, Expr, Range, Var, node
from warp_eval.lower.ir.host_lines import defined, has_role, mentioned, used
from warp_eval.lower.ir.loops import counter, signed_turn_count
from warp_eval.lower.ir.magnitudes import SMALL
from warp_eval.lower.ir.names import Names
from warp_eval.lower.ir.spelling import host_text, tuple_text
from warp_eval.lower.ir.statements import Block, Body, Launch, Line, Statement, Store, stored_in
from warp_eval.lower.ir.substitution import replace_nodes, substitute
from warp_eval.lower.passes.between_launches.copies import allocation
from warp_eval.lower.passes.in_kernels.elements import is_in_range

MOST_GRID_AXES = 3
_BUILDER = "cell_lists"


@dataclass(eq=False)
class Search:
    """A loop over `count` points, which are spelled in terms of `var`. `needs` are its proof's."""

    var: Var
    count: Expr
    points: tuple[Expr, ...]
    queries: tuple[Expr, ...]
    periods: tuple[Expr, ...]
    needs: frozenset[Expr]

    def _tests(self) -> list[Expr]:
        tests = (each for each in self.needs if each.kind.family == "b")
        return sorted(tests, key=lambda each: each.serial)

    @property
    def point_tests(self) -> list[Expr]:
        return [each for each in self._tests() if self.var in each.free]

    @property
    def thread_tests(self) -> list[Expr]:
        return [each for each in self._tests() if self.var not in each.free and not each.on_host]

    @property
    def reach(self) -> str:
        """Where the host finds that the proof does not apply, every point is near."""
        widths = [each for each in self.needs if each.kind.family == "f"]
        numbers = [float(np.max([each.data for each in widths if each.is_const], initial=0))]
        texts = sorted({host_text(each) for each in widths if not each.is_const})
        tests = sorted({host_text(e) for e in self._tests() if e.on_host and e is not TRUE})
        listed = ", ".join([*texts, *(host_text(const(each)) for each in numbers if each)])
        return f"widest([{listed}], [{', '.join(tests)}])" if tests else f"widest([{listed}])"


class _Grid(NamedTuple):
    """Each axis has a scale, a number of cells, and a limit on a query's coordinate."""

    starts: Buffer
    members: Buffer
    longest: Var
    axes: list[tuple[Var, Var, Var]]


class Visit(NamedTuple):
    """A thread's part of the members, out of `total` points. All take `longest` turns, if set."""

    total: Expr
    members: Buffer
    first: Expr
    end: Expr
    longest: Expr | None

    def turns(self) -> tuple[Range, Expr, Expr]:
        """A range, the point of each of its turns, and whether the turn has one."""
        span = (
            counter("near", self.longest) if self.longest else counter("near", self.end, self.first)
        )
        slot = plus(self.first, span.var) if self.longest else span.var
        is_listed = make("less", slot, self.end) if self.longest else TRUE
        return span, cast(load(self.members, (slot,)), INT), is_listed


class Grids:
    """`in_step` is for threads that cannot diverge."""

    def __init__(self, names: Names, known: Sequence[Expr], *, in_step: bool) -> None:
        self.known, self._names, self._in_step = known, names, in_step
        self._counters: dict[Expr, Range] = {}
        self._built: dict[tuple[tuple[Expr, ...], str], tuple[_Grid, set[str]]] = {}

    def forget(self) -> None:
        self._built.clear()

    def forget_after(self, done: Statement) -> None:
        """A grid serves later launches until something that it was made from may have changed."""
        if isinstance(done, Launch):
            changed = {buffer.name for buffer in stored_in(done.body)}
        else:
            only_reads = has_role(done, "let", "guard", "allocate", "read")
            is_build = isinstance(done, Line) and _BUILDER in mentioned(done.text)
            changed = {*defined(done), *(() if only_reads or is_build else used(done))}
        for key, (_, sources) in list(self._built.items()):
            if isinstance(done, Block) or changed & sources:
                del self._built[key]

    def search(self, sides: Sides, count: Expr, proofs: Mapping[Gap, frozenset[Expr]]) -> Search:
        var = self._counters.setdefault(count, counter("j", count)).var
        periods = [gap.period and sides.on_host(gap.period) for gap in proofs]
        needs = sorted(
            {each for proof in proofs.values() for each in proof}, key=lambda e: e.serial
        )
        return Search(
            var,
            count,
            tuple(substitute(gap.point, {sides.var: var}) for gap in proofs),
            tuple(gap.query for gap in proofs),
            tuple(each or const(np.inf) for each in periods),
            frozenset(substitute(each, {sides.var: var}) for each in needs),
        )

    def visit(self, search: Search, launch: Launch, before: Body) -> Visit:
        """Adds to `before` what builds the grid, unless an earlier one serves."""
        grid = self._grid(search, launch, before)
        cell, tests = ZERO, list(search.thread_tests)
        for query, (scale, cells, limit) in zip(search.queries, grid.axes):
            place = cast(query, FLOAT)
            tests.append(make("less_equal", make("absolute", place), limit))
            whole = cast(make("floor", make("multiply", place, scale)), INT)
            cell = plus(times(cell, cells), make("wrap", whole, cells))
        cell, applies = self._safely(cell), self._safely(both(*tests))
        # The list after the last cell's has all the points.
        everywhere = product([cells for _, cells, _ in grid.axes])
        cell = check(cell, applies) if self._in_step else select(applies, cell, everywhere)
        cell = node("named", (cell,), INT, ("cell", launch.origin))
        # The remainder changes nothing, but shows that a slot fits the 32 bits that loops count in.
        slots = (cast(load(grid.starts, (plus(cell, k),)), INT) for k in (0, 1))
        first, end = (make("wrap", slot, const(SMALL)) for slot in slots)
        return Visit(
            search.count, grid.members, first, end, grid.longest if self._in_step else None
        )

    def _grid(self, search: Search, launch: Launch, before: Body) -> _Grid:
        places = [cast(each, FLOAT) for each in search.points]
        places[0] = select(both(*search.point_tests), places[0], const(np.nan))
        rounding = max(float(np.finfo(each.kind.dtype).eps) for each in search.points)
        periods = tuple_text([host_text(each) for each in search.periods])
        threads = host_text(product([signed_turn_count(span) for span in launch.threads]))
        settings = f"{search.reach}, {periods}, {rounding:.2g}, {threads}"
        key = (tuple(places), settings)
        if key not in self._built:
            listing = self._listing(search, places, launch)
            [points] = stored_in(listing.body)
            grid = self._named(len(places))
            axes = [tuple_text([var.data for var in axis]) for axis in grid.axes]
            results = ", ".join([grid.starts.name, grid.members.name, grid.longest.data, *axes])
            build = Line("step", f"{results} = {_BUILDER}({points.name}, {settings})")
            before += [allocation(points), listing, build]
            self._built[key] = grid, {*used(listing), *used(build)} - {points.name}
        return self._built[key][0]

    def _listing(self, search: Search, places: Iterable[Expr], launch: Launch) -> Launch:
        """A point that fails a test gets a NaN, on which the grid has one cell."""
        shape = (const(len(search.points)), make("maximum", search.count, ZERO))
        points = Buffer(self._names.fresh("coordinates"), FLOAT.dtype, shape, is_fresh=True)
        stores: Body = [
            Store(
                launch.origin, points, (const(k), search.var), cast(self._safely(e), points.element)
            )
            for k, e in enumerate(places)
        ]
        return Launch(launch.origin, "list_points", [self._counters[search.count]], stores)

    def _named(self, rank: int) -> _Grid:
        def number(hint: str, *, whole: bool = False) -> Var:
            var = Var(self._names.fresh(hint), INT if whole else FLOAT, host=True)
            var.is_small = var.is_size = whole
            return var

        longest = number("longest_list", whole=True)
        axes = [
            (number(f"scale_{k}"), number(f"cells_{k}", whole=True), number(f"limit_{k}"))
            for k in "xyz"[:rank]
        ]
        # No statement knows their lengths, so no index into them counts as proven.
        starts, members = (
            Buffer(self._names.fresh(hint), np.dtype("int32"), (ZERO,))
            for hint in ("cell_starts", "cell_members")
        )
        return _Grid(starts, members, longest, axes)

    def _safely(self, expr: Expr) -> Expr:
        """It is computed where the source may not have, so it must read nothing out of range."""

        @functools.cache
        def guarded(each: Expr) -> Expr | None:
            if each.op != "load":
                return None
            index = tuple(replace_nodes(place, guarded) for place in each.args)
            value = node("load", index, each.kind, each.data)
            if is_in_range(each.data, index, self.known):
                return value
            ends = [
                e for at, n in zip(index, each.data.shape) for e in (at, minus(minus(n, at), 1))
            ]
            inside = both(*(make("greater_equal", end, ZERO) for end in ends))
            return select(inside, value, const(0, each.kind))

        return replace_nodes(expr, guarded)
