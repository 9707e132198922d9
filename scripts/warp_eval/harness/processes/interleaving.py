"""The parent's side of interleaving: whatever disturbs the host then disturbs every case alike.

A process keeps a GPU's memory, or in exclusive mode the GPU, for as long as it lives. So a case
that uses one takes its turns with those on the host, and ends before the next case starts.
"""

from __future__ import annotations

import contextlib
import os
import socket
from collections.abc import Iterable, Mapping
from statistics import median
from typing import Any

from warp_eval.harness.processes import turns
from warp_eval.harness.processes.child import Child, started

FEWEST, USUAL, MOST = 3, 7, 21
# Medians this far apart could pass for a difference, or hide one, if their ranges overlap.
_DOUBTFUL_RATIO = 1.2
_ALWAYS_AFFORDABLE_S = 1.5


class _Player:
    def __init__(self, child: Child, channel: socket.socket) -> None:
        self.child, self._channel = child, channel
        self.samples: list[float] = []
        ready = self._reply()
        self.is_alive, self.is_on_gpu = bool(ready), ready == turns.READY_ON_GPU
        self.record: dict[str, Any] = {}
        self._ready_at = child.spent_s

    def spent_s(self) -> float:
        return self.child.spent_s - self._ready_at

    def sample(self) -> None:
        self._send(turns.SAMPLE)
        seconds = self._reply()
        self.is_alive = bool(seconds)
        self.samples += [float(seconds)] if seconds else []

    def finish(self, afterwards_s: float | None) -> None:
        if afterwards_s is not None and self.is_alive:
            self.child.release(afterwards_s)
        self._send(turns.STOP)
        self.is_alive, self.record = False, self.child.record()

    def has_failed(self) -> bool:
        return "returncode" in self.record and not self.child.passed_a_limit

    def _send(self, word: bytes) -> None:
        with contextlib.suppress(OSError):  # It has ended, and its record will say how.
            self._channel.send(word)

    def _reply(self) -> bytes:
        with contextlib.suppress(OSError):
            if self.child.wait(self._channel.fileno()):
                return self._channel.recv(64)
        return b""


def interleave(
    cases: Mapping[str, Mapping[str, object]],
    script: str | os.PathLike[str] | None,
    budget_s: float,
    timeout: float | None,
    memory_cap: int | None,
    afterwards_s: float | None,
) -> list[dict[str, Any]]:
    def play(names: Iterable[str]) -> list[_Player]:
        with contextlib.ExitStack() as open_things:
            players: list[_Player] = []
            heats = 0
            for case in names:
                ours, theirs = socket.socketpair()
                open_things.enter_context(ours)
                with theirs:
                    env = {**cases[case], turns.CHANNEL_VARIABLE: theirs.fileno()}
                    child = started(case, script, env, timeout, memory_cap, (theirs.fileno(),))
                    running = open_things.enter_context(child)
                players.append(newest := _Player(running, ours))
                if newest.is_on_gpu:
                    heats += 1
                    _run_heat(players, budget_s, heats)
                if newest.is_on_gpu or not newest.is_alive:
                    newest.finish(afterwards_s)
            if any(each.is_alive and not each.samples for each in players):
                _run_heat(players, budget_s, heats + 1)
            for player in players:
                if not player.record:
                    player.finish(afterwards_s)
            return players

    # The others may have held the memory that it lacked, or a GPU by way of their workers.
    return [
        (play([each.child.case])[0] if each.has_failed() and len(cases) > 1 else each).record
        for each in play(cases)
    ]


def _run_heat(players: list[_Player], budget_s: float, heat: int) -> None:
    """Those who sampled in an earlier heat go on beside the newcomers, if they can afford to."""
    earlier = {each: len(each.samples) for each in players}
    budgets = {each: budget_s * (heat if each.samples else 1) for each in players}
    order = players
    while due := [each for each in order if _is_due(each, players, budgets[each], earlier[each])]:
        for player in due:
            player.sample()
        order = order[::-1]


def _is_due(player: _Player, players: list[_Player], budget_s: float, earlier: int) -> bool:
    taken, spent_s = len(player.samples), player.spent_s()
    if not player.is_alive:
        return False
    if taken < FEWEST:
        return spent_s < max(10 * budget_s, _ALWAYS_AFFORDABLE_S) or not taken
    if taken - earlier < USUAL and spent_s < budget_s:
        return True
    return (
        taken < MOST
        and spent_s < 3 * budget_s
        and any(_is_doubtful(player.samples, other.samples) for other in players if other.samples)
    )


def _is_doubtful(one: list[float], other: list[float]) -> bool:
    smaller, larger = sorted((median(one), median(other)))
    overlap = min(one) <= max(other) and min(other) <= max(one)
    return overlap and larger >= _DOUBTFUL_RATIO * smaller
