"""Moves invariant values, guards and allocations out of loops and ahead of launches."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

from warp_eval.lower.ir.host_lines import (
    bottom_up,
    defined,
    has_role,
    host_statements,
    lines_in,
    used,
)
from warp_eval.lower.ir.statements import Block, Body, Launch, Line, Statement


def hoisted(body: Body) -> Body:
    rebound = _rebound_in(body)
    # An array that is handed to another name, or to the host, must be a new one in each turn.
    escaping = escaping_from(body)
    movable: set[Statement] = {
        *(line for line in lines_in(body, "let", "guard") if defined(line).isdisjoint(rebound)),
        *(e for e in lines_in(body, "allocate") if defined(e).isdisjoint(rebound | escaping)),
    }

    def hoist(block: Body) -> Body:
        return _ahead_of_launches([new for old in block for new in _out_of_loop(old, movable)])

    return _without_repeats(bottom_up(body, hoist), set(), rebound)


def escaping_from(body: Body) -> set[str]:
    identifying = [line for line in lines_in(body, "read") if "hosts" in used(line)]
    return {name for e in [*lines_in(body, "step", "effect"), *identifying] for name in used(e)}


def _rebound_in(body: Body) -> set[str]:
    # Several launches may ask for one invariant, each with the same line.
    lets = {line.text: line for line in lines_in(body, "let")}
    others = [each for each in host_statements(body) if not has_role(each, "let")]
    definitions = Counter(name for each in [*lets.values(), *others] for name in defined(each))
    return {name for name, count in definitions.items() if count > 1}


def _out_of_loop(loop: Statement, movable: set[Statement]) -> Body:
    if not isinstance(loop, Block) or not loop.is_loop:
        return [loop]
    varying = {name for each in host_statements([loop]) for name in defined(each)}
    before: Body = []
    for each in loop.body:
        if each in movable and used(each).isdisjoint(varying):
            before.append(each)
            varying -= defined(each)
    return [*before, replace(loop, body=[each for each in loop.body if each not in before])]


def _ahead_of_launches(block: Body) -> Body:
    """So that launches are neighbours, and can be merged."""
    result: Body = []
    for each in block:
        place = len(result)
        while place and _may_precede(each, result[place - 1]):
            place -= 1
        result.insert(place, each)
    return result


def _may_precede(line: Statement, launch: Statement) -> bool:
    is_free = has_role(line, "let", "guard", "allocate", "transfer")
    return is_free and isinstance(launch, Launch) and defined(line).isdisjoint(used(launch))


def _without_repeats(block: Body, done: set[str], rebound: set[str]) -> Body:
    done, result = set(done), []
    for each in block:
        if isinstance(each, Block):
            body, orelse = (
                _without_repeats(arm, done, rebound) for arm in (each.body, each.orelse)
            )
            each = replace(each, body=body, orelse=orelse)
        elif isinstance(each, Line) and each.role in ("guard", "let"):
            if used(each) & rebound:
                rebound |= defined(each)
            elif each.text in done:
                continue
            else:
                done.add(each.text)
        result.append(each)
    return result
