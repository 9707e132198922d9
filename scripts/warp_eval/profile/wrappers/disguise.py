"""Makes a wrapper pass for the seam, with the compilers and picklers that look at it closely."""

from __future__ import annotations

import functools
import sys
from types import FunctionType, MethodType
from typing import Any, Callable

from warp_eval.harness.import_hook import after_import
from warp_eval.harness.loaded import awake
from warp_eval.target import Function

_UNWRAP = "__warp_eval_unwrap__"


class CompiledProxy:
    """For a seam that a compiler or a cache has made an object, and for one in the main script.

    `by_value` gives the reduction for picklers that send a script's functions whole to workers.
    """

    def __init__(
        self,
        original: Any,
        call: Function,
        on_compiled_use: Callable[[], None],
        by_value: Callable[[], tuple[Any, ...]],
    ) -> None:
        vars(self).update(
            _original=original,
            _call=call,
            _on_compiled_use=on_compiled_use,
            _by_value=by_value,
            __wrapped__=original,
            __module__=getattr(original, "__module__", None),
            __doc__=original.__doc__,
        )

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self._original)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self._call(*args, **kwargs)

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        binds = instance is not None and hasattr(type(self._original), "__get__")
        return MethodType(self, instance) if binds else self

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._original, name)
        if name == "_numba_type_":
            self._on_compiled_use()
        return found

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self._original, name, value)

    def __reduce_ex__(self, protocol: Any) -> Any:
        pickler = sys._getframe(1).f_globals.get("__name__", "")
        sends_whole = self.__module__ == "__main__" and (
            "cloudpickle" in pickler or "dill" in pickler
        )
        return self._by_value() if sends_whole else self._original.__qualname__


def disguise(
    original: Any,
    call: Function,
    wrap_again: Callable[[Function], Function],
    on_compiled_use: Callable[[], None],
    by_value: Callable[[], tuple[Any, ...]],
) -> Function:
    """`wrap_again` takes what Numba makes of the original, if it is handed the wrapper."""
    wrapper: Function
    if type(original) is FunctionType and original.__module__ != "__main__":
        wrapper = functools.wraps(original)(call)
    else:
        wrapper = CompiledProxy(original, call, on_compiled_use, by_value)
    show_to_compilers(wrapper, original, wrap_again)
    return wrapper


def show_to_compilers(
    wrapper: Any, original: Any, wrap_again: Callable[[Function], Function]
) -> None:
    vars(wrapper)[_UNWRAP] = wrapper, original, wrap_again
    if type(original) is FunctionType:
        vars(wrapper)["__prepare_scriptable__"] = lambda: original
    _follow_numba()


@functools.cache
def _follow_numba() -> None:
    after_import("numba", _hook_numba)


def _hook_numba() -> None:
    """`fast = njit(seam)` has to compile the seam, and not its wrapper."""
    decorators: Any = awake("numba.core.decorators")
    jit = getattr(decorators, "_jit", None)
    if jit is None:
        return

    def unwrapping_jit(*args: Any, **kwargs: Any) -> Function:
        compile_ = jit(*args, **kwargs)

        def decorate(function: Any) -> Any:
            wrapper, original, wrap_again = getattr(function, _UNWRAP, (None, None, compile_))
            return wrap_again(compile_(original)) if wrapper is function else compile_(function)

        return decorate

    decorators._jit = unwrapping_jit
