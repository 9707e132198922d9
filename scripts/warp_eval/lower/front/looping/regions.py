"""A loop or a branch that is decided at run time, and the variables that it assigns."""

from __future__ import annotations

import ast
import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

from warp_eval.lower.front.builder import Scope
from warp_eval.lower.front.data.arrays import Array, arrays_in
from warp_eval.lower.front.data.placing import reused
from warp_eval.lower.front.data.storage import Formulas, Storage
from warp_eval.lower.front.facts import Site
from warp_eval.lower.front.language.variables import name_in, peek, settled
from warp_eval.lower.front.looping.list_members import ListMembers
from warp_eval.lower.front.looping.slots import (
    Form,
    Handover,
    content_of,
    form_of,
    host_names,
    make_slot,
    wider_form,
)
from warp_eval.lower.front.values import ANYTHING, UNBOUND, Key, Unknown, Unset
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import cast
from warp_eval.lower.ir.expr import Expr, Var, is_stable
from warp_eval.lower.ir.statements import Block, Line
from warp_eval.target.syntax import bound_by, in_scope


class Carrier:
    """A carried scalar. It is assigned where the source assigns it, also in the regions inside."""

    def __init__(self, region: Region, key: Key, var: Var) -> None:
        self.region, self.key, self.var = region, key, var
        self.known: set[Expr] = {var}

    def assign(self, value: Any) -> Expr:
        b, var = self.region.b, self.var
        self.region.admit(self.key, value)
        handover = Handover(b)
        handover.add(var, value)
        handover.finish()
        b.written[var] = b.tick()
        is_plain = is_stable(value) and (not value.args or value.op == "linear")
        kept = cast(value, var.kind) if is_plain and value.kind == var.kind else var
        self.known.add(kept)
        return kept


class Region:
    def __init__(
        self, b: Walker, site: Site, statements: Sequence[ast.AST], *, is_loop: bool
    ) -> None:
        self.b, self.site, self.is_loop = b, site, is_loop
        self.slots: dict[Key, Any] = {}
        self.is_parallel = False
        self._frames = {frame.key for frame in b.frames}
        self._keys = b.facts.assigned[site]
        # `a += b` rebinds a number and leaves an array bound, so those are noticed as they come.
        updates = {e.target for e in in_scope(statements) if isinstance(e, ast.AugAssign)}
        names = [e for e in in_scope(statements) if isinstance(e, ast.Name) and e not in updates]
        local = [name for name in bound_by(names) if name in b.frame.locals]
        self._keys.update(((b.frame.key, name), None) for name in local)
        self._forms: dict[Key, Form | None] = b.facts.carried[site]
        self._inherited: list[Key] = []
        self._ends: list[dict[Key, Any]] = []
        self._moves: list[tuple[Storage, Storage]] = []
        self._scope: Scope | None = None
        self._list_members = ListMembers(b, site)

    def notice(self, key: Key) -> None:
        if key not in self._keys and (isinstance(key[0], str) or key[0] in self._frames):
            self._keys[key] = None
            self.b.facts.restart()

    def expect(self, key: Key, value: Any) -> None:
        """One arm of a turn reads what another arm gave the variable in an earlier turn."""
        if self.is_loop and key in self._forms and self._forms[key] is None:
            self.admit(key, value)

    @contextlib.contextmanager
    def opened(self) -> Iterator[Region]:
        """Around the whole statement, which must be written before this ends."""
        b = self.b
        outer = b.carriers
        b.carriers = {k: c for k, c in outer.items() if c.var.on_host != b.in_kernel}
        self._before = {key: peek(b, key) for key in self._keys}
        self._inherited = [key for key in self._keys if key in b.carriers]
        self._open_slots()
        self._start = self._bindings_at_start()
        b.regions.append(self)
        yield self
        b.regions.pop()
        self._close()
        b.carriers = outer

    def _open_slots(self) -> None:
        b, handover = self.b, Handover(self.b)
        for key in [key for key in self._forms if key not in self._inherited]:
            old = settled(b, self._before[key]) if self.is_loop else self._before[key]
            has_value = not isinstance(old, (Unset, Unknown))
            if self.is_loop and has_value:
                self._forms[key] = self._forms[key] or form_of(b, old, name_in(key))
                if isinstance(old, Expr):
                    self.admit(key, old)
            if (form := self._forms[key]) is None:
                continue
            slot = self.slots[key] = make_slot(b, form, name_in(key), old)
            if isinstance(slot, Expr):
                b.mix(slot, b.facts.kinds[self.site, key])
            if isinstance(slot, Var):
                b.carriers[key] = Carrier(self, key, slot)
                has_value = has_value and isinstance(old, Expr)
                has_value = has_value and wider_form(b, form, old, name_in(key)) == form
            if has_value and (self.is_loop or isinstance(slot, Var)):
                self.admit(key, old)
                self._hand_in(handover, slot, old)
                self._before[key] = slot
            else:
                b.unset.update(host_names(slot))
        self._join(handover.finish(), next((s for s in reversed(b.scopes) if s.is_loop), None))

    def _hand_in(self, handover: Handover, slot: Any, old: Any) -> None:
        """In an outer loop's first turn, what that loop carries may have no value yet."""
        b = self.b
        unset = [name for name in host_names(old) if name in b.unset]
        if not unset or b.in_kernel:
            handover.add(slot, old)
            return
        own = Handover(b)
        own.add(slot, old)
        with b.opened() as scope:
            handover.moves += own.finish()
        b.scope.body.append(Block(b.origin, f"if {unset[0]!r} in locals()", scope.body))
        b.unset.update(host_names(slot))

    def _bindings_at_start(self) -> dict[Key, Any]:
        start = dict(self._before)
        for key in self._keys if self.is_loop else ():
            old = start[key]
            if key in self._inherited:
                start[key] = (
                    old if isinstance(old, Unknown) else self._if_set(old, self.b.carriers[key].var)
                )
            elif key in self.slots:
                start[key] = self._if_set(old, self.slots[key])
            else:
                start[key] = old if key in self._forms else Unknown(self.site, key)
        return start

    def _if_set(self, old: Any, slot: Any) -> Any:
        """The host raises by itself if a name is unbound, and Numba reads a zero."""
        unchecked = self.b.in_kernel and self.b.numba is None
        return UNBOUND if old is UNBOUND and unchecked else slot

    def admit(self, key: Key, value: Any) -> None:
        """Makes sure that the slot can hold the value, if need be in the next attempt."""
        form = self._forms[key]
        name = name_in(key)
        wider = (
            form_of(self.b, value, name)
            if form is None
            else wider_form(
                self.b, form, value, name, self.slots.get(key), in_branch=not self.is_loop
            )
        )
        if isinstance(value, Expr):
            kinds, known = self.b.kinds_of(value), self.b.facts.kinds[self.site, key]
            self.b.facts.changed |= not kinds <= {*known, wider}
            known |= kinds
        if wider != form:
            self._forms[key] = wider
            self.b.facts.restart()

    def enter(self, scope: Scope) -> None:
        """At the start of the loop's body, or of each arm."""
        self._scope = scope
        scope.slots = [
            array.storage for array in arrays_in([*map(content_of, self.slots.values())])
        ]
        self.b.variables.update(self._start)
        self._list_members.reset(unsettling=self.is_loop)

    def leave(self) -> None:
        """At the end of an arm or a turn, and before a jump out of the turn."""
        b, handover = self.b, Handover(self.b)
        end = {key: b.variables[key] for key in self._keys}
        for key, value in end.items():
            carrier = b.carriers.get(key)
            if key not in self._forms and not carrier:
                continue
            if isinstance(value, Unknown) and value is not self._start[key]:
                settled(b, value)
            if isinstance(value, (Unknown, Unset)):
                continue
            if carrier is None:
                self.admit(key, value)
                handover.add(self.slots[key], value)
            elif not (isinstance(value, Expr) and value in carrier.known):
                carrier.assign(value)
        self._moves += handover.finish()
        self._ends.append(end)
        self._list_members.review()

    def _close(self) -> None:
        b, scope = self.b, self._scope
        assert scope
        self._name_unassigned()
        self._list_members.reset(unsettling=True)
        if self.is_loop:
            self._review(scope)
            self._join(self._moves, scope)
            b.variables.update(self._start)
        else:
            self._join(self._moves, next((s for s in reversed(b.scopes) if s.is_loop), None))
            b.variables.update({key: self._merged(key) for key in self._keys})
        for storage in scope.slots:
            storage.moved = False

    def _name_unassigned(self) -> None:
        """A result that no path has given yet is still handed on, so the host needs its name."""
        names = [
            name
            for key, slot in self.slots.items()
            if self._before[key] is ANYTHING
            and (self.is_loop or any(end[key] is ANYTHING for end in self._ends))
            for name in host_names(slot)
        ]
        if names and not self.b.in_kernel:
            self.b.scope.body.insert(-1, Line("step", f"{' = '.join(names)} = None"))

    def _merged(self, key: Key) -> Any:
        values = [end[key] for end in self._ends if end[key] is not ANYTHING] or [ANYTHING]
        first = values[0]
        is_old = first is self._start[key] or not isinstance(first, (Expr, Array, tuple))
        lasts = is_old and (first is self._start[key] or first is None or isinstance(first, str))
        if all(value is first for value in values) and (lasts or _is_constant(first)):
            return first
        slot = self.b.carriers[key].var if key in self.b.carriers else self.slots.get(key)
        if slot is None:
            return Unknown(self.site, key)
        unknown = next((value for value in values if isinstance(value, Unknown)), None)
        return unknown or self._if_set(UNBOUND if any(v is UNBOUND for v in values) else None, slot)

    def _review(self, scope: Scope) -> None:
        """A formula from before the loop is stale in one turn if the last changed its source."""
        for storage in scope.used:
            storage.check_source()
            if isinstance(storage.content, Formulas):
                if storage.changed_since(scope.started):
                    storage.needs_memory()
                reused(Array(storage, storage.shape))

    def _join(self, moves: Sequence[tuple[Storage, Storage]], loop: Scope | None) -> None:
        for slot, source in moves:
            ours, theirs = slot.aliases, source.aliases
            if source.source:
                self._borrow(slot, source.source[0])
            elif source.read_only:
                ours.shared = ours.shared or self.b.origin
            if ours is not theirs:
                ours.members += theirs.members
                ours.shared, ours.mutated = (
                    ours.shared or theirs.shared,
                    ours.mutated or theirs.mutated,
                )
                for member in theirs.members:
                    member.aliases = ours
            source.moved = source is not slot
            if loop and source.made < loop.started and source not in loop.slots:
                # The next turn will find it under both names.
                ours.shared = ours.shared or self.b.origin
                ours.mutated |= source.changed_since(loop.started)
            if any(member.dirty and member.is_slot for member in ours.members):
                self._spread_write(slot)

    def _borrow(self, slot: Storage, lender: Storage) -> None:
        """The slot may be a view of the lender, of which it holds a copy."""
        slot.aliases.shared = slot.aliases.shared or self.b.origin
        self.b.sharing.lend(lender)

    def _spread_write(self, slot: Storage) -> None:
        for member in slot.aliases.members:
            member.dirty = True
            if member.host:
                self.b.facts.note(self.b.facts.written, member.site)


def _is_constant(value: Any) -> bool:
    return value is ANYTHING or (isinstance(value, Expr) and value.is_const)
