"""After an attempt: a formula whose elements are computed too often gets memory."""

from __future__ import annotations

from warp_eval.lower.front.builder import Builder
from warp_eval.lower.front.data.storage import Formulas
from warp_eval.lower.ir.expr import Formula, Place, walk
from warp_eval.lower.ir.substitution import substitute

WORTH_MEMORY = 100
"""Operations that must be saved on each element, to pay for writing it out and reading it back."""
MOST_PLACES = 64


def store_what_is_recomputed(b: Builder) -> None:
    """The last formula comes first, since one that is kept reads its own sources only once."""
    held = {
        part: storage
        for storage in b.storages
        if isinstance(storage.content, Formulas)
        for part in storage.content.parts
    }
    wanted = {formula: dict(places) for formula, places in b.evaluations.items()}
    while wanted:
        formula = max(wanted, key=lambda each: each.serial)
        places = list(wanted.pop(formula))[:MOST_PLACES]
        repeats = len({tuple(i for i in place if not i.is_const) for place in places}) - 1
        storage = held.get(formula)
        if repeats and storage and not storage.expanded and not storage.scope.in_kernel:
            if repeats * storage.cost() > WORTH_MEMORY:
                storage.needs_memory()
                places = [formula.indexes]
        _pass_on(formula, places, wanted)


def _pass_on(
    formula: Formula, places: list[Place], wanted: dict[Formula, dict[Place, None]]
) -> None:
    for each in walk(formula.body):
        for place in places if each.op == "at" else ():
            given = dict(zip(formula.indexes, place))
            wanted.setdefault(each.data, {})[tuple(substitute(i, given) for i in each.args)] = None
