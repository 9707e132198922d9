"""Functions of points, a weight for each, and a radius, beyond which a pair adds nothing."""

PAIRS = "d = p[:, None, :] - p[None, :, :]"
LOOPS = """
def f(p, w, r):
    n, total = len(p), 0.0
    out = np.zeros(n)
    for i in range(n):
        for j in range({span}):
            dx, dy, dz = p[i, 0] - p[j, 0], p[i, 1] - p[j, 1], p[i, 2] - p[j, 2]
{turn}
    return out, total
"""


def arrays(*lines):
    return "def f(p, w, r):\n" + "".join(f"    {line}\n" for line in (PAIRS, *lines))


def loops(*lines, span="n"):
    return LOOPS.format(span=span, turn="\n".join(" " * 12 + line for line in lines))


DISTANCES = "s = np.sqrt((d * d).sum(-1))"
SQUARE = "s = dx * dx + dy * dy + dz * dz"

SEARCHED = {
    "forces under np.where": arrays(
        "s = (d**2).sum(-1)",
        "np.fill_diagonal(s, np.inf)",
        "g = np.where(s < r * r, 1 / (s + 1) ** 3, 0.0)",
        "return (g[:, :, None] * d).sum(1), g.sum()",
    ),
    "counts and places": arrays(
        "near = np.linalg.norm(d, axis=2) <= r", "return near.sum(1), np.nonzero(near)"
    ),
    "a mask as a factor": arrays(
        DISTANCES, "return ((s < r) * np.exp(-s) * w / (s + 0.5)).sum(1), (s < r) @ p"
    ),
    "a tent": arrays(DISTANCES, "return (np.maximum(0, 1 - s / r) ** 2 * w).sum(0)"),
    "a clipped overlap": arrays(DISTANCES, "return np.clip(r - s, 0, None).sum()"),
    "selections and extremes": arrays(
        DISTANCES,
        "near = (s > 0) & (s < r)",
        "return s[near].sum(), near.any(1), np.where(near, w, np.inf).min(1)",
    ),
    "a box": arrays("return (np.abs(d) <= r).all(-1).sum(1)"),
    "two axes of three": arrays("return (np.hypot(d[..., 0], d[..., 2]) < r).sum(1)"),
    "a radius for each point": arrays(
        DISTANCES, "return (s < r * (w[:, None] + w[None, :]) / 2).sum(1)"
    ),
    "nearest images": arrays(
        "d = d - 8.0 * np.round(d / 8.0)", DISTANCES, "return (s <= r).sum(1)"
    ),
    "images by remainders": arrays("d = (d + 4.0) % 8.0 - 4.0", DISTANCES, "return (s < r).sum(1)"),
    "images in a box that is an array": arrays(
        "box = p[:3, 0] * 0 + np.array([8.0, 9.0, 7.0])",
        "d = d - box * np.rint(d / box)",
        DISTANCES,
        "return (s < r).sum(1)",
    ),
    "half the pairs": loops(
        "s = math.sqrt(dx**2 + dy**2 + dz**2)",
        "if s >= r:",
        "    continue",
        "out[i] += w[j]",
        "out[j] -= w[i]",
        "total += s",
        span="i + 1, n",
    ),
    "the last in reach": loops(SQUARE, "if s <= r**2:", "    out[i] = w[j]", span="i"),
    "the first in reach": loops(SQUARE, "if i != j and s < r * r:", "    out[i] = j", "    break"),
    "images by branches": loops(
        "if dx > 4.0:",
        "    dx -= 8.0",
        "elif dx < -4.0:",
        "    dx += 8.0",
        SQUARE,
        "if s < r * r:",
        "    out[i] += 1",
    ),
    "a spline in a helper": """
def spline(q):
    if q < 1.0:
        return 1.0 - 1.5 * q * q + 0.75 * q**3
    elif q < 2.0:
        return 0.25 * (2.0 - q) ** 3
    return 0.0
"""
    + loops(SQUARE, "out[i] += w[j] * spline(np.sqrt(s) / (0.5 * r))"),
    "appends": """
def f(p, w, r):
    pairs = []
    for i in range(len(p)):
        for j in range(len(p)):
            s = 0.0
            for k in range(3):
                s += (p[i, k] - p[j, k]) ** 2
            if i != j and s < r * r:
                pairs.append((i, j))
    return pairs
""",
    "points that move": """
def f(p, w, r):
    for _ in range(len(p) // 40):
        d = p[:, None] - p[None]
        near = (d * d).sum(-1) < r * r
        p = p[::-1] + near.sum(1)[:, None] * 0.25
    return p
""",
    "a gathered subset": """
def f(p, w, r):
    q = p[w > 0.1]
    return (((p[:, None] - q[None]) ** 2).sum(-1) < r * r).sum(1)
""",
    "a sparse matrix": loops(SQUARE, "if s < r * r:", "    out[i, j] = s + 1").replace(
        "zeros(n)", "zeros((n, n + 1))"
    ),
}

# Each differs from a search by something that a far pair does.
NOT_SEARCHED = {
    "no cutoff": arrays(DISTANCES, "return np.exp(-s).sum(1)"),
    "the far ones": arrays(DISTANCES, "return (s > r).sum(1)"),
    "a floor": arrays(DISTANCES, "return np.where(s < r, s, 1e-3).sum(1)"),
    "either test": arrays(DISTANCES, "return ((s < r) | (w > 0.5)).sum(1)"),
    "a factor that overflows": arrays(DISTANCES, "return ((s < r) * np.exp(s * 500)).sum(1)"),
    "a factor that is NaN": arrays(DISTANCES, "return ((s < r) * np.sqrt(r - s)).sum(1)"),
    "a factor with a pole": arrays("return ((np.abs(d[..., 0]) < r) / d[..., 1]).sum(1)"),
    "a zero that wins": arrays(DISTANCES, "return np.where(s < r, -w, 0).max(1)"),
    "a signed gap": arrays("return (d[..., 0] < r).sum(1)"),
    "a hyperbola": arrays("return (d[..., 0] ** 2 - d[..., 1] ** 2 < r).sum(1)"),
    "a place": arrays(DISTANCES, "return np.where(s < r, w, np.inf).argmin(1)"),
    "a count of turns": loops(SQUARE, "total += 1", "if s < r:", "    out[i] += 1"),
    "a far pair that ends the loop": loops(SQUARE, "if s > r:", "    break", "out[i] += 1"),
    "a far pair that raises": loops(
        SQUARE, "t = math.sqrt(1e4 - s)", "if s < r:", "    out[i] += t"
    ),
    "a value from the turn before": """
def f(p, w, r):
    out = np.zeros(len(p))
    for i in range(len(p)):
        last = 0.0
        for j in range(len(p)):
            if abs(p[i, 0] - p[j, 0]) < r:
                out[i] += last
            last = w[j]
    return out
""",
    "a query that moves": """
def f(p, w, r):
    out = np.zeros(len(p))
    for i in range(len(p)):
        x = p[i, 0]
        for j in range(len(p)):
            if abs(x - p[j, 0]) < r:
                x += 0.5
        out[i] = x
    return out
""",
}

_LEAVES = [
    "s",
    "s",
    "s",
    "r",
    "w",
    "w[:,None]",
    "d[...,0]",
    "d[...,1]",
    "0.0",
    "1.0",
    "-2.0",
    "1e200",
    "np.inf",
]
_TESTS = [
    *("s < r", "s * s <= r * r", "s / r < 1", "r - s > 0", "s >= r", "np.abs(d[..., 1]) < r"),
    *("s - w < r", "s * {0} < r", "s + {0} < r", "s < {0}", "{0} < s", "{0} < {1}", "s != {0}"),
]
_FORMS = [
    *("({0} + {1})", "({0} - {1})", "({0} * {1})", "({0} / {1})", "({0} ** 2)", "(-{0})"),
    *("np.sqrt({0})", "np.exp({0})", "np.log({0})", "np.abs({0})", "np.cos({0})"),
    *("np.maximum({0}, {1})", "np.minimum({0}, {1})", "np.where({test}, {0}, {1})"),
]
_CUTS = [
    *("({test}) * {0}", "({test}) / {0}", "np.where({test}, {0}, 0.0) * {1}"),
    *("np.maximum(0.0, r - s) * {0}", "np.maximum(0.0, {0} - {1})", "({test}) * ({0} < r)"),
]


def random_sum(random):
    """A sum that looks as if it had a cutoff, and often has."""

    def filled(form, depth):
        test = random.choice(_TESTS).format(term(depth - 1), term(depth - 1))
        return form.format(term(depth), term(depth), test=test)

    def term(depth):
        if depth <= 0 or random.random() < 0.3:
            leaf = random.choice(_LEAVES)
            return f"np.float64({leaf})" if leaf[0] not in "swd" else leaf
        return filled(random.choice(_FORMS), depth - 1)

    return arrays(DISTANCES, f"return (({filled(random.choice(_CUTS), 2)}) * (s >= 0)).sum(1)")
