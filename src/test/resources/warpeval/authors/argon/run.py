import numpy as np
from potential import LennardJones

lattice = 1.1 * np.indices((4, 4, 4)).reshape(3, -1).T
positions = lattice + np.random.default_rng(0).normal(0, 0.02, lattice.shape)
velocities, potential = np.zeros_like(positions), LennardJones()
for _ in range(5):
    potential.calculate(positions)
    velocities += 0.005 * potential.results["forces"]
    positions += 0.005 * velocities
print(potential.results["energy"])
