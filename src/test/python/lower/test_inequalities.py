"""The analyses may fail to prove a truth, and never prove a falsehood. Brute force is the judge."""

import itertools
import random

import numpy as np
import pytest

from warp_eval.lower.analyses.dependence import Turns
from warp_eval.lower.analyses.inequalities import bearing_on, impossible, project
from warp_eval.lower.analyses.ranges import is_natural
from warp_eval.lower.ir.build import ZERO, cast, combine, const, load, make, minus, times
from warp_eval.lower.ir.expr import FLOAT, INT, Buffer, Var
from warp_eval.lower.ir.loops import counter
from warp_eval.lower.ir.statements import If, Loop, Store
from warp_eval.lower.ir.substitution import substitute
from warp_eval.lower.notes import Origin

pytestmark = pytest.mark.without_warp

UNKNOWNS = "abc"
POINTS = np.array(list(itertools.product(range(-5, 6), repeat=len(UNKNOWNS))))
HERE = Origin("", 1, "")


def random_row(chance):
    factors = {
        each: chance.randint(-3, 3) for each in chance.sample(UNKNOWNS, chance.randint(1, 3))
    }
    return {each: factor for each, factor in factors.items() if factor}, chance.randint(-6, 6)


def values_of(row):
    return POINTS @ [row[0].get(each, 0) for each in UNKNOWNS] + row[1]


def random_systems():
    """Each with the points at which it holds."""
    for seed in range(1500):
        chance = random.Random(seed)
        rows = [random_row(chance) for _ in range(chance.randint(1, 6))]
        equalities = [random_row(chance) for _ in range(chance.randint(0, 2))]
        holds = [values_of(each) >= 0 for each in rows] + [values_of(e) == 0 for e in equalities]
        yield rows, equalities, np.all(holds, axis=0)


def test_only_a_system_without_a_solution_is_refuted():
    refuted = []
    for rows, equalities, holds in random_systems():
        is_refuted = impossible(bearing_on(rows[0], rows[1:], equalities), equalities)
        assert not (is_refuted and holds.any()), (rows, equalities)
        refuted += [] if holds.any() else [is_refuted]
    assert np.mean(refuted) > 0.7


def test_every_solution_meets_what_a_projection_demands():
    demanded = 0
    for rows, equalities, holds in random_systems():
        for demand in project(rows, equalities, lambda unknown: unknown == "a") or ():
            assert demand[0].keys() == {"a"} and (values_of(demand)[holds] >= 0).all()
            demanded += 1
    assert demanded > 500


class Nest:
    """Two random loops over a size n, which was 6 when it was captured."""

    def __init__(self, seed):
        self.chance, self.guards = random.Random(seed), []
        self.n = Var("n", INT, host=True)
        self.n.is_size, self.n.samples = True, (6,)
        self.outer = self._range("i", [])
        self.inner = self._range("j", [self.outer.var])

    def _range(self, name, outer):
        low = self.chance.choice([ZERO, ZERO, const(1), const(-2), *outer])
        high = self.chance.choice([self.n, self.n, minus(self.n, 1), const(4), *outer])
        step = self.chance.choice([1, 1, 1, 2, -1])
        return counter(name, high, low, step) if step > 0 else counter(name, low, high, step)

    def index(self, depth=1):
        chance, i, j = self.chance, self.outer.var, self.inner.var
        terms = [(chance.choice([1, 1, -1, 2]), each) for each in (i, j, self.n)]
        plain = combine(
            *chance.sample(terms, chance.choice([1, 1, 2])), constant=chance.randint(-1, 2)
        )
        if not depth or chance.random() < 0.5:
            return plain
        return chance.choice(
            [
                make("wrap", plain, combine((1, self.n), constant=1)),
                make("wrap", plain, const(4)),
                make("quotient", plain, const(2)),
                make(chance.choice(["minimum", "maximum"]), plain, self.index(0)),
                combine((1, times(i, self.n)), (1, chance.choice([j, plain]))),
            ]
        )

    def turns(self):
        """For each size that passes the guards, the variables' values in all turns."""
        for size in range(8):
            known = {self.n: const(size)}
            if all(value_of(guard, known) >= 0 for guard in self.guards):
                rows = [{**known, self.outer.var: const(i)} for i in span_of(self.outer, known)]
                yield [
                    {**row, self.inner.var: const(j)}
                    for row in rows
                    for j in span_of(self.inner, row)
                ]


def value_of(expr, values):
    return substitute(expr, values).data


def span_of(span, values):
    return range(value_of(span.start, values), value_of(span.stop, values), span.step)


def test_what_is_proven_natural_is_so_in_every_turn():
    proven = 0
    for seed in range(300):
        nest = Nest(seed)
        claim, fact = minus(nest.index(), nest.index()), nest.index(0)
        if is_natural(claim, [fact], nest.guards.append):
            proven += 1
            for turn in itertools.chain(*nest.turns()):
                assert value_of(fact, turn) < 0 or value_of(claim, turn) >= 0, seed
    assert proven > 60


def test_turns_that_are_proven_apart_share_no_element():
    proven = 0
    for seed in range(300):
        nest = Nest(seed)
        rank, threads = nest.chance.randint(1, 2), [nest.outer, nest.inner][: seed % 2 + 1]
        written = tuple(nest.index() for _ in range(rank))
        read = tuple(each if nest.chance.random() < 0.6 else nest.index() for each in written)
        holds = make("less", nest.index(0), nest.index(0))
        buffer = Buffer("a", FLOAT.dtype, (nest.n,) * rank)
        value = make("add", load(buffer, read), cast(nest.inner.var, buffer.element))
        body = [If(HERE, holds, [Store(HERE, buffer, written, value)])]
        body = body if threads[1:] else [Loop(HERE, nest.inner, body)]
        if Turns(threads, body, [], nest.guards.append).contested():
            continue
        proven += 1
        for turns in nest.turns():
            writers, users = {}, {}
            for turn in (each for each in turns if value_of(holds, each)):
                thread = tuple(turn[span.var] for span in threads)
                for index, tables in ((written, (writers, users)), (read, (users,))):
                    for table in tables:
                        table.setdefault(tuple(value_of(e, turn) for e in index), set()).add(thread)
            assert all(len(users[element]) == 1 for element in writers), seed
    assert proven > 50
