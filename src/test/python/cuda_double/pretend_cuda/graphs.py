"""Stream capture: work is recorded in place of being queued, and runs at each graph launch."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from functools import partial
from typing import Any

from .work_queue import WorkQueue


class Graphs:
    """Each `wp_` method has the name and the arguments of the native function that it replaces."""

    def __init__(self, work: WorkQueue) -> None:
        self._work = work
        self._handles = itertools.count(1)
        self._nodes: dict[int, list[Callable[[], object]]] = {}
        self._recording = 0
        self._is_spoilt = False

    def submit(self, function: Callable[..., object], *args: object) -> bool:
        if not self._recording:
            return self._work.submit(function, *args)
        self._nodes[self._recording].append(partial(function, *args))
        return True

    def forbids_waiting(self) -> bool:
        """A wait during a capture fails, and so does the capture."""
        self._is_spoilt |= bool(self._recording)
        return bool(self._recording)

    def refuse(self, what: str) -> None:
        """For what CUDA can record and the double cannot."""
        if self._recording:
            raise NotImplementedError(f"the CUDA test double cannot capture {what}")

    def wp_cuda_stream_is_capturing(self, stream: int) -> int:
        return int(bool(self._recording))

    def wp_cuda_stream_get_capture_id(self, stream: int) -> int:
        return self._recording

    def wp_cuda_graph_begin_capture(self, context: int, stream: int | None, *mode: int) -> bool:
        """The legacy default stream, which has no handle, cannot be captured."""
        if stream and self._work.is_usable():
            self._recording, self._is_spoilt = next(self._handles), False
            self._nodes[self._recording] = []
        return bool(self._recording)

    def wp_cuda_graph_end_capture(self, context: int, stream: int, graph: Any) -> bool:
        graph._obj.value, self._recording = self._recording, 0
        return not self._is_spoilt

    def wp_cuda_graph_create_exec(self, context: int, stream: int, graph: Any, made: Any) -> bool:
        made._obj.value = next(self._handles)
        self._nodes[made._obj.value] = self._nodes[graph.value]
        return True

    def wp_cuda_graph_launch(self, graph: Any, stream: int) -> bool:
        return all(map(self.submit, self._nodes[graph.value]))

    def wp_cuda_graph_destroy(self, context: int, graph: Any) -> bool:
        return self._nodes.pop(graph.value, None) is not None

    wp_cuda_graph_exec_destroy = wp_cuda_graph_destroy
