"""The type in which an operation is carried out. The target's own NumPy or Numba is asked."""

from __future__ import annotations

import functools
import operator
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Callable

import numpy as np

from warp_eval.lower.ir.build import COMPARISONS
from warp_eval.lower.ir.expr import BOOL, COMPLEX, DTYPES, FLOAT, INT, Kind
from warp_eval.lower.notes import Unsupported

PYTHON_OPERATORS: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": operator.truediv,
    "floor_divide": operator.floordiv,
    "remainder": operator.mod,
    "power": operator.pow,
    "negative": operator.neg,
    "positive": operator.pos,
    "absolute": abs,
    "invert": operator.invert,
    "bitwise_and": operator.and_,
    "bitwise_or": operator.or_,
    "bitwise_xor": operator.xor,
    "left_shift": operator.lshift,
    "right_shift": operator.rshift,
}


@dataclass(frozen=True)
class Operand:
    """`value` is an example, since NumPy before 2.0 looks at a scalar's value."""

    kind: Kind
    is_array: bool = False
    value: Any = 1

    def example(self) -> Any:
        return np.ones(1, self.kind.dtype) if self.is_array else self.kind.of(self.value)


def supported(dtype: Any) -> np.dtype[Any]:
    found: np.dtype[Any] = np.dtype(dtype)
    if found not in DTYPES:
        raise Unsupported(f"the dtype {found.name} has no counterpart in a kernel")
    return found


def joined_kind(a: Kind, b: Kind) -> Kind:
    """The type of a variable that is given both."""
    if a.weak and b.weak:
        return max(a, b, key=[BOOL, INT, FLOAT, COMPLEX].index)
    return Kind(supported(np.result_type(*(k.of(1) if k.weak else k.dtype for k in (a, b)))))


def common_kind(operands: Sequence[Operand], numba: bool) -> Kind:
    """The type that holds all of them, as in `np.where`."""
    if all(each.kind.weak and not each.is_array for each in operands):
        return functools.reduce(joined_kind, (each.kind for each in operands))
    examples = [each.kind.dtype if numba else each.example() for each in operands]
    return Kind(supported(np.result_type(*examples)))


@functools.cache
def kinds_for(
    name: str, operands: tuple[Operand, ...], numba: bool, infix: bool
) -> tuple[Kind, Kind]:
    """The type that the operands are cast to, and that of the result."""
    is_python = infix and all(each.kind.weak and not each.is_array for each in operands)
    if name in COMPARISONS:
        return _compared(operands, numba), Kind(BOOL.dtype, is_python)
    if is_python:
        example = PYTHON_OPERATORS[name](*(each.kind.of(1) for each in operands))
        result = {bool: BOOL, int: INT, float: FLOAT, complex: COMPLEX}[type(example)]
    elif numba:
        _refuse_unsigned(name, operands)
        result = _by_numba(PYTHON_OPERATORS[name] if infix else getattr(np, name), operands)
    else:
        try:
            with np.errstate(all="ignore"):
                result = Kind(supported(getattr(np, name)(*(o.example() for o in operands)).dtype))
        except (TypeError, ValueError, OverflowError) as error:
            raise Unsupported(f"NumPy has no `{name}` for these types") from error
    changes_family = result.family == "b" or any(each.kind.family == "c" for each in operands)
    return (
        common_kind(operands, numba) if changes_family and result.family != "c" else result
    ), result


def _compared(operands: Sequence[Operand], numba: bool) -> Kind:
    kinds = [each.kind for each in operands]
    if all(kind.is_whole for kind in kinds) and kinds[0].dtype != kinds[1].dtype:
        if any(kind.dtype == np.uint64 for kind in kinds):
            raise Unsupported("it compares a 64-bit unsigned number with another type")
        return INT
    return common_kind(
        [Operand(o.kind, o.is_array, 1 if o.kind.is_whole else o.value) for o in operands], numba
    )


def _refuse_unsigned(name: str, operands: Sequence[Operand]) -> None:
    """Numba carries these out in another type than it gives."""
    families = {each.kind.family for each in operands}
    is_wide = any(each.is_array and each.kind.dtype == np.uint64 for each in operands)
    if (families == {"u"} and name in ("negative", "invert")) or (is_wide and "i" in families):
        raise Unsupported("Numba has its own way with these unsigned numbers")


def _by_numba(function: Any, operands: Sequence[Operand]) -> Kind:
    import numba
    from numba.core.registry import cpu_target
    from numba.np.numpy_support import as_dtype

    context = cpu_target.typing_context
    context.refresh()
    scalars = [numba.from_dtype(each.kind.dtype) for each in operands]
    types = tuple(s[::1] if each.is_array else s for s, each in zip(scalars, operands))
    try:
        result = context.resolve_function_type(context.resolve_value_type(function), types, {})
        return Kind(supported(as_dtype(getattr(result.return_type, "dtype", result.return_type))))
    except (AttributeError, numba.TypingError) as error:
        raise Unsupported("Numba has no such operation for these types") from error
