"""Says whether a route changes an output: `python truth.py SEAM`, in a program's folder.

It shares no code with the product. Each call of the workload goes to today's code and to the route.
"""

import copy
import os
import runpy
import sys

import numpy as np

UNCHANGED, CHANGED = 0, 10


def arrays(value):
    if isinstance(value, (dict, tuple, list)) or hasattr(value, "__dict__"):
        held = getattr(value, "__dict__", value)
        members = held.values() if isinstance(held, dict) else held
        return [array for member in members for array in arrays(member)]
    return [] if value is None else [np.asarray(value)]


def outputs(function, arguments):
    """With the table that a script saves."""
    result = function(*arguments)
    saved = [np.loadtxt(name) for name in os.listdir() if name.endswith(".txt")]
    return result, arrays([result, arguments, saved])


def agree(one, other):
    if one.shape != other.shape or one.dtype.kind != "f" or (one == one.round()).all():
        return np.array_equal(one, other)
    share = 1e-4 if one.dtype == np.float32 else 1e-7
    return (abs(one - other) <= share * (abs(one) + abs(one).max(0) / 100)).all()


def main(seam):
    sys.path.insert(0, os.getcwd())
    import fast
    import sim

    *owner, name = seam.split(".")
    holder = getattr(sim, owner[0]) if owner else sim
    today, changed = getattr(holder, name), []

    def both(*arguments):
        state = np.random.get_state()
        ours = outputs(fast.serve, copy.deepcopy(arguments))[1]
        np.random.set_state(state)
        result, theirs = outputs(today, arguments)
        changed.append(len(ours) != len(theirs) or not all(map(agree, theirs, ours)))
        return result

    setattr(holder, name, both)
    try:
        runpy.run_path("run.py")
    except SystemExit:
        sys.stdout.flush()
    return CHANGED if any(changed) else UNCHANGED


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
