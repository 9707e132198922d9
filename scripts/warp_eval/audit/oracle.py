"""The function that the user named as the oracle, to be called in the seam's place."""

from __future__ import annotations

import functools
from pathlib import Path
from typing import Any

from warp_eval.messages import NamedFunction
from warp_eval.target import Function, load_function


def in_place_of(seam: Function, root: Path, oracle: NamedFunction | None) -> Function:
    if oracle is None:
        return seam
    function = load_function(root, oracle["path"], oracle["symbol"])

    # With the seam's signature, the arguments arrive in order whatever the oracle calls them.
    @functools.wraps(seam)
    def standing_in(*args: Any, **kwargs: Any) -> Any:
        return function(*args, **kwargs)

    return standing_in
