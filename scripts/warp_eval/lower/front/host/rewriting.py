"""An expression of the source, as the host can evaluate it from the operands that are lowered."""

from __future__ import annotations

import ast
import copy
from typing import Any

import numpy as np

from warp_eval.lower.front.data.arrays import Array, arrays_in
from warp_eval.lower.front.host.handing import function_text, text_of
from warp_eval.lower.front.host.inputs import adopt, has_no_axes
from warp_eval.lower.front.tensors.values import is_tensor, tensors_in
from warp_eval.lower.front.values import Function, Host, Items
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.notes import Unsupported
from warp_eval.target.syntax import SCOPES, is_chain, locals_of, read_by

LOOKS = ("get", "keys", "values", "items", "index", "count", "copy")
"""The methods that leave a list or dict as it is."""
_SPELLED_OUT = (*SCOPES, ast.Starred, ast.Slice, ast.FormattedValue, ast.JoinedStr)


def is_a_copy(value: Any) -> bool:
    """Whether the host would get a list or dict of its own for it."""
    return isinstance(value, (Items, dict)) or (isinstance(value, Array) and value.is_list)


class _Filling(ast.NodeTransformer):
    """In the tree, since the quotes of an operand's text could end an f-string round it."""

    def __init__(self, texts: dict[str, str]) -> None:
        self._texts = texts

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.parse(self._texts.get(node.id, node.id), mode="eval").body


class Rewritten:
    """A node with its operands evaluated. `probe` is the source that a replay evaluates."""

    def __init__(self, b: Walker, node: ast.expr) -> None:
        self._b = b
        self.values: list[Any] = []
        self.callees: list[Any] = []
        self._template, probe = self._node(node, set())
        self.probe = ast.unparse(probe)

    def text(self, use: str) -> str:
        """As the patch writes it."""
        texts = {f"__operand{k}__": self._text_of(each, use) for k, each in enumerate(self.values)}
        return ast.unparse(_Filling(texts).visit(copy.deepcopy(self._template)))

    def _text_of(self, value: Any, use: str) -> str:
        is_called = isinstance(value, Function) and any(value is each for each in self.callees)
        return (is_called and function_text(value)) or text_of(self._b, value, use)

    def _node(self, node: ast.AST, inner: set[str]) -> tuple[Any, Any]:
        inner = inner | locals_of(node) if isinstance(node, SCOPES) else inner
        is_lazy = isinstance(node, (*SCOPES, ast.BoolOp, ast.IfExp, ast.comprehension))
        template, probe = copy.copy(node), copy.copy(node)
        for field, value in ast.iter_fields(node):
            children = value if isinstance(value, list) else [value]
            pairs = [self._child(node, each, inner, is_lazy or bool(inner)) for each in children]
            for twin, made in zip((template, probe), zip(*pairs)):
                setattr(twin, field, list(made) if isinstance(value, list) else made[0])
        return template, probe

    def _child(self, parent: ast.AST, child: Any, inner: set[str], lazy: bool) -> tuple[Any, Any]:
        if not isinstance(child, ast.AST) or isinstance(child, ast.Constant):
            return child, child
        is_spelled = isinstance(child, _SPELLED_OUT) or (
            isinstance(child, ast.Tuple) and isinstance(parent, ast.Subscript)
        )
        if not isinstance(child, ast.expr) or is_spelled or (lazy and not is_chain(child)):
            return self._node(child, inner)
        if inner.intersection(read_by(child)) or isinstance(getattr(child, "ctx", None), ast.Store):
            return self._node(child, inner)
        value = self._b.evaluate(child)
        if isinstance(parent, ast.Call) and child is parent.func:
            self.callees.append(value)
        if isinstance(child, ast.Attribute) and isinstance(getattr(value, "function", None), str):
            is_table = isinstance(value.owner, Array) and value.owner.is_list
            if (is_table or isinstance(value.owner, (Items, dict))) and child.attr not in LOOKS:
                raise Unsupported(f"`{child.attr}` changes a list or dict")
            if is_tensor(value.owner) and child.attr.endswith("_"):
                raise Unsupported(f"`{child.attr}` changes a tensor")
            if isinstance(value.owner, np.ufunc) and child.attr == "at":
                raise Unsupported("it writes to its array, even to one that is read-only")
            owners = self._operand(value.owner, child.value, isinstance(parent, ast.FormattedValue))
            template, probe = (ast.Attribute(each, child.attr, ast.Load()) for each in owners)
            return template, probe
        return self._operand(value, child, isinstance(parent, ast.FormattedValue))

    def _operand(self, value: Any, node: ast.expr, is_in_text: bool) -> tuple[ast.expr, ast.expr]:
        if is_in_text and isinstance(value, str):
            # Before Python 3.12 no backslash may stand there.
            value = adopt(self._b, repr(value), "", (value,), "text")
        self.values.append(value)
        placeholder = ast.Name(f"__operand{len(self.values) - 1}__", ast.Load())
        has_arrays = any([*arrays_in(value), *tensors_in(value)])
        is_frozen = has_arrays or is_a_copy(value) or has_no_axes(value)
        if not is_frozen and not isinstance(value, Host):
            return placeholder, node
        watcher = "__frozen__" if is_frozen else "__object__"
        return placeholder, ast.Call(ast.Name(watcher, ast.Load()), [node], [])
