"""Evaluates one expression in a frame of a replay, and sees what else that does."""

from __future__ import annotations

import contextlib
import dis
import io
import numbers
import pickle
from dataclasses import dataclass
from time import process_time
from types import FrameType
from typing import Any

import numpy as np

from warp_eval.capture.mentions import Reach
from warp_eval.capture.state import Snapshot
from warp_eval.harness.loaded import awake
from warp_eval.lower.back.support.guards import frozen, state_of
from warp_eval.lower.back.support.guards_objects import arrays_among, held_by
from warp_eval.lower.back.support.guards_tensors import addresses
from warp_eval.lower.front.nesting import leaves_of
from warp_eval.lower.front.tensors.values import is_of_torch, torch
from warp_eval.values.arrays import checksum, on_host


@dataclass(frozen=True)
class Sighting:
    """`draws` are the global generators that it drew from, as a patch names them. `is_view` says
    that its value shares memory with an operand, or with an array that something else holds."""

    value: Any
    seconds: float
    draws: tuple[str, ...]
    has_effect: bool
    is_view: bool

    @property
    def is_object(self) -> bool:
        """Whether its value may keep an operand inside it, as a sparse matrix or a tree does."""
        plain = (np.ndarray, np.generic, numbers.Number, str, type(None))
        return not all(
            isinstance(e, plain) or _is_tensor(e) for e in leaves_of(self.value, tuple, list)
        )


def probe(frame: FrameType, source: str, calls: Any) -> Sighting:
    names, before = {**frame.f_globals, **frame.f_locals}, _random_states()
    reach = calls and Reach(calls)
    state = reach and Snapshot({}, reach)
    versions: list[tuple[Any, int]] = []
    held: list[tuple[Any, str]] = []
    overheads: list[float] = []
    containers: list[tuple[Any, list[Any]]] = []

    def protected(value: Any) -> Any:
        """A tensor cannot be made read-only, but counts its writes."""
        versions.extend(
            (each, each._version) for each in leaves_of(value, tuple, list) if _is_tensor(each)
        )
        given = frozen(value)
        if isinstance(given, (list, dict)):
            containers.append((given, _contents(given)))
        return given

    def watched(holder: Any) -> Any:
        began = process_time()
        held.extend((each, checksum(on_host(each))) for each in arrays_among(held_by(holder)))
        overheads.append(process_time() - began)
        return holder

    with contextlib.redirect_stdout(io.StringIO()) as printed:
        started = process_time()
        value = eval(source, {**names, "__frozen__": protected, "__object__": watched})
        seconds = process_time() - started - sum(overheads)
        if any(checksum(on_host(each)) != old for each, old in held):
            raise ValueError("it writes to an array of an object")
        if any(each._version != version for each, version in versions):
            raise ValueError("it writes to a tensor")
        if any([*map(id, _contents(each))] != [*map(id, old)] for each, old in containers):
            raise ValueError("it changes a list or dict")
        draws = tuple(
            name for name, now in _random_states().items() if now != before.get(name, now)
        )
        prints = bool(printed.getvalue())
        if state and (state.changes() or any(map(_reaches_out, reach.functions()))):
            return Sighting(value, seconds, draws, has_effect=True, is_view=False)
        is_view = bool(_arrays_in(value)) and _gives_a_view(source, names, value)
    return Sighting(value, seconds, draws, prints, is_view)


def _contents(container: Any) -> list[Any]:
    return [*container, *(container.values() if isinstance(container, dict) else ())]


def _reaches_out(function: Any) -> bool:
    """Whether any path through it rebinds a global, prints or opens a file."""
    steps = list(dis.get_instructions(function))
    named = {each.argval for each in steps if each.opname == "LOAD_GLOBAL"}
    return any(each.opname == "STORE_GLOBAL" for each in steps) or bool(named & {"print", "open"})


def _random_states() -> dict[str, bytes]:
    states = {"np.random": pickle.dumps(np.random.get_state())}
    if awake("torch"):
        of_gpus = enumerate(torch().cuda.default_generators)
        generators = {f"cuda.default_generators[{place}]": each for place, each in of_gpus}
        for name, each in {"default_generator": torch().default_generator, **generators}.items():
            states[f"imported('torch').{name}"] = state_of(each).numpy().tobytes()
    return states


def _is_tensor(value: Any) -> bool:
    return is_of_torch(value, "Tensor") and value.layout is torch().strided


def memory_of(value: Any) -> Any:
    """An array as it is, and for a tensor one that lies where it does."""
    return addresses(value) if _is_tensor(value) else value


def _arrays_in(value: Any) -> list[Any]:
    members = map(memory_of, leaves_of(value, tuple, list))
    return [each for each in members if isinstance(each, np.ndarray)]


def _gives_a_view(source: str, names: dict[str, Any], earlier: Any) -> bool:
    """Of operands that can be written, since a library may copy one only because it cannot.

    What two evaluations share is held elsewhere, by a list or an object.
    """
    operands = _arrays_in(earlier)

    def noted(value: Any) -> Any:
        operands.extend(_arrays_in(value))
        return value

    results = _arrays_in(
        eval(source, {**names, "__frozen__": noted, "__object__": lambda each: each})
    )
    shares = any(np.may_share_memory(result, each) for result in results for each in operands)
    return shares or not all(each.flags.writeable for each in results)
