"""Where run-time compilers keep their kernels, so that a cold process finds none of them."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

_ON_BY_DEFAULT = (
    "CUPY_CACHE_DIR",
    "NUMBA_CACHE_DIR",
    "PYTORCH_KERNEL_CACHE_PATH",
    "TI_OFFLINE_CACHE_FILE_PATH",
    "TORCHINDUCTOR_CACHE_DIR",
    "TRITON_CACHE_DIR",
)
# Naming this folder switches the cache on, which would measure a program that the user lacks.
_OFF_BY_DEFAULT = ("JAX_COMPILATION_CACHE_DIR",)


class KernelCaches:
    """One route's own caches."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._others = [*_ON_BY_DEFAULT, *filter(os.environ.get, _OFF_BY_DEFAULT)]

    def of_warp(self) -> dict[str, str]:
        return {"WARP_CACHE_PATH": str(self._folder)}

    def of_every_compiler(self) -> dict[str, str]:
        return {**self.of_warp(), **{name: str(self._folder / name) for name in self._others}}

    def empty(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
        for name in self._others:
            (self._folder / name).mkdir(parents=True, exist_ok=True)

    def hold_kernels(self) -> bool:
        return any(path.is_file() for path in self._folder.rglob("*"))
