"""What one process has seen so far, in files that outlive it however it ends.

Workers are often killed or leave by `os._exit`, so numbers go straight into a mapped file and
notes are appended as they arise.
"""

from __future__ import annotations

import json
import mmap
import os
import time
from typing import Any

from warp_eval.harness import rss
from warp_eval.harness.cores import usable_cores

FIELDS = (
    "calls",
    "declined",
    "inclusive_s",
    "busy_s",
    "self_s",
    "first_s",
    "last_s",
    "overlaps",
    "in_graphs",
    "device_rise_bytes",
)
CALLS, DECLINED, INCLUSIVE, BUSY, SELF, FIRST, LAST, OVERLAPS, IN_GRAPHS, DEVICE_RISE = range(
    len(FIELDS)
)
WITHIN = len(FIELDS)
"""From here on, the seconds spent inside each seam."""
NOTES = ("problem", "untimed", "stand_in_problem", "host_fallback", "file")
OF_THE_PROCESS = 6
CORES, ALLOCATED, WEIGHED_AT, UNAWAITED, LAUNCHES, PROCESS_PEAK = range(-OF_THE_PROCESS, 0)


def mapped_numbers(file: str, count: int) -> Any:
    """Floats that every process which maps the file shares."""
    descriptor = os.open(file, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        os.ftruncate(descriptor, 8 * count)
        return memoryview(mmap.mmap(descriptor, 8 * count)).cast("d")
    finally:
        os.close(descriptor)


class Ledger:
    def __init__(self, folder: str, seams: int) -> None:
        self._folder, self._seams = folder, seams
        self.open()

    def open(self) -> None:
        """Also for a forked child, which must not write into its parent's."""
        self.stem = os.path.join(self._folder, f"{os.getpid()}-{time.time_ns()}")
        self.numbers = mapped_numbers(
            f"{self.stem}.numbers", self.row(self._seams) + OF_THE_PROCESS
        )
        self._noted: set[tuple[int | None, str, bool]] = set()

    def row(self, seam: int) -> int:
        return seam * (WITHIN + self._seams)

    def note_resources(self) -> None:
        self.numbers[PROCESS_PEAK] = rss.peak() or 0
        self.numbers[CORES] = usable_cores() or 0

    def note_of_process(self, name: str, value: Any) -> None:
        """Adds to the process's list of that name, unless the value is in it."""
        self.note(None, f"{name} {value}", value)

    def note(self, seam: int | None, name: str, value: Any, weighty: bool = False) -> None:
        """The first note of a name stands, unless a weighty one follows."""
        if (seam, name, weighty) not in self._noted:
            self._noted.update([(seam, name, False), (seam, name, weighty)])
            with open(f"{self.stem}.notes", "a", encoding="utf-8") as notes:
                notes.write(json.dumps([seam, name, value]) + "\n")


def read_ledger(stem: str, ids: list[str]) -> dict[str, Any]:
    width = WITHIN + len(ids)
    numbers = mapped_numbers(f"{stem}.numbers", width * len(ids) + OF_THE_PROCESS).tolist()
    tallies = []
    for at in range(0, width * len(ids), width):
        row = numbers[at : at + width]
        tally: dict[str, Any] = {
            name: value if name.endswith("_s") else int(value) for name, value in zip(FIELDS, row)
        }
        tally["in_graphs"] = bool(tally["in_graphs"])
        tally["within"] = {outer: spent for outer, spent in zip(ids, row[WITHIN:]) if spent}
        tallies.append({**tally, **dict.fromkeys(NOTES)})
    lists: dict[str, list[Any]] = {
        name: [] for name in ("devices", "contexts", "allocators", "allocated_on")
    }
    for seam, name, value in _notes(f"{stem}.notes"):
        if seam is None:
            lists[name.partition(" ")[0]].append(value)
        else:
            tallies[seam][name] = value
    return {
        "seams": dict(zip(ids, tallies)),
        "launches": int(numbers[LAUNCHES]),
        "unawaited": int(numbers[UNAWAITED]),
        "devices": lists.pop("devices"),
        "cores": int(numbers[CORES]),
        "on_device": {
            **lists,
            "bytes": int(numbers[ALLOCATED]),
            "from_s": int(stem.rpartition("-")[2]) / 1e9,
            "until_s": numbers[WEIGHED_AT],
        },
        "peak_bytes": int(numbers[PROCESS_PEAK]),
    }


def _notes(file: str) -> list[Any]:
    if not os.path.exists(file):
        return []
    with open(file, encoding="utf-8") as notes:
        return [json.loads(line) for line in notes if line.endswith("\n")]
