"""Programs on which the formulations differ, and their arguments."""

import numpy as np


def density(pos, mass, h):
    gap = pos[:, None] - pos[None, :]
    r2 = (gap**2).sum(axis=-1)
    return np.exp(-r2 / h**2) @ mass


def gravity(pos, mass, soft):
    acc = np.zeros_like(pos)
    for i in range(len(pos)):
        for j in range(len(pos)):
            gap = pos[j] - pos[i]
            acc[i] += mass[j] * gap / (gap @ gap + soft) ** 1.5
    return acc


def window_sums(signal, weights):
    out = np.empty(len(signal) - len(weights) + 1)
    for i in range(len(out)):
        out[i] = np.sum(signal[i : i + len(weights)] * weights)
    return out


def diffuse(u, v, steps):
    for _ in range(steps):
        v[1:-1] = (u[:-2] + u[1:-1] + u[2:]) / 3
        u[1:-1] = (v[:-2] + v[1:-1] + v[2:]) / 3


def relax(p, source, sweeps, tolerance):
    change = 1.0
    while change > tolerance:
        before = p.copy()
        for _ in range(sweeps):
            old = p.copy()
            p[1:-1, 1:-1] = (old[2:, 1:-1] + old[:-2, 1:-1] + old[1:-1, 2:] + old[1:-1, :-2]) / 5
            p[1:-1, 1:-1] += source[1:-1, 1:-1]
            p[0, :] = p[1, :]
            p[:, -1] = 0
        change = np.abs(p - before).max()
    return change


def wave(u, earlier, steps):
    for _ in range(steps):
        ahead = 2 * u - earlier + 0.2 * (np.roll(u, 1) - 2 * u + np.roll(u, -1))
        earlier, u = u, ahead
    return u


def look_up(table, places):
    return np.sqrt(table[places]) + 1


def smooth(points, values):
    near = np.exp(-((points[:, None] - points[None, :]) ** 2))
    return near @ (values / near.sum(axis=0))


def _fixed(*shape):
    return np.random.default_rng(0).random(shape)


def _new(*shape):
    return np.random.default_rng().random(shape)


# Each with the size at which it is lowered and checked, and that at which it is measured.
PROGRAMS = {
    density: (lambda n: (_new(n, 3), _fixed(n), 0.3), 200, 4096),
    gravity: (lambda n: (_new(n, 3), _fixed(n), 0.1), 130, 4096),
    window_sums: (lambda n: (_new(2 * n), _fixed(n)), 200, 4096),
    diffuse: (lambda n: (_new(3 * n), _new(3 * n), n), 200, 3000),
    relax: (lambda n: (_new(n, n), _new(n, n), 25, 1e-12), 20, 120),
    wave: (lambda n: (_new(3 * n), _new(3 * n), n), 200, 3000),
    look_up: (lambda n: (_fixed(1000 * n), (1000 * n * _new(n)).astype(int)), 200, 4096),
    smooth: (lambda n: (_fixed(n), _new(n)), 200, 4096),
}
