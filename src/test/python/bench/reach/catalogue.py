"""The functions that have a typical call, found without importing their packages."""

import ast
from pathlib import Path
from typing import NamedTuple

CALLS = Path(__file__).with_name("calls")


class Seam(NamedTuple):
    package: str
    name: str
    """As `--seam` takes it: `path::symbol`."""

    @property
    def path(self):
        return self.name.split("::")[0]

    @property
    def symbol(self):
        return self.name.split("::")[1]

    @property
    def stem(self):
        return f"{self.package}-{Path(self.path).stem}-{self.symbol}"

    def is_called(self, word):
        """By its package, or by the end of its name, or by its class."""
        ends = tuple(mark + word for mark in ("/", "::", "."))
        names = (self.package, self.package.replace("_", "-"), self.name, self.symbol.split(".")[0])
        return word in names or self.name.endswith(ends)


def seams():
    return [
        Seam(file.stem, node.args[0].value)
        for file in sorted(CALLS.glob("*.py"))
        for node in ast.walk(ast.parse(file.read_text()))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "seam"
    ]
