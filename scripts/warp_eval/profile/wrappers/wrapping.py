"""Replaces a function as soon as its module has defined it.

Following the module's own execution, and not the import system, also reaches a script that is run
directly, and comes before any alias or ``from x import f`` can take the bare function. A seam
that `marking` has given a decorator hands itself in.
"""

from __future__ import annotations
import __future__

import builtins
import contextlib
import functools
import inspect
import json
import os
import re
import sys
from pathlib import Path
from types import CodeType, FrameType
from typing import Any, Callable

from warp_eval.profile.sites import Site
from warp_eval.target import Function, Origin, plain_function, source_function
from warp_eval.target.notebook import is_notebook

MARK, MARKED = "__warp_eval_mark__", "WARP_EVAL_MARKED"
IMPORTED = "it runs as its file is imported, and other modules may read any name that it binds"


class SeamWrapper:
    """Seams go by their position in `sites`. `note` takes one, the name of a note and its text."""

    def __init__(
        self,
        root: Path,
        sites: list[Site],
        wrap: Callable[[int, Function, Origin], Function],
        note: Callable[[int, str, str], None],
        only_times: bool,
    ) -> None:
        self._note, self._only_times = note, only_times
        self._root = root.resolve()
        self._sites = sites
        refusals = json.loads(os.environ.get(MARKED, "{}"))
        self._refusals = {int(seam): why for seam, why in refusals.items() if why}
        self._followed = [site for seam, site in enumerate(sites) if str(seam) not in refusals]
        self._file_names = {Path(site.path).name for site in self._followed}
        self._outlined: dict[int, Function] = {}
        self._wrap = wrap
        self._pending: dict[CodeType, list[Site]] = {}
        self._outer_tracers: dict[CodeType, Any] = {}
        self._import: Function = builtins.__import__

    def install(self) -> None:
        for seam, why in self._refusals.items():
            self._note(seam, "problem", why)
        setattr(builtins, MARK, lambda *marks: functools.partial(self._on_mark, *marks))
        sys.addaudithook(self._on_audit)

    def _on_mark(
        self, seam: int, is_outlined: bool, written: tuple[str, str] | None, function: Function
    ) -> Function:
        """`written` is the text of the statements that the mark made a function, and its result."""
        site, namespace = self._sites[seam], sys._getframe(1).f_globals
        if is_outlined and namespace["__name__"] != "__main__" and not is_notebook(site.path):
            if namespace["__name__"] != "__mp_main__":
                self._note(seam, "problem", IMPORTED)
            return _at_the_top_level(function, *written) if written else function
        # Inside another loop it is defined in every turn, and is the same function each time.
        if seam not in self._outlined:
            self._note(seam, "file", site.path)
            if written and self._only_times:
                # Locals are faster than globals, and are freed sooner.
                function = _at_the_top_level(function, *written)
            wrapped = self._wrap(seam, function, self._origin(site, namespace))
            if not is_outlined:
                return wrapped
            self._outlined[seam] = wrapped
        return self._outlined[seam]

    def _on_audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event != "exec":
            return
        code = arguments[0]
        if getattr(code, "co_name", None) != "<module>":
            return
        if os.path.basename(code.co_filename) not in self._file_names:
            return
        if sites := self._sites_in(Path(code.co_filename).resolve()):
            if not self._pending and builtins.__import__ != self._untraced_import:
                self._import, builtins.__import__ = builtins.__import__, self._untraced_import
            self._pending[code], self._outer_tracers[code] = sites, sys.gettrace()
            sys.settrace(self._on_call)

    def _untraced_import(self, *args: Any, **kwargs: Any) -> Any:
        """Tracing would double the time of whatever the module imports, and so skew the census."""
        tracer = sys.gettrace()
        sys.settrace(None)
        try:
            return self._import(*args, **kwargs)
        finally:
            sys.settrace(tracer)

    def _sites_in(self, file: Path) -> list[Site]:
        for seam, site in enumerate(self._sites):
            tail = Path(site.path).parts[-2:]
            if len(tail) == 2 and file.parts[-2:] == tail and not file.is_relative_to(self._root):
                self._note(seam, "problem", "its module was imported from outside the scratch copy")
        return [site for site in self._followed if (self._root / site.path).resolve() == file]

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        is_module = frame.f_code.co_name == "<module>"
        return self._on_line if is_module and frame.f_code in self._pending else None

    def _on_line(self, frame: FrameType, event: str, argument: Any) -> Any:
        sites = self._pending.get(frame.f_code)
        if sites is None:
            return None
        ended = event == "return"
        for site in list(sites):
            if (ended or frame.f_lineno > site.line) and self._settle(site, frame, ended):
                sites.remove(site)
        if ended or not sites:
            del self._pending[frame.f_code]
            sys.settrace(self._outer_tracers.pop(frame.f_code))
            if not self._pending and builtins.__import__ == self._untraced_import:
                builtins.__import__ = self._import
            return None
        return self._on_line

    def _settle(self, site: Site, frame: FrameType, ended: bool) -> bool:
        """Wraps the seam if it exists by now. False means that it should be tried again."""
        first, *rest = site.symbol.split(".")
        holder: Any = None
        member: Any = frame.f_globals.get(first)
        for name in rest:
            holder, member = member, inspect.getattr_static(member, name, None)
        if member is None:
            return False
        function, seam = plain_function(member), self._sites.index(site)
        # Until the real definition runs, the name may hold an overload stub or an import.
        code = getattr(source_function(function), "__code__", None)
        file = frame.f_code.co_filename
        if code and code.co_filename != file and not (ended or _is_defined_over(function, file)):
            return False
        if not callable(function) or isinstance(function, type):
            self._note(seam, "problem", f"it is a {type(function).__name__}, which is never called")
            return True
        self._note(seam, "file", self._relative(file))
        wrapped = self._wrap(seam, function, self._origin(site, frame.f_globals))
        if holder is None:
            frame.f_globals[first] = wrapped
        elif isinstance(member, functools.cached_property):
            member.func = wrapped
        elif isinstance(member, property):
            setattr(holder, rest[-1], member.getter(wrapped))
        else:
            setattr(holder, rest[-1], wrapped if member is function else type(member)(wrapped))
        return True

    def _origin(self, site: Site, namespace: dict[str, Any]) -> Origin:
        spec = namespace.get("__spec__")
        main = sys.modules.get("__mp_main__")
        main_file = getattr(sys.modules["__main__"], "__file__", getattr(main, "__file__", None))
        module = spec.name if spec else Path(site.path).stem
        if is_notebook(site.path):
            # A module of the same name may lie beside it.
            module, main_file = (
                re.sub(r"\W", "_", Path(site.path).name),
                str(self._root / site.path),
            )
        return Origin(
            path=site.path,
            symbol=site.symbol,
            module=module,
            in_package=bool(namespace.get("__package__")),
            search_path=[self._relative(entry) for entry in sys.path if self._inside(entry)],
            main_script=self._relative(main_file) if main_file else None,
            line=site.line,
        )

    def _inside(self, path: str) -> bool:
        return Path(path).resolve().is_relative_to(self._root)

    def _relative(self, path: str) -> str:
        resolved = Path(path).resolve()
        return str(resolved.relative_to(self._root) if self._inside(path) else resolved)


def _at_the_top_level(outlined: Function, statements: str, result: str) -> Function:
    own, namespace = outlined.__code__, outlined.__globals__
    flags = own.co_flags & __future__.annotations.compiler_flag
    code = compile(statements, own.co_filename, "exec", flags, dont_inherit=True)
    # Under a module's name, it would be taken for its file being run again.
    code = code.replace(co_name=own.co_name)

    @functools.wraps(outlined)
    def run() -> Any:
        exec(code, namespace)
        return eval(result, namespace)

    return run


def _is_defined_over(function: Any, file: str) -> bool:
    """A decorator from elsewhere that does not say what it wraps still closes over it."""
    for cell in getattr(function, "__closure__", None) or ():
        with contextlib.suppress(AttributeError, ValueError):
            if source_function(cell.cell_contents).__code__.co_filename == file:
                return True
    return False
