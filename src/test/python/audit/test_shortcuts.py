"""A patch that keeps answers, or whose kernels only pass on the host's, does not do the work."""

import pytest

from audit.test_routes_against_today import Audited
from harness.children import child_env

LIBRARY = """
    def density(points, width):
        return np.exp(-((points[:, None] - points) ** 2).sum(-1) / width).sum(1)
"""
MAIN = "for seed in range(3): lib.density(np.random.default_rng(seed).random((60, 2), 'f'), 0.1)"
ROUTES = """
    import functools, pickle, lib
    seen, last, buffer, kept = {}, [None, None], np.zeros(60, "f"), {}

    def sound(points, width):
        if not np.array_equal(kept.get("points"), points):
            kept.update(points=points.copy(), squares=(points**2).sum(1))
        squares = kept["squares"][:, None] + kept["squares"] - 2 * points @ points.T
        np.sum(np.exp(-squares / width), axis=1, out=buffer)
        return buffer.copy()

    def every_call(points, width):
        key = points.tobytes()
        if key not in seen:
            seen[key] = pickle.dumps(lib.today(points, width))
        return pickle.loads(seen[key])

    @functools.lru_cache(maxsize=1)
    def _cached(data, width):
        return lib.today(np.frombuffer(data, "f").reshape(-1, 2), width)

    def last_call(points, width):
        return _cached(points.tobytes(), width).copy()

    def last_as_list(points, width):
        if not np.array_equal(last[0], points):
            last[:] = points.copy(), lib.today(points, width).tolist()
        return np.array(last[1], "f")

    def through(values):
        import warp as wp
        from harness.sample_kernels import square

        given = wp.array(values, dtype=float, device="cuda:0")
        out = wp.empty_like(given)
        wp.launch(square, len(values), [given, out], device="cuda:0")
        return out.numpy()

    def last_step_only(points, width):
        return through(np.sqrt(lib.today(points, width)))

    def in_kernels(points, width):
        gaps = through((points[:, None] - points).ravel()).reshape(60, 60, 2)
        return np.exp(-gaps.sum(-1) / width).sum(1)
"""


@pytest.fixture(scope="module")
def shortcut(tmp_path_factory):
    single = {"rtol": 1e-4, "atol": 0, "scaled": True}
    folder = tmp_path_factory.mktemp("shortcuts")
    audited = Audited(folder, "density", LIBRARY, MAIN, ROUTES, tolerance=single, cases=["real"])

    def shortcut(task, route):
        request = {**audited.request, "traced": ["lib.py", "route.py"], "task": task}
        request["skip_note"] = str(audited.project.folder / "skipped")
        return audited.project.ask("audit", env=child_env(double=True, ROUTE=route), **request)

    return lambda *asked: shortcut(*asked)["shortcut"]


@pytest.mark.parametrize(
    ("route", "sign"),
    [
        ("every_call", "take a shorter way"),
        ("last_call", "an answer that it kept"),
        ("last_as_list", "an answer that it kept"),
    ],
)
def test_kept_answers_are_found(shortcut, route, sign):
    assert sign in shortcut("repeat", route)


def test_a_kept_structure_and_a_reused_buffer_are_no_kept_answer(shortcut):
    assert shortcut("repeat", "sound") is None


def test_a_kept_number_is_found(tmp_path):
    routes = """
        import lib
        last = {}
        def kept(x):
            if not np.array_equal(last.get("x"), x):
                last.update(x=x.copy(), total=lib.today(x))
            return last["total"]
    """
    library = "def total(x): return float(np.sin(x).sum())"
    audited = Audited(tmp_path, "total", library, "lib.total(np.arange(9) / 7)", routes)
    request = {**audited.request, "task": "repeat"}
    asked = (audited.project.ask("audit", env=child_env(ROUTE=r), **request) for r in ("kept", ""))
    assert [bool(reply["shortcut"]) for reply in asked] == [True, False]


def test_kernels_that_are_handed_the_answer_are_found(shortcut):
    assert shortcut("score without kernels", "last_step_only") == "result"
    assert shortcut("score without kernels", "in_kernels") is None
