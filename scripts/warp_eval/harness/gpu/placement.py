"""Where a timed case was meant to run, checked against where its work and its data were."""

from __future__ import annotations

from typing import Any

from warp_eval.harness.gpu.allocators import device_in_use
from warp_eval.harness.gpu.devices import CPU, cuda_index, device_name
from warp_eval.harness.gpu.launches import LaunchWatch
from warp_eval.harness.gpu.warp_runtime import WarpDeviceError, describe_warp_device


class Placement:
    def __init__(self, device: object, warp_candidate: bool) -> None:
        self._is_named = device is not None
        self._warp_candidate = bool(warp_candidate)
        default = "cuda:0" if warp_candidate else CPU
        self._device = device_name(device) if self._is_named else default
        if warp_candidate and self._device == CPU:
            raise WarpDeviceError("Warp is never measured on the CPU: pass device='cuda:N'")

    @property
    def cuda_index(self) -> int | None:
        """The device that was named, or else the one that the process has used so far."""
        return device_in_use() if self._device == CPU else cuda_index(self._device)

    def require(self) -> None:
        """Fail before the work starts if a Warp candidate has no device. This initializes Warp."""
        if self._warp_candidate:
            describe_warp_device(self._device)

    def confirm(self, seen: LaunchWatch) -> dict[str, Any]:
        """The fields that say where the case ran. Raises if its kernels ran elsewhere."""
        seen.reject_cpu()
        index = self.cuda_index
        device = CPU if index is None else device_name(index)
        if seen.devices and device not in seen.devices:
            if self._is_named and self._device != CPU:
                raise WarpDeviceError(
                    f"the case names {device}, but its kernels ran on {sorted(seen.devices)}: "
                    "pass the same device to both"
                )
            device = min(seen.devices)
        fields: dict[str, Any] = {"device": device, "warp_candidate": self._warp_candidate}
        if self._warp_candidate or seen.devices:
            fields["warp_device"] = describe_warp_device(device)
        return fields
