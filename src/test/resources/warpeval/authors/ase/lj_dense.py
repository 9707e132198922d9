"""Lennard-Jones terms for every pair at once, by the nearest image in a rectangular cell."""

import numpy as np


def atom_terms(positions, sides, sigma, epsilon, rc):
    offsets = positions[None] - positions[:, None]
    offsets -= sides * np.round(offsets / sides)
    squares = (offsets**2).sum(axis=2)
    np.fill_diagonal(squares, np.inf)
    inside = squares <= rc**2
    sixth = inside * (sigma**2 / squares) ** 3
    shift = (sigma / rc) ** 12 - (sigma / rc) ** 6
    pulls = (-24 * epsilon * (2 * sixth**2 - sixth) / squares)[..., None] * offsets
    energies = 2 * epsilon * (sixth**2 - sixth - shift * inside).sum(axis=1)
    return energies, pulls.sum(axis=1), 0.5 * pulls.transpose(0, 2, 1) @ offsets
