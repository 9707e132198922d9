"""A route's file as definitions, and what is known of the names in each."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from warp_eval.patch.specialize.syntax import (
    assigned_pairs,
    dotted,
    is_docstring,
    names_bound,
    names_read,
    nodes_of,
)
from warp_eval.patch.specialize.values import UNKNOWN, value_of

DEVICE_CODE = {"wp.func", "wp.kernel"}
MUTATORS = frozenset(
    {"add", "append", "clear", "extend", "insert", "pop", "remove", "setdefault", "sort", "update"}
)


class Scope:
    """A top-level statement or a method. What is nested in it counts as part of it."""

    def __init__(self, node: ast.stmt) -> None:
        self.node = node

    def forget(self) -> None:
        """To be called once the statement has changed."""
        self.__dict__ = {"node": self.node}

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return nodes_of(self.node)

    @cached_property
    def reads(self) -> Counter[str]:
        return names_read(self.nodes)

    @cached_property
    def locals(self) -> Counter[str]:
        """How often each is bound. A parameter counts once."""
        return names_bound(self.nodes[1:] if isinstance(self.node, ast.FunctionDef) else ())

    @cached_property
    def calls(self) -> list[ast.Call]:
        return [node for node in self.nodes if isinstance(node, ast.Call)]

    @cached_property
    def mutated(self) -> set[str]:
        """The names whose contents it changes."""
        owners = []
        for node in self.nodes:
            if isinstance(node, (ast.Subscript, ast.Attribute)):
                if not isinstance(node.ctx, ast.Load) or getattr(node, "attr", "") in MUTATORS:
                    owners.append(node.value)
            elif isinstance(node, ast.AugAssign):
                owners.append(node.target)
        return set(map(dotted, owners))

    @cached_property
    def decorators(self) -> set[str]:
        return set(map(dotted, getattr(self.node, "decorator_list", ())))

    @property
    def on_device(self) -> bool:
        return bool(self.decorators & DEVICE_CODE)

    def mentions(self, name: str) -> bool:
        """Whether it reads this name of the module."""
        return name in self.reads and name not in self.locals


class Function(Scope):
    node: ast.FunctionDef

    @property
    def code(self) -> list[ast.stmt]:
        return [each for each in self.node.body if not is_docstring(each)]

    @property
    def parameters(self) -> list[ast.arg]:
        return [*self.node.args.args, *self.node.args.kwonlyargs]

    def prepend(self, statement: ast.stmt) -> None:
        self.node.body.insert(int(is_docstring(self.node.body[0])), statement)
        self.forget()


class Program:
    """Only `entry` is called from outside. Each function of `answers` always gives that value."""

    def __init__(self, tree: ast.Module, entry: str, answers: Mapping[str, Any]) -> None:
        self.tree, self.entry, self.answers = tree, entry, answers
        self.scopes: list[Scope] = []
        self.functions: dict[str, Function] = {}
        self.classes: dict[str, ast.ClassDef] = {}
        self.modules: set[str] = set()
        for statement in tree.body:
            self._add(statement)
        self.constants: dict[str, ast.expr] = {}
        self.values: dict[str, Any] = {}
        self._find_constants()

    def _add(self, statement: ast.stmt) -> None:
        if isinstance(statement, ast.FunctionDef):
            self.functions[statement.name] = Function(statement)
            self.scopes.append(self.functions[statement.name])
        elif isinstance(statement, ast.ClassDef):
            self.classes[statement.name] = statement
            for each in statement.body:
                self.scopes.append((Function if isinstance(each, ast.FunctionDef) else Scope)(each))
        else:
            self.scopes.append(Scope(statement))
            if isinstance(statement, ast.Import):
                self.modules |= {each.asname or each.name for each in statement.names}

    def _find_constants(self) -> None:
        top = [each for each in self.tree.body if not hasattr(each, "decorator_list")]
        bound = names_bound(nodes_of(*top))
        changing = {name for scope in self.scopes for name in scope.mutated}
        for target, source in (pair for each in top for pair in assigned_pairs(each)):
            names = list(map(dotted, getattr(target, "elts", [target])))
            if any(bound[name] != 1 or name in changing for name in names):
                continue
            value = value_of(source, self.values)
            if isinstance(target, ast.Name):
                self.constants[target.id] = source
            if value is not UNKNOWN:
                self.values.update(zip(names, [value] if isinstance(target, ast.Name) else value))

    def all_functions(self) -> list[Function]:
        """Methods too."""
        return [each for each in self.scopes if isinstance(each, Function)]

    @cached_property
    def assigned_attributes(self) -> set[str]:
        nodes = (node for scope in self.scopes for node in scope.nodes)
        return {x.attr for x in nodes if isinstance(x, ast.Attribute) and type(x.ctx) is ast.Store}

    def is_static(self, node: ast.AST | None, scope: Scope) -> bool:
        """Whether it is the same value wherever and whenever it is written."""
        if isinstance(node, (ast.Tuple, ast.Dict)):
            parts = node.elts if isinstance(node, ast.Tuple) else [*node.keys, *node.values]
            return all(self.is_static(each, scope) for each in parts)
        if isinstance(node, ast.UnaryOp):
            return isinstance(node.operand, ast.Constant)
        root, _, member = dotted(node).partition(".")
        known = root in self.modules or (
            not member
            and (any(root in each for each in (self.constants, self.values, self.functions)))
        )
        return isinstance(node, ast.Constant) or (known and root not in scope.locals)

    def is_atom(self, node: ast.AST | None, scope: Scope) -> bool:
        """Whether it costs nothing to write it twice."""
        return isinstance(node, ast.Name) or self.is_static(node, scope)

    def callee(self, call: ast.Call, scope: Scope) -> Function | None:
        name = dotted(call.func)
        return None if name in scope.locals else self.functions.get(name)
