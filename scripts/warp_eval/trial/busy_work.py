"""Keeps a device busy for a while, between two CUDA events."""

from typing import Any

import warp as wp

LEAST_S = 0.1
MOST_TURNS = 1 << 30


@wp.kernel(enable_backward=False)
def _churn(turns: int, state: wp.array[float]):
    """Each turn needs the one before, so no compiler can shorten the loop."""
    value = state[0]
    for _ in range(turns):
        value = wp.sin(value) + 1.0
    state[0] = value


class BusyWork:
    def __init__(self, device: str) -> None:
        self.device = wp.get_device(device)
        self._state = wp.zeros(1, dtype=float, device=device)
        self._start, self._stop = (wp.Event(device, enable_timing=True) for _ in range(2))
        self._turns = 1 << 10
        self.launch()  # The first launch loads the kernel.
        self.launch()
        while self.seconds() < LEAST_S and self._turns < MOST_TURNS:
            self._turns *= 2
            self.launch()

    def launch(self, stream: Any = None) -> None:
        """Returns at once."""
        stream = stream or self.device.stream
        stream.record_event(self._start)
        wp.launch(_churn, dim=1, inputs=[self._turns, self._state], stream=stream)
        stream.record_event(self._stop)

    def is_done(self) -> bool:
        return bool(self._stop.is_complete)

    def seconds(self) -> float:
        """Waits for the last launch, and gives its length by the device's own clock."""
        return float(wp.get_event_elapsed_time(self._start, self._stop)) / 1000
