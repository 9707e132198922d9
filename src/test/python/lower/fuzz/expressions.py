"""Random expressions of a given kind and shape.

An axis is `n`, `m`, `k`, `3`, one of those less a little (`n - 1`), or what a mask leaves of `n`
(`[keep]`). In a template `{f}` stands for an expression of that kind and the same shape, `{~f}` for
one that broadcasts to it, `{.f}` for a scalar and `{@f}` for an array with one more axis, `{axis}`.
A template that starts with `!` is beyond Numba.
"""

import re
from dataclasses import dataclass

DTYPES = {"f": "np.float64", "h": "np.float32", "i": "np.int64", "j": "q.dtype", "b": "np.bool_"}
DTYPES["c"] = "np.complex128"
_AXES = ["n", "n", "n", "n", "m", "m", "k", "3", "n - 1", "n - 2"]
LITERALS = {
    "f": ["0.5", "2.0", "-1.25", "0.0", "1.0", "0.25"],
    "h": ["np.float32(0.5)", "np.float32(-2)"],
    "i": ["0", "1", "2", "3", "-1", "n"],
    "j": ["q[0]"],
    "b": ["True", "False"],
    "c": ["1j", "(0.5 - 1j)"],
}


def table(**by_kind):
    return {kind: re.split(r"\s*;\s+", text.strip()) for kind, text in by_kind.items()}


ANY_SHAPE = table(
    f="""{f} + {~f}; {~f} + {f}; {f} - {~f}; {~f} - {f}; {f} * {~f}; 0.5 * {f}; {f} / 4; -{f};
    {f} + {~i}; {f} * {~b}; {i} * 0.5; {i} / 2; {f} / {~f}; {f} ** 2; {f} ** 3; abs({f});
    {f} % 1.5; {f} // 0.75; np.sqrt(np.abs({f})); np.floor({f}); np.minimum({f}, {~f});
    np.maximum({~f}, {f}); np.sign({f}); np.tanh({f}); {c}.real; {c}.imag; np.abs({c});
    {j} / 4; np.fmax({f}, {~f}); np.rint({f}); np.exp(-abs({f})); {h} * np.float64(2)""",
    h="""{h} + {~h}; {h} * {~h}; !{h} * 0.5; !{h} - 1; np.abs({h}); np.maximum({h}, {~h}); -{h};
    !{h} * {~b}; !{h} / 2""",
    i="""{i} + {~i}; {i} - {~i}; {i} * {~i}; 2 * {i}; {i} // 2; {i} % 3; {i} // -2; {i} % {~i};
    {i} // {~i}; -{i}; abs({i}); {i} & 5; {i} ^ {~i}; {i} >> 1; {i} << 2; {i} ** 2; {i} + {~b};
    np.minimum({i}, {~i}); {b} * 1; ~{i}""",
    j="!{j} + {~j}; !{j} * {~j}; !{j} // 2; !{j} % 3; !{j} * 50; !{j} - 1; !-{j}; np.abs({j})",
    b="""{f} > {~f}; {f} <= {~f}; {f} > 0; {f} < 0.5; {i} == {~i}; {i} < {~i}; {i} % 2 == 0;
    {h} >= 0.25; {j} > {~i}; {f} != {~i}; {b} & {~b}; {b} | {~b}; {b} ^ {~b}; np.isnan({f});
    np.logical_not({b}); np.isfinite({f})""",
    c="{c} + {~c}; {c} * {~c}; {c} - {~f}; {f} + 1j * {~f}; np.conj({c}); {c} ** 2; {c} / 2",
)
SCALAR = table(
    f="""min({f}, {f}); max({f}, {f}); {f} if {b} else {f}; float({i}); math.sqrt(abs({f}));
    {@f}.sum(); {@f}.max(); np.min({@f}); {@f}.mean(); np.sum({@@f}); np.max({@@f}); float({f});
    ramp({f}, {f}); first_above({@f}, {f}); !sum({@f}); math.fabs({f})""",
    h="{@h}.sum(); {@h}.max(); np.float32({f})",
    i="""min({i}, {i}); max({i}, {i}); {i} if {b} else {i}; int({f}); len({@f}); {@i}.sum();
    {@b}.sum(); {@f}.argmax(); np.argmin({@i}); np.count_nonzero({@@b}); int({j}); {@@f}.argmin();
    math.floor({f}); int({b})""",
    j="{@j}.max()",
    b="{b} and {b}; {b} or {b}; not {b}; {@b}.any(); np.all({@b}); {f} < {f} <= {f}",
    c="{@c}.sum(); complex({f}, {f})",
)
ARRAY = table(
    f="""np.where({b}, {~f}, {~f}); np.clip({f}, -1.0, 1.5); {i}.astype(np.float64); {f} + {~h};
    {@f}.sum(axis={axis}); !np.max({@f}, axis={axis}); !{@f}.mean({axis}); blend({f}, {f});
    !np.linalg.norm({@f}, axis={axis}); !np.nansum({@f}, {axis});
    !np.nan_to_num({f}).clip(-9, 9)""",
    h="{f}.astype(np.float32); np.where({b}, {h}, {h}); {@h}.sum(axis={axis})",
    i="""np.where({b}, {~i}, {~i}); {f}.astype(np.int64); {@i}.sum(axis={axis}); {i} + {~j};
    !{@b}.sum({axis}); !np.argmax({@f}, axis={axis}); !{@i}.min(axis={axis})""",
    j="{i}.astype(q.dtype)",
    b="~{b}; !{@b}.any(axis={axis}); !np.all({@b}, {axis}); !{f}.astype(bool)",
    c="np.where({b}, {c}, {~f}); {@c}.sum(axis={axis})",
)


@dataclass(frozen=True)
class Variable:
    name: str
    kind: str
    shape: tuple


def size_of(axis):
    return f"{axis[1:-1]}.sum()" if axis.startswith("[") else axis


class Expressions:
    """`counters` are the variables of the loops around, each with the axis that it runs along."""

    library, dtypes, literals = "np", DTYPES, LITERALS
    any_shape, of_scalars, of_arrays = ANY_SHAPE, SCALAR, ARRAY

    def __init__(self, chance, variables, for_numba):
        self.chance, self.variables, self.for_numba = chance, variables, for_numba
        self.counters = []
        # A program that keeps to a few axes has more statements that meet in one array.
        self.axes = chance.choice([["n"], ["n", "n", "n - 1", "n - 2"], ["n", "3"], _AXES, _AXES])
        self.depth = chance.choice([0, 1, 1, 2])

    def one_of(self, templates):
        usable = [each for each in templates if not (self.for_numba and each.startswith("!"))]
        return self.chance.choice(usable).lstrip("!")

    def maybe(self, share):
        return self.chance.random() < share

    def pick(self, variables):
        """The program's own variables, which come last, are preferred."""
        return variables[-1] if self.maybe(0.35) else self.chance.choice(variables)

    def of(self, kind, shape=(), depth=2):
        depth = min(depth, self.depth + self.maybe(0.4))
        if depth <= 0 or self.maybe(0.2):
            return self.leaf(kind, shape)
        if shape and self.maybe(0.2):
            return self._moved(kind, shape, depth - 1)
        special = (self.of_arrays if shape else self.of_scalars)[kind]
        template = self.one_of(special if self.maybe(0.3) else self.any_shape[kind])
        if "@" in template and (len(shape) > 2 or (self.counters and self.maybe(0.6))):
            return self.of(kind, shape, depth)
        return f"({self.filled(template, shape, depth - 1)})"

    def filled(self, template, shape, depth):
        place = self.chance.randint(0, len(shape))

        def operand(match):
            marks, kind = match.groups()
            own = {"": shape, ".": ()}.get(marks)
            if marks == "~":
                return self.broadcast(kind, shape, depth)
            if own is None:
                added = [self.axis(plain=bool(shape) or marks == "@@") for _ in marks]
                own = (*shape[:place], *added, *shape[place:])
            return self.of(kind, own, depth)

        return re.sub(r"\{([~.@]*)(\w)\}", operand, template.replace("{axis}", str(place)))

    def broadcast(self, kind, shape, depth):
        if not shape or self.maybe(0.5):
            return self.of(kind, shape, depth)
        if len(shape) == 1 or self.maybe(0.3):
            return self.of(kind, (), depth)
        if self.maybe(0.5):
            return self.of(kind, shape[1:], depth)
        return f"{self.of(kind, shape[:-1], depth)}[..., None]"

    def axis(self, plain=False):
        masks = [f"[{v.name}]" for v in self.variables if (v.kind, v.shape) == ("b", ("n",))]
        if not plain and not self.counters and self.maybe(0.15):
            return self.pick(masks)
        return self.chance.choice(self.axes)

    def shape(self):
        if self.maybe(0.6 if "m" in self.axes else 0.9):
            return (self.axis(),)
        usual = [("n", "m"), ("n", "m"), ("n", "3"), ("n", "n"), ("n - 2", "m - 2")]
        return self.chance.choice([*usual, (self.axis(), self.axis(plain=True))])

    def index(self, axis):
        """A scalar index, which is nearly always in range."""
        own = [name for name, along in self.counters if along == axis]
        if own and self.maybe(0.9):
            i = self.chance.choice(own)
            others = [f"{i} - 1", f"({i} + 1) % {axis}", f"{axis} - 1 - {i}", f"{i} // 2", f"-{i}"]
            others += [f"each[{i}]"] * 2 * (axis == "n")
            return i if self.maybe(0.7) else self.chance.choice(others)
        through = [name for name, along in self.counters if along == "k"]
        if through and axis == "n":
            return f"some[{through[-1]}]"
        return self.chance.choice(["0", "1", "-1", "2", "t - 1", f"p[0] % ({size_of(axis)})"])

    def _part(self, own, wanted):
        """A subscript that makes the one axis of the other."""
        if own == wanted:
            return self.chance.choice([":"] * 6 + ["::-1"] + ["each"] * (own == "n"))
        if wanted in (f"{own} - 1", f"{own} - 2"):
            return self.chance.choice(
                ["1:", ":-1", ":0:-1"] if wanted[-1] == "1" else ["1:-1", "2:", ":-2", "1:-1"]
            )
        if own == "n" and (wanted == "k" or wanted.startswith("[")):
            return "some" if wanted == "k" else wanted[1:-1]
        return self.chance.choice([":3", "-3:", "0:5:2"]) if wanted == "3" and own in "nm" else None

    def view(self, variable, shape):
        """The variable, subscripted so that it has the shape. None if it cannot be."""
        text, own = variable.name, variable.shape
        if len(own) < len(shape):
            return None
        if len(own) == 2 and self.maybe(0.15):
            text, own = f"{text}.T", own[::-1]
        wanted = dict(zip(sorted(self.chance.sample(range(len(own)), len(shape))), shape))
        parts = [
            self._part(axis, wanted[k]) if k in wanted else self.index(axis)
            for k, axis in enumerate(own)
        ]
        if None in parts or sum(":" not in parts[k] for k in wanted) > 1:
            return None
        return text if set(parts) <= {":"} else f"{text}[{', '.join(parts)}]"

    def place(self, kind, shape, scalars=False):
        """Some variable of the kind, seen in the shape."""
        fitting = [v for v in self.variables if v.kind == kind and (v.shape or scalars)]
        tries = (self.view(self.pick(fitting), shape) for _ in range(6))
        return next(filter(None, tries), None)

    def leaf(self, kind, shape):
        if not shape and kind == "i" and self.counters and self.maybe(0.3):
            return self.chance.choice(self.counters)[0]
        if not shape and self.maybe(0.15):
            return f"({self.chance.choice(self.literals[kind])})"
        if found := self.place(kind, shape, scalars=True):
            return found
        if len(shape) > 1:
            outer = f"{self.leaf(kind, shape[:-1])}[..., None]"
            return f"({outer} {'^' if kind == 'b' else '-'} {self.leaf(kind, shape[-1:])})"
        if not shape:
            return f"({self.literals[kind][0]})"
        other = self.place("f", shape) or f"{self.library}.arange({size_of(shape[0])})"
        return f"({other} > 0)" if kind == "b" else self.cast(f"({other} * 2).clip(0, 9)", kind)

    def cast(self, text, kind):
        return f"{text}.astype({self.dtypes[kind]})"

    def _moved(self, kind, shape, depth):
        def inner(own=shape):
            return self.of(kind, own, depth)

        sizes, first = f"({', '.join(map(size_of, shape))},)", shape[0]
        axis, shift = self.chance.randrange(len(shape)), self.chance.choice(["1", "-2", "t", "11"])
        shorter = (f"{first} - 1", *shape[1:]) if first in "nm" else None
        ways = [
            lambda: f"{inner()}.copy()",
            lambda: f"np.roll({inner()}, {shift}{'' if self.for_numba else f', {axis}'})",
            lambda: f"np.full({sizes}, {inner(())}, {DTYPES[kind]})",
            lambda: f"np.zeros_like({inner()})",
            lambda: f"{inner(shape[::-1])}.T",
            lambda: f"{inner()}.ravel().reshape({sizes})",
            lambda: self.view(Variable(inner(own := ("n", *shape[1:])), kind, own), shape),
            lambda: shorter and f"np.concatenate(({inner(shorter)}, {inner()}[:1]))",
            lambda: (
                shorter and not self.for_numba and f"np.pad({inner()}, 1, 'edge')[{_inside(shape)}]"
            ),
            lambda: (
                kind in "fic"
                and len(shape) == 1
                and not self.for_numba
                and f"({inner((first, 'm'))} @ {inner(('m',))})"
            ),
        ]
        return self.chance.choice(ways)() or inner()


def _inside(shape):
    return ", ".join(["2:"] + [":-2"] * (len(shape) - 1))
