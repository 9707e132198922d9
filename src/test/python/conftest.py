"""Settings for every test and the processes that it starts."""

import os

# The tests run beside others, where a pool's idle threads spin for longer than the work takes.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

# Without a cache, each of some hundred children would compile `warp_eval` again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def pytest_collection_modifyitems(items):
    """A case for another back end or route is no test of Warp's release."""
    for item in items:
        given = getattr(item, "callspec", None) and item.callspec.params
        route = given.get("route") if given else None
        name = route["name"] if isinstance(route, dict) else given and given.get("back_end")
        if name and "warp" not in name:
            item.add_marker("without_warp")
