"""Seeded programs in the manner of a route: options, records, declines, effects and closures."""

import random

HEAD = """\
from dataclasses import dataclass
from typing import Any, Optional

LOW, HIGH = range(2)
LEVELS = {"low": LOW, "high": HIGH}
LOG = []


@dataclass
class Record:
    first: Any
    second: Any


def is_odd(value):
    return value % 2 == 1


def noted(value):
    LOG.append(value)
    return value
"""
NAMES = ["a", "b", "first", "second"]


def program(seed):
    """`serve(a, b)` calls the last of a few functions, each of which may call those before it."""
    writer = _Writer(random.Random(seed))
    functions = [writer.function(at) for at in range(writer.draw.randint(1, 4))]
    writer.names, writer.has_options = ["a", "b"], False
    serve = f"def serve(a, b):\n    return {writer.call(len(functions) - 1)}\n"
    return "\n\n".join([HEAD, *functions, serve])


class _Writer:
    def __init__(self, draw):
        self.draw, self.declining, self.made = draw, set(), 0

    def function(self, at):
        self.names, self.has_options, self.made = ["a", "b"], True, at
        if self.draw.random() < 0.4:
            self.declining.add(at)
        lines = self.block(self.draw.choice([0, 1, 3, 6]), depth=2)
        body = _indented([*lines, f"return {self.number(2)}"])
        return "\n".join([f"def f{at}(a, b=2, extra=None, **options):", *body, ""])

    def call(self, at):
        pick = self.draw.choice
        arguments = [self.number(1), *[self.number(0)] * pick([0, 1])]
        arguments += [f"extra={pick(['None', self.number(0)])}"] * pick([0, 1])
        given = f'level="{pick(["low", "high"])}", flag={pick(["True", "False", "a > 1"])}'
        arguments.append("**options" if self.has_options and pick([0, 1, 1]) else given)
        return f"f{at}({', '.join(arguments)})"

    def number(self, depth):
        pick = self.draw.choice
        if not depth:
            return pick([*self.names, *self.names, "0", "1", "3", "-2", "HIGH"])
        one, other = self.number(depth - 1), self.number(pick(range(depth)))
        sure = [at for at in range(self.made * self.has_options) if at not in self.declining]
        forms = [
            f"({one} {pick('+-*')} {other})",
            f"({one} if {self.test(depth - 1)} else {other})",
            f"({one} {pick(['or', 'and'])} {other})",
            f"noted({one})",
            f"({one}, {other})[{pick('01')}]",
            f"sum({other} + b for b in (1, {one}))",
            "len(LOG)",
            one,
        ]
        if self.has_options:
            forms += ['LEVELS[options["level"]]', f"({one} if extra is None else extra)"]
        return self.call(pick(sure)) if sure and depth > 1 and pick([0, 1]) else pick(forms)

    def test(self, depth):
        pick = self.draw.choice
        if depth:
            return f"({self.test(depth - 1)} {pick(['or', 'and', 'and not'])} {self.test(0)})"
        forms = [f"{self.number(0)} {pick(['<', '==', '>='])} {self.number(0)}"]
        forms += [f"is_odd({self.number(0)})", f"noted({self.number(0)})"]
        settled = ['options["flag"]', 'options.get("level") == "low"', "extra is not None"]
        return pick(forms + settled * 2 * self.has_options)

    def block(self, count, depth):
        return [line for _ in range(count) for line in self.statement(depth)]

    def nested(self, depth):
        names = list(self.names)
        lines = _indented(self.block(self.draw.randint(1, 2), depth - 1))
        self.names = names
        return lines

    def statement(self, depth):
        pick = self.draw.choice
        kind = pick(
            ["set"] * 3
            + ["swap", "add", "record", "later", "ask", "leave"]
            + ["if", "if", "for"] * depth
        )
        target, old, value = pick(NAMES), pick(self.names), self.number(pick(range(3)))
        if kind == "if":
            lines = [f"if {self.test(pick([0, 1]))}:", *self.nested(depth)]
            return lines + ["else:", *self.nested(depth)] * pick([0, 1])
        if kind == "for":
            head = f"for {old} in {pick(['()', '(3,)', 'range(1)', '(a, 1)'])}:"
            leave = [f"    if {self.test(0)}:", f"        {pick(['break', 'continue'])}"]
            return [head, *self.nested(depth), *leave * pick([0, 1]), *self.nested(depth)]
        if kind == "leave":
            return [
                f"if {self.test(0)}:",
                f"    return {None if self.made in self.declining else value}",
            ]
        lines = {
            "swap": [f"{old}, {target} = {self.number(0)}, {old}"],
            "add": [f"{old} += {value}", f"{target} = {old}"],
            "record": [
                f"record = Record({self.number(0)}, {self.number(1)})",
                f"{old} = {value}",
                f"{target} = record.{pick(NAMES[2:])}",
            ],
            "later": [f"later = lambda: {old} + a", f"{old} = {value}", f"{target} = later()"],
        }.get(kind, [f"{target} = {value}"])
        if kind == "ask" and self.made:
            declined = None if self.made in self.declining else 7
            lines = [f"{target} = {self.call(pick(range(self.made)))}"]
            lines += [f"if {target} is None:", f"    return {declined}"]
        self.names = [*self.names, target]
        return lines


def _indented(lines):
    return [f"    {line}" for line in lines]
