"""Rules for text that the source itself spells out, and for what a value's type settles."""

from __future__ import annotations

from typing import Any

import numpy as np

from warp_eval.lower.front.data.arrays import Array
from warp_eval.lower.front.language.members import as_evaluated
from warp_eval.lower.front.rules import NoRule, Rule, rule
from warp_eval.lower.front.values import Host, Items
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.expr import Expr


def _python_value(value: Any) -> Any:
    """A value that is the same in every call, as Python has it."""
    if isinstance(value, Expr) and value.is_const:
        return value.data
    if isinstance(value, tuple):
        return tuple(map(_python_value, value))
    if isinstance(value, Host) and isinstance(value.sample, type) and value.path:
        return value.sample
    if value is None or isinstance(value, (str, type, np.dtype)):
        return value
    raise NoRule


def worked_out(function: Any) -> Rule:
    """The rule of a function that only computes, for arguments that are known outright."""

    def call(b: Walker, *args: Any) -> Any:
        try:
            result = function(*map(_python_value, args))
        except (TypeError, ValueError):
            raise NoRule from None
        return Items(result, b.scope) if isinstance(result, list) else as_evaluated(b, result)

    return call


def text_method(name: str) -> Rule | None:
    method = getattr(str, name, None)
    return method and worked_out(method)


rule("issubclass")(worked_out(issubclass))
rule("str")(worked_out(str))
for _name in ("dtype", "issubdtype", "can_cast", "promote_types"):
    rule(f"np.{_name}")(worked_out(getattr(np, _name)))


@rule("np.result_type")
def _result_type(b: Walker, *types: Any) -> Any:
    return worked_out(np.result_type)(b, *(e.dtype if isinstance(e, Array) else e for e in types))
