"""Atomic additions through indexes that repeat, of floats and of integers."""

from typing import Any

import numpy as np

LARGE = 200_000


def run(places: Any, charges: Any, cells: int) -> Any:
    homes = (places * cells).astype(np.int64)
    density = np.zeros(cells)
    np.add.at(density, homes, charges)
    return density, np.bincount(homes, minlength=cells)


def arguments(random: np.random.Generator, n: int) -> dict[str, Any]:
    return {"places": random.random(n), "charges": random.normal(size=n), "cells": 50}
