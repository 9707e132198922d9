"""Compiling for CUDA with no device: PTX alone does not show that a kernel would load."""

import pytest

from recipes.bench import RECIPES
from warp_eval.operations import cuda_compile, preflight
from warp_eval.target import import_file

TWO_QUERIES = """
import warp as wp

wp.set_module_options({{"enable_backward": False, "block_dim": {block_dim}}})

@wp.kernel
def count(tree: wp.uint64, mesh: wp.uint64, corners: wp.array[wp.vec3], out: wp.array[int]):
    i = wp.tid()
    boxes = wp.bvh_query_aabb(tree, corners[i], corners[i + 1])
    faces = wp.mesh_query_aabb(mesh, corners[i], corners[i + 1])
    found = int(0)
    while wp.bvh_query_next(boxes, found):
        out[i] += found
    while wp.mesh_query_aabb_next(faces, found):
        out[i] += found
"""


def compiled(file, folder):
    return cuda_compile.answer({"file": file, "folder": folder / "built", "architecture": 75})


def two_queries(file, block_dim):
    file.write_text(TWO_QUERIES.format(block_dim=block_dim))
    return file


def test_a_kernel_that_gives_ptx_but_fits_no_gpu_fails_with_the_cause(tmp_path):
    reply = compiled(two_queries(tmp_path / "too_large.py", 256), tmp_path)
    assert reply["ptx_bytes"] and (reply["kernels"], reply["cubin_bytes"]) == (0, 0)
    assert "uses too much shared data" in reply["problem"] and "block_dim" in reply["problem"]


def test_the_same_kernel_fits_in_smaller_blocks(tmp_path):
    reply = compiled(two_queries(tmp_path / "small_enough.py", 128), tmp_path)
    assert (reply["kernels"], reply["problem"]) == (1, None)


def test_an_outside_patch_with_such_a_kernel_is_unfit(tmp_path):
    import_file(two_queries(tmp_path / "outside.py", 256))
    request = {"files": ["outside.py"], "folder": tmp_path / "built"}
    with pytest.raises(preflight.Unfit, match=r"do not compile.*too much shared"):
        preflight._compile(tmp_path, request, 75)


@pytest.mark.heavy
@pytest.mark.parametrize(
    "file",
    [file for file in (RECIPES / "shared").glob("*.py") if "@wp.kernel" in file.read_text()],
    ids=lambda file: file.name,
)
def test_the_kernels_that_recipes_share_compile(file, tmp_path):
    reply = compiled(file, tmp_path)
    assert reply["problem"] is None and reply["kernels"]
