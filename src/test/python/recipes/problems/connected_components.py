import numpy as np

from recipes.shapes import edges_held_as


def problem(seed):
    random = np.random.default_rng(seed)
    inputs, options = (grid if seed % 2 else graph)(random)
    if seed % 4 == 2:
        numbers = {"numbering": "consecutive", "first": 0, "background": -1}
        lists = {
            "listed": ["all", "with an edge", "not alone"][seed % 3],
            "parts": ["column", "row"],
        }
        return inputs, {**options, **numbers, **lists, "order": "by first member"}
    first = int(random.integers(2))
    return inputs, {
        **options,
        "numbering": ["consecutive", "least member", "greatest member"][seed % 3],
        "first": first,
        "background": first - 1,
        "order": "by first member",
        "parts": ["count", "labels"],
    }


def graph(random):
    nodes = int(random.integers(30, 400))
    ends = random.integers(nodes, size=(2, int(nodes * random.uniform(0.3, 1.2))))
    inputs, way = edges_held_as(random, *ends)
    count = [{}, {"nodes": nodes}, {"per_node": np.zeros((nodes, 3))}][random.integers(3)]
    return inputs | count, {"ends": way}


def grid(random):
    axes = int(random.integers(2, 4))
    shape = (*random.integers(1, 3, random.integers(3)), *random.integers(4, 50 // axes, axes))
    rule = str(random.choice(["nonzero", "positive", "one", "equal values", "above level"]))
    cells = random.choice([-1, 1, 2], shape) * (
        random.uniform(size=shape) < random.uniform(0.3, 0.9)
    )
    inputs = {"grid": cells != 0 if rule == "nonzero" else cells}
    if rule == "above level":
        inputs = {"grid": cells.astype(np.float32), "level": 0.5}
    steps = int(random.integers(1, axes + 1))
    return inputs, {"axes": axes, "steps": steps, "foreground": rule, "single": []}
