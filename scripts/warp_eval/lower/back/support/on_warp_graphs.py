"""Records a loop's launches once, so that later turns pay for one launch."""

from collections.abc import Iterator
from typing import Any

import warp as wp


class LoopGraphs:
    """The graphs of one run of a loop, whose arrays may change places from turn to turn."""

    def __init__(self) -> None:
        self._met: dict[Any, tuple[Any, Any, Any]] = {}

    def run(self, work: Any, *values: Any) -> Any:
        """`work` only launches, and gives its arrays back in their new places."""
        key = (work.__code__, *map(id, values))
        # The values are held, so that no other object can come by one of their ids.
        if key not in self._met:
            # This also loads the kernels, which not every driver can do during a capture.
            self._met[key] = values, None, work(*values)
            return self._met[key][2]
        _, graph, moved = self._met[key]
        if graph is None:
            # The present stream may be CUDA's default one, which cannot be captured.
            stream = wp.Stream() if wp.get_device().is_cuda else None
            aside = wp.ScopedStream(stream, sync_enter=False)
            with aside, wp.ScopedCapture(force_module_load=False) as capture:
                work(*values)
            graph = capture.graph
            self._met[key] = values, graph, moved
        wp.capture_launch(graph)
        return moved


def batches_of(size: int, turns: range) -> Iterator[int]:
    """None is empty."""
    return (min(size, len(turns) - done) for done in range(0, len(turns), size))
