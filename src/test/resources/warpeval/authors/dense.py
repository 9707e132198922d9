import numpy as np


def pair_terms(positions):
    offsets = positions[:, None] - positions[None]
    squares = (offsets**2).sum(axis=2)
    np.fill_diagonal(squares, np.inf)
    sixth = squares**-3
    pulls = 24 * (2 * sixth**2 - sixth) / squares
    return 2 * (sixth**2 - sixth).sum(), np.einsum("ij,ijk->ik", pulls, offsets)
