"""The recipes' routes as files that stand alone, and as patches beside the code that they patch."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from capture.project import RECIPES, Project
from patching.patches import printed, write_patch
from recipes import gallery
from warp_eval.patch.pieces import Module
from warp_eval.patch.standalone import PARTS, read_module, standalone

DESCRIPTIONS = {
    file.parent.name: json.loads(file.read_text()) for file in RECIPES.glob("*/recipe.json")
}


def source_of(fit, library):
    def suits(route):
        when = route.get("when", {}).items()
        has_tensors = any(role["container"] == "tensor" for role in fit["roles"].values())
        allowed = route["requires"] == library and (library != "torch" or has_tensors)
        return allowed and all(fit["options"][name] in values for name, values in when)

    recipe = DESCRIPTIONS[fit["recipe"]]
    route = next(filter(suits, recipe["routes"]), recipe["routes"][0])
    file = RECIPES / fit["recipe"] / route["file"]
    described = {"entry": recipe["entry"], "requires": route["requires"]}
    return {"kind": "recipe", "file": file, "binding": fit, **described}


@pytest.mark.heavy
@pytest.mark.parametrize(("seams", "library"), [("binding", "numpy"), ("tensors", "torch")])
def test_every_container_and_layout_comes_back_as_the_present_code_gives_it(
    tmp_path, seams, library
):
    replies, root, on = gallery.bound(tmp_path, gallery.SETS[seams]), tmp_path / "root", {}
    for name, reply in replies.items():
        assert reply["fit"]["wrong"] == 0, name
        file = root / f"{name}.py"
        file.write_bytes(file.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
        on |= write_patch(root, f"{name}.py::seam", source_of(reply["fit"], library))[1]
    program = Path(gallery.__file__).with_name("patched_gallery.py").read_text()
    assert printed(root, program, on, *replies) == "same"


def test_the_demos_patch_holds_nothing_that_its_seam_cannot_reach(tmp_path):
    contacts = (RECIPES.parents[1] / "examples/particles/particles/contacts.py").read_text()
    main = (
        "import contacts, numpy\n"
        "contacts.touching_pairs(numpy.random.default_rng(0).random((200, 3)), 0.1)"
    )
    seam = "contacts.py::touching_pairs"
    project = Project(tmp_path, {"contacts.py": contacts, "main.py": main}, seam)
    [reply] = project.bind_each([RECIPES / "radius-neighbours"])
    written, _ = write_patch(project.root, seam, source_of(reply["fit"], "warp-lang"), "warp")
    file = project.root / written["route_file"]
    route, switch = file.read_text(), file.with_name(f"{file.stem}_switch.py").read_text()
    lengths = route.count("\n"), switch.count("\n")
    print("lines of the route and of the switch:", *lengths)
    assert not re.findall("(?i)periodic|lattice|torch|dlpack|options\\[|overload", route)
    assert lengths[0] <= 215 and lengths[1] <= 200


def test_every_route_stands_alone_and_holds_its_fault(tmp_path):
    adapter = "from guards import number\nfrom layouts import as_array\nUSED = number, as_array\n"
    for name, recipe in DESCRIPTIONS.items():
        for route in recipe["routes"]:
            modules = [read_module(RECIPES / name / route["file"]), Module(adapter)]
            source = standalone(modules, [RECIPES / name, RECIPES / "shared"])
            assert route["mutant"]["find"] in source
            (tmp_path / f"{name}-{route['name']}.py").write_text(source)
    for part in PARTS.glob("[a-z]*.py"):
        (tmp_path / part.name).write_text(standalone([read_module(part)]))
        assert "warp_eval" not in (tmp_path / part.name).read_text()
    command = [sys.executable, "-m", "ruff", "check", "--quiet", "--select", "F", tmp_path]
    assert subprocess.run(command, capture_output=True, text=True).stdout == ""


def test_a_route_takes_only_the_shared_definitions_that_it_uses(tmp_path):
    limit = "# Why it is two.\nLIMIT = 2  # Exactly.\n"
    helper = "def helper(unused=0):\n    return math.sqrt(  LIMIT  ) + unused\n"
    (tmp_path / "shared.py").write_text(
        f"import math\nimport sys\n\n{limit}\n\ndef unused():\n    return sys.argv\n\n\n{helper}"
    )
    run = 'def run():\n    return helper(), "sys"\n'
    route = Module(f'"""A route."""\n\nfrom shared import helper\n\n\n{run}')
    expected = f'"""A route."""\n\nimport math\n\n{limit}\n\n{helper}\n\n{run}'
    assert standalone([route], [tmp_path]) == expected
