"""What every route owes to its host: no more cores than it was given, and NumPy's rounding."""

import os
import re

import pytest
import scipy.spatial

from lower.differential import import_text
from lower.test_back_ends import program
from recipes.bench import RECIPES
from recipes.test_routes import BENCHES, each_recipe, problems
from warp_eval.patch.standalone import PARTS, read_module, standalone

# `ptxas` may still fuse a product that names no rounding mode.
FUSED_OR_FUSIBLE = re.compile(r"\b(?:fma\.rn|mad\.rn|mul)(?:\.ftz)?\.f(?:32|64)\b")


def fused_in(text, folder):
    import warp as wp

    wp.compile_aot_module(import_text(folder, text), arch=86, module_dir=folder, use_ptx=True)
    [ptx] = folder.glob("*.ptx")
    return FUSED_OR_FUSIBLE.findall(ptx.read_text())


@each_recipe
@pytest.mark.heavy
def test_no_recipe_fuses_a_multiplication_with_an_addition(bench, tmp_path):
    route = read_module(bench.folder / bench.route("warp")["file"])
    assert fused_in(standalone([route], [bench.folder, RECIPES / "shared"]), tmp_path) == []


@pytest.mark.parametrize("fusing", [False, True])
def test_a_compiled_module_fuses_none_either(tmp_path, fusing):
    text = program(tmp_path, "escapes")[0].text("warp")
    text = text.replace('"fuse_fp": False', '"fuse_fp": True') if fusing else text
    assert bool(fused_in(text, tmp_path)) == fusing


@pytest.mark.parametrize("name", ["k-nearest", "closest-point"])
def test_a_tree_is_searched_on_the_cores_of_the_affinity_mask(name, monkeypatch):
    asked = set()

    class Tree(scipy.spatial.cKDTree):
        def query(self, *arguments, workers):
            asked.add(workers)
            return super().query(*arguments)

    bench = next(each for each in BENCHES if each.name == name)
    route = next(each for each in bench.described["routes"] if each["requires"] == "scipy")
    module = read_module(bench.folder / route["file"])
    namespace = {"__name__": __name__}
    exec(standalone([module], [bench.folder, RECIPES / "shared"]), namespace)
    namespace["cKDTree"] = Tree
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: {4, 5, 9}, raising=False)
    bench.run({**route, "module": type("Route", (), namespace)}, *problems(bench, route)[0])
    assert asked == {3}


def test_nothing_in_a_patch_counts_the_cores_of_the_whole_machine():
    support = PARTS.parents[1] / "lower" / "back"
    files = [file for folder in (RECIPES, PARTS, support) for file in folder.rglob("*.py")]
    counting = re.compile(r"cpu_count|(workers|n_jobs) ?= ?-1|Pool(Executor)?\(\)")
    assert [file.name for file in files if counting.search(file.read_text())] == ["cores.py"]
