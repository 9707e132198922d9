"""Compares the gallery's patched seams with today's code: `python patched_gallery.py NAME...`."""

import importlib
import sys

import numpy as np


def same(ours, theirs):
    if type(ours) is not type(theirs):
        return False
    if isinstance(ours, dict):
        return list(ours) == list(theirs) and same(list(ours.values()), list(theirs.values()))
    if isinstance(ours, (list, tuple)):
        return len(ours) == len(theirs) and all(map(same, ours, theirs))
    if hasattr(ours, "dtype"):
        alike = (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape)
        return alike and np.allclose(ours, theirs, rtol=1e-9, atol=1e-12)
    return ours == theirs


def served(module, arguments):
    """Whether the patch answered, and so today's code did not run."""
    calls, present = [], module.seam.__wrapped__.__code__
    sys.setprofile(lambda frame, event, _: frame.f_code is present and calls.append(event))
    try:
        module.seam(*arguments)
    finally:
        sys.setprofile(None)
    return not calls


def check_fallbacks(name, module, arguments):
    if name == "index_arrays":
        radius, _, points = arguments
        assert not served(module, (radius, True, points))
        assert not served(module, (radius, False, points.astype("float32")))
        assert not served(module, (radius, False, points * np.nan))
    elif name == "constant":
        module.METRIC = "cityblock"
        assert not served(module, arguments)
    elif name == "attributes":
        arguments[0].size = 0.1
        assert served(module, arguments)
        arguments[0].wraps = True
        assert not served(module, arguments)
    elif name == "unread_data":
        assert not served(module, (*arguments[:2], None))
    elif name == "packed":
        assert not served(module, (*arguments, "one more"))
    elif name == "top_k":
        arguments[0].requires_grad_()
        assert module.seam(*arguments)[1].grad_fn


for name in sys.argv[1:]:
    module = importlib.import_module(name)
    arguments = module.calls(seed=7)
    assert served(module, arguments), name
    ours, theirs = module.seam(*arguments), module.seam.__wrapped__(*arguments)
    if name == "tree_order":
        theirs = np.unique(theirs, axis=0)
    assert same(ours, theirs), name
    check_fallbacks(name, module, arguments)
print("same")
