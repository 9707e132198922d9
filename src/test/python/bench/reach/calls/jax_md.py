import io

import jax.numpy as jnp
from jax_md import energy, space

from reach.calls.common import given, seam, side

# Each of these only makes the function that does the work, so its own call is short at any size.

SILICON = "Si Si Si 3 1 1.3258 4.8381 2.0417 0 22.956\n0.33675 1.3258 95.373 3 0.2 3.2394 3264.7"


def periodic(scale):
    width = float(side(20, scale, 3))
    return space.periodic(width)[0], width


def metric(scale):
    return space.metric(periodic(scale)[0])


@seam("jax_md/partition.py::neighbor_list")
def neighbor_list(scale, rng):
    return given(*periodic(scale), 2.5, 0.3)


@seam("jax_md/partition.py::cell_list")
def cell_list(scale, rng):
    return given(periodic(scale)[1], 2.5)


@seam("jax_md/smap.py::pair")
def pair(scale, rng):
    return given(energy.soft_sphere, metric(scale), sigma=1.0)


@seam("jax_md/smap.py::pair_neighbor_list")
def pair_neighbor_list(scale, rng):
    return given(energy.lennard_jones, metric(scale), sigma=1.0)


@seam("jax_md/smap.py::triplet")
def triplet(scale, rng):
    return given(lambda first, second: jnp.sum(first * second, axis=-1), periodic(scale)[0])


@seam("jax_md/quantity.py::pair_correlation")
def pair_correlation(scale, rng):
    return given(periodic(scale)[0], jnp.linspace(0.1, 5, 50 * scale), 0.1)


@seam("jax_md/energy.py::stillinger_weber_neighbor_list")
def stillinger_weber(scale, rng):
    return given(*periodic(scale))


@seam("jax_md/energy.py::tersoff_neighbor_list")
def tersoff(scale, rng):
    return given(*periodic(scale), energy.load_lammps_tersoff_parameters(io.StringIO(SILICON)))
