"""When a Warp patch starts CUDA, and which calls it leaves to the present code."""

import multiprocessing
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from capture.project import RECIPES
from harness.children import linux_only, run_body
from patching.patches import module_source, write_patch
from warp_eval.harness.gpu.warp_runtime import context_module

pytestmark = linux_only

ROUTE = """
    import warp as wp
    from harness.sample_kernels import square

    def serve(call, module, device):
        given = wp.array(call["x"], dtype=float, device=device)
        out = wp.empty_like(given)
        wp.launch(square, len(given), [given, out], device=device)
        return "warp", out.numpy().tolist()
    """
# As the real one does, it refuses to start in the child of a process that has started it.
DRIVER = """
#include <unistd.h>
static int started_in;
int cuInit(unsigned flags) {
  if (!started_in) started_in = getpid();
  return started_in == getpid() ? 0 : 3;
}
int cuDeviceGetCount(int *count) { *count = 1; return started_in == getpid() ? 0 : 3; }
"""


@pytest.fixture
def patched(root):
    (root / "lib.py").write_text("def seam(x):\n    return 'present', (x * x).tolist()\n")
    _, on = write_patch(root, "lib.py::seam", module_source(root, ROUTE), "warp")

    def run(body, *arguments, **variables):
        return run_body(within, str(root), body.__name__, arguments, double=True, **on, **variables)

    return run


def within(root, body, arguments):
    sys.path.insert(0, root)
    globals()[body](*arguments)


def who_answers(_=None):
    import lib

    who, squares = lib.seam(np.arange(3, dtype="float32"))
    assert squares == [0, 1, 4]
    return who


def in_two_workers():
    with multiprocessing.get_context("fork").Pool(2) as pool:
        return set(pool.map(who_answers, range(4)))


def fork_before_and_after_the_first_call():
    import lib  # noqa: F401

    assert context_module().runtime is None
    assert in_two_workers() == {"warp"}
    assert who_answers() == "warp"
    assert in_two_workers() == {"present"}
    assert who_answers() == "warp"


def test_workers_use_warp_unless_they_were_forked_after_its_first_call(patched):
    patched(fork_before_and_after_the_first_call)


def fork_after_another_library(imported_before):
    import ctypes

    if imported_before:
        import lib  # noqa: F401
    driver = ctypes.CDLL("libcuda.so.1")
    assert in_two_workers() == {"warp"}
    driver.cuInit(0)
    assert in_two_workers() == {"present"}
    assert who_answers() == "warp"


@pytest.mark.parametrize("imported_before", [True, False])
def test_a_worker_forked_after_another_library_started_cuda_uses_the_present_code(
    patched, tmp_path, imported_before
):
    build = ["cc", "-shared", "-fPIC", "-xc", "-", "-Wl,-soname,libcuda.so.1", "-olibcuda.so.1"]
    subprocess.run(build, input=DRIVER, text=True, cwd=tmp_path, check=True)
    patched(fork_after_another_library, imported_before, LD_LIBRARY_PATH=str(tmp_path))


def call_without_a_context():
    with pytest.warns(UserWarning, match="LIB_SEAM_ROUTE=warp is ignored.*context"):
        assert who_answers() == "present"


def test_a_process_that_gets_no_context_uses_the_present_code(patched):
    patched(call_without_a_context, PRETEND_CUDA_HOST="no-context")


def call_on_each_stream():
    import warp as wp

    torch_streams, cupy_stream = [0, 0], SimpleNamespace(ptr=0)
    sys.modules["cupy"] = SimpleNamespace(
        cuda=SimpleNamespace(get_current_stream=lambda: cupy_stream)
    )
    sys.modules["torch"] = SimpleNamespace(
        cuda=SimpleNamespace(
            is_initialized=lambda: True,
            device_count=lambda: 2,
            current_stream=lambda at: SimpleNamespace(cuda_stream=torch_streams[at]),
        )
    )
    device = wp.get_device("cuda:0")
    with wp.ScopedStream(wp.Stream(device, cuda_stream=0x7F00)):
        assert who_answers() == "present"
    assert who_answers() == "warp"
    for at in (0, 1):
        torch_streams[at] = 0x7F00
        assert who_answers() == "present"
        torch_streams[at] = 0
    per_thread, legacy = 2, 1
    for cupy_stream.ptr, who in [(0x7F00, "present"), (per_thread, "present"), (legacy, "warp")]:
        assert who_answers() == who
    with wp.ScopedStream(wp.Stream(device)):
        assert who_answers() == "present"
    with wp.ScopedStream(device.null_stream):
        assert who_answers() == "warp"
    # The double cannot capture, so this is only Warp's note that it does.
    device.captures[device.stream] = object()
    assert who_answers() == "present"
    device.captures.clear()
    assert who_answers() == "warp"


def test_a_call_on_a_side_stream_or_in_a_capture_goes_to_the_present_code(patched):
    patched(call_on_each_stream)


def import_every_route():
    from warp_eval.target import import_file

    sys.path.append(str(RECIPES / "shared"))
    for file in RECIPES.glob("*/warp_*.py"):
        sys.path.append(str(file.parent))
        import_file(file)
    import warp_eval.lower.back.support.on_warp  # noqa: F401

    assert context_module().runtime is None


def test_no_route_starts_warp_as_it_loads():
    run_body(import_every_route, double=True)
