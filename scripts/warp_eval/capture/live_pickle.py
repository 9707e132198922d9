"""Pickles that point at live objects by their paths, and that can hold an inner function."""

from __future__ import annotations

import io
import json
import marshal
import pickle
import sys
from collections.abc import Mapping
from pathlib import PosixPath, PurePosixPath
from types import CellType, FunctionType
from typing import Any, Callable

from warp_eval.capture.temporary import has_a_path
from warp_eval.values.inner_functions import is_inner
from warp_eval.values.kinds import SCALARS
from warp_eval.values.path import ValuePath
from warp_eval.values.pickling import Pickler


def dumps(value: Any, path_of: Callable[[Any], ValuePath | None]) -> bytes:
    data = io.BytesIO()
    _Saver(data, path_of).dump(value)
    return data.getvalue()


class _Saver(Pickler):
    def __init__(self, file: io.BytesIO, path_of: Callable[[Any], ValuePath | None]) -> None:
        super().__init__(file)
        self._path_of = path_of

    def persistent_id(self, value: Any) -> str | None:
        if type(value) is str and has_a_path(value):
            return json.dumps(value)
        if type(value) in SCALARS or issubclass(type(value), tuple):
            return None
        path = self._path_of(value)
        return None if path is None else json.dumps(path)

    def reducer_override(self, value: Any) -> Any:
        if type(value) in (PosixPath, PurePosixPath):
            # In one piece, so that a temporary one is known for what it is.
            return type(value), (str(value),)
        if not is_inner(value):
            return super().reducer_override(value)
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        code, module = marshal.dumps(value.__code__), value.__globals__["__name__"]
        return _function, (code, module, value.__defaults__, value.__kwdefaults__, cells)


def _function(code: bytes, module: str, defaults: Any, by_keyword: Any, cells: list[Any]) -> Any:
    closure = tuple(map(CellType, cells))
    made = FunctionType(marshal.loads(code), vars(sys.modules[module]), None, defaults, closure)
    made.__kwdefaults__ = by_keyword
    return made


class Loader(pickle.Unpickler):
    """Reads what `dumps` wrote, against the objects that are live now."""

    def __init__(
        self, data: bytes, roots: Mapping[str, Any], moved: Callable[[str], str] = str
    ) -> None:
        """`moved` gives a text with this run's temporary paths."""
        super().__init__(io.BytesIO(data))
        self._roots, self._moved = roots, moved

    def persistent_load(self, saved: str) -> Any:
        held = json.loads(saved)
        return self._moved(held) if isinstance(held, str) else ValuePath(held).read(self._roots)
