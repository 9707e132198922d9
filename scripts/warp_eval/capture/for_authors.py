"""What the author of a patch needs of the captures. It stays out of the report."""

from __future__ import annotations

import inspect
import json
import linecache
import os
from enum import Enum
from pathlib import Path
from typing import Any

from warp_eval.capture.mentions import Reach
from warp_eval.capture.samples import Samples
from warp_eval.capture.state import roots_of
from warp_eval.values.arrays import is_array
from warp_eval.values.kinds import SCALARS, is_object
from warp_eval.values.path import MODULE
from warp_eval.values.walk import LARGE_CONTAINER, Place, members, walk

NOTES_FILE, LOADER_FILE = "notes.json", "captured_call.py"
MOST_HELPERS, MOST_HELPER_LINES, MOST_SCALARS, MOST_CHARACTERS = 20, 600, 60, 80
_LOADER = '''"""`load()` gives a real call of `{symbol}`. Run it from the root of your copy."""

import sys
from pathlib import Path


def load():
    """The function as your copy defines it, fresh arguments by name, and today's result."""
    sys.path.append({tools!r})
    from warp_eval.capture.samples import Samples

    samples = Samples(Path.cwd(), Path({store!r}), {method!r})
    result, arguments = samples.result({call}), samples.arguments({call})
    del arguments["<module>"]
    return samples.function, arguments, result
'''


def write_notes(samples: Samples, root: Path, store: Path, method: str) -> None:
    notes = {"helpers": _helpers(samples.reach, root), "scalars": _scalars(samples)}
    (store / NOTES_FILE).write_text(json.dumps(notes), encoding="utf-8")
    places = {"tools": str(Path(__file__).parents[2]), "store": str(store), "method": method}
    loader = _LOADER.format(symbol=samples.origin.symbol, call=samples.calls[-1], **places)
    (store / LOADER_FILE).write_text(loader, encoding="utf-8")


def _helpers(reach: Reach, root: Path) -> list[dict[str, Any]]:
    """The project's functions that the seam may call, nearest first."""
    found, room = [], MOST_HELPER_LINES
    for function in reach.functions()[1:]:
        file = Path(function.__code__.co_filename).resolve()
        if file.is_relative_to(root.resolve()) and file.exists():
            # `inspect.getsourcelines` would ask every module for its file, and wake the lazy ones.
            first = function.__code__.co_firstlineno
            lines = inspect.getblock(linecache.getlines(str(file))[first - 1 :])
            if len(lines) <= room:
                room -= len(lines)
                path, source = os.path.relpath(file, root.resolve()), "".join(lines).splitlines()
                found.append({"path": path, "line": first, "source": source})
    return found[:MOST_HELPERS]


def _scalars(samples: Samples) -> dict[str, list[str]]:
    """By path, the numbers, flags and words that it names, over the captured calls."""
    names, seen = samples.reach.names, dict[str, dict[str, None]]()

    def inside(place: Place) -> dict[str, Any]:
        is_module = place.path[0].startswith("<") and len(place.path) == 1
        held = place.value if is_module else members(place.value) if place.is_near() else {}
        if is_module or is_object(place.value):
            return {name: held[name] for name in held if name in names and name[:2] != "__"}
        return held if len(held) <= LARGE_CONTAINER else {}

    for call in samples.calls:
        roots = roots_of(samples.arguments(call), samples.reach)
        modules = {name: roots[name] for name in roots if not name.endswith("random>")}
        for place in walk(modules, inside):
            is_scalar = issubclass(type(place.value), (*SCALARS, Enum))
            if is_scalar or (is_array(place.value) and not place.value.ndim):
                path = str(place.path).removeprefix(f"{MODULE}.")
                seen.setdefault(path, {})[repr(place.value)[:MOST_CHARACTERS]] = None
    return {path: list(values) for path, values in list(seen.items())[:MOST_SCALARS]}
