"""One pass over the workload: wraps the seams, and leaves what it saw in a file at exit."""

from __future__ import annotations

import atexit
import functools
import json
import os
from pathlib import Path
from typing import Any

from warp_eval.capture.census import Census
from warp_eval.capture.floor import Stub
from warp_eval.capture.recorder import Recorder
from warp_eval.capture.wrapping import SeamWrapper, Site
from warp_eval.harness.launches import watch_launches
from warp_eval.target import Function, Origin


def begin(request_file: str) -> None:
    request = json.loads(Path(request_file).read_text(encoding="utf-8"))
    mode, folder = request["mode"], Path(request["observations"])
    census = Census(with_memory=mode == "memory")
    stand_ins: dict[str, Recorder | Stub] = {}

    notes: dict[str, str] = {}

    def wrap(site: Site, function: Function, origin: Origin) -> Function:
        inner = function

        def note(why: str) -> None:
            notes.setdefault(site.id, why)

        if mode == "capture":
            inner = stand_ins[site.id] = Recorder(function, origin, Path(site.store), note)
        elif mode == "floor":
            inner = stand_ins[site.id] = Stub(function, Path(site.store), note)
        counted = census.counting(site.id, inner, on_first_call=lambda: mark_called(site))
        return functools.wraps(function)(counted)

    def mark_called(site: Site) -> None:
        # A worker process may end without running its exit handlers, but this mark stays.
        (folder / f"{os.getpid()}.{sites.index(site)}.called").touch()

    def write_observation() -> None:
        seams: dict[str, dict[str, Any]] = {
            site.id: {
                **census.tally(site.id),
                "problem": wrapper.problems.get(site.id),
                "stand_in_problem": notes.get(site.id),
            }
            for site in sites
        }
        observation = {
            "operation": "workload",
            "peak_bytes": census.process_peak(),
            "seams": seams,
            "launches": launches.count,
            "devices": sorted(launches.devices),
        }
        (folder / f"{os.getpid()}.json").write_text(json.dumps(observation), encoding="utf-8")

    sites = [Site(**seam) for seam in request["seams"]]
    launches = watch_launches().__enter__()
    wrapper = SeamWrapper(Path(request["root"]), sites, wrap)
    wrapper.install()
    atexit.register(write_observation)
