"""Compiles a file's kernels for CUDA ahead of time, which needs no driver and runs nothing."""

from __future__ import annotations

import contextlib
import os
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

import warp as wp

from warp_eval.messages import CompileReply, CompileRequest
from warp_eval.target import describe_error, import_file
from warp_eval.target.privacy import MOST_CHARACTERS, foreign

_COMPLAINT = re.compile(r"^.*\berror\s*:.*", re.MULTILINE)
_SHARED_MEMORY = (
    " (too much shared memory for a block, which each BVH or mesh query takes: split the kernel,"
    " or launch it with a smaller block_dim and set that as the module's option too)"
)


def answer(request: CompileRequest) -> CompileReply:
    folder = Path(request["folder"])
    try:
        problem = build(import_file(Path(request["file"])), request["architecture"], folder)
    except Exception as error:
        problem = describe_error(error)
    # A build without CUDA returns the path of a file that it never wrote, so look at the files.
    ptx = "".join(file.read_text(encoding="utf-8") for file in folder.glob("*.ptx"))
    cubin_bytes = sum(file.stat().st_size for file in folder.glob("*.cubin"))
    return {
        "ptx_bytes": len(ptx),
        "cubin_bytes": cubin_bytes,
        "kernels": ptx.count(".entry ") if cubin_bytes else 0,
        "problem": problem,
    }


def build(module: Any, architecture: int, folder: Path) -> str | None:
    """Make PTX and a cubin, or say why not. Only the cubin shows that the kernels fit a GPU."""
    with tempfile.TemporaryFile() as log:
        try:
            with _errors_to(log):
                for use_ptx in (True, False):
                    wp.compile_aot_module(
                        module, arch=architecture, module_dir=folder, use_ptx=use_ptx
                    )
        except Exception as error:
            log.seek(0)
            words = log.read().decode(errors="replace")
            sys.stderr.write(words)
            return describe_error(error) + _first_complaint(words)
    return None


def _first_complaint(log: str) -> str:
    found = _COMPLAINT.search(log)
    if found is None:
        return ""
    advice = _SHARED_MEMORY if "too much shared" in found[0] else ""
    return f": {foreign(found[0].strip()[:MOST_CHARACTERS])}{advice}"


@contextlib.contextmanager
def _errors_to(file: IO[bytes]) -> Iterator[None]:
    """Warp's exception holds only a code: the compiler's words go to the standard error stream."""
    sys.stderr.flush()
    before = os.dup(2)
    os.dup2(file.fileno(), 2)
    try:
        yield
    finally:
        sys.stderr.flush()
        os.dup2(before, 2)
        os.close(before)
