"""Merges a function into its only caller, where little is left of either."""

from __future__ import annotations

import ast
import copy
import textwrap

from warp_eval.patch.specialize.dead import is_read_next
from warp_eval.patch.specialize.program import Function, Program
from warp_eval.patch.specialize.remarks import hand_on_remarks, remarks_of
from warp_eval.patch.specialize.sites import Site
from warp_eval.patch.specialize.spelling import spell
from warp_eval.patch.specialize.syntax import (
    DEFERRED,
    Block,
    assignment,
    blocks_within,
    dotted,
    is_docstring,
    names_bound,
    names_read,
    nodes_of,
    substitute,
)

MAX_STATEMENTS, MAX_TOGETHER = 5, 32
"""In a helper, and in a caller together with the function that may decline for it."""
COMMENT_WIDTH = 84


def merge(function: Function, site: Site, program: Program) -> None:
    caller = site.scope
    if not isinstance(caller, Function):
        return
    for block in blocks_within(caller.node):
        for at, statement in enumerate(block):
            is_simple = isinstance(statement, (ast.Expr, ast.Assign, ast.Return))
            if is_simple and getattr(statement, "value", None) is site.call:
                code = copy.deepcopy(function.code)
                if _joins_returns(code, block[at:], caller, program) and _binds_parameters(
                    code, function, site, statement, program
                ):
                    block[at : at + 1] = _ending_in(statement, code, function)
                    caller.forget()
                return


def _size(block: Block) -> int:
    return sum(isinstance(each, ast.stmt) and not is_docstring(each) for each in nodes_of(*block))


def _joins_returns(code: Block, rest: Block, caller: Function, program: Program) -> bool:
    """Makes each early `return` do what the caller would then do. False if it is to stay."""
    returns = [each for each in nodes_of(*code) if isinstance(each, ast.Return)]
    if isinstance(rest[0], ast.Return) and caller.code == rest:
        return isinstance(code[-1], ast.Return)
    if returns == ([] if isinstance(rest[0], ast.Expr) else code[-1:]):
        return _size(code) <= MAX_STATEMENTS
    declined, early = _answer_to_none(rest), [each for each in returns if each is not code[-1]]
    if (
        not declined
        or len(early) == len(returns)
        or caller.node.name == program.entry
        or not program.is_static(declined, caller)
        or _size(code) + _size(caller.code) > MAX_TOGETHER
        or any(isinstance(each, ast.FunctionDef) for each in nodes_of(*code))
        or any(each.value and spell(each.value) != "None" for each in early)
    ):
        return False
    for each in early:
        each.value = copy.deepcopy(declined)
    return True


def _answer_to_none(rest: Block) -> ast.expr | None:
    """The `y` of `x = f()` and then `if x is None: return y`."""
    call, check = [*rest, None][:2]
    if not (isinstance(call, ast.Assign) and isinstance(check, ast.If) and check.body):
        return None
    first = check.test
    if isinstance(first, ast.BoolOp) and isinstance(first.op, ast.Or):
        first = first.values[0]
    is_check = spell(first) == f"{dotted(call.targets[0])} is None"
    return check.body[0].value if is_check and isinstance(check.body[0], ast.Return) else None


def _binds_parameters(
    code: Block, function: Function, site: Site, statement: ast.stmt, program: Program
) -> bool:
    """False if one of its variables would overwrite what the caller still needs."""
    arguments = site.arguments_for(function)
    direct = {
        name: value
        for name, value in arguments.items()
        if function.locals[name] == 1 and program.is_atom(value, site.scope)
    }
    own = set(function.locals) - set(direct)
    assigned = {name: x for name, x in arguments.items() if name in own and dotted(x) != name}
    if function.on_device and (own & {*arguments} or own & {*site.scope.locals}):
        return False
    passed = names_read(nodes_of(*direct.values(), *assigned.values()))
    if any(name in passed or _is_needed(name, statement, site) for name in own):
        return False
    substitute(ast.Module(code, []), direct)
    code[:0] = [assignment(name, value) for name, value in assigned.items()]
    return True


def _is_needed(name: str, statement: ast.stmt, site: Site) -> bool:
    """Whether the caller may read its own variable of this name after the statement."""
    caller = site.scope
    if not caller.reads[name] or caller.mentions(name):
        return caller.mentions(name)
    body = next(blocks_within(caller.node))
    if statement not in body:
        return True
    at = body.index(statement)
    closures = (each for each in nodes_of(*body[:at]) if isinstance(each, DEFERRED))
    targets = nodes_of(*getattr(statement, "targets", ()))
    if name in names_read([*nodes_of(*closures), *targets]):
        return True
    return name not in names_bound(targets) and is_read_next(name, body[at + 1 :]) is True


def _ending_in(statement: ast.stmt, code: Block, function: Function) -> Block:
    """The code with the statement that takes its result, and with the comments of both."""
    hand_on_remarks(statement, code)
    purpose = ast.get_docstring(function.node)
    # A function with several results says when it gives which, and that is no comment.
    if purpose and not any(isinstance(each, ast.Return) for each in nodes_of(*code[:-1])):
        remarks_of(code[0]).above += [f"# {x}" for x in textwrap.wrap(purpose, COMMENT_WIDTH)]
    if isinstance(statement, ast.Assign) and isinstance(last := code[-1], ast.Return):
        code[-1] = ast.Assign(statement.targets, last.value or ast.Constant(None))
        hand_on_remarks(last, code[-1:])
    return code
