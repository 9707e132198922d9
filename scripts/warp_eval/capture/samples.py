"""The captured calls of one seam, on disk. They are the user's data and stay out of the report."""

from __future__ import annotations

import copy
import io
import json
import pickle
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any, Callable

from warp_eval.capture.mentions import mentioned_globals
from warp_eval.capture.values import SCALARS
from warp_eval.script_module import load_script
from warp_eval.target import Function, Origin, load_seam

Arguments = dict[str, Any]
MODULE = "<module>"
"""Stands among a call's arguments for the seam's module, whose constants are inputs too."""


def _own_copy(value: Any) -> Any:
    return value.copy() if callable(getattr(value, "copy", None)) else value


# Objects with native indexes often pickle into something broken, yet copy themselves properly.
COPY_METHODS: dict[str, Callable[[Any], Any]] = {
    "pickle": lambda value: value,
    "deepcopy": copy.deepcopy,
    "copy": _own_copy,
}


def save_origin(store: Path, origin: Origin) -> None:
    (store / "origin.json").write_text(json.dumps(asdict(origin)), encoding="utf-8")


def saved_calls(store: Path, method: str) -> list[int]:
    finished = (int(file.stem) for file in store.glob("*.result"))
    return sorted(call for call in finished if (store / f"{call}.{method}").exists())


class Samples:
    """The seam as loaded from `root`, and fresh copies of the calls saved by one copy method."""

    def __init__(self, root: Path, store: Path, method: str) -> None:
        self.origin = Origin(**json.loads((store / "origin.json").read_text(encoding="utf-8")))
        self.function: Function = load_seam(root, self.origin)
        self.calls = saved_calls(store, method)
        named = mentioned_globals(self.function)
        self.constants = {name: value for name, value in named.items() if type(value) in SCALARS}
        self._root, self._store, self._method = root, store, method

    @classmethod
    def of(cls, request: dict[str, Any]) -> Samples:
        return cls(Path(request["root"]), Path(request["store"]), request["method"])

    def arguments(self, call: int) -> Arguments:
        """Also puts back the module's constants, which a made-up input may have replaced."""
        module = sys.modules[self.origin.module]
        vars(module).update(self.constants)
        loaded = {name: self._load(data) for name, data in self._pickles(call).items()}
        return {**loaded, MODULE: module}

    def live_arguments(self) -> list[Arguments]:
        """All calls, sharing each argument that did not change, as the application's calls did."""
        objects: dict[bytes, Any] = {}
        calls = []
        for call in self.calls:
            pickles = self._pickles(call)
            objects.update({data: self._load(data) for data in {*pickles.values()} - {*objects}})
            calls.append({name: objects[data] for name, data in pickles.items()})
        return calls

    def result(self, call: int) -> Any:
        return self._load((self._store / f"{call}.result").read_bytes())

    def _pickles(self, call: int) -> dict[str, bytes]:
        pickles: dict[str, bytes] = pickle.loads(
            (self._store / f"{call}.{self._method}").read_bytes()
        )
        return pickles

    def _load(self, data: bytes) -> Any:
        return _Unpickler(io.BytesIO(data), self._main_module).load()

    def _main_module(self) -> str:
        """The name under which the workload's own script is loaded here."""
        script = self.origin.main_script
        if script is None or self.origin.is_main():
            return self.origin.module
        if "workload_main" not in sys.modules:
            load_script(self._root / script, "workload_main")
        return "workload_main"


class _Unpickler(pickle.Unpickler):
    def __init__(self, data: io.BytesIO, main_module: Callable[[], str]) -> None:
        super().__init__(data)
        self._main_module = main_module

    def find_class(self, module: str, name: str) -> Any:
        return super().find_class(self._main_module() if module == "__main__" else module, name)
