"""Where a patch's two lines go, and that nothing else changes."""

import pytest

from warp_eval.target.seam_file import SeamFile

pytestmark = pytest.mark.without_warp

PLACES = {
    "first in its file": "+import x\n+@d\ndef seam():\n  ...",
    "shebang": "#!/bin/python\n# coding: latin-1\n+import x\n+@d\n@(\n  a\n)\ndef seam(): 'é'",
    "docstring": '"""One.\nTwo."""\n+import x\n\x0c\n+@d\nasync def seam(): ...\nimport late',
    "semicolon": "import a; b = (\n 1)\n+import x\nif a:\n+\t@d\n\tdef seam(): ...\n",
    "imports": "from __future__ import annotations\nimport a\n+import x\n+@d\ndef seam(): ...",
    "cached": "+import x\nclass A:\n  @functools.cached_property\n+  @d\n  def seam(s): ...",
    "a getter": "+import x\nclass A:\n  @property\n+  @d\n  def seam(s): ...\n"
    "  @seam.setter\n  def seam(s, v): ...\n",
    "the last of two": "+import x\n@overload\ndef seam(): ...\n+@d\ndef seam(): ...\n",
}


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("name", PLACES)
def test_only_the_marked_lines_are_added(name, end):
    lines = PLACES[name].split("\n")
    encoding = "latin-1" if "coding" in PLACES[name] else "utf-8-sig"
    before = end.join(line for line in lines if not line.startswith("+"))
    after = end.join(line.removeprefix("+") for line in lines)
    file = SeamFile(before.encode(encoding), "A.seam" if "class A" in before else "seam", 0)
    file.decorate("d")
    file.add_import("import x")
    assert file.content() == after.encode(encoding)


def test_the_seams_line_chooses_between_two_definitions():
    file = SeamFile(b"if a:\n  def seam(): ...\nelse:\n  def seam(): ...\n", "seam", 2)
    file.decorate("d")
    assert file.content() == b"if a:\n  @d\n  def seam(): ...\nelse:\n  def seam(): ...\n"
