"""A loop or a cell that is made a function does what it did, or is refused."""

import ast
import contextlib
import io
import re

import pytest

from harness.children import SCRIPTS
from top_level.notebooks import notebook, sources
from warp_eval.target.outline import CannotOutline
from warp_eval.target.seam_file import SeamFile, outline_in
from warp_eval.target.source_file import SourceFile

pytestmark = pytest.mark.without_warp

LOOP = "for i in range(3):\n    x = i + 1\n    print(x)\n"
INNER = "for n in range(2):\n    {}\n    for i in range(2 - 2 * n):\n        x = i; print(x)"
SHARED = {
    "temporaries": (LOOP, ""),
    "read afterwards": (LOOP + "print(x, i)", "i x"),
    "bound again first": (LOOP + "for i in [7]:\n    x = i\n    print(x)\nx = 0\nprint(x)", ""),
    "bound again only perhaps": (LOOP + "for _ in []:\n    x = 0\nprint(x)", "x"),
    "bound again under with": (LOOP + "with memoryview(b''):\n    x = 0\n    print(x)", ""),
    "carried in": ("x = 5\nfor i in range(3):\n    x += i\n    print(x)", "x"),
    "carried in on one branch": ("x = 5\nfor i in (0, 1):\n    if i: x = 1\n    print(x)", "x"),
    "from a star": ("from math import *\nfor i in (0, 1):\n    print(pi)\n    pi = i", "pi"),
    "a builtin at first": ("for i in (0, 1):\n    print(abs)\n    abs = i", "abs"),
    "read by a function": ("def f(): return x\n" + LOOP + "    print(f())", "x"),
    "a function's own": ("def f(x): return x\n" + LOOP + "    print(f(2))", ""),
    "written by a function": ("def f():\n    global x\n    x = 9\n" + LOOP + "    f()", "x"),
    "read by a method": ("class A:\n    x = 0\n    def f(s): return x\n" + LOOP, "x"),
    "a later default": (LOOP + "print((lambda x=x: x)())", "x"),
    "late binding": ("f = []\n" + LOOP + "    f.append(lambda: x)\nx = 0\nprint(f[0]())", "x"),
    "a waiting generator": ("g = (x for _ in 'ab')\n" + LOOP + "print(next(g))", "x"),
    "a consumed generator": (LOOP + "    print(sum(x for _ in 'ab'))", ""),
    "deleted": (LOOP + "del x", "x"),
    "a handler": ("try:\n for i in (1, 0):\n  print(1 / i)\nexcept Exception:\n print(i)", "i"),
    "never bound": ("for i in []:\n    x = i\nprint(x)", "x"),
    "globals()": (LOOP + "print(globals()['x'])", "i x"),
    "eval": (LOOP + "print(eval('x'))", "i x"),
    "named in a string": ("class f: query = print\n" + LOOP + "f.query('x > 1')", "x"),
    "a walrus": ("for i in (1, 2):\n    print([y := j for j in [i]])\nprint(y)", "y"),
    "a pattern": ("for i in [[1]]:\n    match i:\n        case [y]: pass\nprint(y)", "y"),
    "a definition": ("for i in [1]:\n    def f(): pass\n    print(f.__qualname__)", "f"),
    "kept alive": ("for i in [1]:\n    animation = [i]", "animation"),
    "a next turn": (INNER.format("print(n and x)"), "x"),
    "no next turn": (INNER.format("print(n)"), ""),
    "strings": ("for i in [1]:\n  print('''a\n  b''', f'''{i}\n''',\n1, \\\n2)\n# end", ""),
    "tabs": ("if 1:\n\tfor i in [1]:\n\t\tprint(i)\n\n\telse:\n\t\tprint(2)\nprint(3)", ""),
    "one line": ("for i in [1]: print(i); print(2)", ""),
}
REFUSED = {
    "for i in [1]:\n    print(locals())": "calls `locals`",
    "for i in [1]:\n    exec('x = i')": "calls `exec`",
    "for i in [1]:\n    from math import *": "line 2 could not stand in a function",
    "for i in [1]:\n    x: int = i\nprint(x)": "line 2 could not stand in a function",
    "loop_over_i = 1\nfor i in [1]:\n    pass": "another use for the name",
    "for j in [1]:\n    pass": "no such function, loop or cell",
}


def outcome(program):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        try:
            exec(program, {"__name__": "__main__"})
        except NameError:
            print("NameError")
    return printed.getvalue()


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("name", SHARED)
def test_only_names_that_nothing_else_sees_become_local(name, end):
    program, shared = SHARED[name]
    before = program.replace("\n", end).encode()
    file = SeamFile(before, "loop_over_i" + "_in_loop_over_n" * ("for n" in program), 0)
    declared = file.seam.body[0].names if isinstance(file.seam.body[0], ast.Global) else []
    assert " ".join(sorted(declared)) == shared
    assert outcome(file.content()) == outcome(before)
    assert b"\n" not in file.content().replace(end.encode(), b"") or "\n" not in program


@pytest.mark.parametrize("program", REFUSED)
def test_what_a_function_would_change_is_refused(program):
    with pytest.raises(CannotOutline, match=re.escape(REFUSED[program])):
        SeamFile(program.encode(), "loop_over_i", 0)


def test_names_are_those_of_stage_1():
    path = SCRIPTS.parent / "src/test/resources/warpeval/screen/top-level.json"
    file = SourceFile(path.read_bytes(), "a.ipynb")
    marked = {
        line.split("# seam: ")[1]: number
        for number, line in enumerate(file.text().split("\n"), 1)
        if "# seam: " in line
    }
    assert len(marked) == 8
    assert {name: outline_in(file, name)[1].lineno for name in marked} == marked


@pytest.mark.parametrize(("indent", "split"), [(1, True), (None, True), (1, False)])
def test_a_notebook_changes_only_in_the_seams_cell(indent, split):
    cells = ['!ls "é"\nwhat?', '%%time\nfor i in "é\\n":\n    x = i\n    print(x)', "%time x"]
    before = notebook(*cells, indent=indent, split=split)
    file = SeamFile(before.encode(), "loop_over_i", 0, "a.ipynb")
    file.decorate("d")
    file.add_import("import d")
    cells[1] = (
        "%%time\nimport d\n@d\ndef loop_over_i():\n    global x\n"
        '    for i in "é\\n":\n        x = i\n        print(x)\nloop_over_i()'
    )
    assert sources(file.content()) == cells
    assert indent is None or file.content().decode() == notebook(*cells, split=split)


def test_a_cell_returns_what_it_surely_makes_afresh():
    cells = ["n = 1\ndef f(): return g", "d = n\nn += d\ng = d\nif n: m = 1\na = d\nb = 2\nf()"]
    file = SeamFile(notebook(*cells, "a, m").encode(), "cell_2", 0, "a.ipynb")
    assert sources(file.content())[1] == (
        "def cell_2():\n    global n, g, m\n    d = n\n    n += d\n    g = d\n    if n: m = 1\n"
        "    a = d\n    b = 2\n    return a, b\na, b = cell_2()\nf()"
    )
    assert file.is_outlined


@pytest.mark.parametrize(
    ("cell", "reason"),
    [
        ("%%timeit\na = 1", "starts with a magic"),
        ("a = 1\n!ls\nb = 2", "is a magic"),
        ("import os; a = 1", "shares a line"),
        ("a = await b()", "could not stand in a function"),
    ],
)
def test_a_cell_that_needs_ipython_is_refused(cell, reason):
    with pytest.raises(CannotOutline, match=reason):
        SeamFile(notebook(cell).encode(), "cell_1", 0, "a.ipynb")
