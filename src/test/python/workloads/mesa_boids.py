"""Mesa's flocking example: 400 birds for 30 steps, each asking for its neighbours as it moves."""

from mesa.examples.basic.boid_flockers.model import BoidFlockers

model = BoidFlockers(population_size=400, width=100, height=100, vision=10, seed=1)
for _ in range(30):
    model.step()
print(f"mean heading {model.average_heading:.3f}")
