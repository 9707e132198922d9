"""Finds the source of the target's functions, and rewrites their early returns."""

from __future__ import annotations

import ast
import functools
import sys
import tokenize
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from types import CodeType
from typing import TypeVar, Union

from warp_eval.harness.loaded import namespace_of
from warp_eval.lower.notes import Origin, Unsupported
from warp_eval.target.seam_module import AS_LOADED
from warp_eval.target.syntax import FUNCTIONS, jumps_in, parameters_of

_Node = TypeVar("_Node", bound=ast.AST)
Definition = Union[ast.FunctionDef, ast.Lambda]
RESULT_NAME, RETURNED_NAME = "<result>", "<returned>"


@dataclass(eq=False)
class SourceFile:
    filename: str
    path: str
    lines: list[str]
    tree: ast.Module

    def origin(self, node: ast.stmt | ast.expr) -> Origin:
        last = node.lineno if hasattr(node, "body") else node.end_lineno or node.lineno
        lines = self.lines[node.lineno - 1 : max(last, node.lineno)]
        return Origin(self.path, node.lineno, " ".join(line.strip() for line in lines))

    @functools.cached_property
    def _functions(self) -> list[ast.AST]:
        return [each for each in ast.walk(self.tree) if isinstance(each, FUNCTIONS)]

    def definition(self, code: CodeType) -> Definition:
        found = [each for each in self._functions if _compiles_to(each, code)]
        if len(found) != 1 or not isinstance(found[0], (ast.FunctionDef, ast.Lambda)):
            raise Unsupported(f"the source of `{code.co_name}` is not that of a plain function")
        return found[0]


def _compiles_to(node: ast.AST, code: CodeType) -> bool:
    if isinstance(node, ast.Lambda):
        names = parameters_of(node.args)
        same = code.co_name == "<lambda>" and list(code.co_varnames[: len(names)]) == names
        return same and node.lineno == code.co_firstlineno
    if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
        return min([node.lineno, *(e.lineno for e in node.decorator_list)]) == code.co_firstlineno
    return False


class Sources:
    """The files under the root of the target. All else is a library."""

    def __init__(self, root: Path) -> None:
        self._root = root.resolve()
        self._files: dict[str, SourceFile | None] = {}

    def file(self, filename: str | None) -> SourceFile | None:
        if filename is None:
            return None
        if filename not in self._files:
            self._files[filename] = self._read(filename)
        return self._files[filename]

    def is_targets_package(self, name: str) -> bool:
        top = name.partition(".")[0]
        # `find_spec` would ask a module that is there, and wake a lazy one.
        is_there = top in sys.modules
        spec = namespace_of(sys.modules[top]).get("__spec__") if is_there else find_spec(top)
        return spec is None or self.file(spec.origin) is not None

    def _read(self, filename: str) -> SourceFile | None:
        file = Path(filename).resolve()
        if file in AS_LOADED:
            path = file.relative_to(self._root)
            return SourceFile(filename, path.as_posix(), *AS_LOADED[file])
        if not file.is_relative_to(self._root) or file.suffix != ".py" or not file.is_file():
            return None
        path = file.relative_to(self._root)
        if "site-packages" in path.parts:
            return None
        with tokenize.open(file) as stream:
            text = stream.read()
        return SourceFile(filename, path.as_posix(), text.split("\n"), ast.parse(text))


@functools.cache
def single_exit(definition: Definition) -> list[ast.stmt]:
    """The body without `return`: it ends with its value bound to RESULT_NAME."""
    if isinstance(definition, ast.Lambda):
        return [_bind(RESULT_NAME, definition.body, definition)]
    last = definition.body[-1]
    ending = [] if isinstance(last, ast.Return) else [ast.copy_location(ast.Return(None), last)]
    start = _bind(RETURNED_NAME, ast.Constant(False), definition.body[0])
    return [start, *_without_returns([*definition.body, *ending], in_loop=False)]


def located(made: _Node, at: ast.AST) -> _Node:
    """Syntax that the compiler made up, on the line that it stands for."""
    return ast.fix_missing_locations(ast.copy_location(made, at))


def _bind(name: str, value: ast.expr, at: ast.AST) -> ast.stmt:
    assignment = ast.Assign([ast.Name(name, ast.Store())], value)
    return located(assignment, at)


def _always_leaves(body: list[ast.stmt]) -> bool:
    last = body[-1] if body else None
    if isinstance(last, ast.If):
        return _always_leaves(last.body) and _always_leaves(last.orelse)
    return isinstance(last, (ast.Return, ast.Raise))


def _without_returns(body: list[ast.stmt], in_loop: bool) -> list[ast.stmt]:
    place = next((i for i, each in enumerate(body) if ast.Return in jumps_in([each])), None)
    if place is None:
        return body
    before, first, rest = body[:place], body[place], body[place + 1 :]

    if isinstance(first, ast.Return):
        result = _bind(RESULT_NAME, first.value or ast.Constant(None), first)
        leave = [located(ast.Break(), first)] if in_loop else []
        return [*before, result, _bind(RETURNED_NAME, ast.Constant(True), first), *leave]
    fields = dict(ast.iter_fields(first))
    if isinstance(first, ast.If) and not in_loop:
        for leaving, other in (("body", "orelse"), ("orelse", "body")):
            if _always_leaves(fields[leaving]):
                if not _always_leaves(fields[other]):
                    fields[other] = fields[other] + rest
                rest = []
                break
    elif isinstance(first, ast.Try) and not first.finalbody:
        # Whatever raises leaves the call to today's code, so the handlers never run here.
        fields["body"], fields["orelse"] = [*first.body, *first.orelse, *rest], []
        rest = []
    elif not isinstance(first, (ast.If, ast.For, ast.While, ast.With)):
        raise Unsupported("it returns from inside a `match`, or a `try` with a `finally`")
    is_loop = isinstance(first, (ast.For, ast.While))
    fields["body"] = _without_returns(fields["body"], in_loop or is_loop)
    if "orelse" in fields:
        fields["orelse"] = _without_returns(fields["orelse"], in_loop)
    after = _without_returns(rest, in_loop)
    returned = ast.Name(RETURNED_NAME, ast.Load())
    if in_loop and is_loop:
        after = [located(ast.If(returned, [ast.Break()], []), first), *after]
    elif after and not in_loop:
        after = [located(ast.If(ast.UnaryOp(ast.Not(), returned), after, []), first)]
    return [*before, located(type(first)(**fields), first), *after]
