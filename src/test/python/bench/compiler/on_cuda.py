"""Times the Warp patches on a CUDA device, against NPBench's CuPy and kernels written by hand.

Every version starts from arrays of the host and ends with them, as a patch must.
"""

import importlib.util
import statistics

import numpy as np

from compiler.timing import check, least_seconds, outcome, serving

DEVICE = "cuda:0"


def report(kernels, preset, folder):
    import warp as wp

    wp.config.log_level = wp.LOG_WARNING
    if not wp.is_cuda_available():
        print("There is no CUDA device, so the Warp patches were not timed\n", flush=True)
        return
    print(f"Preset {preset} on {wp.get_device(DEVICE).name}, transfers included")
    print(f"  {'':16}{'patch, ms':>11}{'CuPy, ms':>11}{'by hand, ms':>13}")
    rows = [_timed(kernel, preset, folder) for kernel in kernels]
    gains = [row["cupy"] / row["patch"] for row in rows if "cupy" in row]
    losses = [row["patch"] / row["hand"] for row in rows if "hand" in row]
    if gains:
        print(f"CuPy's time over the patch's: {statistics.geometric_mean(gains):.2f} (aim: 2)")
    if losses:
        print(f"The patch's time over the hand's: at most {max(losses):.2f} (aim: at most 1.2)")
    print(flush=True)


def _timed(kernel, preset, folder):
    from compiler.hand_written import BY_HAND

    small, arguments = kernel.arguments("S"), kernel.arguments(preset)
    expected = outcome(kernel.function(), small)
    seam = kernel.seam(folder, arguments)
    others = {name: serving(seam, name, DEVICE) for name in seam.lowered.formulations()}
    versions = {"patch": serving(seam, "warp", DEVICE), **others}
    if kernel.name in BY_HAND:
        versions["hand"] = BY_HAND[kernel.name]
    for function in versions.values():
        check(function, small, expected)
    note = _add_cupy(kernel, versions, small, expected)
    seconds = least_seconds(versions, arguments)
    patch, cupy, hand = (
        f"{seconds[name] * 1e3:.2f}" if name in seconds else ""
        for name in ("patch", "cupy", "hand")
    )
    print(f"  {kernel.name:16}{patch:>11}{cupy:>11}{hand:>13}  {note}".rstrip(), flush=True)
    for name in others:
        print(f"    {name:14}{seconds[name] * 1e3:11.2f}", flush=True)
    return seconds


def _add_cupy(kernel, versions, small, expected):
    """Gives the reason if it cannot."""
    if not importlib.util.find_spec("cupy"):
        return "CuPy is not installed"
    written = [not np.array_equal(*pair) for pair in zip(small, expected[1])]
    try:
        check(function := _from_host(kernel.function("cupy"), written), small, expected)
    except Exception as error:
        return f"the CuPy version does not work: {type(error).__name__}"
    versions["cupy"] = function
    return ""


def _from_host(function, written):
    import cupy

    def fetched(value):
        if isinstance(value, tuple):
            return tuple(map(fetched, value))
        return cupy.asnumpy(value) if isinstance(value, cupy.ndarray) else value

    def call(*arguments):
        sent = [cupy.asarray(a) if isinstance(a, np.ndarray) else a for a in arguments]
        result = fetched(function(*sent))
        for host, device, is_written in zip(arguments, sent, written):
            if is_written:
                host[...] = fetched(device)
        return result

    return call
