"""Loads the function that the user named as the oracle, to be called in the seam's place."""

from __future__ import annotations

import functools
import importlib
import inspect
import sys
from pathlib import Path
from typing import Any

from warp_eval.target import Function, import_file, plain_function


def in_place_of(seam: Function, root: Path, oracle: dict[str, str] | None) -> Function:
    if oracle is None:
        return seam
    holder: Any = _module(root, root / oracle["path"])
    for name in oracle["symbol"].split("."):
        holder = inspect.getattr_static(holder, name)
    function = plain_function(holder)

    # With the seam's signature, the arguments arrive in order whatever the oracle calls them.
    @functools.wraps(seam)
    def standing_in(*args: Any, **kwargs: Any) -> Any:
        return function(*args, **kwargs)

    return standing_in


def _module(root: Path, file: Path) -> Any:
    for module in list(sys.modules.values()):
        loaded_from = getattr(module, "__dict__", {}).get("__file__")
        if loaded_from and Path(loaded_from).resolve() == file.resolve():
            return module
    top = file.parent
    while top != root and (top / "__init__.py").exists():
        top = top.parent
    sys.path.append(str(top))
    if top == file.parent:
        return import_file(file)
    return importlib.import_module(".".join(file.relative_to(top).with_suffix("").parts))
