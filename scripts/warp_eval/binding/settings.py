"""The values with no role that a patch compares with the captured ones before it serves a call."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from warp_eval.binding.access import read
from warp_eval.binding.recipe import Access
from warp_eval.capture.mentions import mentioned_names
from warp_eval.capture.samples import MODULE, Arguments, Samples
from warp_eval.capture.values import SCALARS, stored_attributes


def is_setting(value: Any) -> bool:
    """A value that a patch can spell out and compare."""
    if type(value) is float:
        return math.isfinite(value)
    return type(value) in SCALARS or (type(value) in (tuple, dict) and not value)


def guarded_settings(samples: Samples, roles: Mapping[str, Access]) -> dict[str, list[str]]:
    """By dotted access, the values seen, as Python source."""
    seen: dict[Access, set[str]] = defaultdict(set)
    for call in samples.calls:
        for access, value in _candidates(samples, samples.arguments(call), roles).items():
            if access not in roles.values() and is_setting(value):
                seen[access].add(repr(value))
    # An attribute that varied without changing the answer, such as a step count, is no setting.
    steady = {access: values for access, values in seen.items() if 1 in (len(access), len(values))}
    return {".".join(access): sorted(values) for access, values in steady.items()}


def _candidates(
    samples: Samples, arguments: Arguments, roles: Mapping[str, Access]
) -> dict[Access, Any]:
    """Parameters, and the constants and attributes that the seam's code mentions."""
    found: dict[Access, Any] = {(name,): value for name, value in arguments.items()}
    found.update({(MODULE, name): value for name, value in samples.constants.items()})
    paths = {access[:end] for access in roles.values() for end in range(1, len(access))}
    holders = {path: read(arguments, path) for path in paths}
    names = mentioned_names(samples.function, holders.values())
    for path, holder in holders.items():
        held = stored_attributes(holder)
        found.update({(*path, name): held[name] for name in names & held.keys()})
    return found
