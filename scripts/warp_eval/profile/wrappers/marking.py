"""Marks the seams that cannot be wrapped from outside: loops, cells and a notebook's functions.

For one pass, each has a decorator in the scratch copy, where its patch would have one.
"""

from __future__ import annotations

import ast
import contextlib
import json
import os
import time
from collections.abc import Iterator
from pathlib import Path

from warp_eval.profile.sites import Site
from warp_eval.profile.wrappers.wrapping import MARK, MARKED
from warp_eval.target.notebook import is_notebook
from warp_eval.target.outline import CannotOutline
from warp_eval.target.seam_file import SeamFile
from warp_eval.target.top_level import could_name_a_run

_TICK_S = 0.02
"""Of the file system's clock. A file that changed since then counts as one that the run wrote."""


@contextlib.contextmanager
def marked(root: str, sites: list[Site]) -> Iterator[None]:
    """The workload's processes learn from a variable which seams are marked, or why one is not."""
    outcomes: dict[int, str] = {}
    with contextlib.ExitStack() as undo:
        # From the end of each file, since a mark moves what follows it.
        for seam, site in sorted(enumerate(sites), key=lambda each: -each[1].line):
            if not (is_notebook(site.path) or could_name_a_run(site.symbol)):
                continue
            try:
                file = Path(os.path.realpath(root), site.path)
                if content := _with_mark(file, seam, sites):
                    undo.callback(_replace, file, file.read_bytes(), file.stat())
                    _replace(file, content, None)
                    outcomes[seam] = ""
            except CannotOutline as refusal:
                outcomes[seam] = str(refusal)
            except (OSError, SyntaxError, ValueError) as error:
                outcomes[seam] = f"its file could not be changed ({type(error).__name__})"
        if "" in outcomes.values():
            time.sleep(_TICK_S)
        os.environ[MARKED] = json.dumps(outcomes)
        yield


def _with_mark(file: Path, seam: int, sites: list[Site]) -> bytes | None:
    """None for an ordinary function."""
    site = sites[seam]
    for outer in sites:
        if outer.path == site.path and site.symbol.endswith(f"_in_{outer.symbol}"):
            raise CannotOutline(f"the loop round it, {outer.symbol}, is watched in its place")
    if file.parent != file.parent.resolve():
        raise CannotOutline("its folder is a link, which may lead outside the scratch copy")
    source = SeamFile(file.read_bytes(), site.symbol, site.line, site.path)
    if not (source.is_outlined or source.notebook):
        return None
    # A process that takes no part in the pass finds no mark, and runs the seam bare.
    mark = f'getattr(__import__("builtins"), "{MARK}", lambda *_: lambda bare: bare)'
    written = None if source.was_a_function else _statements_and_result(source.seam.body)
    source.decorate(f"{mark}({seam}, {source.is_outlined}, {written!a})")
    return source.content()


def _statements_and_result(body: list[ast.stmt]) -> tuple[str, str]:
    result = body[-1].value if isinstance(body[-1], ast.Return) else None
    statements = ast.unparse(ast.Module(body[:-1] if result else body, []))
    return statements, ast.unparse(result or ast.Constant(None))


def _replace(file: Path, content: bytes, like: os.stat_result | None) -> None:
    """With a new file, since copies may share the old one."""
    mode = (like or file.stat()).st_mode
    file.unlink(missing_ok=True)
    file.write_bytes(content)
    file.chmod(mode)
    if like:
        os.utime(file, ns=(like.st_atime_ns, like.st_mtime_ns))
