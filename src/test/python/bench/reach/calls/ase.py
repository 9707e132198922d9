import numpy as np
from ase import Atoms, build, units
from ase.calculators import eam, emt, lj, tersoff, tip3p
from ase.constraints import FixBondLengths
from ase.dft import dos
from ase.md.verlet import VelocityVerlet
from ase.mep import NEB
from ase.neighborlist import PrimitiveNeighborList
from ase.optimize import FIRE
from ase.utils.xrdebye import XrDebye
from scipy.interpolate import InterpolatedUnivariateSpline as Spline

from reach.calls.common import given, passed_to, seam

SILICON = (
    3,
    1,
    0,
    100390,
    16.217,
    -0.59825,
    0.78734,
    1.1e-6,
    1.7322,
    471.18,
    2.85,
    0.15,
    2.4799,
    1830.8,
)


def crystal(rng, cells, scale, element="Cu", calculator=None):
    atoms = build.bulk(element, cubic=True).repeat((cells * scale, cells, cells))
    atoms.rattle(0.05, rng=rng)
    atoms.calc = calculator
    return atoms


def water(rng, cells, scale):
    angle = np.radians(tip3p.angleHOH)
    shape = tip3p.rOH * np.array([[0, 0, 0], [1, 0, 0], [np.cos(angle), np.sin(angle), 0]])
    atoms = Atoms("OH2", shape, cell=[3.1] * 3, pbc=True).repeat((cells * scale, cells, cells))
    atoms.positions += rng.normal(0, 0.1, (len(atoms) // 3, 3)).repeat(3, axis=0)
    return atoms


@seam("ase/neighborlist.py::primitive_neighbor_list")
def neighbor_list(scale, rng):
    atoms = crystal(rng, 4, scale)
    return given("ijd", atoms.pbc, atoms.get_cell(complete=True), atoms.positions, 4.0)


@seam("ase/neighborlist.py::PrimitiveNeighborList.build")
def build_list(scale, rng):
    atoms = crystal(rng, 3, scale)
    return given(
        PrimitiveNeighborList(np.full(len(atoms), 1.5)), atoms.pbc, atoms.cell, atoms.positions
    )


@seam("ase/geometry/geometry.py::get_duplicate_atoms")
def duplicate_atoms(scale, rng):
    atoms = crystal(rng, 3, scale)
    return given(atoms + atoms[::20])


@seam("ase/geometry/rdf.py::_get_rdf_per_frame")
def rdf(scale, rng):
    return given(crystal(rng, 3, scale), np.linspace(0, 5, 101))


@seam("ase/geometry/geometry.py::general_find_mic")
def find_mic(scale, rng):
    cell = build.bulk("Cu").repeat(5).cell
    return given(rng.uniform(-1, 1, (10_000 * scale, 3)) @ cell.array, cell, np.ones(3, bool))


@seam("ase/calculators/lj.py::LennardJones.calculate")
def lennard_jones(scale, rng):
    return given(
        lj.LennardJones(sigma=3.4, epsilon=0.0104),
        crystal(rng, 3, scale, "Ar"),
        ["energy", "forces"],
    )


@seam("ase/calculators/emt.py::EMT.calculate")
def effective_medium(scale, rng):
    return given(emt.EMT(), crystal(rng, 3, scale), ["energy", "forces"])


@seam("ase/calculators/eam.py::EAM.calculate_forces")
def embedded_atoms(scale, rng):
    r, density = np.linspace(0.5, 5, 50), np.linspace(0.01, 40, 50)
    curves = {
        "embedded_energy": Spline(density, -np.sqrt(density)),
        "electron_density": Spline(r, np.exp(-4.6 * (r / 2.55 - 1))),
        "phi": Spline(r, 0.17 * np.exp(-11 * (r / 2.55 - 1))),
    }
    tables = {name: np.array([curve]) for name, curve in curves.items()}
    tables |= {f"d_{name}": np.array([curve.derivative()]) for name, curve in curves.items()}
    tables |= {name: tables[name][None] for name in ("phi", "d_phi")}
    calculator = eam.EAM(elements=["Cu"], cutoff=5.0, form="alloy", **tables)
    atoms = crystal(rng, 3, scale, calculator=calculator)
    atoms.get_potential_energy()
    return given(calculator, atoms)


@seam("ase/calculators/tersoff.py::Tersoff._calc_atom_contribution")
def tersoff_atom(scale, rng):
    calculator = tersoff.Tersoff({("Si", "Si", "Si"): tersoff.TersoffParameters(*SILICON)})
    atoms = crystal(rng, 2, scale, "Si", calculator)
    return given(calculator, *passed_to(calculator, "_calc_atom_contribution", atoms.get_forces)[0])


@seam("ase/calculators/tip3p.py::TIP3P.calculate")
def rigid_water(scale, rng):
    return given(tip3p.TIP3P(), water(rng, 4, scale), ["energy", "forces"])


@seam("ase/utils/xrdebye.py::XrDebye.get")
def debye(scale, rng):
    return given(XrDebye(crystal(rng, 4, scale, "Ag"), wavelength=0.5), 0.4)


@seam("ase/dft/dos.py::lti_dos")
def tetrahedra(scale, rng):
    bands = rng.normal(np.arange(5), 0.3, (5 * scale, 5, 5, 5))
    energies = np.linspace(-1, 6, 200)
    return passed_to(
        dos,
        "lti_dos",
        lambda: dos.linear_tetrahedron_integration(build.bulk("Cu").cell, bands, energies),
    )


@seam("ase/mep/neb.py::BaseNEB.get_forces")
def elastic_band(scale, rng):
    return given(
        NEB(
            [crystal(rng, 2, scale, calculator=emt.EMT()) for _ in range(5)],
            method="improvedtangent",
        )
    )


@seam("ase/optimize/optimize.py::Dynamics.irun")
def relaxation(scale, rng):
    optimizer = FIRE(crystal(rng, 2, scale, calculator=emt.EMT()), logfile=None)
    optimizer.fmax = 0.05
    return given(optimizer, 5)


@seam("ase/md/md.py::MolecularDynamics.irun")
def dynamics(scale, rng):
    return given(VelocityVerlet(crystal(rng, 2, scale, calculator=emt.EMT()), 5 * units.fs), 5)


@seam("ase/constraints/fix_bond_lengths.py::FixBondLengths.adjust_positions")
def bond_lengths(scale, rng):
    atoms = water(rng, 1, 2 * scale)
    pairs = [
        (first + n, first + (n + 1) % 3) for first in range(0, len(atoms), 3) for n in range(3)
    ]
    return given(
        FixBondLengths(pairs), atoms, atoms.positions + rng.normal(0, 0.01, (len(atoms), 3))
    )
