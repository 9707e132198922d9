"""Assembles a seam's arguments at another size, for a size series."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from warp_eval.binding.access import read_inputs, write_inputs
from warp_eval.binding.recipe import NotResizable, load_recipe, roles_in
from warp_eval.capture.samples import Samples
from warp_eval.target import Arguments, describe_error

__all__ = ["NotResizable", "resized_arguments"]


def resized_arguments(
    samples: Samples,
    recipe_folder: str | Path,
    binding: Mapping[str, Any],
    axis: str,
    size: int,
    seed: int,
) -> Arguments:
    """The last captured call, with `size` along `axis` and its data distributed as before."""
    recipe = load_recipe(recipe_folder)
    roles = roles_in(binding)
    arguments = samples.arguments(samples.calls[-1])
    inputs = read_inputs(arguments, roles)
    if axis not in recipe.size(inputs):
        raise NotResizable(f"there is no axis {axis}, only {', '.join(recipe.size(inputs))}")
    if size < 1:
        raise NotResizable(f"{size} is not a size")
    resized = recipe.resized(inputs, binding["options"], axis, size, seed)
    try:
        write_inputs(arguments, roles, resized)
        held = read_inputs(arguments, roles)
    except Exception as error:
        raise NotResizable(f"the arguments refuse other data: {describe_error(error)}") from error
    for role in roles:
        if not np.array_equal(held[role], resized[role], equal_nan=True):
            raise NotResizable(f"{'.'.join(roles[role])} does not take another value")
    return arguments
