"""Takes a run of statements out of a function, as a function of the locals that it needs."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from warp_eval.lower.ir.spelling import tuple_text
from warp_eval.lower.notes import Unsupported
from warp_eval.target.syntax import (
    FUNCTIONS,
    blocks_in,
    bound_by,
    declared_in,
    defaults_of,
    in_scope,
    locals_of,
    needed_by,
    parameters_of,
    read_by,
)

Run = list[ast.stmt]
"""Neighbouring statements of one block."""


@dataclass
class Part:
    """`outline` is the run as a function of `inputs`. It returns `outputs`, unless the run ends
    with the function's own `return`."""

    function: ast.FunctionDef
    run: Run
    inputs: list[str]
    outputs: list[str]
    outline: ast.FunctionDef

    @property
    def returns(self) -> bool:
        return isinstance(self.run[-1], ast.Return)

    def hands_on(self, names: Sequence[str]) -> bool:
        """Whether these locals flow into the function's result, or into one of its arguments."""
        reached, arguments = set(names), set(parameters_of(self.function.args))
        statements = list(in_scope(self.function.body))
        for each in statements * 2:
            value = getattr(each, "value", None) if isinstance(each, ast.stmt) else None
            if value is None or reached.isdisjoint(read_by(value)):
                continue
            targets = getattr(each, "targets", None) or [getattr(each, "target", ast.Pass())]
            holders = {name for target in targets for name in read_by(target)[:1]}
            if isinstance(each, ast.Return) or holders & arguments:
                return True
            reached |= {*holders, *bound_by([each])}
        return False

    @property
    def title(self) -> str:
        first, last = self.run[0], self.run[-1]
        if first is last and isinstance(first, (ast.For, ast.While)):
            return f"the loop at line {first.lineno}"
        if first.lineno == last.end_lineno:
            return f"line {first.lineno}"
        return f"lines {first.lineno} to {last.end_lineno}"


def loops_round(body: Sequence[ast.stmt], inner: ast.stmt) -> list[ast.stmt]:
    loops = (each for each in in_scope(body) if isinstance(each, (ast.For, ast.While)))
    return [each for each in loops if each is not inner and inner in in_scope([each])]


def outlined(function: ast.FunctionDef, run: Run, bound: Sequence[str]) -> Part:
    """`bound` are the locals that have a value when the run starts."""
    own, assigned = locals_of(function), bound_by(run)
    helpers = _helpers_of(function, run)
    body = [*helpers, *run]
    inside = {node for each in body for node in ast.walk(each)}
    lazy = (*FUNCTIONS, ast.GeneratorExp)
    loops = loops_round(function.body, run[0])
    earlier = [*(e for e in in_scope(function.body) if _is_before(e, run[0])), *in_scope(loops)]
    closures = [each for each in earlier if isinstance(each, lazy) and each not in inside]
    if shared := [name for each in closures for name in read_by(each) if name in assigned]:
        raise Unsupported(f"it rebinds `{shared[0]}`, which an inner function reads")
    later = [e for e in _statements(function.body, run[-1]) if e.lineno > run[-1].lineno]
    wanted = {*needed_by(later), *needed_by(loops)}
    # Its own state gives the checks something to compare, unless the function's result does.
    if not any(isinstance(each, ast.Return) and {*read_by(each)} & {*assigned} for each in later):
        wanted.update(needed_by(run))
    returns = isinstance(run[-1], ast.Return)
    if returns and any(isinstance(e, ast.Try) and e.finalbody for e in in_scope(function.body)):
        raise Unsupported("a `finally` may read what it leaves")
    outputs = [name for name in assigned if name in wanted and name in own and not returns]
    ending = f"return {tuple_text(outputs)}"
    needed = needed_by([*body, *ast.parse(ending).body])
    inputs = [name for name in needed if name in bound and name not in bound_by(helpers)]
    header = f"def {function.name}({', '.join(inputs)}): {ending}"
    [outline] = ast.parse(header).body
    assert isinstance(outline, ast.FunctionDef)
    outer = sorted(declared_in(function.body, ast.Global))
    outline.body[: int(returns)] = [*([ast.Global(outer)] if outer else []), *body]
    for each in ast.walk(outline):
        if each not in inside and "lineno" in each._attributes:
            ast.copy_location(each, run[0])
    return Part(function, run, inputs, outputs, outline)


def _helpers_of(function: ast.FunctionDef, run: Run) -> Run:
    """The definitions of the inner functions that the run needs. It takes them along, since the
    copy's own are other code than the captured ones."""
    found: Run = []
    needed = set(needed_by(run))
    statements = [each for each in in_scope(function.body) if isinstance(each, ast.stmt)]
    plain = [each for each in statements if not blocks_in(each) or isinstance(each, FUNCTIONS)]
    while fresh := [
        each
        for each in plain
        if _defines_a_function(each) and needed & {*bound_by([each])} and each not in found
        if _is_before(each, run[0]) and each not in run
    ]:
        found += fresh
        needed.update(name for each in fresh for name in read_by(each))
    for each in found:
        inner = each if isinstance(each, ast.FunctionDef) else getattr(each, "value", None)
        assert isinstance(inner, (ast.FunctionDef, ast.Lambda))
        names = set(bound_by([each]))
        others = [*bound_by(e for e in plain if e is not each), *parameters_of(function.args)]
        has_state = any(map(read_by, defaults_of(inner.args).values())) or any(
            isinstance(node, ast.Nonlocal) for node in ast.walk(inner)
        )
        if has_state or names.intersection(others):
            raise Unsupported(f"the inner function `{min(names)}` may not be the one it seems")
    return sorted(found, key=lambda each: each.lineno)


def _defines_a_function(statement: ast.stmt) -> bool:
    is_lambda = isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Lambda)
    return is_lambda or isinstance(statement, ast.FunctionDef)


def _is_before(node: ast.AST, statement: ast.stmt) -> bool:
    return getattr(node, "lineno", 0) <= statement.lineno


def _statements(body: Sequence[ast.stmt], inner: ast.stmt) -> Iterator[ast.stmt]:
    """Those round the inner one are opened up. What may not run binds nothing for certain."""
    for each in body:
        if each is not inner and inner in ast.walk(each):
            for statement in (s for block in blocks_in(each) for s in _statements(block, inner)):
                yield ast.copy_location(ast.If(ast.Constant(True), [statement], []), statement)
        else:
            yield each
