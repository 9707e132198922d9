"""Seeded meshes and graphs, in the forms that callers hold them in."""

import numpy as np

from warp_eval.binding.recipe import Array, Inputs


def soup(random: np.random.Generator) -> tuple[Array, Array]:
    """Faces that cross each other, some of them with no area."""
    count = random.integers(8, 80)
    faces = random.integers(count, size=(random.integers(20, 150), 3))
    return random.normal(size=(count, 3)), np.vstack([[0, 1, 2], faces])


def lumpy_torus(
    random: np.random.Generator, around: int = 12, across: int = 7
) -> tuple[Array, Array]:
    """Closed, wound outwards, and not convex."""
    i, j = np.indices((around, across)).reshape(2, -1)
    u, v = 2 * np.pi * i / around, 2 * np.pi * j / across
    tube = 0.5 + random.uniform(-0.05, 0.05, len(u))
    ring = 1 + tube * np.cos(v)
    vertices = np.column_stack([ring * np.cos(u), ring * np.sin(u), tube * np.sin(v)])
    a, b, c, d = (
        (i + di) % around * across + (j + dj) % across
        for di, dj in ((0, 0), (1, 0), (1, 1), (0, 1))
    )
    return vertices, np.vstack([np.column_stack([a, b, c]), np.column_stack([a, c, d])])


def held_as(random: np.random.Generator, vertices: Array, faces: Array) -> Inputs:
    if random.integers(4):
        return {"vertices": vertices, "faces": faces.astype(random.choice(["int32", "int64"]))}
    return {"triangles": vertices[faces]}


def edges_held_as(
    random: np.random.Generator, sources: Array, targets: Array
) -> tuple[Inputs, str]:
    way = str(random.choice(["apart", "rows", "columns"]))
    both = np.stack([sources, targets]).astype(random.choice(["int32", "int64"]))
    if way == "apart":
        return {"sources": both[0], "targets": both[1]}, way
    return {"edges": both if way == "rows" else both.T.copy()}, way
