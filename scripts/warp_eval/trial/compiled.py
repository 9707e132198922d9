"""A program of `programs` through the compiler, against the same program under CPython."""

from __future__ import annotations

import functools
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from warp_eval.harness.gpu.launches import watch_launches
from warp_eval.lower import lower
from warp_eval.target import Arguments, import_file
from warp_eval.trial.findings import Findings

OBSERVED = 12
"""The size of the call that the compiler sees. The second call has the program's `LARGE`."""


def check(file: Path, route_file: Path, device: str) -> Findings:
    """Writes the compiler's module to `route_file`."""
    program = import_file(file)

    def arguments(size: int) -> Arguments:
        made: Arguments = program.arguments(np.random.default_rng(size), size)
        return made

    lowered = lower(program.run, [functools.partial(arguments, OBSERVED)], file.parent)
    route_file.write_text(lowered.module("warp"), encoding="utf-8")
    serve, findings = import_file(route_file).serve, Findings()
    with watch_launches() as seen:
        for size in (OBSERVED, program.LARGE):
            theirs, ours = arguments(size), arguments(size)
            expected = program.run(**theirs)
            with warnings.catch_warnings(record=True) as warned:
                warnings.simplefilter("always")
                found = serve(ours, program, device)
            if found is NotImplemented:
                reason = warned[-1].message if warned else "a guard did not hold"
                findings.faults.append(f"size {size}: it was declined, since {reason}")
                continue
            for name, pair in {
                "the result": (found, expected),
                **{name: (ours[name], theirs[name]) for name in theirs},
            }.items():
                findings.faults += [f"size {size}: {name} {how}" for how in _differences(*pair)]
    findings.expect_launches(seen, device)
    findings.summary = "agrees with CPython at two sizes"
    return findings


def _differences(found: Any, expected: Any) -> Iterator[str]:
    if isinstance(expected, tuple) and isinstance(found, tuple) and len(found) == len(expected):
        for pair in zip(found, expected):
            yield from _differences(*pair)
        return
    found, expected = np.asarray(found), np.asarray(expected)
    if (found.dtype, found.shape) != (expected.dtype, expected.shape):
        yield f"is {found.dtype}{list(found.shape)}, not {expected.dtype}{list(expected.shape)}"
        return
    agrees = found == expected
    if expected.dtype.kind in "fc":
        # A device adds in another order, and fuses multiplications with additions.
        share = 1e-4 if expected.real.dtype == np.float32 else 1e-9
        agrees = np.abs(found - expected) <= share * np.abs(expected).max()
    if not np.all(agrees):
        yield f"is wrong in {expected.size - np.count_nonzero(agrees)} of {expected.size} values"
