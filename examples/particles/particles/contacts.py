"""Which spheres touch, and how hard they push on each other."""

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float64]
Pairs = NDArray[np.intp]


def touching_pairs(positions: Vectors, diameter: float) -> Pairs:
    """Each pair (i, j) with i < j whose spheres overlap."""
    offsets = positions[:, None, :] - positions[None, :, :]
    distances = np.sqrt((offsets**2).sum(axis=-1))
    return np.argwhere(np.triu(distances < diameter, k=1))


def contact_forces(positions: Vectors, pairs: Pairs, diameter: float, stiffness: float) -> Vectors:
    """A linear spring along the line between the centres of each touching pair."""
    first, second = pairs.T
    offsets = positions[first] - positions[second]
    lengths = np.linalg.norm(offsets, axis=1, keepdims=True)
    pushes = stiffness * (diameter - lengths) * offsets / lengths
    forces = np.zeros_like(positions)
    np.add.at(forces, first, pushes)
    np.add.at(forces, second, -pushes)
    return forces
