"""Evaluates a function again and again, until an attempt learns nothing new."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from time import process_time
from types import ModuleType
from typing import Any, Callable

from warp_eval.lower.front.data.checks import insist_on_unread_checks
from warp_eval.lower.front.data.recomputing import store_what_is_recomputed
from warp_eval.lower.front.evaluator import Evaluator
from warp_eval.lower.front.facts import Facts, Restart
from warp_eval.lower.front.host.boundary import finish
from warp_eval.lower.front.host.inputs import adopt
from warp_eval.lower.front.host.observe import Observer
from warp_eval.lower.front.looping.scratch import refuse_read_scratch
from warp_eval.lower.front.source import Sources
from warp_eval.lower.front.symbols import Symbols
from warp_eval.lower.front.values import Host
from warp_eval.lower.front.walker import Leave, Walker
from warp_eval.lower.ir.expr import BOOL, Var
from warp_eval.lower.ir.program import Program
from warp_eval.lower.notes import Origin, Refusal, Unsupported

LIMIT_S = 120
"""Of CPU time, for all ways of lowering one seam together."""


@dataclass
class Task:
    """`run` takes the walker and the values of `calls`' names, and gives the function's result."""

    origin: Origin
    module: ModuleType
    calls: Sequence[dict[str, Any]]
    run: Callable[[Walker, dict[str, Any]], Any]
    sources: Sources
    observer: Observer
    deadline: float
    is_whole: bool = True


def evaluate_task(task: Task) -> tuple[Program, Walker]:
    facts, symbols = Facts(), Symbols()
    while process_time() < task.deadline:
        facts.changed = False
        b = Evaluator(facts, symbols, task.origin, task.sources, task.observer)
        try:
            program = _attempt(b, task)
        except Restart:
            continue
        except (Unsupported, Leave) as stop:
            if facts.changed:
                continue
            why = (
                stop if isinstance(stop, Unsupported) else Unsupported("it always raises an error")
            )
            raise Refusal(why.origin or task.origin, why.reason, why.outermost_line) from None
        if not facts.changed:
            return program, b
    raise Refusal(task.origin, f"lowering it took over {LIMIT_S} s")


def _attempt(b: Walker, task: Task) -> Program:
    b.is_whole = task.is_whole
    module = Var("module", BOOL, host=True)
    module.samples, module.is_input = (task.module,) * len(task.calls), True
    b.modules[id(vars(task.module))] = b.adopted["module"] = Host(
        module, task.module, "module", True
    )
    arguments = {
        name: adopt(
            b, f'call["{name}"]', f"call.{name}", tuple(call[name] for call in task.calls), name
        )
        for name in task.calls[-1]
    }
    program = finish(b, task.run(b, arguments))
    if not b.facts.changed:
        insist_on_unread_checks(b, program)
    if not b.facts.changed:
        refuse_read_scratch(b)
        store_what_is_recomputed(b)
    for review in () if b.facts.changed else b.reviews:
        review(program)
    return program
