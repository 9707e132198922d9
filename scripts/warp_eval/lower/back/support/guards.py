"""Checks of what a lowered call was compiled for, and its dealings with the host."""

import functools
import importlib
import os
import sys
import warnings
import weakref
import zlib
from typing import Any

import numpy as np

# Sizes stay below this, so that index arithmetic fits 32 bits.
SIZE_LIMIT = 2**28


class Unproven(Exception):
    def __str__(self) -> str:
        return "the call is outside what this route was compiled for; unset its switch"


def require(condition: Any) -> None:
    if not condition:
        raise Unproven


def declined() -> Any:
    """Leaves the call to the present code. A fault of the device does not pass in silence."""
    error = sys.exc_info()[1]
    if isinstance(error, RuntimeError):
        warnings.warn(f"the compiled route failed: {error}", RuntimeWarning, stacklevel=2)
    return NotImplemented


def is_small(value: Any) -> bool:
    return type(value) is int and abs(value) < SIZE_LIMIT


def small(value: Any) -> int:
    require(abs(value) < SIZE_LIMIT)
    return int(value)


def is_array(value: Any, dtype: Any, rank: int) -> bool:
    return (
        type(value) is np.ndarray
        and value.dtype == dtype
        and value.ndim == rank
        and max(value.shape) < SIZE_LIMIT
    )


def is_table(value: Any, element: type, rank: int) -> bool:
    """Whether nested lists of equal lengths hold numbers of just this type."""
    level = [value]
    for _ in range(rank):
        if not {type(row) for row in level} <= {list, tuple} or len(set(map(len, level))) != 1:
            return False
        level = [member for row in level for member in row]
    return set(map(type, level)) == {element}


def owns(written: Any, *others: Any) -> bool:
    """Whether an array can be written without changing any of the others."""
    return written.flags.writeable and not any(overlap(written, each) for each in others)


def overlap(one: Any, other: Any) -> bool:
    """With a little work, NumPy sees that two columns of one table do not."""
    most_work: Any = 1000
    return bool(np.may_share_memory(one, other, most_work))


def rows_of(table: Any) -> list[Any]:
    inner = table if isinstance(table[0], (list, tuple)) else []
    return [table, *(row for each in inner for row in rows_of(each))]


def owns_rows(written: Any, *others: Any) -> bool:
    """Whether nested lists can be written without changing another row or table."""
    rows = rows_of(written)
    distinct = {id(row) for row in rows if type(row) is list}
    return len(distinct - {id(row) for other in others for row in rows_of(other)}) == len(rows)


def refill(table: Any, values: Any) -> None:
    if values.ndim == 1:
        table[:] = values.tolist()
    else:
        for row, new in zip(table, values):
            refill(row, new)


def frozen(value: Any) -> Any:
    """A view that the host cannot write through."""
    if not isinstance(value, np.ndarray):
        return type(value)(map(frozen, value)) if type(value) in (list, tuple) else value
    view = value.view()
    view.flags.writeable = False
    return view


def identified(hosts: dict[int, Any], array: Any, fetch: Any) -> Any:
    """The one array of the host that stands for this one, whose memory it does not hold."""
    if id(array) not in hosts or hosts[id(array)][0]() is not array:
        hosts[id(array)] = (weakref.ref(array), fetch())
    return hosts[id(array)][1]


def fingerprint(function: Any) -> int:
    """Tells one function from another, wherever in its file it stands."""
    code = getattr(function, "py_func", function).__code__
    constants = [each for each in code.co_consts if not isinstance(each, (type(code), frozenset))]
    return zlib.crc32(code.co_code + repr((code.co_name, code.co_names, constants)).encode())


def imported(name: str) -> Any:
    return importlib.import_module(name)


def state_of(generator: Any) -> Any:
    getter = getattr(generator, "get_state", None) or getattr(generator, "getstate", None)
    return getter() if getter else generator.bit_generator.state


def restore(generator: Any, state: Any) -> None:
    if setter := getattr(generator, "set_state", None) or getattr(generator, "setstate", None):
        setter(state)
    else:
        generator.bit_generator.state = state


def stepped(first: Any, step: Any, count: int) -> Any:
    """What `x += step` leaves in `x` after each number of turns."""
    return np.add.accumulate(np.concatenate([[first], np.full(count, step)]), dtype=np.float64)


def one_by_one(shape: tuple[int, ...], dtype: Any, draw: Any, *args: Any) -> Any:
    count = int(np.prod(shape))
    return np.fromiter((draw(*args) for _ in range(count)), dtype, count).reshape(shape)


@functools.cache
def under_numba(draw: Any) -> Any:
    """The same function, drawing from the generators that compiled code has."""
    return imported("numba").njit(lambda *args: draw(*args))


class NumbaGenerators:
    """Those for `np.random` and for `random`."""

    def __init__(self) -> None:
        self._native = native = imported("numba._helperlib")
        self._addresses = native.rnd_get_np_state_ptr(), native.rnd_get_py_state_ptr()

    def get_state(self) -> Any:
        return [self._native.rnd_get_state(each) for each in self._addresses]

    def set_state(self, states: Any) -> None:
        for address, state in zip(self._addresses, states):
            self._native.rnd_set_state(address, state)


def made_of(kind: Any, **fields: Any) -> Any:
    """An object whose constructor has already run, in the kernels."""
    made = object.__new__(kind)
    for name, value in fields.items():
        object.__setattr__(made, name, value)
    return made


def as_pairs(array: Any) -> Any:
    """Each complex number as two real ones along a last axis."""
    return np.ascontiguousarray(array)[..., None].view(array.real.dtype)


def as_complex(pairs: Any) -> Any:
    return pairs.view(np.result_type(pairs.dtype, np.complex64))[..., 0]


def spoiled(value: Any, everywhere: bool = False) -> Any:
    """A deliberate fault, to show that the checks can fail."""
    if isinstance(value, (tuple, list)):
        members = [spoiled(each, everywhere) for each in value]
        return getattr(value, "_make", type(value))(members)
    if isinstance(value, dict):
        return {key: spoiled(each, everywhere) for key, each in value.items()}
    if hasattr(value, "new_tensor"):
        return value.new_tensor(spoiled(value.detach().cpu().numpy(), everywhere))
    if held := {k: v for k, v in getattr(value, "__dict__", {}).items() if hasattr(v, "ndim")}:
        vars(value).update(spoiled(held, everywhere))
    if not isinstance(value, (np.ndarray, np.generic, int, float, complex)) or not np.size(value):
        return value
    wrong = np.array(value)
    place = slice(None) if everywhere or "WARP_EVAL_SPOIL_ALL" in os.environ else wrong.size // 2
    if wrong.dtype.kind in "fc":
        scale = np.abs(wrong[np.isfinite(wrong)]).max(initial=0) or 1
        wrong.flat[place] = np.nan_to_num(wrong.flat[place], posinf=0, neginf=0) + scale / 2
    else:
        wrong.flat[place] = np.logical_not(wrong.flat[place])
    return wrong if isinstance(value, np.ndarray) else type(value)(wrong[()])
