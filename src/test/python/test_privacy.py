"""What the Python side says of strings that are no literal of the target."""

import json
import os
from types import SimpleNamespace

import numpy as np
import pytest

from capture.project import RECIPES, Project
from warp_eval.target import describe_error, import_file, load_function
from warp_eval.target.privacy import SOURCES_VARIABLE
from warp_eval.values.fingerprint import describe
from warp_eval.values.walk import numbers_in

pytestmark = pytest.mark.without_warp

MAIN = """
import os
import numpy as np

def pairs(p, r):
    return np.argwhere(np.triu(np.linalg.norm(p[:, None] - p, axis=2) < r, 1))
def literal_mode(p, r, mode):
    return pairs(p, r * (mode == "wide"))
def private_mode(p, r, mode):
    return pairs(p, r * (mode != "wide"))
def private_key(held, r):
    return pairs(*held.values(), r)
def private_result(p, r):
    return {os.environ["WORD"]: pairs(p, r)}

if __name__ == "__main__":
    p, word = np.random.default_rng(0).random((90, 3)), os.environ["WORD"]
    literal_mode(p, 0.25, "wide")
    private_mode(p, 0.25, word)
    private_key({word: p}, 0.25)
    private_result(p, 0.25)
"""


@pytest.fixture(autouse=True)
def sources(tmp_path, monkeypatch):
    (tmp_path / "sources.txt").write_text(MAIN + "dict(speed=1).mass")
    monkeypatch.setenv(SOURCES_VARIABLE, str(tmp_path / "sources.txt"))
    monkeypatch.setenv("WORD", "canary" + "Word")


def test_a_recipe_binds_only_where_its_patch_needs_no_private_string(tmp_path):
    names = ["literal_mode", "private_mode", "private_key", "private_result"]
    project = Project(tmp_path, {"main.py": MAIN}, *(f"main.py::{name}" for name in names))
    literal, *private = project.bind_each([RECIPES / "radius-neighbours"])
    assert literal["fit"]["settings"] == {"mode": ["'wide'"]}
    assert [reply["fit"] for reply in private] == [None] * 3
    assert "reads text in mode" in private[0]["reasons"]["radius-neighbours"]
    assert "name a key" in private[1]["reasons"]["radius-neighbours"]
    assert os.environ["WORD"] not in json.dumps(private)


def test_a_guard_by_type_refuses_what_is_empty_or_laid_out_otherwise(monkeypatch):
    monkeypatch.syspath_prepend(RECIPES / "shared")
    is_like, seen = import_file(RECIPES / "shared/guards.py").is_like, {"user": str, "n": [1]}
    assert is_like({"user": "anyone", "n": [1]}, seen)
    others = [{"user": "", "n": [1]}, {"user": None, "n": [1]}, {"user": "a", "n": [2]}, {"n": [1]}]
    assert not any(is_like(other, seen) for other in others)


def test_paths_and_types_keep_only_the_names_that_code_has():
    word, data = os.environ["WORD"], np.zeros(2)
    held = SimpleNamespace(mass={"wide": data, "speed": data + 1, word: data + 2})
    setattr(held, word, data + 3)
    shown = {path.shown() for path in numbers_in({"x": held})}
    assert shown == {"x.mass['wide']", "x.mass['speed']", "x.mass[*]", "x.*"}
    assert describe(np.zeros(2, [(word, "f8")])) == "void64[2]"


def test_a_message_is_marked_unless_the_target_or_this_tool_spells_it(tmp_path):
    assert describe_error(ValueError("wide")) == "ValueError: wide"
    assert describe_error(ValueError("wide ⟧ open")) == "ValueError: ⟦wide ? open⟧"
    with pytest.raises(ImportError) as ours:
        load_function(tmp_path, "sources.txt", "pairs")
    assert describe_error(ours.value) == "ImportError: sources.txt is not a Python module"
    (tmp_path / "lib.py").touch()
    with pytest.raises(AttributeError) as met:
        load_function(tmp_path, "lib.py", "absent")
    assert describe_error(met.value) == "AttributeError: ⟦absent⟧"
