"""Keeps a structure over a mesh between calls, and follows the mesh when it changes."""

import threading
from typing import Any, Optional

from arrays import on_host, snapshot, unchanged
from triangle_mesh import frame_of, is_closed, welded

REFITS_PER_BUILD = 16
"""A refitted tree stays correct, but grows slower as the mesh drifts from the shape it had."""


class KeptMesh:
    """A subclass builds and refits the structure. Hold `lock` from `follow` to the last query."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self._seen: Optional[tuple[Any, Any]] = None
        self._refits = 0
        self._closed_by_index: Optional[bool] = None
        self._closed: Optional[bool] = None

    def build(self, vertices: Any, faces: Any) -> None:
        raise NotImplementedError

    def refit(self, vertices: Any) -> None:
        raise NotImplementedError

    def follow(self, vertices: Any, faces: Any) -> bool:
        """Compares contents, so a change in place is seen. False if the mesh is malformed."""
        seen = self._seen
        if seen and not unchanged(seen[1], faces):
            seen = None
        if seen and unchanged(seen[0], vertices):
            return True
        frame = frame_of(vertices, faces)
        if frame is None:
            return False
        # If what follows fails half way, the next call starts afresh.
        self._seen = self._closed = None
        self.centre, self.size = frame
        if seen and len(seen[0]) == len(vertices) and self._refits < REFITS_PER_BUILD:
            self._refits += 1
            self.refit(vertices)
        else:
            self._refits, self._closed_by_index = 0, None
            self.build(vertices, faces)
        self._seen = snapshot(vertices), seen[1] if seen else snapshot(faces)
        return True

    def encloses(self, vertices: Any, faces: Any) -> bool:
        """Whether the mesh last followed has an inside."""
        if self._closed_by_index is None:
            self._closed_by_index = is_closed(on_host(faces))
        if self._closed is None:
            self._closed = self._closed_by_index or is_closed(
                welded(on_host(vertices), on_host(faces))
            )
        return self._closed
