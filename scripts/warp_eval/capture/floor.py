"""Stands in for a seam and repeats what its calls did, so that the seam costs nothing."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Callable

from warp_eval.capture.live_pickle import Loader
from warp_eval.capture.mentions import Reach
from warp_eval.capture.spool import RAISED, RETURNED, YIELDED, SpoolReader, key_of
from warp_eval.capture.state import roots_of
from warp_eval.capture.store import NAMES_FILE, Store
from warp_eval.capture.temporary import Moves, write_again
from warp_eval.target import ArgumentBinder, Function, describe_error


class Stub:
    """`no_floor` is told why this run is no floor."""

    def __init__(self, function: Function, folder: Path, no_floor: Callable[[str], None]) -> None:
        self._function, self._folder, self._no_floor = function, folder, no_floor
        self._bind = ArgumentBinder(function)
        self._recorded: tuple[SpoolReader, Reach] | None = None
        self._calls = 0
        self._lost = False

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        self._calls += 1
        try:
            done = None if self._lost else self._repeat(self._bind(args, kwargs))
        except Exception as error:
            done = None
            self._lose(f"call {self._calls} could not be repeated ({describe_error(error)})")
        if done is None:
            # The floor is lost, but a wrong result could send the workload anywhere.
            return self._function(*args, **kwargs)
        how, value, load = done
        if how == RAISED:
            raise value
        return value if how == RETURNED else self._yielding(map(load, value), how == YIELDED)

    def _repeat(self, arguments: dict[str, Any]) -> tuple[int, Any, Callable[[bytes], Any]] | None:
        if self._recorded is None:
            names = Store(self._folder).read(NAMES_FILE)
            self._recorded = SpoolReader(self._folder), Reach(self._function, names)
        spool, reach = self._recorded
        key = key_of(arguments)
        recorded = spool.take(key)
        if recorded is None:
            self._lose(
                f"the workload made more than the {spool.calls} recorded calls"
                if self._calls > spool.calls
                else f"call {self._calls} had other arguments than any recorded one"
            )
            return None
        roots, moved = roots_of(arguments, reach), Moves(recorded.paths, key.paths)

        def load(data: bytes) -> Any:
            return Loader(data, roots, moved).load()

        how, value, writes = load(recorded.effect)
        targets = [write.path.read(roots) for write in writes]
        for write, target in zip(writes, targets):
            write.apply(target)
        write_again(recorded.files, moved)
        return how, value, load

    def _yielding(self, items: Iterator[Any], ended: bool) -> Iterator[Any]:
        yield from items
        if not ended:
            self._lose("a generator was asked for more than it had yielded when it was recorded")

    def _lose(self, why: str) -> None:
        self._lost = True
        self._no_floor(why)
