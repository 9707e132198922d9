"""A driver that is both parent and child, with a case for each way in which a child can end."""

import os
import signal
import subprocess
import sys
import time

import measure


def leave_processes_behind():
    """One in a session of its own, and one whose parent has gone. Each notes its ID."""
    note = "import os, sys, time; print(os.getpid(), file=sys.stderr, flush=True); time.sleep(60)"
    subprocess.Popen([sys.executable, "-c", note], start_new_session=True)
    spawn = f"import subprocess, sys; subprocess.Popen([sys.executable, '-c', {note!r}])"
    subprocess.run([sys.executable, "-c", spawn])


def child(case):
    print('{"case": "impostor", "env": {}}')
    if case == "silent":
        return
    if case == "too big":
        bytearray(1 << 60)
    if case == "killed":
        os.kill(os.getpid(), signal.SIGKILL)
    if case == "hangs":
        leave_processes_behind()
        time.sleep(60)
    if case == "waits":
        print(os.getpid(), flush=True)
        time.sleep(60)
    if case == "warp on the cpu":
        from harness.sample_kernels import spinner

        spinner(1, "cpu")()
    record = {"arguments": sys.argv[1:], "timing": measure.time_it(list)}
    measure.emit(None, {**record, "host": measure.host_memory()})
    if case == "crashes late":
        sys.exit("broken teardown")


if __name__ == "__main__":
    if measure.isolated_case():
        child(measure.isolated_case())
    else:
        for name in sys.argv[2:]:
            measure.emit(sys.argv[1], measure.run_isolated(name, extra_env={"OMP_NUM_THREADS": 3}))
