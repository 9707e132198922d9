"""Today's code is the authority: a recipe's patch gives its answer, or leaves it the call."""

import pytest

from capture.project import RECIPES, Project
from patching.patches import printed, write_patch
from patching.test_recipe_patches import source_of
from recipes import gallery

pytestmark = pytest.mark.without_warp

PAIRS = "pairs = np.argwhere(np.triu(d < r, 1)); "
SEAMS = {
    "sorted_by_height": (
        "p, r",
        "p, 0.25",
        f"d = gaps(p, p); {PAIRS}return pairs[np.argsort(p[pairs[:, 0], 2], kind='stable')]",
    ),
    "capped": gallery.near("np.argwhere((d < r) & ((d < r).cumsum(1) <= 64))"),
    "capped_far_up": gallery.near("np.argwhere((d < r) & ((d < r).cumsum(1) <= 400))"),
    "capped_in_all": gallery.near("np.argwhere(d < r)[:most]", "p, r, most", "p, 0.25, 100_000"),
    "coarse_when_large": gallery.near("np.argwhere(d < (r if len(p) <= 1000 else r / 2))"),
    "never_negative": ("p, r", "p, 0.25", "p = p.clip(0); return np.argwhere(gaps(p, p) < r)"),
    "stable_ties": ("p, q, k", "p, q, 5", "return np.argsort(gaps(q, p), 1, kind='stable')[:, :k]"),
    "last_of_equals": (
        "b, scores, t",
        "b, p[:, 2], 0.2",
        gallery.IOU + "kept = []; [kept.append(n) for n in scores.argsort()[::-1].tolist()"
        " if not (iou[n, kept] > t).any()]; return kept",
    ),
    "stencil": (
        "u",
        "np.ones((50, 50))",
        "return (np.roll(u, 1, 0) + np.roll(u, -1, 0) + np.roll(u, 1, 1) + np.roll(u, -1, 1)) / 4",
    ),
}


@pytest.fixture(scope="module")
def bound(tmp_path_factory):
    folder = tmp_path_factory.mktemp("authority")
    return folder / "root", gallery.bound(folder, SEAMS)


@pytest.mark.parametrize(
    ("name", "case"),
    [
        ("sorted_by_height", "captured call 1"),
        ("capped", "every pair is in reach"),
        ("capped_far_up", "402 that all meet"),
        ("capped_in_all", "449 that all meet"),
        ("coarse_when_large", "1001 points"),
    ],
)
def test_a_deliberate_sort_or_cap_is_disputed(bound, name, case):
    assert case in bound[1][name]["fit"]["disputes"]


def test_a_stencil_fits_no_recipe(bound):
    assert bound[1]["stencil"]["fit"] is None


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("never_negative", "arguments[0] -= 0.5"),
        ("stable_ties", "arguments[:2] = [np.indices((5, 5, 5)).reshape(3, -1).T + 0.0] * 2"),
        ("last_of_equals", "arguments[1] = arguments[1].round(1)"),
    ],
)
def test_inputs_on_which_it_has_its_own_way_are_left_to_it(bound, name, change):
    root, fit = bound[0], bound[1][name]["fit"]
    assert fit["disputes"] == []
    _, on = write_patch(root, f"{name}.py::seam", source_of(fit, "numpy"))
    program = f"""
        import sys, numpy as np, {name} as lib
        route = next(module for n, module in sys.modules.items() if n.endswith("seam_fast"))
        arguments, today = lib.calls(7), lib.seam.__wrapped__
        def serves():
            names = today.__code__.co_varnames
            return route.serve(dict(zip(names, arguments)), lib) is not NotImplemented
        print(serves(), np.array_equal(lib.seam(*arguments), today(*arguments)))
        {change}
        print(serves(), np.array_equal(lib.seam(*arguments), today(*arguments)))
    """
    assert printed(root, program, on).split() == ["True", "True", "False", "True"]


CONTACTS = """
    import enum, os
    from dataclasses import dataclass
    import numpy as np
    import config
    from lengths import stretched

    class Metric(enum.Enum):
        EUCLID = 1
        MANHATTAN = 2

    @dataclass
    class Options:
        planar: bool = False

    class Contacts:
        SKIP = 0

        def __init__(self, cutoff):
            self.cutoff, self.metric, self.options = cutoff, Metric.EUCLID, Options()
            self.bonded, self.step, self.frame = set(), 0, 0

        def reach(self):
            return self.cutoff * getattr(self, "margin", 1)

        def pairs(self, positions):
            offsets = stretched(positions[:, None, :] - positions[None, :, :])
            if config.PERIODIC or os.environ.get("WRAP"):
                offsets -= config.BOX * np.round(offsets / config.BOX)
            if self.options.planar:
                offsets = offsets[..., :2]
            order = 1 if self.metric is Metric.MANHATTAN else 2
            distances = np.linalg.norm(offsets, order, axis=-1)
            close = distances < self.reach()
            if self.step >= 100 and self.frame is not None:
                close &= distances > 0.5 * self.cutoff
            for i, j in self.bonded:
                close[i, j] = close[j, i] = False
            return np.argwhere(np.triu(close, k=1 + self.SKIP))
"""
FILES = {
    "contacts.py": CONTACTS,
    "config.py": "PERIODIC = False\nBOX = 1.0",
    "lengths.py": "FLAT = False\ndef stretched(x): return x * [1, 1, 0] if FLAT else x",
    "main.py": """
        import numpy as np, contacts
        c = contacts.Contacts(0.25)
        for c.step in range(10):
            c.frame = 3 * c.step
            c.pairs(np.random.default_rng(c.step).random((200, 3)))
    """,
}
CHANGES = [
    "config.PERIODIC = True",
    "lengths.FLAT = True",
    "os.environ['WRAP'] = '1'",
    "c.metric = Metric.MANHATTAN",
    "c.options.planar = True",
    "c.bonded.update(map(tuple, today(c, p)[:50]))",
    "c.step = 100",
    "c.margin = 2",
    "Contacts.SKIP = 50",
    "c.__class__ = type('Wider', (Contacts,), {'reach': lambda self: 0.4})",
]


def test_everything_that_the_seam_reads_is_an_input_or_a_guard(tmp_path):
    project = Project(tmp_path, FILES, "contacts.py::Contacts.pairs")
    fit = project.fit("radius-neighbours")
    assert (fit["wrong"], fit["disputes"]) == (0, [])
    site = project.sites[0]
    seam = "contacts.py::Contacts.pairs"
    _, on = write_patch(project.root, seam, source_of(fit, "numpy"), line=site["line"])
    program = """
        import os, sys, numpy as np, config, lengths
        from contacts import Contacts, Metric
        c, p = Contacts(0.25), np.random.default_rng(1).random((200, 3))
        today = Contacts.pairs.__wrapped__
        c.step, c.frame = 57, 1000
        before = today(c, p)
        exec(sys.argv[1])
        ran = []
        sys.setprofile(lambda frame, *_: frame.f_code is today.__code__ and ran.append(1))
        ours = c.pairs(p)
        sys.setprofile(None)
        print(np.array_equal(ours, today(c, p)), np.array_equal(ours, before), not ran)
    """
    assert printed(project.root, program, on, "pass") == "True True True"
    for change in CHANGES:
        assert printed(project.root, program, on, change) == "True False False", change


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("r = r + 0 * float(open('offset.txt').read())", "the seam also reads a file"),
        ("p = WRAP(p)", "the seam also reads <module>.WRAP, which has no role"),
        ("r = r + 0 * step", "the seam also reads step, which varies"),
        ("r = r + 0 * TABLE[7]", "the seam also reads <module>.TABLE, which has no role"),
    ],
)
def test_what_no_guard_can_hold_keeps_a_recipe_from_binding(tmp_path, line, reason):
    main = f"""
        import numpy as np
        TABLE, WRAP = np.arange(5000.0), lambda p: p
        def pairs(p, r, step):
            {line}
            return np.argwhere(np.linalg.norm(p[:, None] - p, axis=2) < r)
        if __name__ == "__main__":
            for step in range(9):
                pairs(np.random.default_rng(step).random((90, 3)), 0.25, 1000 + step)
    """
    project = Project(tmp_path, {"main.py": main, "offset.txt": "1"}, "main.py::pairs")
    [reply] = project.bind_each([RECIPES / "radius-neighbours"])
    assert (reply["fit"], reply["reasons"]["radius-neighbours"]) == (None, reason)
