"""A loop over one of the target's generators: its body runs wherever the generator yields."""

from __future__ import annotations

import ast

from warp_eval.lower.front.language.calls import inline
from warp_eval.lower.front.values import Generator
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.notes import Unsupported
from warp_eval.target.syntax import jumps_in


def loop_over(b: Walker, node: ast.For, generator: Generator) -> None:
    if jumps_in(node.body):
        raise Unsupported("a loop over a generator may be cut short")
    b.consumers.append((node, b.frame))
    try:
        inline(b, generator.function, generator.arguments)
    finally:
        b.consumers.pop()


def yield_statement(b: Walker, node: ast.Yield) -> None:
    value = node.value and b.evaluate(node.value)
    loop, frame = consumer = b.consumers.pop()
    outer = b.chain, b.origin, frame.statement
    b.chain = (*b.chain, node)
    b.frames.append(frame)
    try:
        b.assign(loop.target, value)
        b.execute(loop.body)
    finally:
        b.frames.pop()
        b.consumers.append(consumer)
        b.chain, b.origin, frame.statement = outer
