"""Writes a tree out with its comments. A statement that has not changed keeps its text."""

from __future__ import annotations

import ast
import re
import textwrap
from collections.abc import Iterator

from warp_eval.patch.specialize.remarks import remarks_of
from warp_eval.patch.specialize.spelling import TUPLE, parameters, spell, spelled
from warp_eval.patch.specialize.syntax import Block, blocks_of, is_docstring
from warp_eval.patch.specialize.wrapping import INDENT, WIDTH, wrapped

DEFINITIONS = (ast.FunctionDef, ast.ClassDef)


def printed(tree: ast.Module) -> str:
    return "".join(f"{line.rstrip()}\n" for line in _block(tree.body, ""))


def _block(block: Block, indent: str, in_class: bool = False) -> Iterator[str]:
    heading = next(filter(is_docstring, block[:1]), None)
    if not block:
        yield f"{indent}pass"
    for before, statement in zip([None, *block], block):
        remarks = remarks_of(statement)
        if isinstance(before, DEFINITIONS) or (before and isinstance(statement, DEFINITIONS)):
            yield from [""] * (1 if indent else 2)
        elif before and (remarks.after_gap or (in_class and before is heading)):
            yield ""
        yield from (indent + comment for comment in remarks.above)
        yield from (_compound if blocks_of(statement) else _simple)(statement, indent)


def _simple(statement: ast.stmt, indent: str) -> list[str]:
    remarks, line = remarks_of(statement), spelled(statement)
    lines = textwrap.indent(remarks.text, indent).split("\n")
    fits = is_docstring(statement) or max(map(len, lines)) <= WIDTH
    if line != remarks.meaning or not fits:
        lines = wrapped(line, indent)
    return [*lines[:-1], lines[-1] + remarks.beside]


def _compound(statement: ast.stmt, indent: str) -> Iterator[str]:
    yield from (f"{indent}@{spell(each)}" for each in getattr(statement, "decorator_list", ()))
    for head, block in _clauses(statement):
        yield from wrapped(f"{head}:", indent)
        yield from _block(block, indent + INDENT, isinstance(statement, ast.ClassDef))


def _clauses(statement: ast.stmt) -> Iterator[tuple[str, Block]]:
    yield _head(statement), blocks_of(statement)[0]
    for handler in getattr(statement, "handlers", ()):
        caught = f" {spell(handler.type)}" if handler.type else ""
        yield f"except{caught}{f' as {handler.name}' if handler.name else ''}", handler.body
    otherwise = getattr(statement, "orelse", [])
    is_chain = [type(each) for each in (statement, *otherwise)] == [ast.If, ast.If]
    if is_chain and not remarks_of(otherwise[0]).above:
        yield from ((re.sub("^if", "elif", head), block) for head, block in _clauses(otherwise[0]))
    elif otherwise:
        yield "else", otherwise
    if last := getattr(statement, "finalbody", []):
        yield "finally", last


def _head(statement: ast.stmt) -> str:
    if isinstance(statement, ast.FunctionDef):
        result = f" -> {spell(statement.returns)}" if statement.returns else ""
        return f"def {statement.name}({parameters(statement.args)}){result}"
    if isinstance(statement, ast.ClassDef):
        bases = ", ".join(map(ast.unparse, [*statement.bases, *statement.keywords]))
        return f"class {statement.name}{f'({bases})' if bases else ''}"
    if isinstance(statement, (ast.If, ast.While)):
        return f"{type(statement).__name__.lower()} {spell(statement.test)}"
    if isinstance(statement, ast.For):
        return f"for {spell(statement.target, TUPLE)} in {spell(statement.iter)}"
    if isinstance(statement, ast.With):
        return "with " + ", ".join(
            " as ".join(spell(x) for x in (each.context_expr, each.optional_vars) if x)
            for each in statement.items
        )
    assert isinstance(statement, ast.Try)
    return "try"
