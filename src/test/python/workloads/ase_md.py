"""Molecular dynamics of a copper crystal at constant energy."""

import numpy as np
from ase import units
from ase.build import bulk
from ase.calculators.emt import EMT
from ase.md.velocitydistribution import MaxwellBoltzmannDistribution
from ase.md.verlet import VelocityVerlet

atoms = bulk("Cu", cubic=True).repeat(4)
atoms.calc = EMT()
MaxwellBoltzmannDistribution(atoms, temperature_K=600, rng=np.random.default_rng(0))

dynamics = VelocityVerlet(atoms, timestep=5 * units.fs)
dynamics.attach(lambda: print(f"{atoms.get_total_energy():.4f} eV"), interval=10)
dynamics.run(40)
