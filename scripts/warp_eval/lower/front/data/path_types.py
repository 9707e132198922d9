"""An array that takes its dtype from numbers whose types depend on the path taken.

Such a number is held in the widest of its types. One that has a fraction was no integer, so a guard
on the values can show that today's array has the widest dtype too.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from warp_eval.lower.front.builder import Builder
from warp_eval.lower.ir.build import make
from warp_eval.lower.ir.expr import BOOL, Expr, Kind
from warp_eval.lower.ir.spelling import samples_of

Outcome = Callable[[Sequence[Kind]], "tuple[np.dtype, ...] | None"]
"""The dtypes that today's code gives for numbers of these types. None if it is not known."""


def settle_dtype(b: Builder, numbers: Sequence[Expr], outcome: Outcome) -> None:
    """Leaves the call to today's code unless these numbers give the dtype that they are held in."""
    if not any(each in b.mixed for each in numbers):
        return
    if join := needed_proof(b, [(each.kind, b.kinds_of(each)) for each in numbers], outcome):
        proofs = [has_fraction(each) for each in numbers if each in b.mixed]
        proof = functools.reduce(functools.partial(make, join), proofs)
        if not all(samples_of(proof)):
            b.doubt_the_type()
        else:
            b.require(proof)


def needed_proof(
    b: Builder, numbers: Sequence[tuple[Kind, set[Kind]]], outcome: Outcome
) -> str | None:
    """How to join the fractions of numbers, each with the type that holds it and those it may have.
    None if there is nothing to prove here, or no way to prove it."""
    held = [kind for kind, _ in numbers]
    expected = outcome(held)
    mixed = [k for k, (_, kinds) in enumerate(numbers) if len(kinds) > 1]
    others = [(kinds, outcome(kinds)) for kinds in choices([kinds for _, kinds in numbers])]
    wrong = [
        (kinds, got) for kinds, got in others if kinds != held and (not got or got != expected)
    ]
    values_agree = _is_wide(expected) and all(_is_wide(got) for _, got in wrong)
    if not wrong or (values_agree and _stays_in_its_thread(b)):
        return None
    if all(held[k].family == "f" for k in mixed):
        integers = [[kinds[k].family in "biu" for k in mixed] for kinds, _ in wrong]
        if all(map(all, integers)):
            return "logical_or"
        if all(map(any, integers)):
            return "logical_and"
    b.doubt_the_type()
    return None


def joined_dtype(kinds: Sequence[Kind]) -> tuple[np.dtype, ...]:
    """The outcome for numbers that become the elements of one array."""
    return (np.result_type(*(kind.dtype for kind in kinds)),)


def has_fraction(number: Expr) -> Expr:
    return make("not_equal", number, make("floor", number), kind=BOOL)


def choices(possible: Sequence[set[Kind]]) -> Iterator[list[Kind]]:
    """Of numbers that may have the same types, all but the first go together, to keep them few."""
    keys = [(frozenset(kinds), kinds in possible[:k]) for k, kinds in enumerate(possible)]
    groups = list(dict.fromkeys(keys))
    for chosen in itertools.product(*(kinds for kinds, _ in groups)):
        yield [chosen[groups.index(key)] for key in keys]


def _is_wide(dtypes: tuple[np.dtype, ...] | None) -> bool:
    """Arithmetic in these gives the values that it does in a wider type."""
    return dtypes is not None and all(each.kind in "fc" or each == np.int64 for each in dtypes)


def _stays_in_its_thread(b: Builder) -> bool:
    """A thread's array shows its dtype only if it is written to, which the attempt's end tells."""
    site = (b.chain, b.node, "dtype")
    if not b.in_kernel or site in b.facts.pinned:
        return False
    b.unsettled.append((b.clock, site))
    return True


def settle_what_is_written(b: Builder) -> None:
    """The next attempt guards each dtype that a later array of a thread may have taken over."""
    written = [each for each in b.storages if each.scope.in_kernel and each.last_write]
    for moment, site in b.unsettled:
        if any(each.made > moment or each.is_slot for each in written):
            b.facts.note(b.facts.pinned, site)
