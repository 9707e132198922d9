"""Keeps a structure over a mesh between calls, and follows the mesh when it changes."""

import threading
from typing import Any, Optional

from arrays import snapshot, unchanged
from triangle_mesh import frame_of

REFITS_PER_BUILD = 16
"""A refitted tree stays correct, but grows slower as the mesh drifts from the shape it had."""


class KeptMesh:
    """A subclass builds and refits the structure. Hold `lock` from `follow` to the last query."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self._seen: Optional[tuple[Any, Any]] = None
        self._refits = 0
        # What a route has worked out about the mesh, by how long it holds.
        self.until_moved: dict[str, bool] = {}
        self.until_rebuilt: dict[str, bool] = {}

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
        self._seen, self.until_moved = None, {}
        self.centre, self.size = frame
        if seen and len(seen[0]) == len(vertices) and self._refits < REFITS_PER_BUILD:
            self._refits += 1
            self.refit(vertices)
        else:
            self._refits, self.until_rebuilt = 0, {}
            self.build(vertices, faces)
        self._seen = snapshot(vertices), seen[1] if seen else snapshot(faces)
        return True
