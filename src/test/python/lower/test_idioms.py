"""Ways in which people write loops, each of which needs the compiler to see something."""

import pytest

from lower.differential import Seam, load_source
from warp_eval.lower import Refusal
from warp_eval.lower.ir.host_lines import host_statements
from warp_eval.lower.ir.statements import Block, launches_in

pytestmark = pytest.mark.usefixtures("any_share")
IDIOMS = {
    "loops that count by hand": """
        def f(a):
            out, i = np.zeros_like(a), 1
            while i < len(a) - 1:
                j = i
                while j <= a.shape[1] - 4:
                    out[i, j] = a[i - 1, j] + a[i, j + 1]
                    j = j + 1
                out[i, 0] = j
                i += 1
            return out, i
        make = lambda n: (R.random((n, n)),)
    """,
    "the middle of a window": """
        def f(a):
            out = np.zeros(a.shape)
            for i in range(1, a.shape[0] - 1):
                for j in range(1, a.shape[1] - 1):
                    row = sorted([a[i, j + k] for k in (-1, 0, 1)])
                    window = a[i - 1 : i + 2, j - 1 : j + 2]
                    out[i, j] = np.median(window) + np.median(window[1:]) * np.sort(window[0])[0]
                    out[i, j] += row[0] - row[1]
            return out
        make = lambda n: (R.random((n, n)),)
    """,
    "the place of the least in a list": """
        def f(x, centres):
            labels = []
            for point in x:
                gaps = [np.sqrt(np.sum((point - c) ** 2)) for c in centres]
                labels.append(gaps.index(min(gaps)))
            return labels
        make = lambda n: (R.random((n * 3, 3)), R.random((n, 3)))
    """,
    "coordinates and a row that move on in steps": """
        def f(n, dx):
            image, y, row = np.zeros((n + 1, n)), 1, 1
            for _ in range(n):
                x = -0.7
                for column in range(n):
                    image[row, column] = (x * 1e6) % 1 + (y * 1e6) % 1
                    x += dx
                y = y - dx / 3
                image[row, 0] += x - y
                row += 1
            return image, y, row
        make = lambda n: (n, 0.1)
    """,
    "lists of zeros that are filled with floats": """
        def f(a):
            n = len(a)
            c = [[0.0] * n for _ in range(n)]
            for i in range(n):
                for j in range(n):
                    for k in range(n):
                        c[i][j] += a[i][k] * a[k][j]
            return c
        make = lambda n: (R.random((n, n)).tolist(),)
    """,
    "lists that are copied and cut": """
        import copy
        def f(g):
            new, other = [row[:] for row in g], copy.deepcopy(g)
            for i in range(1, len(g) - 1):
                for j in range(1, len(g[i]) - 1):
                    new[i][j] = sum(g[i][j - 1 : j + 2]) / 3
                    other[j][i] = max(g[i][j:])
            return new, other, g[0][1:], g[1].copy()
        make = lambda n: (R.random((n, n)).tolist(),)
    """,
    "neighbours from a generator": """
        def neighbours(i, j, n):
            for a in (-1, 0, 1):
                for b in (-1, 0, 1):
                    if a or b:
                        yield (i + a) % n, (j + b) % n
        def f(grid):
            n, new = len(grid), grid.copy()
            for i in range(n):
                for j in range(n):
                    alive = 0
                    for a, b in neighbours(i, j, n):
                        alive += grid[a, b]
                    new[i, j] = alive + sum(grid[b, a] for a, b in neighbours(j, i, n))
            return new
        make = lambda n: (R.integers(0, 2, (n, n)),)
    """,
    "a function mapped over a list": """
        def series(x):
            return sum(math.sin(x * k) / k for k in range(1, 40))
        def f(xs):
            return list(map(series, xs))
        make = lambda n: (R.random(n).tolist(),)
    """,
    "a small system for each element": """
        def f(A, b):
            out = np.zeros_like(b)
            for i in range(len(A)):
                out[i] = np.linalg.solve(A[i] + 3 * np.eye(3), b[i])
                out[i, 1:] += np.linalg.inv(A[i, 1:, :2] - 2 * np.eye(2))[0]
            return out
        make = lambda n: (R.random((n, 3, 3)), R.random((n, 3)))
    """,
    "pairs from itertools": """
        import itertools
        def f(x):
            force, energy = np.zeros_like(x), 0.0
            for i, j in itertools.combinations(range(len(x)), 2):
                d = x[i] - x[j]
                force[i] += d
                force[j] -= d
                energy += d @ d
            return force, energy
        make = lambda n: (R.random((n, 3)),)
    """,
    "scratch that a helper reads": """
        def length(d):
            return math.sqrt(d[0] ** 2 + d[1] ** 2 + d[2] ** 2)
        def f(x):
            d, out = np.empty(3), np.zeros(len(x))
            for i in range(len(x)):
                for j in range(len(x)):
                    for k in range(3):
                        d[k] = x[i, k] - x[j, k]
                    out[i] += length(d)
            return out
        make = lambda n: (R.random((n, 3)),)
    """,
    "a return inside a try, and a copy of a list": """
        def f(u):
            try:
                return [sum(v / (1 + i) for v in u) for i in range(len(list(u)))]
            except TypeError:
                return None
        make = lambda n: (R.random(n).tolist(),)
    """,
    "a list that each turn fills": """
        def f(img):
            out = np.zeros_like(img)
            for i in range(1, img.shape[0] - 1):
                for j in range(1, img.shape[1] - 1):
                    vals = []
                    for a in range(-1, 2):
                        for b in range(-1, 2):
                            vals.append(img[i + a, j + b])
                    out[i, j] = sum(vals) / len(vals) + max(vals)
            return out
        make = lambda n: (R.random((n, n)),)
    """,
    "a short scratch array that all turns share": """
        def f(x):
            n = len(x)
            F = np.zeros((n, 3))
            d = np.zeros(3)
            for i in range(n):
                for j in range(n):
                    if i != j:
                        for k in range(3):
                            d[k] = x[i, k] - x[j, k]
                        r = np.sqrt(d[0] ** 2 + d[1] ** 2 + d[2] ** 2)
                        F[i, :] += d / r**3
            return F
        make = lambda n: (R.random((n, 3)),)
    """,
    "a long scratch array that all turns share": """
        def f(x, c):
            lab = np.zeros(len(x), int)
            d = np.empty(len(c))
            for i in range(len(x)):
                for k in range(len(c)):
                    d[k] = np.linalg.norm(x[i] - c[k])
                lab[i] = np.argmin(d)
            return lab
        make = lambda n: (R.random((n * 2, 5)), R.random((n, 5)))
    """,
    "a counter that appends by hand": """
        def f(x):
            n = len(x)
            out = np.zeros(n * (n - 1) // 2)
            k = 0
            for i in range(n):
                for j in range(i + 1, n):
                    out[k] = abs(x[i] - x[j])
                    k += 1
            return out
        make = lambda n: (R.random(n),)
    """,
    "a best match that starts as None": """
        def f(x, c):
            lab = np.zeros(len(x), int)
            for i, p in enumerate(x):
                best = None
                bd = float("inf")
                for k, q in enumerate(c):
                    d = np.sum((p - q) ** 2)
                    if d < bd:
                        bd = d
                        best = k
                lab[i] = best
            return lab
        make = lambda n: (R.random((n * 2, 2)), R.random((n, 2)))
    """,
    "a field that starts as 0": """
        def f(X, Y, src):
            V = 0
            for q, x0, y0 in src:
                V += q / np.sqrt((X - x0) ** 2 + (Y - y0) ** 2 + 1)
            return V
        make = lambda n: (R.random((n, n)), R.random((n, n)), R.random((n // 3, 3)))
    """,
    "Runge-Kutta stages in a list": """
        def rhs(s):
            h, u = s
            return np.array([-np.gradient(h * u), -u * np.gradient(u) - np.gradient(h)])
        def f(s, dt):
            ks = [rhs(s)]
            for c in (0.5, 0.5, 1):
                ks.append(rhs(s + c * dt * ks[-1]))
            return s + dt / 6 * sum(w * k for w, k in zip([1, 2, 2, 1], ks))
        make = lambda n: (R.random((2, n)), 0.1)
    """,
    "a row for each time step": """
        def f(u, nt):
            U = np.zeros((nt, len(u)))
            U[0] = u
            for t in range(nt - 1):
                for i in range(1, len(u) - 1):
                    U[t + 1, i] = U[t, i] + 0.2 * (U[t, i + 1] - 2 * U[t, i] + U[t, i - 1])
            return U
        make = lambda n: (R.random(n), n + 3)
    """,
    "streaming by pushing to wrapped neighbours": """
        cx = np.array([0, 1, 0, -1, 0, 1, -1, -1, 1])
        cy = np.array([0, 0, 1, 0, -1, 1, 1, -1, -1])
        opp = [0, 3, 4, 1, 2, 7, 8, 5, 6]
        def f(F, solid):
            nx, ny, _ = F.shape
            G = np.zeros_like(F)
            for i in range(nx):
                for j in range(ny):
                    for k in range(9):
                        ip = (i + cx[k]) % nx
                        jp = (j + cy[k]) % ny
                        G[ip, jp, k] = F[i, j, opp[k]] if solid[i, j] else F[i, j, k]
            return G
        make = lambda n: (R.random((n, n + 1, 9)), R.random((n, n + 1)) > 0.5)
    """,
    "a table of neighbours": """
        def f(x):
            n = len(x)
            nb = np.zeros((n, n), int)
            cnt = np.zeros(n, int)
            for i in range(n):
                for j in range(n):
                    if abs(x[i] - x[j]) < 0.2:
                        nb[i, cnt[i]] = j
                        cnt[i] += 1
            return nb, cnt
        make = lambda n: (R.random(n),)
    """,
    "rays that may miss": """
        def nrm(v):
            return v / np.linalg.norm(v)
        def hit(o, d, s):
            b = 2 * np.dot(d, o - s["c"])
            c = np.linalg.norm(o - s["c"]) ** 2 - s["r"] ** 2
            D = b * b - 4 * c
            if D > 0:
                t = (-b - np.sqrt(D)) / 2
                if t > 0:
                    return t
            return None
        def f(w, scene):
            img = np.zeros((w, w, 3))
            for i, y in enumerate(np.linspace(-1, 1, w)):
                for j, x in enumerate(np.linspace(-1, 1, w)):
                    d = nrm(np.array([x, y, 1.0]))
                    o = np.zeros(3)
                    best = np.inf
                    for s in scene:
                        t = hit(o, d, s)
                        if t is not None and t < best:
                            best = t
                            img[i, j] = np.clip(s["c"] * t, 0, 1)
            return img
        make = lambda n: (
            n,
            [{"c": np.array([0, 0, 3.0]), "r": 1.0}, {"c": np.array([1, 0, 4.0]), "r": 1.0}],
        )
    """,
    "copies by the copy module": """
        import copy
        def f(u):
            v = copy.deepcopy(u)
            w = copy.copy(u)
            v[1:] = w[:-1] + 1
            return v
        make = lambda n: (R.random(n),)
    """,
    "an attribute that starts as None, and a log": """
        class S:
            def __init__(s, n):
                s.u = R.random((n, n))
                s.k = None
                s.log = {"e": []}
                s.t = 0
            def step(s):
                s.k = np.sin(s.u)
                s.u = s.u + s.k
                s.log["e"].append(s.u.sum())
                s.t += 0.1
        f = S.step
        make = lambda n: (S(n),)
    """,
    "ndenumerate and ndindex": """
        def f(a):
            o = np.zeros(a.shape)
            for (i, j), v in np.ndenumerate(a):
                o[i, j] = v * i + j
            for i, j in np.ndindex(a.shape):
                o[i, j] += a[i][j]
            return o
        make = lambda n: (R.random((n, n)),)
    """,
    "a Fourier sum": """
        import cmath
        def f(x):
            N = len(x)
            X = np.zeros(N, complex)
            for k in range(N):
                for n in range(N):
                    X[k] += x[n] * cmath.exp(-2j * cmath.pi * k * n / N)
            return X
        make = lambda n: (R.random(n),)
    """,
    "silenced warnings and assertions": """
        def f(x):
            with np.errstate(divide="ignore", invalid="ignore"):
                d = np.abs(x[:, None] - x)
                w = 1 / d
            w[~np.isfinite(w)] = 0
            assert x.ndim == 1 and x.shape == (len(x),), "bad"
            if not isinstance(x, np.ndarray):
                raise TypeError
            return np.einsum("ij,j->i", w, x) / w.sum(axis=1)
        make = lambda n: (R.random(n),)
    """,
    "all the other points": """
        def f(x):
            a = np.zeros_like(x)
            for i in range(len(x)):
                d = np.delete(x, i, axis=0) - x[i]
                r = np.linalg.norm(d, axis=1)
                a[i] = (d / r[:, None] ** 3).sum(0)
            return a
        make = lambda n: (R.random((n, 3)),)
    """,
    "a mask for each row": """
        def f(x, v):
            a = np.zeros_like(x)
            for i in range(len(x)):
                d = np.linalg.norm(x - x[i], axis=1)
                d[i] = np.inf
                idx = np.where(d < 0.5)[0]
                if len(idx) > 0:
                    a[i] = v[idx].mean(axis=0) - np.mean(x[d < 0.5], axis=0)
            return a
        make = lambda n: (R.random((n, 2)), R.random((n, 2)))
    """,
    "a grid in a flat array": """
        def f(u, nx, ny):
            v = u.copy()
            for j in range(1, ny - 1):
                for i in range(1, nx - 1):
                    k = j * nx + i
                    v[k] = u[k - 1] + u[k + 1] + u[k - nx] + u[k + nx]
            return v
        make = lambda n: (R.random(n * (n + 1)), n, n + 1)
    """,
    "a loop over what a mask picks": """
        def f(x, counts):
            pull = np.zeros(len(x))
            for i in range(len(x) - 1):
                gaps = np.abs(x[i] - x[i + 1 :])
                for gap in np.sqrt(gaps[gaps < 0.5]):
                    counts[int(gap * 6)] += 2.0
                for j in np.where(x > x[i])[0]:
                    pull[i] += x[j] * j
            return pull
        make = lambda n: (R.random(n), np.zeros(7))
    """,
    "red and black points": """
        def f(u):
            for c in range(2):
                for i in range(1, u.shape[0] - 1):
                    for j in range(1 + (i + c) % 2, u.shape[1] - 1, 2):
                        u[i, j] = 0.25 * (u[i - 1, j] + u[i + 1, j] + u[i, j - 1] + u[i, j + 1])
        make = lambda n: (R.random((n, n)),)
    """,
    "a filter over bytes": """
        def f(img, k):
            h, w = img.shape
            kh, kw = k.shape
            p = np.pad(img, ((kh // 2,) * 2, (kw // 2,) * 2), mode="edge")
            o = np.zeros((h, w), "uint8")
            for y in range(h):
                for x in range(w):
                    o[y, x] = min(255, int(round((p[y : y + kh, x : x + kw] * k).sum())))
            return o
        make = lambda n: ((R.random((n, n)) * 255).astype("uint8"), R.random((5, 5)) / 25)
    """,
}
IN_STEPS = ("a field that starts as 0", "a row for each time step", "red and black points")


def lowered(folder, source):
    module = load_source(folder, "        R = np.random.default_rng(0)" + source)
    return module, Seam(folder, module.f, *module.make(40))


@pytest.mark.parametrize("name", IDIOMS)
def test_an_idiom_runs_in_parallel(tmp_path, name):
    module, seam = lowered(tmp_path, IDIOMS[name])
    assert not seam.lowered.on_host and not seam.lowered.loop_state
    [program] = seam.lowered.programs
    loops = [e for e in host_statements(program.body) if isinstance(e, Block) and e.is_loop]
    assert any(launches_in([each]) for each in loops) == (name in IN_STEPS)
    assert seam.agrees("shuffled", *module.make(9))


NOT_SCRATCH = {
    "a turn may leave it as the last one did": "if x[i] > 0.5: d[0] = x[i]",
    "a turn fills only part of it": "d[1] = x[i]",
}


@pytest.mark.parametrize("name", NOT_SCRATCH)
def test_an_array_that_carries_values_between_turns_is_not_made_private(tmp_path, name):
    source = f"""
        def f(x):
            d, out = np.ones(2), np.exp(x[:, None] * np.linspace(0, 1, 9000)).sum(1)
            for i in range(len(x)):
                {NOT_SCRATCH[name]}
                out[i] += d[0] + d[1]
                d[0] = 2 * x[i]
            return out
        make = lambda n: (R.random(n),)
    """
    module, seam = lowered(tmp_path, source)
    assert "serial" in seam.lowered.on_host[0].reason
    assert seam.agrees("shuffled", *module.make(3))


def test_scratch_that_is_read_after_the_loop_holds_what_the_last_turn_left(tmp_path):
    source = """
        def f(x):
            d, out = np.ones(2), np.exp(x[:, None] * np.linspace(0, 1, 9000)).sum(1)
            for i in range(len(x)):
                d[:] = x[i]
                out[i] += d[0] * d[1]
            return out, d
        make = lambda n: (R.random(n),)
    """
    module, seam = lowered(tmp_path, source)
    assert seam.agrees("shuffled", *module.make(3))


def test_a_count_whose_bound_moves_stays_a_while_loop(tmp_path):
    source = """
        class Run:
            def __init__(self, n):
                self.turns, self.u = 9, R.random(n * 9)
        def f(run):
            i = 0
            while i < run.turns:
                run.u *= 0.5
                run.turns -= 1
                i += 1
            return i
        make = lambda n: (Run(n),)
    """
    module, seam = lowered(tmp_path, source)
    assert seam.agrees("shuffled", *module.make(3))


def test_a_list_that_would_hold_whole_numbers_and_floats_is_refused(tmp_path):
    source = """
        def f(x):
            out = [0] * len(x)
            for i in range(1, len(x)):
                out[i] = x[i] / 2
            return out
        make = lambda n: (R.random(n).tolist(),)
    """
    with pytest.raises(Refusal, match="numbers of two types"):
        lowered(tmp_path, source)
