"""Walks the source. An expression that cannot be lowered is tried again on the host."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from types import BuiltinFunctionType, ModuleType
from typing import Any

from warp_eval.lower.front import defining
from warp_eval.lower.front.host.hosting import left_to_host
from warp_eval.lower.front.language.calls import call_function
from warp_eval.lower.front.language.expressions import EXPRESSIONS
from warp_eval.lower.front.language.lists import append
from warp_eval.lower.front.language.objects import construct, method
from warp_eval.lower.front.language.statements import STATEMENTS, assign_to
from warp_eval.lower.front.looping.draws import drawn_ahead
from warp_eval.lower.front.rules.table import call_library, rule_for
from warp_eval.lower.front.tensors.layers import call_layer, is_layer
from warp_eval.lower.front.tensors.values import is_tensor
from warp_eval.lower.front.values import Bound, Function, Host, Maybe, Partial
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.spelling import MISSING
from warp_eval.lower.notes import Unsupported, Varies
from warp_eval.target.syntax import is_chain, quoted

_NEVER_ON_HOST = (ast.Name, ast.Constant, ast.Tuple, ast.Slice, ast.Lambda, ast.GeneratorExp)
defining.register()


class Evaluator(Walker):
    def evaluate(self, node: ast.expr) -> Any:
        value = self.evaluate_optional(node)
        if isinstance(value, Maybe) and node is not self.unused:
            self.require(value.is_set)
            return value.value
        return value

    def evaluate_optional(self, node: ast.expr) -> Any:
        with self.at(node) as site:
            has_host = not self.in_kernel and not self.in_definition
            if has_host and (failures := self.facts.failures.get(site)):
                return left_to_host(self, node, failures[0], is_used=node is not self.unused)
            if has_host and self._is_plainly_for_the_host(node):
                why = Unsupported(f"{quoted(getattr(node, 'func', node))} has no rule")
                return left_to_host(self, node, why, is_used=node is not self.unused)
            try:
                if type(node) not in EXPRESSIONS:
                    raise Unsupported(f"{quoted(node)} has no rule")
                return EXPRESSIONS[type(node)](self, node)
            except Unsupported as why:
                is_deeper = why.origin is not None and not isinstance(
                    node, (ast.ListComp, ast.Call)
                )
                is_deeper |= isinstance(why, Varies) and self.may_spell_out
                if not has_host or is_deeper or isinstance(node, _NEVER_ON_HOST):
                    raise
                self.facts.failed(site, why)

    def _is_plainly_for_the_host(self, node: ast.expr) -> bool:
        """Seeing that early spares an attempt for each line that prints or plots."""
        if not isinstance(node, ast.Call) or not is_chain(node.func):
            return False
        owner = node.func
        while isinstance(owner, ast.Attribute):
            owner = owner.value
        root = self.evaluate(owner)
        is_library = isinstance(root, (ModuleType, BuiltinFunctionType))
        if not is_library and not (isinstance(root, Host) and not root.path):
            return False
        callee = self.evaluate(node.func)
        is_ours = (
            isinstance(callee, (Function, Partial)) or getattr(callee, "function", None) == "append"
        )
        return not is_ours and rule_for(callee) is None

    def execute(self, statements: Sequence[ast.stmt]) -> None:
        hint = self.hint
        for statement in statements:
            self.frame.statement = statement
            self.origin = origin = self.frame.function.file.origin(statement)
            self.hint = hint
            try:
                if type(statement) not in STATEMENTS:
                    raise Unsupported(f"{quoted(statement)} has no rule")
                with self.at(statement):
                    STATEMENTS[type(statement)](self, statement)
            except Unsupported as why:
                why.origin = why.origin or origin
                why.outermost_line = statement.lineno
                raise

    def assign(self, target: ast.expr, value: Any) -> None:
        assign_to(self, target, value)

    def call(self, callee: Any, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        if isinstance(callee, Function):
            return call_function(self, callee, args, kwargs)
        if isinstance(callee, Bound) and isinstance(callee.function, Function):
            return call_function(self, callee.function, [callee.owner, *args], kwargs)
        if isinstance(callee, Partial):
            return self.call(callee.function, [*callee.args, *args], {**callee.kwargs, **kwargs})
        if isinstance(callee, Bound) and callee.function == "append" and len(args) == 1:
            return append(self, callee.owner, args[0])
        if isinstance(callee, Host) and callee.is_targets and isinstance(callee.sample, type):
            return construct(self, callee, args, kwargs)
        if (own := method(self, callee, "__call__")) is not MISSING:
            return self.call(own, args, kwargs)
        if isinstance(callee, Host) and is_layer(callee.sample):
            return call_layer(self, callee, args, kwargs)
        if callee is abs and is_tensor(args[0]):
            return self.call(Bound("abs", args[0]), [], {})
        if (numbers := drawn_ahead(self, callee, args, kwargs)) is not MISSING:
            return numbers
        return call_library(self, callee, args, kwargs)
