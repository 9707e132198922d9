import numpy as np


class Neighbours:
    def update(self, positions):
        everyone = np.arange(len(positions))
        self.lists = [np.delete(everyone, atom) for atom in everyone]


class LennardJones:
    def __init__(self):
        self.results = {}
        self.neighbours = None

    # The compiler refuses a seam under this decorator, so an author is asked.
    @np.errstate(all="ignore")
    def calculate(self, positions):
        if self.neighbours is None:
            self.neighbours = Neighbours()
        self.neighbours.update(positions)
        energy, forces = 0.0, np.zeros_like(positions)
        for atom, others in enumerate(self.neighbours.lists):
            offsets = positions[atom] - positions[others]
            squares = (offsets**2).sum(axis=1)
            sixth = squares**-3
            energy += 2 * (sixth**2 - sixth).sum()
            forces[atom] = (24 * (2 * sixth**2 - sixth) / squares) @ offsets
        self.results["energy"], self.results["forces"] = energy, forces
