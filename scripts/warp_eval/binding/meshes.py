"""What the recipes for triangle meshes have in common: roles, made-up meshes and finer meshes."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from warp_eval.binding.recipe import Access, Array, Inputs, NotResizable, Tolerance

OCTAHEDRON = np.array(
    [(x, y, z) if (x + y + z) % 2 else (x, z, y) for x in (0, 3) for y in (1, 4) for z in (2, 5)]
)
"""Faces, wound outwards, over the tips +x, +y, +z, -x, -y, -z."""


def with_shape(values: Mapping[Access, Any], kinds: str, *row: int) -> list[Access]:
    """The arrays that have some rows, each of that shape."""
    return [
        access
        for access, value in values.items()
        if np.ndim(value) and value.shape[1:] == row and len(value) and value.dtype.kind in kinds
    ]


def mesh_roles(values: Mapping[Access, Any]) -> Iterator[dict[str, Access]]:
    pairs = itertools.product(with_shape(values, "f", 3), with_shape(values, "iu", 3))
    for vertices, faces in pairs:
        if values[faces].min() >= 0 and values[faces].max() < len(values[vertices]):
            yield {"vertices": vertices, "faces": faces}
    for triangles in with_shape(values, "f", 3, 3):
        yield {"triangles": triangles}


def corners_of(inputs: Inputs) -> Array:
    held = inputs["triangles"] if "triangles" in inputs else inputs["vertices"][inputs["faces"]]
    return np.asarray(held, dtype=np.float64)


def face_count(inputs: Inputs) -> int:
    return len(inputs["triangles" if "triangles" in inputs else "faces"])


def box_of(inputs: Inputs) -> tuple[Array, float]:
    """The centre and the diagonal of the mesh's bounding box."""
    corners = corners_of(inputs)
    low, high = corners.min(axis=(0, 1)), corners.max(axis=(0, 1))
    return (low + high) / 2, float(np.linalg.norm(high - low)) or 1.0


def tolerance_for(inputs: Inputs, rtol: float, diagonals: float) -> Tolerance:
    return Tolerance(rtol, float(f"{diagonals * box_of(inputs)[1]:.1e}"))


def dot(first: Array, second: Array) -> Any:
    return np.einsum("...i,...i->...", first, second)


def bounding_spheres(corners: Array) -> tuple[Array, Array]:
    centres = corners.mean(axis=1)
    return centres, np.linalg.norm(corners - centres[:, None], axis=2).max(axis=1)


def with_mesh(inputs: Inputs, vertices: Array, faces: Array, **others: Array) -> Inputs:
    """The inputs with another mesh and other arrays, each in the dtype that its role has."""
    made = {"vertices": vertices, "faces": faces, "triangles": vertices[faces], **others}
    return {role: (inputs | made)[role].astype(held.dtype) for role, held in inputs.items()}


def octahedron_like(inputs: Inputs) -> tuple[Array, float]:
    """Exact tips, about as far apart as the mesh is wide, so that a tolerance means the same."""
    scale = float(2 ** np.round(np.log2(box_of(inputs)[1] / 2)))
    return np.vstack([np.eye(3), -np.eye(3)]) * scale, scale


def squeezed(inputs: Inputs) -> Inputs:
    """The mesh drawn in towards its centre, by another factor along each axis."""
    role, centre = "triangles" if "triangles" in inputs else "vertices", box_of(inputs)[0]
    moved = centre + (inputs[role] - centre) * (0.75, 0.9, 0.6)
    return {**inputs, role: moved.astype(inputs[role].dtype)}


def refined(inputs: Inputs, count: int, seed: int) -> Inputs:
    """The same surface in `count` faces, or one more. A closed mesh stays closed."""
    if count < face_count(inputs):
        raise NotResizable("taking faces away would change the surface")
    if "triangles" in inputs:
        vertices = corners_of(inputs).reshape(-1, 3)
        faces = np.arange(len(vertices)).reshape(-1, 3)
    else:
        vertices, faces = inputs["vertices"].astype(np.float64), inputs["faces"].astype(np.int64)
    while 4 * len(faces) <= count:
        edges = np.sort(np.stack([faces, np.roll(faces, -1, axis=1)], axis=2), axis=2)
        unique, which = np.unique(edges.reshape(-1, 2), axis=0, return_inverse=True)
        middles = len(vertices) + which.reshape(-1, 3)
        tips = np.stack([faces, middles, np.roll(middles, 1, axis=1)], axis=2)
        vertices = np.vstack([vertices, vertices[unique].mean(axis=1)])
        faces = np.vstack([tips.reshape(-1, 3), middles])
    random = np.random.default_rng(seed)
    while len(faces) < count:
        chosen = random.permutation(len(faces))[: (count - len(faces) + 1) // 2]
        split = faces[chosen]
        centres = np.repeat(len(vertices) + np.arange(len(split)), 3).reshape(-1, 3)
        fans = np.stack([split, np.roll(split, -1, axis=1), centres], axis=2)
        vertices = np.vstack([vertices, vertices[split].mean(axis=1)])
        faces = np.vstack([np.delete(faces, chosen, axis=0), fans.reshape(-1, 3)])
    if "faces" in inputs and len(vertices) > np.iinfo(inputs["faces"].dtype).max:
        raise NotResizable(f"{inputs['faces'].dtype} cannot index that many vertices")
    return with_mesh(inputs, vertices, faces)
