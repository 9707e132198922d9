"""A box of unit-mass spheres under gravity."""

from dataclasses import dataclass

import numpy as np

from particles.contacts import Vectors, contact_forces, touching_pairs

GRAVITY = np.array([0.0, 0.0, -9.81])
DIAMETER = 0.02
STIFFNESS = 2e4
DRAG = 8.0
TIME_STEP = 1e-3


@dataclass
class Box:
    width: float
    positions: Vectors
    velocities: Vectors

    @classmethod
    def poured(cls, count: int, seed: int) -> "Box":
        """A loose column of spheres, released at rest."""
        width = 1.1 * DIAMETER * count ** (1 / 3)
        positions = np.random.default_rng(seed).uniform(0, [width, width, 1.5 * width], (count, 3))
        return cls(width, positions, np.zeros_like(positions))

    def step(self) -> None:
        pairs = touching_pairs(self.positions, DIAMETER)
        forces = contact_forces(self.positions, pairs, DIAMETER, STIFFNESS)
        inside = np.clip(self.positions, 0, [self.width, self.width, np.inf])
        forces += STIFFNESS * (inside - self.positions) + GRAVITY - DRAG * self.velocities
        self.velocities += TIME_STEP * forces
        self.positions += TIME_STEP * self.velocities

    def kinetic_energy(self) -> float:
        return float((self.velocities**2).sum() / 2)
