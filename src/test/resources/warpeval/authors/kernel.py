import numpy as np
import warp as wp

DEVICE = "cuda:0"


@wp.kernel(enable_backward=False)
def pairs(
    positions: wp.array(dtype=wp.vec3d),
    energies: wp.array(dtype=wp.float64),
    forces: wp.array(dtype=wp.vec3d),
):
    atom = wp.tid()
    for other in range(positions.shape[0]):
        if other != atom:
            offset = positions[atom] - positions[other]
            square = wp.dot(offset, offset)
            sixth = wp.float64(1.0) / (square * square * square)
            energies[atom] += wp.float64(2.0) * (sixth * sixth - sixth)
            forces[atom] += offset * (
                wp.float64(24.0) * (sixth + sixth - wp.float64(1.0)) * sixth / square
            )


def pair_terms(positions):
    count = len(positions)
    on_device = wp.array(np.ascontiguousarray(positions), dtype=wp.vec3d, device=DEVICE)
    energies = wp.zeros(count, dtype=wp.float64, device=DEVICE)
    forces = wp.zeros(count, dtype=wp.vec3d, device=DEVICE)
    wp.launch(pairs, dim=count, inputs=[on_device, energies, forces], device=DEVICE)
    return energies.numpy().sum(), forces.numpy()
