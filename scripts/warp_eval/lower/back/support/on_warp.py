"""Memory and arithmetic for the Warp back end."""

import math
from typing import Any

import numpy as np
import warp as wp

from warp_eval.lower.back.support.guards import require, small

f32 = wp.float32
f64 = wp.float64
i8 = wp.int8
i16 = wp.int16
i32 = wp.int32
i64 = wp.int64
u8 = wp.uint8
u16 = wp.uint16
u32 = wp.uint32
u64 = wp.uint64


def in_four_axes(shape: Any, width: int) -> tuple[int, ...]:
    """Warp's arrays have no more, and strides of 32 bits."""
    folded = (math.prod(shape[:-3]), *shape[-3:]) if len(shape) > 4 else tuple(shape)
    require(folded[0] < 2**31 and math.prod(folded[1:]) * width < 2**31)
    return folded


def empty(shape: tuple[int, ...], dtype: Any) -> Any:
    dtype = np.dtype(dtype)
    array = wp.empty(in_four_axes(shape, dtype.itemsize), dtype=wp.dtype_from_numpy(dtype))
    array.whole_shape = shape
    return array


def upload(host: Any) -> Any:
    """A copy, so the caller's array is safe until the call is known to have succeeded."""
    array = empty(host.shape, host.dtype)
    if host.size:
        array.assign(np.ascontiguousarray(host).reshape(array.shape))
    return array


def download(array: Any) -> Any:
    host = array.numpy()
    return host.reshape(array.whole_shape) if host.ndim == 4 else host


def fill(array: Any, value: Any) -> None:
    array.fill_(value)


def copy_into(target: Any, source: Any) -> None:
    wp.copy(target, source)


def read(array: Any, *index: int) -> Any:
    """Copies back one number."""
    place = int(np.ravel_multi_index(index, array.whole_shape if index[4:] else array.shape))
    return array.flatten()[place : place + 1].numpy()[0]


def scan(counts: Any) -> int:
    """Turns counts into starts, and gives their sum."""
    if not counts.size:
        return 0
    given, last = wp.clone(counts), counts.size - 1
    wp.utils.array_scan(given, counts, inclusive=False)
    return small(read(counts, last) + read(given, last))


def new_flag() -> Any:
    return wp.zeros(1, dtype=wp.int32)


def confirm(failed: Any) -> None:
    require(not failed.numpy()[0])


def launch(kernel: Any, sizes: tuple[int, ...], *inputs: Any) -> None:
    if min(sizes) > 0:
        wp.launch(kernel, dim=sizes, inputs=inputs)


@wp.func
def checked(index: Any, size: int, failed: wp.array[int]):
    """Wraps a negative index. One that is out of range fails the call."""
    place = i64(index)
    if place < i64(0):
        place += i64(size)
    if place < i64(0) or place >= i64(size):
        failed[0] = 1
        return 0
    return int(place)


@wp.func
def arcsin(x: Any):
    """NaN outside its domain, where `wp.asin` clamps."""
    return wp.asin(x) if wp.abs(x) <= type(x)(1) else type(x)(wp.nan)


@wp.func
def arccos(x: Any):
    """NaN outside its domain, where `wp.acos` clamps."""
    return wp.acos(x) if wp.abs(x) <= type(x)(1) else type(x)(wp.nan)


@wp.func
def square(x: Any):
    return x * x


@wp.func
def three_halves(x: Any):
    """`x ** 1.5`, without the cost of `wp.pow`."""
    return wp.abs(x) if wp.isinf(x) else x * wp.sqrt(x)


@wp.func
def minimum(a: Any, b: Any):
    """NumPy's, which keeps a NaN where `wp.min` drops it."""
    return a if a < b or wp.isnan(a) else b


@wp.func
def maximum(a: Any, b: Any):
    """NumPy's, which keeps a NaN where `wp.max` drops it."""
    return a if a > b or wp.isnan(a) else b


@wp.func
def sign(x: Any):
    zero = type(x)(0)
    return type(x)(1) if x > zero else (type(x)(-1) if x < zero else x)


@wp.func
def wrap(a: Any, size: Any):
    """Python's `%` for a positive size. Warp's takes the sign of `a`."""
    rest = a % size
    return rest + size if rest < type(a)(0) else rest


@wp.func
def remainder(a: Any, b: Any):
    zero = type(a)(0)
    rest = a % b
    return rest + b if rest != zero and (rest < zero) != (b < zero) else rest


@wp.func
def floor_divide(a: Any, b: Any):
    """Python's `//` for floats, which goes by the remainder."""
    if b == type(a)(0):
        return a / b
    rest = a % b
    whole = wp.rint((a - rest) / b)
    behind = rest != type(a)(0) and (rest < type(a)(0)) != (b < type(a)(0))
    return whole - type(a)(1) if behind and not wp.isnan(rest) else whole


@wp.func
def is_harmless(a: Any, b: Any):
    """Whether dividing whole numbers can neither trap nor overflow."""
    return b != type(a)(0) and (b != type(a)(-1) or b > type(a)(0))


@wp.func
def whole_remainder(a: Any, b: Any):
    return remainder(a, b) if is_harmless(a, b) else type(a)(0)


@wp.func
def whole_floor_divide(a: Any, b: Any):
    if not is_harmless(a, b):
        return a * b
    rest = a % b
    behind = rest != type(a)(0) and (rest < type(a)(0)) != (b < type(a)(0))
    return a / b - type(a)(1) if behind else a / b


@wp.func
def whole_power(base: Any, exponent: Any):
    result = type(base)(1)
    factor = type(base)(base)
    left = type(exponent)(exponent)
    while left > type(exponent)(0):
        if left % type(exponent)(2) == type(exponent)(1):
            result = result * factor
        factor = factor * factor
        left = left / type(exponent)(2)
    return result


@wp.func
def hypot(x: Any, y: Any):
    """Scaled only where the squares would overflow or vanish."""
    plain = wp.sqrt(x * x + y * y)
    if plain > type(x)(1e-18) and plain < type(x)(1e18):
        return plain
    if wp.isinf(x) or wp.isinf(y):
        return type(x)(wp.inf)
    large = wp.max(wp.abs(x), wp.abs(y))
    if large == type(x)(0):
        return plain
    return large * wp.sqrt((x / large) * (x / large) + (y / large) * (y / large))


@wp.func
def log1p(x: Any):
    """Corrects for the rounding of 1 + x."""
    one = type(x)(1)
    rounded = one + x
    if rounded == one:
        return x
    if rounded == x:
        return wp.log(x)
    return wp.log(rounded) * (x / (rounded - one))


@wp.func
def expm1(x: Any):
    """Corrects for the rounding of exp(x)."""
    one = type(x)(1)
    rounded = wp.exp(x)
    if wp.abs(x) > one or rounded == one:
        return x if rounded == one else rounded - one
    return (rounded - one) * (x / wp.log(rounded))
