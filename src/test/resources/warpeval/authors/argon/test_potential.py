import unittest

import numpy as np
from potential import LennardJones


class PairTest(unittest.TestCase):
    def test_whole_numbers_are_positions_too(self):
        potential = LennardJones()
        potential.calculate([[0, 0, 0], [1, 0, 0]])

    def test_there_is_no_force_at_the_minimum(self):
        potential = LennardJones()
        potential.calculate(np.array([[0, 0, 0], [2 ** (1 / 6), 0, 0]]))
        self.assertAlmostEqual(potential.results["energy"], -1)
