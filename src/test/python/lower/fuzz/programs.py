"""Random programs. Each variable keeps its kind and shape, so nearly all of them run."""

import ast
import contextlib
import itertools
import random
from collections import defaultdict

from lower.fuzz.expressions import Expressions, Variable, size_of
from lower.fuzz.inputs import ATTRIBUTES, PARAMETERS

HELPERS = {
    "ramp": """
def ramp(a, b):
    if a < 0:
        return b
    if a > b:
        return a - b
    return 0.5 * a
""",
    "first_above": """
def first_above(values, level):
    for place in range(len(values)):
        if values[place] > level:
            return values[place]
    return level
""",
    "blend": """
def blend(a, b):
    if a.sum() > 4:
        return a
    return 0.5 * (a + b)
""",
    "damp": """
def damp(a, by):
    a *= 0.5
    a[0] = by
    return a
""",
}
IMPORTS = {
    "ndi": "from scipy import ndimage as ndi",
    "signal": "from scipy import signal",
    "sliding_window_view": "from numpy.lib.stride_tricks import sliding_window_view",
    "torch": "import torch",
    "F": "import torch.nn.functional as F",
}
_KINDS = ["f", "f", "i", "ffi", "ffb", "ffc", "fhj", "ffffffiibbhjc"]
_UPDATES = {"f": "+-*", "h": "+-", "i": "+-^", "j": "+", "c": "+*", "b": "|&"}


def module_source(body, for_numba=False):
    """A function `f` round the body, with the parameters and helpers that it names."""
    names = {each.id for each in ast.walk(ast.parse(body)) if isinstance(each, ast.Name)}
    parameters = [each for each in ("self", *PARAMETERS, *"nmk", "found") if each in names]
    lines = "".join(f"    {line}\n" for line in body.splitlines())
    functions = [text for name, text in HELPERS.items() if name in names]
    functions.append(f"\ndef f({', '.join(parameters)}):\n{lines}")
    if not for_numba:
        return "".join(
            [*(f"{line}\n" for name, line in IMPORTS.items() if name in names), *functions]
        )
    return "import numba\n" + "".join(f"@numba.njit(boundscheck=True){f}" for f in functions)


class Writer(Expressions):
    """Its program has about so many statements, nested ones included."""

    mixes = _KINDS

    def __init__(self, chance, for_numba, statements):
        given = {**({} if for_numba else ATTRIBUTES), **PARAMETERS}
        # Few arrays of each sort, so that statements meet in them.
        kept = ["x", "h", "p", "q", "keep", "z", "A", "s", "t", "flag"]
        names = [name for name in given if name in kept or chance.random() < 0.4]
        chance.shuffle(names)
        super().__init__(chance, [Variable(name, *given[name]) for name in names], for_numba)
        self._lines, self._depth, self._numbers = [], 0, itertools.count()
        self._given, self._in_loop, self._left = len(names), False, statements
        # Each program leans towards a few kinds and a few sorts of statement.
        self._kinds = chance.choice(self.mixes)
        self._leaning = defaultdict(lambda: chance.choice([0.2, 1, 1, 4]))

    def body(self):
        while self._left > 0:
            self._statement()
        results = [each.name for each in self.variables[self._given :] if self.maybe(0.8)]
        results.append(self.filled("{f} + {~f}", ("n",), 0))
        if self.maybe(0.3):
            results.append(self.leaf("f", self.shape()))
        return "\n".join([*self._lines, f"return ({', '.join(results)},)"])

    def zeros(self, sizes, kind):
        return f"np.zeros(({sizes},), {self.dtypes[kind]})"

    def _say(self, line):
        self._lines.append("    " * self._depth + line)

    def _declare(self, kind, shape, value):
        variable = Variable(f"{'a' if shape else 'r'}{next(self._numbers)}", kind, shape)
        self._say(f"{variable.name} = {value}")
        self.variables.append(variable)
        return variable

    @contextlib.contextmanager
    def _block(self, header, counter=None, is_loop=False):
        self._say(f"{header}:")
        before = self.variables, self.counters, self._in_loop
        self.variables, self._in_loop = list(self.variables), self._in_loop or is_loop
        self.counters = [*self.counters, *([counter] if counter else [])]
        self._depth += 1
        yield
        self._depth -= 1
        self.variables, self.counters, self._in_loop = before

    def _statements(self, most):
        for _ in range(max(min(self.chance.randint(1, most), self._left), 1)):
            self._statement()

    def _statement(self):
        nesting = {self._branch: 2, self._counted: 2 if self.counters else 4, self._while: 0.7}
        if self.counters:
            ways = {self._scalar: 4, self._element: 6, self._carry: 3, self._append: 0.5}
            ways.update({self._row: 2, self._swap: 0.5})
            ways.update({self._rebind: 0.7} if self.variables[-1].shape == ("3",) else {})
        else:
            ways = {self._array: 5, self._scalar: 2, self._store: 6, self._rebind: 2.5}
            ways.update({self._alias: 2, self._scatter: 1, self._carry: 1, self._element: 1})
            nesting.update({self._time_loop: 2.5, self._cursor: 0.6, self._scratch: 0.6})
        ways.update({way: share / (1 + self._depth) for way, share in nesting.items()})
        ways[self._jump] = 1 if self._in_loop else 0.15
        self._left -= 1
        if self._depth > 2 or self._left < 1:
            ways = {way: share for way, share in ways.items() if way not in nesting}
        shares = [share * self._leaning[way.__name__] for way, share in ways.items()]
        self.chance.choices(list(ways), shares)[0]()

    def _kind(self):
        return self.chance.choice(self._kinds)

    def _some_array(self):
        kind = self._kind()
        return self.pick([each for each in self.variables if each.shape and each.kind == kind])

    def _array(self):
        kind, shape = self._kind(), self.shape()
        self._declare(kind, shape, self.of(kind, shape))

    def _scalar(self):
        kind = self._kind()
        self._declare(kind, (), self.of(kind))

    def _alias(self):
        variable = self._some_array()
        shape = variable.shape if self.maybe(0.5) else self.shape()
        if text := self.view(variable, shape):
            if variable.kind == "f" and self.maybe(0.15):
                text = f"damp({text}, {self.of('f', (), 1)})"
            self._declare(variable.kind, shape, text)
        else:
            self._alias()

    def _write(self, kind, shape, target):
        operator = self.chance.choice(_UPDATES[kind]) if self.maybe(0.45) else ""
        if not operator and target.isidentifier():
            target += "[...]"
        # A store converts, where an update in place must not.
        source = self.chance.choice("fihb") if kind in "fi" and self.maybe(0.1) else kind
        value = self.broadcast(kind if operator else source, shape, 2)
        self._say(f"{target} {operator}= {value}")

    def _store(self):
        own = self._some_array()
        kind, shape = own.kind, own.shape if self.maybe(0.4) else self.shape()
        target = self.view(own, shape)
        if target is None:
            self._store()
        elif self.maybe(0.15) and not self.for_numba:
            self._write(kind, (), f"{target}[{self.of('b', shape, 1)}]")
        elif self.maybe(0.08) and kind == "f" and not self.for_numba:
            self._say(self.filled(f"{self.library}.add({{f}}, {{~f}}, out={target})", shape, 1))
        else:
            self._write(kind, shape, target)

    def _scatter(self):
        kind, (index, axis) = (
            self.chance.choice("ffih"),
            self.chance.choice([("some", "k"), ("each", "n")]),
        )
        target, value = self.place(kind, ("n",)), self.broadcast(kind, (axis,), 1)
        if target is None or self.for_numba:
            self._store()
        elif self.maybe(0.2):
            weights = self.of("f", (axis,), 1)
            self._declare("f", ("n",), f"np.bincount({index} % n, {weights}, minlength=n)")
        else:
            how = self.chance.choice(["add", "add", "subtract"])
            self._say(f"np.{how}.at({target}, {index}, {value})")

    def _element(self):
        kind = self._kind()
        self._write(kind, (), self.place(kind, ()))

    def _swap(self):
        kind = self._kind()
        first, second = (self.place(kind, ()) for _ in range(2))
        self._say(f"{first}, {second} = {second}, {first}")

    def _row(self):
        kind, shape = self.chance.choice("fffi"), (self.chance.choice("33mn"),)
        target = self.place(kind, shape)
        if target and self.maybe(0.5):
            self._write(kind, shape, target)
        else:
            self._declare(kind, shape, self.of(kind, shape, 1))

    def _rebind(self):
        first = self._some_array()
        alike = [v for v in self.variables if (v.kind, v.shape) == (first.kind, first.shape)]
        second, value = self.pick(alike), self.of(first.kind, first.shape)
        self._say(
            self.chance.choice(
                [
                    f"{first.name} = {value}",
                    f"{first.name} = {value}",
                    f"{first.name} = {second.name}",
                    f"{first.name}, {second.name} = {second.name}, {first.name}",
                    f"{first.name}, {second.name} = {value}, {first.name}",
                ]
            )
        )

    def _carry(self):
        scalars = [each for each in self.variables if not each.shape and each.name != "t"]
        variable = self.pick([each for each in scalars if each.kind in self._kinds] or scalars)
        name, kind, value = variable.name, variable.kind, self.of(variable.kind, (), 1)
        other = self.pick([each for each in scalars if each.kind == kind]).name
        ways = [f"{name} {self.chance.choice(_UPDATES[kind])}= {value}"] * 3
        ways += [f"{name} = {value}", f"{name}, {other} = {value}, {name}"]
        if kind in "fi":
            ways += [f"{name} = max({name}, {value})", f"{name} = min({value}, {name})"]
            ways += [f"if {value} > {name}: {name} = {value}"]
        self._say(self.chance.choice(ways))

    def _append(self):
        if self.for_numba:
            self._element()
            return
        with self._block(f"if {self.of('b', (), 1)}"):
            self._say(
                self.filled(self.one_of(["found.append({f})", "found.append(({i}, {f}))"]), (), 1)
            )

    def _branch(self):
        with self._block(f"if {self.of('b')}"):
            self._statements(2)
        if self.maybe(0.4):
            with self._block("else"):
                self._statements(2)

    def _jump(self):
        if self._in_loop:
            self._say(f"if {self.of('b', (), 1)}: {self.one_of(['break', 'continue', 'continue'])}")
        else:
            self._say(self.filled(self.one_of(["assert {b} or t", "!if {b}: return None"]), (), 1))

    def _time_loop(self):
        with self._block(
            f"for step in range({self.one_of(['t', 't + 2', '3', '5'])})", is_loop=True
        ):
            self._statements(3)

    def _while(self):
        turn = f"turn{next(self._numbers)}"
        self._say(f"{turn} = 0")
        with self._block(f"while {turn} < 3 and {self.of('b', (), 1)}", is_loop=True):
            self._say(f"{turn} += 1")
            self._statements(2)

    def _cursor(self):
        """A loop that appends by hand."""
        out = self._declare("f", ("n",), self.zeros("n", "f")).name
        cursor = self._declare("i", (), "0").name
        with self._block("for j in range(n)", ("j", "n"), is_loop=True):
            with self._block(f"if {self.of('b')}"):
                self._say(f"{out}[{cursor}] = {self.of('f')}")
                self._say(f"{cursor} += 1")
            if self.maybe(0.3):
                self._statement()

    def _scratch(self):
        """An array that each turn fills, or nearly."""
        axis, name = self.chance.choice("3m"), f"work{next(self._numbers)}"
        self._say(f"{name} = {self.zeros(axis, 'f')}")
        scratch = Variable(name, "f", (axis,))
        with self._block("for j in range(n)", ("j", "n"), is_loop=True):
            self.variables.append(scratch)
            with self._block(f"for c in range({self.one_of(['', '', '1, '])}{axis})", ("c", axis)):
                self._say(f"{name}[c] = {self.of('f')}")
            self._say(f"{self.place('f', ())} += {name}.sum()")
        self.variables += [scratch] * self.maybe(0.2)

    def _counted(self):
        axis = self.chance.choice("nm3nm" if self.counters else "nnnnk")
        name = f"i{next(self._numbers)}"
        if self.maybe(0.4):
            kind = self.chance.choice("ffi")
            self._declare(kind, (), "0.0" if kind == "f" else "0")
        if not self.counters and self.maybe(0.6):
            kind, shape = self._kind(), self.chance.choice([(axis,), (axis,), (axis, "m")])
            sizes = ", ".join(map(size_of, shape))
            self._declare(kind, shape, self.zeros(sizes, kind))
        ends = [axis] * 5 + [f"1, {axis}", f"1, {axis} - 1", f"{axis} - 1, -1, -1", f"0, {axis}, 2"]
        ends += [e for i, along in self.counters if along == axis for e in (i, f"{i} + 1, {axis}")]
        header, items = f"for {name} in range({self.one_of(ends)})", []
        row = self.chance.choice([(), ("3",)])
        if self.maybe(0.15) and (rows := self.place("f", (axis, *row))):
            items = [Variable(f"item_{name}", "f", row)]
            header = f"for {name}, {items[0].name} in enumerate({rows})"
        with self._block(header, (name, axis), is_loop=True):
            self.variables += items
            self._statements(3)


def random_body(seed, for_numba=False, statements=6, writer=Writer):
    return ast.unparse(ast.parse(writer(random.Random(seed), for_numba, statements).body()))
