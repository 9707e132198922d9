"""A soft-sphere fluid with a neighbour list, stepped in compiled blocks.

It needs jax-md 0.2.8, with jax 0.5.3, flax 0.10.6 and dm-haiku 0.0.14.
"""

import jax

jax.random.KeyArray = jax.Array  # JAX MD 0.2.8 still names it, and JAX has dropped it.

from jax_md import energy, simulate, space  # noqa: E402

COUNT, SIDE = 2000, 13.0
displacement, shift = space.periodic(SIDE)
neighbour_fn, energy_fn = energy.soft_sphere_neighbor_list(displacement, SIDE)
init_fn, step_fn = simulate.nve(energy_fn, shift, dt=1e-3)


@jax.jit
def block(state, neighbours):
    def step(_, carry):
        state, neighbours = carry
        neighbours = neighbours.update(state.position)
        return step_fn(state, neighbor=neighbours), neighbours

    return jax.lax.fori_loop(0, 20, step, (state, neighbours))


key = jax.random.PRNGKey(0)
positions = jax.random.uniform(key, (COUNT, 3), maxval=SIDE)
neighbours = neighbour_fn.allocate(positions)
state = init_fn(key, positions, kT=1e-2, neighbor=neighbours)
for _ in range(10):
    state, neighbours = block(state, neighbours)
    if neighbours.did_buffer_overflow:
        neighbours = neighbour_fn.allocate(state.position)
print(f"energy {energy_fn(state.position, neighbor=neighbours):.3f}")
