import mesa
from mesa.examples.basic.boid_flockers.model import BoidFlockers
from mesa.examples.basic.conways_game_of_life.model import ConwaysGameOfLife
from mesa.space import ContinuousSpace

from reach.calls.common import given, seam, side

# A call for one agent takes well under a millisecond in a model of any usual size.


def flock(scale):
    return BoidFlockers(200 * scale, side(100, scale), side(100, scale), seed=1)


@seam("mesa/space.py::ContinuousSpace.get_neighbors")
def neighbors(scale, rng):
    model, width = mesa.Model(seed=1), side(100, scale)
    space = ContinuousSpace(width, width, torus=True)
    for place in rng.uniform(0, width, (200 * scale, 2)).tolist():
        space.place_agent(mesa.Agent(model), tuple(place))
    space.get_neighbors((0, 0), 1)
    return given(space, tuple(rng.uniform(0, width, 2).tolist()), 10)


@seam(
    "mesa/experimental/continuous_space/continuous_space.py::ContinuousSpace.get_agents_in_radius"
)
def agents_in_radius(scale, rng):
    return given(flock(scale).space, rng.uniform(0, 100, 2), 10)


@seam("mesa/examples/basic/boid_flockers/agents.py::Boid.step")
def boid(scale, rng):
    return given(flock(scale).agents[int(rng.integers(200))])


@seam("mesa/examples/basic/conways_game_of_life/agents.py::Cell.determine_state")
def cell(scale, rng):
    return given(
        ConwaysGameOfLife(side(20, scale), side(20, scale), seed=1).agents[int(rng.integers(400))]
    )


@seam("mesa/batchrunner.py::batch_run")
def batch_run(scale, rng):
    parameters = {"population_size": 20, "seed": list(range(2 * scale))}
    return given(BatchedFlock, parameters, max_steps=5, display_progress=False)


class BatchedFlock(BoidFlockers):
    """A batch asks its models for a collector."""

    def __init__(self, **settings):
        super().__init__(**settings)
        self.datacollector = mesa.DataCollector({"heading": "average_heading"})

    def step(self):
        super().step()
        self.datacollector.collect(self)
