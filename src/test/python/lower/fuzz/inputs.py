"""The arguments of a random program. Their numbers are quarters, so most arithmetic is exact."""

import copy
import functools
import random
from dataclasses import dataclass

import numpy as np

# A kind is a letter: f for float64, h for float32, i for int64, j for a narrower whole type, b for
# a flag and c for a complex number. An index into the axis n has the kind x.
PARAMETERS = {
    "x": ("f", ("n",)),
    "y": ("f", ("n",)),
    "h": ("h", ("n",)),
    "p": ("i", ("n",)),
    "q": ("j", ("n",)),
    "keep": ("b", ("n",)),
    "z": ("c", ("n",)),
    "w": ("f", ("m",)),
    "v": ("f", ("k",)),
    "A": ("f", ("n", "m")),
    "B": ("f", ("n", "m")),
    "H": ("h", ("n", "m")),
    "G": ("i", ("n", "m")),
    "S": ("f", ("n", "n")),
    "P": ("f", ("n", "3")),
    "some": ("x", ("k",)),
    "each": ("x", ("n",)),
    "s": ("f", ()),
    "t": ("i", ()),
    "flag": ("b", ()),
}
ATTRIBUTES = {"self.u": ("f", ("n",)), "self.V": ("f", ("n", "m")), "self.total": ("f", ())}
_DTYPES = {"f": "f8", "h": "f4", "i": "i8", "b": "?", "c": "c16", "x": "i8"}


class State:
    """What `self` is."""


@dataclass(frozen=True)
class Call:
    """`twist` names what is unusual about it."""

    seed: int
    twist: str = ""
    narrow: str = "int32"
    as_tensors: bool = False

    def arguments(self, names):
        """Made afresh, so that arrays which overlap do so each time."""
        chance = random.Random(self.seed)
        lengths = chance.sample(range(100, 130) if self.twist == "large" else range(5, 10), 3)
        if self.twist == "short":
            lengths = [chance.choice([0, 1, 2, 3, size]) for size in lengths]
        sizes = dict(zip("nmk", lengths))
        made = {
            name: self._strided(copy.copy(value)) for name, value in _values(self, *lengths).items()
        }
        if self.twist in ("same", "overlap"):
            first, second = chance.choice([("x", "y"), ("A", "B"), ("x", "self.u")])
            both = np.concatenate([made[first], made[second]])
            made[first] = both[: sizes["n"]]
            made[second] = made[first] if self.twist == "same" else both[1 : sizes["n"] + 1]
        if self.as_tensors:
            made = _as_tensors(made)
        made["self"] = State()
        vars(made["self"]).update({name[5:]: made[name] for name in ATTRIBUTES})
        return [{**made, **sizes, "found": []}[name] for name in names]

    def value(self, numbers, kind, shape, n):
        if kind == "x":
            values = numbers.randint(-n, max(n, 1), shape)
            if self.twist == "stray" and values.size:
                values[numbers.randint(values.size)] = n
        elif kind == "b":
            values = numbers.rand(*shape) < 0.6
        elif kind in "ij":
            values = numbers.randint(-4, 9, shape) if shape else numbers.randint(1, 4)
        else:
            values = numbers.randint(-8, 13, shape) / 4
            if kind == "c":
                values = values + 1j * numbers.randint(-4, 5, shape) / 2
            elif self.twist == "special" and np.size(values) > 1 and numbers.rand() < 0.6:
                values.flat[numbers.randint(values.size)] = numbers.choice([np.nan, np.inf])
                values.flat[numbers.randint(values.size)] *= numbers.choice([np.nan, -1])
        array = np.asarray(values).astype(_DTYPES.get(kind, self.narrow))
        return array if shape else array.item()

    def _strided(self, value):
        if self.twist != "strided" or not np.ndim(value):
            return value
        return np.asfortranarray(value) if value.ndim > 1 else np.repeat(value, 2)[::2]


def _as_tensors(values):
    """They share memory where the arrays do."""
    import torch

    tensors = {id(each): torch.from_numpy(each) for each in values.values() if np.ndim(each)}
    return {name: tensors.get(id(each), each) for name, each in values.items()}


@functools.lru_cache(maxsize=16)
def _values(call, n, m, k):
    numbers, sizes = np.random.RandomState(call.seed), {"n": n, "m": m, "k": k, "3": 3}
    return {
        name: call.value(numbers, kind, [sizes[axis] for axis in shape], n)
        for name, (kind, shape) in {**PARAMETERS, **ATTRIBUTES}.items()
    }


def calls_for(seed, as_tensors=False):
    """The call to lower against, and three others."""
    chance = random.Random(seed)
    narrow = chance.choice(["int32", "int32", "int16", "uint8"])
    twists = [
        "same" if chance.random() < 0.08 else "",
        "",
        "special",
        chance.choice(["short", "short", "stray", "same", "overlap", "strided"]),
    ]
    return [Call(chance.randrange(2**31), twist, narrow, as_tensors) for twist in twists]
