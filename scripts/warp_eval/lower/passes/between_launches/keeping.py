"""Keeps between calls the arrays that no captured call changed, and those made of them alone.

The captured calls only choose what is worth keeping. Each call checks that it still holds.
"""

from __future__ import annotations

import ast
from collections.abc import Mapping
from typing import NamedTuple

from warp_eval.lower.ir.host_lines import defined, has_role, host_statements, used
from warp_eval.lower.ir.names import Names
from warp_eval.lower.ir.spelling import tuple_text
from warp_eval.lower.ir.statements import (
    Block,
    Body,
    Launch,
    Line,
    Statement,
    can_fail,
    launches_in,
)
from warp_eval.lower.passes.between_launches.device_work import (
    call_in,
    is_passing_use,
    is_queued,
    written_by,
)
from warp_eval.lower.passes.between_launches.steady_sums import with_sums_apart

LEAST_BYTES = 2**16
"""Less than this is uploaded in about the time of a launch."""


class Steady(NamedTuple):
    """The lines that took one value from all captured calls, each with its bytes if it is an array.

    `others_vary` says that the calls differ. If not, a structure would be their whole answer.
    """

    lines: Mapping[str, int] = {}
    others_vary: bool = False


def with_kept_arrays(body: Body, names: Names, steady: Steady) -> Body:
    keeper = _Keeper(body, names, steady)
    kept = keeper.rewritten()
    return kept if keeper.has_structure or keeper.bytes >= LEAST_BYTES else body


class _Keeper:
    def __init__(self, body: Body, names: Names, steady: Steady) -> None:
        self._body, self._names, self._steady = body, names, steady
        self._all = list(host_statements(body))
        self._locals = {"call", "module", *(name for each in self._all for name in defined(each))}
        self._bytes_of: dict[str, int] = {}
        self._arrays: set[str] = set()
        self.bytes, self.has_structure = 0, False

    def rewritten(self) -> Body:
        result: Body = []
        rest = list(self._body)
        while rest:
            if run := self._structure_at(rest):
                made = {name for each in run for name in written_by(each)}
                lines = self._allocations(made)
                result = [each for each in result if each not in lines]
                result += self._structure([*lines, *run])
                del rest[: len(run)]
            elif apart := self._sums_apart(rest[0]):
                result += [*self._structure(apart[:-1]), apart[-1]]
                del rest[0]
            else:
                result.append(self._statement(rest.pop(0)))
        return result

    def _sums_apart(self, each: Statement) -> Body:
        if not (isinstance(each, Launch) and self._steady.others_vary):
            return []
        return with_sums_apart(each, {*self._arrays, *self._bytes_of}, self._names)

    def _statement(self, each: Statement) -> Statement:
        if not isinstance(each, Line) or not all(map(self._is_bound_once, defined(each))):
            return each
        sources = used(each) & self._locals
        is_steady = sources <= self._bytes_of.keys()
        if each.role == "let" and (each.text in self._steady.lines or is_steady):
            self._bytes_of.update(
                dict.fromkeys(defined(each), self._steady.lines.get(each.text, 0))
            )
        function, arguments = call_in(each)
        size = sum(self._bytes_of.get(name, 0) for name in sources)
        if each.role != "transfer" or function != "upload" or not (is_steady and size):
            return each
        [name] = defined(each)
        if not self._is_only_read(name, [each]):
            return each
        self._arrays.add(name)
        self.bytes += size
        label = self._names.fresh(f"kept_{name}")
        return Line("transfer", f"{name} = kept_upload({label!r}, {ast.unparse(arguments[0])})")

    def _is_bound_once(self, name: str) -> bool:
        return (
            len({getattr(each, "text", each) for each in self._all if name in defined(each)}) == 1
        )

    def _is_only_read(self, name: str, makers: Body) -> bool:
        users = [each for each in self._all if name in used(each) and each not in makers]
        return all(is_passing_use(each) and name not in written_by(each) for each in users)

    def _structure_at(self, rest: Body) -> Body:
        """The first statements, if they do all the writing to some arrays, from steady sources."""
        for end, last in enumerate(rest if self._steady.others_vary else [], 1):
            if not is_queued(last) or (isinstance(last, Launch) and can_fail(last.body)):
                break
            run = rest[:end]
            made = {name for each in run for name in written_by(each)}
            lines = self._allocations(made)
            sources = self._sources([*lines, *run]) - made
            if len(lines) != len(made) or not sources <= {*self._arrays, *self._bytes_of}:
                break
            if all(self._is_only_read(name, run) for name in made):
                return run if launches_in(run) else []
        return []

    def _allocations(self, made: set[str]) -> Body:
        lines = [
            each for each in self._body if has_role(each, "allocate") and defined(each) <= made
        ]
        return [each for each in lines if all(map(self._is_bound_once, defined(each)))]

    def _sources(self, body: Body) -> set[str]:
        return {name for each in body for name in used(each)} & self._locals

    def _structure(self, run: Body) -> Body:
        made = {name for each in run for name in written_by(each)}
        results, sources = ", ".join(sorted(made)), self._sources(run) - made
        arrays, numbers = sorted(sources & self._arrays), sorted(sources - self._arrays)
        name = self._names.fresh(f"build_{min(made)}")
        body = [*run, Line("step", f"return {results}")]
        call = f"{results} = kept_structure({name}, {tuple_text(arrays)}, {tuple_text(numbers)})"
        self._arrays |= made
        self.has_structure = True
        function = Block(launches_in(run)[0].origin, f"def {name}()", body)
        return [function, Line("step", call)]
