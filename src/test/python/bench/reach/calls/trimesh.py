import numpy as np
import trimesh
from trimesh.ray import ray_pyembree, ray_triangle

from reach.calls.common import given, seam, side


def torus(scale, sections=32):
    return trimesh.creation.torus(1, 0.4, side(sections, scale), side(sections / 2, scale))


def on_surface(mesh, rng, count):
    return mesh.triangles_center[rng.integers(len(mesh.faces), size=count)]


def mesh_and_points(scale, rng, count):
    mesh = torus(scale)
    return mesh, on_surface(mesh, rng, count * scale) + rng.normal(0, 0.05, (count * scale, 3))


def rays(rng, count):
    """From above, and nearly parallel, as a scanner's."""
    origins = np.column_stack([rng.uniform(-1.4, 1.4, (count, 2)), np.full(count, 2.0)])
    return origins, trimesh.unitize(rng.normal([0, 0, -1], 0.05, (count, 3)))


@seam("trimesh/proximity.py::closest_point")
def closest_point(scale, rng):
    return given(*mesh_and_points(scale, rng, 400))


@seam("trimesh/proximity.py::closest_point_naive")
def closest_point_naive(scale, rng):
    return given(*mesh_and_points(scale, rng, 60))


@seam("trimesh/proximity.py::nearby_faces")
def nearby_faces(scale, rng):
    return given(*mesh_and_points(scale, rng, 800))


@seam("trimesh/proximity.py::signed_distance")
def signed_distance(scale, rng):
    return given(*mesh_and_points(scale, rng, 150))


@seam("trimesh/proximity.py::max_tangent_sphere")
def max_tangent_sphere(scale, rng):
    mesh = torus(scale)
    return given(mesh, on_surface(mesh, rng, 15 * scale))


@seam("trimesh/ray/ray_triangle.py::ray_triangle_id")
def ray_triangle_id(scale, rng):
    mesh = torus(scale)
    return given(mesh.triangles, *rays(rng, 600 * scale), mesh.face_normals, mesh.triangles_tree)


@seam("trimesh/ray/ray_triangle.py::ray_triangle_candidates")
def ray_triangle_candidates(scale, rng):
    return given(*rays(rng, 800 * scale), torus(scale).triangles_tree)


@seam("trimesh/ray/ray_util.py::contains_points")
def contains_points(scale, rng):
    mesh, points = mesh_and_points(scale, rng, 40)
    return given(ray_triangle.RayMeshIntersector(mesh), points)


@seam("trimesh/ray/ray_pyembree.py::RayMeshIntersector.intersects_id")
def intersects_id(scale, rng):
    return given(ray_pyembree.RayMeshIntersector(torus(scale)), *rays(rng, 15_000 * scale))


@seam("trimesh/voxel/creation.py::voxelize_ray")
def voxelize_ray(scale, rng):
    return given(torus(scale), 2.8 / side(50, scale))


@seam("trimesh/registration.py::icp")
def icp(scale, rng):
    target = torus(scale, 80).vertices * [1, 0.7, 1]
    turned = trimesh.transform_points(target, trimesh.transformations.euler_matrix(0.1, 0.05, 0.1))
    return given(turned + rng.normal(0.02, 0.005, target.shape), np.array(target))


@seam("trimesh/curvature.py::discrete_mean_curvature_measure")
def mean_curvature(scale, rng):
    mesh = torus(scale, 28)
    return given(mesh, mesh.vertices, 0.25 / scale**0.5)


@seam("trimesh/curvature.py::discrete_gaussian_curvature_measure")
def gaussian_curvature(scale, rng):
    mesh = torus(scale, 56)
    return given(mesh, mesh.vertices, 0.2 / scale**0.5)


@seam("trimesh/points.py::remove_close")
def remove_close(scale, rng):
    return given(rng.random((15_000 * scale, 3)), 0.03 / scale ** (1 / 3))


@seam("trimesh/grouping.py::clusters")
def clusters(scale, rng):
    return given(rng.random((10_000 * scale, 3)), 0.03 / scale ** (1 / 3))


@seam("trimesh/triangles.py::closest_point")
def closest_on_triangles(scale, rng):
    triangles = rng.choice(np.array(torus(1).triangles), 40_000 * scale)
    return given(triangles, triangles[:, 0] + rng.normal(0, 0.1, (len(triangles), 3)))


@seam("trimesh/graph.py::connected_component_labels")
def component_labels(scale, rng):
    part, copies = torus(1), 250 * scale
    edges = part.face_adjacency + len(part.faces) * np.arange(copies)[:, None, None]
    return given(edges.reshape(-1, 2), len(part.faces) * copies)


@seam("trimesh/intersections.py::mesh_multiplane")
def multiplane(scale, rng):
    return given(torus(scale, 80), np.zeros(3), np.array([0.0, 0, 1]), np.linspace(-0.39, 0.39, 20))
