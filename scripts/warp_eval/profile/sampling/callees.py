"""Names what a frame is calling. Native code has no frame of its own, so only the source says."""

from __future__ import annotations

import ast
import itertools
import linecache
import re
from types import CodeType, ModuleType
from typing import Any

from warp_eval.target import source_function

_CALLED = re.compile(r"([\w.]+)\(")


def callee_name(code: CodeType, instruction: int, line: int) -> str:
    """Dotted as it is written, such as `time.sleep`. Empty if the instruction is no call."""
    if not hasattr(code, "co_positions"):
        # Before Python 3.11 the line is all that is known, so it has to hold just one call.
        names = _CALLED.findall(linecache.getline(code.co_filename, line))
        return names[0] if len(names) == 1 else ""
    at = itertools.islice(code.co_positions(), max(instruction, 0) // 2, None)
    first, last, start, end = next(at, (None, None, None, None))
    if first is None or last is None or start is None or end is None:
        return ""
    lines = [linecache.getline(code.co_filename, each).encode() for each in range(first, last + 1)]
    source = b"".join([*lines[:-1], lines[-1][:end]])[start:]
    try:
        call = ast.parse(b"(" + source + b")", mode="eval").body
    except (SyntaxError, ValueError):
        return ""
    return _dotted(call.func) if isinstance(call, ast.Call) else ""


def _dotted(node: ast.expr) -> str:
    if isinstance(node, ast.Attribute):
        return f"{_dotted(node.value)}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def compiled_source(name: str, namespace: dict[str, Any]) -> CodeType | None:
    """The function that a compiler or another wrapper stands for. No lookup runs any code."""
    first, *rest = name.split(".")
    found = namespace.get(first)
    for part in rest:
        found = vars(found).get(part) if type(found) is ModuleType else None
    if not callable(found) or (source := source_function(found)) is found:
        return None
    code = getattr(source, "__code__", None)
    return code if isinstance(code, CodeType) else None
