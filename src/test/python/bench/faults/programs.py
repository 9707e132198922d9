"""Ten small programs. Each has a seam, a workload, and a sound route that is written otherwise."""

from typing import NamedTuple


class Program(NamedTuple):
    seam: str
    sim: str
    run: str
    route: str
    """Defines `route`, with the seam's parameters."""
    settings: dict
    """What a route that ignores one would have in its place."""


HEAT = Program(
    "diffuse",
    """
def diffuse(u, rate, steps, insulated):
    for _ in range(steps):
        around = np.roll(u, 1, 0) + np.roll(u, -1, 0) + 0.5 * (np.roll(u, 1, 1) + np.roll(u, -1, 1))
        u += rate * (around - 3 * u)
        if not insulated:
            u[:, :1] *= 0.9
""",
    """
u = np.random.default_rng(0).random((48, 48))
for step in range(80):
    sim.diffuse(u, 0.05, 2, False)
np.save("u.npy", u)
""",
    """
def route(u, rate, steps, insulated):
    for _ in range(steps):
        across = np.roll(u, 1, axis=1) + np.roll(u, -1, axis=1)
        change = np.roll(u, -1, axis=0) - 2 * u
        change += np.roll(u, 1, axis=0)
        change += across / 2 - u
        change *= rate
        u += change
        if not insulated:
            u[:, 0:1] -= 0.1 * u[:, 0:1]
""",
    {"rate": 0.1, "steps": 1, "insulated": True},
)

CHAOTIC = Program(
    "advance",
    """
def advance(at, speed, mass, dt, soft):
    for _ in range(10):
        gaps = at[None] - at[:, None]
        pull = gaps * (mass[None] * ((gaps**2).sum(-1) + soft) ** -1.5)[..., None]
        speed = speed + dt * (pull.sum(1) - at)
        at = at + dt * speed
    return at, speed
""",
    """
import time
draw = np.random.default_rng(1)
at, speed, mass = draw.normal(size=(12, 2)), draw.normal(size=(12, 2)) / 3, draw.uniform(1, 2, 12)
started = time.time()
for step in range(300):
    at, speed = sim.advance(at, speed, mass, 0.004, 0.01)
    if step % 30 == 29:
        print(f"{step}: spread {at.std():.6f}, {(at[:, 0] > 0).sum()} on the right")
print(f"done in {time.time() - started:.1f} s")
""",
    """
def route(at, speed, mass, dt, soft):
    at = np.array(at)
    speed = np.array(speed)
    for _ in range(10):
        gaps = at[:, None] - at[None, :]
        squares = np.einsum("ijk,ijk->ij", gaps, gaps)
        squares += soft
        weights = mass / (squares * np.sqrt(squares))
        force = -np.sum(gaps * weights[:, :, None], axis=1)
        force -= at
        speed += force * dt
        at += speed * dt
    return at, speed
""",
    {"dt": 0.005, "soft": 0.0101, "mass": 1.5},
)

UNSEEDED = Program(
    "wander",
    """
def wander(at, size, drift):
    moved = at + size * np.random.normal(size=at.shape)
    moved[:, 1] += drift
    inside = np.linalg.norm(moved, axis=1) < 3
    return np.where(inside[:, None], moved, at), int(inside.sum())
""",
    """
at = np.random.default_rng().uniform(-1, 1, (400, 3))
with open("accepted.csv", "w") as log:
    log.write("step,accepted,height\\n")
    for step in range(90):
        at, accepted = sim.wander(at, 0.2, 0.01)
        log.write(f"{step},{accepted},{at[:, 1].mean():.5f}\\n")
""",
    """
def route(at, size, drift):
    moved = np.random.standard_normal(at.shape)
    moved *= size
    moved += at
    moved[:, 1] += drift
    squares = np.sum(moved * moved, axis=1)
    outside = np.flatnonzero(~(squares < 9))
    moved[outside] = at[outside]
    return moved, len(at) - len(outside)
""",
    {"size": 0.25, "drift": 0.0},
)

PACKED = Program(
    "pack",
    """
def pack(rgb, gain, flipped):
    rgb = np.minimum(rgb.astype(np.float32) * gain, 255).round()
    rgb = rgb[::-1] if flipped else rgb
    return rgb[..., 2] * 65536 + rgb[..., 1] * 256 + rgb[..., 0]
""",
    """
draw = np.random.default_rng(2)
frames = [sim.pack(draw.integers(0, 256, (40, 40, 3), np.uint8), 2, True) for _ in range(70)]
np.savez_compressed("frames.npz", frames=frames)
""",
    """
def route(rgb, gain, flipped):
    values = rgb.astype(np.float32)
    values *= gain
    values = np.rint(np.clip(values, None, 255))
    if flipped:
        values = np.flip(values, axis=0)
    packed = values[:, :, 2] * 256
    packed += values[:, :, 1]
    packed *= 256
    packed += values[:, :, 0]
    return packed
""",
    {"gain": 1, "flipped": False},
)

CLUSTERS = Program(
    "recentre",
    """
def recentre(points, centres, inertia):
    nearest = ((points[:, None] - centres) ** 2).sum(-1).argmin(1)
    moved = centres.copy()
    for index in np.unique(nearest):
        moved[index] = inertia * centres[index] + (1 - inertia) * points[nearest == index].mean(0)
    return {"centres": moved, "labels": nearest}
""",
    """
import json
draw = np.random.default_rng(3)
centres = draw.random((8, 3))
for batch in range(70):
    centres = sim.recentre(draw.random((300, 3)), centres, 0.7)["centres"]
json.dump({"centres": centres.tolist()}, open("model.json", "w"))
""",
    """
def route(points, centres, inertia):
    gaps = centres[None, :] - points[:, None]
    squares = np.sum(gaps * gaps, axis=2)
    nearest = np.argmin(squares, axis=1)
    counts = np.bincount(nearest, minlength=len(centres))
    sums = np.zeros_like(centres)
    np.add.at(sums, nearest, points)
    used = counts > 0
    shift = sums[used] / counts[used, None].astype(sums.dtype)
    shift -= centres[used]
    shift *= 1 - inertia
    moved = centres.copy()
    moved[used] += shift
    return {"centres": moved, "labels": nearest}
""",
    {"inertia": 0.5},
)

CONTACTS = Program(
    "touching",
    """
def touching(at, reach):
    distances = np.sqrt(((at[:, None] - at) ** 2).sum(-1))
    return np.argwhere(np.triu(distances < reach, 1))
""",
    """
draw = np.random.default_rng(4)
for step in range(60):
    taken = set()
    for pair in sim.touching(draw.random((150, 3)), 0.15).tolist():
        taken |= set(pair) if taken.isdisjoint(pair) else set()
    print(len(taken) // 2, "merges")
""",
    """
def route(at, reach):
    rows, columns = np.triu_indices(len(at), 1)
    gaps = at[rows]
    gaps -= at[columns]
    squares = gaps[:, 0] ** 2
    squares += gaps[:, 1] ** 2
    squares += gaps[:, 2] ** 2
    near = np.sqrt(squares) < reach
    first = rows[near]
    second = columns[near]
    pairs = np.stack([first, second], axis=1)
    return pairs
""",
    {"reach": 0.149},
)

SCRIPT = Program(
    "main",
    """
from datetime import datetime
DAMPING, STEPS = 0.002, 150

@np.errstate(all="ignore")
def main():
    started, (y, x) = datetime.now(), np.mgrid[0:1:40j, 0:1:40j]
    now = np.exp(-80 * ((x - 0.3) ** 2 + (y - 0.6) ** 2))
    before = now.copy()
    for _ in range(STEPS):
        curve = sum(np.roll(now, by, axis) for by in (1, -1) for axis in (0, 1)) - 4 * now
        now, before = (2 - DAMPING) * now - (1 - DAMPING) * before + 0.2 * curve, now
    np.savetxt("wave.txt", now)
    print("peak", now.max(), "after", datetime.now() - started)
    return 0
""",
    "raise SystemExit(sim.main())",
    """
def route():
    from sim import DAMPING, STEPS, datetime
    started = datetime.now()
    line = np.linspace(0, 1, 40)
    now = np.exp(-80 * (line[None, :] - 0.3) ** 2) * np.exp(-80 * (line[:, None] - 0.6) ** 2)
    speed = np.zeros_like(now)
    for _ in range(STEPS):
        curve = np.roll(now, 1, axis=0) + np.roll(now, -1, axis=0)
        curve += np.roll(now, 1, axis=1)
        curve += np.roll(now, -1, axis=1)
        curve -= 4 * now
        speed *= 1 - DAMPING
        speed += 0.2 * curve
        now += speed
    np.savetxt("wave.txt", now)
    print("peak", now.max(), "after", datetime.now() - started)
    return 0
""",
    {"DAMPING": 0.0, "STEPS": 149},
)

FLUID = Program(
    "Fluid.settle",
    """
class Fluid:
    def __init__(self, at):
        self.at, self.width, self.stiffness, self.clamped = at, 0.2, 1e9, True
        self.state = np.zeros((len(at), 2))

    def settle(self):
        squares = ((self.at[:, None] - self.at) ** 2).sum(-1)
        density = np.exp(-squares / self.width**2).mean(1) * 1e-3
        pressure = self.stiffness * (density - density.mean())
        self.state[:, 0], self.state[:, 1] = density, pressure.clip(0) if self.clamped else pressure
""",
    """
draw = np.random.default_rng(5)
fluid = sim.Fluid(draw.random((80, 2)))
for step in range(70):
    fluid.at += draw.normal(size=(80, 2)) / 100
    fluid.settle()
print(fluid.state.max(0))
""",
    """
def route(self):
    width, stiffness, clamped = self.width, self.stiffness, self.clamped
    scaled = self.at / width
    squares = np.subtract.outer(scaled[:, 0], scaled[:, 0]) ** 2
    squares += np.subtract.outer(scaled[:, 1], scaled[:, 1]) ** 2
    density = np.sum(np.exp(-squares), axis=0)
    density /= 1000 * len(scaled)
    pressure = density * stiffness
    pressure -= np.mean(pressure)
    if clamped:
        pressure = np.maximum(pressure, 0)
    state = np.stack([density, pressure], axis=1)
    self.state[:] = state
""",
    {"width": 0.25, "stiffness": 1.001e9, "clamped": False},
)

DEPOSIT = Program(
    "deposit",
    """
def deposit(at, charge, cells, wrapped):
    grid, place = np.zeros((cells, cells), np.float32), at * cells
    low = np.floor(place).astype(int)
    for step in ((0, 0), (0, 1), (1, 0), (1, 1)):
        share = np.where(step, place - low, 1 - (place - low)).prod(1)
        cell = (low + step) % cells if wrapped else (low + step).clip(0, cells - 1)
        np.add.at(grid, tuple(cell.T), charge * share)
    return grid
""",
    """
import logging
logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
draw = np.random.default_rng(6)
for step in range(60):
    at, charge = draw.random((900, 2), np.float32), draw.standard_normal(900, np.float32)
    logging.info("field energy %.3f", (sim.deposit(at, charge, 16, True) ** 2).sum())
""",
    """
def route(at, charge, cells, wrapped):
    place = at * cells
    low = np.floor(place).astype(int)
    far = place - low
    total = np.zeros(cells * cells)
    for x in range(2):
        for y in range(2):
            cell = low + np.array([x, y])
            cell = cell % cells if wrapped else np.clip(cell, 0, cells - 1)
            weight = charge * (far[:, 0] if x else 1 - far[:, 0])
            weight *= far[:, 1] if y else 1 - far[:, 1]
            total += np.bincount(cell[:, 0] * cells + cell[:, 1], weight, len(total))
    grid = total.reshape(cells, cells).astype(np.float32)
    return grid
""",
    {"wrapped": False, "charge": 1.0},
)

LIFE = Program(
    "evolve",
    """
def evolve(board, births):
    steps = [(y, x) for y in (-1, 0, 1) for x in (-1, 0, 1) if y or x]
    around = sum(np.roll(board, step, (0, 1)) for step in steps)
    return ((around == births) | ((board == 1) & ((around == 2) | (around == 3)))).astype(np.int8)
""",
    """
board = np.random.default_rng(7).integers(0, 2, (64, 64), np.int8)
for step in range(70):
    board = sim.evolve(board, 3 + 3 * (step == 50))
    board[step % 64] ^= 1
open("board.pgm", "wb").write(b"P5 64 64 1\\n" + board.tobytes())
""",
    """
def route(board, births):
    rows = board + np.roll(board, 1, axis=0)
    rows += np.roll(board, -1, axis=0)
    around = rows + np.roll(rows, 1, axis=1)
    around += np.roll(rows, -1, axis=1)
    around -= board
    alive = (around >= 2) & (around <= 3)
    alive &= board == 1
    alive |= around == births
    return alive.astype(np.int8)
""",
    {"births": 3},
)

PROGRAMS = {name.lower(): each for name, each in list(globals().items()) if type(each) is Program}
