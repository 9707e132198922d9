"""PyTorch, as a second spelling of NumPy's operators.

A tensor is an `Array` whose storage has a `home`. One without axes is an array too, since it can be
written and may be a view. `values` and `operators` serve the evaluator, and the rest are rules.
"""
