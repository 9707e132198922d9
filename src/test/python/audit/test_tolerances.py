"""Each value has its own tolerance: a large one hides no fault, and cancellation fails nothing."""

import pytest

from audit.test_routes_against_today import Audited

pytestmark = pytest.mark.without_warp

SINGLE = {"rtol": 1e-4, "atol": 0, "scaled": True}
DOUBLE = {"rtol": 1e-7, "atol": 0, "scaled": True}


def real_failures(audited, route):
    return {name for name in audited.failed(route) if name.startswith("captured")}


def test_floats_that_hold_whole_numbers_are_exact(tmp_path):
    library = """
        def pack(rgb):
            rgb = rgb.astype(np.float32)
            return rgb[..., 2] * 65536 + rgb[..., 1] * 256 + rgb[..., 0]
    """
    routes = """
        def sound(rgb):
            return (rgb @ [1, 256, 65536]).astype(np.float32)

        def no_red(rgb):
            return (rgb @ [0, 256, 65536]).astype(np.float32)

        def one_off(rgb):
            packed = sound(rgb)
            packed.flat[packed.argmax()] -= 1
            return packed
    """
    main = "lib.pack(np.random.default_rng(0).integers(0, 256, (40, 40, 3), dtype=np.uint8))"
    audited = Audited(tmp_path, "pack", library, main, routes, tolerance=SINGLE)
    assert not audited.failed("sound")
    assert real_failures(audited, "no_red") and real_failures(audited, "one_off")


@pytest.mark.parametrize(
    ("dtype", "large", "tolerance"), [("float64", 1e18, DOUBLE), ("float32", 1e8, SINGLE)]
)
def test_a_large_value_hides_no_error_in_a_small_one(tmp_path, dtype, large, tolerance):
    library = f"""
        def state(x):
            return np.stack([(x - x.mean()) * {large}, x * x], axis=1)
    """
    routes = f"""
        def sound(x):
            return np.stack([x * {large} - x[::-1].mean() * {large}, x**2], axis=1)

        def faulty(x):
            out = sound(x)
            out[::9, 1] *= 1.01
            return out
    """
    main = f"lib.state(np.random.default_rng(0).random(5000).astype('{dtype}'))"
    audited = Audited(tmp_path, "state", library, main, routes, tolerance=tolerance)
    assert not audited.failed("sound")
    assert real_failures(audited, "faulty")


def test_a_number_among_other_floats_stays_the_same_number(tmp_path):
    library = "def table(x): return np.stack([np.arange(len(x)) + 5e8, x / 3], axis=1)"
    routes = "import lib\ndef faulty(x): return lib.today(x) + [1, 0]"
    audited = Audited(tmp_path, "table", library, "lib.table(np.arange(30) / 7)", routes)
    assert real_failures(audited, "faulty")


@pytest.mark.parametrize(("dtype", "tolerance"), [("float64", DOUBLE), ("float32", SINGLE)])
@pytest.mark.parametrize(
    "points", ["np.indices((9, 9)).reshape(2, -1).T", "np.random.default_rng(0).random((300, 2))"]
)
@pytest.mark.heavy
def test_forces_that_cancel_fail_no_sum_in_another_order(tmp_path, dtype, tolerance, points):
    library = """
        def forces(at):
            gaps = at[:, None] - at
            each = (gaps / ((gaps**2).sum(-1, keepdims=True) + 0.3) ** 1.5).sum(1)
            return each, each.sum(0)
    """
    routes = """
        def sound(at):
            gaps = at[:, None] - at[::-1]
            each = (gaps * ((gaps**2).sum(-1, keepdims=True) + 0.3) ** -1.5).sum(1)
            return each, each[::-1].sum(0)

        def faulty(at):
            each, total = sound(at)
            return each * 1.001, total
    """
    main = f"lib.forces(({points}).astype('{dtype}'))"
    audited = Audited(tmp_path, "forces", library, main, routes, tolerance=tolerance)
    assert not audited.failed("sound", cases=["real", "made up"])
    assert real_failures(audited, "faulty")
