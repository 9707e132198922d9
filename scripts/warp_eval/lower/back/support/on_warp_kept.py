"""Keeps arrays on the device between calls, for as long as what they came from is unchanged."""

import pickle
from typing import Any

import numpy as np
import warp as wp

from warp_eval.lower.back.support.on_warp import upload

# No kernel writes to a kept array once it is made. A change of its source makes a new one.
KEPT_ON_DEVICE: dict[Any, Any] = {}


def kept_upload(name: str, host: Any) -> Any:
    """The caller may have written to its array since, so every byte is compared."""
    key, form = (name, wp.get_device().alias), (host.dtype, host.shape)
    contents = np.ascontiguousarray(host).reshape(-1).view(np.uint8).data
    old_form, old_contents, array = KEPT_ON_DEVICE.get(key, (None, None, None))
    if old_form != form or old_contents != contents:
        copy = bytearray(contents)
        array = upload(np.frombuffer(copy, host.dtype).reshape(host.shape))
        KEPT_ON_DEVICE[key] = form, copy, array
    return array


def kept_structure(build: Any, arrays: tuple[Any, ...], numbers: tuple[Any, ...]) -> Any:
    """What `build` makes of these kept arrays and these numbers."""
    key = (build.__code__, wp.get_device().alias)
    # Bytes tell 0.0 from -0.0. The arrays are held, so that no other can come by one of their ids.
    sources = [*map(id, arrays), pickle.dumps(numbers)]
    old_sources, _, made = KEPT_ON_DEVICE.get(key, (None, None, None))
    if old_sources != sources:
        made = build()
        KEPT_ON_DEVICE[key] = sources, arrays, made
    return made
