"""Rules that make tensors, and that change their dtype, device or library."""

from __future__ import annotations

import functools
from typing import Any

import numpy as np

from warp_eval.lower.front.arrays import Array
from warp_eval.lower.front.elementwise import as_type, numeric
from warp_eval.lower.front.iterating import members_of
from warp_eval.lower.front.lists import new_list
from warp_eval.lower.front.placing import constant, copy, formula
from warp_eval.lower.front.rules import NoRule
from warp_eval.lower.front.storage import fixed_shape
from warp_eval.lower.front.tensors.operators import element, in_kind, write
from warp_eval.lower.front.tensors.shapes import shape_of, sizes_in
from warp_eval.lower.front.tensors.table import as_numpy, spelled
from warp_eval.lower.front.tensors.values import (
    HOST,
    example,
    is_of_torch,
    is_tensor,
    kind_given,
    number_of,
    numpy_dtype,
    torch,
    torch_dtype,
    without_axes,
)
from warp_eval.lower.front.values import Host, Items, Series, TensorShape
from warp_eval.lower.front.walker import Walker
from warp_eval.lower.ir.build import FALSE, ONE, ZERO, cast, const, make, minus, select
from warp_eval.lower.ir.expr import Expr, Kind
from warp_eval.lower.notes import Unsupported

_CASTS = {"float": "f4", "double": "f8", "long": "i8", "int": "i4", "short": "i2", "byte": "u1"}


@spelled("torch.device", gives_tensors=False)
def device_of(b: Walker, device: Any) -> Any:
    if isinstance(device, Host) and isinstance(device.sample, str) and device.path:
        b.first_guards.append(f"{device.text} == {str(torch().device(device.sample))!r}")
        device = device.sample
    if not isinstance(device, str) and not is_of_torch(device, "device"):
        raise Unsupported("a device is not known in advance")
    return torch().device(device)


def _placed(b: Walker, made: Any, device: Any, like: Any = None) -> Array:
    tensor: Array = without_axes(b, made) if isinstance(made, Expr) else made
    if device is None:
        tensor.storage.home = like.storage.home if is_tensor(like) else HOST
    elif (place := device_of(b, device)).type == "cuda":
        tensor.storage.home = f"cuda:{_number_of_gpu(b) if place.index is None else place.index}"
    elif place.type == HOST:
        tensor.storage.home = HOST
    else:
        raise Unsupported(f"a tensor is put on a device of the type {place.type}")
    return tensor


def _number_of_gpu(b: Walker) -> int:
    if not torch().cuda.is_available():
        raise Unsupported("a tensor is put on a GPU that this host lacks")
    number: int = torch().cuda.current_device()
    b.first_guards.append(f"imported('torch').cuda.current_device() == {number}")
    return number


def _kind(dtype: Any, *values: Any) -> Kind:
    """That of `dtype`, or else PyTorch's own choice for these numbers."""
    if dtype is not None:
        return Kind(numpy_dtype(dtype))
    return kind_given(lambda *each: torch().tensor(each), *values)


def _without_gradients(b: Walker, requires_grad: Any) -> None:
    if b.static(requires_grad, "`requires_grad`"):
        raise Unsupported("it makes a tensor that needs gradients, which kernels do not give")


def _new(
    b: Walker,
    *sizes: Any,
    size: Any = None,
    dtype: Any = None,
    device: Any = None,
    requires_grad: Any = FALSE,
    value: Any,
    like: Any = None,
) -> Array:
    _without_gradients(b, requires_grad)
    shape = [b.size(each) for each in sizes_in(b, (*sizes, size))]
    number = number_of(value or ZERO)
    kind = like.kind if like and dtype is None else _kind(dtype, number if value else const(0.0))
    made = constant(b, shape, in_kind(b, b.pin(number, b.hint), kind), filled=value is not None)
    return _placed(b, made, device, like)


def _like(b: Walker, input: Any, *, memory_format: Any = None, value: Any, **options: Any) -> Array:
    made = _beside(b, input, shape_of(b, input), value=value, **options)
    made.storage.in_c_order = input.ndim < 2
    return made


def _beside(b: Walker, input: Any, *sizes: Any, value: Any, **options: Any) -> Array:
    if not is_tensor(input) or options.keys() - {"size", "dtype", "device", "requires_grad"}:
        raise NoRule
    return _new(b, *sizes, value=value, like=input, **options)


for _name, _value in (("zeros", const(0.0)), ("ones", const(1.0)), ("empty", None)):
    spelled(f"torch.{_name}")(functools.partial(_new, value=_value))
    spelled(f"torch.{_name}_like")(functools.partial(_like, value=_value))
    spelled(f".new_{_name}()")(functools.partial(_beside, value=_value))


@spelled("torch.full")
def _full(b: Walker, size: Any, fill_value: Any, *, dtype: Any = None, device: Any = None) -> Array:
    return _new(b, size, dtype=dtype, device=device, value=fill_value)


@spelled("torch.full_like")
def _full_like(b: Walker, input: Any, fill_value: Any, **options: Any) -> Array:
    return _like(b, input, value=fill_value, **options)


@spelled(".new_full()")
def _full_beside(b: Walker, input: Any, size: Any, fill_value: Any, **options: Any) -> Array:
    return _beside(b, input, size, value=fill_value, **options)


@spelled(".fill_()")
def _fill(b: Walker, input: Any, value: Any) -> Any:
    write(b, input, value)
    return input


spelled(".copy_()")(lambda b, input, src, non_blocking=None: _fill(b, input, src))
spelled(".zero_()")(lambda b, input: _fill(b, input, ZERO))


@spelled(".fill_diagonal_()")
def _fill_diagonal(b: Walker, input: Any, fill_value: Any) -> Any:
    as_numpy(b, "fill_diagonal", input, in_kind(b, fill_value, input.kind))
    return input


@spelled("torch.arange")
def _arange(
    b: Walker,
    start: Any = None,
    end: Any = None,
    step: Any = ONE,
    *,
    dtype: Any = None,
    device: Any = None,
) -> Array:
    ends = number_of((ZERO, start or end, step) if None in (start, end) else (start, end, step))
    if not all(isinstance(each, Expr) for each in ends):
        raise NoRule
    kind = _kind(dtype, *ends)
    if kind.is_whole and not all(each.kind.is_whole for each in ends):
        raise NoRule
    return _placed(b, as_type(b, as_numpy(b, "arange", *ends), kind.dtype), device)


@spelled("torch.linspace")
def _linspace(
    b: Walker, start: Any, end: Any, steps: Any, *, dtype: Any = None, device: Any = None
) -> Array:
    """PyTorch counts up from the start and down from the end, in the tensor's own precision."""
    kind, count = _kind(dtype, const(0.0)), b.size(number_of(steps))
    if kind.family != "f":
        raise NoRule
    b.require(make("greater", count, ONE))
    first, last = (b.pin(in_kind(b, number_of(each), kind), "end") for each in (start, end))
    step = make("divide", make("subtract", last, first), cast(minus(count, 1), kind))

    def at(k: Expr) -> Expr:
        up = make("add", first, make("multiply", step, cast(k, kind)))
        down = make("subtract", last, make("multiply", step, cast(minus(minus(count, 1), k), kind)))
        return select(make("less", k, make("quotient", count, const(2))), up, down)

    return _placed(b, formula(b, (count,), lambda index: at(index[0])), device)


@spelled("torch.eye")
def _eye(b: Walker, n: Any, m: Any = None, *, dtype: Any = None, device: Any = None) -> Array:
    return _placed(b, as_numpy(b, "eye", n, m, ZERO, _kind(dtype, const(0.0)).dtype), device)


@spelled("torch.meshgrid")
def _meshgrid(b: Walker, *tensors: Any, indexing: Any = "ij") -> Any:
    lines = tensors if is_tensor(tensors[0]) else members_of(b, tensors[0])
    grids = as_numpy(b, "meshgrid", *lines, indexing=indexing or "ij")
    for grid, line in zip(grids, lines):
        grid.storage.follow(line.storage, "a stretched view")
    return grids


@spelled("torch.tensor")
def _tensor(
    b: Walker, data: Any, dtype: Any = None, device: Any = None, requires_grad: Any = FALSE
) -> Array:
    _without_gradients(b, requires_grad)
    made = numeric(b, as_numpy(b, "array", data) if isinstance(data, Series) else data)
    is_typed = made.kind.family != "f" or any(_has_a_dtype(each) for each in _leaves(data))
    if dtype is None and is_typed and len({each.kind for each in _leaves(data)}) > 1:
        if made.kind.family == "f" or not all(each.kind.weak for each in _leaves(data)):
            raise NoRule
    kind = Kind(made.kind.dtype) if dtype is None and is_typed else _kind(dtype, const(0.0))
    return _placed(b, as_type(b, made, kind.dtype), device, data)


def _leaves(data: Any) -> list[Any]:
    if isinstance(data, (tuple, Items)):
        return [leaf for each in data for leaf in _leaves(each)]
    return [data]


def _has_a_dtype(leaf: Any) -> bool:
    return not isinstance(leaf, Series) and not leaf.kind.weak


@spelled(".new_tensor()")
def _tensor_beside(
    b: Walker, input: Any, data: Any, dtype: Any = None, device: Any = None
) -> Array:
    return _tensor(b, data, dtype or torch_dtype(input.dtype), device or input.storage.home)


def _borrowed(b: Walker, source: Array) -> Array:
    """The same memory in the other library."""
    made = copy(b, source)
    made.storage.follow(source.storage, "memory that a tensor and an array share")
    return made


@spelled("torch.as_tensor torch.from_numpy")
def _as_tensor(b: Walker, data: Any, dtype: Any = None, device: Any = None) -> Any:
    if isinstance(data, Array) and not data.is_list:
        own = data if is_tensor(data) else _placed(b, _borrowed(b, data), None)
        return _to(b, own, dtype=dtype, device=device)
    return _tensor(b, data, dtype, device)


@spelled(".numpy()", gives_tensors=False)
def as_array(b: Walker, input: Any) -> Array:
    if input.storage.home != HOST or not input.ndim:
        raise NoRule
    return _borrowed(b, input)


@spelled(".to()")
def _to(
    b: Walker,
    input: Any,
    *targets: Any,
    dtype: Any = None,
    device: Any = None,
    non_blocking: Any = None,
) -> Any:
    for each in targets:
        if is_tensor(each):
            dtype, device = torch_dtype(each.dtype), each.storage.home
        elif is_of_torch(each, "dtype") or isinstance(each, type):
            dtype = each
        elif each is not None:
            device = each
    wanted = input.dtype if dtype is None else numpy_dtype(dtype)
    made = _placed(b, as_type(b, input, wanted), device, input)
    return input if (wanted, made.storage.home) == (input.dtype, input.storage.home) else made


def _cast(b: Walker, input: Any, *, code: str) -> Any:
    return _to(b, input, dtype=torch_dtype(np.dtype(code)))


for _name, _code in {**_CASTS, "bool": "?"}.items():
    spelled(f".{_name}()")(functools.partial(_cast, code=_code))
spelled(".type()")(lambda b, input, dtype: _to(b, input, dtype=dtype))
spelled(".type_as()")(lambda b, input, other: _to(b, input, other))
spelled(".cpu()")(lambda b, input: _to(b, input, device=HOST))
spelled(".cuda()")(lambda b, input: _to(b, input, device="cuda"))
spelled("torch.clone .clone()")(lambda b, input: copy(b, input))
spelled(".detach() .data")(lambda b, input: input.view(input.shape, lambda i: i, "{}.detach()"))


@spelled(".contiguous()")
def _contiguous(b: Walker, input: Any) -> Any:
    return as_numpy(b, "ascontiguousarray", input)


@spelled(".item()", gives_tensors=False)
def only_number(b: Walker, input: Any) -> Any:
    for size in shape_of(b, input):
        b.equal(size, ONE, "a tensor and a number")
    return number_of(element(b, input, (ZERO,) * input.ndim))


@spelled(".tolist()", gives_tensors=False)
def _to_list(b: Walker, input: Any) -> Any:
    if not input.ndim:
        return number_of(input)
    if not fixed_shape(input.shape):
        raise NoRule
    return new_list(b, [_to_list(b, each) for each in members_of(b, input)])


def _needs_gradients(b: Walker, input: Any) -> Any:
    """Where none are recorded, a parameter and its views still say that they do."""
    if any(each.is_input for each in input.storage.aliases.members) or input.storage.lenders:
        raise Unsupported("whether a tensor needs gradients has no rule")
    return FALSE


def _fact(b: Walker, input: Any, *, name: str) -> Any:
    """What its guards have settled."""
    found = getattr(example(input), name)
    found = found() if callable(found) else found
    return const(found) if isinstance(found, bool) else found


for _name in ".dtype .is_sparse .layout .is_nested .is_complex() .is_floating_point()".split():
    spelled(_name, gives_tensors=False)(functools.partial(_fact, name=_name.strip(".()")))
for _name in ("is_complex", "is_floating_point"):
    spelled(f"torch.{_name}", gives_tensors=False)(functools.partial(_fact, name=_name))
spelled(".device", gives_tensors=False)(lambda b, input: torch().device(input.storage.home))
spelled(".requires_grad", gives_tensors=False)(_needs_gradients)
spelled(".is_cuda", gives_tensors=False)(lambda b, input: const(input.storage.home != HOST))
spelled("torch.is_tensor", gives_tensors=False)(
    lambda b, obj: const(is_tensor(obj) or is_of_torch(getattr(obj, "sample", None), "Tensor"))
)
spelled("torch.finfo", gives_tensors=False)(lambda b, type: torch().finfo(type))
spelled("torch.iinfo", gives_tensors=False)(lambda b, type: torch().iinfo(type))
spelled("torch.Size", gives_tensors=False)(lambda b, sizes: TensorShape(sizes_in(b, [sizes])))
spelled("torch.get_default_dtype", gives_tensors=False)(lambda b: torch().get_default_dtype())
spelled(
    """torch.jit.is_scripting torch.jit.is_tracing torch.compiler.is_compiling
    torch.onnx.is_in_onnx_export""",
    gives_tensors=False,
)(lambda b: FALSE)
