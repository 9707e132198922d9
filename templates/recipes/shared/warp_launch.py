"""Launches a kernel whose arrays are about to be freed, or to be used from another stream."""

from typing import Any

import warp as wp


def launch_and_wait(kernel: Any, dim: Any, inputs: list[Any], device: Any) -> None:
    """Warp does not order its frees after the work on a stream of the caller's."""
    wp.launch(kernel, dim, inputs, device=device)
    wait_for(device)


def wait_for(device: Any) -> None:
    if wp.get_device(device).is_cuda:
        wp.synchronize_stream(device)
