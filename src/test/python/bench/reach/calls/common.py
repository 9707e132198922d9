"""What the typical calls share: how one is declared and made, and its made-up data."""

import contextlib
import functools
import importlib
import random
import sys
from types import GeneratorType
from unittest import mock

import numpy as np
from scipy import ndimage

SCALES = (1, 5)
"""A scale multiplies the number of values. A capture tells sizes apart that differ fourfold."""
CALLS_AT_SCALE = (6, 2)
TYPICAL = {}
"""By `path::symbol`, a function of a scale and a generator that gives a call's arguments."""


def seam(name):
    return lambda arguments: TYPICAL.setdefault(name, arguments)


def given(*args, **kwargs):
    return args, kwargs


def function_of(name):
    path, symbol = name.split("::")
    module = importlib.import_module(path.removesuffix(".py").replace("/", "."))
    return functools.reduce(getattr, symbol.split("."), module)


def inference():
    return sys.modules["torch"].no_grad() if "torch" in sys.modules else contextlib.nullcontext()


def arguments_of(name, scale, seed):
    """The same each time, and so are the random numbers that the call then draws."""
    random.seed(seed)
    np.random.seed(seed)
    if "torch" in sys.modules:
        sys.modules["torch"].manual_seed(seed)
    return TYPICAL[name](scale, np.random.default_rng(seed))


def call(name, scale, seed):
    args, kwargs = arguments_of(name, scale, seed)
    result = function_of(name)(*args, **kwargs)
    return list(result) if isinstance(result, GeneratorType) else result


class Reached(BaseException):
    """Stops a caller at the inner step, and holds what it passed."""


def passed_to(owner, attribute, caller):
    """The arguments of the first call that `caller` makes of an inner step."""

    def stop(*args, **kwargs):
        raise Reached(args, kwargs)

    with mock.patch.object(owner, attribute, stop):
        try:
            caller()
        except Reached as reached:
            return reached.args
    raise LookupError(f"{attribute} was not called")


def side(length, scale, axes=2):
    return round(length * scale ** (1 / axes))


def smooth(rng, *shape, sigma=4):
    """A random field between 0 and 1."""
    field = ndimage.gaussian_filter(rng.standard_normal(shape), sigma)
    return (field - field.min()) / np.ptp(field)


def blobs(rng, *shape, sigma=4, share=0.3):
    field = smooth(rng, *shape, sigma=sigma)
    return field > np.quantile(field, 1 - share)


def picture(rng, *shape):
    """Bright objects on a shaded ground, with noise, between 0 and 1."""
    clean = 0.1 + 0.4 * blobs(rng, *shape) + 0.4 * smooth(rng, *shape)
    return np.clip(clean + rng.normal(0, 0.03, shape), 0, 1)


def boxes(rng, count, axes):
    """Detections, about eight to an object, as lower and then upper corners."""
    objects = rng.uniform(0, 400, (count // 8 + 1, axes))
    lower = rng.choice(objects, count) + rng.normal(0, 3, (count, axes))
    return np.hstack([lower, lower + rng.uniform(25, 40, (count, axes))]).astype(np.float32)
