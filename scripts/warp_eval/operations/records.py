"""Makes the raw records of whole runs, in the shape that the harness gives to a driver's cases."""

from __future__ import annotations

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from warp_eval.harness.figures import SYNCHRONIZED, median, summary
from warp_eval.messages import RecordsReply, RecordsRequest, Subject, WorkloadReply

Fields = dict[str, Any]


def answer(request: RecordsRequest) -> RecordsReply:
    return {"records": [_record(subject) for subject in request["subjects"]]}


def _record(subject: Subject) -> Fields:
    # A run that was killed has left no reply.
    files = filter(Path.exists, map(Path, subject["runs"]))
    runs: list[WorkloadReply] = [json.loads(file.read_bytes()) for file in files]
    peak, on_warp = subject["peak_bytes"], subject["role"] == "warp"
    timing = summary(subject["samples_s"], warmup=0)
    timing |= {"statistic": "wall_clock", "device": "cpu", "warp_candidate": on_warp}
    if subject["phases_s"]:
        timing["phases_s"] = {name: median(each) for name, each in subject["phases_s"].items()}
    record: Fields = {
        "case": subject["case"],
        "timing": timing,
        "host": {"peak_mb": peak and peak / 2**20, "peak_bytes": peak},
        "env": dict(subject["env"]),
    }
    if cores := _most(process.get("cores") for run in runs for process in run["processes"]):
        record["env"]["cores"] = cores
    if devices := [device for run in runs if (device := run.get("device"))]:
        timing["device"] = devices[0]["alias"]
        if subject["role"] != "part":
            record["device"] = _device_peaks(devices)
        if readings := [each["contention"] for each in devices if each["contention"]]:
            record["contention"] = _worst(readings)
    if on_warp:
        timing |= _launches(runs, subject["gpu"])
    return record | subject["details"]


def _launches(runs: list[WorkloadReply], gpu: dict[str, str] | None) -> Fields:
    """Only runs that waited for all their kernels, and had them on the one GPU, can say so."""
    processes = [process for run in runs for process in run["processes"]]
    fields: Fields = {"launches": sum(process["launches"] for process in processes)}
    if not any(process.get("unawaited") for process in processes):
        fields["statistic"] = SYNCHRONIZED
    used = [{name for process in run["processes"] for name in process["devices"]} for run in runs]
    if gpu and used and all(names == {gpu["alias"]} for names in used):
        fields |= {"device": gpu["alias"], "warp_device": gpu}
    return fields


def _device_peaks(devices: list[Fields]) -> Fields:
    process = _most(each["process_bytes"] for each in devices)
    return {
        "process_mb": process and process / 1e6,
        "process_bytes": process,
        "allocator_bytes": _most(each["allocator_bytes"] for each in devices),
        "allocator": devices[0]["allocator"],
        "unavailable": devices[0]["unavailable"] if process is None else None,
    }


def _worst(readings: list[Fields]) -> Fields:
    return {
        moment: {
            figure: _most((each.get(moment) or {}).get(figure) for each in readings)
            for figure in ("other_tenants", "utilization_percent")
        }
        for moment in ("before", "during", "after")
        if any(moment in each for each in readings)
    }


def _most(figures: Iterable[int | None]) -> int | None:
    return max((each for each in figures if each is not None), default=None)
