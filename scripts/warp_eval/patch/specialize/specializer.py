"""Runs the steps of partial evaluation on one file, until none of them finds more to do."""

from __future__ import annotations

import ast
from collections.abc import Container, Mapping
from typing import Any

from warp_eval.patch.specialize.dead import remove_dead_code, remove_unused_definitions
from warp_eval.patch.specialize.fields import specialize_fields
from warp_eval.patch.specialize.forwarding import forward_values, mark_shared_variables
from warp_eval.patch.specialize.inlining import inline
from warp_eval.patch.specialize.overloads import restore_overloads, take_overloads
from warp_eval.patch.specialize.parameters import specialize_parameters
from warp_eval.patch.specialize.presence import Presence
from warp_eval.patch.specialize.printing import printed
from warp_eval.patch.specialize.program import Program
from warp_eval.patch.specialize.propagation import propagate
from warp_eval.patch.specialize.prose import drop_stale_sentences, words_by_definition
from warp_eval.patch.specialize.remarks import parse_with_remarks
from warp_eval.patch.specialize.syntax import assigned_pairs, dotted, nodes_of


def specialized(
    source: str, entry: str, answers: Mapping[str, Any], keys: Mapping[str, Container[object]]
) -> str:
    """What is left of `source` if only `entry` is called from outside.

    Each function of `answers` always gives that value. Of each table in `keys`, only those keys
    are ever asked for.
    """
    tree = parse_with_remarks(source)
    if any(isinstance(each, (ast.Global, ast.Nonlocal)) for each in nodes_of(tree)):
        raise ValueError("a route may not use `global` or `nonlocal`; keep its state in an object")
    words = words_by_definition(tree)
    _narrow_tables(tree, keys)
    program = Program(tree, entry, answers)
    overloads = take_overloads(program)
    for function in program.all_functions():
        mark_shared_variables(function)
    # Each step waits for the one before, to see how little that has left.
    for step in (_fold, _inline_and_fold, _forward):
        before = ""
        while before != (before := ast.dump(tree)):
            step(Program(tree, entry, answers))
            remove_unused_definitions(tree, entry)
    restore_overloads(Program(tree, entry, answers), overloads)
    remove_unused_definitions(tree, entry)
    drop_stale_sentences(tree, words)
    return printed(tree)


def _narrow_tables(tree: ast.Module, keys: Mapping[str, Container[object]]) -> None:
    for target, table in (pair for each in tree.body for pair in assigned_pairs(each)):
        if dotted(target) in keys and isinstance(table, ast.Dict):
            entries = zip(table.keys, table.values)
            kept = [
                each for each in entries if getattr(each[0], "value", "") in keys[dotted(target)]
            ]
            table.keys, table.values = [key for key, _ in kept], [value for _, value in kept]


def _fold(program: Program) -> None:
    # Callers are mostly written after what they call, so constants pass down in one round.
    presence = Presence(program)
    for function in reversed(program.all_functions()):
        specialize_parameters(function, program)
        propagate(function, program, presence)
        remove_dead_code(function, program)
    specialize_fields(program)


def _inline_and_fold(program: Program) -> None:
    for function in program.functions.values():
        inline(function, program)
    remove_unused_definitions(program.tree, program.entry)
    _fold(Program(program.tree, program.entry, program.answers))


def _forward(program: Program) -> None:
    for function in program.all_functions():
        forward_values(function, program)
