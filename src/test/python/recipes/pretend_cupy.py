"""Stands in for CuPy on the CUDA double. Importing it makes it `cupy`.

NumPy does its arithmetic. Its arrays reach the host only by `get`, and the device only by DLPack,
whose memory it overwrites as soon as that is given back, as a pool on another stream might.
"""

import ctypes
import sys
import weakref

import numpy as np

sys.modules["cupy"] = sys.modules[__name__]

crossings = []
"""The number of values in each copy from or to the host."""
_pool = []


def _inner(value):
    if isinstance(value, (list, tuple)):
        return type(value)(map(_inner, value))
    return value.values if isinstance(value, ndarray) else value


def _lifted(function):
    def call(*args, **kwargs):
        result = function(*_inner(args), **kwargs)
        return ndarray(result) if isinstance(result, (np.ndarray, np.generic)) else result

    return call


def _memory_of(array):
    import warp as wp

    dtype = np.dtype(wp.dtype_to_numpy(array.dtype))
    raw = (ctypes.c_char * (array.size * dtype.itemsize)).from_address(array.ptr)
    return np.frombuffer(raw, dtype).reshape(array.shape)


class ndarray(np.lib.mixins.NDArrayOperatorsMixin):
    __module__, device = "cupy", "<CUDA Device 0>"

    def __init__(self, values):
        self.values = np.asarray(values)

    def __array__(self, *args, **kwargs):
        raise TypeError("Implicit conversion to a NumPy array is not allowed")

    def __array_ufunc__(self, function, method, *args, **kwargs):
        return _lifted(getattr(function, method))(*args, **kwargs)

    def __getattr__(self, name):
        if name.startswith("_") or name == "values":
            raise AttributeError(name)
        found = getattr(self.values, name)
        return _lifted(found) if callable(found) else found

    def get(self):
        crossings.append(self.size)
        return self.values.copy()

    def set(self, values):
        self.values[...] = values

    def __dlpack_device__(self):
        return 2, 0

    def __dlpack__(self, stream):
        import warp as wp

        owner = wp.empty(self.shape, wp.dtype_from_numpy(self.dtype), device="cuda:0")
        _pool.append(owner)
        wp.synchronize()
        _memory_of(owner)[...] = self.values
        lent = wp.array(ptr=owner.ptr, dtype=owner.dtype, shape=owner.shape, device=owner.device)
        weakref.finalize(lent, _memory_of(owner).fill, 0).atexit = False
        return lent.__dlpack__(stream)


for _name in ("len", "getitem", "bool", "int", "float"):
    setattr(ndarray, f"__{_name}__", _lifted(getattr(np.ndarray, f"__{_name}__")))


def from_dlpack(source):
    import warp as wp

    array = wp.from_dlpack(source)
    assert array.device.is_cuda
    wp.synchronize()
    return ndarray(_memory_of(array).copy())


def asarray(value, dtype=None):
    if not isinstance(value, ndarray):
        crossings.append(np.size(value))
    return ndarray(np.asarray(_inner(value), dtype))


array, array_equal, concatenate, unique, zeros_like = map(
    _lifted, (np.array, np.array_equal, np.concatenate, np.unique, np.zeros_like)
)
