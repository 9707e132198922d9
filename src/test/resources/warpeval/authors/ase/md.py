import numpy as np
from ase import units
from ase.build import bulk
from ase.calculators.lj import LennardJones
from ase.md.verlet import VelocityVerlet

atoms = bulk("Ar", cubic=True).repeat(3)
atoms.set_velocities(np.random.default_rng(0).normal(0, 0.01, (len(atoms), 3)))
atoms.calc = LennardJones(sigma=3.4, epsilon=0.0104, rc=7.5)
start = atoms.get_total_energy()
VelocityVerlet(atoms, 5 * units.fs).run(6)
assert abs(atoms.get_total_energy() - start) < 1e-2
