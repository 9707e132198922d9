"""Fills a folder with the pinned packages, and lets them load beside the tests' PyTorch and JAX."""

import ast
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
SHIMS = {
    "monai": "dropped_from_torch",
    "torch_geometric": "dropped_from_torch",
    "jax_md": "dropped_from_jax",
}


def install(root):
    if not any(root.glob("*")):
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        # NetworkX 3.7 asks for Python 3.12, and runs on 3.11.
        pip += ["--no-deps", "--ignore-requires-python", "--target", root]
        subprocess.run([*pip, "-r", HERE / "requirements.txt"], check=True)
    for package, shim in SHIMS.items():
        shutil.copy(HERE / "shims" / f"{shim}.py", root)
        _import_first(root / package / "__init__.py", f"import {shim}\n")


def _import_first(file, statement):
    """In the package itself, since a replay imports it without the workload."""
    text = file.read_text()
    lines = text.splitlines(keepends=True)
    if statement not in lines:
        head = (each for each in ast.parse(text).body if not isinstance(each, ast.Expr))
        first = next(each for each in head if getattr(each, "module", "") != "__future__")
        lines.insert(first.lineno - 1, statement)
        file.write_text("".join(lines))
