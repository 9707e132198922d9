"""Lennard-Jones terms with one thread for each atom, by the nearest image in a rectangular cell."""

import warp as wp

REAL = wp.float64


@wp.kernel(enable_backward=False)
def terms(
    positions: wp.array(dtype=wp.vec3d),
    sides: wp.vec3d,
    sigma: REAL,
    epsilon: REAL,
    rc: REAL,
    shift: REAL,
    energies: wp.array(dtype=REAL),
    forces: wp.array(dtype=wp.vec3d),
    stresses: wp.array(dtype=wp.mat33d),
):
    atom = wp.tid()
    for other in range(positions.shape[0]):
        offset = positions[other] - positions[atom]
        for axis in range(3):
            offset[axis] = offset[axis] - sides[axis] * wp.round(offset[axis] / sides[axis])
        square = wp.dot(offset, offset)
        if other != atom and square <= rc * rc:
            sixth = wp.pow(sigma * sigma / square, REAL(3.0))
            pull = offset * (REAL(-24.0) * epsilon * (sixth + sixth - REAL(1.0)) * sixth / square)
            energies[atom] += REAL(2.0) * epsilon * (sixth * sixth - sixth - shift)
            forces[atom] += pull
            stresses[atom] += wp.outer(pull, offset) * REAL(0.5)


def atom_terms(positions, sides, sigma, epsilon, rc):
    with wp.ScopedDevice("cuda:0"):
        outputs = [wp.zeros(len(positions), dtype=kind) for kind in (REAL, wp.vec3d, wp.mat33d)]
        shift = (sigma / rc) ** 12 - (sigma / rc) ** 6
        inputs = [wp.array(positions, dtype=wp.vec3d), wp.vec3d(*sides), sigma, epsilon, rc, shift]
        wp.launch(terms, dim=len(positions), inputs=inputs, outputs=outputs)
    return [each.numpy() for each in outputs]
