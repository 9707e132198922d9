"""One line of source, spelled as people do. `ast.unparse` differs from release to release."""

from __future__ import annotations

import ast
from collections.abc import Iterable

from warp_eval.patch.literals import literal

TUPLE, CHOICE, OR, AND, NOT, COMPARISON, SIGN, POWER, ATOM = 0, 1, 2, 3, 4, 5, 12, 13, 14
OPERATORS: dict[type, tuple[str, int]] = {
    ast.Or: ("or", OR),
    ast.And: ("and", AND),
    ast.Not: ("not ", NOT),
    ast.BitOr: ("|", 6),
    ast.BitXor: ("^", 7),
    ast.BitAnd: ("&", 8),
    ast.LShift: ("<<", 9),
    ast.RShift: (">>", 9),
    ast.Add: ("+", 10),
    ast.Sub: ("-", 10),
    ast.Mult: ("*", 11),
    ast.MatMult: ("@", 11),
    ast.Div: ("/", 11),
    ast.FloorDiv: ("//", 11),
    ast.Mod: ("%", 11),
    ast.UAdd: ("+", SIGN),
    ast.USub: ("-", SIGN),
    ast.Invert: ("~", SIGN),
    ast.Pow: ("**", POWER),
}
COMPARISONS: dict[type, str] = {
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Is: "is",
    ast.IsNot: "is not",
    ast.In: "in",
    ast.NotIn: "not in",
}
BRACKETS: dict[type, str] = {
    **dict.fromkeys((ast.List, ast.ListComp), "[%s]"),
    **dict.fromkeys((ast.Set, ast.SetComp, ast.Dict, ast.DictComp), "{%s}"),
    ast.GeneratorExp: "(%s)",
}


def keep_spelling(constant: ast.Constant, text: bytes) -> None:
    """`1e15` would come back with all its zeros."""
    if isinstance(constant.value, float):
        vars(constant)["spelling"] = text.decode()


def spelled(statement: ast.stmt) -> str:
    """Of a simple statement."""
    if isinstance(statement, ast.Assign):
        return " = ".join(spell(each, TUPLE) for each in (*statement.targets, statement.value))
    if isinstance(statement, ast.AugAssign):
        operator = OPERATORS[type(statement.op)][0]
        return f"{spell(statement.target)} {operator}= {spell(statement.value)}"
    if isinstance(statement, ast.AnnAssign):
        value = f" = {spell(statement.value)}" if statement.value else ""
        return f"{spell(statement.target)}: {spell(statement.annotation)}{value}"
    if isinstance(statement, ast.Return) and statement.value:
        return f"return {spell(statement.value, TUPLE)}"
    if isinstance(statement, ast.Expr):
        return spell(statement.value, TUPLE)
    return ast.unparse(statement)


def spell(node: ast.expr, least: int = CHOICE) -> str:
    """In parentheses if it binds less tightly than `least`."""
    text, strength = _operation(node) or (_atom(node), ATOM)
    return f"({text})" if strength < least else text


def _listed(nodes: Iterable[ast.expr]) -> str:
    return ", ".join(map(spell, nodes))


def _operation(node: ast.expr) -> tuple[str, int] | None:
    if isinstance(node, ast.Tuple):
        return (_listed(node.elts), TUPLE) if len(node.elts) > 1 else None
    if isinstance(node, ast.Yield) and node.value:
        return f"yield {spell(node.value, TUPLE)}", TUPLE
    if isinstance(node, ast.YieldFrom):
        return f"yield from {spell(node.value)}", TUPLE
    if isinstance(node, ast.IfExp):
        return f"{spell(node.body, OR)} if {spell(node.test, OR)} else {spell(node.orelse)}", CHOICE
    if isinstance(node, ast.Lambda):
        return f"{f'lambda {parameters(node.args)}'.strip()}: {spell(node.body)}", CHOICE
    if isinstance(node, ast.Compare):
        rest = (
            f" {COMPARISONS[type(op)]} {spell(each, COMPARISON + 1)}"
            for op, each in zip(node.ops, node.comparators)
        )
        return spell(node.left, COMPARISON + 1) + "".join(rest), COMPARISON
    if not isinstance(node, (ast.BoolOp, ast.UnaryOp, ast.BinOp)):
        return None
    operator, strength = OPERATORS[type(node.op)]
    if isinstance(node, ast.BoolOp):
        return f" {operator} ".join(spell(each, NOT) for each in node.values), strength
    if isinstance(node, ast.UnaryOp):
        return operator + spell(node.operand, strength), strength
    left = spell(node.left, strength + (strength == POWER))
    right = spell(node.right, strength + 1)
    is_tight = strength == POWER and (left + right).isalnum()
    return (operator if is_tight else f" {operator} ").join((left, right)), strength


def _atom(node: ast.expr) -> str:
    if isinstance(node, ast.Name):
        return node.id
    if isinstance(node, ast.Constant) and node.value is not ...:
        return str(vars(node).get("spelling") or literal(node.value))
    if isinstance(node, ast.Attribute):
        owner = spell(node.value, ATOM)
        return f"({owner}).{node.attr}" if owner.isdigit() else f"{owner}.{node.attr}"
    if isinstance(node, ast.Starred):
        return "*" + spell(node.value, COMPARISON + 1)
    if isinstance(node, ast.Tuple):
        return f"({_listed(node.elts)}{',' * len(node.elts)})"
    if isinstance(node, ast.Subscript):
        is_starred = any(isinstance(x, ast.Starred) for x in getattr(node.slice, "elts", ()))
        index = spell(node.slice, CHOICE if is_starred else TUPLE)
        return f"{spell(node.value, ATOM)}[{index}]"
    if isinstance(node, ast.Slice):
        ends = [spell(each) if each else "" for each in (node.lower, node.upper, node.step)]
        text = ":".join(ends[: 2 + bool(node.step)])
        return " : ".join(ends[: 2 + bool(node.step)]).strip() if " " in text else text
    if isinstance(node, ast.Call):
        return f"{spell(node.func, ATOM)}({_arguments(node)})"
    if type(node) in BRACKETS:
        return BRACKETS[type(node)] % _members(node)
    return ast.unparse(node)


def _arguments(call: ast.Call) -> str:
    if not call.keywords and [type(each) for each in call.args] == [ast.GeneratorExp]:
        return _members(call.args[0])
    keywords = (f"{f'{x.arg}=' if x.arg else '**'}{spell(x.value)}" for x in call.keywords)
    return ", ".join([*map(spell, call.args), *keywords])


def _members(node: ast.expr) -> str:
    if isinstance(node, (ast.List, ast.Set)):
        return _listed(node.elts)
    if isinstance(node, ast.Dict):
        return ", ".join(
            f"{spell(key)}: {spell(value)}" if key else f"**{spell(value, ATOM)}"
            for key, value in zip(node.keys, node.values)
        )
    assert isinstance(node, (ast.DictComp, ast.ListComp, ast.SetComp, ast.GeneratorExp))
    made = (node.key, node.value) if isinstance(node, ast.DictComp) else (node.elt,)
    text = ": ".join(map(spell, made))
    for each in node.generators:
        text += f" for {spell(each.target, TUPLE)} in {spell(each.iter, OR)}"
        text += "".join(f" if {spell(test, OR)}" for test in each.ifs)
    return text


def parameters(signature: ast.arguments) -> str:
    def one(parameter: ast.arg, default: ast.expr | None = None) -> str:
        if parameter.annotation is None:
            return parameter.arg + (f"={spell(default)}" if default else "")
        value = f" = {spell(default)}" if default else ""
        return f"{parameter.arg}: {spell(parameter.annotation)}{value}"

    positional = [*signature.posonlyargs, *signature.args]
    missing = [None] * (len(positional) - len(signature.defaults))
    texts = list(map(one, positional, [*missing, *signature.defaults]))
    if signature.posonlyargs:
        texts.insert(len(signature.posonlyargs), "/")
    if signature.vararg or signature.kwonlyargs:
        texts.append("*" + (one(signature.vararg) if signature.vararg else ""))
    texts += map(one, signature.kwonlyargs, signature.kw_defaults)
    return ", ".join(texts + ([f"**{one(signature.kwarg)}"] if signature.kwarg else []))
