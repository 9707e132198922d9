"""With this folder first on PYTHONPATH, `import warp` gives the real Warp with a pretend cuda:0.

For tests only. This module loads the real package in its own place, and then swaps the CUDA half
of Warp's native library for `pretend_cuda`, so Warp's Python code takes its real CUDA paths.
"""

import importlib.machinery
import importlib.util
import os
import sys

_here = os.path.dirname(os.path.realpath(__file__))
_elsewhere = [folder for folder in sys.path if os.path.realpath(folder) != _here]
_spec = importlib.machinery.PathFinder.find_spec("warp", _elsewhere)
if _spec is None or _spec.loader is None:
    raise ModuleNotFoundError("No module named 'warp' behind the CUDA double", name="warp")
sys.modules["warp"] = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(sys.modules["warp"])

importlib.import_module("pretend_cuda.install").install()
