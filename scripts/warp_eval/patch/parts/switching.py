"""What a switch needs beside its own settings."""

import functools
import inspect
import sys
import types
from typing import Any, Callable

from warp_eval.patch.parts.cores import usable_cores


def argument_namer(present: Any) -> Callable[[Any, Any], Any]:
    """Names a call's arguments, defaults included. `Signature.bind` is too slow for every call."""
    signature = inspect.signature(present)
    parameters = signature.parameters.values()
    names = [each.name for each in parameters if each.kind is each.POSITIONAL_OR_KEYWORD]
    defaults = {each.name: each.default for each in parameters if each.default is not each.empty}
    plain, expected = len(names) == len(parameters), set(names)

    def named(args: Any, kwargs: Any) -> Any:
        if plain:
            passed = dict(zip(names, args), **kwargs)
            call = {**defaults, **passed}
            if len(passed) == len(args) + len(kwargs) and call.keys() == expected:
                return call
        try:
            bound = signature.bind(*args, **kwargs)
        except TypeError:
            return None
        bound.apply_defaults()
        return bound.arguments

    return named


def switched(present: Any, route: Any, *asks: Callable[[], Any]) -> Any:
    """The route answers a call, or returns NotImplemented before it has written anything.

    `asks` give its further arguments, call by call, or None to pass it over.
    """
    named = argument_namer(present)

    @functools.wraps(present)
    def routed(*args: Any, **kwargs: Any) -> Any:
        call, more = named(args, kwargs), [ask() for ask in asks]
        if call is not None and all(each is not None for each in more):
            result = route.serve(call, sys.modules[present.__module__], *more)
            if result is not NotImplemented:
                return result
        return present(*args, **kwargs)

    return routed


class StandIn:
    """Keeps the attributes of what a compiler or a cache has made of the function.

    Numba finds its own type among them, so jitted callers go on calling the present code.
    """

    def __init__(self, present: Any, routed: Any) -> None:
        vars(self).update(__wrapped__=present, _routed=routed)
        vars(self).update(__module__=present.__module__, __doc__=present.__doc__)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self._routed(*args, **kwargs)

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        binds = instance is not None and hasattr(type(self.__wrapped__), "__get__")
        return types.MethodType(self, instance) if binds else self

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__wrapped__, name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self.__wrapped__, name, value)

    def __reduce__(self) -> Any:
        return self.__wrapped__.__qualname__


def passing_for(present: Any, routed: Any) -> Any:
    return routed if isinstance(present, types.FunctionType) else StandIn(present, routed)


def all_cores(serial: Any) -> Any:
    """What stands for every core in a setting that is now False or 1."""
    return True if serial is False else usable_cores()


def on_all_cores(query: Any) -> Any:
    return functools.partial(query, workers=all_cores(1))
