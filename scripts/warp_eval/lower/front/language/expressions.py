"""Evaluates an expression of the source."""

from __future__ import annotations

import ast
import functools
from collections.abc import Sequence
from typing import Any, Callable

from warp_eval.lower.front.data.arrays import Array
from warp_eval.lower.front.data.elementwise import apply
from warp_eval.lower.front.data.promotion import PYTHON_OPERATORS
from warp_eval.lower.front.host.handing import RETURN, text_of
from warp_eval.lower.front.host.inputs import as_sequence, scalar_in
from warp_eval.lower.front.language.asked_types import follow_types
from warp_eval.lower.front.language.branches import choice, question, truth
from warp_eval.lower.front.language.comprehensions import (
    COMPREHENSIONS,
    as_generator,
    as_list_of_pairs,
    comprehension,
    summed,
)
from warp_eval.lower.front.language.lists import new_list, repeated
from warp_eval.lower.front.language.members import as_evaluated, attribute, entries_of, item
from warp_eval.lower.front.language.objects import as_numpy_takes, call_special
from warp_eval.lower.front.language.sameness import are_equal, are_one
from warp_eval.lower.front.language.variables import look_up
from warp_eval.lower.front.looping.iterating import members_of
from warp_eval.lower.front.rules import FUNCTIONS, NoRule
from warp_eval.lower.front.rules.products import matmul
from warp_eval.lower.front.tensors import operators
from warp_eval.lower.front.tensors.values import is_tensor
from warp_eval.lower.front.values import Function, Host, Items, Maybe, TensorShape, Unmade, describe
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import FALSE, TRUE, const, make, negation
from warp_eval.lower.ir.expr import BOOL, Expr
from warp_eval.lower.ir.spelling import MISSING, tuple_text
from warp_eval.lower.notes import Unsupported
from warp_eval.target.syntax import defaults_of, is_chain, mangled, quoted

UFUNC_AND_INFIX: dict[type[ast.AST], tuple[str, str]] = {
    ast.Add: ("add", "{} + {}"),
    ast.Sub: ("subtract", "{} - {}"),
    ast.Mult: ("multiply", "{} * {}"),
    ast.Div: ("divide", "{} / {}"),
    ast.FloorDiv: ("floor_divide", "{} // {}"),
    ast.Mod: ("remainder", "{} % {}"),
    ast.Pow: ("power", "{} ** {}"),
    ast.BitAnd: ("bitwise_and", "{} & {}"),
    ast.BitOr: ("bitwise_or", "{} | {}"),
    ast.BitXor: ("bitwise_xor", "{} ^ {}"),
    ast.LShift: ("left_shift", "{} << {}"),
    ast.RShift: ("right_shift", "{} >> {}"),
    ast.USub: ("negative", "-{}"),
    ast.UAdd: ("positive", "+{}"),
    ast.Invert: ("invert", "~{}"),
    ast.Lt: ("less", "{} < {}"),
    ast.LtE: ("less_equal", "{} <= {}"),
    ast.Gt: ("greater", "{} > {}"),
    ast.GtE: ("greater_equal", "{} >= {}"),
    ast.Eq: ("equal", "{} == {}"),
    ast.NotEq: ("not_equal", "{} != {}"),
}
SPECIAL_NAMES: dict[type[ast.AST], str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "truediv",
    ast.Pow: "pow",
    ast.MatMult: "matmul",
}


def left_to_right(b: Walker, nodes: Sequence[ast.expr]) -> list[Any]:
    """Operands from left to right. A number is pinned if a later operand changes what it read."""
    values: list[Any] = []
    pending: list[tuple[Any, Expr, int]] = []
    for node in nodes:
        if isinstance(node, ast.Starred):
            values += members_of(b, b.evaluate(node.value))
            continue
        value, site = b.evaluate(node), (b.chain, node)
        if isinstance(value, Expr):
            value = b.pin(value, b.hint) if site in b.facts.pinned else value
            pending.append((site, value, b.clock))
        values.append(value)
    for site, value, moment in pending:
        if b.has_changed(value, moment):
            b.facts.note(b.facts.pinned, site)
    return values


def binary(b: Walker, op: ast.AST, left: Any, right: Any) -> Any:
    own = SPECIAL_NAMES.get(type(op))
    if not is_tensor(left) and not is_tensor(right):
        left, right = scalar_in(b, left), scalar_in(b, right)
    for name, first, second in ((own, left, right), (f"r{own}", right, left)):
        is_numpys = first is right and isinstance(left, Array)
        if not is_numpys and (result := call_special(b, str(name), first, second)) is not MISSING:
            return result
    if isinstance(left, Array) and not is_tensor(left):
        right = as_numpy_takes(b, right)
    if is_tensor(left) or is_tensor(right):
        if isinstance(op, ast.MatMult):
            return operators.infix(b, "matmul", [left, right])
        name = UFUNC_AND_INFIX[type(op)][0]
        result = operators.infix(b, name, [left, right])
        if name in PYTHON_OPERATORS:
            follow_types(b, PYTHON_OPERATORS[name], [left, right], {}, result)
        return result
    if isinstance(op, ast.MatMult):
        return matmul(b, left, right)
    left, right = as_sequence(b, left), as_sequence(b, right)
    sequences = [each for each in (left, right) if isinstance(each, (tuple, Items))]
    numbers = [each for each in (left, right) if isinstance(each, Expr) and each.kind.weak]
    if isinstance(left, str) and isinstance(right, str) and isinstance(op, ast.Add):
        return left + right
    if len(sequences) == 2 and isinstance(op, ast.Add):
        if isinstance(left, Items) and isinstance(right, Items):
            return new_list(b, [*left, *right])
        if isinstance(left, tuple) and isinstance(right, tuple):
            return (TensorShape if TensorShape in map(type, sequences) else tuple)(left + right)
    if sequences and numbers and isinstance(op, ast.Mult):
        return repeated(b, sequences[0], numbers[0])
    arrays = [each for each in (left, right) if isinstance(each, Array) and not each.is_list]
    if not arrays and not all(isinstance(each, Expr) for each in (left, right)):
        odd = right if isinstance(left, Expr) else left
        raise Unsupported(f"an operator on {describe(odd)} has no rule")
    name, infix = UFUNC_AND_INFIX[type(op)]
    return apply(b, name, [left, right], infix)


def _unary(b: Walker, node: ast.UnaryOp) -> Any:
    value = scalar_in(b, b.evaluate(node.operand))
    if isinstance(node.op, ast.Not):
        return negation(truth(b, value))
    if isinstance(node.op, ast.USub) and (own := call_special(b, "neg", value)) is not MISSING:
        return own
    name, infix = UFUNC_AND_INFIX[type(node.op)]
    return operators.infix(b, name, [value]) if is_tensor(value) else apply(b, name, [value], infix)


def _compare(b: Walker, op: ast.cmpop, left: Any, right: Any) -> Any:
    if isinstance(op, (ast.IsNot, ast.NotIn)):
        return negation(
            _compare(b, ast.Is() if isinstance(op, ast.IsNot) else ast.In(), left, right)
        )
    is_numeric = [isinstance(each, (Expr, Array)) for each in (left, right)]
    if isinstance(op, ast.Is) and (left is None or right is None):
        if not any(isinstance(each, Host) and each.sample is None for each in (left, right)):
            return const(left is right)
    if any(isinstance(each, Host) for each in (left, right)) and not isinstance(left, Array):
        if not is_numeric[0] and not is_numeric[1]:
            return _ask_host(b, op, left, right)
    if isinstance(op, ast.In) and isinstance(right, str):
        if not isinstance(left, str):
            raise Unsupported(f"{describe(left)} is looked for in a text")
        return const(left in right)
    if isinstance(op, ast.In):
        found = [truth(b, _compare(b, ast.Eq(), left, each)) for each in members_of(b, right)]
        return functools.reduce(lambda x, y: make("logical_or", x, y), found, FALSE)
    if isinstance(op, ast.Is):
        if isinstance(right, Expr) and right in (TRUE, FALSE) and isinstance(left, Expr):
            if left in b.mixed and BOOL in b.mixed[left]:
                b.doubt_the_type()
            return make("equal", left, right) if left.kind == right.kind else FALSE
        if any(is_numeric):
            raise Unsupported("`is` between arrays or numbers has no rule")
        return are_one(b, left, right)
    if all(isinstance(each, tuple) for each in (left, right)) and isinstance(
        op, (ast.Eq, ast.NotEq)
    ):
        same = [truth(b, _compare(b, ast.Eq(), x, y)) for x, y in zip(left, right)]
        equal = functools.reduce(
            lambda x, y: make("logical_and", x, y), same, const(len(left) == len(right))
        )
        return equal if isinstance(op, ast.Eq) else negation(equal)
    if isinstance(op, (ast.Eq, ast.NotEq)) and not any(
        isinstance(e, (Array, Items)) for e in (left, right)
    ):
        if not all(is_numeric) and not any(isinstance(e, Host) for e in (left, right)):
            equal = are_equal(b, left, right)
            return equal if isinstance(op, ast.Eq) else negation(equal)
    return binary(b, op, left, right)


def _ask_host(b: Walker, op: ast.cmpop, left: Any, right: Any) -> Expr:
    own = (each for each in (left, right) if isinstance(each, Host) and each.is_targets)
    if any("__eq__" in vars(type(each.sample)) for each in own):
        raise Unsupported("two of the target's objects are compared")
    hosts: list[Host] = []

    def side(value: Any) -> str:
        if isinstance(value, Host):
            hosts.append(value)
            return "{}"
        if isinstance(value, (tuple, Items)) and not any(isinstance(e, Expr) for e in value):
            members = [*map(side, value)]
            return tuple_text(members) if isinstance(value, tuple) else f"[{', '.join(members)}]"
        return text_of(b, value, RETURN).replace("{", "{{").replace("}", "}}")

    sides = [side(left), side(right)]
    infix = {ast.Is: "{} is {}", ast.In: "{} in {}"}.get(type(op)) or UFUNC_AND_INFIX[type(op)][1]
    return question(b, infix.format(*sides), hosts)


def _comparison(b: Walker, node: ast.Compare) -> Any:
    def chained(left: Any, place: int) -> Any:
        right = b.evaluate(node.comparators[place])
        result = _compare(b, node.ops[place], left, right)
        if place + 1 == len(node.ops):
            return result
        return _short_circuit(
            b, node.comparators[place], result, lambda: chained(right, place + 1), True
        )

    if len(node.ops) == 1 and getattr(node.comparators[0], "value", ...) is None:
        left = b.evaluate_optional(node.left)
        if isinstance(left, Maybe) and isinstance(
            node.ops[0], (ast.Is, ast.IsNot, ast.Eq, ast.NotEq)
        ):
            return (
                negation(left.is_set) if isinstance(node.ops[0], (ast.Is, ast.Eq)) else left.is_set
            )
        return _compare(b, node.ops[0], left, None)
    if len(node.ops) == 1:
        [right] = node.comparators
        if isinstance(right, ast.Set) and isinstance(node.ops[0], (ast.In, ast.NotIn)):
            left, *members = left_to_right(b, [node.left, *right.elts])
            return _compare(b, node.ops[0], left, tuple(members))
        return _compare(b, node.ops[0], *left_to_right(b, [node.left, right]))
    return chained(b.evaluate(node.left), 0)


def _short_circuit(
    b: Walker, node: ast.expr, first: Any, rest: Callable[[], Any], is_and: bool
) -> Any:
    condition = truth(b, first)
    is_flag = isinstance(first, Expr) and first.kind.family == "b"
    arms = [rest, lambda: const(not is_and, first.kind) if is_flag else first]
    return choice(b, node, condition, arms if is_and else arms[::-1])


def _boolean(b: Walker, node: ast.BoolOp, place: int = 0) -> Any:
    first = b.evaluate(node.values[place])
    if place + 1 == len(node.values):
        return first
    rest = functools.partial(_boolean, b, node, place + 1)
    return _short_circuit(b, node.values[place], first, rest, isinstance(node.op, ast.And))


def _call(b: Walker, node: ast.Call) -> Any:
    callee = b.evaluate(node.func)
    first = node.args[0] if node.args else None
    operands = [*node.args, *(keyword.value for keyword in node.keywords)]
    if id(callee) in FUNCTIONS and _is_a_map(b, first):
        first = operands[0] = as_generator(first)
    is_targets = isinstance(getattr(callee, "function", callee), Function)
    if is_targets and any(isinstance(each, ast.GeneratorExp) for each in operands):
        raise Unsupported("a generator is passed on, to run later")
    if isinstance(first, COMPREHENSIONS) and callee is sum and len(operands) == 1:
        return summed(b, first)
    if (
        isinstance(first, COMPREHENSIONS)
        and id(callee) in FUNCTIONS
        and callee not in (list, tuple)
    ):
        with b.at(first):
            values = [comprehension(b, first, as_array=True), *left_to_right(b, operands[1:])]
    else:
        b.unread.update(operands if is_targets else ())
        values = left_to_right(b, operands)
    count = len(values) - len(node.keywords)
    kwargs: dict[str, Any] = {}
    for keyword, value in zip(node.keywords, values[count:]):
        kwargs.update(entries_of(b, value) if keyword.arg is None else {keyword.arg: value})
    try:
        return b.call(callee, values[:count], kwargs)
    except NoRule:
        raise Unsupported(f"{quoted(node.func)} has no rule") from None


def _is_a_map(b: Walker, node: ast.expr | None) -> bool:
    if not isinstance(node, ast.Call) or len(node.args) != 2 or not is_chain(node.args[0]):
        return False
    return isinstance(node.func, ast.Name) and look_up(b, node.func.id) is map


def define(b: Walker, node: ast.FunctionDef | ast.Lambda) -> Function:
    written = defaults_of(node.args)
    defaults = dict(zip(written, map(b.pin_if_number, left_to_right(b, list(written.values())))))
    outer = b.frame.function
    return Function(node, outer.file, outer.module, b.frame, None, defaults)


def _dict(b: Walker, node: ast.Dict) -> dict[Any, Any]:
    keys = [key and b.evaluate(key) for key in node.keys]
    return _keyed(b, keys, left_to_right(b, node.values))


def _keyed(b: Walker, given: Sequence[Any], values: Sequence[Any]) -> dict[Any, Any]:
    keys = [b.static(key, "a key") for key in given]
    is_numpys = any(isinstance(key, Expr) and not key.kind.weak for key in given)
    if is_numpys or not all(isinstance(key, (str, int)) for key in keys):
        raise Unsupported("a dict has keys other than words and whole numbers")
    return dict(zip(keys, map(b.pin_if_number, values)))


def _dict_comprehension(b: Walker, node: ast.DictComp) -> dict[Any, Any]:
    pairs = comprehension(b, as_list_of_pairs(node))
    if not isinstance(pairs, Items):
        raise Unsupported("the keys of a dict are known only at run time")
    return _keyed(b, [key for key, _ in pairs], [value for _, value in pairs])


def _constant(b: Walker, node: ast.Constant) -> Any:
    if isinstance(node.value, int) and abs(node.value) >= 2**63:
        raise Unsupported("a whole number does not fit 64 bits")
    return as_evaluated(b, node.value)


def private_name(b: Walker, name: str) -> str:
    closure = b.frame.function.closure
    return mangled(name, closure[0].__qualname__) if isinstance(closure, tuple) else name


def _walrus(b: Walker, node: ast.NamedExpr) -> Any:
    b.assign(node.target, b.evaluate(node.value))
    return look_up(b, node.target.id)


def _formatted(b: Walker, node: ast.JoinedStr) -> Any:
    """A message for an error that is never raised need never be made."""
    site = (b.chain, node, "text")
    fields = [each.value for each in node.values if isinstance(each, ast.FormattedValue)]
    if node in b.unread and site not in b.facts.pinned and all(map(is_chain, fields)):
        return Unmade(site)
    if all(isinstance(each, ast.Constant) or _is_bare(each) for each in node.values):
        words = [
            b.evaluate(e.value if isinstance(e, ast.FormattedValue) else e) for e in node.values
        ]
        if all(isinstance(each, str) for each in words):
            return "".join(words)
    raise Unsupported(f"{quoted(node)} has no rule")


def _is_bare(part: ast.expr) -> bool:
    return isinstance(part, ast.FormattedValue) and part.conversion == -1 and not part.format_spec


def _slice(b: Walker, node: ast.Slice) -> slice:
    return slice(*(end and b.evaluate(end) for end in (node.lower, node.upper, node.step)))


def _either(b: Walker, node: ast.IfExp) -> Any:
    arms = [lambda: b.evaluate(node.body), lambda: b.evaluate(node.orelse)]
    return choice(b, node, truth(b, b.evaluate(node.test)), arms)


EXPRESSIONS: dict[type[ast.AST], Callable[[Walker, Any], Any]] = {
    ast.Constant: _constant,
    ast.Name: lambda b, node: look_up(b, node.id),
    ast.Attribute: lambda b, node: attribute(b, b.evaluate(node.value), private_name(b, node.attr)),
    ast.Subscript: lambda b, node: item(b, *left_to_right(b, [node.value, node.slice])),
    ast.JoinedStr: _formatted,
    ast.Slice: _slice,
    ast.Tuple: lambda b, node: tuple(left_to_right(b, node.elts)),
    ast.List: lambda b, node: new_list(b, left_to_right(b, node.elts)),
    ast.Dict: _dict,
    ast.DictComp: _dict_comprehension,
    ast.BinOp: lambda b, node: binary(b, node.op, *left_to_right(b, [node.left, node.right])),
    ast.UnaryOp: _unary,
    ast.BoolOp: _boolean,
    ast.Compare: _comparison,
    ast.IfExp: _either,
    ast.Call: _call,
    ast.Lambda: define,
    ast.NamedExpr: _walrus,
    ast.ListComp: comprehension,
    ast.GeneratorExp: comprehension,
}
