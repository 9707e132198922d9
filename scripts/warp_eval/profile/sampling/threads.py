"""Reads where the other threads are, without harm to them."""

from __future__ import annotations

import gc
import os
import sys
import threading

from warp_eval.profile.sampling.stacks import Position, positions

_COLLECTS_WHILE_MAKING_FRAMES = sys.version_info[:2] == (3, 11)
"""A collection's callbacks then let a thread free the frame being read, and the process dies."""
_NEVER = 2**30 + 1
_usual_threshold = 0


def other_threads_positions() -> dict[int, list[Position]]:
    if _COLLECTS_WHILE_MAKING_FRAMES:
        _put_off_collections()
    try:
        frames = sys._current_frames()
        # With this call's own they would form a cycle, and keep finished calls' variables alive.
        del frames[threading.get_ident()]
        return {thread: positions(frame) for thread, frame in frames.items()}
    finally:
        _allow_collections()


def _put_off_collections() -> None:
    """Not by `gc.disable`, which programs ask about and use themselves."""
    global _usual_threshold
    if (threshold := gc.get_threshold()[0]) != _NEVER:
        _usual_threshold = threshold
        gc.set_threshold(_NEVER)


def _allow_collections() -> None:
    if gc.get_threshold()[0] == _NEVER:
        gc.set_threshold(_usual_threshold)


os.register_at_fork(after_in_child=_allow_collections)
