"""Sorting for the back ends that run on the host."""

from typing import Any

import numpy as np


def order_rows(order: Any, values: Any, stable: bool = True) -> None:
    order[...] = np.argsort(values, kind="stable" if stable else None)


def sort_rows(values: Any) -> None:
    values.sort()
