"""Aligns scans of a part with its CAD model. The scans are drawn at random, with no seed."""

import numpy as np
import trimesh

model = trimesh.creation.torus(1.0, 0.3, major_sections=48, minor_sections=24)
model.apply_scale([1.0, 0.7, 1.3])
misplaced = trimesh.transformations.euler_matrix(0.1, -0.05, 0.15)
misplaced[:3, 3] = [0.05, -0.03, 0.02]

scan = trimesh.transform_points(model.sample(1500), misplaced)
matrix, aligned, cost = trimesh.registration.icp(scan, model, threshold=1e-6, max_iterations=30)
print(f"cost {cost:.2e}, off by {np.abs(matrix @ misplaced - np.eye(4)).max():.3f}")
