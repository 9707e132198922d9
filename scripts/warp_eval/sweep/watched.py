"""Runs a pass that may turn out to use a GPU: ``python -I watched.py DEVICE MARK RULE COMMAND...``.

Whatever uses CUDA loads its driver first. Once a process of the workload has, the file MARK is made
and the GPU's lock is taken. If another evaluation holds it, the RULE ``give-way`` ends the pass,
since waiting would spoil its times. Python's -I is there for the same reason as in locked.py.
"""

import contextlib
import os
import subprocess
import sys
import threading
from pathlib import Path

LOOK_AGAIN_S = 0.05


def has_loaded_cuda(pid: int) -> bool:
    with contextlib.suppress(OSError):
        return b"/libcuda.so" in Path(f"/proc/{pid}/maps").read_bytes()
    return False


def watch(device: str, mark: Path, gives_way: bool, command: list[str]) -> int:
    from warp_eval.harness.processes import process_tree

    supervisor = subprocess.Popen(command)
    ending = threading.Thread(target=supervisor.wait)
    ending.start()
    # The supervisor itself does not count: it asks NVML, which may load the driver.
    while ending.is_alive() and not any(
        map(has_loaded_cuda, process_tree.descendants(supervisor.pid))
    ):
        ending.join(LOOK_AGAIN_S)
    if ending.is_alive():
        from warp_eval.harness.gpu.gpu_lock import GpuBusyError, gpu_lock

        mark.touch()
        try:
            with gpu_lock(device, wait=False):
                ending.join()
        except GpuBusyError:
            if gives_way:
                supervisor.terminate()
    return supervisor.wait()


if __name__ == "__main__":
    sys.dont_write_bytecode = True
    sys.path[:0] = os.environ["PYTHONPATH"].split(os.pathsep)
    status = watch(sys.argv[1], Path(sys.argv[2]), sys.argv[3] == "give-way", sys.argv[4:])
    sys.exit(status if status >= 0 else 128 - status)
