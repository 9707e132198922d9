"""Broadcasting: an array of all pairs that is only summed."""

from typing import Any

import numpy as np

LARGE = 700


def run(positions: Any, masses: Any) -> Any:
    gaps = positions[None] - positions[:, None]
    weights = masses * ((gaps**2).sum(axis=-1) + 0.01) ** -1.5
    return (gaps * weights[..., None]).sum(axis=1)


def arguments(random: np.random.Generator, n: int) -> dict[str, Any]:
    return {"positions": random.normal(size=(n, 3)), "masses": random.random(n)}
