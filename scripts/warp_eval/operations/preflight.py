"""Parses and imports a patch's files, and compiles its kernels for CUDA. It needs no device."""

from __future__ import annotations

import json
import sys
import traceback
from pathlib import Path

from warp_eval.capture.store import ARGV_FILE, Store
from warp_eval.harness.gpu.warp_runtime import context_module
from warp_eval.harness.loaded import awake
from warp_eval.messages import PreflightReply, PreflightRequest
from warp_eval.target import describe_error, load_seam
from warp_eval.target.loading import load_module
from warp_eval.target.notebook import is_notebook
from warp_eval.target.privacy import foreign


class Unfit(Exception):
    """The message completes "since"."""


def answer(request: PreflightRequest) -> PreflightReply:
    root = Path(request["root"])
    try:
        for path in request["files"]:
            _parse(root, path)
        _import(root, Store(Path(request["store"])), request["modules"])
        if (architecture := request["architecture"]) and awake("warp"):
            _compile(root, request, architecture)
    except Unfit as unfit:
        return {"problem": str(unfit)}
    return {"problem": None}


def _parse(root: Path, path: str) -> None:
    try:
        content = (root / path).read_bytes()
        if is_notebook(path):
            json.loads(content)
        else:
            compile(content, path, "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        line, why = getattr(error, "lineno", None) or 1, getattr(error, "msg", str(error))
        raise Unfit(f"{path}:{line} is not Python: {foreign(why)}") from error


def _import(root: Path, store: Store, modules: list[str]) -> None:
    origin = store.origin()
    sys.argv = store.read(ARGV_FILE, sys.argv)
    for path in [origin.path, *modules]:
        try:
            if path == origin.path:
                load_seam(root, origin)
            else:
                load_module(root, path)
        except (Exception, SystemExit) as error:
            if not _lacks_a_device(error):
                raise Unfit(f"{path} cannot be imported: {describe_error(error)}") from error


def _lacks_a_device(error: BaseException) -> bool:
    """A module may ask Warp for one as it loads, which is no fault of the patch."""
    warp = awake("warp")
    asked = any("device" in each.name for each in traceback.extract_tb(error.__traceback__)[-1:])
    return asked and warp is not None and not warp.is_cuda_available()


def _compile(root: Path, request: PreflightRequest, architecture: int) -> None:
    """Kernels that are made only as the patch runs are not seen."""
    from .cuda_compile import build  # It imports Warp, which not every patch needs.

    patched = {(root / path).resolve() for path in request["files"]}
    for name, module in list(context_module().user_modules.items()):
        files = {Path(each.func.__code__.co_filename).resolve() for each in module.kernels.values()}
        typed = [each for each in module.kernels.values() if not each.is_generic or each.overloads]
        if files & patched and len(typed) == len(module.kernels):
            problem = build(module, architecture, Path(request["folder"], name))
            if problem is not None:
                raise Unfit(f"its kernels do not compile: {problem}")
