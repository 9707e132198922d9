"""Lists of Python integers, with remainders of negative numbers."""

from typing import Any

import numpy as np

LARGE = 150


def run(cells: Any) -> Any:
    rows, columns = len(cells), len(cells[0])
    after = [[0] * columns for _ in range(rows)]
    for y in range(rows):
        for x in range(columns):
            around = -cells[y][x]
            for down in range(-1, 2):
                for across in range(-1, 2):
                    around += cells[(y + down) % rows][(x + across) % columns]
            after[y][x] = 1 if around == 3 or around + cells[y][x] == 3 else 0
    return after


def arguments(random: np.random.Generator, n: int) -> dict[str, Any]:
    return {"cells": random.integers(2, size=(n, n + 2)).tolist()}
