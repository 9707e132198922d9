"""Each check of the trial fails where the thing that it checks is broken."""

import json
import shutil
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import pytest

from capture.project import RECIPES
from harness.children import MIB, SCRIPTS, on_each_device, on_the_double, run_body
from warp_eval.harness.gpu import allocators, cuda_driver, nvml
from warp_eval.harness.stopwatch import Stopwatch
from warp_eval.lower import Lowered
from warp_eval.trial import compiled, recipes, tensors
from warp_eval.trial.pool import NO_ROOM_ON_THE_GPU

PROGRAMS = SCRIPTS / "warp_eval" / "trial" / "programs"
GPU = "cuda:0"


def test_a_recipe_with_a_wrong_kernel(tmp_path):
    folder = shutil.copytree(RECIPES, tmp_path / "recipes") / "connected-components"
    described = json.loads((folder / "recipe.json").read_text())
    route = next(each for each in described["routes"] if each["name"] == "warp")
    file, fault = folder / route["file"], route["mutant"]
    file.write_text(file.read_text().replace(fault["find"], fault["replace"]))
    run_body(finds_wrong_outputs, str(folder))


def finds_wrong_outputs(folder):
    faults = recipes.check(Path(folder), Path(folder, "route.py"), "cpu").faults
    assert any("outputs are wrong" in fault for fault in faults)


def test_a_recipe_that_declines_everything(tmp_path):
    folder = shutil.copytree(RECIPES, tmp_path / "recipes") / "k-nearest"
    (folder / "warp_nearest.py").write_text('"""No."""\n\n\ndef nearest(**call):\n    pass\n')
    run_body(finds_nothing_answered, str(folder))


def finds_nothing_answered(folder):
    faults = recipes.check(Path(folder), Path(folder, "route.py"), GPU).faults
    assert "problem 0, as drawn: it was declined" in faults
    assert "its kernels ran on no device, not on cuda:0 alone" in faults


def test_a_program_that_the_compiler_gets_wrong(tmp_path):
    sound = Lowered.module

    def spoiled(lowered, back_end):
        with mock.patch.object(Lowered, "module", sound):
            return lowered.mutant(back_end).source

    with mock.patch.object(Lowered, "module", spoiled):
        faults = compiled.check(PROGRAMS / "heat.py", tmp_path / "route.py", "cpu").faults
    assert any("plate is wrong" in fault for fault in faults)


def test_a_program_that_its_route_declines_shows_the_error(tmp_path):
    with mock.patch("warp.launch", side_effect=RuntimeError("no kernel image")):
        faults = compiled.check(PROGRAMS / "waves.py", tmp_path / "route.py", "cpu").faults
    assert faults[0] == "size 12: it was declined, since the compiled route failed: no kernel image"


@on_the_double
def test_a_stopwatch_that_does_not_wait():
    from warp_eval.trial import waiting

    with mock.patch.object(Stopwatch, "_wait"):
        faults = waiting.check_stopwatch(GPU).faults
    assert [fault.split(",")[0] for fault in faults] == [
        "on Warp's stream",
        "on a second stream",
        "the stopwatch started before earlier work had ended",
    ]


@on_the_double
def test_a_driver_that_is_missing_or_does_not_wait():
    import warp as wp

    from warp_eval.trial import waiting

    # The double captures no graph.
    capture = mock.MagicMock()

    def faults(device):
        with (
            mock.patch.object(cuda_driver, "device", return_value=device),
            mock.patch.object(cuda_driver, "live_devices", side_effect=[{}, {0: device}]),
            mock.patch.object(wp, "ScopedCapture", return_value=capture),
        ):
            return waiting.check_driver(GPU).faults

    sound = SimpleNamespace(
        uuid=lambda physical: wp.get_device(GPU).uuid,
        synchronize=wp.synchronize,
        is_capturing=lambda: capture.__enter__.call_count > capture.__exit__.call_count,
    )
    idle = SimpleNamespace(
        uuid=lambda physical: "GPU-1", synchronize=lambda: None, is_capturing=lambda: False
    )
    assert faults(sound) == []
    assert "does not load" in faults(None)[0]
    assert faults(idle) == [
        "it and Warp mean different GPUs by this number",
        "its wait returned while a kernel ran on Warp's stream",
        "its wait returned while a kernel ran on a second stream",
        "it does not see Warp's graph capture",
    ]


@on_each_device
def test_memory_that_is_read_rightly():
    from warp_eval.trial import memory

    assert memory.check(GPU).faults == []


@on_the_double
def test_an_nvml_whose_figure_never_moves():
    import os

    from warp_eval.trial import memory

    with mock.patch.object(nvml.Gpu, "processes", return_value={os.getpid(): 100 * MIB}):
        assert memory.check(GPU).faults == ["NVML read 0 MiB for 128"]


@on_the_double
def test_an_allocator_that_misses_a_block():
    from warp_eval.trial import memory

    with mock.patch.dict(allocators.PEAK_BYTES, warp=lambda index: MIB):
        assert "the allocator read 1 MiB for 320" in memory.check(GPU).faults


def test_in_a_container_the_allocator_is_enough_but_no_figure_at_all_is_not():
    run_body(reads_only_the_allocator, double=True, PRETEND_CUDA_HOST="container")


def reads_only_the_allocator():
    from warp_eval.trial import memory

    findings = memory.check(GPU)
    assert findings.faults == []
    assert "the allocator read 320 MiB for 320; no figure from NVML" in findings.summary
    with mock.patch.object(memory, "device_memory") as measured:
        measured.return_value = {**findings.figures["brief"], "allocator_bytes": None}
        assert "no figure from the allocator" in memory.check(GPU).faults[0]


def test_a_step_that_gets_no_context_says_so_to_the_pool():
    run_body(is_crowded_out, double=True, PRETEND_CUDA_HOST="no-context")


def is_crowded_out():
    from warp_eval.trial import step

    with pytest.raises(SystemExit) as ended:
        step.answer({"kind": "program", "device": GPU, "folder": ".", "source": ""})
    assert ended.value.code == NO_ROOM_ON_THE_GPU


def test_pytorch_is_skipped_where_it_is_absent(tmp_path):
    with mock.patch.dict(sys.modules, torch=None):
        assert tensors.check(RECIPES, tmp_path / "route.py", GPU).skipped


@pytest.mark.heavy
@on_the_double
def test_tensors_through_a_patch_that_is_sound_wrong_or_idle():
    """The double has no CUDA tensors, so these lie on the host."""
    with tempfile.TemporaryDirectory() as folder:
        seam = tensors.PatchedSeam(RECIPES, Path(folder), GPU)
        assert seam.check("cpu").faults == []
        route = sys.modules["_seam_pairs_warp"]
        sound = route.serve
        route.serve = lambda *call: sound(*call)[1:]
        assert "not PyTorch's" in seam.check("cpu").faults[0]
        route.serve = lambda *call: NotImplemented
        assert "the patch served 0 of 5 calls" in seam.check("cpu").faults


@pytest.mark.heavy
@pytest.mark.cuda
def test_cuda_tensors_through_a_patch(tmp_path):
    if cuda_driver.device(0) is None:
        pytest.skip("no CUDA device")
    assert tensors.check(RECIPES, tmp_path / "route.py", GPU).faults == []
