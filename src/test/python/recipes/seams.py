"""Captures many seams of one library in one run, and binds them all in one more process."""

import json
import re

from capture.project import RECIPES, Project
from harness.children import child_env

BIND_EACH = """
import json, sys
from warp_eval.binding import bind
print(json.dumps([bind.answer(request)["fit"] for request in json.loads(sys.argv[1])]))
"""


def fits(folder, recipe, library):
    """By name, the exact fit of each function that `main` calls, or None."""
    names = re.findall(r"^    (\w+)\(", library.partition("def main():")[2], re.MULTILINE)
    files = {"lib.py": library, "main.py": "import lib\nlib.main()"}
    project = Project(folder, files, *(f"lib.py::{name}" for name in names))
    project.run("capture")
    request = {"root": str(project.root), "method": "pickle", "tolerance": None}
    request["recipes"] = [str(RECIPES / recipe)]
    requests = [{**request, "store": site["store"]} for site in project.sites]
    found = json.loads(project.python(["-c", BIND_EACH, json.dumps(requests)], child_env()))
    return {name: fit if fit and not fit["wrong"] else None for name, fit in zip(names, found)}


def roles(fit):
    return {role: ".".join(bound["access"]) for role, bound in fit["roles"].items()}


def options(fit, *names):
    return tuple(fit["options"][name] for name in names)
