"""Gives each thread's work to a block, whose lanes share out its long sums."""

from typing import Any

import warp as wp


def launch_blocks(kernel: Any, sizes: tuple[int, ...], *inputs: Any) -> None:
    """A block has Warp's usual size, since another would need a second build of the module."""
    if min(sizes) > 0:
        wp.launch_tiled(kernel, dim=sizes, inputs=inputs, block_dim=256)


@wp.func
def block_sum(share: Any):
    """Every lane must come here, and each gets the sum."""
    total = wp.tile_sum(wp.tile(share))
    return total[0]
