"""Captures many seams of one library in one run, and binds them all in one more process."""

import re

from capture.project import RECIPES, Project


def fits(folder, recipe, library):
    """By name, the exact fit of each function that `main` calls, or None."""
    names = re.findall(r"^    (\w+)\(", library.partition("def main():")[2], re.MULTILINE)
    files = {"lib.py": library, "main.py": "import lib\nlib.main()"}
    project = Project(folder, files, *(f"lib.py::{name}" for name in names))
    found = [reply["fit"] for reply in project.bind_each([RECIPES / recipe])]
    return {name: fit if fit and not fit["wrong"] else None for name, fit in zip(names, found)}


def roles(fit):
    return {role: ".".join(bound["access"]) for role, bound in fit["roles"].items()}


def options(fit, *names):
    return tuple(fit["options"][name] for name in names)
