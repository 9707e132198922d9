"""Runs a command under a GPU's lock: ``python -I locked.py DEVICE COMMAND...``.

A check of a patch is not timed, but it would disturb another evaluation's sweep. Python's -I keeps
the workload's start-up hook out of this process, and leaves the command's variables as they are.
"""

import os
import subprocess
import sys

if __name__ == "__main__":
    sys.dont_write_bytecode = True
    sys.path[:0] = os.environ["PYTHONPATH"].split(os.pathsep)

    from warp_eval.harness.gpu_lock import gpu_lock

    with gpu_lock(sys.argv[1]):
        status = subprocess.call(sys.argv[2:])
    sys.exit(status if status >= 0 else 128 - status)
