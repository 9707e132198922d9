"""Lets a call draw the same random numbers again, even in a program that sets no seed."""

from __future__ import annotations

import functools
import importlib
import os
import random
import sys
from typing import Any

from warp_eval.harness.loaded import awake
from warp_eval.values.writes import set_state, state_of

_SEEDS = random.Random()
"""Where a generator that is given no seed gets one."""
_SEEDED: set[str] = set()


def take_over() -> None:
    """From now on a new generator's seed is part of `state`."""
    _take_over_python()
    if awake("numpy"):
        _take_over_numpy()


def _take_over_numpy() -> None:
    generators: Any = importlib.import_module("numpy.random.bit_generator")
    generators.randbits = _SEEDS.getrandbits


@functools.cache
def _take_over_python() -> None:
    plain = random.Random.seed

    def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
        plain(generator, _SEEDS.getrandbits(128) if a is None and _is_asked() else a, version)

    random.Random.seed = seed  # type: ignore[method-assign,assignment]
    random.seed = vars(random)["_inst"].seed
    os.register_at_fork(after_in_child=lambda: plain(_SEEDS))


def _is_asked() -> bool:
    """By the target. A library's own, as for temporary names, would shift the seeds after it."""
    frame = sys._getframe(2)
    while frame.f_back and frame.f_globals is vars(random):
        frame = frame.f_back
    file = frame.f_code.co_filename
    return "-packages" not in file and not file.startswith(os.path.dirname(random.__file__))


def _generators() -> dict[str, Any]:
    found = {"seeds": _SEEDS, "random": vars(random)["_inst"]}
    if legacy := awake("numpy.random.mtrand"):
        found["numpy"] = legacy._rand
    return found


def _compiled_generators() -> dict[str, int]:
    """Numba's code draws from two of its own."""
    native = awake("numba._helperlib")
    names = ("rnd_get_np_state_ptr", "rnd_get_py_state_ptr") if native else ()
    return {name: getattr(native, name)() for name in names}


def state() -> dict[str, Any]:
    """With PyTorch's generator goes whether it records gradients, which a replay needs as much."""
    found = {name: state_of(generator) for name, generator in _generators().items()}
    for name, address in _compiled_generators().items():
        found[name] = sys.modules["numba._helperlib"].rnd_get_state(address)
    if torch := awake("torch"):
        found["torch"] = torch.get_rng_state().numpy(), torch.is_grad_enabled()
    return found


def restore(saved: dict[str, Any]) -> None:
    for name, generator in _generators().items():
        if name in saved:
            set_state(generator, saved[name])
    for name, address in _compiled_generators().items():
        if name in saved:
            sys.modules["numba._helperlib"].rnd_set_state(address, saved[name])
    if "torch" in saved and (torch := awake("torch")):
        numbers, has_gradients = saved["torch"]
        torch.set_rng_state(torch.tensor(numbers, device="cpu"))
        torch.set_grad_enabled(has_gradients)


def seed(number: int) -> None:
    _SEEDED.clear()
    seed_new(number)


def seed_new(number: int) -> None:
    """Only the generators that have been imported since `seed`, as the program may seed its own."""
    number %= 2**32
    if awake("numpy.random.mtrand"):
        _take_over_numpy()
    generators, compiled = _generators(), _compiled_generators()
    for name in generators.keys() - _SEEDED:
        generators[name].seed(number)
    for name in compiled.keys() - _SEEDED:
        sys.modules["numba._helperlib"].rnd_seed(compiled[name], number)
    _SEEDED.update(generators, compiled)
