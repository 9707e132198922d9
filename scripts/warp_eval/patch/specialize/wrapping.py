"""Breaks a line that is too long, at its brackets and commas."""

from __future__ import annotations

import re

WIDTH, INDENT = 100, "    "
STRING = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'""")
OPENING = re.compile(r"(?:if|elif|while) (.*):|return (.*)|[^=]*? [-+*/|&]?= (.*)")
"""What may be put in parentheses of its own."""
OPERATORS = (r"(?= (?:for|if|else) )", r"(?= or )", r"(?= and )")
"""Where a line may break, the loosest first."""


def wrapped(line: str, indent: str) -> list[str]:
    """`line` is a simple statement, or the head of a compound one."""
    if len(indent + line) <= WIDTH:
        return [indent + line]
    found = OPENING.fullmatch(_outline(line))
    if found and found.lastindex and " " in found[found.lastindex]:
        start, end = found.span(found.lastindex)
        line = f"{line[:start]}({line[start:end]}){line[end:]}"
    return _at_brackets(line, indent)


def _at_brackets(line: str, indent: str) -> list[str]:
    pairs = list(re.finditer(r"[(\[{](_+)[)\]}]", _outline(line)))
    if len(indent + line) <= WIDTH or not pairs:
        return [indent + line]
    start, end = max(reversed(pairs), key=lambda pair: len(pair[1])).span(1)
    return [indent + line[:start], *_inside(line[start:end], indent + INDENT), indent + line[end:]]


def _inside(text: str, indent: str) -> list[str]:
    outline = _outline(text)
    if len(indent + text) > WIDTH and "," in outline and " for " not in outline:
        members = _split(text.removesuffix(",") + ",", r"(?<=,) ")
        return [line for member in members for line in _at_operators(member, indent)]
    return _at_operators(text, indent)


def _at_operators(text: str, indent: str) -> list[str]:
    for pattern in OPERATORS if len(indent + text) > WIDTH else ():
        if len(parts := _split(text, pattern)) > 1:
            return [line for part in parts for line in _at_operators(part, indent)]
    return _at_brackets(text, indent)


def _split(text: str, pattern: str) -> list[str]:
    cuts = [each.start() for each in re.finditer(pattern, _outline(text))]
    return [text[start:end].strip() for start, end in zip([0, *cuts], [*cuts, len(text)])]


def _outline(text: str) -> str:
    """With underscores for all that is in strings or within brackets."""
    depth, outline = 0, []
    for letter in STRING.sub(lambda string: "_" * len(string[0]), text):
        depth -= letter in ")]}"
        outline.append("_" if depth else letter)
        depth += letter in "([{"
    return "".join(outline)
