"""Random programs, and those on which the compiler once gave a wrong answer."""

from collections import Counter

import pytest

from lower.fuzz.inputs import Call, calls_for
from lower.fuzz.judging import judge
from lower.fuzz.operators import OperatorWriter
from lower.fuzz.programs import Writer, random_body
from lower.fuzz.shrinking import shrunk
from lower.fuzz.tensors import TorchWriter
from warp_eval.lower.analyses.dependence import Turns

INTERPRETED = ["shuffled", "numpy"]
CALLS = [Call(1), Call(2), Call(3, "special"), Call(4, "short"), Call(5, "stray")]
CALLS += [Call(6, "overlap"), Call(7, "strided")]

MUST_BE_SERVED = [
    # A bad index raises even where nothing reads the element.
    "a = x[some]",
    "y += x[some][0] + np.where(v > 9, x[some], 0.0).sum() + len(x[some])",
    "a = p ** (p + 4 - t)",
    "for i in range(k):\n row = A[some[i]]\n v[i] = 1.0",
    "for i in range(k): v[i] = (v[i] > 9) & (x[some[i]] > 0)",
    "s *= A[keep][2][0]",
    "r = 1 / (t - 3) + math.sqrt(s + 1)\na = x * (1 // (t - 1))",
    "p[1] = x[1]",
    "y += len([x[i] for i in some])",
    "a = x + 1\nfound.append(a)\nreturn a",
    "a = np.zeros(n)\nfor i in range(n):\n s = min(a[i], s)\n a[i] = a[i]\ny += s",
    "S[each][keep] *= 0.25 / (t - 1)",
    "a = A * 2\nfor row in a:\n for _ in range(m): found.append(row)\nreturn a",
    # A guard on a choice must not swallow its neighbours.
    "w += np.percentile(x[:-3], 50)\nreturn np.flip(x[None], 1 if t % 4 == 1 else 0) + 1",
    # Whole numbers wrap round, or raise, or grow without bound.
    "p[:] = (p * 2862933555777941757 + 3037000493) * 2862933555777941757 >> 33",
    "q[:] = q.astype(np.uint8) + (t - 2)",
    "for i in range(n): p[each[i]] = np.int8(p[each[i]] + 100)",
    "r = 0\nfor i in range(n): r += int(p[i] + 5) * 2**55 * (t * t * t)\ny += r",
    "for i in range(n):\n if x[i] > 0: s = np.nan\ny += s",
    "x[keep] += first_above(p[keep], A.sum())",
    "return np.where(z, x, y), x.conj(), np.arange(q[0], q[0] + 5)",
    "return np.mean(p, dtype=np.int64), np.argmax(A, keepdims=True), y + 1",
]
MAY_BE_REFUSED = [
    "np.maximum.at(x, each, y)",
    "keep[keep[::-1]] |= True",
    "a = x[0, ...]\nx[0] = 9.0\ny += a",
    "A[1, :3] = A[:3, 0]",
    "np.putmask(x, p, 1.0)",
    # An iterator runs late, and only once.
    "a = (r * 2 for r in x)\nx[0] = 9\ny += sum(a)",
    "a = zip(x, y)\nfor r, u in a: found.append(r)\nfor r, u in a: found.append(u)",
    # Views stay views.
    "return z.real, y + 1",
    "a = A + 1\nreturn a, a.ravel()",
    "a = x[::-1]\nif y[0] > 0: a = np.abs(z)\nreturn a, y + 1",
    # A scalar's type depends on the path taken.
    "return p * (max(t, s) + 1)",
    "r = 1\nif s > 0: r = 0.5\nreturn p * r",
    "r = 10**12\nfor i in range(n):\n if q[i] < r: r = q[i]\nreturn r, y + 1",
    "for i in range(n):\n r = 200\n if keep[i]: r = np.uint8(q[i] & 3)\n y[i] = r + 100",
]


def judged(folder, body, calls=CALLS, back_ends=INTERPRETED, for_numba=False):
    body = body if "return" in body else f"{body}\nreturn y + 1"
    verdict = judge(folder, body, calls, back_ends, for_numba)
    assert not verdict.sort, f"{verdict.sort} in\n{body}\n{verdict.details}"
    return verdict.counts


def fuzzed(folder, seeds, back_ends, for_numba=False, writer=Writer):
    counts = Counter()
    for seed in seeds:
        body, calls = (
            random_body(seed, for_numba, 4, writer),
            calls_for(seed, writer is TorchWriter),
        )
        counts += judged(folder, body, calls, back_ends, for_numba)
    return counts


@pytest.mark.parametrize("body", MUST_BE_SERVED)
def test_a_program_that_went_wrong_is_served(tmp_path, body):
    assert judged(tmp_path, body)["served"]


@pytest.mark.parametrize("body", MAY_BE_REFUSED)
def test_a_program_that_went_wrong_is_served_or_refused(tmp_path, body):
    assert not judged(tmp_path, body)["invalid"]


OF_TORCH = [
    "p[:] = each.abs() % n - int(n > 8)\np.scatter_(0, p[1:] + 0, 1)",
    "h[keep] = F.pad(h[keep][None], (2, 1), 'reflect')[0][0]",
    "a, r = y * 0, 0.0\nfor i in range(n): r = min(a[i], r)\nreturn r, a",
    "a = torch.logsumexp((x[:, None] - x)[..., None] - w, 1)\nreturn F.unfold(a[None, None], 2)",
    "if n > 8: keep[keep] |= x[keep] < 0.5",
    "if n > 8: A[each] = p[..., None]",
    "return F.unfold(A[None, None], 2, padding=1)",
    "h[0] = np.inf\nreturn torch.trapezoid(h), y + 1",
]


@pytest.mark.heavy
@pytest.mark.parametrize("body", OF_TORCH)
def test_a_program_of_pytorch_that_went_wrong_is_served_or_refused(tmp_path, body):
    pytest.importorskip("torch")
    twists = ["", "", "special", "short", "stray"] * 4
    calls = [Call(seed, twist, as_tensors=True) for seed, twist in enumerate(twists, 1)]
    head = "import torch\nimport torch.nn.functional as F\n"
    assert not judged(tmp_path, head + body, calls)["invalid"]


def test_random_programs_get_todays_answers(tmp_path):
    counts = fuzzed(tmp_path, range(250), INTERPRETED)
    assert counts["lowered"] > 0.8 * 250
    assert counts["served"] > 6 * (counts["declined"] + counts["open"])


def test_random_programs_with_operators_get_todays_answers(tmp_path):
    pytest.importorskip("scipy")
    counts = fuzzed(tmp_path, range(60), INTERPRETED, writer=OperatorWriter)
    assert counts["lowered"] > 0.8 * 60
    assert counts["served"] > 3 * (counts["declined"] + counts["open"])


@pytest.mark.heavy
def test_random_programs_of_pytorch_get_its_answers(tmp_path):
    pytest.importorskip("torch")
    counts = fuzzed(tmp_path, range(60), INTERPRETED, writer=TorchWriter)
    assert counts["lowered"] > 0.6 * 60
    assert counts["served"] > 3 * (counts["declined"] + counts["open"])


@pytest.mark.parametrize("back_end", ["warp", pytest.param("numba", marks=pytest.mark.heavy)])
def test_random_programs_get_todays_answers_when_compiled(tmp_path, back_end):
    assert fuzzed(tmp_path, range(300, 305), [back_end])["served"] >= 10


@pytest.mark.heavy
def test_random_programs_under_numba_get_its_answers(tmp_path):
    assert fuzzed(tmp_path, range(305, 308), ["shuffled"], for_numba=True)["served"] >= 4


@pytest.mark.heavy
def test_numba_updates_an_array_in_order(tmp_path):
    assert judged(tmp_path, "x[1:] += x[:-1]", for_numba=True)["refused"]


@pytest.mark.heavy
@pytest.mark.parametrize("for_numba", [False, True])
def test_floor_division_is_that_of_todays_code(tmp_path, for_numba):
    body = (
        "y //= 0.05\nreturn x // 0.05, np.floor_divide(x, 0.05), h // h[::-1], p // q, q // (q - 1)"
    )
    assert judged(tmp_path, body, back_ends=["numba"], for_numba=for_numba)["served"]


def test_a_race_is_found_and_cut_down(tmp_path, monkeypatch):
    monkeypatch.setattr(Turns, "contested", lambda _: [])

    def is_wrong(body):
        return judge(tmp_path, body, CALLS[:1], ["shuffled"]).sort == "wrong value"

    body = "y *= 2\nfor i in range(1, n):\n x[i] = x[i - 1] + 0.25 * w.sum()\nreturn y"
    assert is_wrong(body)
    smaller = shrunk(body, is_wrong)
    assert "x[i - 1]" in smaller and "y" not in smaller and "sum" not in smaller


MAY_NOT_FIT = [
    "a = np.zeros(k, np.int64)\na[1] = x[1] + x[2] + x[0]",
    "a = np.zeros(k, np.int64)\na.fill(x.sum())",
    "a = np.array([x.sum(), 1], dtype=int)",
    "a = np.zeros(k, np.int8)\na[1] = (4 - t) * 60",
    "a = np.zeros(k, np.int8)\na[1] = p[0] * 30\nreturn a",
    "a = np.zeros(n, np.int8)\nfor i in range(n): a[i] = p[i] * 10 * t\nreturn a",
    "return np.array([p[0] * 30, 1], dtype=np.int8), y + 1",
    "return np.array([int(r) * 10 * t for r in p], dtype=np.int8), y + 1",
]
SPECIAL_CALLS = [Call(2), *(Call(seed, "special") for seed in range(3, 15))]


@pytest.mark.parametrize("body", MAY_NOT_FIT)
def test_a_number_that_its_array_cannot_hold_is_left_to_todays_code(tmp_path, body):
    counts = judged(tmp_path, body, SPECIAL_CALLS)
    assert counts["served"] and counts["raised"]


def test_a_coordinate_that_is_no_number_declines_though_the_image_is_a_constant(tmp_path):
    body = "return ndi.map_coordinates(np.zeros_like(A), [y, x], order=0, mode='grid-wrap', cval=2)"
    counts = judged(tmp_path, body, SPECIAL_CALLS)
    assert counts["served"] and counts["declined"]
