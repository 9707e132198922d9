"""Reads text as tables of numbers. Lines that differ only in their numbers make one table."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from warp_eval.values.columns import Array

_NUMBER = re.compile(
    r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|(?<![a-z])(?:nan|inf(?:inity)?)(?![a-z]))",
    re.ASCII | re.IGNORECASE,
)
_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_BLANK = re.compile(r"\s+")
NUMBER_MARK = "\0"


class Table(NamedTuple):
    lines: list[str]
    values: Array
    """A row for each line."""
    units: Array
    """What the last digit of each stands for, or 0 for one that is written as a whole number."""


def tables_in(text: str) -> dict[str, Table]:
    """By their words, with a mark for each number. Spacing follows the numbers, so none counts."""
    grouped: dict[str, list[str]] = {}
    for line in _records(_COLOUR.sub("", text).replace(NUMBER_MARK, "")):
        if words := _BLANK.sub("", _NUMBER.sub(NUMBER_MARK, line)):
            grouped.setdefault(words, []).append(line)
    return {words: _table(lines) for words, lines in grouped.items()}


def _records(text: str) -> Iterator[str]:
    """A printed array is one, however it is wrapped. A line that is drawn over shows progress."""
    parts: list[str] = []
    depth = 0
    for line in text.replace("\r\n", "\n").split("\n"):
        if parts and not (depth > 0 and line[:1] in ("", " ")):
            yield " ".join(parts)
            parts, depth = [], 0
        if "\r" not in line:
            parts.append(line)
            depth += line.count("[") - line.count("]")
    yield " ".join(parts)


def _table(lines: list[str]) -> Table:
    written = [_NUMBER.findall(line) for line in lines]
    values = np.array([[float(each) for each in row] for row in written])
    return Table(lines, values, np.array([[_unit(each) for each in row] for row in written]))


def _unit(number: str) -> float:
    if number.lstrip("+-").isdigit():
        return 0.0
    digits, _, exponent = number.lower().partition("e")
    return float(f"1e{int(exponent or 0) - len(digits.partition('.')[2])}")
